//! Tries small edits, to find those with which a program passes every board.

use super::edited::{Edited, Original};
use super::edits::{Edit, edits};
use super::outline::Outline;
use super::switch::Language;
use super::tokens::tokenise;
use crate::exit::Outcome;
use crate::pipeline::Solved;
use crate::program::{Finding, Judged, Runner, Trial, Verdict};
use parking_lot::Mutex;
use puzzled_puzzles::{Detail, Instance, Limits, Solver, Trials};
use std::collections::{BTreeMap, HashSet, VecDeque};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// A longer source has too many edits for any of them to get a turn.
const MOST_TOKENS: usize = 10_000;
/// The tokens that the edits of one copy may add. A Java method has at most 64 KiB of code.
const TOKENS_PER_COPY: usize = 20_000;
const TOKENS_PER_SWITCH: usize = 8;
/// The boards that are drawn for an edit to pass first, and the most cells of those that are used.
const SCREENING: (usize, usize) = (150, 200);
/// The same for the boards that confirm it.
const CONFIRMING: (usize, usize) = (1000, 1600);
const MOST_LINES: usize = 4;
const MOST_THREADS: usize = 4;

/// A failure to look into.
pub struct Inquiry<'a> {
    pub runner: &'a Runner<'a>,
    /// The smallest input on which the program fails, and the first. `judged` is of the smallest.
    pub failing: [&'a Trial; 2],
    pub judged: &'a Judged,
    pub is_right: &'a (dyn Fn(&Trial, Judged) -> bool + Sync),
    pub may_edit: bool,
    pub seed: u64,
    pub deadline: Instant,
}

/// An input, and the time that an edited program gets for it, once that is known.
type Check = (Trial, OnceLock<Duration>);

/// The lines with a passing edit, best first, or `None` if time ran out before one was found.
/// `is_reported` tells whether a crash or a sanitizer has said some words.
pub fn passing_edits(
    inquiry: &Inquiry,
    is_reported: &dyn Fn(&str) -> bool,
) -> Option<Vec<Finding>> {
    let runner = inquiry.runner;
    let Some(source) = runner.program.source().filter(|_| inquiry.may_edit) else {
        return Some(Vec::new());
    };
    let (text, name) = (source.text(), &source.name);
    let tokens = tokenise(text, &source.code());
    let (language, outline) = match source.language.name {
        _ if tokens.len() > MOST_TOKENS => return Some(Vec::new()),
        "Python" => (Language::Python, Outline::of_python(&tokens)),
        "Java" => (Language::Java, Outline::of_braces(&tokens)),
        "C" | "C++" => (Language::C, Outline::of_braces(&tokens)),
        _ => return Some(Vec::new()),
    };
    let symbols = inquiry.failing[0].input.split("").filter(|symbol| !symbol.trim().is_empty());
    let answers = [None, Some(0)].map(|steps| runner.judge.answer(steps));
    let words = symbols.chain(answers.iter().map(AsRef::as_ref)).collect();
    let edits = edits(text, &outline, language == Language::Python, &words);
    let original = Original { runner, text, name, language, outline: &outline };
    let found = Search { inquiry, original }.try_groups(groups(edits, &outline), is_reported);
    let (edits, boards) = found.unwrap_or(Some(Default::default()))?;
    let findings = edits.into_iter().map(|edit| {
        let message = edit.describe(text, &format!("all {boards} boards pass"));
        Finding { file: name.clone(), line: tokens[edit.token].line as u32, message }
    });
    Some(findings.collect())
}

/// The edits for each copy, in the order in which to try them. An edit outside the parts of the
/// outline needs a copy to itself, which only a size or another constant is worth.
fn groups(edits: Vec<Edit>, outline: &Outline) -> VecDeque<Vec<Edit>> {
    let (mut groups, mut others) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    let mut size = 0;
    for edit in edits {
        let (token, after) = (&outline.tokens[edit.token], &outline.tokens[edit.token + 1]);
        if let Some(part) = outline.part_at(edit.token) {
            size += part.tokens.len() + TOKENS_PER_SWITCH;
            groups.entry(size / TOKENS_PER_COPY).or_default().push(edit);
        } else if token.number().is_some() && edit.rank <= 2 && !edit.text.contains('-')
            || edit.text.ends_with("+ 1") && after.is("]")
        {
            others.push(vec![edit]);
        }
    }
    groups.into_values().chain(others).collect()
}

struct Search<'a> {
    inquiry: &'a Inquiry<'a>,
    original: Original<'a>,
}

