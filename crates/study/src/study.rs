//! A study, with all that its file names looked up.

use tiltyard_game::text::printable;
use tiltyard_llm::Profile;
use tiltyard_players::Entrant;
use tiltyard_tournament::{Pairing, Terms, Tournament};

use crate::authoring::Authoring;

pub struct Study {
    pub title: String,
    pub terms: Terms,
    pub max_tokens_total: Option<u64>,
    pub(crate) rounds: u32,
    pub(crate) pairing: Pairing,
    pub(crate) baseline: bool,
    /// The most that its folder holds.
    pub(crate) replays: usize,
    /// Those who play themselves, as authors do not.
    pub(crate) players: Vec<Entrant>,
    pub(crate) authoring: Option<Authoring>,
}

impl Study {
    pub fn has_authors(&self) -> bool {
        self.authoring.is_some()
    }

    /// The models that play or write.
    pub fn profiles(&self) -> Vec<&Profile> {
        let authors = self.authoring.iter().flat_map(|authoring| &authoring.authors).map(|author| &author.profile);
        self.players.iter().filter_map(Entrant::profile).chain(authors).collect()
    }

    /// The tournament that gives the results, between the study's players and `bots`.
    pub(crate) fn tournament(&self, bots: impl IntoIterator<Item = Entrant>) -> Tournament {
        Tournament {
            terms: self.terms.clone(),
            entrants: self.players.iter().cloned().chain(bots).collect(),
            invalid: Vec::new(),
            // Leaving out a bot that does not load would flatter its author.
            checked: true,
            pairing: self.pairing.clone(),
            rounds: self.rounds,
            baseline: self.baseline,
        }
    }

    /// The tournament that authors hear of before they rewrite the bots of `revision`. It has seeds of its own, so no
    /// bot is rated on a game that its author has seen.
    pub(crate) fn practice(&self, revision: u32, bots: impl IntoIterator<Item = Entrant>) -> Tournament {
        let mut practice = self.tournament(bots);
        practice.terms.seed = self.terms.seed.wrapping_add((u64::from(revision) + 1) << 32);
        practice
    }

    /// The games of each tournament, in order, or why there cannot be such a one.
    pub(crate) fn games(&self) -> Result<Vec<u32>, String> {
        let count = |tournament: Tournament| tournament.games().map_err(|error| error.to_string());
        let Some(authoring) = &self.authoring else { return Ok(vec![count(self.tournament([]))?]) };
        let stand_in = |name| Entrant::default_house(self.terms.game.about()).named(name);
        let bots = |revision| authoring.lines().map(move |line| stand_in(authoring.bot_name(line, revision)));
        let last = count(self.tournament((0..=authoring.revisions).flat_map(bots)))?;
        let practices = (0..authoring.revisions).map(|revision| count(self.practice(revision, bots(revision))));
        practices.chain([Ok(last)]).collect()
    }

    /// The names of the players that can change unseen, and so play afresh unless the run is told to resume.
    pub fn bare_commands(&self) -> Vec<String> {
        self.players
            .iter()
            .filter(|player| player.is_bare_command())
            .map(|player| printable(&player.name).into())
            .collect()
    }
}
