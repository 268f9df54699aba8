//! The end of a game: who won and why.

use serde_json::json;
use tiltyard_game::{Outcome, Placing};

use crate::{ByTeam, Position, Setup, Team};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub(crate) winner: Option<Team>,
    reached_target: bool,
}

impl Position {
    /// `None` while the game goes on.
    pub(crate) fn verdict(&self, setup: &Setup) -> Option<Verdict> {
        if u64::from(self.score.west.max(self.score.east)) >= setup.captures_to_win {
            Some(Verdict { winner: self.score.leader(), reached_target: true })
        } else if self.tick >= setup.max_ticks {
            let winner = self.score.leader().or_else(|| self.tie_break(setup).1.leader());
            Some(Verdict { winner, reached_target: false })
        } else {
            None
        }
    }

    /// What decides when time runs out with the captures level, and each team's count of it.
    fn tie_break(&self, setup: &Setup) -> (&'static str, ByTeam<u32>) {
        let of_team = |team| self.agents().iter().filter(move |agent| agent.team == team);
        let pickups = ByTeam::from_fn(|team| of_team(team).map(|agent| agent.flag_pickups).sum());
        match pickups.leader() {
            Some(_) if setup.rules.counts_pickups() => ("pickups", pickups),
            _ => ("tags", self.team_tags()),
        }
    }
}

impl Verdict {
    pub(crate) fn reason(self) -> &'static str {
        match self.winner {
            None => "draw",
            Some(_) if self.reached_target => "captures",
            Some(_) => "time",
        }
    }

    pub(crate) fn outcome(self, position: &Position, setup: &Setup) -> Outcome {
        let reason = self.reason();
        let agents = setup.members.iter().zip(position.agents()).map(|(member, agent)| {
            json!({
                "id": member.id, "team": member.team, "name": member.name, "tags": agent.tags,
                "captures": agent.captures, "jailed": agent.is_jailed(), "timesJailed": agent.times_jailed,
                "flagPickups": agent.flag_pickups,
            })
        });
        let placings = setup.agent_of_seat.iter().map(|&agent| {
            let team = setup.members[agent].team;
            Placing { rank: if self.winner == Some(team.other()) { 2 } else { 1 }, score: position.score[team].into() }
        });
        let result = json!({
            "winner": self.winner, "reason": reason, "tick": position.tick, "score": position.score,
            "agents": agents.collect::<Vec<_>>(),
        });
        Outcome { reason: reason.into(), placings: placings.collect(), result }
    }

    pub(crate) fn headline(self, position: &Position, setup: &Setup) -> String {
        let (tick, (decider, counts)) = (position.tick, position.tie_break(setup));
        let first = self.winner.unwrap_or(Team::West);
        let (side, rivals) = (side_name(setup, first), side_name(setup, first.other()));
        let score = format!("{}-{}", position.score[first], position.score[first.other()]);
        let counts = format!("{}-{}", counts[first], counts[first.other()]);
        match (self.winner, self.reached_target, position.score.leader()) {
            (Some(_), true, _) => format!("{side} beats {rivals} {score}, reaching the capture target at tick {tick}."),
            (Some(_), false, Some(_)) => {
                format!("{side} beats {rivals} {score} on captures as time runs out at tick {tick}.")
            }
            (Some(_), false, None) => {
                format!(
                    "{side} beats {rivals} {counts} on {decider}, with captures level at {score} after tick {tick}."
                )
            }
            (None, true, _) => {
                format!("{side} and {rivals} draw {score}: both reach the capture target at tick {tick}.")
            }
            (None, false, _) => {
                format!("{side} and {rivals} draw {score}, with tags level at {counts} after tick {tick}.")
            }
        }
    }
}

/// "West (squad, guard)".
fn side_name(setup: &Setup, team: Team) -> String {
    let mut names: Vec<&str> = Vec::new();
    for member in setup.members.iter().filter(|member| member.team == team) {
        if !names.contains(&member.name.as_str()) {
            names.push(&member.name);
        }
    }
    format!("{team} ({})", names.join(", "))
}
