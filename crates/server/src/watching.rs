//! Following a match as it is played, whatever carries the news.
//!
//! A viewer asks the table what is new whenever it is ready for more. So a slow one skips frames, holds nobody up,
//! and has nothing queued for it.

use std::io::{BufRead, BufReader};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;
use serde::Serialize;
use serde_json::value::RawValue;
use tiltyard_game::{SeatSet, SeenEvent, Viewer, json};
use tiltyard_store::MatchId;
use tiltyard_store::arena::MatchStatus;
use tokio::sync::mpsc;

use crate::Arena;
use crate::gatherings::Pass;
use crate::packed::Packed;
use crate::table::{Sight, Table};

/// No screen shows more than a frame in this time.
const LEAST_FRAME_TIME: Duration = Duration::from_millis(15);
const QUEUED_NEWS: usize = 8;

pub(crate) struct Watcher {
    pub id: MatchId,
    /// `None` if the match is over.
    pub table: Option<Arc<Table>>,
    pub viewer: Viewer,
    /// Whatever is private goes out only while this is honoured.
    pub pass: Option<Pass>,
    /// How many events the viewer had before it reconnected.
    pub known: usize,
}

pub(crate) struct News {
    pub name: &'static str,
    /// Of an event. Ids count the viewer's own events, and so betray no others.
    pub id: Option<usize>,
    /// JSON.
    pub data: String,
}

impl Watcher {
    /// The news ends with `end`, or with `unseated`. If it stops short of those, the client is to reconnect.
    pub fn follow(self, arena: Arc<Arena>) -> mpsc::Receiver<News> {
        let Self { id, table, viewer, pass, known } = self;
        let (sender, receiver) = mpsc::channel(QUEUED_NEWS);
        let mut stream = Stream { id, viewer, pass, sender: sender.clone(), known, passed: 0, has_scene: false };
        tokio::spawn(async move {
            tokio::select! {
                _ = stream.run(&arena, table) => {}
                () = sender.closed() => {}
                () = arena.shutdown.cancelled() => {}
            }
        });
        receiver
    }
}

struct Stream {
    id: MatchId,
    viewer: Viewer,
    pass: Option<Pass>,
    sender: mpsc::Sender<News>,
    known: usize,
    passed: usize,
    has_scene: bool,
}

impl Stream {
    async fn run(&mut self, arena: &Arc<Arena>, table: Option<Arc<Table>>) -> Option<()> {
        let summary = arena.archive.match_summary(self.id).await.ok()?;
        self.send("match", &summary).await?;
        if let Some(table) = table {
            self.follow(arena, &table, summary.status == MatchStatus::Waiting).await?;
        }
        let (summary, whole) = arena.playbacks.whole_match(self.id).await.ok()?;
        if let Some(whole) = whole {
            self.finish(&whole).await?;
        }
        self.send("end", &summary).await
    }

    /// Sends the rest of what the viewer could see, then all that it could not, and then the last frame.
    async fn finish(&mut self, whole: &Packed) -> Option<()> {
        let lines = || BufReader::new(whole.reader()).lines().map_while(Result::ok);
        let mut pictures = lines().take(2).map_while(|line| RawValue::from_string(line).ok());
        let (scene, frame) = pictures.next().zip(pictures.next())?;
        drop(pictures);
        self.send_scene(&scene).await?;
        self.known = self.known.max(std::mem::take(&mut self.passed));
        for could_see in [true, false] {
            for line in lines().skip(2) {
                let event: SeenEvent = serde_json::from_str(&line).ok()?;
                if self.could_see(&event) == could_see {
                    self.send_events([&event].into_iter()).await?;
                }
                tokio::task::coop::consume_budget().await;
            }
        }
        self.send("frame", &frame).await
    }

    /// Returns once the table is gone.
    async fn follow(&mut self, arena: &Arena, table: &Table, mut was_waiting: bool) -> Option<()> {
        let mut changes = table.changes();
        let is_host = self.pass.as_ref().is_some_and(|pass| pass.access.is_host);
        let sight = Sight { viewer: self.viewer, bots: if is_host { table.open_bots } else { SeatSet::EMPTY } };
        let (mut cursor, mut frame, mut notes) = (0, None, Vec::new());
        loop {
            changes.mark_unchanged();
            let look = table.look(sight, cursor).await;
            if let Some(pass) = &mut self.pass
                && !arena.gatherings.honours(pass, table).await
            {
                return self.send("unseated", &()).await.and(None);
            }
            if let Some(look) = look {
                if std::mem::take(&mut was_waiting) {
                    self.send("match", &arena.archive.match_summary(self.id).await.ok()?).await?;
                }
                self.send_scene(&look.scene).await?;
                self.send_events(look.events.iter()).await?;
                cursor = look.cursor;
                if look.has_more {
                    continue;
                }
                if frame.replace(look.frame.step) != Some(look.frame.step) {
                    self.send("frame", &look.frame).await?;
                }
                self.send("waiting", &look.waiting).await?;
                if let Some(turn) = &look.turn {
                    self.send("turn", turn).await?;
                }
                if look.notes != notes {
                    notes = look.notes;
                    self.send("notes", &notes).await?;
                }
            }
            tokio::time::sleep(LEAST_FRAME_TIME).await;
            tokio::select! {
                Some(()) = OptionFuture::from(self.pass.as_ref().map(Pass::doubted)) => {}
                change = changes.changed() => if change.is_err() {
                    return Some(());
                }
            }
        }
    }

    fn could_see(&self, event: &SeenEvent) -> bool {
        event.private_to.as_ref().is_none_or(|seats| seats.iter().any(|&seat| self.viewer == Viewer::Seat(seat)))
    }

    async fn send_scene(&mut self, scene: &impl Serialize) -> Option<()> {
        if std::mem::replace(&mut self.has_scene, true) { Some(()) } else { self.send("scene", scene).await }
    }

    async fn send_events(&mut self, events: impl Iterator<Item = &SeenEvent>) -> Option<()> {
        for event in events {
            self.passed += 1;
            if self.passed > self.known {
                let news = News { name: "event", id: Some(self.passed), data: json::to_string(event) };
                self.sender.send(news).await.ok()?;
            }
        }
        Some(())
    }

    async fn send(&self, name: &'static str, data: &impl Serialize) -> Option<()> {
        self.sender.send(News { name, id: None, data: json::to_string(data) }).await.ok()
    }
}