impl Search<'_> {
    /// The passing edits of the first group that has any, and how many boards they passed. `None`
    /// if time ran out.
    fn try_groups(
        &self,
        mut groups: VecDeque<Vec<Edit>>,
        is_reported: &dyn Fn(&str) -> bool,
    ) -> Outcome<Option<(Vec<Edit>, usize)>> {
        let Inquiry { failing, judged, seed, deadline, .. } = *self.inquiry;
        let quarter = deadline.saturating_duration_since(Instant::now()) / 4;
        // The tiny boards come first, and tell the least.
        let mut screening: Vec<_> = self.fresh_boards(!seed, SCREENING).collect();
        screening.reverse();
        // Few edits mend the failure, so it goes first, unless the others would all wait for a limit.
        let is_costly = matches!(judged.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        screening.insert(if is_costly { screening.len().min(4) } else { 0 }, failing[0].clone());
        screening.push(failing[1].clone());
        let screening: Vec<_> =
            screening.into_iter().map(|trial| (trial, OnceLock::new())).collect();
        let until = deadline - quarter;
        while let Some(group) = groups.pop_front().filter(|_| Instant::now() < until) {
            match self.original.build(group, true, until)? {
                Ok(copy) if self.still_fails(&copy)? => {
                    let all = (0..copy.edits.len()).collect();
                    let best =
                        self.passing(&copy, all, &screening, until).into_iter().take(MOST_LINES);
                    let best = best.map(|at| copy.edits[at].clone()).collect();
                    let (confirmed, boards) = self.confirm(best, &screening, quarter)?;
                    if !confirmed.is_empty() {
                        return Ok(Some((confirmed, boards)));
                    }
                }
                Err(mut edits) if edits.len() > 1 => {
                    groups.push_front(edits.split_off(edits.len() / 2));
                    groups.push_front(edits);
                }
                _ => {}
            }
            // The size of an array that was overrun is the likeliest of the rest.
            let size = |edit: &Edit| format!("[{}]", &self.original.text[edit.place.clone()]);
            groups
                .make_contiguous()
                .sort_by_key(|group| !matches!(&group[..], [only] if is_reported(&size(only))));
        }
        Ok((Instant::now() < until).then(Default::default))
    }

    /// Builds the edits in the usual way, and runs them on the failures and on more fresh boards.
    fn confirm(
        &self,
        edits: Vec<Edit>,
        screening: &[Check],
        time: Duration,
    ) -> Outcome<(Vec<Edit>, usize)> {
        let Inquiry { runner, failing, seed, deadline, .. } = *self.inquiry;
        let Ok(copy) = self.original.build(edits, false, deadline + time)? else {
            return Ok(Default::default());
        };
        let mut passing =
            if self.still_fails(&copy)? { (0..copy.edits.len()).collect() } else { vec![] };
        let mut passed: HashSet<_> = screening.iter().map(|check| check.0.input.clone()).collect();
        let until = deadline.min(Instant::now() + time);
        let fresh = self.fresh_boards(seed ^ 1, CONFIRMING).take_while(|_| Instant::now() < until);
        for trial in failing.map(Trial::clone).into_iter().chain(fresh) {
            passed.insert(trial.input.clone());
            passing = self.passing(
                &copy,
                passing,
                &[(trial, runner.program.time.into())],
                deadline + time,
            );
            if passing.is_empty() {
                break;
            }
        }
        Ok((passing.into_iter().map(|at| copy.edits[at].clone()).collect(), passed.len()))
    }

    /// With undefined behaviour, a copy may pass with no edit at all, and then it shows nothing.
    fn still_fails(&self, copy: &Edited) -> Outcome<bool> {
        let trial = self.inquiry.failing[0];
        let run = || copy.run(None, trial, 10 * self.least_limit(trial));
        Ok(!copy.has_switch || !(self.inquiry.is_right)(trial, run()?))
    }

    /// Of the edits at these places in the copy, the best of each line that passes every check.
    fn passing(
        &self,
        copy: &Edited,
        mut edits: Vec<usize>,
        checks: &[Check],
        until: Instant,
    ) -> Vec<usize> {
        let line = |at: usize| self.original.outline.tokens[copy.edits[at].token].line;
        edits.sort_by_key(|&at| copy.edits[at].rank);
        let (waiting, passed) = (Mutex::new(edits.iter()), Mutex::new(HashSet::new()));
        let passes = |at: usize, (trial, limit): &Check| {
            let run = || copy.run(Some(at), trial, *limit.get_or_init(|| self.limit(copy, trial)));
            Instant::now() < until && run().is_ok_and(|run| (self.inquiry.is_right)(trial, run))
        };
        let work = || {
            for &at in std::iter::from_fn(|| waiting.lock().next()) {
                let is_settled = passed.lock().iter().any(|&other| line(other) == line(at));
                if !is_settled && checks.iter().all(|check| passes(at, check)) {
                    passed.lock().insert(at);
                }
            }
        };
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = cores.min(MOST_THREADS).min(edits.len());
        std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
        let mut lines = HashSet::new();
        edits.retain(|&at| passed.lock().contains(&at) && lines.insert(line(at)));
        edits
    }

    /// Many edits make a loop endless, so each gets little more time than the program itself takes.
    fn limit(&self, copy: &Edited, trial: &Trial) -> Duration {
        let least = self.least_limit(trial);
        match copy.run(None, trial, 10 * least) {
            Ok(run) if run.cpu_time < 9 * least => least + 4 * run.cpu_time,
            _ => least,
        }
    }

    fn least_limit(&self, trial: &Trial) -> Duration {
        let Runner { judge, program, .. } = self.inquiry.runner;
        let cells: usize = trial.boards.iter().map(|solved| judge.cell_count(&solved.board)).sum();
        Duration::from_micros(10_000 + 250 * cells as u64).min(program.time)
    }

    fn fresh_boards(
        &self,
        seed: u64,
        drawn: (usize, usize),
    ) -> impl Iterator<Item = Trial> + use<> {
        let (judge, mut solver, (count, most_cells)) =
            (self.inquiry.runner.judge, Solver::new(), drawn);
        let is_small = move |board: &Instance| judge.cell_count(board) <= most_cells;
        Trials::new(judge, seed, count).filter(is_small).filter_map(move |board| {
            let steps = solver.solve(judge, &board, Detail::Steps, Limits::default()).ok()?.steps;
            Trial::new(judge, vec![Solved { board, steps, route: None }]).ok()
        })
    }
}
