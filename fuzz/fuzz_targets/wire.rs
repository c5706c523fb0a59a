//! The fast codec agrees with prost on any request, no pack makes the conversion panic, and a board
//! that is accepted survives the way back and can be solved.
//! The first byte picks the judge for reading the rest as a pack.
#![no_main]

#[allow(dead_code, reason = "the daemon uses the rest")]
#[path = "../../server/src/codec/mod.rs"]
mod codec;
#[path = "../../server/src/codec/tests/reference.rs"]
mod reference;

use libfuzzer_sys::fuzz_target;
use prost::Message;
use puzzled_puzzles::{
    Batch, Detail, FailureCode, Grader, Instance, Judge, Limits, Solver, Verdict,
};
use puzzled_wire::v1;
use reference::check_against_prost;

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
                Grader::new(judge)
                    .grade(board, solution.steps, None, Some(&moves.notation_for(judge)))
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
    let moves = v1::VerifyRequest::decode(bytes).ok().and_then(|claim| claim.moves);
    for (judge, board) in check_against_prost(bytes) {
        exercise(judge, &board, moves.as_ref());
    }
});
