//! Capture the Flag: the field under a scoreboard, with the latest event beneath it.

mod field;

use serde::Deserialize;
use tiltyard_catalog::Timeline;
use tiltyard_game::Json;

use self::field::Field;
use crate::canvas::{Canvas, Point, Shape};
use crate::film::Film;
use crate::lettering::Pen;
use crate::theme::{GOLD, INK, LINE, MUTED, PAGE, TEAMS};
use crate::{Error, MAX_FRAMES};

const WIDTH: f32 = 760.0;
const MARGIN: f32 = 20.0;
const HEADER: f32 = 88.0;
const FOOTER: f32 = 60.0;

// In hundredths of a second.
const TICK_TIME: u16 = 10;
const OPENING_TIME: u16 = 100;
const CAPTURE_TIME: u16 = 90;
const RESULT_TIME: u16 = 400;

#[derive(Deserialize)]
struct Scene {
    grid: Vec<String>,
    border: f32,
    zones: ByTeam<Zone>,
    rules: String,
}

#[derive(Deserialize)]
struct Zone {
    home: Vec<Point>,
    jail: Vec<Point>,
}

#[derive(Deserialize)]
struct Frame {
    tick: u64,
    agents: Vec<Agent>,
    flags: ByTeam<Flag>,
    score: ByTeam<u32>,
}

#[derive(Deserialize)]
struct Agent {
    id: Json,
    team: Team,
    x: Option<f32>,
    y: Option<f32>,
    jailed: bool,
    carrying: bool,
}

#[derive(Deserialize)]
struct Flag {
    carrier: Option<Json>,
    home: Point,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Team {
    West,
    East,
}

#[derive(PartialEq, Deserialize)]
struct ByTeam<T> {
    west: T,
    east: T,
}

impl<T> ByTeam<T> {
    fn both(&self) -> [(Team, &T); 2] {
        [(Team::West, &self.west), (Team::East, &self.east)]
    }
}

impl Team {
    /// West is round and East is square, so that colour is not the only sign.
    fn token(self, centre: Point, radius: f32) -> Shape {
        match self {
            Team::West => Shape::circle(centre, radius),
            Team::East => Shape::square(centre, 0.92 * radius, 0.35 * radius),
        }
    }
}

pub(crate) fn shoot(timeline: &Timeline, film: &mut Film) -> Result<(), Error> {
    let scene: Scene = serde_json::from_str(timeline.scene.get())?;
    let last = timeline.frames.last();
    let stride = last.div_ceil(MAX_FRAMES - 1).max(1);
    let frames = timeline.frames.select(|step| step.next_multiple_of(stride).min(last) - step <= field::TRAIL)?;
    let frame = |step: usize| serde_json::from_str::<Frame>(frames[&step].get());
    let field = Field::new(&scene);
    let mut backdrop = Canvas::new(WIDTH, field.bottom() + FOOTER, PAGE);
    field.draw_terrain(&mut backdrop, &scene);
    let mut before = frame(0)?;
    draw_teams(&mut backdrop, timeline, &before);

    for step in (0..last).step_by(stride).chain([last]) {
        let (now, mut picture) = (frame(step)?, backdrop.clone());
        let recent: Vec<_> = (step.saturating_sub(field::TRAIL)..step).map(frame).collect::<Result<_, _>>()?;
        field.draw_play(&mut picture, &now, &recent);
        draw_score(&mut picture, &now, step as f32 / last.max(1) as f32);

        let told = &timeline.events[..timeline.events.partition_point(|event| event.step <= step)];
        let latest = told.iter().rev().find_map(|event| event.text.as_deref()).unwrap_or_default();
        let (caption, colour, time) = match step {
            _ if step == last => (&*timeline.headline, GOLD, RESULT_TIME),
            0 => (latest, MUTED, OPENING_TIME),
            _ if now.score != before.score => (latest, INK, CAPTURE_TIME),
            _ => (latest, MUTED, TICK_TIME),
        };
        let pen = Pen::new(15.0, colour).centred().within(WIDTH - 2.0 * MARGIN);
        pen.write_lines(&mut picture, Point::new(WIDTH / 2.0, field.bottom() + 22.0), 2, caption);
        film.add(picture, time);
        before = now;
    }
    Ok(())
}

fn draw_teams(canvas: &mut Canvas, timeline: &Timeline, frame: &Frame) {
    for (team, title, edge, inward) in [(Team::West, "WEST", MARGIN, 1.0), (Team::East, "EAST", WIDTH - MARGIN, -1.0)] {
        let mut names: Vec<&str> = Vec::new();
        for (seat, _) in timeline.seats.iter().zip(&frame.agents).filter(|(_, agent)| agent.team == team) {
            if !names.contains(&&*seat.player.name) {
                names.push(&seat.player.name);
            }
        }
        let aligned = |pen: Pen| if team == Team::West { pen } else { pen.ranged_right() };
        canvas.fill(&team.token(Point::new(edge + 15.0 * inward, 38.0), 15.0), TEAMS[team as usize]);
        let text = Point::new(edge + 42.0 * inward, 27.0);
        aligned(Pen::new(12.0, TEAMS[team as usize])).write(canvas, text, title);
        aligned(Pen::new(19.0, INK)).within(235.0).write(canvas, text.shifted(0.0, 19.0), &names.join(", "));
    }
}

fn draw_score(canvas: &mut Canvas, frame: &Frame, progress: f32) {
    let (middle, score) = (Point::new(WIDTH / 2.0, 30.0), &frame.score);
    Pen::new(30.0, INK).centred().write(canvas, middle, &format!("{} – {}", score.west, score.east));
    Pen::new(12.0, MUTED).centred().write(canvas, middle.shifted(0.0, 26.0), &format!("tick {}", frame.tick));
    for (share, colour) in [(1.0, LINE), (progress, GOLD)] {
        let length = (share * (WIDTH - 2.0 * MARGIN)).round();
        canvas.fill(&Shape::rectangle(Point::new(MARGIN, HEADER - 14.0), length, 3.0, 0.0), colour);
    }
}
