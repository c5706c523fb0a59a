use super::attempt::Attempt;
use super::flood::reduction::{Reduction, reduce};
use super::flood::{self, Reach, Visits};
use super::labels::{Allowance, keep_all};
use super::strategy::{self, Scratch};
use super::{sweep, wavefront};
use crate::base::budget::{Budget, Limits, Stop, Supervisor};
use crate::base::rng::Rng;
use crate::base::vector::Vector;
use crate::monkey::generate::{maze, noise, serpentine};
use crate::monkey::{Board, Move};
use crate::solve::solver::Solver;
use crate::spec::cells::Cells;
use crate::spec::generate::Size;
use crate::spec::positions::{Queue, explore};
use crate::spec::route;
use crate::spec::rules::Rules;
use crate::spec::search::{Detail, Query, Search};
use crate::testing::{AWKWARD_SIDES, Checker, all_kernels, cases, fewest_moves};
use std::collections::HashMap;

/// An open field, and below it a long corridor beside a shortcut of `stones` jumps.
fn field_and_shortcut(side: usize, stones: usize) -> Cells<u8> {
    let top = side - 2 * stones;
    let corridor = serpentine((side - top, side - 5), 1, 2);
    Cells::from_fn((side, side), |row, column| {
        let Some(row) = row.checked_sub(top) else { return 0 };
        let is_stone = row % 2 == 1 && column == side - 2 + row / 2 % 2;
        let is_corridor = match row.checked_sub(2) {
            Some(row) => column < side - 5 && corridor.at(row, column) == 0,
            None => column == 0,
        };
        u8::from(!(is_stone || is_corridor || top + row + 1 == side))
    })
}

fn any_board(rng: &mut Rng, size: Size, jumps: &[u32]) -> Board {
    let (gap, thickness, walls) =
        (rng.within(1..=3), rng.within(1..=2), rng.pick(&[0, 10, 25, 35, 40, 45, 50, 65]));
    let mut cells = match rng.below(8) {
        0 => serpentine(size, gap, thickness),
        1 => serpentine((size.1, size.0), gap, thickness).transposed(),
        2 | 3 => maze(rng, size),
        4 if size.0 == size.1 && size.0 > 8 => {
            field_and_shortcut(size.0, rng.within(1..=(size.0 / 2 - 1).min(8)))
        }
        _ => noise(rng, size, walls),
    };
    for _ in 0..rng.below(4) {
        let at = rng.below(cells.values.len());
        cells.values[at] ^= 1;
    }
    Board::from_cells(rng.pick(jumps), cells).unwrap()
}

#[derive(Clone, Copy, Debug)]
enum Method {
    Wavefront,
    Flood,
    Sweep,
    Labels,
    /// With so few labels kept that the route is found through many checkpoints.
    Checkpoints,
    Lagrange,
    /// The wavefront on bit sets, where the kernels have it.
    Bits,
}

const METHODS: [Method; 7] = [
    Method::Wavefront,
    Method::Flood,
    Method::Sweep,
    Method::Labels,
    Method::Checkpoints,
    Method::Lagrange,
    Method::Bits,
];

/// Runs one method, also on a board that it would not be chosen for.
fn run<V: Vector>(
    vector: V,
    method: Method,
    board: &Board,
    scratch: &mut Scratch,
    rng: &mut Rng,
    mut query: Query<Move>,
) -> Result<Attempt, Stop> {
    let few_labels = board.cell_count() / rng.pick(&[1, 4]) + rng.within(1..=20);
    let kept_labels = rng.pick(&[few_labels, usize::MAX]);
    match method {
        Method::Wavefront => {
            wavefront::search(vector, board, &mut scratch.wavefront, |_, _| false, &mut query)
        }
        Method::Flood => {
            let reach = flood::reach(board, Visits::UNLIMITED, &mut scratch.flood, query.budget)?;
            Ok(if reach == Reach::NoRoute { Attempt::Answered(None) } else { Attempt::GaveUp })
        }
        Method::Sweep => {
            sweep::search(vector, board, &mut scratch.sweep, 20, |_, _, _| false, &mut query)
        }
        Method::Labels | Method::Checkpoints => {
            let kept = if matches!(method, Method::Labels) { usize::MAX } else { few_labels };
            scratch.labels.begin(board, query.budget)?;
            scratch.labels.kept_labels = kept;
            scratch.labels.resume(board, &mut { Allowance::UNLIMITED }, &mut keep_all, &mut query)
        }
        Method::Lagrange => {
            scratch.labels.begin(board, query.budget)?;
            scratch.labels.kept_labels = kept_labels;
            let reach = rng.pick(&[Reach::Unknown, Reach::Goal(1)]);
            strategy::search_by_relaxation(board, reach, scratch, &mut query).map(Attempt::Answered)
        }
        // It finds no route, and no jump fits one column.
        Method::Bits if query.detail == Detail::Route || board.width() == 1 => Ok(Attempt::GaveUp),
        Method::Bits => {
            Ok(wavefront::search_on_bits(vector, board).map_or(Attempt::GaveUp, Attempt::Answered))
        }
    }
}

