//! Routes under any puzzle's rules: their notation and their replay.

use super::rules::Rules;

/// The longest notation of any puzzle's move, with its separator.
pub(crate) const MOST_BYTES_PER_MOVE: usize = 4;
pub(super) const ALREADY_SOLVED: &str = "the puzzle is already solved";

/// Plays `route` from the start. Returns the state that it ends in, or the index of the move that
/// the rules refuse, and why.
#[inline(always)]
pub(crate) fn replay<P: Rules>(
    board: &P,
    route: &[P::Move],
) -> Result<P::State, (usize, &'static str)> {
    let mut state = board.start();
    for (index, &step) in route.iter().enumerate() {
        let next = if board.is_goal(state) { Err(ALREADY_SOLVED) } else { board.play(state, step) };
        state = next.map_err(|why| (index, why))?;
    }
    Ok(state)
}

/// Whether `route` is legal and ends at the goal.
pub(crate) fn solves<P: Rules>(board: &P, route: &[P::Move]) -> bool {
    replay(board, route).is_ok_and(|end| board.is_goal(end))
}

pub(crate) fn notation<P: Rules>(step: P::Move) -> &'static str {
    P::MOVES.iter().find(|(known, _)| *known == step).map_or("", |(_, name)| name)
}

pub(crate) fn write<P: Rules>(route: &[P::Move], out: &mut String) {
    for (index, &step) in route.iter().enumerate() {
        if index > 0 {
            out.push_str(P::SEPARATOR);
        }
        // Letter by letter, since a call to copy so few bytes costs more.
        notation::<P>(step).bytes().for_each(|letter| out.push(char::from(letter & 0x7F)));
    }
}

/// Reads a written route, or returns the first word that is no move. Case, commas and, where
/// every move is one character, spacing are free.
pub(crate) fn parse<P: Rules>(text: &str) -> Result<Vec<P::Move>, &str> {
    let by_character = P::SEPARATOR.is_empty();
    text.split(|c: char| c.is_whitespace() || c == ',')
        .flat_map(|word| word.split_inclusive(move |_| by_character))
        .map(|word| {
            let known = P::MOVES.iter().find(|(_, name)| name.eq_ignore_ascii_case(word));
            known.map(|&(step, _)| step).ok_or(word)
        })
        .collect()
}
