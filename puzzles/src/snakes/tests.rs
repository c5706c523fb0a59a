use super::Board;
use crate::testing::{AWKWARD_SIDES, Checker, cases, check_batch};
use std::collections::BTreeMap;

#[test]
fn boards_beyond_the_judges_rules_match_the_reference() {
    let mut checkers = [Checker::new("snakes"), Checker::new("leetcode-909")];
    let mut boards = Vec::new();
    for mut rng in cases(1, 4000) {
        let awkward = rng.pick(&AWKWARD_SIDES);
        let squares = rng.pick(&[100, 100, 100, awkward, awkward, 121, 255, 256, 900]);
        // Starts in a run build barriers; any end may be the first or last square, or the start itself.
        let (count, first) = (rng.pick(&[0, 2, 8, 30, 32, 33, 60]), rng.within(1..=squares));
        let run = rng.below(9);
        let jumps: BTreeMap<u32, u32> = (0..count)
            .map(|index| {
                if index < run {
                    ((first + index).min(squares), rng.within(1..=first))
                } else {
                    (rng.within(1..=squares), rng.within(1..=squares))
                }
            })
            .map(|(from, to)| (from as u32, to as u32))
            .collect();
        let board = Board::new(squares as u32, jumps).unwrap();
        checkers[usize::from(squares != 100)].check(&board);
        boards.push(board);
    }
    // Mixed, and then with the small boards in long runs, which take their rounds together.
    check_batch("leetcode-909", &boards);
    boards.sort_by_key(|board| (board.jumps().count(), board.squares() > 127));
    check_batch("leetcode-909", &boards);
    checkers.iter().for_each(Checker::expect_both_outcomes);
}

#[test]
fn a_snake_can_be_on_the_best_route() {
    let board = Board::new(100, [(2, 60), (51, 98), (61, 50)]).unwrap();
    assert_eq!(Checker::new("snakes").check(&board), Some(4));
    assert_eq!(board.fewest_rolls_avoiding_snakes(), Some(8));
}

#[test]
fn jumps_are_forced_and_taken_once_a_roll() {
    let mut checker = Checker::new("snakes");
    assert_eq!(checker.check(&Board::new(100, (2..=7).map(|head| (head, 1))).unwrap()), None);
    assert_eq!(checker.check(&Board::new(100, [(2, 70), (70, 100)]).unwrap()), Some(6));
    assert_eq!(checker.check(&Board::new(100, [(100, 1)]).unwrap()), None);
}

#[test]
fn a_million_squares_are_solved() {
    assert_eq!(
        Checker::new("snakes").check(&Board::new(1_000_000, [(7, 999_000)]).unwrap()),
        Some(168)
    );
    assert!(Board::new(1_000_001, []).is_err());
}
