//! The rules of a puzzle.

use std::hash::Hash;

/// The moves, stated once and plainly. Everything but the tuned search is built on this.
pub(crate) trait Rules: Clone + Eq + Send + 'static {
    type State: Copy + Eq + Hash;
    /// If it is an enum, its discriminants are its numbers in the schema.
    type Move: Copy + Eq + Send + Sync + 'static;

    /// Every move, with its notation.
    const MOVES: &'static [(Self::Move, &'static str)];
    /// What stands between two moves of a written route. If nothing does, each is one letter.
    const SEPARATOR: &'static str;

    fn start(&self) -> Self::State;
    fn is_goal(&self, state: Self::State) -> bool;
    /// The state after a move, or why the move is not allowed.
    fn play(&self, state: Self::State, step: Self::Move) -> Result<Self::State, &'static str>;
}