/// Holds the solver, and each method on its own, to the reference.
fn check_boards(boards: impl Iterator<Item = Board>) {
    let mut checker = Checker::new("monkey");
    let mut scratch = Scratch::default();
    let mut rng = Rng::new(9, 0);
    let mut answered = [0; METHODS.len()];
    for board in boards {
        let expected = checker.check(&board);
        if board.cell_count() == 1 {
            continue;
        }
        for method in METHODS {
            let kernels = rng.pick(&all_kernels());
            let detail = rng.pick(&[Detail::Route, Detail::Route, Detail::Steps]);
            let mut moves = Vec::new();
            let budget = &mut Budget::new(Limits::default());
            let query = Query { detail, cap: u32::MAX, budget, route: &mut moves };
            let attempt = with_vector!(kernels, vector => run(vector, method, &board, &mut scratch, &mut rng, query));
            let attempt =
                attempt.unwrap_or_else(|stop| panic!("{stop:?}: {method:?} on {board:?}"));
            let Attempt::Answered(steps) = attempt else { continue };
            assert_eq!(steps, expected, "{method:?} on {board:?}");
            if let (Some(steps), Detail::Route) = (steps, detail) {
                assert_eq!(moves.len(), steps as usize, "{method:?} on {board:?}");
                assert!(route::solves(&board, &moves), "{method:?} on {board:?}");
            }
            answered[method as usize] += 1;
        }
    }
    checker.expect_both_outcomes();
    // Not every processor has the last.
    let expected = &answered[..Method::Bits as usize];
    assert!(expected.iter().all(|&count| count > 0), "answers by each method: {answered:?}");
}

#[test]
fn small_boards_match_the_reference() {
    let boards: Vec<_> = cases(1, 4000)
        .map(|mut rng| {
            let size = (rng.within(1..=12), rng.within(1..=12));
            any_board(&mut rng, size, &[0, 1, 1, 2, 3, 5, 30])
        })
        .collect();
    // Some of these expose a search that marks cells without regard to the jumps left.
    assert!(
        boards
            .iter()
            .any(|board| board.fewest_moves_if_visited_ignores_jumps() != fewest_moves(board))
    );
    check_boards(boards.into_iter());
}

#[test]
fn awkward_sizes_match_the_reference() {
    check_boards(cases(2, 200).map(|mut rng| {
        let size = (rng.pick(&AWKWARD_SIDES), rng.pick(&AWKWARD_SIDES));
        any_board(&mut rng, size, &[0, 1, 2, 3, 4, 6, 9, 14, 30])
    }));
}

#[test]
fn boards_that_about_fill_a_vector_of_bits_match_the_reference() {
    check_boards(cases(13, 600).map(|mut rng| {
        let columns = rng.pick(&[2, 6, 14, 20, 28, 29, 30]);
        let rows = 514 / (columns + 2) + rng.below(3) - 1;
        any_board(&mut rng, (rows, columns), &[0, 1, 2, 5, 13, 24, 25, 26, 1000])
    }));
}

#[test]
fn shortcuts_that_need_about_k_jumps_match_the_reference() {
    check_boards(cases(10, 300).map(|mut rng| {
        let side = rng.within(20..=50);
        let stones = rng.within(2..=9);
        // With two shortcuts, K jumps are enough for either, and perhaps not for both.
        let shortcuts = rng.within(1..=2);
        let one = field_and_shortcut(side, stones);
        let mut cells =
            Cells::from_fn((side + (shortcuts - 1) * 2 * stones, side), |row, column| {
                one.at(if row < side { row } else { row - 2 * stones }, column)
            });
        for _ in 0..rng.below(12) {
            let at = rng.below(cells.values.len());
            cells.values[at] ^= 1;
        }
        let cells = if rng.percent(50) { cells.transposed() } else { cells };
        Board::from_cells((shortcuts * stones + rng.below(4)).saturating_sub(3) as u32, cells)
            .unwrap()
    }));
}

/// The fewest jumps, if at most K, from `origin` to each cell.
fn fewest_jumps_from(board: &Board, origin: (usize, usize)) -> HashMap<(usize, usize), u32> {
    let mut fewest = HashMap::from([(origin, 0)]);
    let mut queue = std::collections::VecDeque::from([(origin.0, origin.1, 0)]);
    while let Some(state) = queue.pop_front() {
        for next in Board::MOVES.iter().filter_map(|&(step, _)| board.play(state, step).ok()) {
            if fewest.get(&(next.0, next.1)).is_none_or(|&known| next.2 < known) {
                fewest.insert((next.0, next.1), next.2);
                queue.push_back(next);
            }
        }
    }
    fewest
}

