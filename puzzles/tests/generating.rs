//! Generated boards are legal, distinct, and what was asked for.

use puzzled_puzzles::{
    Detail, Generator, Instance, Item, Judge, Limits, Reader, Request, Solver, Trials,
};
use std::collections::HashSet;

fn generate(judge: Judge, count: u64, change: impl FnOnce(&mut Request)) -> Vec<Instance> {
    let mut request = Request::new(count, 7);
    change(&mut request);
    Generator::new(judge, request).unwrap().collect()
}

fn steps(judge: Judge, board: &Instance) -> Option<u32> {
    Solver::new().solve(judge, board, Detail::Steps, Limits::default()).unwrap().steps
}

fn assert_strictly_legal(judge: Judge, board: &Instance) {
    let text = judge.input(std::slice::from_ref(board)).unwrap();
    let items: Vec<_> = Reader::new(judge, text.as_bytes()).strict().collect();
    assert!(matches!(items[..], [Item::Boards(_)]), "{judge}: {items:?}\n{text}");
}

#[test]
fn sets_trials_and_shrinking_steps_are_legal_for_every_judge() {
    for judge in Judge::all() {
        let (set, trials) =
            (generate(judge, 40, |_| ()), Trials::new(judge, 7, 100).collect::<Vec<_>>());
        assert_eq!((set.iter().collect::<HashSet<_>>().len(), trials.len()), (40, 100), "{judge}");
        assert_eq!(judge.size_of(&trials[99]), judge.largest_size());
        set.iter().chain(&trials).for_each(|board| assert_strictly_legal(judge, board));
        let mut shrinking = std::iter::successors(trials.last().cloned(), |board| {
            judge.simpler(board).into_iter().next()
        });
        assert!(
            shrinking
                .by_ref()
                .take(500)
                .inspect(|board| assert_strictly_legal(judge, board))
                .count()
                < 500,
            "{judge} shrinks for ever"
        );
    }
}

#[test]
fn trials_repeat_no_board() {
    for name in ["16173", "13460", "16928"] {
        let trials: Vec<_> = Trials::new(name.parse().unwrap(), 3, 400).collect();
        assert_eq!(trials.iter().collect::<HashSet<_>>().len(), 400, "{name}");
    }
}

#[test]
fn another_puzzles_board_has_no_size_and_nothing_simpler() {
    for (judge, other) in Judge::all().zip(Judge::all().skip(4).chain(Judge::all())) {
        let board = &generate(other, 1, |_| ())[0];
        assert_eq!(judge.size_of(board), (0, 0));
        assert_eq!(judge.simpler(board), []);
        assert_eq!(judge.mutated(board, 1), None);
        assert!(judge.canonical_solution(board).is_err());
        assert_eq!(Trials::smaller_than(judge, 1, board).next(), None);
    }
}

#[test]
fn steps_and_the_unsolvable_share_are_met_exactly() {
    for (name, range) in [
        ("jelly", 5..=6),
        ("monkey", 11..=11),
        ("leetcode-909", 7..=9),
        ("marbles", 10..=10),
        ("15653", 14..=20),
    ] {
        let judge = name.parse().unwrap();
        let boards = generate(judge, 20, |request| {
            (request.steps, request.unsolvable) = (Some(range.clone()), Some(5))
        });
        let solvable: Vec<_> = boards.iter().filter_map(|board| steps(judge, board)).collect();
        assert_eq!((boards.len(), solvable.len()), (20, 15), "{name}");
        assert!(solvable.iter().all(|steps| range.contains(steps)), "{name}: {solvable:?}");
    }
}

#[test]
fn a_set_depends_on_its_seed_and_not_on_threads() {
    let judge = "monkey".parse().unwrap();
    let set = |seed, threads| {
        generate(judge, 100, |request| {
            (request.seed, request.threads, request.unsolvable) = (seed, threads, Some(30))
        })
    };
    assert_eq!(set(1, 1), set(1, 3));
    let first: HashSet<_> = set(1, 2).into_iter().collect();
    // Only the few small boards of a fixed pattern can recur.
    assert!(set(2, 2).iter().filter(|board| first.contains(board)).count() <= 2);
}

#[test]
fn a_set_falls_short_when_the_boards_run_out() {
    assert_eq!(
        generate("marbles".parse().unwrap(), 10, |request| request.size = Some((3, 5))).len(),
        6
    );
}

#[test]
fn steps_that_few_sizes_allow_are_still_found() {
    let boards = generate("monkey".parse().unwrap(), 31, |request| request.steps = Some(0..=0));
    assert_eq!(boards.len(), 31);
}

