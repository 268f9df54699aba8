//! Contests on a server: the bridge from requests to `tiltyard_contest`, whose every call blocks.

mod export;
mod runners;
mod standings;
mod uploads;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use tiltyard_contest::{About, Activity, Contest, Error, NewContest, Overview, Standings};
use tiltyard_players::Host;
use tiltyard_protocol::Registration;
use tiltyard_store::{Store, Writer};
use tiltyard_tournament::Backlog;
use tokio::sync::Semaphore;

pub(crate) use self::export::File;
use self::runners::Runners;
use self::standings::KeptStandings;
pub(crate) use self::uploads::{EntryLine, Submitted};
use crate::archive::Archive;
use crate::bots::Bots;
use crate::db::Db;
use crate::error::{ApiError, ApiResult, Code};
use crate::{Settings, keys, limits};

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Contest")]
pub(crate) struct PublicView {
    #[serde(flatten)]
    about: About,
    #[serde(flatten)]
    standings: Arc<Standings>,
    backlog: Backlog,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "ContestOverview")]
pub(crate) struct OrganisersView {
    #[serde(flatten)]
    about: About,
    #[serde(flatten)]
    overview: Overview,
    #[serde(flatten)]
    activity: Activity,
    /// Where links for entrants lead.
    origin: String,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Admitted {
    #[serde(flatten)]
    registration: Registration,
    contest: String,
}

pub(crate) struct Contests {
    /// Where the links in invitations lead.
    pub origin: String,
    pub runners: Runners,
    db: Arc<Db>,
    bots: Arc<Bots>,
    archive: Arc<Archive>,
    standings: KeptStandings,
    /// A permit for each byte of the entries that wait for their checks.
    entry_room: Arc<Semaphore>,
}

impl Contests {
    pub fn new(settings: &Settings, bots: &Arc<Bots>, archive: &Arc<Archive>, host: &Host) -> Arc<Self> {
        Arc::new(Self {
            origin: settings.public_origin().unwrap_or_else(|| format!("http://{}", settings.listen)),
            runners: Runners::new(settings, &archive.db, host),
            db: archive.db.clone(),
            bots: bots.clone(),
            archive: archive.clone(),
            standings: KeptStandings::default(),
            entry_room: Semaphore::new(limits::BODY_BYTES_AT_ONCE).into(),
        })
    }

    /// Runs `work` on the contest as it is now.
    pub async fn with<T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(Contest, &Store, &Writer) -> Result<T, Error> + Send + 'static,
    ) -> ApiResult<T> {
        let id = id.to_owned();
        self.in_store(move |store, writer| work(Contest::load(store, &id)?, store, writer)).await
    }

    pub async fn in_store<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store, &Writer) -> Result<T, Error> + Send + 'static,
    ) -> ApiResult<T> {
        let writer = self.db.writer();
        Ok(self.db.browse(move |store| Ok(work(store, &writer))).await??)
    }

    /// As [`with`](Self::with), for work that takes long. It waits its turn, and holds none of the server's readers.
    pub async fn report<T: Send + 'static>(
        &self,
        id: &str,
        work: impl FnOnce(Contest, &Store) -> ApiResult<T> + Send + 'static,
    ) -> ApiResult<T> {
        let (id, turn) = (id.to_owned(), self.archive.lanes.contests.turn().await?);
        let store = self.db.read(Store::try_clone).await?;
        turn.run(move || work(Contest::load(&store, &id)?, &store)).await
    }

    pub async fn create(&self, new: NewContest) -> ApiResult<PublicView> {
        let id = new.id.clone();
        self.in_store(|_, writer| new.create(writer)).await?;
        self.view(&id).await
    }

    pub async fn view(&self, id: &str) -> ApiResult<PublicView> {
        let (about, standings) = self.standings.of(&self.db, id).await?;
        Ok(PublicView { backlog: self.runners.watch(id).activity().backlog, about, standings })
    }

    pub async fn overview(&self, id: &str) -> ApiResult<OrganisersView> {
        let origin = self.origin.clone();
        let (about, overview) =
            self.with(id, move |it, store, _| Ok((it.about(), it.overview(store, &origin)?))).await?;
        Ok(OrganisersView {
            about,
            overview,
            activity: self.runners.watch(id).activity().clone(),
            origin: self.origin.clone(),
        })
    }

    pub async fn redeem(&self, code: String) -> ApiResult<Admitted> {
        let api_key = keys::new_key("tya");
        let hash = keys::hash(&api_key);
        let (contest, agent) =
            self.in_store(move |store, writer| tiltyard_contest::redeem(store, writer, &code, hash)).await?;
        Ok(Admitted {
            registration: Registration { agent_id: agent.agent.to_string(), name: agent.name, api_key },
            contest,
        })
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        let code = match error {
            Error::Invalid(_) => Code::BadMessage,
            Error::NotFound(_) => Code::NotFound,
            Error::Refused(_) => Code::Forbidden,
            Error::Taken(_) => Code::NameTaken,
            Error::OverLimit(_) => Code::TooLarge,
            Error::Busy(_) => Code::RateLimited,
            Error::Store(_) | Error::Play(_) | Error::Io(_) => return Self::internal(error),
        };
        Self::new(code, error)
    }
}
