//! What happens in a step, in the contract's terms and in words.

use serde_json::json;
use tiltyard_game::Json;

use crate::result::Verdict;
use crate::step::AgentSet;
use crate::{ByTeam, Setup};

/// Agents are indices into [`Setup::members`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// `automatic` is true for a sentence served, and false at the end of a rescue.
    Release {
        agent: usize,
        automatic: bool,
    },
    Drop {
        agent: usize,
    },
    Tag {
        victim: usize,
        tagger: usize,
    },
    Free {
        rescuer: usize,
        freed: AgentSet,
    },
    Pickup {
        agent: usize,
    },
    Capture {
        agent: usize,
        score: u32,
    },
    /// Not one of the contract's: it tells a player, who has no turn to come, how the game ended.
    End {
        verdict: Verdict,
        tick: u64,
        score: ByTeam<u32>,
    },
}

impl Event {
    /// The contract's `type`, and its other fields.
    pub(crate) fn announce(self, setup: &Setup) -> (&'static str, Json) {
        let id = |agent| setup.id(agent);
        let team = |agent: usize| setup.members[agent].team;
        match self {
            Self::Release { agent, automatic } => {
                ("release", json!({"id": id(agent), "team": team(agent), "automatic": automatic}))
            }
            Self::Drop { agent } => ("drop", json!({"id": id(agent), "flag": team(agent).other(), "returned": true})),
            Self::Tag { victim, tagger } => ("tag", json!({"id": id(victim), "by": id(tagger), "team": team(tagger)})),
            Self::Free { rescuer, freed } => {
                ("free", json!({"team": team(rescuer), "by": id(rescuer), "ids": freed.map(id).collect::<Vec<_>>()}))
            }
            Self::Pickup { agent } => ("pickup", json!({"id": id(agent), "flag": team(agent).other()})),
            Self::Capture { agent, score } => {
                ("capture", json!({"id": id(agent), "team": team(agent), "score": score}))
            }
            Self::End { verdict, tick, score } => (
                "game_end",
                json!({"winner": verdict.winner, "reason": verdict.reason(), "tick": tick, "score": score}),
            ),
        }
    }

    pub(crate) fn narrate(self, setup: &Setup) -> Option<String> {
        let id = |agent| setup.id(agent);
        let team = |agent: usize| setup.members[agent].team;
        Some(match self {
            Self::Release { agent, automatic: true } => format!("{} has served its time and is back", id(agent)),
            Self::Release { agent, automatic: false } => format!("{} is back in play", id(agent)),
            Self::Drop { agent } => format!("{} loses {}'s flag, which returns", id(agent), team(agent).other()),
            Self::Tag { victim, tagger } => format!("{} tags {}", id(tagger), id(victim)),
            Self::Free { rescuer, freed } => {
                format!("{} frees {}", id(rescuer), freed.map(|a| id(a).to_string()).collect::<Vec<_>>().join(", "))
            }
            Self::Pickup { agent } => format!("{} takes {}'s flag", id(agent), team(agent).other()),
            Self::Capture { agent, score } => format!("{} captures! {} now has {score}", id(agent), team(agent)),
            // The headline tells it.
            Self::End { .. } => return None,
        })
    }
}
