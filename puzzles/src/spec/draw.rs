//! What a puzzle brings to pictures: one description of its board, for every medium.

use super::rules::Rules;

pub(crate) trait Draw: Rules {
    /// How to read the picture in a terminal.
    const LEGEND: &'static str;

    /// The cells in the picture of a route with this many moves.
    fn tiles(&self, moves: usize) -> usize;
    /// `states` starts with the start, and has one more for each of the `moves`.
    fn frames(&self, moves: &[Self::Move], states: &[Self::State]) -> Vec<Frame>;
}

/// One view of the board.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) caption: String,
    pub(crate) columns: usize,
    pub(crate) tiles: Vec<Tile>,
    pub(crate) arrows: Vec<Arrow>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tile {
    pub(crate) ground: Ground,
    /// Everything about the cell, for a terminal.
    pub(crate) text: String,
    /// What is written on the cell where there are arrows and colours too.
    pub(crate) label: String,
    pub(crate) disc: Option<Ink>,
}

impl Tile {
    pub(crate) fn new(ground: Ground, text: impl Into<String>) -> Self {
        Self { ground, text: text.into(), label: String::new(), disc: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    Floor,
    Wall,
    Visited,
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
    /// Whether it is part of the board that the route does not use.
    pub(crate) is_faint: bool,
}
