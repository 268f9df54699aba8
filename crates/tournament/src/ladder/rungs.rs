//! The ladder's scheduler: who plays next, and when nobody need. It neither plays nor stores.
//!
//! Opponents are chosen by how seldom they have met, and not by their ratings. Real bots obey no one scale, so a
//! rating is honest only against the whole field.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_store::{AgentId, GameResult};

/// Against the players of the day. That many make an interval of about 50 points either way.
const ENOUGH_GAMES: u32 = 200;
/// A version goes before those that have a rating to show until it has this many.
const FIRST_GAMES: u32 = 10;
/// More than this many versions without a game are a crowd.
const CROWD: usize = 4;
/// Two that have met this often with always the same result need not meet again.
const ONE_SIDED_GAMES: u32 = 20;
/// A player that thinks for longer than this in a game is slow.
const SLOW_MICROS: u64 = 2_000_000;
/// What a game costs besides its players' thinking.
const GAME_MICROS: u64 = 20_000;
/// An entrant that is this far over its share is an opponent only for those that have no other.
const SHARE_SLACK_MICROS: u64 = 5_000_000;

/// An entry that is on the ladder now.
#[derive(Clone, Copy, Debug)]
pub struct Climber {
    pub entry: usize,
    /// `None` for a house player.
    pub owner: Option<AgentId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Backlog {
    /// The versions that wait for their first result.
    pub unrated: u32,
    /// About how many games are left before the ladder rests.
    pub games: u32,
    pub under_way: u32,
}

#[derive(Default)]
struct Rung {
    owner: Option<AgentId>,
    begun: u32,
    ended: u32,
    /// Whether its last game could not be played. It may be the cause, so it is nobody's choice of opponent.
    has_failed: bool,
    /// Only with those that are on the ladder now.
    met: HashMap<usize, Meetings>,
    /// The sum of their `begun`.
    meetings: u32,
}

#[derive(Clone, Copy, Default)]
struct Meetings {
    begun: u32,
    /// How often it finished above the other, level and below.
    results: [u32; 3],
}

/// What an entrant has had of the cores, over all of its versions.
#[derive(Clone, Copy, Default)]
struct Share {
    micros: u64,
    is_slow: bool,
}

pub(super) struct Rungs {
    sides: usize,
    /// Takes the seats that there are too few players for.
    filler: usize,
    rungs: BTreeMap<usize, Rung>,
    shares: HashMap<AgentId, Share>,
    /// The share of whoever was last due. One that comes back from a rest starts there, and not far behind.
    usual_share: u64,
    /// The entrants in each game that is being played, by its position, and whether it may take long.
    under_way: HashMap<u32, (Vec<AgentId>, bool)>,
}

impl Rungs {
    pub fn new(sides: usize, filler: usize) -> Self {
        let (rungs, shares, under_way) = Default::default();
        Self { sides, filler, rungs, shares, usual_share: 0, under_way }
    }

    /// Returns the entries that are new to it.
    pub fn set_field(&mut self, field: &[Climber]) -> Vec<usize> {
        let gone: Vec<_> = self.rungs.extract_if(.., |entry, _| field.iter().all(|it| it.entry != *entry)).collect();
        for rung in self.rungs.values_mut() {
            rung.meetings -=
                gone.iter().filter_map(|(entry, _)| rung.met.remove(entry)).map(|it| it.begun).sum::<u32>();
        }
        let new: Vec<_> = field.iter().filter(|climber| !self.rungs.contains_key(&climber.entry)).collect();
        for &&Climber { entry, owner } in &new {
            self.rungs.insert(entry, Rung { owner, ..Rung::default() });
            if let Some(share) = owner.map(|owner| self.shares.entry(owner).or_default()) {
                share.micros = share.micros.max(self.usual_share);
            }
        }
        new.iter().map(|climber| climber.entry).collect()
    }

    /// Takes a stored game that one of the `new` entries played.
    pub fn recall(&mut self, new: &[usize], sides: &[usize], result: &GameResult) {
        let is_news = |a, b| new.contains(&a) || new.contains(&b);
        self.count_begun(sides, is_news);
        self.count_ended(sides, result, is_news);
    }

    /// A game that is not rated takes its turn on the cores like any other, and tells nothing.
    pub fn begin(&mut self, position: u32, sides: &[usize], trial_of: Option<AgentId>) {
        let owners = sides.iter().filter_map(|entry| self.rungs.get(entry)?.owner).chain(trial_of).collect();
        let is_slow = sides.iter().any(|&entry| self.is_slow(entry));
        self.under_way.insert(position, (owners, is_slow));
        if trial_of.is_none() {
            self.count_begun(sides, |_, _| true);
        }
    }

