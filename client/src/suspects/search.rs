//! Tries small edits, to find those with which a program passes every board.

use super::edited::Edited;
use super::edits::{Edit, edits};
use super::outline::Outline;
use super::tokens::tokenise;
use crate::exit::Outcome;
use crate::pipeline::Solved;
use crate::program::{Judged, Kind, Runner, Suspect, Trial, in_parallel};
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
/// The boards that an edit must pass first, and those that confirm it.
const SCREENING: Draw = (150, 200);
const CONFIRMING: Draw = (1000, 1600);
const MOST_LINES: usize = 4;
const MOST_THREADS: usize = 4;
/// For the first copy of a source in C or C++, which must build quickly.
const HASTY_FLAGS: &str = "-O0 -w -fno-sanitize=all -fno-diagnostics-show-caret";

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

/// How many boards are drawn, and the most cells of those that are used.
type Draw = (usize, usize);

/// An input, and the time that an edited program gets for it, once that is known.
type Check = (Trial, OnceLock<Duration>);

/// The lines with a passing edit, best first, or `None` if time ran out before one was found.
/// `is_reported` tells whether a crash or a sanitizer has said some words.
pub fn passing_edits(
    inquiry: &Inquiry,
    is_reported: &dyn Fn(&str) -> bool,
) -> Option<Vec<Suspect>> {
    let Some(source) = inquiry.runner.program.source() else { return Some(Vec::new()) };
    let (text, code, kind) = (&source.files[0].text, source.files[0].code(), source.language.kind);
    let is_known = matches!(kind, Kind::Python | Kind::Java | Kind::C | Kind::Cpp);
    if !inquiry.may_edit || !is_known || code.tokens().count() > MOST_TOKENS {
        return Some(Vec::new());
    }
    let tokens = tokenise(text, &code);
    let outline = &Outline::new(text, kind, &tokens);
    let symbols = inquiry.failing[0].input.split("").filter(|symbol| !symbol.trim().is_empty());
    let answers = [None, Some(0)].map(|steps| inquiry.runner.judge.answer(steps));
    let edits = edits(outline, &symbols.chain(answers.iter().map(AsRef::as_ref)).collect());
    let found = inquiry.try_groups(outline, groups(edits, outline), is_reported);
    found.unwrap_or(Some(Vec::new()))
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

impl Inquiry<'_> {
    /// The passing edits of the first group that has any. `None` if time ran out.
    fn try_groups(
        &self,
        outline: &Outline,
        mut groups: VecDeque<Vec<Edit>>,
        is_reported: &dyn Fn(&str) -> bool,
    ) -> Outcome<Option<Vec<Suspect>>> {
        let Self { runner, failing, judged, seed, deadline, .. } = *self;
        let quarter = deadline.saturating_duration_since(Instant::now()) / 4;
        // The tiny boards come first, and tell the least.
        let mut screening: Vec<_> = self.fresh_boards(!seed, SCREENING).collect();
        screening.reverse();
        // Few edits mend the failure, so it goes first, unless the others would all wait for a
        // limit.
        let place = if judged.is_costly() { screening.len().min(4) } else { 0 };
        screening.insert(place, failing[0].clone());
        screening.push(failing[1].clone());
        let screening: Vec<_> = screening.into_iter().map(|it| (it, OnceLock::new())).collect();
        let flags = if matches!(outline.kind, Kind::C | Kind::Cpp) { HASTY_FLAGS } else { "" };
        let until = deadline - quarter;
        while let Some(group) = groups.pop_front().filter(|_| Instant::now() < until) {
            match Edited::build(runner, outline, group, flags, until)? {
                Ok(copy) => {
                    let best = self.passing(&copy, self.candidates(&copy)?, &screening, until);
                    let best = best.iter().take(MOST_LINES).map(|&at| copy.edits[at].clone());
                    let confirmed = self.confirm(outline, best.collect(), &screening, quarter)?;
                    if !confirmed.is_empty() {
                        return Ok(Some(confirmed));
                    }
                }
                Err(mut edits) if edits.len() > 1 => {
                    groups.push_front(edits.split_off(edits.len() / 2));
                    groups.push_front(edits);
                }
                _ => {}
            }
            // The size of an array that was overrun is the likeliest of the rest.
            let size = |edit: &Edit| format!("[{}]", &outline.source[edit.place.clone()]);
            let is_overrun = |group: &[Edit]| matches!(group, [only] if is_reported(&size(only)));
            groups.make_contiguous().sort_by_key(|group| !is_overrun(group));
        }
        Ok((Instant::now() < until).then(Vec::new))
    }

    /// Builds the edits in the usual way, and runs them on the failures and on more fresh boards.
    fn confirm(
        &self,
        outline: &Outline,
        edits: Vec<Edit>,
        screening: &[Check],
        time: Duration,
    ) -> Outcome<Vec<Suspect>> {
        let Self { runner, failing, seed, deadline, .. } = *self;
        let Ok(copy) = Edited::build(runner, outline, edits, "", deadline + time)? else {
            return Ok(Vec::new());
        };
        let mut passing = self.candidates(&copy)?;
        let mut passed: HashSet<_> = screening.iter().map(|check| check.0.input.clone()).collect();
        let until = deadline.min(Instant::now() + time);
        let fresh = self.fresh_boards(seed ^ 1, CONFIRMING).take_while(|_| Instant::now() < until);
        let mut trials = failing.map(Trial::clone).into_iter().chain(fresh);
        while let Some(trial) = trials.next().filter(|_| !passing.is_empty()) {
            passed.insert(trial.input.clone());
            let check = (trial, runner.program.time.into());
            passing = self.passing(&copy, passing, &[check], deadline + time);
        }
        let suspect = |edit: &Edit| Suspect {
            file: runner.program.name(),
            line: edit.line,
            evidence: "edit",
            message: edit.describe(outline.source, &format!("all {} boards pass", passed.len())),
        };
        Ok(passing.into_iter().map(|at| suspect(&copy.edits[at])).collect())
    }

    /// The places of the copy's edits. With undefined behaviour, a copy may pass with no edit at
    /// all, and then it shows nothing.
    fn candidates(&self, copy: &Edited) -> Outcome<Vec<usize>> {
        let trial = self.failing[0];
        let run = || copy.run(None, trial, 10 * self.least_limit(trial));
        let is_void = copy.has_switch && (self.is_right)(trial, run()?);
        Ok((0..copy.edits.len()).filter(|_| !is_void).collect())
    }

    /// Of the edits at these places in the copy, the best of each line that passes every check.
    fn passing(
        &self,
        copy: &Edited,
        mut places: Vec<usize>,
        checks: &[Check],
        until: Instant,
    ) -> Vec<usize> {
        let passes = |at: usize, (trial, limit): &Check| {
            let run = || copy.run(Some(at), trial, *limit.get_or_init(|| self.limit(copy, trial)));
            Instant::now() < until && run().is_ok_and(|run| (self.is_right)(trial, run))
        };
        let (lines, mut best) = (Mutex::new(HashSet::new()), Vec::new());
        let is_settled = |at: usize| lines.lock().contains(&copy.edits[at].line);
        let work = |&at: &usize| !is_settled(at) && checks.iter().all(|check| passes(at, check));
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        places.sort_by_key(|&at| copy.edits[at].rank);
        _ = in_parallel(&places, cores.min(MOST_THREADS), work, |&at, has_passed| {
            best.extend((has_passed && lines.lock().insert(copy.edits[at].line)).then_some(at));
            Ok(())
        });
        best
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
        let Runner { judge, program, .. } = self.runner;
        let cells: usize = trial.boards.iter().map(|solved| judge.cell_count(&solved.board)).sum();
        Duration::from_micros(10_000 + 250 * cells as u64).min(program.time)
    }

    fn fresh_boards(&self, seed: u64, (count, most_cells): Draw) -> impl Iterator<Item = Trial> {
        let (judge, mut solver) = (self.runner.judge, Solver::new());
        let is_small = move |board: &Instance| judge.cell_count(board) <= most_cells;
        Trials::new(judge, seed, count).filter(is_small).filter_map(move |board| {
            let steps = solver.solve(judge, &board, Detail::Steps, Limits::default()).ok()?.steps;
            Trial::new(judge, vec![Solved { board, steps, route: None }]).ok()
        })
    }
}
