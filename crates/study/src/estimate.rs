//! What a study would take, worked out without asking any model.

use serde::Serialize;
use tiltyard_game::ModelUsage;
use tiltyard_llm::{Profile, estimate_tokens};
use tiltyard_players::{GameSpec, Host};

use crate::authoring::Authoring;
use crate::error::failed;
use crate::{Result, Study};

/// Guesses, since nothing says beforehand how much a model will write.
const MOVE_TOKENS: u64 = 300;
const BOT_TOKENS: u64 = 3_000;
const FEEDBACK_TOKENS: u64 = 1_000;

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    pub tournaments: usize,
    /// Under an adaptive schedule, the most that it may play.
    pub games: u64,
    pub calls: u64,
    /// In and out, of all models.
    pub tokens: u64,
    pub models: Vec<ModelEstimate>,
    /// What the figures rest on, in sentences.
    pub basis: String,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ModelEstimate {
    pub name: String,
    pub model: String,
    pub calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// If the user gave its price.
    pub cost: Option<f64>,
}

impl Study {
    /// For the whole study, whatever part of it has been run already.
    pub fn estimate(&self, host: &Host) -> Result<Estimate> {
        let games = self.games().map_err(failed)?;
        let (models, basis) = match &self.authoring {
            Some(authoring) => self.estimate_writing(host, authoring)?,
            None => self.estimate_play(host, games[0].into())?,
        };
        Ok(Estimate {
            tournaments: games.len(),
            games: games.into_iter().map(u64::from).sum(),
            calls: models.iter().map(|model| model.calls).sum(),
            tokens: models.iter().map(|model| model.input_tokens + model.output_tokens).sum(),
            basis: if models.is_empty() { "No model takes part.".into() } else { basis },
            models,
        })
    }

    /// House players rehearse one game, and its turns are put into the words that a model would read.
    fn estimate_play(&self, host: &Host, games: u64) -> Result<(Vec<ModelEstimate>, String)> {
        let game = self.terms.game;
        let rehearsal = match self.profiles().is_empty() {
            true => ModelUsage::default(),
            false => host.prompts_of(&GameSpec::of_house_players(game, self.terms.options.clone())).map_err(failed)?,
        };
        let sharing = (self.players.len() + usize::from(self.baseline)).max(game.about().sides) as u64;
        let estimate = |name: &str, profile: &Profile| {
            let calls = rehearsal.calls * games / sharing;
            let instructions = estimate_tokens(host.models().system_prompt(profile, "").len());
            let input_tokens = rehearsal.input_tokens * games / sharing + calls * instructions;
            model_estimate(host, name, profile, calls, input_tokens, MOVE_TOKENS)
        };
        let models = self.players.iter().filter_map(|player| Some(estimate(&player.name, player.profile()?)));
        let basis = format!(
            "The prompts are those of one game between house players, at four bytes a token, and a reply is taken to \
             have {MOVE_TOKENS} tokens. Reasoning, long messages and refused replies add to that."
        );
        Ok((models.collect(), basis))
    }

    fn estimate_writing(&self, host: &Host, authoring: &Authoring) -> Result<(Vec<ModelEstimate>, String)> {
        let brief = estimate_tokens(self.brief()?.len());
        let [samples, revisions] = [authoring.samples, authoring.revisions].map(u64::from);
        let calls = samples * (revisions + 1);
        let input_tokens = calls * brief + samples * revisions * (BOT_TOKENS + FEEDBACK_TOKENS);
        let estimate = |name, profile| model_estimate(host, name, profile, calls, input_tokens, BOT_TOKENS);
        let basis = format!(
            "A bot is taken to have {BOT_TOKENS} tokens, and to pass its check at once. Reasoning adds to that, and with \
             repairs there can be up to {} times as many calls.",
            authoring.repairs + 1
        );
        Ok((authoring.authors.iter().map(|author| estimate(&author.name, &author.profile)).collect(), basis))
    }
}

fn model_estimate(
    host: &Host,
    name: &str,
    profile: &Profile,
    calls: u64,
    input_tokens: u64,
    reply: u64,
) -> ModelEstimate {
    let (model, limit) = (profile.model.to_string(), host.models().reply_limit(profile));
    let output_tokens = calls * limit.map_or(reply, |limit| reply.min(limit.into()));
    let cost = host.models().cost(&model, input_tokens, output_tokens);
    ModelEstimate { name: name.to_owned(), model, calls, input_tokens, output_tokens, cost }
}
