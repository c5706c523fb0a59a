//! Faults that lie outside a program's search, and so show on any board.

use super::answer::Place;
use super::debug_output;
use super::session::{Attempt, Explanation, Session};
use crate::exit::Outcome;
use crate::program::{Code, Judged, Runner, SPACING, Trial, Verdict};

fn fault(name: &'static str, message: impl Into<String>) -> Explanation {
    Explanation { kind: "setup", name: Some(name), message: message.into() }
}

pub fn missing_main(runner: &Runner) -> Option<Explanation> {
    let wanted = if runner.judge.name().starts_with("leetcode") {
        "A function is called only if it is `snakesAndLadders`, in Python, C++, Java, Kotlin or \
         JavaScript."
    } else {
        "This judge wants a whole program, which reads standard input and prints the answer. Only \
         leetcode-909 calls a function."
    };
    let message = format!("The source only defines functions, and nothing calls them. {wanted}");
    runner.built.lacks_main.then(|| fault("no-main", message))
}

pub fn other_layout(runner: &Runner) -> Option<Explanation> {
    runner.layout_note().map(|note| fault("other-layout", note))
}

/// Why a failing run took nothing from its standard input, if that is so.
pub fn unread_input(
    runner: &Runner,
    trial: &Trial,
    judged: &Judged,
) -> Outcome<Option<Explanation>> {
    if judged.has_read_input || runner.reads_input(trial)? {
        return Ok(None);
    }
    let code = runner.program.source().map(|source| source.files[0].code());
    let cause = match (code.as_ref().and_then(Code::named_input_file), judged.verdict) {
        (Some(file), _) => &format!("Its source names {file}, which a judge does not provide."),
        (_, Verdict::RuntimeError) => "It ends with an error before it gets that far.",
        (_, Verdict::WrongAnswer) => "It may read a file, or have a sample in its source.",
        _ => "It passes a limit before it gets that far.",
    };
    let message = format!("The program never read its standard input, where the board is. {cause}");
    Ok(missing_main(runner).or(Some(fault("input-never-read", message))))
}

pub(super) fn diagnose(session: &mut Session, failing: &Attempt) -> Outcome<Option<Explanation>> {
    let Attempt { trial, judged } = failing;
    // A program that has passed does read its input, even if one run was stopped before it could.
    if (judged.has_ended_wrongly() || session.passes.is_empty())
        && let Some(fault) = unread_input(session.runner, trial, judged)?
    {
        return Ok(Some(fault));
    } else if judged.verdict != Verdict::WrongAnswer {
        return Ok(None);
    } else if judged.reason.starts_with(SPACING) {
        let message = "The answer is right, but not its spacing. Print each answer alone on its \
            line, with no blank line or space before it.";
        return Ok(Some(fault("wrong-spacing", message)));
    }
    session.answer_place = debug_output::answer_place(session, failing)?;
    let Some(place) = session.answer_place else { return Ok(None) };
    let order = if place == Place::First { "after" } else { "before" };
    let message = format!(
        "The program prints other text {order} its answer, such as debug output or a prompt. \
         Remove it, or print it to standard error."
    );
    Ok(Some(fault("debug-output", message)))
}
