//! What an organiser does. Each action is logged in the transaction that carries it out.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_game::text::{counted, printable, shorten};
use tiltyard_store::arena::{folded_name, proper_name};
use tiltyard_store::contests::Invitation;
use tiltyard_store::{Batch, Store, Writer};
use tiltyard_tournament::never_a_formula;

use crate::entering::MOST_ENTRANTS;
use crate::settings::check_times;
use crate::{Contest, Error, Reader, Result, Status, Time};

/// Of each entrant's latest games on the ladder.
pub const KEPT_REPLAYS: u32 = 100;
/// Few enough that deleting them never holds up a live table's write.
const PRUNED_AT_ONCE: usize = 50;
const REASON_CHARS: usize = 200;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "ContestInvitation")]
pub struct Invited {
    pub name: String,
    pub code: String,
    /// The code is in the fragment, which no request carries.
    pub url: String,
    pub used: bool,
}

impl Invited {
    pub(crate) fn new(Invitation { contest, name, code, used }: Invitation, origin: &str) -> Self {
        Self { url: format!("{origin}/contests/{contest}#invitation={code}"), name, code, used }
    }
}

/// For a mail merge.
pub fn invitations_csv(invitations: &[Invited]) -> Vec<u8> {
    let rows = invitations.iter().map(|it| vec![never_a_formula(&it.name), it.url.clone(), it.used.to_string()]);
    crate::export::spreadsheet(&["name", "url", "used"], rows)
}

impl Contest {
    /// `change` returns whether it was made.
    fn act(
        &self,
        writer: &Writer,
        what: String,
        change: impl FnOnce(&Batch, &str) -> tiltyard_store::Result<bool> + Send + 'static,
    ) -> Result<bool> {
        let id = self.id().to_owned();
        Ok(writer.write(move |batch| {
            let is_made = change(batch, &id)?;
            if is_made { batch.log_action(Some(&id), &what) } else { Ok(()) }.map(|()| is_made)
        })?)
    }

    /// Gives each name's invitation, in the same order. A name that has one keeps it.
    pub fn invite(&self, store: &Store, writer: &Writer, names: &[String], origin: &str) -> Result<Vec<Invited>> {
        if matches!(self.status(), Status::Final | Status::Over) {
            return Err(Error::Refused("the contest has closed, so nobody more can enter".into()));
        }
        let by_name = || -> Result<HashMap<_, _>> {
            Ok(store
                .invitations(self.id())?
                .into_iter()
                .map(|invitation| (folded_name(&invitation.name), invitation))
                .collect())
        };
        let (earlier, mut seen) = (by_name()?, Vec::new());
        let mut new = Vec::new();
        if names.is_empty() || names.len() > MOST_ENTRANTS {
            return Err(Error::Invalid(format!("invite from 1 to {MOST_ENTRANTS} names, and not {}", names.len())));
        }
        for name in names {
            let wrong = |why: &str| Error::Invalid(format!("`{}`: {why}", printable(&shorten(name, 80))));
            let name = proper_name(name).map_err(|why| wrong(&why))?;
            if seen.contains(&folded_name(&name)) {
                return Err(wrong(
                    "it is in the list twice; if they are two people, tell them apart, as with an initial",
                ));
            }
            seen.push(folded_name(&name));
            if !earlier.contains_key(&folded_name(&name)) {
                if self.find_entrant(&name).is_ok() || self.house_entry(&folded_name(&name)).is_some() {
                    return Err(wrong("an entrant or a house player has that name already"));
                }
                new.push((name, new_code()?));
            }
        }
        if earlier.len() + new.len() > MOST_ENTRANTS {
            return Err(Error::OverLimit(format!("a contest has at most {MOST_ENTRANTS} invitations")));
        }
        self.act(writer, format!("Made {}.", counted(new.len(), "invitation")), move |batch, id| {
            new.iter().try_for_each(|(name, code)| batch.invite(id, name, code)).map(|()| !new.is_empty())
        })?;
        let mut all = by_name()?;
        Ok(seen.iter().filter_map(|name| all.remove(name)).map(|invitation| Invited::new(invitation, origin)).collect())
    }

