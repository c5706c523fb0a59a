//! What a puzzle brings to pictures: one description of its board, for every medium.

use super::positions::{Queue, explore};
use super::rules::Rules;
use crate::base::budget::Budget;

/// The most cells in a picture over all its frames, and the most states searched to shade one.
pub(crate) const MOST_TILES: usize = 1 << 20;
/// In a frame with more cells, only those on the route are labelled. No viewer copes with more.
pub(crate) const MOST_LABELS: usize = 1 << 16;

pub(crate) trait Draw: Rules {
    /// How to read the picture as text.
    const LEGEND: &'static str;
    /// What the shading of an unsolvable board stands for.
    const REACHABLE: &'static str;
    /// What players call one move.
    const MOVE_NAME: &'static str = "move";
    /// Whether a frame shows only the last move, so that a route takes one for each.
    const HAS_FRAME_FOR_EACH_MOVE: bool = false;

    /// The most arrows in a frame that follows this many moves.
    fn arrows(&self, moves: usize) -> usize {
        moves
    }

    /// The board after `moves`. `states` starts with the start, and has one more for each of them.
    fn frame(&self, moves: &[Self::Move], states: &[Self::State]) -> Frame;

    /// What belongs to the board but is in none of its cells.
    fn note(&self, _moves: &[Self::Move]) -> Option<String> {
        None
    }

    /// The tiles that a move reaches.
    fn tiles_reached(&self, _from: Self::State, to: Self::State) -> impl Iterator<Item = usize> {
        std::iter::once(self.position(to))
    }

    /// Whether each tile can be reached within `cap` moves, or `None` if that is too much work.
    fn reachable(&self, cap: u32, budget: &mut Budget) -> Option<Vec<bool>> {
        let (mut is_reached, mut states) = (vec![false; self.cell_count()], 0);
        let mut mark = |from, to| self.tiles_reached(from, to).for_each(|at| is_reached[at] = true);
        mark(self.start(), self.start());
        let visit = |state, queue: &mut Queue<Self>| {
            states += 1;
            for (_, next) in self.successors(state) {
                mark(state, next);
                if queue.moves + 1 < cap {
                    queue.push(next);
                }
            }
            states > MOST_TILES
        };
        explore(self, self.start(), budget, visit).ok()?.is_none().then_some(is_reached)
    }
}

/// One view of the board.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub(crate) caption: String,
    pub(crate) columns: usize,
    pub(crate) tiles: Vec<Tile>,
    pub(crate) arrows: Vec<Arrow>,
    /// Whether every cell holds a number.
    pub(crate) is_numbered: bool,
}

impl Frame {
    pub(crate) fn rows(&self) -> usize {
        self.tiles.len() / self.columns
    }
}

/// Up to 16 ASCII characters in one number, the first lowest, so that a tile needs no allocation.
/// None of them is special in XML but `>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(Rust, packed(4))]
pub(crate) struct Text(u128);

impl Text {
    pub(crate) const EMPTY: Self = Self(0);

    pub(crate) const fn of(letter: u8) -> Self {
        Self(letter as u128)
    }

    pub(crate) fn number(mut number: u32) -> Self {
        let mut digits = 0;
        loop {
            digits = digits << 8 | u128::from(b'0' + (number % 10) as u8);
            number /= 10;
            if number == 0 {
                return Self(digits);
            }
        }
    }

    pub(crate) fn then(self, next: Self) -> Self {
        Self(self.0 | next.0.unbounded_shl(8 * self.len() as u32))
    }

    pub(crate) fn between(self, [open, close]: [u8; 2]) -> Self {
        Self::of(open).then(self).then(Self::of(close))
    }

    pub(crate) fn len(self) -> usize {
        if self.0 >> 8 == 0 {
            usize::from(self.0 != 0)
        } else {
            16 - self.0.leading_zeros() as usize / 8
        }
    }

    /// Writes it at the start of 32 spaces or more. Copies of fixed size need no call.
    #[inline(always)]
    pub(crate) fn write_over_spaces(self, spaces: &mut [u8]) {
        spaces[..16].copy_from_slice(&self.bytes());
        spaces[self.len()..][..16].fill(b' ');
    }

    /// The characters, and then zeros.
    pub(crate) fn bytes(self) -> [u8; 16] {
        self.0.to_le_bytes()
    }

    /// The first word or number, which is enough where there are arrows and colours too.
    pub(crate) fn first_word(self) -> Self {
        let word = if matches!(self.0 as u8, b'[' | b'(') { self.0 >> 8 } else { self.0 };
        let length = word.to_le_bytes().iter().take_while(|it| it.is_ascii_alphanumeric()).count();
        Self(word & !u128::MAX.unbounded_shl(8 * length as u32))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tile {
    pub(crate) ground: Ground,
    /// Everything about the cell.
    pub(crate) text: Text,
    /// The colour of the text.
    pub(crate) ink: Option<Ink>,
    /// Whether the cell holds a round piece, in the colour of `ink`.
    pub(crate) is_piece: bool,
}

impl Tile {
    pub(crate) const FLOOR: Self = Self::new(Ground::Floor, Text::of(b'.'));
    pub(crate) const WALL: Self = Self::new(Ground::Wall, Text::of(b'#'));

    pub(crate) const fn new(ground: Ground, text: Text) -> Self {
        Self { ground, text, ink: None, is_piece: false }
    }

    /// Puts a numbered cell on the route.
    pub(crate) fn visit(&mut self) {
        if self.text.bytes()[0] != b'[' {
            self.text = self.text.between(*b"[]");
        }
        if self.ground == Ground::Floor {
            self.ground = Ground::Route;
        }
    }
}

/// A cell's background. Where many cells share one character, the greatest is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ground {
    Wall,
    Floor,
    Reachable,
    Route,
    /// On the route, where a jump ends.
    Landing,
    Start,
    Goal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Blue,
    Orange,
    Green,
    Red,
    Black,
}

/// From one tile to another, by their indices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrow {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) ink: Ink,
    pub(crate) is_curved: bool,
    /// Whether it is a move. If not, it is part of the board.
    pub(crate) is_route: bool,
}
