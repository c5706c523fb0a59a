//! Faults that lie outside a program's search, and so show on any board.

use super::session::{Explanation, Failing, Session};
use crate::exit::Outcome;
use crate::program::{Runner, Verdict};
use puzzled_puzzles::{Judge, Trials};

/// The boards on which extra output is looked for.
const SAMPLE_BOARDS: usize = 12;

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

pub fn other_layout(session: &Session) -> Option<Explanation> {
    session.layout_note.map(|note| fault("other-layout", note))
}

pub fn diagnose(session: &mut Session, failing: &Failing) -> Outcome<Option<Explanation>> {
    let Failing { trial, judged } = failing;
    let has_ended = matches!(judged.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
    // A program that has passed does read its input, even if one run was stopped before it could.
    let may_ignore_input = !judged.has_read_input && (has_ended || session.tally.boards == 0);
    if may_ignore_input && !session.runner.reads_input(trial)? {
        return Ok(Some(
            missing_main(session.runner)
                .unwrap_or_else(|| unread_input(session.runner, judged.verdict)),
        ));
    }
    if judged.verdict != Verdict::WrongAnswer {
        return Ok(None);
    }
    let expected = trial.expected(session.options.judge);
    if expected.split_whitespace().eq(judged.stdout.split_whitespace()) {
        let message = "The answer is right, but not its spacing. Print each answer alone on its line, with no blank line or space before it.";
        return Ok(Some(fault("wrong-spacing", message)));
    }
    debug_output(session, failing)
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

/// Where the answer is in an output that has more than the answer.
#[derive(Clone, Copy)]
enum Place {
    First,
    Last,
}

impl Place {
    /// The other words of the output, if the answer is in this place. A route may be any word.
    fn other_words<'a>(
        self,
        judge: Judge,
        expected: &str,
        output: &'a str,
    ) -> Option<Vec<&'a str>> {
        let expected: Vec<_> = expected.split_whitespace().collect();
        // A prompt or a label may touch the answer, as in `moves=4`.
        let is_separator = |symbol: char| symbol.is_whitespace() || ":=>".contains(symbol);
        let words: Vec<_> = output.split(is_separator).filter(|word| !word.is_empty()).collect();
        let extra = words.len().checked_sub(expected.len())?;
        let (answer, others) = match self {
            Self::First => words.split_at(expected.len()),
            Self::Last => (&words[extra..], &words[..extra]),
        };
        let compared = if judge.prints_route() { 1 } else { expected.len() };
        (answer[..compared] == expected[..compared]).then(|| others.to_vec())
    }
}

/// Output besides the answer, on boards of all kinds.
fn debug_output(session: &mut Session, failing: &Failing) -> Outcome<Option<Explanation>> {
    let judge = session.options.judge;
    let expected = failing.trial.expected(judge);
    let has_extra = |place: &Place| {
        place
            .other_words(judge, &expected, &failing.judged.stdout)
            .is_some_and(|words| !words.is_empty())
    };
    let places: Vec<Place> = [Place::Last, Place::First].into_iter().filter(has_extra).collect();
    if places.is_empty() {
        return Ok(None);
    }
    let mut outputs = Vec::new();
    for board in Trials::new(judge, session.options.seed, 400).step_by(7).take(SAMPLE_BOARDS) {
        let trial = session.trial(vec![board])?;
        let judged = session.runner.run_warm(&trial, session.short_time_limit())?;
        outputs.push((trial.expected(judge), judged.stdout));
    }
    let is_answer = |word: &&str| {
        [None, Some(0), word.parse().ok()].iter().any(|&steps| judge.answer(steps) == *word)
    };
    let explains = |place: &Place| {
        let extras: Vec<_> = outputs
            .iter()
            .filter_map(|(expected, output)| place.other_words(judge, expected, output))
            .collect();
        // A second answer on some boards comes from a search that goes on when it should stop.
        let is_debugging =
            extras.iter().all(|words| !words.is_empty()) || !extras.iter().flatten().all(is_answer);
        // The search may have a fault as well, and so not every answer need be right.
        4 * extras.len() >= 3 * outputs.len() && is_debugging
    };
    Ok(places.into_iter().find(explains).map(|place| {
        let order = match place {
            Place::First => "after",
            Place::Last => "before",
        };
        fault("debug-output", format!("The program prints other text {order} its answer, such as debug output or a prompt. Remove it, or print it to standard error."))
    }))
}
