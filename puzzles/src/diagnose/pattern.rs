//! Says what a program's failures share, when no known mistake fits.

use super::evidence::{Evidence, Observation};
use super::finding::{Behaviour, Diagnosis, DiagnosisKind};
use crate::generate::climb::Found;
use crate::generate::target::{Target, Test};
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::positions::fewest_moves_using;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The turns of the diagnosis, each of which runs at most one board.
const TURNS: usize = 360;
/// Fewer failures than this show no pattern.
const LEAST_FAILURES: usize = 4;
/// A feature is reported only if failures that had nothing to do with it would all have it less
/// often than this. Some thirty features are tried.
const SIGNIFICANCE: f64 = 0.0005;
/// The most characters of a program's output that are quoted.
const LONGEST_QUOTE: usize = 40;

/// What may be true of a board.
struct Feature<P: Listed> {
    /// Worded to follow "only when".
    words: String,
    test: Arc<Test<P>>,
    /// If it is about the fewest moves, those to try next.
    steps: Option<RangeInclusive<u32>>,
    /// It was made to fit the failures, and so they are weaker evidence for it.
    is_fitted: bool,
}

impl<P: Listed> Feature<P> {
    fn new(
        words: impl Into<String>,
        test: impl Fn(&P, Option<u32>) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self { words: words.into(), test: Arc::new(test), steps: None, is_fitted: false }
    }

    fn or(&self, other: &Self) -> Self {
        let tests = [self.test.clone(), other.test.clone()];
        let either = move |board: &P, steps| tests.iter().any(|test| test(board, steps));
        Self { is_fitted: true, ..Self::new(format!("{}, or {}", self.words, other.words), either) }
    }

    fn holds(&self, Found { board, steps }: &Found<P>) -> bool {
        (self.test)(board, *steps)
    }
}

pub(super) fn diagnose<P: Listed>(evidence: &mut Evidence<P>) -> Option<Diagnosis> {
    gather(evidence);
    Some(Diagnosis { kind: DiagnosisKind::Pattern, name: None, message: describe(evidence)? })
}

