//! From a failing run to the smallest one, and to why it fails.

use super::session::{Attempt, Effort, Explanation, Session};
use super::shrink::{Shrunk, Status, shrink};
use super::{debug_output, explain, setup};
use crate::exit::Outcome;
use crate::pipeline::SolverHandle;
use crate::program::{Judged, Runner, Trial, Verdict};
use crate::suspects::{self, Inquiry, Suspect, Suspects};
use std::time::Instant;

/// Shrinks and explains a run that was not accepted. It prints and saves nothing.
pub fn investigate(
    runner: &Runner,
    solver: SolverHandle,
    effort: Effort,
    trial: Trial,
    judged: Judged,
) -> Outcome<Findings> {
    let stop_if_interrupted = |shrunk: &Shrunk| match &shrunk.status {
        Status::Unfinished(fatal) => Err(fatal.clone()),
        _ => Ok(()),
    };
    Findings::of(
        &mut Session::new(runner, solver, effort),
        Attempt { trial, judged },
        stop_if_interrupted,
    )
}

/// What the sanitizers say of a program that has passed. They are slow, so they get a sample: the
/// edge cases at the start, the limits and the largest boards at the end, and some in between.
pub(super) fn sanitizer_warning(session: &Session) -> Outcome<Option<Suspect>> {
    const ENDS: usize = 40;
    let Session { runner, passes, effort, .. } = session;
    let is_sampled = |at: &usize| *at < ENDS || at + ENDS >= passes.len() || at.is_multiple_of(10);
    let sample = (0..passes.len()).filter(is_sampled).map(|at| &passes[at].trial);
    suspects::sanitizer_report(runner, sample, Instant::now() + effort.diagnose_time)
}

pub struct Findings {
    /// The smallest failing input, and its run.
    pub failing: Attempt,
    pub is_confirmed: bool,
    pub diagnosis: Option<Explanation>,
    /// Why there is none.
    pub no_diagnosis: Option<String>,
    pub suspects: Suspects,
}

impl Findings {
    /// `show` gets the smallest input as soon as that is known.
    pub(super) fn of(
        session: &mut Session,
        first: Attempt,
        show: impl FnOnce(&Shrunk) -> Outcome,
    ) -> Outcome<Self> {
        // Whatever stops these runs stops the shrinking too, which reports it.
        let fault = setup::diagnose(session, &first).ok().flatten();
        let hidden = debug_output::hidden_failure(session).ok().flatten();
        let shrunk = match hidden {
            None if fault.is_some() => Shrunk::unchanged(first, Status::BoardIsNoCause),
            hidden => shrink(session, hidden.unwrap_or(first)),
        };
        show(&shrunk)?;
        let (runner, place, Effort { seed, diagnose_time, .. }) =
            (session.runner, session.answer_place, session.effort);
        let is_right = |trial: &Trial, mut judged: Judged| {
            place.is_none_or(|place| place.judge_answer(runner.judge, trial, &mut judged).is_ok())
                && judged.verdict == Verdict::Accepted
        };
        let Attempt { trial, judged } = &shrunk.failing;
        // Edits can show nothing where the program is not deterministic, or has no fault but its set-up.
        let may_edit = match shrunk.status {
            Status::Confirmed | Status::LargeTimeout => true,
            Status::BoardIsNoCause => judged.verdict == Verdict::RuntimeError,
            Status::Flaky | Status::Unfinished(_) => false,
        };
        let (failing, deadline) = ([trial, &shrunk.original.trial], Instant::now() + diagnose_time);
        let inquiry =
            Inquiry { runner, failing, judged, is_right: &is_right, may_edit, seed, deadline };
        let mut suspects = Suspects::default();
        let explained = std::thread::scope(|scope| {
            scope.spawn(|| suspects = suspects::find(&inquiry));
            explain::explain(session, &shrunk)
        });
        let explained = match (explained, fault) {
            (Ok(mut explanation), Some(fault)) => {
                explanation.message += &format!(" Besides that (debug-output): {}", fault.message);
                Ok(explanation)
            }
            (explained, fault) => fault.map_or(explained, Ok),
        };
        Ok(Self {
            failing: shrunk.failing,
            is_confirmed: matches!(shrunk.status, Status::Confirmed | Status::BoardIsNoCause),
            no_diagnosis: explained.as_ref().err().map(|reason| (*reason).into()),
            diagnosis: explained.ok(),
            suspects,
        })
    }
}
