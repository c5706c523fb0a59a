//! The lines of a source that a failure points to.

mod edited;
mod edits;
mod names;
mod outline;
mod search;
mod switch;
#[cfg(test)]
mod tests;
mod tokens;

pub use search::Inquiry;

use crate::exit::Outcome;
use crate::program::{Finding, Judged, Runner, Trial, Verdict};
use crate::wording::printable;
use serde::Serialize;
use std::fmt;
use std::sync::OnceLock;
use std::time::Instant;

const MOST_WARNINGS: usize = 3;

#[derive(Serialize)]
pub struct Suspect {
    pub file: String,
    pub line: u32,
    /// `crash`, `sanitizer`, `warning` or `edit`.
    pub evidence: &'static str,
    pub message: String,
}

impl Suspect {
    fn new(evidence: &'static str, Finding { file, line, message }: Finding) -> Self {
        Self { file, line, evidence, message }
    }
}

impl fmt::Display for Suspect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, line, evidence, message } = self;
        write!(f, "{}:{line}: {evidence}: {}", printable(file), printable(message))
    }
}

#[derive(Default)]
pub struct Suspects {
    /// Best first.
    pub lines: Vec<Suspect>,
    /// Whether the search for an edit was cut short.
    pub is_out_of_time: bool,
}

/// What is interrupted or cannot be built gives no evidence.
pub fn find(inquiry: &Inquiry) -> Suspects {
    let Inquiry { runner, judged, deadline, .. } = *inquiry;
    let rerun = || sanitizer_report(runner, inquiry.failing.into_iter(), deadline).ok()?;
    let report = || judged.sanitizer.clone().map(|report| Suspect::new("sanitizer", report));
    // A build with sanitizers is slow, so the first edits are tried meanwhile.
    let stop = OnceLock::new();
    let symptom = || {
        let stop = stop.get_or_init(|| report().or_else(|| crash(runner, judged)).or_else(rerun));
        stop.as_ref().map_or("", |stop: &Suspect| &stop.message)
    };
    let edits = std::thread::scope(|scope| {
        scope.spawn(symptom);
        search::passing_edits(inquiry, &|words| symptom().contains(words))
    });
    let stop = stop.into_inner().flatten();
    let warnings = runner.warnings().iter().take(MOST_WARNINGS).cloned();
    let warnings = warnings.map(|warning| Suspect::new("warning", warning));
    let is_out_of_time = edits.is_none();
    let edits = edits.into_iter().flatten().map(|edit| Suspect::new("edit", edit));
    Suspects { lines: edits.chain(stop).chain(warnings).collect(), is_out_of_time }
}

/// The first report of the sanitizers on these inputs, if the language has them.
pub fn sanitizer_report<'a>(
    runner: &Runner,
    trials: impl Iterator<Item = &'a Trial>,
    deadline: Instant,
) -> Outcome<Option<Suspect>> {
    let mut trials = trials.take_while(|_| Instant::now() < deadline).peekable();
    if trials.peek().is_some()
        && let Some(sanitized) = runner.sanitized()?
    {
        for trial in trials {
            if let Some(report) = sanitized.run(trial, runner.program.time)?.sanitizer {
                return Ok(Some(Suspect::new("sanitizer", report)));
            }
        }
    }
    Ok(None)
}

/// The innermost line of the user's own in a runtime's traceback.
fn crash(runner: &Runner, judged: &Judged) -> Option<Suspect> {
    let source = runner.program.source().filter(|_| judged.verdict == Verdict::RuntimeError)?;
    let traceback = judged.stderr.replace("\", line ", ":");
    let mut lines: Vec<_> = traceback.lines().collect();
    if source.language.name == "Python" {
        lines.reverse();
    }
    let names_it = |line: &&&str| ["Error", "Exception"].iter().any(|word| line.contains(word));
    let message = lines.iter().find(names_it).map_or(&*judged.reason, |line| line.trim());
    let message = message.trim_start_matches("Exception in thread \"main\" ");
    let place = Finding::placed(message, &lines.join("\n"), std::slice::from_ref(&source.name))?;
    Some(Suspect::new("crash", place))
}
