use super::climb::{HillClimber, legal, only_legal};
use crate::base::rng::Rng;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::generate::Generate;
use crate::spec::mistakes::{Prediction, as_answered, queue_entries};
use crate::spec::positions::fewest_moves_if;
use crate::spec::rules::Rules;
use crate::testing::{cases, fewest_moves, fewest_moves_under};
use crate::{jelly, marbles, monkey, snakes};

fn canonical_route<P: Rules>(board: &P) -> Option<Vec<P::Move>> {
    super::generated::canonical_route(board, &mut || true).unwrap()
}

fn small_board<P: Listed>(judge: Judge, rng: &mut Rng) -> Option<P> {
    let size = HillClimber::<P>::new(judge, rng.next(), 0).size_within(2..=7);
    legal(judge, P::random(rng, judge.variant::<P>(), size))
}

/// Builds the first shortest route one move at a time, asking the reference search about each.
fn first_shortest_route<P: Rules>(board: &P) -> Option<Vec<P::Move>> {
    let steps = fewest_moves(board)?;
    let mut route = Vec::new();
    while route.len() < steps as usize {
        let keeps_shortest = |next: &P::Move| {
            let forced: Vec<_> = route.iter().chain([next]).copied().collect();
            let fewest = fewest_moves_under(board, |state, step, moves| {
                let is_allowed = forced.get(moves as usize).is_none_or(|&only| only == step);
                board.play(state, step).ok().filter(|_| is_allowed)
            });
            fewest == Some(steps)
        };
        let next = P::MOVES.iter().map(|&(step, _)| step).find(keeps_shortest).unwrap();
        route.push(next);
    }
    Some(route)
}

#[test]
fn the_canonical_route_is_the_first_shortest_one() {
    for judge in Judge::all() {
        let mut solvable = 0;
        for mut rng in cases(1, 60) {
            with_puzzle!(judge.kind, P => if let Some(board) = small_board::<P>(judge, &mut rng) {
                let route = canonical_route(&board);
                assert_eq!(route, first_shortest_route(&board), "{board:?}");
                solvable += usize::from(route.is_some());
            });
        }
        assert!(solvable >= 5, "{judge}: {solvable}");
    }
}

#[test]
fn queue_entries_are_those_of_a_search_that_marks_on_dequeue() {
    let judge: Judge = "monkey".parse().unwrap();
    for board in cases(2, 200).filter_map(|mut rng| small_board::<monkey::Board>(judge, &mut rng)) {
        let (mut level, mut marked, mut entries) = (vec![board.start()], Vec::new(), 1);
        for _ in 0..5 {
            marked.extend(level.iter().copied());
            let moves = |&state| monkey::Board::MOVES.iter().map(move |&(step, _)| (state, step));
            let next = level
                .iter()
                .flat_map(moves)
                .filter_map(|(state, step)| board.play(state, step).ok());
            level = next.filter(|state| !marked.contains(state)).collect();
            entries += level.len() as u64;
        }
        assert_eq!(queue_entries(&board, Some(5), |_, _, age| age == 0), entries, "{board:?}");
    }
}

#[test]
fn a_matrix_can_be_built_for_any_number_of_rolls() {
    let judge: Judge = "leetcode-909".parse().unwrap();
    for mut rng in cases(3, 200) {
        let side = rng.within(4..=20);
        let steps = rng.within(side * side / 6 + 2..=side * side - 6) as u32;
        let board = snakes::Board::with_steps(
            &mut rng,
            judge.variant::<snakes::Board>(),
            (side, side),
            steps,
        );
        assert_eq!(fewest_moves(&legal(judge, board).unwrap()), Some(steps));
    }
}

#[test]
fn planted_monkey_routes_are_needed_and_as_long_as_asked() {
    let (mut needing, mut winding) = (0, 0);
    for mut rng in cases(4, 1000) {
        let size = (rng.within(1..=14), rng.within(1..=14));
        let (needed, _) = rng.pick(monkey::Board::MOVES);
        if let Some(board) = monkey::Board::needing_move(&mut rng, size, needed) {
            needing += usize::from(canonical_route(&board).unwrap().contains(&needed));
        }
        let steps = rng.below(100) as u32;
        let variant = crate::testing::variant::<monkey::Board>("monkey");
        if let Some(board) = monkey::Board::with_steps(&mut rng, variant, size, steps) {
            assert_eq!(fewest_moves(&board), Some(steps), "{size:?}");
            winding += 1;
        }
    }
    assert!(needing >= 20 && winding >= 20, "{needing} and {winding}");
}

/// The answers of a judge's boards at its limits, with `play` in place of the rules.
fn answers_at_limits<P: Listed>(
    name: &str,
    play: impl Fn(&P, P::State, P::Move) -> Option<P::State>,
) -> Vec<Prediction> {
    let judge: Judge = name.parse().unwrap();
    let boards = HillClimber::<P>::new(judge, 1, 1).at_limits();
    let steps = |board: P| fewest_moves_if(&board, |state, step| play(&board, state, step));
    only_legal(judge, boards).map(|board| as_answered(judge.dialect, steps(board))).collect()
}

fn assert_needed<P: Listed>(name: &str, is_last: impl Fn(&P, P::State, P::Move, P::State) -> bool) {
    let right = answers_at_limits::<P>(name, |board, state, step| board.play(state, step).ok());
    let without = answers_at_limits::<P>(name, |board, state, step| {
        board.play(state, step).ok().filter(|&next| !is_last(board, state, step, next))
    });
    assert_ne!(right, without, "{name}");
}

#[test]
fn some_answer_depends_on_the_last_value_of_each_limit() {
    assert_needed::<monkey::Board>("1600", |_, _, _, (_, _, jumps)| jumps == 30);
    assert_needed::<monkey::Board>("1600", |_, _, _, (row, column, _)| row == 199 && column < 199);
    assert_needed::<monkey::Board>("1600", |_, _, _, (row, column, _)| column == 199 && row < 199);
    for (name, last, longest) in [("16173", 2, 2), ("16174", 63, 63), ("jumpgame", 99, 9)] {
        assert_needed::<jelly::Board>(name, |_, _, _, to| to == (last, last - 1));
        assert_needed::<jelly::Board>(name, |_, _, _, to| to == (last - 1, last));
        assert_needed::<jelly::Board>(name, |_, from, _, to| to.0 - from.0 == longest);
    }
    for (name, last) in [("16928", 100), ("hackerrank-snakes", 100), ("leetcode-909", 400)] {
        assert_needed::<snakes::Board>(name, |_, from, _, to| to == last - 1 && to > from + 6);
    }
    for name in ["16928", "hackerrank-snakes"] {
        for goes_up in [true, false] {
            assert_needed::<snakes::Board>(name, |board, from, step, _| {
                let fifteenth = board.jumps().filter(|(from, to)| (from < to) == goes_up).nth(14);
                fifteenth.is_some_and(|jump| jump.0 == from + u32::from(step.pips()))
            });
        }
    }
    for name in ["13459", "15653"] {
        assert_needed::<marbles::Board>(name, |_, _, _, [red, _]| red == (8, 8));
        assert_needed::<marbles::Board>(name, |_, _, _, [_, blue]| blue == (8, 8));
    }
    let tilts = answers_at_limits::<marbles::Board>("13460", |board, state, step| {
        board.play(state, step).ok()
    });
    assert_eq!(tilts[4..], [Prediction::Finds(Some(10)), Prediction::Finds(None)]);
}