#[test]
fn distances_and_reached_cells_match_a_search_over_the_rules() {
    for mut rng in cases(14, 400) {
        let size = (rng.pick(&[1, 2, 5, 9, 30]), rng.pick(&[1, 3, 9, 20, 65]));
        let mut board = any_board(&mut rng, size, &[0, 1, 2, 3, 5, 30, u32::MAX]);
        if board.cell_count() > 1 && rng.percent(10) {
            let mut cells = board.cells();
            cells[size.0 * size.1 - 1] = 1;
            board = Board::new(board.most_jumps, board.width(), board.height(), &cells).unwrap();
        }
        let budget = &mut Budget::new(Limits::default());
        let mut state = board.start();
        for _ in 0..6 {
            let states: Vec<_> = board.successors(state).map(|(_, next)| next).collect();
            let visit = |state, queue: &mut Queue<Board>| {
                queue.push_successors(state);
                board.is_goal(state)
            };
            let plain = |&start| explore(&board, start, budget, visit);
            let expected: Result<Vec<_>, _> = states.iter().map(plain).collect();
            assert_eq!(board.distances(&states, budget), expected, "{state:?} on {board:?}");
            state = states.get(rng.below(states.len())).copied().unwrap_or(state);
        }
        let reached = fewest_jumps_from(&board, (0, 0));
        let expected = Cells::from_fn(size, |row, column| {
            reached.contains_key(&(row, column)) || !board.free.get(row, column)
        });
        assert_eq!(flood::reached_cells(&board, budget), Ok(expected.values), "{board:?}");
    }
}

#[test]
fn the_reduction_keeps_just_the_cells_that_a_route_can_use() {
    let mut scratch = flood::Scratch::default();
    let mut reduced = 0;
    for mut rng in cases(11, 600) {
        let size = (rng.pick(&[2, 5, 9, 20]), rng.pick(&[3, 9, 20, 64, 65, 130]));
        let board = any_board(&mut rng, size, &[1, 2, 3, 5, 8, 14]);
        let goal = (size.0 - 1, size.1 - 1);
        let (from_start, to_goal) =
            (fewest_jumps_from(&board, (0, 0)), fewest_jumps_from(&board, goal));
        let is_useful = |cell: &(usize, usize)| match (from_start.get(cell), to_goal.get(cell)) {
            (Some(before), Some(after)) => before + after <= board.useful_jumps() as u32,
            _ => false,
        };
        let budget = &mut Budget::new(Limits::default());
        match reduce(&board, Visits::UNLIMITED, &mut scratch, budget).unwrap() {
            Reduction::NoRoute => assert!(!is_useful(&goal), "{board:?}"),
            Reduction::Unchanged => assert!(is_useful(&goal) && from_start.keys().all(is_useful)),
            Reduction::Smaller(smaller) => {
                let expected =
                    Cells::from_fn(size, |row, column| u8::from(!is_useful(&(row, column))));
                assert_eq!(smaller.cells(), expected.values, "{board:?}");
                reduced += 1;
            }
        }
    }
    assert!(reduced >= 10, "only {reduced} boards lost cells");
}

/// Stops a search after so many polls, each of which stands for 65,536 cells of work.
struct WorkLimit(std::cell::Cell<u32>);

impl Supervisor for WorkLimit {
    fn may_continue(&self, _: bool) -> bool {
        self.0.set(self.0.get().saturating_sub(1));
        self.0.get() > 0
    }

    fn may_hold(&self, _: usize) -> bool {
        true
    }
}

fn solve_within(polls: u32, board: Board) -> Option<u32> {
    let limit = WorkLimit(polls.into());
    let limits = Limits::default().supervised_by(&limit);
    Solver::new()
        .solve("monkey".parse().unwrap(), &board.into(), Detail::Route, limits)
        .unwrap()
        .steps
}

#[test]
fn a_shortcut_that_needs_too_many_jumps_takes_few_passes() {
    // Searching the field by labels would take some 150 polls.
    let solve =
        |jumps| solve_within(40, Board::from_cells(jumps, field_and_shortcut(500, 53)).unwrap());
    assert!(solve(50) > Some(15_000));
    assert!(solve(53) < Some(1000));
}

#[test]
fn checkpoints_bound_the_memory_of_a_route() {
    let board = Board::from_cells(40, noise(&mut Rng::new(12, 0), (300, 300), 0)).unwrap();
    let search = |kept_labels| {
        let mut labels = Scratch::default().labels;
        let mut moves = Vec::new();
        let budget = &mut Budget::new(Limits::memory(3 << 20));
        labels.begin(&board, budget)?;
        labels.kept_labels = kept_labels;
        let mut query = Query { detail: Detail::Route, cap: u32::MAX, budget, route: &mut moves };
        labels.resume(&board, &mut { Allowance::UNLIMITED }, &mut keep_all, &mut query)?;
        assert!(route::solves(&board, &moves));
        Ok(moves.len())
    };
    assert_eq!(search(usize::MAX), Err(Stop::OwnMemory));
    assert_eq!(search(100_000), Ok(598 - 2 * 40));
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
    for mut rng in cases(3, 15) {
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
        assert_eq!(solution.unwrap().steps, fewest_moves(&board));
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
    let mut cells = maze(&mut Rng::new(8, 0), (601, 601));
    for row in (501..600).step_by(2) {
        (0..601).for_each(|column| cells.set(row, column, 1));
    }
    // The board has about 180,000 free cells.
    assert_eq!(solve_within(60, Board::from_cells(49, cells).unwrap()), None);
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
