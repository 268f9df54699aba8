//! The field and all that is on it.

use tiltyard_game::text;

use super::{Agent, Frame, HEADER, MARGIN, Scene, Team, WIDTH};
use crate::canvas::{Canvas, Point, Shape};
use crate::lettering::Pen;
use crate::theme::{Colour, HALVES, INK, MUTED, NEUTRAL_COLUMN, PAGE, TEAMS, WALL};

/// How many past ticks an agent's trail shows.
pub(super) const TRAIL: usize = 4;
const MAX_HEIGHT: f32 = 610.0;
const MAX_CELL: f32 = 44.0;
/// Tokens stay readable on a large field, at the cost of covering several cells.
const MIN_TOKEN: f32 = 8.5;

pub(super) struct Field {
    corner: Point,
    cell: f32,
    columns: f32,
    rows: f32,
}

impl Field {
    pub(super) fn new(scene: &Scene) -> Field {
        let (columns, rows) = (scene.grid.first().map_or(0, String::len) as f32, scene.grid.len() as f32);
        let cell = ((WIDTH - 2.0 * MARGIN) / columns).min(MAX_HEIGHT / rows).min(MAX_CELL).floor();
        Field { corner: Point::new(((WIDTH - columns * cell) / 2.0).floor(), HEADER), cell, columns, rows }
    }

    pub(super) fn bottom(&self) -> f32 {
        self.corner.y + self.rows * self.cell
    }

    pub(super) fn draw_terrain(&self, canvas: &mut Canvas, scene: &Scene) {
        let bands =
            [(0.0, self.columns, HALVES[1]), (0.0, scene.border, HALVES[0]), (scene.border, 1.0, NEUTRAL_COLUMN)];
        for (from, columns, colour) in bands {
            canvas.fill(&self.block(Point::new(from, 0.0), columns, self.rows, 0.0), colour);
        }
        for (y, row) in scene.grid.iter().enumerate() {
            let mut x = 0.0;
            for run in row.as_bytes().chunk_by(PartialEq::eq) {
                if run[0] == b'#' {
                    canvas.fill(&self.block(Point::new(x, y as f32), run.len() as f32, 1.0, 0.0), WALL);
                }
                x += run.len() as f32;
            }
        }
        for (team, zone) in scene.zones.both() {
            let (corner, size) = extent(&zone.home);
            canvas.stroke(&self.block(corner, size.x, size.y, 0.1), 1.5, TEAMS[team as usize]);
            // The square from which nobody can tag.
            if scene.rules == "ctf-2" {
                let square = self.block(corner.shifted(-1.0, -1.0), size.x + 2.0, size.y + 2.0, 0.1);
                canvas.stroke(&square, 0.6, TEAMS[team as usize]);
            }
            let (corner, size) = extent(&zone.jail);
            canvas.stroke(&self.block(corner, size.x, size.y, 0.1), 1.5, MUTED);
            for bar in 1..5u8 {
                let top = self.corner + corner.shifted(size.x * f32::from(bar) / 5.0, 0.1) * self.cell;
                canvas.stroke(&Shape::line([top, top.shifted(0.0, (size.y - 0.2) * self.cell)]), 1.0, WALL);
            }
        }
    }

    /// `recent` holds the frames just before `frame`, oldest first.
    pub(super) fn draw_play(&self, canvas: &mut Canvas, frame: &Frame, recent: &[Frame]) {
        for (index, agent) in frame.agents.iter().enumerate() {
            let past = recent.iter().rev().map(|frame| &frame.agents[index]);
            self.draw_trail(canvas, agent.team, [agent].into_iter().chain(past));
        }
        for (team, flag) in frame.flags.both().into_iter().filter(|(_, flag)| flag.carrier.is_none()) {
            // Raised when someone stands on it, so that it still shows.
            let is_covered = frame.agents.iter().any(|agent| agent.cell() == Some(flag.home));
            let foot = Point::new(-0.4, if is_covered { -0.4 } else { 0.9 }) * self.token();
            self.draw_flag(canvas, self.centre(flag.home) + foot, team);
        }
        for (index, agent) in frame.agents.iter().enumerate() {
            let Some(cell) = agent.cell() else { continue };
            let sharing = |agents: &[Agent]| agents.iter().filter(|other| other.cell() == Some(cell)).count() as f32;
            let (place, crowd) = (sharing(&frame.agents[..index]), sharing(&frame.agents));
            let spread = if crowd > 1.0 { 0.65 * self.token() } else { 0.0 };
            self.draw_agent(canvas, agent, self.centre(cell) + Point::on_dial(place / crowd - 0.125) * spread);
        }
    }

