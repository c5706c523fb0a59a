//! Generated boards are legal, distinct, and what was asked for.

use puzzled_puzzles::{
    Detail, FailureCode, Generator, Instance, Item, Judge, Limits, Reader, Request, Solver, Split,
    Trials, jelly, marbles, monkey, snakes,
};
use std::collections::{BTreeMap, HashSet, VecDeque};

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
            (request.steps, request.unsolvable) = (Some(range.clone()), Some(0.25))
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
            (request.seed, request.threads, request.unsolvable) = (seed, threads, Some(0.3))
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
    let requests: [(&str, Change); 15] = [
        ("leetcode-909", |request| request.steps = Some(395..=400)),
        ("monkey", |request| request.even = true),
        ("monkey", |request| (request.size, request.steps) = (Some((8, 8)), Some(7..=7))),
        ("monkey", |request| (request.suite, request.split) = (true, Some(Split::Test))),
        ("monkey", |request| request.jumps = Some(0..=u32::MAX)),
        ("monkey", |request| request.unsolvable = Some(f64::NAN)),
        ("monkey", |request| request.steps = Some(u32::MAX..=u32::MAX)),
        ("jelly", |request| request.jumps = Some(1..=1)),
        ("monkey", |request| (request.even, request.steps) = (true, Some(3..=u32::MAX))),
        ("monkey", |request| (request.suite, request.size) = (true, Some((5, 5)))),
        ("marbles", |request| request.size = Some((3, 4))),
        ("marbles", |request| request.steps = Some(11..=12)),
        ("jelly", |request| request.size = Some((3, 4))),
        ("monkey", |request| request.size = Some((401, 5))),
        ("snakes", |request| request.unsolvable = Some(0.2)),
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
        for questions in [0, 0, usize::from(is_suite) * 50] {
            let mut asked = 0..questions;
            let stopped = generator.next_while(&mut || asked.next().is_some());
            assert_eq!(stopped.unwrap_err().code, FailureCode::OutOfTime);
        }
        assert_eq!(
            generator.collect::<Vec<_>>(),
            generate(judge, 40, |request| request.suite = is_suite)
        );
    }
}

#[test]
fn a_hopeless_search_and_a_long_route_can_be_stopped() {
    for threads in [1, 3] {
        let mut request = Request::new(3, 1);
        (request.steps, request.threads) = (Some(1000..=1000), threads);
        let mut generator = Generator::new("15653".parse().unwrap(), request).unwrap();
        let mut asked = 0..3;
        let stopped = generator.next_while(&mut || asked.next().is_some());
        assert_eq!(stopped.unwrap_err().code, FailureCode::OutOfTime);
    }
    let mut request = Request::new(1, 1);
    (request.largest_size, request.steps) = (true, Some(338..=338));
    let mut generator = Generator::new("monkey".parse().unwrap(), request).unwrap();
    let generated = generator.next_while(&mut || true).unwrap().unwrap();
    assert_eq!(generated.describe(&mut || false).unwrap_err().code, FailureCode::OutOfTime);
}

#[test]
fn an_even_spread_leaves_out_lengths_that_a_size_cannot_have() {
    let spread = |name: &str, count, size, range, threads| {
        let (judge, mut request) = (name.parse().unwrap(), Request::new(count, 1));
        (request.size, request.steps, request.even) = (Some(size), Some(range), true);
        request.threads = threads;
        let mut generator = Generator::new(judge, request).unwrap();
        let boards: Vec<_> = generator.by_ref().collect();
        let mut counts = BTreeMap::new();
        boards
            .iter()
            .for_each(|board| *counts.entry(steps(judge, board).unwrap()).or_insert(0) += 1);
        (Vec::from_iter(counts), generator.left_out(), boards)
    };
    let (counts, note, _) = spread("monkey", 90, (8, 8), 6..=14, 1);
    assert_eq!((counts, note), (vec![(6, 18), (8, 18), (10, 18), (12, 18), (14, 18)], None));
    // Only a search shows that no route here is longer than 6.
    let (counts, note, boards) = spread("monkey", 12, (3, 3), 4..=8, 1);
    assert_eq!(counts.iter().map(|count| count.1).sum::<u32>(), 12, "{counts:?}");
    assert!(counts.iter().all(|count| count.1 == counts[0].1), "{counts:?}");
    assert!(note.unwrap().ends_with('8'));
    if std::env::var_os("PUZZLE_TEST_NO_SKIP").is_some() {
        assert_eq!(spread("monkey", 12, (3, 3), 4..=8, 2).2, boards);
    }
}

#[test]
fn a_request_may_pass_the_judges_size_and_choose_k() {
    for (name, size) in [
        ("16173", (100, 100)),
        ("monkey", (3, 400)),
        ("snakes", (20, 20)),
        ("leetcode-909", (30, 30)),
        ("15653", (12, 32)),
    ] {
        let (judge, mut request): (Judge, _) = (name.parse().unwrap(), Request::new(2, 1));
        request.size = Some(size);
        let mut generator = Generator::new(judge, request).unwrap();
        assert!(generator.is_past_limits());
        while let Some(generated) = generator.next_while(&mut || true).unwrap() {
            let described = generated.describe(&mut || true).unwrap();
            assert_eq!(judge.size_of(&generated.board), size);
            assert_eq!(judge.read(described.input.as_bytes()).unwrap(), generated.board);
            assert_eq!(described.solution.steps, steps(judge, &generated.board));
        }
    }
    for jumps in [0..=0, 2..=3, 50..=50] {
        let boards =
            generate("monkey".parse().unwrap(), 20, |request| request.jumps = Some(jumps.clone()));
        let has_k = |board: &&Instance| matches!(board, Instance::Monkey(board) if jumps.contains(&board.most_jumps()));
        assert_eq!(boards.iter().filter(has_k).count(), 20);
    }
}

