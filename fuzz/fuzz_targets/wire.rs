//! No request or pack makes the conversion panic, and a board that it accepts survives the way
//! back and can be solved. The first byte picks the judge for reading the rest as a pack.
#![no_main]

use libfuzzer_sys::fuzz_target;
use puzzled_puzzles::{Batch, Detail, FailureCode, Instance, Judge, Limits, Solver, Verdict};
use puzzled_wire::daemon::RawRequest;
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
    let request = RawRequest(bytes.to_vec().into());
    let claim = request.claim().ok().and_then(|claim| claim.route().ok()).flatten();
    for raw in request.split(16).map(|parts| parts.instances).unwrap_or_default() {
        if let Ok((judge, board)) = raw.decode().1.and_then(|instance| instance.validate()) {
            exercise(judge, &board, claim.as_ref());
        }
    }
});
