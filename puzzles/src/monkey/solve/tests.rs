use super::*;
use crate::base::budget::{Budget, Limits};
use crate::base::rng::Rng;
use crate::monkey::generate::{maze, noise, serpentine};
use crate::solve::solver::Solver;
use crate::spec::cells::Cells;
use crate::spec::generate::Size;
use crate::spec::route;
use crate::spec::search::Detail;
use crate::testing::{AWKWARD_SIDES, Checker, all_kernels, cases};

fn any_board(rng: &mut Rng, size: Size, jumps: &[u32]) -> Board {
    let (gap, thickness, walls) =
        (rng.within(1..=3), rng.within(1..=2), rng.pick(&[0, 10, 25, 35, 40, 45, 50, 65]));
    let mut cells = match rng.below(8) {
        0 => serpentine(size, gap, thickness),
        1 => serpentine((size.1, size.0), gap, thickness).transposed(),
        2 | 3 => maze(rng, size),
        _ => noise(rng, size, walls),
    };
    for _ in 0..rng.below(4) {
        let at = rng.below(cells.values.len());
        cells.values[at] ^= 1;
    }
    Board::from_cells(rng.pick(jumps), cells).unwrap()
}

/// Runs each way on its own, also where it would not be chosen, and counts those that answer.
fn check_each_way(
    board: &Board,
    expected: Option<u32>,
    scratch: &mut Scratch,
    answered: &mut [usize; 5],
) {
    for (kernels, way) in
        all_kernels().into_iter().flat_map(|kernels| (0..5).map(move |way| (kernels, way)))
    {
        let (budget, mut moves) = (&mut Budget::new(Limits::default()), Vec::new());
        let query = &mut Query { detail: Detail::Route, cap: u32::MAX, budget, route: &mut moves };
        let attempt = with_vector!(kernels, vector => match way {
            0 => wave::search(vector, board, &mut scratch.wave, query),
            1 => flood::search(board, &mut scratch.flood, query.budget),
            2 => sweep::search(vector, board, &mut scratch.sweep, query),
            3 => labels::begin(board, &mut scratch.labels, query.budget).and_then(|()| {
                labels::search(board, &mut scratch.labels, &mut { WhileThin::TO_THE_END }, query)
            }),
            _ => prices::search(board, scratch, query).map(Attempt::Settled),
        });
        if let Attempt::Settled(steps) = attempt.unwrap() {
            assert_eq!(steps, expected, "way {way} on {board:?}");
            assert!(
                steps.is_none_or(
                    |steps| moves.len() == steps as usize && route::solves(board, &moves)
                ),
                "way {way} on {board:?}"
            );
            answered[way] += 1;
        }
    }
}

fn check_boards(boards: impl Iterator<Item = Board>) {
    let (mut checker, mut scratch, mut answered) =
        (Checker::new("monkey"), Scratch::default(), [0; 5]);
    for board in boards {
        let expected = checker.check(&board);
        if board.weight() > 1 {
            check_each_way(&board, expected, &mut scratch, &mut answered);
        }
    }
    checker.expect_both_outcomes();
    assert!(answered.iter().all(|&count| count > 0), "answers by each way: {answered:?}");
}

#[test]
fn small_boards_match_the_reference() {
    let boards: Vec<_> = cases(1, 4000)
        .map(|mut rng| {
            let size = (rng.within(1..=12), rng.within(1..=12));
            any_board(&mut rng, size, &[0, 1, 1, 2, 3, 5, 30])
        })
        .collect();
    // These tell a search that marks cells without regard to the jumps left.
    assert!(boards.iter().any(|board| board.fewest_moves_if_visited_ignores_jumps()
        != crate::spec::reference::fewest_moves(board)));
    check_boards(boards.into_iter());
}

#[test]
fn awkward_sizes_match_the_reference() {
    check_boards(cases(2, 700).map(|mut rng| {
        let size = (rng.pick(&AWKWARD_SIDES), rng.pick(&AWKWARD_SIDES));
        any_board(&mut rng, size, &[0, 1, 2, 3, 4, 6, 9, 14, 30])
    }));
}

