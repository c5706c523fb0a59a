//! One program's runs.

use super::entries::PlannedRun;
use crate::exit::Outcome;
use crate::pipeline::Backend;
use crate::program::{Judged, Program, Runner, Trial, Verdict};
use crate::report::test::{Places, Score, TestReport};
use puzzled_puzzles::{Batch, Detail, Judge};

/// A route is only for show, so it is not worth a search on an input longer than this.
const LONGEST_INPUT_WITH_ROUTE: usize = 256 << 10;

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub judge: Judge,
    pub backend: &'a Backend,
    pub jobs: Option<usize>,
    pub stops_at_failure: bool,
}

pub struct Session<'a> {
    runner: Runner<'a>,
    options: Options<'a>,
    /// The runs that wait for others to start with.
    waiting: Vec<(Trial, Places)>,
    score: Score,
    has_explained: bool,
}

impl<'a> Session<'a> {
    pub fn start(program: &'a Program, options: Options<'a>, report: &TestReport) -> Outcome<Self> {
        // The times and the memory must be those that a judge would see.
        let runner = Runner::new(options.judge, program, options.jobs)?.always_fresh();
        report.built(program, runner.notes(), runner.compile_error())?;
        let has_explained = runner.compile_error().is_some();
        Ok(Self { runner, options, waiting: Vec::new(), score: Score::default(), has_explained })
    }

    pub fn has_stopped(&self) -> bool {
        self.options.stops_at_failure && self.score.has_failure()
    }

    pub fn add(&mut self, run: PlannedRun, report: &mut TestReport) -> Outcome {
        self.waiting.push((run.trial, run.places));
        if self.waiting.len() < self.runner.jobs { Ok(()) } else { self.run_waiting(report) }
    }

    pub fn run_waiting(&mut self, report: &mut TestReport) -> Outcome {
        let (trials, places): (Vec<_>, Vec<_>) = self.waiting.drain(..).unzip();
        if self.has_stopped() {
            return Ok(());
        }
        let program = self.runner.program;
        let mut has_switched_layout = false;
        for ((judged, trial), places) in self.runner.run_together(&trials).zip(&trials).zip(places)
        {
            let mut judged = judged?;
            let has_failed = judged.verdict != Verdict::Accepted;
            if has_failed && let Some(note) = self.runner.switch_layout(trial)? {
                report.note(program, note);
                has_switched_layout = true;
            }
            if has_failed && has_switched_layout {
                judged = self.runner.run(trial, program.time)?;
            }
            let routed = report.shows_route(&judged).then(|| self.with_routes(trial)).flatten();
            self.score.add(&judged, &places);
            report.run(program, &judged, routed.as_ref().unwrap_or(trial), &places)?;
            if !self.has_explained && !judged.has_read_input && judged.verdict != Verdict::Accepted
            {
                self.has_explained = true;
                if let Some(cause) = self.why_input_is_unread(trial, &judged)? {
                    report.note(program, &cause);
                }
            }
            if self.has_stopped() {
                break;
            }
        }
        Ok(())
    }

    pub fn finish(mut self, report: &mut TestReport) -> Outcome {
        self.run_waiting(report)?;
        report.score(self.runner.program, &self.score)
    }

    /// The trial with a route for each board, where one is cheap to find.
    fn with_routes(&self, trial: &Trial) -> Option<Trial> {
        if self.options.judge.prints_route() || trial.input.len() > LONGEST_INPUT_WITH_ROUTE {
            return None;
        }
        let boards: Vec<_> = trial.boards.iter().map(|solved| solved.board.clone()).collect();
        let batch = Batch::new(self.options.judge, &boards).ok()?;
        let answers =
            self.options.backend.handle().solve(&batch, 0..batch.len(), Detail::Route).ok()?;
        let mut routed = trial.clone();
        for (solved, answer) in routed.boards.iter_mut().zip(answers.iter()) {
            solved.route = answer.ok().and_then(|answer| answer.route).map(Into::into);
        }
        Some(routed)
    }

    /// Only for a source: a command would be run again, and its runs may have effects.
    fn why_input_is_unread(&self, trial: &Trial, judged: &Judged) -> Outcome<Option<String>> {
        let has_ended = matches!(judged.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        if !self.runner.program.is_source() || !has_ended || self.runner.reads_input(trial)? {
            return Ok(None);
        }
        Ok(match self.runner.named_input_file() {
            _ if self.runner.lacks_main() => {
                Some("the source only defines functions, and nothing calls them".into())
            }
            Some(file) => Some(format!("the program reads {file}, and not its standard input")),
            None if judged.verdict == Verdict::WrongAnswer => {
                Some("the program never read its standard input".into())
            }
            None => None,
        })
    }
}
