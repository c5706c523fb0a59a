//! Monkey: cross a grid by steps and at most K knight's jumps.

mod draw;
mod generate;
mod mistakes;
mod pack;
mod parse;
mod planted;
mod solve;

use crate::base::bitgrid::BitGrid;
use crate::base::failure::{Failure, at_cell, check_cell_count, check_size};
use crate::spec::dialect::Dialect;
use crate::spec::puzzle::Puzzle;
use crate::spec::rules::Rules;

const LONGEST_SIDE: usize = 4096;

/// A grid of free and blocked cells, and a number of jumps.
///
/// ```
/// use puzzled_puzzles::{Detail, Limits, Solver, monkey};
///
/// // K = 1, three columns and two rows. Only a jump gets over the walls.
/// let board = monkey::Board::new(1, 3, 2, &[0, 1, 1, 1, 1, 0])?.into();
/// let solution = Solver::new().solve("monkey".parse()?, &board, Detail::Steps, Limits::default())?;
/// assert_eq!(solution.steps, Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    most_jumps: u32,
    free: BitGrid,
}

/// A step, or a knight's jump named by its long leg first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each name spells its move")]
pub enum Move {
    Up = 1,
    Down = 2,
    Left = 3,
    Right = 4,
    UpUpLeft = 5,
    UpUpRight = 6,
    DownDownLeft = 7,
    DownDownRight = 8,
    LeftLeftUp = 9,
    LeftLeftDown = 10,
    RightRightUp = 11,
    RightRightDown = 12,
}

impl Move {
    /// The steps, forward ones first.
    const STEPS: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];
    /// The jumps, by how far they go towards the goal.
    const JUMPS: [Self; 8] = [
        Self::RightRightDown,
        Self::DownDownRight,
        Self::RightRightUp,
        Self::DownDownLeft,
        Self::LeftLeftDown,
        Self::UpUpRight,
        Self::LeftLeftUp,
        Self::UpUpLeft,
    ];

    /// Rows down and columns right.
    #[inline(always)]
    const fn offset(self) -> (isize, isize) {
        match self {
            Self::Up => (-1, 0),
            Self::Down => (1, 0),
            Self::Left => (0, -1),
            Self::Right => (0, 1),
            Self::UpUpLeft => (-2, -1),
            Self::UpUpRight => (-2, 1),
            Self::DownDownLeft => (2, -1),
            Self::DownDownRight => (2, 1),
            Self::LeftLeftUp => (-1, -2),
            Self::LeftLeftDown => (1, -2),
            Self::RightRightUp => (-1, 2),
            Self::RightRightDown => (1, 2),
        }
    }

    /// The row and column where the move ends. Before the first, they wrap round.
    #[inline(always)]
    fn after(self, (row, column): (usize, usize)) -> (usize, usize) {
        (row.wrapping_add_signed(self.offset().0), column.wrapping_add_signed(self.offset().1))
    }

    #[inline(always)]
    const fn is_jump(self) -> bool {
        self as u8 > Self::Right as u8
    }
}

impl Board {
    /// A board from its cells row by row, 0 for free and 1 for blocked.
    ///
    /// # Errors
    ///
    /// If a side is not within 1..=4096, the cells do not fill the board exactly, a cell is neither
    /// 0 nor 1, or the start is blocked. A blocked goal only makes the board unsolvable.
    pub fn new(most_jumps: u32, width: u32, height: u32, cells: &[u8]) -> Result<Self, Failure> {
        let (width, height) = check_sides(width.into(), height.into())?;
        check_cell_count(cells.len(), height, width)?;
        if cells[0] != 0 || cells.iter().fold(0, |all, cell| all | cell) > 1 {
            let check = |(index, &cell): (usize, &u8)| check_cell(index, width, cell.into());
            cells.iter().enumerate().try_for_each(check)?;
        }
        Ok(Self { most_jumps, free: BitGrid::from_zeros(width, cells) })
    }

    /// K, the most jumps that a route may use.
    pub fn most_jumps(&self) -> u32 {
        self.most_jumps
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.free.columns() as u32
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.free.rows() as u32
    }

    /// The cells row by row, 0 for free and 1 for blocked.
    pub fn cells(&self) -> Vec<u8> {
        let row =
            |row| (0..self.free.columns()).map(move |column| u8::from(!self.free.get(row, column)));
        (0..self.free.rows()).flat_map(row).collect()
    }
}

fn check_sides(width: i64, height: i64) -> Result<(usize, usize), Failure> {
    Ok((
        check_size("the width W", width, 1, LONGEST_SIDE)?,
        check_size("the height H", height, 1, LONGEST_SIDE)?,
    ))
}

#[inline]
fn check_cell(index: usize, width: usize, cell: i64) -> Result<(), Failure> {
    match cell {
        1 if index == 0 => Err(at_cell(index, width, "the start is blocked")),
        0 | 1 => Ok(()),
        _ => Err(at_cell(index, width, "a cell is 0 (free) or 1 (blocked)")),
    }
}

impl Rules for Board {
    /// Row, column and the jumps used.
    type State = (usize, usize, u32);
    type Move = Move;

    const MOVES: &[(Move, &str)] = &[
        (Move::Right, "R"),
        (Move::Down, "D"),
        (Move::Left, "L"),
        (Move::Up, "U"),
        (Move::RightRightDown, "RRD"),
        (Move::DownDownRight, "DDR"),
        (Move::RightRightUp, "RRU"),
        (Move::DownDownLeft, "DDL"),
        (Move::LeftLeftDown, "LLD"),
        (Move::UpUpRight, "UUR"),
        (Move::LeftLeftUp, "LLU"),
        (Move::UpUpLeft, "UUL"),
    ];
    const SEPARATOR: &str = " ";

    fn number(step: Move) -> u8 {
        step as u8
    }

    fn start(&self) -> Self::State {
        (0, 0, 0)
    }

    fn is_goal(&self, (row, column, _): Self::State) -> bool {
        (row + 1, column + 1) == (self.free.rows(), self.free.columns())
    }

    #[inline]
    fn play(&self, state: Self::State, step: Move) -> Result<Self::State, &'static str> {
        let ((row, column), jumps) = (step.after((state.0, state.1)), state.2);
        if step.is_jump() && jumps == self.most_jumps {
            Err("all K jumps are used up")
        } else if row >= self.free.rows() || column >= self.free.columns() {
            Err("the move leaves the board")
        } else if !self.free.get(row, column) {
            Err("the move lands on a blocked cell")
        } else {
            Ok((row, column, jumps + u32::from(step.is_jump())))
        }
    }

    fn cell_count(&self) -> usize {
        self.free.rows() * self.free.columns()
    }

    fn position(&self, (row, column, _): Self::State) -> usize {
        row * self.free.columns() + column
    }

    fn resource_used((_, _, jumps): Self::State) -> u32 {
        jumps
    }
}

impl Puzzle for Board {
    const NAME: &str = "monkey";
    const JUDGES: &[(Dialect, ())] = &[(Dialect::new("1600", 1..=200).allowing(2, 256), ())];
}
