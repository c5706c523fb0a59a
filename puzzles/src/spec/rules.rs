//! The rules of a puzzle.

use std::hash::Hash;

/// The moves, stated once and plainly. Everything but the tuned search is built on this.
pub(crate) trait Rules: Clone + Eq + Hash + Send + 'static {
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

    /// Each move that [`Self::play`] allows, and the state after it.
    #[inline(always)]
    fn successors(&self, state: Self::State) -> impl Iterator<Item = (Self::Move, Self::State)> {
        Self::MOVES.iter().filter_map(move |&(step, _)| Some((step, self.play(state, step).ok()?)))
    }

    /// The cells of the grid that holds the board.
    fn cell_count(&self) -> usize;

    /// Numbers the states, without regard to any resource that they have used.
    fn position(&self, state: Self::State) -> usize;

    fn position_count(&self) -> usize {
        self.cell_count()
    }

    /// How much of a limited resource the state has used.
    fn resource_used(_state: Self::State) -> u32 {
        0
    }
}