#[test]
fn more_jumps_than_a_byte_counts_match_the_reference() {
    let open =
        cases(6, 3).map(|mut rng| Board::from_cells(256, noise(&mut rng, (420, 480), 3)).unwrap());
    for board in open {
        let solution = Solver::new().solve(
            "monkey".parse().unwrap(),
            &board.into(),
            Detail::Route,
            Limits::default(),
        );
        assert_eq!(solution.unwrap().steps, Some(898 - 2 * 256));
    }
    let mut checker = Checker::new("monkey");
    for mut rng in cases(3, 30) {
        let size = rng.pick(&[(2, 800), (800, 3), (4, 790), (12, 12)]);
        checker.check(&any_board(&mut rng, size, &[253, 254, 255, 256, 262, 400]));
    }
    checker.expect_both_outcomes();
}

#[test]
fn any_number_of_jumps_is_as_good_as_one_for_each_cell() {
    for mut rng in cases(5, 100) {
        let board = any_board(&mut rng, (9, 9), &[81]);
        let unlimited = Board { most_jumps: u32::MAX, ..board.clone() }.into();
        let solution = Solver::new().solve(
            "monkey".parse().unwrap(),
            &unlimited,
            Detail::Route,
            Limits::default(),
        );
        assert_eq!(solution.unwrap().steps, crate::spec::reference::fewest_moves(&board));
    }
}

#[test]
fn each_of_three_hundred_walls_takes_a_jump() {
    let hurdles = Cells::from_fn((1000, 4), |row, _| u8::from(row % 2 == 1 && row < 600));
    let steps = [299, 300].map(|jumps| {
        Checker::new("monkey").check(&Board::from_cells(jumps, hurdles.clone()).unwrap()).is_some()
    });
    assert_eq!(steps, [false, true]);
}

#[test]
fn jumps_for_nearly_a_third_of_the_distance_need_little_memory() {
    let board =
        Board::from_cells(650, noise(&mut Rng::new(7, 0), (1024, 1024), 25)).unwrap().into();
    let solution = Solver::new().solve(
        "monkey".parse().unwrap(),
        &board,
        Detail::Route,
        Limits::memory(64 << 20),
    );
    assert_eq!(solution.unwrap().steps, Some(2046 - 2 * 650));
}

#[test]
fn a_maze_behind_too_many_walls_is_refuted_in_few_passes() {
    struct Meter(std::cell::Cell<u32>);
    impl crate::Supervisor for Meter {
        fn may_continue(&self, _: bool) -> bool {
            // A poll stands for 65,536 cells of work, and the board has about 180,000 free.
            self.0.replace(self.0.get() + 1) < 60
        }

        fn may_hold(&self, _: usize) -> bool {
            true
        }
    }
    let mut cells = maze(&mut Rng::new(8, 0), (601, 601));
    for row in (501..600).step_by(2) {
        (0..601).for_each(|column| cells.set(row, column, 1));
    }
    let solution = Solver::new().solve(
        "monkey".parse().unwrap(),
        &Board::from_cells(49, cells).unwrap().into(),
        Detail::Route,
        Limits::default().supervised_by(&Meter(0.into())),
    );
    assert_eq!(solution.unwrap().steps, None);
}

#[test]
fn a_jump_is_saved_for_the_end() {
    let cells = Cells::from_fn((5, 5), |row, column| u8::from(row >= 3 && column >= 3));
    assert_eq!(Checker::new("monkey").check(&Board::from_cells(1, cells).unwrap()), Some(6));
}

#[test]
fn a_blocked_goal_is_unsolvable_and_a_blocked_start_is_refused() {
    assert_eq!(Checker::new("monkey").check(&Board::new(1, 2, 1, &[0, 1]).unwrap()), None);
    assert!(Board::new(1, 2, 1, &[1, 0]).is_err());
}

#[test]
fn the_largest_board_fits_the_default_budget() {
    let board = Board::from_cells(1000, noise(&mut Rng::new(4, 0), (4096, 4096), 25)).unwrap();
    let solution = Solver::new()
        .solve("monkey".parse().unwrap(), &board.into(), Detail::Route, Limits::default())
        .unwrap();
    // No route is shorter than 8190 - 2 * 1000, and the solver has replayed this one.
    assert_eq!(solution.steps, Some(6190));
}
