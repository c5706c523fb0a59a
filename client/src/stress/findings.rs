//! From a failing run to the smallest one, and to why it fails.

use super::session::{Attempt, Effort, Explanation, Session};
use super::shrink::{Shrunk, Status};
use super::{debug_output, explain, setup};
use crate::exit::Outcome;
use crate::program::{Judged, Suspect, Trial, Verdict};
use crate::suspects::{self, Inquiry};
use std::time::Instant;

/// What the sanitizers say of a program that has passed. They are slow, so they get a sample: the
/// edge cases at the start, the limits and the largest boards at the end, and some in between.
pub fn sanitizer_warning(session: &Session) -> Outcome<Option<Suspect>> {
    const ENDS: usize = 40;
    let Session { runner, passes, effort, .. } = session;
    let is_sampled = |at: &usize| *at < ENDS || at + ENDS >= passes.len() || at.is_multiple_of(10);
    let sample = (0..passes.len()).filter(is_sampled).map(|at| &passes[at].trial);
    suspects::sanitizer_report(runner, sample, Instant::now() + effort.diagnose_time)
}

pub struct Findings {
    pub shrunk: Shrunk,
    /// The diagnosis, or why there is none.
    pub diagnosis: Result<Explanation, &'static str>,
    /// Best first.
    pub suspects: Vec<Suspect>,
    pub has_untried_edits: bool,
}

impl Findings {
    /// `show` gets the smallest input as soon as that is known.
    pub fn of(
        session: &mut Session,
        first: Attempt,
        show: impl FnOnce(&Shrunk) -> Outcome,
    ) -> Outcome<Self> {
        // Whatever stops these runs stops the shrinking too, which reports it.
        let fault = setup::diagnose(session, &first).ok().flatten();
        let hidden = debug_output::hidden_failure(session).ok().flatten();
        let is_board_a_cause = fault.is_none() || hidden.is_some();
        let (failing, status) = (hidden.unwrap_or(first), Status::BoardIsNoCause);
        let mut shrunk =
            Shrunk { original: failing.clone(), failing, status, is_out_of_time: false };
        if is_board_a_cause {
            shrunk.status = shrunk.shrink(session).unwrap_or_else(Status::Unfinished);
        }
        show(&shrunk)?;
        let (runner, place, Effort { seed, diagnose_time, .. }) =
            (session.runner, session.answer_place, session.effort);
        let is_right = |trial: &Trial, mut judged: Judged| {
            place.is_none_or(|place| place.judge_answer(runner.judge, trial, &mut judged).is_ok())
                && judged.is_accepted()
        };
        let Attempt { trial, judged } = &shrunk.failing;
        // Edits can show nothing where the program is not deterministic, or has no fault but its
        // set-up.
        let may_edit = match shrunk.status {
            Status::Confirmed | Status::LargeTimeout => true,
            Status::BoardIsNoCause => judged.verdict == Verdict::RuntimeError,
            Status::Flaky | Status::Unfinished(_) => false,
        };
        let (failing, deadline) = ([trial, &shrunk.original.trial], Instant::now() + diagnose_time);
        let inquiry =
            Inquiry { runner, failing, judged, is_right: &is_right, may_edit, seed, deadline };
        let (mut suspects, mut has_untried_edits) = Default::default();
        let mut diagnosis = std::thread::scope(|scope| {
            scope.spawn(|| (suspects, has_untried_edits) = suspects::find(&inquiry));
            explain::explain(session, &shrunk)
        });
        match (&mut diagnosis, fault) {
            (Ok(it), Some(fault)) => {
                it.message += &format!(" Besides that (debug-output): {}", fault.message)
            }
            (Err(_), Some(fault)) => diagnosis = Ok(fault),
            (_, None) => {}
        }
        Ok(Self { shrunk, diagnosis, suspects, has_untried_edits })
    }
}
