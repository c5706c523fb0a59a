//! Marbles: tilt the board until the red marble drops into the hole and the blue one does not.

mod draw;
mod generate;
mod mistakes;
mod pack;
mod parse;
mod solve;
#[cfg(test)]
mod tests;

use crate::base::bitgrid::BitGrid;
use crate::base::failure::{Failure, at_cell, check_cell_count, check_size};
use crate::spec::dialect::Dialect;
use crate::spec::puzzle::Puzzle;
use crate::spec::rules::Rules;

const LONGEST_SIDE: usize = 128;
/// The side of the inside of the judge's largest board, which fits one 64-bit word.
const SMALL_SIDE: usize = 8;

/// A walled board with a hole, a red marble and a blue one.
///
/// ```
/// use puzzled_puzzles::{Detail, Limits, Solver, marbles};
///
/// let cells = ["####", "#OR#", "#.B#", "####"].concat();
/// let board = marbles::Board::new(4, 4, cells.as_bytes())?.into();
/// let solution = Solver::new().solve("marbles".parse()?, &board, Detail::Steps, Limits::default())?;
/// assert_eq!(solution.steps, Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    rows: u8,
    columns: u8,
    floor: Floor,
    red: Cell,
    blue: Cell,
    hole: Cell,
}

/// The cells inside the border that are not walls. A board takes the first form that fits it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Floor {
    /// A byte for each row.
    Small(u64),
    Large(Box<BitGrid>),
}

/// Row and column.
type Cell = (u8, u8);

/// A tilt of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Move {
    /// Towards the first column.
    Left = 1,
    /// Towards the last column.
    Right = 2,
    /// Towards the first row.
    Up = 3,
    /// Towards the last row.
    Down = 4,
}

impl Board {
    /// A board from its cells row by row, each one of `. # O R B`.
    ///
    /// # Errors
    ///
    /// If a side is not within 3..=128, the cells do not fill the board exactly, a cell is another
    /// character, the border is not all `#`, or there is not exactly one each of `O`, `R` and `B`.
    pub fn new(rows: u32, columns: u32, cells: &[u8]) -> Result<Self, Failure> {
        let (rows, columns) = check_sides(rows.into(), columns.into())?;
        check_cell_count(cells.len(), rows, columns)?;
        if let Some(board) = parse::small_from_cells(rows, columns, cells) {
            return Ok(board);
        }
        let mut builder = Builder::new(rows, columns);
        cells.iter().enumerate().try_for_each(|(index, &symbol)| builder.push(index, symbol))?;
        builder.finish()
    }

    /// The number of rows, the border included.
    pub fn rows(&self) -> u32 {
        self.rows.into()
    }

    /// The number of columns, the border included.
    pub fn columns(&self) -> u32 {
        self.columns.into()
    }

    /// The cells row by row, each one of `. # O R B`.
    pub fn cells(&self) -> String {
        let symbol = |cell: Cell| match cell {
            _ if cell == self.red => 'R',
            _ if cell == self.blue => 'B',
            _ if cell == self.hole => 'O',
            _ if self.is_floor(cell) => '.',
            _ => '#',
        };
        let columns = self.columns;
        (0..self.rows)
            .flat_map(|row| (0..columns).map(move |column| symbol((row, column))))
            .collect()
    }

    /// The board, if the three pieces are on different floor cells.
    #[inline(always)]
    fn assemble(
        (rows, columns): (usize, usize),
        floor: Floor,
        [red, blue, hole]: [Cell; 3],
    ) -> Option<Self> {
        let board = Self { rows: rows as u8, columns: columns as u8, floor, red, blue, hole };
        let is_placed = board.is_floor(red) && board.is_floor(blue) && board.is_floor(hole);
        let are_apart = red != blue && red != hole && blue != hole;
        if is_placed && are_apart { Some(board) } else { None }
    }

    #[inline(always)]
    fn sides(&self) -> (usize, usize) {
        (self.rows.into(), self.columns.into())
    }

    #[inline(always)]
    fn is_floor(&self, (row, column): Cell) -> bool {
        let (row, column) = (usize::from(row).wrapping_sub(1), usize::from(column).wrapping_sub(1));
        match &self.floor {
            Floor::Small(bits) => {
                row.max(column) < SMALL_SIDE && bits >> (row * SMALL_SIDE + column) & 1 == 1
            }
            Floor::Large(grid) => grid.get(row, column),
        }
    }

    fn index_of(&self, (row, column): Cell) -> usize {
        usize::from(row) * self.sides().1 + usize::from(column)
    }

    /// Where each marble is after a tilt. A marble that has dropped is at the hole.
    fn tilt(&self, marbles: [Cell; 2], step: Move) -> [Cell; 2] {
        self.tilt_over(|_, cell| self.is_floor(cell), marbles, step)
    }

    /// The same, if each marble, by its index, could roll over the cells that `is_floor` names.
    #[inline(always)]
    fn tilt_over(
        &self,
        is_floor: impl Fn(usize, Cell) -> bool,
        mut marbles: [Cell; 2],
        step: Move,
    ) -> [Cell; 2] {
        // Whichever marble is behind gets a second turn, once the other is out of its way.
        for which in [0, 1, 0] {
            let other = Some(marbles[1 - which]).filter(|&other| other != self.hole);
            while marbles[which] != self.hole
                && let next = ahead(marbles[which], step, 1)
                && is_floor(which, next)
                && Some(next) != other
            {
                marbles[which] = next;
            }
        }
        marbles
    }
}

