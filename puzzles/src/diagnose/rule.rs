//! Names a mistake of rule, if its solver predicts all that the program does.

use super::evidence::{Evidence, Observation};
use super::finding::{Behaviour, Diagnosis, DiagnosisKind};
use crate::generate::target::Target;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::mistakes::{ALWAYS_UNSOLVABLE, Prediction, RuleMistake, as_answered};
use std::sync::Arc;

/// The turns of the diagnosis, each of which runs at most one board.
const TURNS: usize = 240;
/// The failures that a mistake must have predicted.
const LEAST_FAILURES: usize = 6;

type Candidate<P> = Arc<RuleMistake<P>>;

pub(super) fn diagnose<P: Listed>(evidence: &mut Evidence<P>) -> Option<Diagnosis> {
    let judge = evidence.judge;
    let mut candidates = P::rule_mistakes(judge.variant::<P>());
    // The failures rule out the most, and so go first.
    candidates.retain(|candidate| {
        let passes = evidence.runs.iter().filter(|run| !run.has_failed());
        evidence.failures().chain(passes).all(|run| predicts(judge, candidate, run))
    });
    let mut varied_boards = 0;
    for turn in 0..TURNS {
        if candidates.is_empty() || evidence.is_stopped {
            break;
        }
        let candidate = candidates[turn / 4 % candidates.len()].clone();
        let rivals: Vec<_> =
            candidates.iter().filter(|other| !Arc::ptr_eq(other, &candidate)).cloned().collect();
        let board = match turn % 4 {
            0 => evidence.aimed_board(&Target::Exposes(candidate)),
            1 if !rivals.is_empty() => evidence.aimed_board(&tells_apart(candidate, rivals)),
            _ => {
                varied_boards += 1;
                evidence.varied_board()
            }
        };
        if let Some(run) = board.and_then(|board| evidence.try_board(board)) {
            candidates.retain(|candidate| predicts(judge, candidate, run));
        }
    }
    let failures = evidence.failures().count();
    if failures < LEAST_FAILURES || varied_boards < 2 * evidence.round_length() {
        return None;
    }
    // Where a narrower mistake never finds a route either, this is all that the runs show.
    if candidates.iter().any(|candidate| candidate.name == ALWAYS_UNSOLVABLE) {
        candidates.retain(|candidate| candidate.name == ALWAYS_UNSOLVABLE);
    }
    let (first, others) = candidates.split_first()?;
    if others.iter().any(|other| other.name != first.name) {
        return None;
    }
    let is_form_known = others.is_empty() && !first.form.is_empty();
    let form = if is_form_known { format!(" ({})", first.form) } else { String::new() };
    let (summary, runs) = (first.summary, evidence.runs.len());
    let message = format!(
        "The program {summary}{form}. A solver with just that mistake does the same on all {runs} \
         boards tried, and fails the same {failures}."
    );
    Some(Diagnosis { kind: DiagnosisKind::Rule, name: Some(first.name), message })
}

fn predicts<P: Listed>(judge: Judge, mistake: &RuleMistake<P>, run: &Observation<P>) -> bool {
    mistake.predictions(&run.found.board).any(|prediction| match (prediction, &run.behaviour) {
        (_, Behaviour::Right) => prediction == as_answered(judge.dialect, run.found.steps),
        (Prediction::Finds(steps), Behaviour::Printed(text)) => judge.answer(steps) == *text,
        (Prediction::NoAnswer, Behaviour::Crashed | Behaviour::Exhausted) => true,
        _ => false,
    })
}

/// A board on which the candidate and one of its rivals can share no prediction.
fn tells_apart<P: Listed>(candidate: Candidate<P>, rivals: Vec<Candidate<P>>) -> Target<P> {
    const TIE_BREAKS: usize = 3;
    Target::Has(Arc::new(move |board: &P, _| {
        let own: Vec<_> = candidate.predictions(board).take(TIE_BREAKS).collect();
        let is_new = |other| !own.contains(&other);
        rivals.iter().any(|rival| rival.predictions(board).take(TIE_BREAKS).all(is_new))
    }))
}
