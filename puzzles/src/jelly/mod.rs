//! Jelly: from the top-left cell, jump right or down by the number underfoot.

mod draw;
mod generate;
mod mistakes;
mod pack;
mod parse;
mod solve;
#[cfg(test)]
mod tests;

use crate::base::failure::{Failure, at_cell, check_cell_count, check_size};
use crate::spec::dialect::Dialect;
use crate::spec::puzzle::Puzzle;
use crate::spec::rules::Rules;
use parse::Layout;

const LONGEST_SIDE: usize = 4096;
/// A board with no longer jump takes a byte for each cell.
const LONGEST_NARROW_JUMP: u8 = 199;

/// A square of jump lengths.
///
/// ```
/// use puzzled_puzzles::{Detail, Limits, Solver, jelly};
///
/// // Two cells right, and then two down.
/// let board = jelly::Board::new(3, &[2, 0, 2, 0, 0, 0, 0, 0, -1])?.into();
/// let solution = Solver::new().solve("jelly".parse()?, &board, Detail::Steps, Limits::default())?;
/// assert_eq!(solution.steps, Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board(Cells);

/// A board always takes the first form that fits it, so equal boards compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Cells {
    /// A byte for each cell but the goal, the first lowest, so that a board is two registers.
    Two(u64),
    Three(u64),
    /// Every jump fits a byte.
    Narrow(Box<Square<u8>>),
    Wide(Box<Square<u32>>),
}

/// Rows of `side + 1` cells, as the tokeniser leaves them. The spare cells and the goal hold 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Square<T> {
    side: usize,
    jumps: Jumps<T>,
}

/// Up to a side of 8 they lie in their square, since a second allocation takes as long as the search.
type Jumps<T> = smallvec::SmallVec<[T; 8 * 9]>;

impl Square<u8> {
    #[inline(always)]
    fn into_board(self) -> Board {
        Board(match (self.side, &*self.jumps) {
            (2, &[a, b, _, c, ..]) => Cells::Two(u64::from_le_bytes([a, b, c, 0, 0, 0, 0, 0])),
            (3, &[a, b, c, _, d, e, f, _, g, h, ..]) => {
                Cells::Three(u64::from_le_bytes([a, b, c, d, e, f, g, h]))
            }
            _ => Cells::Narrow(Box::new(self)),
        })
    }
}

impl Square<u32> {
    #[inline(always)]
    fn into_board(self) -> Board {
        if self.jumps.iter().copied().fold(0, u32::max) > LONGEST_NARROW_JUMP.into() {
            return Board(Cells::Wide(Box::new(self)));
        }
        let jumps: Vec<_> = self.jumps.iter().map(|&jump| jump as u8).collect();
        Square { side: self.side, jumps: jumps.into() }.into_board()
    }
}

/// A jump by the number underfoot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// Towards the last column.
    Right = 1,
    /// Towards the last row.
    Down = 2,
}

impl Board {
    /// A board of `side` by `side` cells, given row by row. The last cell is the goal, and its
    /// value is ignored.
    ///
    /// # Errors
    ///
    /// If the side is not within 1..=4096, the cells do not fill the board exactly, or a cell other
    /// than the goal is negative or does not fit 32 bits.
    pub fn new(side: u32, cells: &[i64]) -> Result<Self, Failure> {
        let side = check_side(side.into())?;
        check_cell_count(cells.len(), side, side)?;
        Self::of_values(side, cells.iter().copied())
    }

    /// The values must fill the board exactly.
    fn of_values(side: usize, values: impl Iterator<Item = i64>) -> Result<Self, Failure> {
        let mut jumps = Vec::<u32>::with_capacity(side * (side + 1));
        for (index, value) in values.enumerate() {
            jumps.push(check_cell(index, side, value)?);
            jumps.extend(((index + 1) % side == 0).then_some(0));
        }
        Ok(Square { side, jumps: jumps.into() }.into_board())
    }

    /// The same as [`Self::new`], and much faster, for cells that each fit a byte.
    ///
    /// # Errors
    ///
    /// If the side is out of range, or the cells do not fill the board exactly.
    #[inline]
    pub fn from_bytes(side: u32, cells: &[u8]) -> Result<Self, Failure> {
        if let (3, [jumps @ .., _]) = (side, cells)
            && let Ok(jumps) = <[u8; 8]>::try_from(jumps)
            && is_narrow(&jumps)
        {
            return Ok(Self(Cells::Three(u64::from_le_bytes(jumps))));
        }
        Self::from_bytes_of_any_side(side, cells)
    }

    fn from_bytes_of_any_side(side: u32, cells: &[u8]) -> Result<Self, Failure> {
        let side = check_side(side.into())?;
        check_cell_count(cells.len(), side, side)?;
        if !is_narrow(&cells[..cells.len() - 1]) {
            return Self::of_values(side, cells.iter().map(|&cell| cell.into()));
        }
        let mut jumps = Jumps::from_elem(0, side * (side + 1));
        for (row, cells) in jumps.chunks_exact_mut(side + 1).zip(cells.chunks_exact(side)) {
            row[..side].copy_from_slice(cells);
        }
        let goal = jumps.len() - 2;
        jumps[goal] = 0;
        Ok(Square { side, jumps }.into_board())
    }