    /// The trail stops where the agent was carried off to jail or back home.
    fn draw_trail<'a>(&self, canvas: &mut Canvas, team: Team, backwards: impl Iterator<Item = &'a Agent>) {
        let mut cells: Vec<Point> = backwards.map_while(Agent::cell).collect();
        cells.truncate(1 + cells.windows(2).take_while(|pair| (pair[0] - pair[1]).length() <= 1.0).count());
        cells.dedup();
        let line = Shape::line(cells.into_iter().map(|cell| self.centre(cell)));
        canvas.dots(&line, (0.12 * self.cell).max(1.5), TEAMS[team as usize]);
    }

    fn draw_agent(&self, canvas: &mut Canvas, agent: &Agent, at: Point) {
        let (radius, colour) = (self.token(), TEAMS[agent.team as usize]);
        if agent.carrying {
            let owner = if agent.team == Team::West { Team::East } else { Team::West };
            self.draw_flag(canvas, at.shifted(0.5 * radius, -0.5 * radius), owner);
        }
        let (fill, rim, ink): (Colour, Colour, Colour) = match agent {
            Agent { jailed: true, .. } => (PAGE, colour, colour),
            Agent { carrying: true, .. } => (colour, INK, PAGE),
            _ => (colour, PAGE, PAGE),
        };
        canvas.badge(&agent.team.token(at, radius), fill, rim);
        let id = agent.id.as_str().map_or_else(|| agent.id.to_string(), str::to_owned);
        Pen::new(1.05 * radius, ink).centred().write(canvas, at, text::shorten(&id, 2).trim_end_matches('…'));
    }

    fn draw_flag(&self, canvas: &mut Canvas, foot: Point, owner: Team) {
        let at = |x: f32, y: f32| foot + Point::new(x, y) * self.token();
        canvas.badge(&Shape::line([at(0.0, -1.9), at(1.4, -1.35), at(0.0, -0.8)]), TEAMS[owner as usize], PAGE);
        canvas.stroke(&Shape::line([foot, at(0.0, -1.9)]), 2.0, INK);
    }

    fn token(&self) -> f32 {
        (0.46 * self.cell).max(MIN_TOKEN)
    }

    fn centre(&self, cell: Point) -> Point {
        self.corner + cell.shifted(0.5, 0.5) * self.cell
    }

    /// A block of cells, drawn `inset` of a cell inside its edges.
    fn block(&self, corner: Point, columns: f32, rows: f32, inset: f32) -> Shape {
        let [width, height] = [columns, rows].map(|cells| (cells - 2.0 * inset) * self.cell);
        Shape::rectangle(self.corner + corner.shifted(inset, inset) * self.cell, width, height, 3.0 * inset * self.cell)
    }
}

impl Agent {
    fn cell(&self) -> Option<Point> {
        Some(Point::new(self.x?, self.y?))
    }
}

/// The top left cell and the size of the block that `cells` fill.
fn extent(cells: &[Point]) -> (Point, Point) {
    let corner = |pick: fn(f32, f32) -> f32| {
        let furthest = cells.iter().copied().reduce(|a, b| Point::new(pick(a.x, b.x), pick(a.y, b.y)));
        furthest.unwrap_or(Point::new(0.0, 0.0))
    };
    (corner(f32::min), (corner(f32::max) - corner(f32::min)).shifted(1.0, 1.0))
}