    /// `result` is `None` if the game could not be played, which makes its players wait their turn like slow ones.
    pub fn hear(&mut self, position: u32, sides: &[usize], trial_of: Option<AgentId>, result: Option<&GameResult>) {
        self.under_way.remove(&position);
        let thinking = |side| {
            let seats = result.map(|result| result.seats.iter().filter(|seat| usize::from(seat.side) == side));
            seats.map_or(2 * SLOW_MICROS, |seats| seats.map(|seat| seat.micros).sum())
        };
        for (side, entry) in sides.iter().enumerate() {
            let Some(owner) = trial_of.or_else(|| self.rungs.get(entry)?.owner) else { continue };
            let share = self.shares.entry(owner).or_default();
            share.micros += GAME_MICROS + thinking(side);
            share.is_slow = if trial_of.is_some() { share.is_slow } else { thinking(side) > SLOW_MICROS };
        }
        match (result, trial_of) {
            (Some(result), None) => self.count_ended(sides, result, |_, _| true),
            (None, None) => self.count_failed(sides),
            (_, Some(_)) => {}
        }
    }

    /// Its players have not met after all.
    fn count_failed(&mut self, sides: &[usize]) {
        for (_, entry, others) in self.encounters(sides) {
            let rung = self.rungs.get_mut(&entry).expect("it is on the ladder");
            rung.has_failed = true;
            for (_, other) in others {
                if let Some(meetings) = rung.met.get_mut(&other).filter(|meetings| meetings.begun > 0) {
                    meetings.begun -= 1;
                    rung.meetings -= 1;
                }
            }
        }
    }

    fn count_begun(&mut self, sides: &[usize], counts: impl Fn(usize, usize) -> bool) {
        for (_, entry, others) in self.encounters(sides) {
            let rung = self.rungs.get_mut(&entry).expect("it is on the ladder");
            rung.begun += u32::from(counts(entry, entry));
            for (_, other) in others.into_iter().filter(|&(_, other)| counts(entry, other)) {
                rung.met.entry(other).or_default().begun += 1;
                rung.meetings += 1;
            }
        }
    }

    fn count_ended(&mut self, sides: &[usize], result: &GameResult, counts: impl Fn(usize, usize) -> bool) {
        let places: Vec<_> = result.sides().map(|seats| seats[0].place()).collect();
        for (side, entry, others) in self.encounters(sides) {
            let rung = self.rungs.get_mut(&entry).expect("it is on the ladder");
            rung.has_failed = false;
            rung.ended += u32::from(counts(entry, entry));
            for (other_side, other) in others.into_iter().filter(|&(_, other)| counts(entry, other) && !result.void) {
                let outcome = match places.get(side).cmp(&places.get(other_side)) {
                    Ordering::Less => 0,
                    Ordering::Equal => 1,
                    Ordering::Greater => 2,
                };
                rung.met.entry(other).or_default().results[outcome] += 1;
            }
        }
    }

    /// Each side that is on the ladder, with its entry, and the other such sides with theirs.
    fn encounters(&self, sides: &[usize]) -> Vec<Encounter> {
        // The filler may have several seats, and is met once.
        let is_first =
            |&(side, entry): &(usize, usize)| self.rungs.contains_key(&entry) && !sides[..side].contains(&entry);
        let present = || sides.iter().copied().enumerate().filter(is_first);
        present().map(|(side, entry)| (side, entry, present().filter(|(_, other)| *other != entry).collect())).collect()
    }

    /// The entries of the next game, with the one that is due first. At most `slow_slots` games may have slow players,
    /// and one more for a new version's first.
    pub fn plan(&mut self, slow_slots: usize) -> Option<Vec<usize>> {
        let slow_games = self.under_way.values().filter(|(_, is_slow)| *is_slow).count();
        let mut playing: HashMap<AgentId, u32> = HashMap::new();
        self.under_way
            .values()
            .flat_map(|(owners, _)| owners)
            .for_each(|&owner| *playing.entry(owner).or_default() += 1);
        // Until a version has ended a game, nobody knows how long it takes.
        let is_free = |entry: usize| {
            let rung = &self.rungs[&entry];
            let Some(games) = rung.owner.map(|owner| playing.get(&owner).copied().unwrap_or(0)) else { return true };
            match (rung.begun, rung.ended) {
                // It may be the fix for a slow version, which is still playing.
                (0, _) if self.is_slow(entry) => games < 2 && slow_games <= slow_slots,
                (0, _) => true,
                _ if self.is_slow(entry) => games == 0 && slow_games < slow_slots,
                (_, 0) => games == 0,
                // One that has been quick so far need not stay so.
                _ => (games as usize) < slow_slots,
            }
        };
        let mut due: Vec<_> =
            self.rungs.keys().copied().filter(|&entry| self.lacks(entry) > 0 && is_free(entry)).collect();
        due.sort_by_key(|&entry| (self.urgency(entry), self.share(entry).micros, entry));
        let is_crowded = due.get(CROWD).is_some_and(|&entry| self.urgency(entry) == Urgency::Unrated);
        let table = due.into_iter().find_map(|entry| self.table_for(entry, &is_free, is_crowded))?;
        if self.urgency(table[0]) == Urgency::Usual {
            self.usual_share = self.share(table[0]).micros;
        }
        Some(table)
    }

