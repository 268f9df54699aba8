//! Each contest's standings, kept between requests. A large one takes seconds to rate, and a whole class may be watching.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tiltyard_contest::{About, Contest, Error, Standings, Status};
use tiltyard_store::Store;

use crate::db::Db;
use crate::error::ApiResult;
use crate::lanes::in_background;
use crate::lock;

/// While games come in, rating takes at most one part in this many of a core.
const RESTS: u32 = 4;

#[derive(Default)]
pub(super) struct KeptStandings(Mutex<HashMap<String, Arc<tokio::sync::Mutex<Option<Kept>>>>>);

struct Kept {
    standings: Arc<Standings>,
    made_from: State,
    good_until: Instant,
}

#[derive(Clone, Copy, PartialEq)]
struct State {
    /// The status and the organiser's latest action. A change shows at once.
    decisions: (Status, Option<i64>),
    /// The contest's revision and the store's latest game. A change shows soon.
    play: (i64, Option<i64>),
}

impl KeptStandings {
    pub async fn of(&self, db: &Db, id: &str) -> ApiResult<(About, Arc<Standings>)> {
        let name = id.to_owned();
        let (contest, state) = db.browse(move |store| Ok(load(store, &name))).await??;
        let (about, asked) = (contest.about(), Instant::now());
        let slot = lock(&self.0).entry(id.into()).or_default().clone();
        let mut slot = slot.lock_owned().await;
        let serves = |kept: &&Kept| {
            kept.made_from == state || (kept.made_from.decisions == state.decisions && asked < kept.good_until)
        };
        if let Some(kept) = slot.as_ref().filter(serves) {
            return Ok((about, kept.standings.clone()));
        }
        let store = db.read(Store::try_clone).await?;
        // Put away by the thread, so that the work is not lost if this visitor hangs up.
        let rate = move || {
            let began = Instant::now();
            let standings = Arc::new(contest.standings(&store)?);
            let rest = (began.elapsed() * (RESTS - 1)).min(Duration::from_secs(20));
            *slot = Some(Kept { standings: standings.clone(), made_from: state, good_until: Instant::now() + rest });
            Ok((about, standings))
        };
        in_background(rate).await?
    }
}

fn load(store: &Store, id: &str) -> Result<(Contest, State), Error> {
    // Read first, so that the standings are never older than what they are said to be made from.
    let (action, last_game) = (store.actions(Some(id), 1)?.pop().map(|action| action.id), store.last_game()?);
    let contest = Contest::load(store, id)?;
    let play = (contest.revision(), (contest.status() == Status::Open).then_some(last_game));
    let state = State { decisions: (contest.status(), action), play };
    Ok((contest, state))
}