#[test]
fn a_request_that_the_judge_rules_out_is_refused() {
    type Change = fn(&mut Request);
    let requests: [(&str, Change); 9] = [
        ("leetcode-909", |request| request.steps = Some(395..=400)),
        ("monkey", |request| request.even = true),
        ("monkey", |request| (request.even, request.steps) = (true, Some(3..=u32::MAX))),
        ("monkey", |request| (request.suite, request.size) = (true, Some((5, 5)))),
        ("marbles", |request| request.size = Some((3, 4))),
        ("marbles", |request| request.steps = Some(11..=12)),
        ("jelly", |request| request.size = Some((3, 4))),
        ("monkey", |request| request.size = Some((201, 5))),
        ("snakes", |request| request.unsolvable = Some(1)),
    ];
    for (index, (judge, change)) in requests.into_iter().enumerate() {
        let mut request = Request::new(5, 1);
        change(&mut request);
        assert!(Generator::new(judge.parse().unwrap(), request).is_err(), "request {index}");
    }
}

#[test]
fn an_even_set_fills_each_part_of_the_range() {
    for (name, range, count, width) in [
        ("marbles", 1..=10, 30, 1),
        ("monkey", 1..=200, 20, 10),
        ("jelly", 2..=101, 20, 5),
        ("leetcode-909", 101..=390, 29, 10),
    ] {
        let judge = name.parse().unwrap();
        let boards = generate(judge, count, |request| {
            request.steps = Some(range.clone());
            request.even = true;
        });
        let mut parts = vec![0; range.clone().count() / width];
        for board in &boards {
            parts[(steps(judge, board).unwrap() - range.start()) as usize / width] += 1;
        }
        assert!(
            parts.iter().all(|&boards| boards * parts.len() == count as usize),
            "{name}: {parts:?}"
        );
    }
}

#[test]
fn trials_reach_the_longest_known_answers() {
    for (name, longest) in [("leetcode-909", 394), ("15653", 93)] {
        let judge = name.parse().unwrap();
        let answers = Trials::new(judge, 1, 40).filter_map(|board| steps(judge, &board));
        assert_eq!(answers.max(), Some(longest));
    }
}

#[test]
fn a_suite_has_both_ends_and_exposes_every_mistake_that_a_legal_board_can() {
    for judge in Judge::all() {
        let suite = generate(judge, Request::SUITE_COUNT, |request| request.suite = true);
        assert_eq!(suite.iter().collect::<HashSet<_>>().len(), 30, "{judge}");
        suite.iter().for_each(|board| assert_strictly_legal(judge, board));
        assert!(suite.iter().any(|board| judge.size_of(board) == judge.largest_size()), "{judge}");
        assert!(suite.contains(&Trials::new(judge, 0, 10).next().unwrap()), "{judge}");
        // The small boards must be enough, and the others would take long.
        let small = suite.iter().filter(|board| judge.cell_count(board) <= 40 * 40);
        let exposed: HashSet<_> =
            small.flat_map(|board| judge.mistakes_exposed_by(board).unwrap()).collect();
        let is_harmless = |mistake: &str| match judge.name() {
            // These boards are too small for any search to be costly.
            "16173" => ["no-memo", "marks-on-dequeue"].contains(&mistake),
            _ if judge.puzzle() == "marbles" => mistake == "marks-on-dequeue",
            // No square is used twice.
            "16928" | "hackerrank-snakes" => mistake.starts_with("chained-jumps"),
            _ => false,
        };
        for mistake in judge.known_mistakes() {
            assert_ne!(exposed.contains(&mistake), is_harmless(&mistake), "{judge}: {mistake}");
        }
    }
}

#[test]
fn a_generator_that_is_told_to_stop_goes_on_unchanged() {
    let judge = "marbles".parse().unwrap();
    for is_suite in [false, true] {
        let mut request = Request::new(40, 7);
        request.suite = is_suite;
        let mut generator = Generator::new(judge, request).unwrap();
        assert_eq!(generator.next_while(&mut || false), None);
        assert_eq!(
            generator.collect::<Vec<_>>(),
            generate(judge, 40, |request| request.suite = is_suite)
        );
    }
}

#[test]
fn a_mutated_board_is_legal_and_new() {
    for judge in Judge::all() {
        for (seed, board) in (0..).zip(generate(judge, 10, |_| ())) {
            let mutated = judge.mutated(&board, seed).unwrap();
            assert_ne!(mutated, board);
            assert_strictly_legal(judge, &mutated);
        }
    }
}
