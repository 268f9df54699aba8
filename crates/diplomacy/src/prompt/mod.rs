//! Diplomacy for language models.

mod briefing;
mod choice;
mod doubt;
mod promises;
mod schema;
mod spelling;
mod words;

use tiltyard_game::Json;
use tiltyard_game::prompt::{Choice, Found, Prompter};

pub(crate) use self::words::this_game;
use crate::{Diplomacy, View};

pub(crate) struct Prompts;

impl Prompter<Diplomacy> for Prompts {
    fn rules(&self, view: &View) -> String {
        words::rules(view)
    }

    fn turn(&self, view: &View, notes: &str) -> String {
        words::turn(view, notes)
    }

    fn schema(&self, view: &View) -> &'static Json {
        schema::for_turn(view)
    }

    fn read(&self, view: &View, parts: Vec<Found>) -> Result<Choice<Diplomacy>, String> {
        choice::read(view, parts)
    }
}
