//! Plays several games at once, and reports them in order.

use std::num::NonZeroU16;
use std::sync::mpsc;
use std::thread;

use anyhow::Context;
use tiltyard_catalog::{GameSpec, Host};

use super::report::Report;
use crate::failure::wrong_call;

/// How many finished games a thread may hold while an earlier one is still being played.
const LEAD: usize = 8;

pub fn play(
    host: &Host,
    count: u64,
    jobs: Option<NonZeroU16>,
    spec: &(impl Fn(u64) -> GameSpec + Sync),
    mut report: Report,
) -> anyhow::Result<()> {
    let first = spec(0);
    first.validate().map_err(wrong_call)?;
    host.check_settings(&first.entrants).map_err(wrong_call)?;
    host.preflight(&first.entrants)?;
    let usual_jobs = if first.has_models() {
        host.models().games_at_once().min(host.usual_jobs(tiltyard_catalog::game(&first.game)?, &first.entrants)) as u64
    } else {
        1
    };
    let jobs = jobs.map_or(usual_jobs, |jobs| jobs.get().into()).min(count);
    host.models().as_one_run(|| play_in_lanes(host, count, jobs, spec, &mut report))?;
    report.finish()
}

fn play_in_lanes(
    host: &Host,
    count: u64,
    jobs: u64,
    spec: &(impl Fn(u64) -> GameSpec + Sync),
    report: &mut Report,
) -> anyhow::Result<()> {
    thread::scope(|scope| {
        // Thread k plays games k, k + jobs and so on, so taking from each in turn gives the games in order.
        let start_lane = |lane: u64| {
            let (finished, results) = mpsc::sync_channel(LEAD);
            let mut games = (lane..count).step_by(jobs as usize);
            let work = move || games.try_for_each(|index| finished.send(host.play(&spec(index))).ok());
            thread::Builder::new()
                .spawn_scoped(scope, work)
                .map(|_| results)
                .context("cannot start a thread: lower --jobs")
        };
        let reported = (0..jobs).map(start_lane).collect::<Result<Vec<_>, _>>().and_then(|lanes| {
            for (index, lane) in (0..count).zip(lanes.iter().cycle()) {
                let replay =
                    lane.recv()?.with_context(|| format!("the game with seed {} stopped", spec(index).seed))?;
                report.game(index, &replay, host)?;
                if report.is_unwanted() {
                    break;
                }
            }
            Ok(())
        });
        host.stop();
        reported
    })
}
