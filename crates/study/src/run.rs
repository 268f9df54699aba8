//! The pipeline: write, practise, rewrite, and at the end one tournament that rates everybody.

use tiltyard_game::text::counted;
use tiltyard_players::{Entrant, Host};
use tiltyard_tournament::history::Report;
use tiltyard_tournament::{Run, RunContext, Tournament, require_loading};

use crate::authoring::{AuthorRating, AuthoredBot, Authoring, Workshop, rate_authors};
use crate::error::failed;
use crate::{Result, Study};

/// How far a study has come.
#[derive(Default)]
pub struct Outcome {
    /// Of the tournament that rates everybody, once that has begun.
    pub report: Option<Report>,
    /// Of those that the authors heard of, in order.
    pub practices: Vec<Report>,
    /// Best first, once the study is over.
    pub authors: Vec<AuthorRating>,
    /// Of all its tournaments together.
    pub run: Run,
    /// By revision, then by author, then by sample.
    pub(crate) bots: Vec<AuthoredBot>,
}

impl Study {
    /// Fails unless each player that is not a model can play.
    pub fn require_loading(&self, host: &Host) -> Result<()> {
        let others: Vec<Entrant> = self.players.iter().filter(|player| player.profile().is_none()).cloned().collect();
        Ok(require_loading(host, &self.terms, &others)?)
    }

    /// Does whatever earlier runs have left undone.
    pub fn run(&self, mut context: RunContext) -> Result<Outcome> {
        self.require_loading(&context.host)?;
        let mut outcome = Outcome::default();
        match &self.authoring {
            Some(authoring) => self.run_authors(authoring, &mut context, &mut outcome)?,
            None => outcome.report = Some(outcome.play(self.tournament([]), &mut context)?),
        }
        Ok(outcome)
    }

    fn run_authors(&self, authoring: &Authoring, context: &mut RunContext, outcome: &mut Outcome) -> Result<()> {
        let workshop = Workshop::open(self, authoring, context.host.clone(), context.writer)?;
        // The settings for models are the authors', and a tournament refuses any that none of its players takes.
        context.host = context.host.without_models();
        let each_revision = authoring.lines().count();
        for revision in 0..=authoring.revisions {
            let earlier = &outcome.bots[outcome.bots.len().saturating_sub(each_revision)..];
            let Some(bots) = workshop.write_all(revision, earlier, outcome.practices.last(), context.store)? else {
                outcome.run.stopped = Some(workshop.why_stopped());
                return Ok(());
            };
            let practice = self.practice(revision, bots.iter().map(|bot| bot.entrant.clone()));
            outcome.bots.extend(bots);
            if revision < authoring.revisions {
                tracing::info!("Revision {revision}: the bots practise.");
                let report = outcome.play(practice, context)?;
                if !outcome.is_whole(&report) {
                    return Ok(());
                }
                outcome.practices.push(report);
            }
        }
        tracing::info!("The final, between {}.", counted(outcome.bots.len() + self.players.len(), "player"));
        let report = outcome.play(self.tournament(outcome.bots.iter().map(|bot| bot.entrant.clone())), context)?;
        if outcome.is_whole(&report) {
            outcome.authors = rate_authors(authoring, &outcome.bots, context.store, report.tournament.id)?;
        }
        outcome.report = Some(report);
        Ok(())
    }

    /// What an author is first told.
    pub(crate) fn brief(&self) -> Result<String> {
        (self.terms.game.about().bot_prompt)(&self.terms.options).map_err(failed)
    }
}

impl Outcome {
    fn play(&mut self, tournament: Tournament, context: &mut RunContext) -> Result<Report> {
        let (report, mut run) = tournament.run(context.reborrow())?;
        run.played += self.run.played;
        self.run = run;
        Ok(report)
    }

    /// Whether all its games have a result. If not, the run has stopped.
    fn is_whole(&mut self, report: &Report) -> bool {
        if !report.tournament.finished {
            self.run.stopped.get_or_insert_with(|| format!("tournament {} lacks some games", report.tournament.id));
        }
        self.run.stopped.is_none()
    }
}
