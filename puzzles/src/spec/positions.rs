//! The one breadth-first search beside the reference, and its form for numbered positions under the
//! true rules or altered ones. That is several times faster than the reference, and its results
//! depend on the rules alone.

use super::rules::Rules;
use std::ops::ControlFlow::{self, Break, Continue};

/// Calls `visit` with each state in turn, the moves that led to it, and the next level, to which it
/// adds the successors that it wants visited. Returns the moves once `visit` says to stop.
#[inline(always)]
pub(crate) fn breadth_first<S: Copy>(
    start: S,
    mut visit: impl FnMut(S, u32, &mut Vec<S>) -> ControlFlow<()>,
) -> Option<u32> {
    let (mut level, mut next) = (Vec::with_capacity(64), Vec::with_capacity(64));
    level.push(start);
    for moves in 0.. {
        if level.drain(..).any(|state| visit(state, moves, &mut next).is_break()) {
            return Some(moves);
        } else if next.is_empty() {
            break;
        }
        std::mem::swap(&mut level, &mut next);
    }
    None
}

/// Numbers the positions of a board that is within its judge's limits.
pub(crate) trait Positions: Rules {
    fn position_count(&self) -> usize;
    fn position(&self, state: Self::State) -> usize;
    /// How much of a limited resource the state has used. A search returns to a position only
    /// with less used than before (dominance).
    fn resource_used(_state: Self::State) -> u32 {
        0
    }
}

/// The queue of a search, which admits only states that are not dominated.
pub(crate) struct Queue<'a, P: Positions> {
    board: &'a P,
    least_used: &'a mut [u32],
    states: &'a mut Vec<P::State>,
    /// The moves that led to the state being expanded.
    pub(crate) moves: u32,
}

impl<P: Positions> Queue<'_, P> {
    /// Returns whether the state was admitted.
    #[inline(always)]
    pub(crate) fn push(&mut self, state: P::State) -> bool {
        let least = &mut self.least_used[self.board.position(state)];
        let is_admitted = P::resource_used(state) < *least;
        if is_admitted {
            *least = P::resource_used(state);
            self.states.push(state);
        }
        is_admitted
    }
}

/// The fewest moves to a goal, where `expand` pushes the successors of a state. States are expanded
/// in the order in which they were admitted.
#[inline(always)]
pub(crate) fn search<P: Positions>(
    board: &P,
    is_goal: impl Fn(P::State) -> bool,
    mut expand: impl FnMut(P::State, &mut Queue<P>),
) -> Option<u32> {
    let mut least_used = vec![u32::MAX; board.position_count()];
    least_used[board.position(board.start())] = P::resource_used(board.start());
    breadth_first(board.start(), |state, moves, states| {
        if is_goal(state) {
            return Break(());
        }
        expand(state, &mut Queue { board, least_used: &mut least_used, states, moves });
        Continue(())
    })
}

/// The fewest moves if `play` gave the state after each move.
#[inline(always)]
pub(crate) fn fewest_moves_if<P: Positions>(
    board: &P,
    mut play: impl FnMut(P::State, P::Move) -> Option<P::State>,
) -> Option<u32> {
    search(
        board,
        |state| board.is_goal(state),
        |state, queue| {
            for &(step, _) in P::MOVES {
                if let Some(next) = play(state, step) {
                    queue.push(next);
                }
            }
        },
    )
}

/// The fewest moves if only the moves that `is_allowed` could be made.
pub(crate) fn fewest_moves_using<P: Positions>(
    board: &P,
    is_allowed: impl Fn(P::Move) -> bool,
) -> Option<u32> {
    fewest_moves_if(board, |state, step| board.play(state, step).ok().filter(|_| is_allowed(step)))
}
