//! Diplomacy: for each year the orders, the march, and the board that results.

mod board;
mod panel;

use std::collections::BTreeMap;

use serde::Deserialize;
use tiltyard_catalog::Timeline;

use self::board::Board;
use self::panel::Caption;
use crate::MAX_FRAMES;
use crate::canvas::{Canvas, Point, Shape};
use crate::film::Film;
use crate::lettering::Pen;
use crate::theme::{PAGE, POWERS};

const WIDTH: f32 = 880.0;
const HEIGHT: f32 = 620.0;
/// How far along their way the armies are in each picture of the march.
const MARCH: [f32; 4] = [0.1, 0.35, 0.65, 0.9];

// In hundredths of a second.
const BOARD_TIME: u16 = 130;
const ORDERS_TIME: u16 = 190;
const MARCH_TIME: u16 = 7;
const RESULT_TIME: u16 = 500;

#[derive(Deserialize)]
struct Scene {
    map: Map,
    powers: Vec<Power>,
    years_total: u32,
    win_centres: usize,
}

#[derive(Deserialize)]
struct Map {
    name: String,
    regions: Vec<Region>,
}

#[derive(Deserialize)]
struct Region {
    id: String,
    name: String,
    centre: bool,
    adj: Vec<String>,
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
struct Power {
    name: String,
    power: String,
}

/// A `year_start` payload, or a frame. Seats stand for powers.
#[derive(Deserialize)]
struct Position {
    year: u32,
    units: BTreeMap<String, usize>,
    owners: BTreeMap<String, Option<usize>>,
}

/// A `centres_update` payload.
#[derive(Deserialize)]
struct Changes {
    owners: BTreeMap<String, Option<usize>>,
}

#[derive(Deserialize)]
struct Ruling {
    seat: usize,
    order: Order,
    result: String,
}

#[derive(Deserialize)]
struct Order {
    unit: String,
    target: Option<String>,
    to: Option<String>,
}

pub(crate) fn shoot(timeline: &Timeline, film: &mut Film) -> Result<(), crate::Error> {
    let scene: Scene = serde_json::from_str(timeline.scene.get())?;
    let events = |name: &'static str| timeline.events.iter().filter(move |event| event.event == name);
    let years = events("adjudication").count();
    let march: &[f32] = if years * (MARCH.len() + 2) < MAX_FRAMES { &MARCH } else { &[] };
    let board = Board::new(&scene);
    let mut backdrop = Canvas::new(WIDTH, HEIGHT, PAGE);
    board.draw_land(&mut backdrop);
    let stage = |position: &Position| {
        let mut picture = backdrop.clone();
        board.draw_regions(&mut picture, position);
        panel::draw_standings(&mut picture, &scene, position);
        picture
    };

    let mut news = String::new();
    for ((start, adjudication), update) in
        events("year_start").zip(events("adjudication")).zip(events("centres_update"))
    {
        let position = Position::deserialize(&start.payload)?;
        let rulings = Vec::<Ruling>::deserialize(&adjudication.payload["results"])?;
        let empty = stage(&position);
        let mut show = |caption, time, draw: &dyn Fn(&mut Canvas)| {
            let mut picture = empty.clone();
            draw(&mut picture);
            panel::draw_caption(&mut picture, caption);
            film.add(picture, time);
        };
        show(Caption::News(&news), BOARD_TIME, &|picture| board.draw_armies(picture, &position));
        show(Caption::Key, ORDERS_TIME, &|picture| board.draw_orders(picture, &rulings));
        for &progress in march {
            show(Caption::Key, MARCH_TIME, &|picture| board.draw_march(picture, &rulings, progress));
        }
        news = scene.news(&board, &position, &Changes::deserialize(&update.payload)?);
    }

    let last = timeline.frames.last();
    let end: Position = serde_json::from_str(timeline.frames.select(|step| step == last)?[&last].get())?;
    let mut picture = stage(&end);
    board.draw_armies(&mut picture, &end);
    panel::draw_caption(&mut picture, Caption::Result(&timeline.headline));
    film.add(picture, RESULT_TIME);
    Ok(())
}

impl Scene {
    /// The centres that changed hands, a line for each power that took any.
    fn news(&self, board: &Board, before: &Position, after: &Changes) -> String {
        let line = |(seat, power): (usize, &Power)| {
            let is_ours = |owners: &BTreeMap<_, _>, region: &Region| owners.get(&region.id) == Some(&Some(seat));
            let taken = self.map.regions.iter().filter(|it| is_ours(&after.owners, it) && !is_ours(&before.owners, it));
            let names: Vec<_> = taken.map(|region| board.label(region)).collect();
            (!names.is_empty()).then(|| format!("{} takes {}.\n", power.power, names.join(", ")))
        };
        self.powers.iter().enumerate().filter_map(line).collect()
    }

    fn initial(&self, seat: usize) -> &str {
        self.powers[seat].power.get(..1).unwrap_or_default()
    }

    /// An army, or a power's own badge: a shield with its initial.
    fn draw_shield(&self, canvas: &mut Canvas, at: Point, radius: f32, seat: usize) {
        canvas.badge(&Shape::shield(at, radius), POWERS[seat], PAGE);
        Pen::new(1.25 * radius, PAGE).centred().write(canvas, at.shifted(0.0, -0.05 * radius), self.initial(seat));
    }
}