    fn table_for(&self, entry: usize, is_free: &impl Fn(usize) -> bool, is_crowded: bool) -> Option<Vec<usize>> {
        let rung = &self.rungs[&entry];
        let met = |seated: &usize, other| self.rungs[seated].met.get(&other).copied().unwrap_or_default();
        let rank = |other: usize, table: &[usize]| {
            let theirs = &self.rungs[&other];
            // A first rating must not wait for a slow opponent, or for one that may turn out to be. But when many wait
            // for theirs, a game among them gives several at once.
            let is_untried = theirs.owner.is_some() && theirs.ended == 0;
            let is_waiting = is_untried && theirs.begun == 0;
            let is_risky =
                rung.ended == 0 && (self.is_slow(other) || if is_crowded { !is_waiting } else { is_untried });
            let is_over_share = self.share(other).micros > self.usual_share + SHARE_SLACK_MICROS && self.is_slow(other);
            let meetings: u32 = table.iter().map(|seated| met(seated, other).begun).sum();
            (theirs.has_failed, met(&entry, other).is_one_sided(), is_risky, is_over_share, meetings, theirs.meetings)
        };
        let free: Vec<_> = self.rungs.keys().copied().filter(|&other| other != entry && is_free(other)).collect();
        let is_settled =
            free.iter().all(|&other| met(&entry, other).is_one_sided()) && (self.sides == 2 || !free.is_empty());
        if is_settled || (free.len() + 1 < self.sides.min(self.rungs.len()) && rung.begun > 0) {
            return None;
        }
        let mut table = vec![entry];
        while table.len() < self.sides {
            let next =
                free.iter().copied().filter(|other| !table.contains(other)).min_by_key(|&other| rank(other, &table));
            let Some(next) = next else { break };
            table.push(next);
        }
        table.resize(self.sides, self.filler);
        Some(table)
    }

    /// How many more games the entry could do with.
    fn lacks(&self, entry: usize) -> u32 {
        let rung = &self.rungs[&entry];
        let rivals = self.rungs.len() - 1;
        match (rung.owner, rivals.min(self.sides - 1) as u32) {
            (None, _) => 0,
            // Alone, at a table of fillers.
            (_, 0) => FIRST_GAMES.saturating_sub(rung.begun) * u32::from(self.sides > 2),
            (_, at_a_table) => match ENOUGH_GAMES.saturating_sub(rung.meetings / at_a_table) {
                1.. if rung.met.len() == rivals && rung.met.values().all(Meetings::is_one_sided) => 0,
                games => games,
            },
        }
    }

    fn urgency(&self, entry: usize) -> Urgency {
        match self.rungs[&entry].begun {
            0 => Urgency::Unrated,
            ..FIRST_GAMES if !self.is_slow(entry) => Urgency::New,
            _ => Urgency::Usual,
        }
    }

    fn share(&self, entry: usize) -> Share {
        let owner = self.rungs.get(&entry).and_then(|rung| rung.owner);
        owner.and_then(|owner| self.shares.get(&owner)).copied().unwrap_or_default()
    }

    fn is_slow(&self, entry: usize) -> bool {
        self.share(entry).is_slow
    }

    pub fn backlog(&self) -> Backlog {
        let lacking = || self.rungs.keys().map(|&entry| self.lacks(entry));
        let shared = lacking().sum::<u32>().div_ceil(self.sides as u32);
        Backlog {
            unrated: self.rungs.values().filter(|rung| rung.owner.is_some() && rung.ended == 0).count() as u32,
            games: shared.max(lacking().max().unwrap_or(0)),
            under_way: self.under_way.len() as u32,
        }
    }
}

type Encounter = (usize, usize, Vec<(usize, usize)>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Unrated,
    New,
    Usual,
}

impl Meetings {
    fn is_one_sided(&self) -> bool {
        let games: u32 = self.results.iter().sum();
        games >= ONE_SIDED_GAMES && self.results.contains(&games)
    }
}
