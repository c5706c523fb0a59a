//! The fast codec agrees with prost on any request, no pack makes the conversion panic, and a board
//! that is accepted survives the way back and can be solved.
//! The first byte picks the judge for reading the rest as a pack.
#![no_main]

use libfuzzer_sys::fuzz_target;
use puzzled_puzzles::{Batch, Detail, FailureCode, Instance, Judge, Limits, Solver, Verdict};
use puzzled_wire::daemon::{Claim, check_against_prost, decode_moves};
use puzzled_wire::v1;

fn exercise(judge: Judge, board: &Instance, claim: Option<&v1::Moves>) {
    let Ok(batch) = Batch::new(judge, std::slice::from_ref(board)) else { return };
    assert_eq!(&v1::Instance::from(board).validate().unwrap().1, board);
    let (pack, count) = batch.pack(0, 1, usize::MAX);
    assert_eq!(
        Batch::unpack(judge, &pack, count).unwrap().instances().next().as_ref(),
        Some(board)
    );
    match Solver::new().solve(judge, board, Detail::Route, Limits::memory(1 << 18)) {
        Ok(solution) => {
            let grade = |moves: &v1::Moves| {
                judge
                    .grade(board, solution.steps, None, Some(&moves.notation(board)))
                    .unwrap()
                    .verdict
            };
            assert!(
                solution
                    .route
                    .as_ref()
                    .is_none_or(|route| grade(&route.into()) == Verdict::Optimal)
            );
            claim.map(grade);
        }
        Err(failure) => assert_eq!(failure.code, FailureCode::OutOfMemory),
    }
}

fuzz_target!(|data: &[u8]| {
    let [choice, bytes @ ..] = data else { return };
    let judge = Judge::all().nth(usize::from(*choice) % Judge::all().count()).unwrap();
    if let Ok(batch) = Batch::unpack(judge, bytes, 1) {
        batch.instances().for_each(|board| exercise(judge, &board, None));
    }
    let moves = Claim::parse(bytes).ok().and_then(|claim| decode_moves(&claim.moves?).ok());
    for (judge, board) in check_against_prost(bytes) {
        exercise(judge, &board, moves.as_ref());
    }
});
