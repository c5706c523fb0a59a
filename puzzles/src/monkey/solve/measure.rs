//! Measures the thresholds of the choice of method again. [`Thresholds`] has the command.

use super::strategy::{self, Scratch, Thresholds};
use crate::base::budget::{Budget, Limits};
use crate::base::vector::Kernels;
use crate::monkey::Board;
use crate::read::{Item, Reader};
use crate::registry::judge::Judge;
use crate::spec::search::{Detail, Query};
use std::time::Instant;

const ROUNDS: usize = 5;

/// The seconds that the boards take, and their answers.
fn solve_all(
    boards: &[Board],
    thresholds: &Thresholds,
    scratch: &mut Scratch,
) -> (f64, Vec<Option<u32>>) {
    let mut answers = Vec::with_capacity(boards.len());
    let mut route = Vec::new();
    let start = Instant::now();
    with_vector!(Kernels::default(), vector => for board in boards {
        let budget = &mut Budget::new(Limits::default());
        route.clear();
        let query = Query { detail: Detail::Steps, cap: u32::MAX, budget, route: &mut route };
        answers.push(strategy::search(vector, board, thresholds, scratch, query).unwrap());
    });
    (start.elapsed().as_secs_f64(), answers)
}

#[test]
#[ignore = "a measurement, on the boards of the file that PUZZLE_BOARDS names"]
fn measure_thresholds() {
    let path = std::env::var("PUZZLE_BOARDS").expect("PUZZLE_BOARDS must name a file of boards");
    let text = std::fs::read(path).unwrap();
    let judge: Judge = "monkey".parse().unwrap();
    let mut boards = Vec::new();
    for item in Reader::new(judge, &text[..]) {
        let Item::Boards(batch) = item else { panic!("not a board: {item:?}") };
        boards.extend(batch.instances().map(|board| judge.board::<Board>(&board).unwrap().clone()));
    }
    let mut scratch = Scratch::default();
    let (_, expected) = solve_all(&boards, &Thresholds::MEASURED, &mut scratch);

    println!("The time with one threshold changed, divided by the time with none changed:");
    println!("{:28} {:>9} {:>7} {:>7}", "threshold", "value", "halved", "doubled");
    let mut measured = Thresholds::MEASURED;
    for (index, (name, &mut value)) in measured.each_mut().into_iter().enumerate() {
        let mut best = [f64::MAX; 3];
        for _ in 0..ROUNDS {
            for (best, value) in best.iter_mut().zip([value, value.div_ceil(2), value * 2]) {
                let mut thresholds = Thresholds::MEASURED;
                *thresholds.each_mut()[index].1 = value;
                let (seconds, answers) = solve_all(&boards, &thresholds, &mut scratch);
                assert_eq!(answers, expected, "{name} = {value} changes an answer");
                *best = best.min(seconds);
            }
        }
        println!("{name:28} {value:9} {:7.2} {:7.2}", best[1] / best[0], best[2] / best[0]);
    }
}
