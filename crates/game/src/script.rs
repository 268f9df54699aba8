//! How a game presents itself to bots.

use std::time::Duration;

use serde_json::json;

use crate::{Game, Illegal, Json};

/// A game that JavaScript and Python bots can play.
///
/// By default a bot is given the protocol's `your_turn` message and returns the fields of a `move`, so a game need only
/// say how long a move may take and what a short game is. One whose bots are called thousands of times a game can
/// instead send a few integers, and build the bot's argument with an [`ADAPTER`](Self::ADAPTER) of its own.
pub trait Scripted: Game {
    /// The time for one move, on V8.
    const DEADLINE: Duration;
    /// Whether any late move retires its seat. If not, one that ends within twice the deadline costs only its turn.
    const LATENESS_RETIRES: bool = false;
    /// Whether a bot that is given `your_turn` is called again after an illegal move, with the error.
    const TURN_STAYS_OPEN: bool = !Self::SEATS_SHARE_INPUT;
    /// The time for a bot's file to run.
    const LOAD_DEADLINE: Duration = Duration::from_secs(5);

    /// A CommonJS module that exports `(setup) => (words, text) => argument`. It runs in each seat's own context.
    const ADAPTER: &'static str = "const { parse } = JSON; module.exports = () => (_words, text) => parse(text);";
    /// The same for Python: a module that defines the outer function as `adapter`.
    const PYTHON_ADAPTER: &'static str = "import json\ndef adapter(setup): return lambda words, text: json.loads(text)";
    /// The actions that a bot returns as bare strings. If there are none, it returns an object.
    const CHOICES: &'static [&'static str] = &[];
    /// More globals for JavaScript bots, as names and CommonJS modules.
    const LIBRARIES: &'static [(&'static str, &'static str)] = &[];
    /// The same, for names that bots may already use: a bot's own `var` of such a name starts out undefined.
    const INHERITED_LIBRARIES: &'static [(&'static str, &'static str)] = &[];
    /// Whether [`words`](Self::words) are the same for all the turns of one step, so that it need be sent only once.
    const SEATS_SHARE_INPUT: bool = false;

    /// What the adapter is told once, from a seat's opening view.
    fn setup(_view: &Self::View) -> Json {
        Json::Null
    }

    /// The words that the adapter is given for one turn. With `None`, it is given the text of `your_turn`.
    fn words(_view: &Self::View) -> Option<Vec<i32>> {
        None
    }

    /// The action that stands at `index` in [`CHOICES`](Self::CHOICES).
    fn choose(view: &Self::View, index: usize) -> Result<Self::Action, Illegal> {
        Self::parse(view, &json!({"action": Self::CHOICES.get(index)}))
    }

    /// The options and the number of seats of a short game like one with `options`, which a bot under check plays against itself.
    fn rehearsal(options: &Self::Options) -> (Self::Options, usize);

    /// Situations that bots tend to get wrong, and that one short game may not reach.
    fn trials(_options: &Self::Options) -> Vec<Trial<Self>> {
        Vec::new()
    }
}

/// One item of a bot's check.
pub struct Trial<G: Game> {
    pub name: &'static str,
    /// Each is played by a newly loaded seat, which is asked to move in each view in turn.
    pub runs: Vec<Vec<G::View>>,
}
