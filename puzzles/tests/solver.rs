//! Limits, faults and grading, through the public interface.

use puzzled_puzzles::{
    Answers, Batch, Detail, FailureCode, Grader, Instance, Judge, Limits, Solver, Supervisor,
    Verdict, snakes,
};

fn long_track() -> (Judge, Instance) {
    ("snakes".parse().unwrap(), snakes::Board::new(1_000_000, []).unwrap().into())
}

struct Host(fn() -> bool);

impl Supervisor for Host {
    fn may_continue(&self, _: bool) -> bool {
        self.0()
    }

    fn may_hold(&self, _: usize) -> bool {
        true
    }
}

#[test]
fn a_stopped_search_is_a_failure_and_never_unsolvable() {
    let (judge, board) = long_track();
    let code = |limits| Solver::new().solve(judge, &board, Detail::Steps, limits).unwrap_err().code;
    assert_eq!(code(Limits::memory(1 << 20)), FailureCode::OutOfMemory);
    assert_eq!(code(Limits::default().supervised_by(&Host(|| false))), FailureCode::OutOfTime);
}

#[test]
fn a_panic_in_a_search_fails_that_board_alone() {
    let ((judge, long), short) =
        (long_track(), Instance::from(snakes::Board::new(100, []).unwrap()));
    let batch = Batch::new(judge, &[short.clone(), long, short]).unwrap();
    let host = Host(|| panic!("on purpose"));
    let answers = Solver::new().solve_batch(
        &batch,
        0..3,
        Detail::Route,
        Limits::default().supervised_by(&host),
    );
    assert_eq!(answers.steps, [17, Answers::FAILED, 17]);
    assert_eq!(answers.failures[0].code, FailureCode::Internal);
    assert!(answers.is_whole(true));
}

#[test]
fn a_board_of_another_puzzle_is_refused() {
    let failure = Solver::new()
        .solve("jelly".parse().unwrap(), &long_track().1, Detail::Steps, Limits::default())
        .unwrap_err();
    assert_eq!(failure.code, FailureCode::Invalid);
}

#[test]
fn each_kind_of_claim_gets_its_verdict() {
    let judge: Judge = "monkey".parse().unwrap();
    let board = judge.read(b"1\n3 3\n0 0 0\n0 1 0\n0 0 0\n").unwrap();
    let claims = [
        (Some("2"), None, Verdict::Optimal),
        (None, Some("RRD D"), Verdict::Optimal),
        (Some("2\r\n"), Some("d, rrd"), Verdict::Optimal),
        (Some("2\nR DDR\n"), None, Verdict::Optimal),
        (Some("2"), Some("R R D D"), Verdict::Longer),
        (None, Some("R D"), Verdict::Illegal),
        (None, Some("RRD D U"), Verdict::Illegal),
        (None, Some("RRD"), Verdict::StopsShort),
        (Some("2"), Some(""), Verdict::StopsShort),
        (Some("-1"), None, Verdict::Wrong),
        (Some("3"), Some("RRD D"), Verdict::Wrong),
        (Some("two"), None, Verdict::Unreadable),
        (Some("2"), Some("RD"), Verdict::Unreadable),
        (Some(""), Some(""), Verdict::Unreadable),
        (None, None, Verdict::Unreadable),
    ];
    for (answer, moves, verdict) in claims {
        assert_eq!(
            Grader::new(judge).grade(&board, Some(2), answer, moves).unwrap().verdict,
            verdict,
            "{answer:?} {moves:?}"
        );
    }
    let grade = Grader::new(judge).grade(&board, Some(2), None, Some("RRD LLD")).unwrap();
    assert_eq!((grade.illegal_move, &*grade.reason), (Some(2), "move 2: all K jumps are used up"));
}
