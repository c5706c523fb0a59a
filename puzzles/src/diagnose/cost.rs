//! Names a mistake of cost, if the program is out of time or memory just where that mistake makes
//! the work explode.

use super::evidence::Evidence;
use super::finding::{Behaviour, Diagnosis, DiagnosisKind};
use super::pattern;
use crate::generate::climb::{Found, legal, work_within_cap};
use crate::registry::instance::Listed;
use crate::spec::mistakes::{CostMistake, Work, queue_entries};

/// Any program visits this many states in time. A board that needs no more is called light.
const FEW_STATES: u64 = 50_000;
/// Not even a stack of 1,000 frames is filled by visiting this many states once each.
const HARDLY_ANY_STATES: u64 = 900;
/// No program visits this many.
const TOO_MANY_TO_VISIT: u64 = 10_000_000_000;
/// No queue holds this many.
const TOO_MANY_TO_QUEUE: u64 = 300_000_000;
/// The tweaks that are tried on a control board to make it lighter.
const CONTROL_TWEAKS: usize = 500;
/// The boards built for a mistake, on all of which the program must fail.
const COSTLY_BOARDS: usize = 2;
/// The light boards that the program must pass, and the turns spent on finding them.
const LIGHT_BOARDS: usize = 20;
const LIGHT_TURNS: usize = 200;

pub(super) fn diagnose<P: Listed>(evidence: &mut Evidence<P>, failing: &Found<P>) -> Diagnosis {
    if let Some(mistake) = identify(evidence, failing) {
        let message = format!(
            "The program {}. It fails on boards where that makes the work explode, and passes those where it does not ({} tried).",
            mistake.summary,
            evidence.runs.len()
        );
        return Diagnosis { kind: DiagnosisKind::Cost, name: Some(mistake.name), message };
    }
    // If only the largest boards are too slow, small ones have nothing to add.
    if evidence.size_of(&failing.board) != evidence.judge.largest_size() {
        pattern::gather(evidence);
    }
    let facts = pattern::describe(evidence).unwrap_or_else(|| pattern::describe_count(evidence));
    let message =
        format!("No known mistake fits. {facts}{}", repeated_work(evidence).unwrap_or_default());
    Diagnosis { kind: DiagnosisKind::Cost, name: None, message }
}

/// A program that ends on some boards, but not on one with few states, must repeat them.
fn repeated_work<P: Listed>(evidence: &Evidence<P>) -> Option<String> {
    let exhausted = evidence.runs.iter().filter(|run| run.behaviour == Behaviour::Exhausted);
    let states =
        exhausted.map(|run| queue_entries(&run.found.board, None, |_, _, _| false)).min()?;
    (states <= HARDLY_ANY_STATES && evidence.runs.iter().any(|run| !run.has_failed())).then(|| {
        format!(" One of them has only {states} states, so it repeats work: it tries every route, or goes round in a circle. A breadth-first search visits each state once.")
    })
}

fn identify<P: Listed>(evidence: &mut Evidence<P>, failing: &Found<P>) -> Option<CostMistake<P>> {
    let judge = evidence.judge;
    let mut mistakes = P::cost_mistakes(judge.variant::<P>());
    let work = |mistake: &CostMistake<P>, found: &Found<P>| work_within_cap(judge, mistake, found);
    let candidates: Vec<usize> =
        (0..mistakes.len()).filter(|&at| work(&mistakes[at], failing).most > FEW_STATES).collect();
    if candidates.is_empty() || !passes_light_boards(evidence, &mistakes) {
        return None;
    }
    // A small board that hangs may show one mistake among several, so only the candidates are held
    // against each other.
    let mut supported = Vec::new();
    for &at in &candidates {
        let rivals: Vec<_> = candidates
            .iter()
            .filter(|&&other| other != at)
            .map(|&other| &mistakes[other])
            .collect();
        if fails_costly_boards(evidence, &mistakes[at], &rivals)
            && (!mistakes[at].marks_some_states || passes_a_control(evidence, &mistakes, at))
        {
            supported.push(at);
        }
    }
    supported.retain(|&at| {
        evidence.runs.iter().all(|run| {
            let work = work(&mistakes[at], &run.found);
            if run.behaviour == Behaviour::Exhausted {
                work.most > FEW_STATES
            } else {
                work.least < TOO_MANY_TO_VISIT
            }
        })
    });
    match supported[..] {
        [only] if !evidence.is_stopped => Some(mistakes.swap_remove(only)),
        _ => None,
    }
}

