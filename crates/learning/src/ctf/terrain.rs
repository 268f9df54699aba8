//! The walls, and the walking distance from each cell to the places that matter.

use std::sync::Arc;

use tiltyard_ctf::{Cell, Field, Team};

/// How far an agent sees walls. The field has a rim of walls this thick, so that no look falls off it.
pub(super) const SIGHT: usize = 2;
/// Where West would go. The field looks the same from the other end, so they serve East too.
pub(super) const GOALS: [&str; 4] = ["enemy_stand", "own_half", "own_stand", "enemy_jail"];
/// The side of the square that it sees.
pub(super) const SIDE: usize = 2 * SIGHT + 1;
pub(super) const WALL: u16 = u16::MAX;
const UNREACHED: u16 = WALL - 1;

#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// To each of [`GOALS`], or [`WALL`] for each.
    pub steps: [u16; GOALS.len()],
    /// A bit for each cell of the square around it, by rows from the top left.
    pub walls: u32,
}

#[derive(Clone)]
pub(super) struct Terrain {
    spots: Arc<[Spot]>,
    stride: usize,
}

impl Terrain {
    pub fn new(field: &Field) -> Self {
        let size = field.size();
        let stride = usize::from(size.width()) + 2 * SIGHT;
        let area = stride * (usize::from(size.height()) + 2 * SIGHT);
        let mut shared: Arc<[Spot]> =
            std::iter::repeat_n(Spot { steps: [WALL; GOALS.len()], walls: 0 }, area).collect();
        let (spots, mut own_half) = (Arc::make_mut(&mut shared), Vec::with_capacity(area));
        for y in 0..size.height() {
            for cell in (0..size.width()).map(|x| Cell { x, y }).filter(|&cell| field.is_open(cell)) {
                spots[index(stride, cell)].steps = [UNREACHED; GOALS.len()];
                own_half.extend(size.is_in_half(Team::West, cell).then(|| index(stride, cell)));
            }
        }
        let goals: [Vec<usize>; GOALS.len()] = [
            vec![index(stride, size.stand(Team::East))],
            own_half,
            vec![index(stride, size.stand(Team::West))],
            size.jail(Team::East).map(|cell| index(stride, cell)).into(),
        ];
        for (goal, starts) in goals.into_iter().enumerate() {
            flood(spots, stride, goal, starts);
        }
        note_walls(spots, stride);
        Self { spots: shared, stride }
    }

    /// The spot at `cell`, and those that are up, down, left and right of it.
    #[inline]
    pub fn around(&self, cell: Cell) -> (&Spot, [&Spot; 4]) {
        let middle = index(self.stride, cell);
        (&self.spots[middle], beside(self.stride, middle).map(|next| &self.spots[next]))
    }
}

#[inline]
fn index(stride: usize, cell: Cell) -> usize {
    (usize::from(cell.y) + SIGHT) * stride + usize::from(cell.x) + SIGHT
}

#[inline]
fn beside(stride: usize, index: usize) -> [usize; 4] {
    [index - stride, index + stride, index - 1, index + 1]
}

/// A spot's square is that of the spot above it, less the top row and with a new one at the bottom.
fn note_walls(spots: &mut [Spot], stride: usize) {
    let (mut row, mut squares) = (0, vec![0; stride]);
    for (corner, column) in (0..spots.len()).zip((0..stride).cycle()) {
        row = row >> 1 | u32::from(spots[corner].steps[0] == WALL) << (SIDE - 1);
        squares[column] = squares[column] >> SIDE | row << (SIDE * (SIDE - 1));
        if let Some(middle) = corner.checked_sub(SIGHT * stride + SIGHT) {
            spots[middle].walls = squares[column];
        }
    }
}

/// A breadth-first search from the cells in `queue`.
fn flood(spots: &mut [Spot], stride: usize, goal: usize, mut queue: Vec<usize>) {
    queue.retain(|&start| spots[start].steps[goal] != WALL);
    queue.iter().for_each(|&start| spots[start].steps[goal] = 0);
    let (mut head, mut tail) = (0, queue.len());
    queue.resize(spots.len(), 0);
    while head < tail {
        let steps = spots[queue[head]].steps[goal] + 1;
        for next in beside(stride, queue[head]) {
            // Without a branch, which the processor would often guess wrong.
            let known = &mut spots[next].steps[goal];
            let is_new = *known == UNREACHED;
            (*known, queue[tail]) = (std::hint::select_unpredictable(is_new, steps, *known), next);
            tail += usize::from(is_new);
        }
        head += 1;
    }
}
