//! Which boards of a suite expose which known mistake.

use puzzled_puzzles::Judge;

/// The most boards that are listed for one mistake.
const MOST_LISTED: usize = 8;

/// A line for each mistake, with those that no board exposes last. `exposed` has the names of the
/// mistakes for each board.
pub fn lines(judge: Judge, exposed: &[Vec<String>]) -> Vec<String> {
    let boards_of =
        |name: &String| Vec::from_iter((0..exposed.len()).filter(|&at| exposed[at].contains(name)));
    let mut mistakes = judge.known_mistakes();
    mistakes.sort_by_cached_key(|name| boards_of(name).is_empty());
    let line = |name| {
        let boards: Vec<_> = boards_of(name).iter().map(usize::to_string).collect();
        let listed = boards[..boards.len().min(MOST_LISTED)].join(", ");
        match boards.len() {
            0 => format!("{name}: exposed by no board"),
            1 => format!("{name}: exposed by board {listed}"),
            2..=MOST_LISTED => format!("{name}: exposed by boards {listed}"),
            count => format!("{name}: exposed by boards {listed} and {} more", count - MOST_LISTED),
        }
    };
    mistakes.iter().map(line).collect()
}