/// Runs varied boards, boards with a feature that all failures have, and boards near a failure.
pub(super) fn gather<P: Listed>(evidence: &mut Evidence<P>) {
    let mut shared = features::<P>(evidence.judge);
    let mut checked = 0;
    for turn in 0..TURNS {
        if evidence.is_stopped {
            break;
        }
        for failure in evidence.runs[checked..].iter().filter(|run| run.has_failed()) {
            shared.retain(|feature| feature.holds(&failure.found));
        }
        checked = evidence.runs.len();
        let board = match turn % 6 {
            0 => {
                evidence.try_near_a_failure();
                continue;
            }
            1 | 3 => {
                let fitted = fitted_features(evidence);
                let all: Vec<_> = shared.iter().chain(&fitted).collect();
                let Some(feature) = all.get(evidence.rng.below(all.len())) else { continue };
                let by_test = || Target::Has(feature.test.clone());
                evidence.aimed_board(&feature.steps.clone().map_or_else(by_test, Target::Steps))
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

fn describe_boards<P: Listed>(evidence: &Evidence<P>) -> Option<String> {
    let is_shared = |feature: &Feature<P>| evidence.failures().all(|run| feature.holds(&run.found));
    let (mut shared, partial): (Vec<_>, _) =
        features(evidence.judge).into_iter().partition(is_shared);
    shared.extend(fitted_features(evidence));
    // Two mistakes may each have their own condition.
    let pairs = partial
        .iter()
        .enumerate()
        .flat_map(|(at, one)| partial[at + 1..].iter().map(|other| one.or(other)));
    describe_conditions(evidence, &shared, 2)
        .or_else(|| describe_conditions(evidence, &pairs.filter(is_shared).collect::<Vec<_>>(), 1))
}

/// Up to `most` of the features that every failing board has, each the one that leaves the fewest passes.
fn describe_conditions<P: Listed>(
    evidence: &Evidence<P>,
    shared: &[Feature<P>],
    most: usize,
) -> Option<String> {
    let failures = evidence.failures().filter(|run| run.is_independent).count();
    let mut passes: Vec<&Observation<P>> =
        evidence.runs.iter().filter(|run| !run.has_failed()).collect();
    let independent =
        |runs: &[&Observation<P>]| runs.iter().filter(|run| run.is_independent).count();
    let mut conditions: Vec<&str> = Vec::new();
    while conditions.len() < most {
        let significant = shared.iter().filter_map(|feature| {
            let left: Vec<_> =
                passes.iter().copied().filter(|run| feature.holds(&run.found)).collect();
            let share =
                (independent(&left) + failures) as f64 / (independent(&passes) + failures) as f64;
            // A fitted bound holds for the failures by construction, however loose it is.
            let is_loose = feature.is_fitted && share > 0.5;
            let chance = share.powi(failures as i32 - 1 - i32::from(feature.is_fitted));
            (chance < SIGNIFICANCE && !is_loose).then_some((feature, left))
        });
        let Some((feature, left)) = significant.min_by_key(|(_, left)| left.len()) else { break };
        conditions.push(&feature.words);
        passes = left;
    }
    let always = if passes.is_empty() { ", and then always" } else { "" };
    (!conditions.is_empty())
        .then(|| format!("It fails only when {}{always}.", conditions.join(" and ")))
}

fn features<P: Listed>(judge: Judge) -> Vec<Feature<P>> {
    let cap = judge.cap();
    let is_solvable = move |steps: Option<u32>| steps.is_some_and(|steps| steps <= cap);
    let mut features = vec![
        Feature::new("the board can be solved", move |_, steps| is_solvable(steps)),
        Feature::new("the board cannot be solved", move |_, steps| !is_solvable(steps)),
    ];
    if judge.dialect.cap.is_some() {
        features.push(Feature {
            steps: Some(cap + 1..=cap + 4),
            ..Feature::new(
                format!("there is a route, but the best is longer than the cap of {cap}"),
                move |_, steps| steps.is_some() && !is_solvable(steps),
            )
        });
    }
    features.extend(P::FEATURES.iter().map(|&(words, test)| Feature::new(words, test)));
    features.extend(P::MOVES.iter().map(|&(needed, _)| {
        Feature::new(
            format!("the best route needs {}", P::move_name(needed)),
            move |board, steps| {
                steps.is_some() && fewest_moves_using(board, |step| step != needed) != steps
            },
        )
    }));
    features
}

/// The tightest bounds on the steps and the sizes of the failing boards.
fn fitted_features<P: Listed>(evidence: &Evidence<P>) -> Vec<Feature<P>> {
    let judge = evidence.judge;
    let mut features = Vec::new();
    let steps: Option<Vec<u32>> = evidence.failures().map(|run| run.found.steps).collect();
    let steps = steps.unwrap_or_default();
    if let Some((&least, &most)) = steps.iter().min().zip(steps.iter().max()) {
        let mut add = |words: String, holds: RangeInclusive<u32>, to_try| {
            let test =
                move |_: &P, steps: Option<u32>| steps.is_some_and(|steps| holds.contains(&steps));
            features.push(Feature { steps: Some(to_try), ..Feature::new(words, test) });
        };
        // Trying boards between the bound and the nearest pass moves the bound to its true place.
        let passed = evidence.runs.iter().filter_map(|run| run.found.steps);
        let above_passes = passed.filter(|&steps| steps < least).max().map_or(0, |steps| steps + 1);
        let moves = if most == 1 { "move" } else { "moves" };
        if least == most {
            add(format!("the best route takes {most} {moves}"), most..=most, most..=most);
        }
        add(
            format!("the best route takes {least} moves or more"),
            least..=u32::MAX,
            above_passes..=least,
        );
        add(format!("the best route takes at most {most} {moves}"), 0..=most, 0..=most + 1);
    }
    let size = move |board: &P| board.size(judge.variant::<P>());
    let sizes = || evidence.failures().map(|run| size(&run.found.board));
    let least = sizes().reduce(|least, size| (least.0.min(size.0), least.1.min(size.1)));
    features.extend(least.map(|(rows, columns)| {
        let least = P::size_in_words(judge.variant::<P>(), (rows, columns));
        Feature::new(format!("the size is at least {least}"), move |board, _| {
            size(board).0 >= rows && size(board).1 >= columns
        })
    }));
    features.iter_mut().for_each(|feature| feature.is_fitted = true);
    features
}