    pub fn move_deadline(&self, writer: &Writer, closes_at: Time) -> Result<()> {
        let opens_at = self.stored.opens_at;
        check_times(Time(opens_at), Some(closes_at))?;
        let change = move |batch: &Batch, id: &str| batch.reschedule_contest(id, opens_at, Some(closes_at.0));
        let frozen = || Error::Refused("the entries are frozen and the final has begun, so the deadline stays".into());
        self.act(writer, format!("Moved the deadline to {closes_at}."), change)?.then_some(()).ok_or_else(frozen)
    }

    /// A server then freezes the entries and plays the final. Closing it again changes nothing.
    pub fn close(&self, writer: &Writer) -> Result<()> {
        if matches!(self.status(), Status::Final | Status::Over) {
            return Ok(());
        }
        let (now, opens_at) = (Time::now().0, self.stored.opens_at);
        let change = move |batch: &Batch, id: &str| batch.reschedule_contest(id, opens_at.min(now), Some(now));
        self.act(writer, "Closed the contest.".into(), change).map(drop)
    }

    /// While an entrant is removed, its games count for nobody. Gives its name.
    pub fn set_removed(&self, writer: &Writer, entrant: &str, removed: bool) -> Result<String> {
        let entrant = self.find_entrant(entrant)?;
        let (agent, name) = (entrant.agent, entrant.name.clone());
        if entrant.removed != removed {
            let what = format!("{} {name} ({agent}).", if removed { "Removed" } else { "Reinstated" });
            // At a larger table its games are most of everyone's, and what is left of them would be no fair final.
            let is_finalist = self.entries_of(agent).any(|entry| entry.final_name.is_some());
            let reopens = is_finalist && self.game.about().sides > 2;
            self.act(writer, what, move |batch, id| {
                batch.set_entrant_removed(id, agent, removed)?;
                if reopens { batch.reopen_final(id) } else { Ok(()) }.map(|()| true)
            })?;
        }
        Ok(name)
    }

    /// Takes back an invitation that has not been used. Returns whether the name had one.
    pub fn withdraw_invitation(&self, writer: &Writer, name: &str) -> Result<bool> {
        let (what, name) = (format!("Withdrew the invitation of {}.", name.trim()), name.trim().to_owned());
        self.act(writer, what, move |batch, id| batch.withdraw_invitation(id, &name))
    }

    pub fn rename(&self, writer: &Writer, entrant: &str, name: &str) -> Result<()> {
        let (entrant, name) = (self.find_entrant(entrant)?, proper_name(name).map_err(Error::Invalid)?);
        let (agent, what) = (entrant.agent, format!("Renamed {} ({}) to {name}.", entrant.name, entrant.agent));
        let taken = Error::Taken(format!("someone else in this contest has the name `{name}`"));
        self.act(writer, what, move |batch, id| batch.rename_entrant(id, agent, &name))?.then_some(()).ok_or(taken)
    }

    pub fn void(&self, store: &Store, writer: &Writer, game: i64, why: Option<&str>) -> Result<()> {
        if self.game_row(store, game, Reader::Organiser)?.void {
            return Ok(());
        }
        let why = why.map(str::trim).filter(|why| !why.is_empty());
        let why = why.map(|why| format!(": {}", printable(&shorten(why, REASON_CHARS)))).unwrap_or_default();
        let reason = format!("voided by the organiser{why}");
        let change = move |batch: &Batch, id: &str| batch.void_game(id, game, &reason).map(|()| true);
        self.act(writer, format!("Voided game {game}{why}."), change).map(drop)
    }

    /// Deletes the replays and logs of the ladder's games, but for each entrant's latest `kept`. Returns how many.
    pub fn prune(&self, store: &Store, writer: &Writer, kept: u32) -> Result<usize> {
        let games = store.prunable_games(self.id(), kept)?;
        for games in games.chunks(PRUNED_AT_ONCE).map(<[i64]>::to_vec) {
            writer.write(move |batch| batch.drop_replays(&games))?;
        }
        Ok(games.len())
    }

    /// As [`prune`](Self::prune), at the organiser's word.
    pub fn prune_and_log(&self, store: &Store, writer: &Writer, kept: u32) -> Result<usize> {
        let pruned = self.prune(store, writer, kept)?;
        let what = format!("Pruned {}, and kept each entrant's latest {kept}.", counted(pruned, "replay"));
        self.act(writer, what, move |_, _| Ok(pruned > 0)).map(|_| pruned)
    }
}

/// 128 random bits.
fn new_code() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(std::io::Error::other)?;
    Ok(hex::encode(bytes))
}
