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
use crate::program::{Runner, Suspect, Trial, Verdict};
use std::sync::OnceLock;
use std::time::Instant;

const MOST_WARNINGS: usize = 3;

/// The lines, best first, and whether the search for an edit was cut short. What is interrupted or
/// cannot be built gives no evidence.
pub fn find(inquiry: &Inquiry) -> (Vec<Suspect>, bool) {
    let Inquiry { runner, failing, judged, deadline, .. } = *inquiry;
    let crash = Suspect::crash(&judged.stderr, &judged.reason, &runner.built.files);
    let crash = crash.filter(|_| judged.verdict == Verdict::RuntimeError);
    let rerun = || sanitizer_report(runner, failing.into_iter(), deadline).ok()?;
    // A build with sanitizers is slow, so the first edits are tried meanwhile.
    let stop = OnceLock::new();
    let stop = || stop.get_or_init(|| judged.sanitizer.clone().or(crash.clone()).or_else(rerun));
    let edits = std::thread::scope(|scope| {
        scope.spawn(stop);
        search::passing_edits(inquiry, &|words| stop().iter().any(|it| it.message.contains(words)))
    });
    let warnings = runner.built.warnings.iter().take(MOST_WARNINGS);
    (edits.iter().flatten().chain(stop()).chain(warnings).cloned().collect(), edits.is_none())
}

/// The first report of the sanitizers on these inputs, if the language has them.
pub fn sanitizer_report<'a>(
    runner: &Runner,
    trials: impl Iterator<Item = &'a Trial>,
    deadline: Instant,
) -> Outcome<Option<Suspect>> {
    let sanitized = if Instant::now() < deadline { runner.sanitized()? } else { None };
    let Some(sanitized) = sanitized else { return Ok(None) };
    let mut trials = trials.take_while(|_| Instant::now() < deadline);
    trials.find_map(|it| sanitized.run_fresh(it).map(|run| run.sanitizer).transpose()).transpose()
}
