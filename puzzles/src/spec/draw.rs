//! What a puzzle brings to pictures: one description of its board, for every medium.

use super::positions::breadth_first;
use super::rules::Rules;
use crate::base::budget::Budget;
use foldhash::HashSet;
use std::ops::ControlFlow::{Break, Continue};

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

    /// The cells in one frame.
    fn tiles(&self) -> usize;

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

    /// Whether each tile can be reached within `cap` moves, or `None` if that is too much work.
    /// Only a puzzle with a capped judge need heed `cap`.
    fn reachable(&self, cap: u32, budget: &mut Budget) -> Option<Vec<bool>>;
}

/// Calls `visit` with the states before and after every legal move within `cap` moves of the
/// start, by breadth-first search. Gives `None` if that is too much work.
pub(crate) fn each_legal_move<P: Rules>(
    board: &P,
    cap: u32,
    budget: &mut Budget,
    mut visit: impl FnMut(P::State, P::State),
) -> Option<()> {
    let mut seen = HashSet::with_capacity_and_hasher(100, Default::default());
    seen.insert(board.start());
    let stopped_at = breadth_first(board.start(), |state, moves, next_level| {
        if moves == cap || seen.len() > MOST_TILES || budget.spend(P::MOVES.len()).is_err() {
            return Break(());
        }
        let successors = P::MOVES.iter().filter_map(|&(step, _)| board.play(state, step).ok());
        next_level.extend(
            successors.inspect(|&next| visit(state, next)).filter(|&next| seen.insert(next)),
        );
        Continue(())
    });
    stopped_at.is_none_or(|moves| moves == cap).then_some(())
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
    /// What the tiles with coloured text are. A terminal too narrow for their texts lists them.
    pub(crate) coloured: &'static str,
    /// The tile on which each move ends, where neither the labels nor the arrows give the order.
    pub(crate) stops: Vec<usize>,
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

    /// The first word or number.
    fn first_word(self) -> Self {
        let word = if matches!(self.0 as u8, b'[' | b'(') { self.0 >> 8 } else { self.0 };
        let length = word.to_le_bytes().iter().take_while(|it| it.is_ascii_alphanumeric()).count();
        Self(word & !u128::MAX.unbounded_shl(8 * length as u32))
    }
}

#[derive(Clone, Copy, Debug)]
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

    /// What is written on the cell where there are arrows and colours too.
    #[inline]
    pub(crate) fn label(&self) -> Text {
        match (self.is_piece, self.ink) {
            (true, Some(Ink::Black)) => Text::EMPTY,
            (true, Some(ink)) => Text::of(ink.name().as_bytes()[0].to_ascii_uppercase()),
            _ => self.text.first_word(),
        }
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

impl Ink {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Blue => "blue",
            Self::Orange => "orange",
            Self::Green => "green",
            Self::Red => "red",
            Self::Black => "black",
        }
    }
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
