use super::Board;
use crate::base::rng::Rng;
use crate::spec::generate::Generate;
use crate::testing::{AWKWARD_SIDES, Checker, cases, check_batch, variant};
use crate::{Instance, Item, Judge, Kernels, Reader};

#[test]
fn every_tiny_board_matches_the_reference() {
    let mut checker = Checker::new("jelly");
    for (side, values) in [(1, 1), (2, 4), (3, 3)] {
        for code in 0..i64::pow(values, side * side - 1) {
            let cells: Vec<i64> =
                (0..side * side).map(|at| code / values.pow(at) % values).collect();
            checker.check(&Board::new(side, &cells).unwrap());
        }
    }
    checker.expect_both_outcomes();
}

#[test]
fn random_boards_match_the_reference() {
    let mut checker = Checker::new("jelly");
    for mut rng in cases(1, 600) {
        let side = rng.pick(&AWKWARD_SIDES[1..]);
        let mut cells =
            Board::random(&mut rng, variant::<Board>("jelly"), (side, side)).unwrap().cells();
        if rng.percent(30) {
            let at = rng.below(cells.len());
            cells[at] = rng.pick(&[127, 128, 199, 200, 255, 256, 257, 65_537, u32::MAX.into()]);
        }
        checker.check(&Board::new(side as u32, &cells).unwrap());
    }
    checker.expect_both_outcomes();
}

#[test]
fn short_jumps_on_large_boards_match_the_reference() {
    let mut checker = Checker::new("jelly");
    for mut rng in cases(3, 300) {
        let side = rng.pick(&[23, 24, 25, 32, 33, 63, 64, 65, 71, 100, 127, 128, 129]);
        let longest = rng.pick(&[1, 2, 3, 7, 8, 9, 16, 17, 23, 24, 25]);
        let dead_ends = rng.pick(&[0, 10, 25, 35]);
        let far = rng.pick(&[199, 199, 257]);
        let cell = |_| {
            let dead_end = rng.pick(&[0, 0, side, far]);
            (if rng.percent(dead_ends) { dead_end } else { rng.within(1..=longest) }) as i64
        };
        let cells: Vec<i64> = (0..side * side).map(cell).collect();
        checker.check(&Board::new(side as u32, &cells).unwrap());
    }
    checker.expect_both_outcomes();
}

#[test]
fn a_batch_of_mixed_sides_matches_the_reference() {
    let mut rng = Rng::new(4, 0);
    let mut board = |_| {
        let side = if rng.percent(2) { rng.pick(&[1, 4]) } else { rng.within(2..=3) };
        let cells: Vec<i64> =
            (0..side * side).map(|_| rng.pick(&[0, 1, 1, 1, 1, 2, 2, 3, 129, 130])).collect();
        Board::new(side as u32, &cells).unwrap()
    };
    let boards: Vec<Board> = (0..3000).map(&mut board).collect();
    check_batch("jelly", &boards);
}

#[test]
fn a_long_run_of_tiny_boards_is_read_as_it_was_written() {
    let judge: Judge = "jelly".parse().unwrap();
    for mut rng in cases(5, 200) {
        let (usual, odd_percent) = (rng.within(2..=3), rng.pick(&[0, 1, 30]));
        let mut board = |_| {
            let side = if rng.percent(2) { rng.within(2..=4) } else { usual };
            let mut cells: Vec<i64> = (0..side * side).map(|_| rng.below(128) as i64).collect();
            if rng.percent(odd_percent) {
                cells[0] = rng.pick(&[128, 199, 200, 202]);
            }
            Board::new(side as u32, &cells).unwrap().into()
        };
        let boards: Vec<Instance> = (0..100).map(&mut board).collect();
        let text = judge.input(&boards).unwrap();
        for kernels in Kernels::available() {
            let read = Reader::new(judge, text.as_bytes()).with_kernels(kernels).flat_map(|item| {
                let Item::Boards(batch) = item else { panic!("{item:?}") };
                batch.instances().collect::<Vec<_>>()
            });
            assert_eq!(read.collect::<Vec<_>>(), boards);
        }
    }
}

#[test]
fn jumps_longer_than_a_byte_are_exact() {
    let mut cells = vec![0; 300 * 300];
    (cells[0], cells[299]) = (299, 299);
    assert_eq!(Checker::new("jelly").check(&Board::new(300, &cells).unwrap()), Some(2));
}

#[test]
fn a_zero_at_the_start_and_countless_dead_routes_both_end() {
    let mut checker = Checker::new("jelly");
    assert_eq!(checker.check(&Board::new(2, &[0, 1, 1, -1]).unwrap()), None);
    let hardest = Board::hardest(&mut cases(2, 1).next().unwrap(), variant::<Board>("jelly"));
    let steps: Vec<_> = hardest.iter().flatten().map(|board| checker.check(board)).collect();
    assert_eq!(steps, [None, None, Some(126), None]);
}
