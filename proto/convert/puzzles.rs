//! Each puzzle's board and route on the wire. Only this file names the puzzles.

use crate::v1;
use puzzled_puzzles::{Failure, jelly, marbles, monkey, snakes};

/// A puzzle's message, which has the puzzle's name.
pub(super) trait WireBoard {
    type Board;
    type Moves;
    /// Its field in `Instance`, and that of its route in `Moves`.
    const FIELD: u8;

    fn of(board: &Self::Board) -> Self;
    fn validate(&self) -> Result<Self::Board, Failure>;
    /// The moves of a route, which must be its message's field 1.
    fn numbers(route: &Self::Moves) -> impl Iterator<Item = i32>;
}

impl WireBoard for v1::Jelly {
    type Board = jelly::Board;
    type Moves = v1::JellyMoves;
    const FIELD: u8 = 4;

    fn of(board: &Self::Board) -> Self {
        Self { side: board.side(), cells: board.cells() }
    }

    fn validate(&self) -> Result<Self::Board, Failure> {
        jelly::Board::new(self.side, &self.cells)
    }

    fn numbers(route: &Self::Moves) -> impl Iterator<Item = i32> {
        route.moves.iter().copied()
    }
}

impl WireBoard for v1::Monkey {
    type Board = monkey::Board;
    type Moves = v1::MonkeyMoves;
    const FIELD: u8 = 5;

    fn of(board: &Self::Board) -> Self {
        let (width, height) = (board.width(), board.height());
        Self { max_jumps: board.most_jumps(), width, height, cells: board.cells().into() }
    }

    fn validate(&self) -> Result<Self::Board, Failure> {
        monkey::Board::new(self.max_jumps, self.width, self.height, &self.cells)
    }

    fn numbers(route: &Self::Moves) -> impl Iterator<Item = i32> {
        route.moves.iter().copied()
    }
}

impl WireBoard for v1::Snakes {
    type Board = snakes::Board;
    type Moves = v1::SnakesMoves;
    const FIELD: u8 = 6;

    fn of(board: &Self::Board) -> Self {
        let jumps = board.jumps().map(|(from, to)| v1::SnakesJump { from, to }).collect();
        Self { squares: board.squares(), jumps }
    }

    fn validate(&self) -> Result<Self::Board, Failure> {
        let jumps = self.jumps.iter().map(|jump| (jump.from, jump.to));
        snakes::Board::new(squares_or_usual(self.squares), jumps)
    }

    fn numbers(route: &Self::Moves) -> impl Iterator<Item = i32> {
        route.rolls.iter().map(|&roll| roll as i32)
    }
}

/// What `Snakes.squares` means: 100 when it is zero.
#[inline]
pub fn squares_or_usual(squares: u32) -> u32 {
    if squares == 0 { 100 } else { squares }
}

impl WireBoard for v1::Marbles {
    type Board = marbles::Board;
    type Moves = v1::MarblesMoves;
    const FIELD: u8 = 7;

    fn of(board: &Self::Board) -> Self {
        Self { rows: board.rows(), columns: board.columns(), cells: board.cells() }
    }

    fn validate(&self) -> Result<Self::Board, Failure> {
        marbles::Board::new(self.rows, self.columns, self.cells.as_bytes())
    }

    fn numbers(route: &Self::Moves) -> impl Iterator<Item = i32> {
        route.moves.iter().copied()
    }
}