/// Whether the program ends on varied boards that no known mistake makes costly.
fn passes_light_boards<P: Listed>(evidence: &mut Evidence<P>, mistakes: &[CostMistake<P>]) -> bool {
    let judge = evidence.judge;
    let mut passed = 0;
    for _ in 0..LIGHT_TURNS {
        let light = evidence.varied_board().filter(|found| {
            mistakes.iter().all(|mistake| work_within_cap(judge, mistake, found).most <= FEW_STATES)
        });
        match light.and_then(|found| evidence.try_board(found)) {
            Some(run) if run.behaviour == Behaviour::Exhausted => return false,
            Some(_) => passed += 1,
            None => {}
        }
        if passed == LIGHT_BOARDS {
            return true;
        }
    }
    false
}

/// Whether the program fails on boards built for the mistake: if possible, light for its rivals.
fn fails_costly_boards<P: Listed>(
    evidence: &mut Evidence<P>,
    mistake: &CostMistake<P>,
    rivals: &[&CostMistake<P>],
) -> bool {
    let judge = evidence.judge;
    let spares_rivals = |found: &Found<P>| {
        rivals.iter().all(|rival| work_within_cap(judge, rival, found).most <= FEW_STATES)
    };
    let mut failed = 0;
    for _ in 0..4 * COSTLY_BOARDS {
        let Evidence { climber, rng, .. } = evidence;
        let mut heavy = |is_allowed: &dyn Fn(&Found<P>) -> bool| {
            climber.costly(rng, mistake, is_allowed).filter(|(_, work)| work.least >= Work::HEAVY)
        };
        let costly = heavy(&spares_rivals).or_else(|| heavy(&|_| true));
        match costly.and_then(|(found, _)| evidence.try_board(found)) {
            Some(run) if run.behaviour == Behaviour::Exhausted => failed += 1,
            Some(_) => return false,
            None => {}
        }
        if failed == COSTLY_BOARDS {
            return true;
        }
    }
    false
}

/// Whether the program ends on a board that is too costly for one which marks no state at all.
fn passes_a_control<P: Listed>(
    evidence: &mut Evidence<P>,
    mistakes: &[CostMistake<P>],
    at: usize,
) -> bool {
    let judge = evidence.judge;
    let needs_marks = |Found { board, steps }: &Found<P>| {
        let last_level =
            steps.map(|steps| steps.max(1) - 1).into_iter().chain(judge.dialect.cap).min();
        queue_entries(board, last_level, |_, _, _| true) >= TOO_MANY_TO_QUEUE
    };
    if evidence.runs.iter().any(|run| !run.has_failed() && needs_marks(&run.found)) {
        return true;
    }
    let mut boards: Vec<Found<P>> = Vec::new();
    for turn in 0..LIGHT_TURNS {
        let built =
            (mistakes[turn % mistakes.len()].costly_board)(&mut evidence.rng, judge.variant::<P>());
        boards.extend(legal(judge, built).and_then(|board| evidence.climber.solve(board)));
        boards.extend(evidence.varied_board());
    }
    let work = |found: &Found<P>| work_within_cap(judge, &mistakes[at], found).most;
    let Some(mut lightest) = boards.into_iter().filter(needs_marks).min_by_key(work) else {
        return false;
    };
    for _ in 0..CONTROL_TWEAKS {
        let tweaked = legal(judge, lightest.board.tweak(&mut evidence.rng, judge.variant::<P>()));
        if let Some(found) = tweaked.and_then(|board| evidence.climber.solve(board))
            && needs_marks(&found)
            && work(&found) <= work(&lightest)
        {
            lightest = found;
        }
    }
    evidence.try_board(lightest).is_some_and(|run| run.behaviour != Behaviour::Exhausted)
}
