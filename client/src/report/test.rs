//! What `test` prints: a line for each run of one program, or a row for each of several programs.

use super::junit::{Junit, TestCase, TestResult};
use super::run::RunRecord;
use super::table::Table;
use super::{Record, Reporter, print, print_json};
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::{Backend, Case};
use crate::program::{Judged, Program, Trial, Verdict};
use crate::wording::printable;
use itertools::Itertools;
use puzzled_puzzles::{Failure, Judge};
use serde::Serialize;
use std::time::Duration;

/// A route is only for show, so it is not worth a search on an input longer than this.
const LONGEST_INPUT_WITH_ROUTE: usize = 256 << 10;

/// The input of one run, and where its cases are from.
pub struct Test {
    pub trial: Trial,
    /// Of its file, for JSON and for a person.
    pub name: String,
    pub label: String,
    /// Its folder within its set, or what it tests in the suite.
    pub group: String,
    /// The line and the index of each.
    pub cases: Vec<(u64, u64)>,
}

impl Test {
    fn place(&self, case: usize) -> String {
        format!("{}:{}", self.label, self.cases[case].0)
    }
}

/// One program's runs, added up.
#[derive(Default)]
struct Score {
    runs: [u64; Verdict::NAMES.len()],
    slowest: Duration,
    peak_memory: usize,
    first_failure: Option<String>,
}

#[derive(Serialize)]
struct Tested<'a> {
    #[serde(flatten)]
    record: Record<'a>,
    #[serde(flatten)]
    run: RunRecord<'a>,
    program: Option<&'a str>,
}

/// With no table and no JSON, it has lines.
pub struct TestReport<'a> {
    reporter: &'a Reporter,
    backend: &'a Backend,
    judge: Judge,
    is_json: bool,
    table: Option<Table>,
    pub junit: Option<Junit>,
    /// Of the program that is being reported.
    score: Score,
}

impl<'a> TestReport<'a> {
    pub fn new(
        reporter: &'a Reporter,
        backend: &'a Backend,
        judge: Judge,
        programs: &[&str],
        is_json: bool,
    ) -> Self {
        let table = (programs.len() > 1 && !is_json).then(|| Table::new("program", programs));
        Self { reporter, backend, judge, is_json, table, junit: None, score: Score::default() }
    }

    fn has_lines(&self) -> bool {
        self.table.is_none() && !self.is_json
    }

    fn row(&self, name: &str, cells: &str) -> Outcome {
        self.table.map_or(Ok(()), |table| table.row(name, cells))
    }

    pub fn start_table(&self) -> Outcome {
        let verdicts = Verdict::NAMES.map(|name| format!("{name:>5}")).concat();
        self.row(
            "program",
            &format!("{verdicts} {:>10} {:>11}  first failure", "slowest", "memory"),
        )
    }

    pub fn message(&mut self, message: Message) {
        self.junit.iter_mut().for_each(|junit| junit.cases.add_message(&message));
        self.reporter.say(message);
    }

    fn note(&self, program: &Program, text: &str) {
        let place = program.source().map_or("puzzle".into(), |source| printable(&source.name));
        self.reporter.say(Message::note(text).at(place, None));
    }

    pub fn not_built(&mut self, name: &str, fatal: Fatal) -> Outcome {
        let Fatal::Error(exit, cause) = fatal else { return Err(fatal) };
        self.message(Message::error(exit, cause));
        self.row(name, "  error")
    }

    pub fn refused(&mut self, input: &Input, case: Case, failure: &Failure) -> Outcome {
        let (source, Case { line, index, .. }) = (&*input.name(), case);
        let result = TestResult::Error { kind: failure.code.name(), message: &failure.message };
        let test_case = TestCase { source, line, index, program: None, seconds: None, result };
        self.junit.iter_mut().for_each(|junit| junit.cases.add(&test_case));
        self.reporter.say(case.error(input, failure));
        if self.is_json {
            let record = Record::new(self.judge, source, line, index);
            let record = record.failed(failure, Some(case.line_at_fault()));
            print_json(&Tested { record, run: RunRecord::default(), program: None })?;
        }
        if self.has_lines() { print(format!("{}:{line}: error\n", input.label())) } else { Ok(()) }
    }

