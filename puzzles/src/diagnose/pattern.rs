//! Says what a program's failures share, when no known mistake fits.

use super::evidence::{Evidence, Observation};
use super::finding::{Behaviour, Diagnosis, DiagnosisKind};
use crate::generate::target::{Target, Test};
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::positions::fewest_moves_using;
use std::sync::Arc;

/// The turns of the diagnosis, each of which runs at most one board.
const TURNS: usize = 360;
/// Fewer failures than this show no pattern.
const LEAST_FAILURES: usize = 4;
/// A feature is reported only if failures that had nothing to do with it would all have it less
/// often than this. Some forty features are tried.
const SIGNIFICANCE: f64 = 0.0005;
/// The most characters of a program's output that are quoted.
const LONGEST_QUOTE: usize = 40;

/// Round numbers that a board's size and its fewest moves are compared with.
const THRESHOLDS: [usize; 5] = [5, 10, 20, 50, 100];

/// What may be true of a board, worded to follow "only when", and its test.
type Feature<P> = (String, Arc<Test<P>>);

fn holds<P>((_, test): &Feature<P>, run: &Observation<P>) -> bool {
    test(&run.found.board, run.found.steps)
}

pub(super) fn diagnose<P: Listed>(evidence: &mut Evidence<P>) -> Option<Diagnosis> {
    gather(evidence);
    Some(Diagnosis { kind: DiagnosisKind::Pattern, name: None, message: describe(evidence)? })
}

/// Runs boards near a failure, boards that take as many moves as one, boards with a feature that
/// all failures have, and varied boards.
pub(super) fn gather<P: Listed>(evidence: &mut Evidence<P>) {
    let mut shared = features::<P>(evidence.judge);
    let mut checked = 0;
    for turn in 0..TURNS {
        for failure in evidence.runs[checked..].iter().filter(|run| run.has_failed()) {
            shared.retain(|feature| holds(feature, failure));
        }
        checked = evidence.runs.len();
        let board = match turn % 6 {
            _ if evidence.is_stopped => break,
            0 => {
                evidence.try_near_a_failure();
                continue;
            }
            1 => {
                let steps = evidence.any_failure().and_then(|found| found.steps);
                steps.and_then(|steps| evidence.aimed_board(&Target::Steps(steps..=steps)))
            }
            2 | 4 => {
                let feature = shared.get(evidence.climber.rng.below(shared.len()));
                feature.and_then(|(_, test)| evidence.aimed_board(&Target::Has(test.clone())))
            }
            _ => evidence.varied_board(),
        };
        board.and_then(|board| evidence.try_board(board));
    }
}

pub(super) fn describe_count<P: Listed>(evidence: &Evidence<P>) -> String {
    let failures = evidence.failures().count();
    format!("It fails on {failures} of the {} boards tried.", evidence.runs.len())
}

/// How many runs failed, in what way, and on what boards; or none if that is only their number.
pub(super) fn describe<P: Listed>(evidence: &Evidence<P>) -> Option<String> {
    let failures: Vec<_> = evidence.failures().collect();
    if failures.len() < LEAST_FAILURES {
        return None;
    }
    let facts = [describe_outputs(evidence.judge, &failures), describe_boards(evidence)];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    (!facts.is_empty()).then(|| format!("{} {}", describe_count(evidence), facts.join(" ")))
}

/// The fewest moves that an answer claims, if it is worded as the judge wants it.
fn claimed_steps(judge: Judge, text: &str) -> Option<Option<u32>> {
    [None, Some(0), text.parse().ok()].into_iter().find(|&steps| judge.answer(steps) == text)
}

fn describe_outputs<P: Listed>(judge: Judge, failures: &[&Observation<P>]) -> Option<String> {
    let printed = failures.iter().filter_map(|run| match &run.behaviour {
        Behaviour::Printed(text) => Some((text.as_str(), run.found.steps)),
        _ => None,
    });
    let printed: Vec<_> = printed.collect();
    let crashes = failures.iter().filter(|run| run.behaviour == Behaviour::Crashed).count();
    if crashes == failures.len() {
        return Some("Each time it crashes.".into());
    } else if printed.len() < failures.len() {
        let wrong = printed.len();
        return (crashes > 0 && wrong > 0)
            .then(|| format!("It crashes on {crashes}, and gives a wrong answer on {wrong}."));
    }
    let (first, _) = printed[0];
    let constant = printed.iter().all(|(text, _)| *text == first).then(|| match first {
        "" => "Each time it prints nothing.".into(),
        _ => format!("Each time it prints `{first:.LONGEST_QUOTE$}`."),
    });
    // Pairs of the claimed and the right length. No route at all is longer than any.
    const NO_ROUTE: i64 = i64::MAX / 2;
    let length = |text: &str| Some(claimed_steps(judge, text)?.map_or(NO_ROUTE, i64::from));
    let pairs = printed.iter().map(|&(text, steps)| {
        length(text).zip(length(&judge.answer(steps.filter(|&steps| steps <= judge.cap()))))
    });
    let Some(pairs) = pairs.collect::<Option<Vec<_>>>() else { return constant };
    let excesses = || pairs.iter().map(|(claimed, right)| claimed - right);
    let (least, most) = (excesses().min()?, excesses().max()?);
    let gives_up = pairs.iter().filter(|(claimed, _)| *claimed == NO_ROUTE).count();
    let how = if (least, most) == (0, 0) {
        return Some("Its answer is always right, but not what it prints after it.".into());
    } else if gives_up == pairs.len() {
        return Some("It then always finds no route where there is one.".into());
    } else if pairs.iter().all(|(_, right)| *right == NO_ROUTE)
        && (constant.is_none() || judge.dialect.words.is_some())
    {
        return Some("It then always finds a route where the judge counts none.".into());
    } else if least == most && least.abs() < NO_ROUTE / 2 {
        format!("too {} by {}", if least > 0 { "high" } else { "low" }, least.abs())
    } else if constant.is_some() || least <= 0 && most >= 0 {
        return constant;
    } else if most < 0 {
        "too low".into()
    } else if gives_up > 0 {
        format!("too high or {}", judge.answer(None))
    } else {
        "too high".into()
    };
    Some(format!("Its answer is then always {how}."))
}

