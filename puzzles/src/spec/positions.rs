//! The one breadth-first search over any puzzle's rules, true or altered. Unlike those of the tuned
//! searches, its results depend on the rules alone.

use super::rules::Rules;
use crate::base::budget::{Budget, Limits, Stop};
use crate::base::buffer::Buffer;
use foldhash::HashMap;
use std::collections::VecDeque;

/// With more positions than this for each cell, few are reached, and marks go in a hash table.
const DENSE_POSITIONS: usize = 100;

/// The queue of a search. It returns to a position only with less of the resource used (dominance).
pub(crate) struct Queue<'a, P: Rules> {
    board: &'a P,
    /// For each position, the complement of the least resource used there, or 0 if it is new.
    dense_marks: &'a mut [u32],
    sparse_marks: HashMap<usize, u32>,
    states: VecDeque<P::State>,
    /// The moves that led to the state that is being visited.
    pub(crate) moves: u32,
}

impl<P: Rules> Queue<'_, P> {
    /// Adds a state, unless it is dominated. Returns whether it was added.
    #[inline(always)]
    pub(crate) fn push(&mut self, state: P::State) -> bool {
        let (position, mark) = (self.board.position(state), !P::resource_used(state));
        let dense = self.dense_marks.get_mut(position);
        let best = dense.unwrap_or_else(|| self.sparse_marks.entry(position).or_default());
        let is_better = mark > *best;
        if is_better {
            *best = mark;
            self.states.push_back(state);
        }
        is_better
    }

    #[inline(always)]
    pub(crate) fn push_successors(&mut self, state: P::State) {
        self.board.successors(state).for_each(|(_, next)| _ = self.push(next));
    }
}

/// Visits the states from `start` on, in the order in which they are pushed. `visit` pushes a
/// state's successors, or returns true to end the search, which then gives the moves to that state.
#[inline(always)]
pub(crate) fn explore<P: Rules>(
    board: &P,
    start: P::State,
    budget: &mut Budget,
    mut visit: impl FnMut(P::State, &mut Queue<P>) -> bool,
) -> Result<Option<u32>, Stop> {
    let is_dense = board.position_count() <= DENSE_POSITIONS * board.cell_count();
    let (marks, mut room) = (&mut Buffer::default(), 0);
    let dense_marks = budget.buffer(marks, if is_dense { board.position_count() } else { 0 })?;
    let (sparse_marks, states) = (HashMap::default(), VecDeque::with_capacity(256));
    let mut queue = Queue { board, dense_marks, sparse_marks, states, moves: 0 };
    queue.push(start);
    while let width @ 1.. = queue.states.len() {
        // Room for the next level: in the queue, and in a table that is copied as it grows.
        let added = width * P::MOVES.len();
        let needed = width + added + queue.sparse_marks.len();
        budget.take::<[u64; 8]>(needed.saturating_sub(room))?;
        room = room.max(needed);
        queue.states.try_reserve(added)?;
        queue.sparse_marks.try_reserve(if is_dense { 0 } else { added })?;
        for _ in 0..width {
            budget.spend(P::MOVES.len())?;
            if queue.states.pop_front().is_some_and(|state| visit(state, &mut queue)) {
                return Ok(Some(queue.moves));
            }
        }
        queue.moves += 1;
    }
    Ok(None)
}

/// The fewest moves to a goal on a board of a judge's size, where `expand` pushes the successors.
#[inline(always)]
pub(crate) fn search<P: Rules>(
    board: &P,
    is_goal: impl Fn(P::State) -> bool,
    mut expand: impl FnMut(P::State, &mut Queue<P>),
) -> Option<u32> {
    let budget = &mut Budget::new(Limits::memory(usize::MAX));
    let found = explore(board, board.start(), budget, |state, queue| {
        if is_goal(state) {
            return true;
        }
        expand(state, queue);
        false
    });
    found.expect("out of memory")
}

/// The fewest moves if `play` gave the state after each move.
#[inline(always)]
pub(crate) fn fewest_moves_if<P: Rules>(
    board: &P,
    mut play: impl FnMut(P::State, P::Move) -> Option<P::State>,
) -> Option<u32> {
    let is_goal = |state| board.is_goal(state);
    search(board, is_goal, |state, queue| {
        for &(step, _) in P::MOVES {
            if let Some(next) = play(state, step) {
                queue.push(next);
            }
        }
    })
}

/// The fewest moves if only the moves that `is_allowed` could be made.
pub(crate) fn fewest_moves_using<P: Rules>(
    board: &P,
    is_allowed: impl Fn(P::Move) -> bool,
) -> Option<u32> {
    fewest_moves_if(board, |state, step| board.play(state, step).ok().filter(|_| is_allowed(step)))
}

pub(crate) fn fewest_moves<P: Rules>(board: &P) -> Option<u32> {
    fewest_moves_using(board, |_| true)
}