    pub fn runs(&mut self, program: &Program, tests: &[Test], runs: &[Judged]) -> Outcome {
        for (test, judged) in tests.iter().zip(runs) {
            if !judged.is_accepted() && self.score.first_failure.is_none() {
                self.reporter.raise(Exit::Verdict);
                self.score.first_failure = Some(test.place(judged.case));
                self.explain_compile_error(program, judged)?;
            }
            self.score.runs[judged.verdict as usize] += 1;
            self.score.slowest = self.score.slowest.max(judged.time);
            self.score.peak_memory = self.score.peak_memory.max(judged.memory);
            let has_line = self.has_lines() && judged.verdict != Verdict::CompileError;
            let shows_route = self.is_json || has_line && !judged.is_accepted();
            let routed = shows_route.then(|| self.with_routes(&test.trial)).flatten();
            let trial = routed.as_ref().unwrap_or(&test.trial);
            self.record_cases(&program.name(), test, trial, judged)?;
            if has_line {
                print(self.lines(test, trial, judged))?;
            }
            let is_slow = |limit: &Duration| judged.time.min(judged.cpu_time) > *limit;
            if let Some(limit) = program.judge_time(self.judge).filter(is_slow)
                && judged.verdict != Verdict::TimeLimit
                && self.table.is_none()
            {
                let (time, limit) = (judged.time.as_secs_f64(), limit.as_secs());
                let warning =
                    format!("the run took {time:.2} s, past the judge's time of {limit} s");
                self.reporter.say(Message::warning(warning).at(test.place(0), None));
            }
        }
        Ok(())
    }

    fn explain_compile_error(&self, program: &Program, judged: &Judged) -> Outcome {
        if judged.verdict == Verdict::CompileError && self.has_lines() {
            let name = printable(&program.name());
            print(format!("{name}: {}\n{}", judged.headline(), judged.compiler_message()))?;
        } else if judged.verdict == Verdict::CompileError && !self.is_json {
            let cause = judged.stderr.lines().find(|line| line.to_lowercase().contains("error: "));
            self.note(program, &format!("CE: {}", cause.unwrap_or(&judged.reason).trim()));
        }
        Ok(())
    }

    /// The trial with a route for each board, where that is missing and cheap to find.
    fn with_routes(&self, trial: &Trial) -> Option<Trial> {
        if self.judge.prints_route() || trial.input.len() > LONGEST_INPUT_WITH_ROUTE {
            return None;
        }
        let boards = self.backend.handle().solve_all(self.judge, trial.instances()).ok()?;
        Some(Trial { input: trial.input.clone(), boards })
    }

    /// As JSON and for JUnit, where those are wanted.
    fn record_cases(&mut self, name: &str, test: &Test, trial: &Trial, judged: &Judged) -> Outcome {
        let (source, program) = (&*test.name, Some(name));
        let seconds = Some(judged.time.as_secs_f64() / trial.boards.len() as f64);
        for (case, (solved, &(line, index))) in trial.boards.iter().zip(&test.cases).enumerate() {
            if self.is_json {
                let record = Record::new(self.judge, source, line, index);
                let record = record.answered(solved.steps, solved.route.as_deref());
                print_json(&Tested { record, run: judged.record_of_case(case), program })?;
            }
            if let Some(junit) = &mut self.junit {
                let details = &judged.case_comparison(self.judge, trial, case);
                let result = match judged.of_case(case) {
                    (Verdict::Accepted, _) => TestResult::Passed,
                    (verdict, message) => {
                        TestResult::Failure { kind: verdict.name(), message, details }
                    }
                };
                junit.cases.add(&TestCase { source, line, index, program, seconds, result });
            }
        }
        Ok(())
    }

    /// One headline for the run or, where its cases have verdicts of their own, one for each.
    fn lines(&self, test: &Test, trial: &Trial, judged: &Judged) -> String {
        let of_case = |case| {
            let headline = format!("{}: {}\n", test.place(case), judged.case_headline(case));
            match judged.of_case(case) {
                (Verdict::Accepted, _) => headline,
                _ => headline + &judged.case_comparison(self.judge, trial, case),
            }
        };
        let cases = if judged.verdict == Verdict::WrongAnswer { test.cases.len() } else { 1 };
        (0..cases).map(of_case).collect()
    }

    /// Ends the report on one program.
    pub fn end(&mut self, program: &Program, notes: &[String]) -> Outcome {
        notes.iter().for_each(|note| self.note(program, note));
        let Score { runs, slowest, peak_memory, first_failure } = std::mem::take(&mut self.score);
        let counts = runs.iter().zip(Verdict::NAMES).filter(|(count, _)| **count > 0);
        let counts = counts.map(|(count, name)| format!("{count} {name}")).join(", ");
        if self.has_lines() && !counts.is_empty() {
            self.reporter.say(Message::note(counts));
        }
        let mut cells = runs.map(|count| format!(" {count:>4}")).concat();
        if !slowest.is_zero() {
            let (seconds, memory) =
                (slowest.as_secs_f64(), peak_memory as f64 / f64::from(1 << 20));
            let failure = first_failure.unwrap_or_default();
            cells += &format!(" {seconds:>8.3} s {memory:>7.1} MiB  {failure}");
        }
        self.row(&program.name(), &cells)
    }
}