fn transposed<T: Copy>(cells: &[T], columns: usize) -> Vec<T> {
    (0..columns).flat_map(|column| cells.iter().skip(column).step_by(columns).copied()).collect()
}

/// The board mirrored or turned, in ways that between them give every legal image of it.
fn images(board: &Instance) -> Vec<Instance> {
    match board {
        Instance::Jelly(board) => {
            let cells = transposed(&board.cells(), board.side() as usize);
            vec![jelly::Board::new(board.side(), &cells).unwrap().into()]
        }
        Instance::Monkey(board) => {
            let (width, height, mut cells) = (board.width(), board.height(), board.cells());
            let mirrored =
                monkey::Board::new(0, height, width, &transposed(&cells, width as usize));
            cells.reverse();
            vec![
                mirrored.unwrap().into(),
                monkey::Board::new(7, width, height, &cells).unwrap().into(),
            ]
        }
        Instance::Snakes(board) => {
            let jumps = Vec::from_iter(board.jumps()).into_iter().rev();
            vec![snakes::Board::new(board.squares(), jumps).unwrap().into()]
        }
        Instance::Marbles(board) => {
            let (rows, columns, mut cells) =
                (board.rows(), board.columns(), board.cells().into_bytes());
            let mirrored =
                marbles::Board::new(columns, rows, &transposed(&cells, columns as usize));
            cells.chunks_mut(columns as usize).for_each(<[u8]>::reverse);
            vec![
                mirrored.unwrap().into(),
                marbles::Board::new(rows, columns, &cells).unwrap().into(),
            ]
        }
        _ => unreachable!(),
    }
}

#[test]
fn a_split_follows_from_the_board_however_it_is_turned() {
    for name in ["jelly", "monkey", "snakes", "leetcode-909", "marbles"] {
        let judge = name.parse().unwrap();
        for split in [Split::Train, Split::Test] {
            let boards = generate(judge, 20, |request| {
                (request.split, request.steps) = (Some(split), Some(2..=20))
            });
            assert_eq!(boards.len(), 20);
            for image in boards.iter().flat_map(images).chain(boards.iter().cloned()) {
                assert_eq!(Split::of(&image), split, "{image:?}");
            }
        }
    }
}

#[test]
fn each_group_of_a_suite_mixes_answers() {
    let seeds = std::env::var("PUZZLE_TEST_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    for (judge, seed) in Judge::all().flat_map(|judge| (0..seeds).map(move |seed| (judge, seed))) {
        let suite = judge.suite(seed);
        let mut answers = BTreeMap::<_, HashSet<_>>::new();
        for test in &suite {
            let own = &test.board;
            answers.entry(test.group).or_default().insert(judge.answer(steps(judge, own)));
        }
        assert_eq!((suite.len(), answers.len()), (30, 5), "{judge} {seed}: {answers:?}");
        assert!(answers.values().all(|answers| answers.len() > 1), "{judge} {seed}: {answers:?}");
        let boards: HashSet<_> = suite.iter().flat_map(|test| test.cases()).collect();
        let most = suite.iter().map(|test| test.cases().len()).max().unwrap();
        assert_eq!((most, boards.len()), (judge.most_cases().unwrap_or(1), 29 + most), "{judge}");
    }
}

/// A search whose `visited[200][200][30]` has no room for the thirtieth jump.
fn steps_with_short_array(board: &monkey::Board) -> Option<u32> {
    let (width, height, cells) = (board.width() as i32, board.height() as i32, board.cells());
    let mut visited = vec![false; 200 * 200 * 30 + 1];
    let mut queue = VecDeque::from([(0, 0, 0, 0)]);
    while let Some((row, column, jumps, steps)) = queue.pop_front() {
        if (row, column) == (height - 1, width - 1) {
            return Some(steps);
        }
        for (down, right) in (0..25).map(|at: i32| (at / 5 - 2, at % 5 - 2)) {
            let is_jump = (down * right).abs() == 2;
            let (row, column, jumps) = (row + down, column + right, jumps + u32::from(is_jump));
            if (is_jump || down.abs() + right.abs() == 1)
                && jumps <= board.most_jumps()
                && (0..height).contains(&row)
                && (0..width).contains(&column)
                && cells[(row * width + column) as usize] == 0
                && !std::mem::replace(
                    &mut visited[(row * 200 + column) as usize * 30 + jumps as usize],
                    true,
                )
            {
                queue.push_back((row, column, jumps, steps + 1));
            }
        }
    }
    None
}

#[test]
fn the_suite_and_the_trials_catch_an_array_that_is_one_jump_short() {
    let judge: Judge = "monkey".parse().unwrap();
    let is_caught = |instance: Instance| match &instance {
        Instance::Monkey(board) if judge.cell_count(&instance) <= 600 => {
            steps_with_short_array(board) != steps(judge, &instance)
        }
        _ => false,
    };
    assert!(judge.suite(1).into_iter().flat_map(|test| test.cases()).any(is_caught));
    assert!(Trials::new(judge, 1, 40).any(is_caught));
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
