//! What a puzzle brings to pictures: one description of its board, for every medium.

use super::positions::breadth_first;
use super::rules::Rules;
use crate::base::budget::Budget;
use foldhash::HashSet;
use std::borrow::Cow;
use std::ops::ControlFlow::{Break, Continue};

/// The most cells in a picture over all its frames, and the most states searched to shade one.
pub(crate) const MOST_TILES: usize = 1 << 20;

pub(crate) trait Draw: Rules {
    /// How to read the picture as text.
    const LEGEND: &'static str;
    /// What the shading of an unsolvable board stands for.
    const REACHABLE: &'static str;
    /// What players call one move.
    const MOVE_NAME: &'static str = "move";

    /// The cells in the picture of a route with this many moves.
    fn tiles(&self, moves: usize) -> usize;

    /// `states` starts with the start, and has one more for each of the `moves`.
    fn frames(&self, moves: &[Self::Move], states: &[Self::State]) -> Vec<Frame>;

    /// What belongs to the board but is in none of its cells.
    fn note(&self, _moves: &[Self::Move]) -> Option<String> {
        None
    }

    /// The tiles of the first frame that can be reached within `cap` moves, in any order, or
    /// `None` if that is too much work. Only a puzzle with a capped judge need heed `cap`.
    fn reachable(&self, cap: u32, budget: &mut Budget) -> Option<Vec<usize>>;
}

/// Calls `visit` with the states before and after every legal move within `cap` moves of the
/// start, by breadth-first search. Gives `None` if that is too much work.
pub(crate) fn each_legal_move<P: Rules>(
    board: &P,
    cap: u32,
    budget: &mut Budget,
    mut visit: impl FnMut(P::State, P::State),
) -> Option<()> {
    let mut seen = HashSet::from_iter([board.start()]);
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
    /// What the tiles' texts say beyond their labels, for a terminal too narrow for the texts.
    pub(crate) footnote: String,
    /// The tile on which each move ends, where neither the labels nor the arrows give the order.
    pub(crate) stops: Vec<usize>,
}

impl Frame {
    pub(crate) fn rows(&self) -> usize {
        self.tiles.len() / self.columns
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub(crate) ground: Ground,
    /// Everything about the cell, in ASCII.
    pub(crate) text: Cow<'static, str>,
    /// What is written on the cell where there are arrows and colours too.
    pub(crate) label: Cow<'static, str>,
    /// The colour of the text.
    pub(crate) ink: Option<Ink>,
    /// Whether the cell holds a round piece, in the colour of `ink`.
    pub(crate) is_piece: bool,
}

impl Tile {
    pub(crate) fn new(ground: Ground, text: impl Into<Cow<'static, str>>) -> Self {
        Self { ground, text: text.into(), label: "".into(), ink: None, is_piece: false }
    }

    pub(crate) fn labelled(ground: Ground, label: impl Into<Cow<'static, str>>) -> Self {
        let label = label.into();
        Self { label: label.clone(), ..Self::new(ground, label) }
    }

    /// Puts a numbered cell on the route.
    pub(crate) fn visit(&mut self) {
        if !self.text.starts_with('[') {
            self.text = format!("[{}]", self.text).into();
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