    /// The number of rows, and of columns.
    pub fn side(&self) -> u32 {
        self.len() as u32
    }

    /// The cells row by row, with -1 at the goal.
    pub fn cells(&self) -> Vec<i64> {
        let side = self.len();
        let jumps = (0..side * side - 1).map(|at| i64::from(self.jump(at / side, at % side)));
        jumps.chain([-1]).collect()
    }

    /// The shortest and the longest jump, apart from the goal's.
    fn jump_bounds(&self) -> [u32; 2] {
        let side = self.len();
        let widen = |[least, most]: [u32; 2], [shorter, longer]: [u32; 2]| {
            [least.min(shorter), most.max(longer)]
        };
        let of_row = |row: usize| {
            let columns = 0..side - usize::from(row + 1 == side);
            match &self.0 {
                Cells::Narrow(square) => {
                    let jumps = square.jumps[row * (side + 1)..][columns].iter().copied();
                    [jumps.clone().fold(u8::MAX, u8::min).into(), jumps.fold(0, u8::max).into()]
                }
                _ => columns.map(|column| [self.jump(row, column); 2]).fold([u32::MAX, 0], widen),
            }
        };
        (0..side).map(of_row).fold([u32::MAX, 0], widen)
    }

    #[inline(always)]
    fn len(&self) -> usize {
        match &self.0 {
            Cells::Two(_) => 2,
            Cells::Three(_) => 3,
            Cells::Narrow(square) => square.side,
            Cells::Wide(square) => square.side,
        }
    }

    #[inline(always)]
    fn jump(&self, row: usize, column: usize) -> u32 {
        let side = self.len();
        match &self.0 {
            Cells::Two(jumps) | Cells::Three(jumps) => {
                jumps.to_le_bytes().get(row * side + column).map_or(0, |&jump| jump.into())
            }
            Cells::Narrow(square) => square.jumps[row * (side + 1) + column].into(),
            Cells::Wide(square) => square.jumps[row * (side + 1) + column],
        }
    }
}

#[inline(always)]
fn is_narrow(jumps: &[u8]) -> bool {
    jumps.iter().copied().fold(0, u8::max) <= LONGEST_NARROW_JUMP
}

fn check_side(side: i64) -> Result<usize, Failure> {
    check_size("the side N", side, 1, LONGEST_SIDE)
}

/// The jump of the cell at `index`, which is 0 at the goal.
fn check_cell(index: usize, side: usize, value: i64) -> Result<u32, Failure> {
    let cause = match u32::try_from(value) {
        _ if index + 1 == side * side => return Ok(0),
        Ok(jump) => return Ok(jump),
        _ if value < 0 => {
            "a negative number, but only the bottom-right cell may hold the goal's -1"
        }
        _ => "the number is past the limit of 4294967295",
    };
    Err(at_cell(index, side, cause))
}

impl Rules for Board {
    /// Row and column.
    type State = (usize, usize);
    type Move = Move;

    const MOVES: &[(Move, &str)] = &[(Move::Right, "R"), (Move::Down, "D")];
    const SEPARATOR: &str = "";

    fn number(step: Move) -> u8 {
        step as u8
    }

    fn start(&self) -> Self::State {
        (0, 0)
    }

    fn is_goal(&self, at: Self::State) -> bool {
        at == (self.len() - 1, self.len() - 1)
    }

    #[inline]
    fn play(&self, (row, column): Self::State, step: Move) -> Result<Self::State, &'static str> {
        let jump = self.jump(row, column) as usize;
        let (row, column) = match step {
            Move::Right => (row, column.saturating_add(jump)),
            Move::Down => (row.saturating_add(jump), column),
        };
        if jump == 0 {
            Err("a cell that holds 0 is a dead end")
        } else if row.max(column) >= self.len() {
            Err("the jump leaves the board")
        } else {
            Ok((row, column))
        }
    }

    fn after_losing(&self, at: Self::State, _: Move) -> Option<Self::State> {
        (self.jump(at.0, at.1) > 0).then_some(at)
    }

    fn cell_count(&self) -> usize {
        self.len() * self.len()
    }

    fn position(&self, (row, column): Self::State) -> usize {
        row * self.len() + column
    }
}

const SQUARE: Dialect = Dialect { is_square: true, ..Dialect::new("", 2..=100) };
const BOJ: Dialect = Dialect { words: Some(["HaruHaru", "Hing"]), ..SQUARE };
const ALGOSPOT: Dialect = Dialect { words: Some(["YES", "NO"]), cases: Some(50), ..SQUARE };

impl Puzzle for Board {
    const NAME: &str = "jelly";
    const JUDGES: &[(Dialect, Layout)] = &[
        (Dialect { name: "16174", sides: 2..=64, ..BOJ }.allowing(2, 128), Layout::BOJ),
        (Dialect { name: "16173", sides: 2..=3, ..BOJ }.allowing(1, 128), Layout::BOJ),
        (Dialect { name: "jumpgame", ..ALGOSPOT }, Layout::ALGOSPOT),
    ];
}
