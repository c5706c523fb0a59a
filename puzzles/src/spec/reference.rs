//! A plain breadth-first search over any puzzle's rules. It is slow but simple, so the tuned
//! searches are tested against it.

use super::rules::Rules;
use foldhash::HashSet;

/// The fewest moves from the start to the goal.
pub(crate) fn fewest_moves<P: Rules>(board: &P) -> Option<u32> {
    fewest_moves_under(board, |state, step, _| board.play(state, step).ok())
}

/// The same under altered rules, to learn whether a board's answer depends on a rule. `play` is
/// also told how many moves came before.
pub(crate) fn fewest_moves_under<P: Rules>(
    board: &P,
    mut play: impl FnMut(P::State, P::Move, u32) -> Option<P::State>,
) -> Option<u32> {
    let mut level = vec![board.start()];
    let mut seen = HashSet::from_iter([board.start()]);
    let mut moves = 0;
    while !level.is_empty() {
        if level.iter().any(|&state| board.is_goal(state)) {
            return Some(moves);
        }
        level = level
            .iter()
            .flat_map(|&state| P::MOVES.iter().map(move |&(step, _)| (state, step)))
            .filter_map(|(state, step)| play(state, step, moves))
            .filter(|&next| seen.insert(next))
            .collect();
        moves += 1;
    }
    None
}