/// Up to two features that every failing board has, or else a pair of which each has one.
fn describe_boards<P: Listed>(evidence: &Evidence<P>) -> Option<String> {
    let is_shared = |feature: &Feature<P>| evidence.failures().all(|run| holds(feature, run));
    let (shared, partial): (Vec<_>, _) = features(evidence.judge).into_iter().partition(is_shared);
    let failures = evidence.failures().filter(|run| run.is_independent).count();
    let mut passes: Vec<_> = evidence.runs.iter().filter(|run| !run.has_failed()).collect();
    let weight = |runs: &[&Observation<P>]| runs.iter().filter(|run| run.is_independent).count();
    // Takes the feature that leaves the fewest passes, unless chance explains it. Each feature
    // that it is made of may fit one failure by the mere choice of it.
    let mut narrow = |features: &[Feature<P>], parts: i32| {
        let left = |feature| passes.iter().copied().filter(|run| holds(feature, run)).collect();
        let candidates = features.iter().map(|it| -> (_, Vec<_>) { (&it.0, left(it)) });
        let significant = candidates.filter(|(_, left)| {
            let share = (weight(left) + failures) as f64 / (weight(&passes) + failures) as f64;
            share.powi(failures as i32 - parts) < SIGNIFICANCE && (parts == 1 || share <= 0.5)
        });
        let (words, left) = significant.min_by_key(|(_, left)| left.len())?;
        passes = left;
        Some(words.clone())
    };
    // Two mistakes may each have their own condition.
    let pairs = (0..partial.len()).flat_map(|later| (0..later).map(move |at| (at, later)));
    let pairs = pairs.map(|(at, later)| either(partial[at].clone(), partial[later].clone()));
    let conditions = match narrow(&shared, 1) {
        Some(first) => narrow(&shared, 1).map_or(first.clone(), |second| first + " and " + &second),
        None => narrow(&Vec::from_iter(pairs.filter(is_shared)), 2)?,
    };
    let always = if passes.is_empty() { ", and then always" } else { "" };
    Some(format!("It fails only when {conditions}{always}."))
}

fn either<P: Listed>((first, one): Feature<P>, (second, other): Feature<P>) -> Feature<P> {
    let test = move |board: &P, steps| one(board, steps) || other(board, steps);
    (format!("{first}, or {second}"), Arc::new(test))
}

fn features<P: Listed>(judge: Judge) -> Vec<Feature<P>> {
    let mut features = Vec::new();
    let mut add = |words: &str, test: Arc<Test<P>>| features.push((words.to_owned(), test));
    let cap = judge.cap();
    let is_solvable = move |steps: Option<u32>| steps.is_some_and(|steps| steps <= cap);
    add("the board can be solved", Arc::new(move |_, steps| is_solvable(steps)));
    add("the board cannot be solved", Arc::new(move |_, steps| !is_solvable(steps)));
    let words = format!("there is a route, but the best is longer than the cap of {cap}");
    add(&words, Arc::new(move |_, steps| steps > Some(cap)));
    P::FEATURES.iter().for_each(|&(words, test)| add(words, Arc::new(test)));
    for &(needed, _) in P::MOVES {
        let without = move |board: &P| fewest_moves_using(board, |step| step != needed);
        let words = format!("the best route needs {}", P::move_name(needed));
        add(&words, Arc::new(move |board, steps| steps.is_some() && without(board) != steps));
    }
    for bound in THRESHOLDS {
        let words = format!("the best route takes {bound} moves or more");
        add(&words, Arc::new(move |_, steps| steps >= Some(bound as u32)));
        let size = move |board: &P| board.size(judge.variant::<P>());
        let words = format!("a number of the board's size is over {bound}");
        add(&words, Arc::new(move |board, _| size(board).0.max(size(board).1) > bound));
    }
    features
}
