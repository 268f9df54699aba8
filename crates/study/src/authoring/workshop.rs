//! Has the models write, and keeps what they wrote.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use serde_json::json;
use tiltyard_game::text::{self, counted, printable};
use tiltyard_game::{Json, json};
use tiltyard_llm::{Commission, Work};
use tiltyard_players::{Bot, Entrant, Host, Written};
use tiltyard_store::{Store, Writer};
use tiltyard_tournament::history::Report;

use super::{AuthoredBot, Authoring, Line, Manuscript, Status, feedback};
use crate::error::failed;
use crate::{Result, Study};

/// What faults call an author's file.
const FILE_NAME: &str = "bot.js";
/// Plays for an author that wrote no code at all, and forfeits as any bot does that fails to load.
const NO_CODE: &str = "throw new Error('its author wrote no code');\n";
/// Each spends its time waiting for a model, whose server has a limit of its own.
const WRITERS: usize = 16;
const PATIENCE: Duration = Duration::from_millis(50);

pub(crate) struct Workshop<'a> {
    study: &'a Study,
    authoring: &'a Authoring,
    host: Host,
    writer: &'a Writer,
    brief: String,
    /// Each author's model with its settings, as a hash.
    versions: Vec<Option<String>>,
}

/// A bot that is yet to be written.
struct Task {
    line: Line,
    name: String,
    prompt: String,
    key: String,
}

impl<'a> Workshop<'a> {
    /// Finds a wrong key or an unknown model before any author has begun.
    pub fn open(study: &'a Study, authoring: &'a Authoring, host: Host, writer: &'a Writer) -> Result<Self> {
        let described = authoring.authors.iter().map(|author| host.models().describe(&author.name, &author.profile));
        let versions = described.map(|player| Ok(player.map_err(failed)?.source_hash)).collect::<Result<_>>()?;
        Ok(Self { study, authoring, host, writer, brief: study.brief()?, versions })
    }

    /// A bot for each line, or `None` if the run has to stop first. `earlier` are those that played in `practice`.
    pub fn write_all(
        &self,
        revision: u32,
        earlier: &[AuthoredBot],
        practice: Option<&Report>,
        store: &Store,
    ) -> Result<Option<Vec<AuthoredBot>>> {
        let lines: Vec<Line> = self.authoring.lines().collect();
        let practised = self.practice_key(earlier);
        let keys: Vec<String> = lines.iter().map(|&line| self.key_for(line, revision, &practised)).collect();
        let mut tasks = Vec::new();
        for (index, (&line, key)) in lines.iter().zip(&keys).enumerate() {
            if store.manuscript::<Manuscript>(key)?.is_some() {
                continue;
            }
            let feedback = earlier.get(index).zip(practice).map(|(bot, report)| feedback::on(bot, report, store));
            let prompt = format!("{}{}", self.brief, feedback.transpose()?.unwrap_or_default());
            tasks.push(Task { line, name: self.authoring.bot_name(line, revision), prompt, key: key.clone() });
        }
        if !tasks.is_empty() {
            tracing::info!("Revision {revision}: asking for {}.", counted(tasks.len(), "bot"));
        }
        match self.carry_out(&tasks) {
            Ok(()) if !self.host.is_stopped() => {}
            Err(error) if !self.host.is_stopped() && !self.host.models().budget_spent() => return Err(error),
            _ => return Ok(None),
        }
        let bot = |(index, (line, key)): (usize, (Line, String))| {
            let manuscript = store.manuscript(&key)?.ok_or_else(|| failed("a bot is gone from the store"))?;
            Ok(self.bot(line, revision, manuscript, earlier.get(index)))
        };
        lines.into_iter().zip(keys).enumerate().map(bot).collect::<Result<_>>().map(Some)
    }

    pub fn why_stopped(&self) -> String {
        let spent = self.host.models().spent_budget().filter(|_| !self.host.is_stopped());
        spent.map_or("interrupted".into(), |error| error.to_string())
    }

