//! For searching and learning: a game made of one seat's view, and its public facts without the cost of a view.

use tiltyard_game::SetupError;

use super::Diplomacy;
use crate::power::Power;
use crate::region::Holdings;
use crate::view::View;

impl Diplomacy {
    /// The game that `view` shows, from the start of this year's orders, since those that are sealed cannot be known.
    pub fn seen_in(view: View) -> Result<Diplomacy, SetupError> {
        let setup = &view.table.setup;
        setup.check()?;
        if view.table.turn.is_none() || !(1..=setup.years).contains(&view.table.year) {
            return Err(SetupError("the game is over, or its year is not one of its years".into()));
        }
        let (mut game, mut events) = Diplomacy::from_position(setup, view.table.position);
        game.slot = setup.negotiation_rounds as usize * Power::COUNT;
        (game.table, game.messages, game.ranking) = (view.table, view.messages.to_vec(), None);
        game.table.turn = None;
        game.open_next_turn(&mut events);
        Ok(game)
    }

    pub fn year(&self) -> u32 {
        self.table.year
    }

    /// Who owns the centres.
    pub fn owners(&self) -> &Holdings {
        &self.table.position.owners
    }
}
