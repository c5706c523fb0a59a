//! Faults that lie outside a program's search, and so show on any board.

use super::answer::Place;
use super::debug_output;
use super::session::{Attempt, Explanation, Session};
use crate::exit::Outcome;
use crate::program::{Runner, Verdict};

fn fault(name: &'static str, message: impl Into<String>) -> Explanation {
    Explanation { kind: "setup", name: Some(name), message: message.into() }
}

pub fn missing_main(runner: &Runner) -> Option<Explanation> {
    let wanted = match runner.judge.puzzle() {
        _ if runner.judge.name().starts_with("leetcode") => {
            "A function is called only if it is `snakesAndLadders`, in Python, C++, Java, Kotlin or JavaScript."
        }
        "snakes" => {
            "This judge wants a whole program, which reads standard input and prints the answer. For LeetCode's function, name the puzzle as leetcode-909."
        }
        _ => "This judge wants a whole program, which reads standard input and prints the answer.",
    };
    let message = format!("The source only defines functions, and nothing calls them. {wanted}");
    runner.lacks_main().then(|| fault("no-main", message))
}

pub fn other_layout(runner: &Runner) -> Option<Explanation> {
    runner.layout_note().map(|note| fault("other-layout", note))
}

pub fn diagnose(session: &mut Session, failing: &Attempt) -> Outcome<Option<Explanation>> {
    let Attempt { trial, judged } = failing;
    let has_ended = matches!(judged.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    // A program that has passed does read its input, even if one run was stopped before it could.
    let may_ignore_input = !judged.has_read_input && (has_ended || session.passes.is_empty());
    if may_ignore_input && !session.runner.reads_input(trial)? {
        return Ok(Some(
            missing_main(session.runner)
                .unwrap_or_else(|| unread_input(session.runner, judged.verdict)),
        ));
    }
    if judged.verdict != Verdict::WrongAnswer {
        return Ok(None);
    }
    let expected = trial.expected(session.judge);
    if expected.split_whitespace().eq(judged.stdout.split_whitespace()) {
        let message = "The answer is right, but not its spacing. Print each answer alone on its line, with no blank line or space before it.";
        return Ok(Some(fault("wrong-spacing", message)));
    }
    session.answer_place = debug_output::answer_place(session, failing)?;
    Ok(session.answer_place.map(|place| {
        let order = if place == Place::First { "after" } else { "before" };
        fault("debug-output", format!("The program prints other text {order} its answer, such as debug output or a prompt. Remove it, or print it to standard error."))
    }))
}

fn unread_input(runner: &Runner, verdict: Verdict) -> Explanation {
    let cause = match runner.named_input_file() {
        Some(file) => format!("Its source names the file {file}, which a judge does not provide."),
        None if verdict == Verdict::RuntimeError => {
            "It ends with an error before it gets that far.".into()
        }
        None if verdict == Verdict::WrongAnswer => {
            "It may be reading a file, or a sample that is written into its source.".into()
        }
        None => "It passes a limit before it gets that far.".into(),
    };
    fault(
        "input-never-read",
        format!("The program never read its standard input, where the board is. {cause}"),
    )
}
