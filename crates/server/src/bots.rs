//! Other people's bots: checking it, and keeping agents' uploads.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_game::{FaultKind, Json, text};
use tiltyard_players::{Bot, Check, Entrant, Host, Language, RosterEntry, paste};
use tiltyard_store::AgentId;
use tiltyard_store::arena::Uploaded;

use crate::agents::Agent;
use crate::checks::Checks;
use crate::db::Db;
use crate::error::{ApiError, ApiResult, Code, blocking};
use crate::games::{self, Offer};
use crate::privacy::Onlooker;
use crate::rates::Rates;
use crate::{Settings, limits};

#[derive(Serialize, JsonSchema)]
pub(crate) struct Upload {
    /// Why it was not stored.
    #[serde(flatten)]
    #[schemars(skip)]
    refusal: Option<ApiError>,
    id: String,
    game: &'static str,
    passed: bool,
    check: Check,
}

impl Upload {
    pub fn is_stored(&self) -> bool {
        self.refusal.is_none()
    }
}

pub(crate) fn bot(name: &str, language: Language, source: &[u8]) -> ApiResult<Bot> {
    if source.len() > limits::BOT_BYTES {
        return Err(ApiError::too_large("the bot", limits::BOT_BYTES));
    }
    let ending = format!(".{}", language.extension());
    let stem = Some(RosterEntry::id_from(name.trim_end_matches(&ending))).filter(|stem| !stem.is_empty());
    Ok(Bot::new(stem.unwrap_or_else(|| "bot".into()) + &ending, text::decode(source)))
}

pub(crate) struct Bots {
    settings: Arc<Settings>,
    db: Arc<Db>,
    rates: Arc<Rates>,
    host: Host,
    checks: Checks,
}

impl Bots {
    pub fn new(settings: &Arc<Settings>, db: &Arc<Db>, rates: &Arc<Rates>, host: &Host) -> Arc<Self> {
        let (settings, db, rates) = (settings.clone(), db.clone(), rates.clone());
        Self { settings, db, rates, host: host.clone(), checks: Checks::new(host) }.into()
    }

    pub async fn upload(
        &self,
        agent: &Agent,
        game: &str,
        id: String,
        language: Language,
        source: Vec<u8>,
    ) -> ApiResult<Upload> {
        let game = games::named(game)?;
        RosterEntry::check_id(&id).map_err(ApiError::bad)?;
        let bot = bot(&id, language, &source)?;
        self.rates.upload(agent.id)?;
        self.require_confinement(language).await?;
        let check = self.checks.check(game, bot, Some(agent)).await?;
        // An illegal move costs only its own turn, as it does for a remote agent.
        let is_playable = check.written_for.is_none()
            && check.items.iter().all(|item| item.passed || item.kind == Some(FaultKind::Invalid));
        let refusal = check.problem().filter(|_| !is_playable).map(|problem| ApiError::new(Code::BadBot, problem));
        if refusal.is_none() {
            let (owner, id) = (agent.id, id.clone());
            let too_large = |message: String| Err(ApiError::new(Code::TooLarge, message));
            let language = language.to_string();
            match self
                .db
                .write(move |batch| batch.upload(owner, game.name, &id, (&language, &source), limits::UPLOADS))
                .await?
            {
                Uploaded::Stored => {}
                Uploaded::TooManyBots => {
                    return too_large(format!(
                        "an agent may keep {} bots; delete or replace one",
                        limits::UPLOADS.bots
                    ));
                }
                Uploaded::TooManyVersions => {
                    let (versions, most) = (limits::UPLOADS.versions, limits::UPLOADS.bytes >> 20);
                    return too_large(format!(
                        "an agent may keep {versions} versions, of {most} MiB in all; deleting a bot frees its own"
                    ));
                }
            }
        }
        Ok(Upload { passed: check.passed(), refusal, id, game: game.name, check })
    }

    /// Checks an entry for a contest, under that contest's options.
    pub async fn check_entry(&self, game: &'static Offer, bot: Bot, options: Json) -> ApiResult<Check> {
        self.require_confinement(bot.language()).await?;
        self.checks.check_entry(game, bot, options).await
    }

    pub async fn delete(&self, agent: &Agent, game: &str, id: String) -> ApiResult<()> {
        self.rates.message(agent.id)?;
        let (owner, game) = (agent.id, games::named(game)?);
        let unknown = no_such_bot(game, &id);
        if self.db.write(move |batch| batch.delete_bot(owner, game.name, &id)).await? { Ok(()) } else { Err(unknown) }
    }

    /// One of the agent's own uploads.
    pub async fn hosted(&self, agent: AgentId, game: &'static Offer, id: &str) -> ApiResult<Entrant> {
        let name = id.to_owned();
        let source = self.db.read(move |store| store.bot_source(agent, game.name, &name)).await?;
        let (language, source) = source.ok_or_else(|| no_such_bot(game, id))?;
        let language = language.parse().map_err(ApiError::internal)?;
        self.require_confinement(language).await?;
        // Named after its owner, so that two agents with the same file do not share a process.
        Ok(Entrant::from_bot(bot(id, language, &source)?).named(agent.to_string()))
    }

    /// Checks a bot that was pasted into the site. Of a model's whole reply, it also gives the code that was checked.
    pub async fn check_pasted(
        &self,
        game: &str,
        name: &str,
        language: Language,
        source: Vec<u8>,
        who: &Onlooker,
    ) -> ApiResult<(Check, Option<String>)> {
        let (game, whole) = (games::named(game)?, bot(name, language, &source)?);
        self.admit_pasted_code(who, language).await?;
        let check = self.checks.check(game, whole.clone(), None).await?;
        let code =
            if check.loaded() { None } else { blocking(move || paste::bot_within(&whole.text, language)).await? };
        let Some(code) = code else { return Ok((check, None)) };
        Ok((self.checks.check(game, bot(name, language, code.as_bytes())?, None).await?, Some(code)))
    }

    /// The operator may run its own code as the command line would. Without the key, someone at this machine gets
    /// only an engine that cannot reach files or the network, and a stranger only one that the system confines.
    pub async fn admit_pasted_code(&self, who: &Onlooker, language: Language) -> ApiResult<()> {
        let may_be_unconfined = self.host.sandbox().settings().unconfined;
        let is_trusted = who.is_operator() || !(self.settings.open_exhibitions || may_be_unconfined);
        if self.is_confined(language).await? || is_trusted {
            return Ok(());
        }
        let message =
            format!("this server cannot confine {}, so a pasted bot needs the operator's key", language.title());
        Err(ApiError::new(Code::Unauthorized, message))
    }

    async fn require_confinement(&self, language: Language) -> ApiResult<()> {
        if self.is_confined(language).await? {
            return Ok(());
        }
        let language = language.title();
        let message =
            format!("this server cannot confine {language}, so it runs no uploaded bots; play as a remote agent");
        Err(ApiError::new(Code::Forbidden, message))
    }

    /// It fails where such bots cannot run at all. The cause may name the server's files, so only the log has it.
    async fn is_confined(&self, language: Language) -> ApiResult<bool> {
        let host = self.host.clone();
        blocking(move || host.sandbox().confines(language)).await?.map_err(|cause| {
            tracing::warn!("{cause}");
            let language = language.title();
            ApiError::new(
                Code::Forbidden,
                format!("this server cannot run and confine {language}, so it takes no such bots"),
            )
        })
    }
}

fn no_such_bot(game: &Offer, id: &str) -> ApiError {
    ApiError::not_found(format!("you have uploaded no {} bot called `{id}`", game.name))
}
