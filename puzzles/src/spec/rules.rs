//! The rules of a puzzle.

use std::hash::Hash;

/// The moves, stated once and plainly. Everything but the tuned search is built on this.
pub(crate) trait Rules: Clone + Eq + Send + 'static {
    type State: Copy + Eq + Hash;
    type Move: Copy + Eq + Send + Sync + 'static;

    /// Every move, with its notation.
    const MOVES: &'static [(Self::Move, &'static str)];
    /// What stands between two moves of a written route. If nothing does, each is one letter.
    const SEPARATOR: &'static str;

    /// The move's number in the schema, from 1.
    fn number(step: Self::Move) -> u8;

    fn start(&self) -> Self::State;
    fn is_goal(&self, state: Self::State) -> bool;
    /// The state after a move, or why no route can hold the move.
    fn play(&self, state: Self::State, step: Self::Move) -> Result<Self::State, &'static str>;

    /// For a move that [`Self::play`] refuses: the state that it leaves, if a player may still make
    /// it, and so lose.
    fn after_losing(&self, _state: Self::State, _step: Self::Move) -> Option<Self::State> {
        None
    }

    /// How much a route may use of a limited resource. A move uses none of it, or one.
    fn resource_limit(&self) -> u32 {
        0
    }

    /// The same state with none of the resource used, and how much was.
    fn split_resource(state: Self::State) -> (Self::State, u32) {
        (state, 0)
    }
}
