//! What is kept from a game's players, and from a replay's readers.

use crate::{Replay, Seat, SeatSet};

impl Replay {
    /// Stands in the place of a text that its reader may not see.
    pub const WITHHELD: &str = "the details are shown only to the player's owner and the arena's operator";

    /// What a seat is called in a game whose players must not know who sits where.
    pub fn mask(seat: usize) -> String {
        format!("Player {}", seat + 1)
    }

    /// Names each seat's player wherever the game used its mask. It still verifies.
    pub fn unmask(&mut self) {
        if !std::mem::take(&mut self.masked) {
            return;
        }
        let seats = self.seats.iter().enumerate();
        let names: Vec<_> = seats.map(|(seat, record)| (Self::mask(seat), record.player.name.clone())).collect();
        self.change_texts(&|text| {
            if let Some((_, name)) = names.iter().find(|(mask, _)| mask == text) {
                text.clone_from(name);
            }
        });
    }

    /// Takes out these seats' logs, the text of their faults and their settings. What is left still verifies, and
    /// still shows the kind and the moment of each fault.
    pub fn withhold(&mut self, seats: SeatSet) {
        let each = || Seat::all(SeatSet::CAPACITY).map(|seat| seats.contains(seat));
        for fault in self.faults.iter_mut().filter(|fault| seats.contains(fault.seat)) {
            fault.message = Self::WITHHELD.into();
        }
        let annexes = self.annex.iter_mut().flat_map(|annex| &mut annex.seats);
        for (annex, _) in annexes.zip(each()).filter(|(_, is_withheld)| *is_withheld) {
            (annex.logs_withheld, annex.logs_cut) = (!std::mem::take(&mut annex.logs).is_empty(), false);
        }
        for (record, _) in self.seats.iter_mut().zip(each()).filter(|(_, is_withheld)| *is_withheld) {
            record.player.settings.iter_mut().for_each(|settings| settings.withhold());
        }
    }
}