    /// All that decides the practice of `earlier`. Its results are left out, since a program may not repeat them.
    fn practice_key(&self, earlier: &[AuthoredBot]) -> Json {
        let Study { terms, rounds, baseline, players, .. } = self.study;
        let field = players.iter().chain(earlier.iter().map(|bot| &bot.entrant));
        let mut field: Vec<_> = field.map(|entrant| (&entrant.name, entrant.version())).collect();
        field.sort();
        json!((!earlier.is_empty()).then_some((
            field,
            rounds,
            baseline,
            &terms.options,
            terms.team_size,
            terms.deadline_ms
        )))
    }

    /// A hash of all that the bot's author is asked, so a change to any of that has it written anew.
    fn key_for(&self, line: Line, revision: u32, practised: &Json) -> String {
        let Authoring { repairs, time, .. } = self.authoring;
        let (name, version) = (self.authoring.bot_name(line, revision), &self.versions[line.author]);
        let asked = (name, version, &self.brief, self.study.terms.seed, repairs, time.as_millis(), practised);
        text::sha256(json::to_string(&asked))
    }

    /// After a failure no further task begins, but those under way end, since their replies are paid for.
    fn carry_out(&self, tasks: &[Task]) -> Result<()> {
        let (next, failure) = (AtomicUsize::new(0), Mutex::new(None));
        let work = || {
            while let Some(task) = tasks.get(next.fetch_add(1, Relaxed)).filter(|_| !self.host.is_stopped()) {
                if let Err(error) = self.write(task) {
                    next.store(tasks.len(), Relaxed);
                    failure.lock().into_iter().for_each(|mut first| _ = first.get_or_insert(failed(&error)));
                }
            }
        };
        thread::scope(|scope| {
            let writers: Vec<_> = (0..WRITERS.min(tasks.len())).map(|_| scope.spawn(work)).collect();
            while !writers.iter().all(|writer| writer.is_finished()) {
                if self.host.is_stopped() {
                    return self.host.models().close();
                }
                thread::sleep(PATIENCE);
            }
        });
        failure.into_inner().ok().flatten().map_or(Ok(()), Err)
    }

    fn write(&self, Task { line, name, prompt, key }: &Task) -> Result<()> {
        let (terms, profile) = (&self.study.terms, &self.authoring.authors[line.author].profile);
        let host = self.host.keeping_replies(key);
        let commission = Commission { brief: prompt, repairs: self.authoring.repairs, time: self.authoring.time };
        let written = host.commission(terms.game, &terms.options, FILE_NAME, profile, commission);
        let Written { work: Work { draft, repairs, calls }, loads } = written
            .map_err(|error| failed(format!("no bot for {}: {error}. The same command resumes", printable(name))))?;
        let verdict = match &draft.problem {
            None => "passed its check".to_owned(),
            Some(problem) => {
                format!("{}: {}", if loads { "has faults" } else { "does not load" }, text::shorten(problem, 120))
            }
        };
        let manuscript = Manuscript { code: draft.code, loads, problem: draft.problem, repairs, calls };
        let key = key.clone();
        self.writer.write(move |batch| batch.add_manuscript(&key, &manuscript)).map_err(failed)?;
        host.models().game_over();
        tracing::info!("After {}, {name} {verdict}", counted(repairs, "repair"));
        Ok(())
    }

    fn bot(&self, line: Line, revision: u32, manuscript: Manuscript, earlier: Option<&AuthoredBot>) -> AuthoredBot {
        let (status, code) = match (&manuscript.code, earlier) {
            (Some(code), _) if manuscript.loads => {
                (if manuscript.problem.is_none() { Status::Passed } else { Status::Faulty }, code.as_str())
            }
            (_, Some(earlier)) if earlier.status != Status::Failed => (Status::Unchanged, earlier.code()),
            (code, _) => (Status::Failed, code.as_deref().unwrap_or(NO_CODE)),
        };
        let entrant = Entrant::from_bot(Bot::new(FILE_NAME, code)).named(self.authoring.bot_name(line, revision));
        AuthoredBot { line, revision, entrant, status, manuscript }
    }
}
