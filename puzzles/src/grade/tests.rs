use super::grader::Grader;
use super::verdict::Verdict::{self, *};
use crate::base::budget::Limits;
use crate::registry::batch::Batch;
use crate::registry::judge::Judge;
use crate::solve::Solver;
use crate::spec::search::Detail;

/// `RD` is its shortest route.
const MARBLES: &[u8] = b"5 6\n######\n#R.#B#\n#..###\n##O###\n######\n";

fn judge(name: &str) -> Judge {
    name.parse().unwrap()
}

#[test]
fn a_result_without_steps_still_grades_a_route_by_its_length() {
    let judge = judge("jelly");
    let board = judge.read(b"4\n1 2 1 3\n1 1 1 1\n1 1 1 1\n1 1 1 -1\n").unwrap();
    let fewest = Solver::new().solve(judge, &board, Detail::Answer, Limits::default()).unwrap();
    let verdict =
        |moves| Grader::new(judge).grade(&board, fewest.steps, None, Some(moves)).unwrap().verdict;
    assert_eq!([verdict("RRD"), verdict("DDDRRR"), verdict("")], [Optimal, Longer, Unreadable]);
}

#[test]
fn only_the_judges_way_holds_a_claim_to_its_format() {
    let judge = judge("15644");
    let board = judge.read(MARBLES).unwrap();
    let batch = Batch::new(judge, std::slice::from_ref(&board)).unwrap();
    let claims: [(Option<&str>, Option<&str>, Verdict, Verdict); 11] = [
        (Some("2\nRD\n"), None, Optimal, Optimal),
        (Some("\u{FEFF}2 \r\nRD\r\n\r\n"), None, Optimal, Optimal),
        (Some("2"), Some("RD"), Optimal, Optimal),
        (Some("2"), None, Optimal, Unreadable),
        (None, Some("RD"), Optimal, Unreadable),
        (Some("2\nr d"), None, Optimal, Unreadable),
        (Some("\n2\nRD"), None, Optimal, Unreadable),
        (Some("02"), None, Wrong, Wrong),
        (Some("2\nR"), None, StopsShort, StopsShort),
        (Some("2\nRD\ndone"), None, Unreadable, Wrong),
        (Some("2\nRD"), Some("R"), StopsShort, StopsShort),
    ];
    for (answer, moves, lenient, as_judge) in claims {
        for (is_strict, expected) in [(false, lenient), (true, as_judge)] {
            let grader = Grader::new(judge).as_judge(is_strict);
            let grade = grader.grade(&board, Some(2), answer, moves).unwrap();
            assert_eq!(grade.verdict, expected, "{answer:?} {moves:?} {is_strict}");
            assert_eq!(grader.grade_in(&batch, 0, Some(2), answer, moves).unwrap(), grade);
        }
    }
}

#[test]
fn each_case_of_an_output_gets_its_own_grade() {
    let judge = judge("hackerrank-snakes");
    let board = judge.read(b"1\n1\n7 99\n1\n50 3\n").unwrap();
    let verdicts = |output| {
        let grades = Grader::new(judge).grade_output([(&board, Some(2)); 3], output).unwrap();
        grades.iter().map(|grade| grade.verdict).collect::<Vec<_>>()
    };
    assert_eq!(verdicts("2\n3\n2\n"), [Optimal, Wrong, Optimal]);
    assert_eq!(verdicts("2\n"), [Optimal, Unreadable, Unreadable]);
    assert_eq!(verdicts("2\n2\n2\n2\n"), [Optimal, Optimal, Wrong]);
}

#[test]
fn another_puzzles_board_is_an_error() {
    let board = judge("marbles").read(MARBLES).unwrap();
    let batch = Batch::new(judge("marbles"), std::slice::from_ref(&board)).unwrap();
    let grader = Grader::new(judge("monkey"));
    assert!(grader.grade(&board, Some(2), Some("2"), None).is_err());
    assert!(grader.grade_in(&batch, 0, Some(2), Some("2"), None).is_err());
}
