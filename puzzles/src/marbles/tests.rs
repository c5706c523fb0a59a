use super::Board;
use crate::base::budget::Limits;
use crate::registry::instance::Instance;
use crate::solve::solver::Solver;
use crate::spec::generate::Generate;
use crate::spec::search::Detail;
use crate::testing::{AWKWARD_SIDES, Checker, cases, variant};

#[test]
fn small_boards_match_the_reference_on_each_known_mistake() {
    let (mut capped, mut uncapped) = (Checker::new("13460"), Checker::new("15653"));
    let mut exposing = [0; 4];
    let mut lengths = [0; 12];
    for mut rng in cases(1, 6000) {
        let size = (rng.within(3..=10), rng.within(3..=10));
        let Some(board) = Board::random(&mut rng, variant::<Board>("marbles"), size) else {
            continue;
        };
        capped.check(&board);
        let steps = uncapped.check(&board);
        lengths[steps.map_or(0, |steps| steps.min(11) as usize)] += 1;
        let exposes = [
            board.fewest_tilts_if_both_may_drop() != steps,
            board.fewest_tilts_without_collisions() != steps,
            steps == Some(10),
            steps == Some(11),
        ];
        exposing
            .iter_mut()
            .zip(exposes)
            .for_each(|(count, exposes)| *count += usize::from(exposes));
    }
    // The lanes treat the first six tilts, the next four and any later ones in different ways.
    assert!(lengths.iter().all(|&count| count >= 3), "boards of each length: {lengths:?}");
    assert!(
        exposing.iter().all(|&count| count > 0),
        "boards that expose each mistake: {exposing:?}"
    );
}

#[test]
fn large_boards_match_the_reference() {
    let mut checker = Checker::new("15653");
    for mut rng in cases(2, 250) {
        let size = (rng.pick(&AWKWARD_SIDES[2..17]), rng.pick(&[3, 4, 10, 11, 20, 34]));
        let size = if rng.percent(50) { size } else { (size.1, size.0) };
        Board::random(&mut rng, variant::<Board>("marbles"), size)
            .inspect(|board| _ = checker.check(board));
    }
    checker.expect_both_outcomes();
}

#[test]
fn marbles_roll_the_whole_way_along_the_edges_of_the_largest_board() {
    let corners = [(1, 1), (1, 126), (126, 1), (126, 126)];
    let steps = [0, 1, 2, 3].map(|turn| {
        let symbol = |at: usize| match corners.iter().position(|&cell| cell == (at / 128, at % 128))
        {
            Some(corner) => b"ORB."[(corner + turn) % 4],
            None if [at / 128, at % 128].iter().any(|side| [0, 127].contains(side)) => b'#',
            None => b'.',
        };
        let cells: Vec<u8> = (0..128 * 128).map(symbol).collect();
        Checker::new("15653").check(&Board::new(128, 128, &cells).unwrap())
    });
    assert!(steps.iter().any(Option::is_some));
}

#[test]
fn blue_following_red_into_the_hole_loses() {
    assert_eq!(Checker::new("marbles").check(&Board::new(3, 5, b"######ORB######").unwrap()), None);
}

#[test]
fn a_stopped_search_leaves_no_trace_in_the_next() {
    let judge = "15653".parse().unwrap();
    let (mut used, mut stopped) = (Solver::new(), 0);
    for mut rng in cases(3, 30) {
        let board: Instance =
            Board::random(&mut rng, variant::<Board>("15653"), (40, 40)).unwrap().into();
        stopped += usize::from(
            used.solve(
                judge,
                &board,
                Detail::Route,
                Limits::memory((38 * 38 * 38 * 38 / 8) + 9000),
            )
            .is_err(),
        );
        let solve =
            |solver: &mut Solver| solver.solve(judge, &board, Detail::Route, Limits::default());
        assert_eq!(solve(&mut used), solve(&mut Solver::new()));
    }
    assert!(stopped > 0);
}
