//! Names a mistake of cost, if the program is out of time or memory just where that mistake makes
//! the work explode.

use super::evidence::Evidence;
use super::finding::{Diagnosis, DiagnosisKind};
use super::pattern;
use crate::generate::climb::{Found, work_within_cap};
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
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
    let variant = evidence.judge.variant::<P>();
    let mistakes = P::cost_mistakes(variant);
    if let Some(CostMistake { name, summary, .. }) = identify(evidence, &mistakes, failing) {
        let runs = evidence.runs.len();
        let message = format!(
            "The program {summary}. It fails on boards where that makes the work explode, and \
             passes those where it does not ({runs} tried)."
        );
        return Diagnosis { kind: DiagnosisKind::Cost, name: Some(name), message };
    }
    // If only the largest boards are too slow, small ones have nothing to add.
    if failing.board.size(variant) != variant.largest_size() {
        pattern::gather(evidence);
    }
    let facts = pattern::describe(evidence).unwrap_or_else(|| pattern::describe_count(evidence));
    let mut message = format!("No known mistake fits. {facts}");
    // A program that ends on some boards, but not on one with few states, must repeat them.
    let exhausted = evidence.runs.iter().filter(|run| run.is_exhausted());
    let states = exhausted.map(|run| queue_entries(&run.found.board, None, |_, _, _| false)).min();
    if let Some(states @ ..=HARDLY_ANY_STATES) = states
        && evidence.runs.iter().any(|run| !run.has_failed())
    {
        message += &format!(
            " One of them has only {states} states, so it repeats work: it tries every route, or \
             goes round in a circle. A breadth-first search visits each state once."
        );
    }
    Diagnosis { kind: DiagnosisKind::Cost, name: None, message }
}

fn is_light<P: Listed>(judge: Judge, mistake: &CostMistake<P>, found: &Found<P>) -> bool {
    work_within_cap(judge, mistake, found).most <= FEW_STATES
}

fn identify<'a, P: Listed>(
    evidence: &mut Evidence<P>,
    mistakes: &'a [CostMistake<P>],
    failing: &Found<P>,
) -> Option<&'a CostMistake<P>> {
    let judge = evidence.judge;
    let candidates: Vec<_> = mistakes.iter().filter(|it| !is_light(judge, it, failing)).collect();
    let light_boards = (0..LIGHT_TURNS).filter_map(|_| {
        let is_light = |found: &_| mistakes.iter().all(|mistake| is_light(judge, mistake, found));
        let board = evidence.varied_board().filter(is_light)?;
        Some(!evidence.try_board(board)?.is_exhausted())
    });
    if candidates.is_empty() || !starts_with_successes(light_boards, LIGHT_BOARDS) {
        return None;
    }
    let mut supported = candidates.clone();
    supported.retain(|mistake| {
        // A small board that hangs may show one mistake among several, so only the candidates are
        // held against each other.
        let rivals = candidates.iter().filter(|rival| rival.name != mistake.name);
        let spares_rivals = |found: &_| rivals.clone().all(|rival| is_light(judge, rival, found));
        let costly_boards = (0..4 * COSTLY_BOARDS).filter_map(|_| {
            let mut heavy = |is_allowed| {
                evidence
                    .climber
                    .costly(mistake, is_allowed)
                    .filter(|&(_, work)| work >= Work::HEAVY)
            };
            let (board, _) = heavy(&spares_rivals).or_else(|| heavy(&|_| true))?;
            Some(evidence.try_board(board)?.is_exhausted())
        });
        starts_with_successes(costly_boards, COSTLY_BOARDS)
            && (!mistake.marks_some_states || passes_a_control(evidence, mistakes, mistake))
    });
    supported.retain(|mistake| {
        evidence.runs.iter().all(|run| match run.is_exhausted() {
            true => !is_light(judge, mistake, &run.found),
            false => work_within_cap(judge, mistake, &run.found).least < TOO_MANY_TO_VISIT,
        })
    });
    supported.pop().filter(|_| supported.is_empty() && !evidence.is_stopped)
}

fn starts_with_successes(trials: impl Iterator<Item = bool>, count: usize) -> bool {
    trials.take(count).take_while(|&is_success| is_success).count() == count
}

/// Whether the program ends on a board that is too costly for one which marks no state at all.
fn passes_a_control<P: Listed>(
    evidence: &mut Evidence<P>,
    mistakes: &[CostMistake<P>],
    mistake: &CostMistake<P>,
) -> bool {
    let judge = evidence.judge;
    let needs_marks = |Found { board, steps }: &Found<P>| {
        let before_goal = steps.map(|steps| steps.max(1) - 1);
        let last_level = before_goal.into_iter().chain(judge.dialect.cap).min();
        queue_entries(board, last_level, |_, _, _| true) >= TOO_MANY_TO_QUEUE
    };
    if evidence.runs.iter().any(|run| !run.has_failed() && needs_marks(&run.found)) {
        return true;
    }
    let mut boards = Vec::new();
    for other in mistakes.iter().cycle().take(LIGHT_TURNS) {
        boards.push((other.costly_board)(&mut evidence.climber.rng, judge.variant::<P>()));
        boards.push(evidence.varied_board().map(|found| found.board));
    }
    let lightness = |found: &_| {
        needs_marks(found).then(|| Work::ENDLESS - work_within_cap(judge, mistake, found).most)
    };
    let control =
        evidence.climber.improve((boards.len(), CONTROL_TWEAKS), |_| boards.pop()?, lightness);
    control.and_then(|(board, _)| evidence.try_board(board)).is_some_and(|run| !run.is_exhausted())
}
