//! The keys that people hold down in a real-time game.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tiltyard_game::{Json, Seat, SeatSet};
use tokio::time::Instant;

use super::record::plain_move;
use crate::error::{ApiError, ApiResult, Code};

const RESTING: &str = "stay";
const ACTIONS: [&str; 5] = ["up", "down", "left", "right", RESTING];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Hold {
    #[schemars(with = "u8")]
    seat: Seat,
    action: String,
    /// Rises with each request of a seat, so that one that was overtaken does not hold its key down.
    n: Option<f64>,
    /// Lets go after this long, unless it is sent again. Then a lost release stops the player too.
    for_ms: Option<u16>,
}

impl Hold {
    pub(super) fn check(&self, people: SeatSet) -> ApiResult<()> {
        if !people.contains(self.seat) {
            return Err(ApiError::new(Code::NotYourTurn, format!("seat {} is not yours to steer", self.seat.0)));
        }
        if !ACTIONS.contains(&self.action.as_str()) {
            return Err(ApiError::new(Code::IllegalMove, format!("`action` is one of {}", ACTIONS.join(", "))));
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Keyboard([Keys; SeatSet::CAPACITY]);

#[derive(Default)]
struct Keys {
    held: Option<String>,
    /// The last key pressed since the last tick. It counts even if it has been released.
    pressed: Option<String>,
    latest: f64,
    lapses: Option<Instant>,
}

impl Keyboard {
    pub fn change(&mut self, Hold { seat, action, n, for_ms }: Hold, now: Instant) {
        let keys = &mut self.0[seat.index()];
        let direction = Some(action).filter(|action| action != RESTING);
        if n.is_some_and(|n| n < keys.latest) {
            // A tap's release can overtake its press.
            keys.pressed = keys.pressed.take().or(direction.filter(|_| keys.held.is_none()));
            return;
        }
        keys.latest = n.unwrap_or(keys.latest);
        keys.lapses = for_ms.map(|time| now + Duration::from_millis(time.into()));
        // A key that is only still down is no new press.
        if keys.held != direction {
            keys.held = direction;
            keys.pressed = keys.held.clone().or(keys.pressed.take());
        }
    }

    /// What `seat` plays on this tick.
    pub fn take(&mut self, seat: Seat, now: Instant) -> Option<Json> {
        let keys = &mut self.0[seat.index()];
        keys.held.take_if(|_| keys.lapses.is_some_and(|lapses| lapses <= now));
        keys.pressed.take().as_deref().or(keys.held.as_deref()).map(plain_move)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_key_repeats_and_a_tap_counts_once_in_whichever_order_it_arrives() {
        let mut keyboard = Keyboard::default();
        let mut tick = |changes: &[(&str, f64)]| {
            for &(action, n) in changes {
                keyboard
                    .change(Hold { seat: Seat(1), action: action.into(), n: Some(n), for_ms: None }, Instant::now());
            }
            keyboard.take(Seat(1), Instant::now())
        };
        assert_eq!(tick(&[("up", 1.0)]), Some(plain_move("up")));
        assert_eq!(tick(&[]), Some(plain_move("up")));
        assert_eq!(tick(&[("stay", 2.0)]), None);
        assert_eq!(tick(&[("left", 3.0), ("stay", 4.0)]), Some(plain_move("left")));
        assert_eq!(tick(&[("stay", 6.0), ("down", 5.0)]), Some(plain_move("down")));
        assert_eq!(tick(&[]), None);
        assert_eq!(tick(&[("up", 8.0)]), Some(plain_move("up")));
        assert_eq!(tick(&[("down", 7.0)]), Some(plain_move("up")));
    }

    #[test]
    fn a_key_that_is_not_renewed_lapses_and_a_renewal_is_no_tap() {
        let (mut keyboard, start) = (Keyboard::default(), Instant::now());
        let mut tick = |millis, changes: &[&str]| {
            let now = start + Duration::from_millis(millis);
            for &action in changes {
                keyboard.change(Hold { seat: Seat(0), action: action.into(), n: None, for_ms: Some(1000) }, now);
            }
            keyboard.take(Seat(0), now).is_some()
        };
        assert_eq!([tick(0, &["up"]), tick(900, &["up"]), tick(1800, &[]), tick(1900, &[])], [true, true, true, false]);
        assert_eq!([tick(2000, &["up"]), tick(2100, &["up", "stay"])], [true, false]);
    }
}
