//! The terrain, and the layout that follows from its size.

use tiltyard_game::SetupError;

use crate::{Cell, MAX_TEAM_SIZE, Team};

/// A field's dimensions, known to be odd and in range. They fix where the border, stands, homes and jails are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    pub const DEFAULT: Self = Self { width: 33, height: 21 };
    pub(crate) const SIDES: std::ops::RangeInclusive<u64> = 9..=201;

    pub fn new(width: u64, height: u64) -> Result<Self, SetupError> {
        let (least, most) = Self::SIDES.into_inner();
        let side = |name, length: u64| match Self::SIDES.contains(&length) && length % 2 == 1 {
            true => Ok(length as u8),
            false => Err(SetupError(format!("{name} must be an odd number from {least} to {most}, not {length}"))),
        };
        Ok(Self { width: side("width", width)?, height: side("height", height)? })
    }

    pub const fn width(self) -> u8 {
        self.width
    }

    pub const fn height(self) -> u8 {
        self.height
    }

    /// The neutral column.
    pub const fn border(self) -> u8 {
        self.width / 2
    }

    pub(crate) fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    #[inline]
    pub(crate) fn contains(self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    #[inline]
    pub(crate) fn index(self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.width) + usize::from(cell.x)
    }

    /// The same cell, seen from the other end of the field.
    #[inline]
    pub fn mirror(self, cell: Cell) -> Cell {
        Cell { x: self.width - 1 - cell.x, y: self.height - 1 - cell.y }
    }

    #[inline]
    pub fn is_in_half(self, team: Team, cell: Cell) -> bool {
        match team {
            Team::West => cell.x < self.border(),
            Team::East => cell.x > self.border(),
        }
    }

    /// The layout is defined for West, and mirrored for East.
    fn for_team(self, team: Team, west_cell: Cell) -> Cell {
        match team {
            Team::West => west_cell,
            Team::East => self.mirror(west_cell),
        }
    }

    /// Where `team`'s flag stands.
    pub fn stand(self, team: Team) -> Cell {
        self.for_team(team, Cell { x: 3.min(self.border() - 2), y: self.height / 2 })
    }

    pub fn home(self, team: Team) -> [Cell; 9] {
        let stand = self.stand(Team::West);
        std::array::from_fn(|i| {
            self.for_team(team, Cell { x: stand.x - 1 + i as u8 % 3, y: stand.y - 1 + i as u8 / 3 })
        })
    }

    /// The jail in `team`'s half, which holds the other team's agents.
    pub fn jail(self, team: Team) -> [Cell; MAX_TEAM_SIZE] {
        [(1, 1), (2, 1), (1, 2), (2, 2)].map(|(x, y)| self.for_team(team, Cell { x, y }))
    }

    /// The cells nearest to the stand in the field's outer third. All of them are in the home, so all are open.
    pub(crate) fn starting_cells(self, team: Team) -> [Cell; MAX_TEAM_SIZE] {
        let stand = self.stand(Team::West);
        let mut home = self.home(Team::West);
        home.sort_by_key(|cell| (cell.x >= self.width.div_ceil(3), cell.distance(stand), cell.y, cell.x));
        std::array::from_fn(|rank| self.for_team(team, home[rank]))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    size: Size,
    open: Vec<bool>,
}

impl Field {
    pub(crate) fn empty(size: Size) -> Self {
        Self { size, open: vec![true; size.area()] }
    }

    pub(crate) fn from_rows(rows: &[impl AsRef<str>]) -> Result<Self, SetupError> {
        let width = rows.first().map_or(0, |row| row.as_ref().len());
        let size = Size::new(width as u64, rows.len() as u64)?;
        let is_sound = |row: &str| row.len() == width && row.bytes().all(|mark| matches!(mark, b'.' | b'#'));
        if let Some(y) = rows.iter().position(|row| !is_sound(row.as_ref())) {
            return Err(SetupError(format!("grid row {y} is not {width} of `.` and `#`")));
        }
        Ok(Self { size, open: rows.iter().flat_map(|row| row.as_ref().bytes()).map(|mark| mark == b'.').collect() })
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// False for a wall, and for a cell outside the field.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.size.contains(cell) && self.open[self.size.index(cell)]
    }

    /// Opens or closes `cell` and its mirror.
    pub(crate) fn set_pair(&mut self, cell: Cell, open: bool) {
        for cell in [cell, self.size.mirror(cell)] {
            self.open[self.size.index(cell)] = open;
        }
    }

    /// The contract's `grid`: `.` is open and `#` is a wall.
    pub fn rows(&self) -> Vec<String> {
        let row = |cells: &[bool]| cells.iter().map(|&open| if open { '.' } else { '#' }).collect();
        self.open.chunks(self.size.width.into()).map(row).collect()
    }
}
