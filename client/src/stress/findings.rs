//! From a failing run to the smallest one, and to why it fails.

use super::session::{Attempt, Effort, Explanation, Session};
use super::shrink::{Shrunk, Status, shrink};
use super::{debug_output, explain, setup};
use crate::exit::Outcome;
use crate::pipeline::SolverHandle;
use crate::program::{Judged, Runner, Trial};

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

pub struct Findings {
    /// The smallest failing input, and its run.
    pub failing: Attempt,
    pub is_confirmed: bool,
    pub diagnosis: Option<Explanation>,
    /// Why there is none.
    pub no_diagnosis: Option<String>,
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
        let explained = match (explain::explain(session, &shrunk), fault) {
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
        })
    }
}
