//! The field for a seed.

use crate::seed::Mulberry32;
use crate::{Cell, Direction, Field, Size, Team};

const WALL_SHARE: f64 = 0.12;
/// The chance that a run of walls may cross the neutral column.
const BORDER_CHANCE: f64 = 0.12;
const ATTEMPTS_PER_CELL: usize = 12;

impl Field {
    /// Lays short runs of walls, each with its mirror, as long as the open cells stay connected.
    pub fn generate(seed: u32, size: Size) -> Self {
        let mut field = Self::empty(size);
        let mut rng = Mulberry32(seed);
        let mut search = Search::new(size);
        let reserved: Vec<Cell> =
            Team::BOTH.into_iter().flat_map(|team| size.home(team).into_iter().chain(size.jail(team))).collect();
        let quota = (size.area() as f64 * WALL_SHARE) as usize;
        let mut walls = 0;
        for _ in 0..ATTEMPTS_PER_CELL * size.area() {
            if walls + 1 >= quota {
                break;
            }
            let mut run = draw_run(&mut rng, size, &reserved);
            run.retain(|&cell| field.is_open(cell));
            // The middle row is off limits, so a run never meets its mirror, and each cell makes two walls.
            if walls + 2 * run.len() > quota {
                continue;
            }
            run.iter().for_each(|&cell| field.set_pair(cell, false));
            if search.joins_up_around(&field, &run) {
                walls += 2 * run.len();
            } else {
                run.iter().for_each(|&cell| field.set_pair(cell, true));
            }
        }
        field
    }
}

fn draw_run(rng: &mut Mulberry32, size: Size, reserved: &[Cell]) -> Vec<Cell> {
    let x = 1 + rng.below(size.width() - 2);
    let y = 1 + rng.below(size.height() - 2);
    let heading = if rng.draw() < 0.5 { Direction::Right } else { Direction::Down };
    let length = 1 + rng.below(3);
    let is_off_limits = |cell: Cell| {
        let on_far_edge = cell.x == size.width() - 1 || cell.y == size.height() - 1;
        on_far_edge || cell.y == size.height() / 2 || reserved.contains(&cell)
    };
    std::iter::successors(Some(Cell { x, y }), |cell| Some(cell.towards(heading)))
        .take(length.into())
        .take_while(|&cell| !is_off_limits(cell) && (cell.x != size.border() || rng.draw() <= BORDER_CHANCE))
        .collect()
}

/// A breadth-first search that is reused without clearing its marks.
struct Search {
    round: u32,
    seen_in_round: Vec<u32>,
    queue: Vec<Cell>,
}

impl Search {
    fn new(size: Size) -> Self {
        Self { round: 0, seen_in_round: vec![0; size.area()], queue: Vec::new() }
    }

    /// Whether the open cells beside `new_walls` can still reach each other.
    ///
    /// The field was connected before, so it still is exactly when they can: any path that crossed the new walls can go
    /// round instead, and by symmetry so can any that crossed their mirror. The detour is nearly always short, which
    /// spares a flood of the whole field.
    fn joins_up_around(&mut self, field: &Field, new_walls: &[Cell]) -> bool {
        let open_beside =
            |cell: Cell| Direction::MOVING.into_iter().map(move |d| cell.towards(d)).filter(|&c| field.is_open(c));
        let mut sought: Vec<Cell> = new_walls.iter().flat_map(|&wall| open_beside(wall)).collect();
        self.round += 1;
        self.queue.clear();
        self.queue.extend(sought.first());
        let mut head = 0;
        while let Some(&cell) = self.queue.get(head) {
            head += 1;
            sought.retain(|&other| other != cell);
            if sought.is_empty() {
                break;
            }
            // A `for` loop here makes a large field take half as long again.
            open_beside(cell).for_each(|next| {
                if std::mem::replace(&mut self.seen_in_round[field.size().index(next)], self.round) != self.round {
                    self.queue.push(next);
                }
            });
        }
        sought.is_empty()
    }
}
