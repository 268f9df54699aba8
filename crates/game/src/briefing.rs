//! How a game presents itself to a model that plays at an arena, and remembers what it has been told.

use crate::Json;

/// Puts one seat's messages into words. It is given them as they travel, and so nothing that the seat may not see.
pub trait Briefer: Sync {
    /// What the model needs for its turn, given the events before it and what it has been `shown`.
    fn turn(&self, visible_state: &str, shown: Shown) -> serde_json::Result<String>;

    /// An event's own `text`, made fit for a model. `None` leaves the event out.
    fn event(&self, name: &str, payload: &Json, text: &str) -> Option<String>;

    /// The JSON schema of each field of a move, by its name.
    fn move_fields(&self) -> Json;

    /// A move in the words that [`turn`](Self::turn) uses, as the protocol writes it. It is given no view, since a move
    /// may be repeated after its turn has closed.
    fn wire(&self, fields: Json) -> Result<Json, String>;
}

/// How much of its match an agent has been shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shown {
    Nothing,
    /// A turn closed before it was shown.
    SomeTurns,
    EveryTurn,
}