/// The cell that is `count` cells on in the direction of a tilt.
#[inline(always)]
fn ahead((row, column): Cell, step: Move, count: i8) -> Cell {
    match step {
        Move::Left => (row, column.wrapping_add_signed(-count)),
        Move::Right => (row, column.wrapping_add_signed(count)),
        Move::Up => (row.wrapping_add_signed(-count), column),
        Move::Down => (row.wrapping_add_signed(count), column),
    }
}

impl From<BitGrid> for Floor {
    fn from(inside: BitGrid) -> Self {
        if inside.rows().max(inside.columns()) > SMALL_SIDE {
            return Self::Large(inside.into());
        }
        Self::Small(inside.words().iter().rev().fold(0, |bits, row| bits << SMALL_SIDE | row))
    }
}

fn check_sides(rows: i64, columns: i64) -> Result<(usize, usize), Failure> {
    Ok((
        check_size("the number of rows", rows, 3, LONGEST_SIDE)?,
        check_size("the number of columns", columns, 3, LONGEST_SIDE)?,
    ))
}

/// Validates cells one at a time.
struct Builder {
    rows: usize,
    columns: usize,
    /// For each cell inside the border, 1 if it is a wall.
    walls: Vec<u8>,
    pieces: [Option<Cell>; 3],
}

const PIECES: [(u8, &str); 3] = [(b'R', "red marble R"), (b'B', "blue marble B"), (b'O', "hole O")];

impl Builder {
    fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns, walls: Vec::with_capacity(rows * columns), pieces: [None; 3] }
    }

    fn push(&mut self, index: usize, symbol: u8) -> Result<(), Failure> {
        let (row, column) = (index / self.columns, index % self.columns);
        let is_border =
            row.is_multiple_of(self.rows - 1) || column.is_multiple_of(self.columns - 1);
        let refuse = |cause: &str| Err(at_cell(index, self.columns, cause));
        let piece = PIECES.iter().position(|&(known, _)| known == symbol.to_ascii_uppercase());
        match symbol {
            b'#' if is_border => return Ok(()),
            b'#' => {}
            b'0' => return refuse("a zero, where the hole is the letter O"),
            _ if piece.is_none() && symbol != b'.' => return refuse("a cell is one of . # O R B"),
            _ if is_border => return refuse("the border must be all #"),
            _ => {}
        }
        if let Some(piece) = piece
            && self.pieces[piece].replace((row as u8, column as u8)).is_some()
        {
            return refuse(&format!("a second {}", PIECES[piece].1));
        }
        self.walls.push((symbol == b'#').into());
        Ok(())
    }

    fn finish(self) -> Result<Board, Failure> {
        let piece = |at: usize| {
            self.pieces[at]
                .ok_or_else(|| Failure::invalid(format!("the board has no {}", PIECES[at].1)))
        };
        let (red, blue, hole) = (piece(0)?, piece(1)?, piece(2)?);
        let floor = BitGrid::from_zeros(self.columns - 2, &self.walls).into();
        Ok(Board { rows: self.rows as u8, columns: self.columns as u8, floor, red, blue, hole })
    }
}

impl Rules for Board {
    /// Red and blue.
    type State = [Cell; 2];
    type Move = Move;

    const MOVES: &[(Move, &str)] =
        &[(Move::Left, "L"), (Move::Right, "R"), (Move::Up, "U"), (Move::Down, "D")];
    const SEPARATOR: &str = "";

    fn number(step: Move) -> u8 {
        step as u8
    }

    fn start(&self) -> Self::State {
        [self.red, self.blue]
    }

    fn is_goal(&self, [red, _]: Self::State) -> bool {
        red == self.hole
    }

    fn play(&self, marbles: Self::State, step: Move) -> Result<Self::State, &'static str> {
        let [red, blue] = self.tilt(marbles, step);
        if blue == self.hole { Err("the blue marble drops into the hole") } else { Ok([red, blue]) }
    }

    fn after_losing(&self, marbles: Self::State, step: Move) -> Option<Self::State> {
        Some(self.tilt(marbles, step))
    }

    fn cell_count(&self) -> usize {
        self.sides().0 * self.sides().1
    }

    fn position(&self, [red, blue]: Self::State) -> usize {
        self.index_of(red) * self.cell_count() + self.index_of(blue)
    }

    fn position_count(&self) -> usize {
        self.cell_count().pow(2)
    }
}

const UNCAPPED: Dialect = Dialect { largest_requested: 32, ..Dialect::new("15653", 3..=10) };
const CAPPED: Dialect = Dialect { name: "13460", cap: Some(10), ..UNCAPPED }.allowing(2, 512);

impl Puzzle for Board {
    const NAME: &str = "marbles";
    const JUDGES: &[(Dialect, ())] = &[
        (CAPPED, ()),
        (Dialect { name: "13459", words: Some(["1", "0"]), ..CAPPED }, ()),
        (Dialect { name: "15644", prints_route: true, ..CAPPED }, ()),
        (UNCAPPED, ()),
    ];
}
