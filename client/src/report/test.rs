//! What `test` prints: a line for each run of one program, or a row for each of several programs.

use super::junit::{Junit, TestCase, TestResult};
use super::run::RunRecord;
use super::{Record, Reporter, print, print_json};
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::Input;
use crate::message::Message;
use crate::program::{Judged, Program, Trial, Verdict};
use crate::wording::printable;
use puzzled_puzzles::{Failure, Judge};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

/// Where the cases of one run are from.
#[derive(Clone)]
pub struct Places {
    name: String,
    label: String,
    /// The line and the index of each.
    pub cases: Vec<(u64, u64)>,
}

impl Places {
    pub fn of(input: &Input) -> Self {
        Self { name: input.name().to_string(), label: input.label(), cases: Vec::new() }
    }

    /// For an input that is in no file.
    pub fn generated(name: String, cases: usize) -> Self {
        Self {
            label: name.clone(),
            name,
            cases: (0..cases as u64).map(|index| (1, index)).collect(),
        }
    }

    fn of_case(&self, case: usize) -> String {
        format!("{}:{}", self.label, self.cases[case].0)
    }
}

/// An instance with no result to judge a program by.
pub struct Refusal {
    pub line: u64,
    pub index: u64,
    pub failure: Failure,
    pub error: Message,
}

/// One program's runs, added up.
#[derive(Default)]
struct Score {
    runs: BTreeMap<Verdict, u64>,
    slowest: Duration,
    peak_memory: usize,
    first_failure: Option<String>,
}

impl Score {
    fn add(&mut self, judged: &Judged, places: &Places) {
        *self.runs.entry(judged.verdict).or_default() += 1;
        self.slowest = self.slowest.max(judged.time);
        self.peak_memory = self.peak_memory.max(judged.memory);
        if judged.verdict != Verdict::Accepted {
            self.first_failure.get_or_insert_with(|| places.of_case(judged.case));
        }
    }
}

#[derive(Serialize)]
struct Tested<'a> {
    #[serde(flatten)]
    record: Record<'a>,
    #[serde(flatten)]
    run: RunRecord<'a>,
    program: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Lines,
    /// With the width of the column of names.
    Table(usize),
    Json,
}

pub struct TestReport<'a> {
    reporter: &'a Reporter,
    judge: Judge,
    format: Format,
    junit: Option<Junit>,
    /// Of the program that is being reported.
    score: Score,
}

impl<'a> TestReport<'a> {
    pub fn new(
        reporter: &'a Reporter,
        judge: Judge,
        programs: &[&str],
        is_json: bool,
        junit: Option<PathBuf>,
    ) -> Self {
        let widths = programs.iter().map(|name| printable(name).width());
        let format = match programs {
            _ if is_json => Format::Json,
            [_] => Format::Lines,
            _ => Format::Table(widths.fold("program".len(), usize::max)),
        };
        let junit = junit.map(|path| Junit::new(path, "puzzle test"));
        Self { reporter, judge, format, junit, score: Score::default() }
    }

    pub fn message(&mut self, message: Message) {
        if let Some(junit) = &mut self.junit {
            junit.cases.add_message(&message);
        }
        self.reporter.say(message);
    }

    pub fn note(&self, program: &Program, text: &str) {
        let note = Message::note(text);
        let place = if program.source().is_some() {
            printable(&program.name())
        } else {
            note.place.clone()
        };
        self.reporter.say(note.at(place, None));
    }

    pub fn built(&self, program: &Program, notes: &[String], error: Option<&Judged>) -> Outcome {
        notes.iter().for_each(|note| self.note(program, note));
        let Some(error) = error else { return Ok(()) };
        self.reporter.raise(Exit::Verdict);
        match self.format {
            Format::Lines => {
                let name = printable(&program.name());
                print(format!("{name}: {}\n{}", error.headline(), error.compiler_message()))?;
            }
            Format::Table(_) => {
                let lines = || error.stderr.lines();
                let cause =
                    lines().find(|line| line.contains("error: ") || line.contains("Error: "));
                self.note(program, &format!("CE: {}", cause.unwrap_or(&error.reason).trim()));
            }
            Format::Json => {}
        }
        Ok(())
    }

    pub fn not_built(&mut self, name: &str, fatal: Fatal) -> Outcome {
        let Fatal::Error(exit, cause) = fatal else { return Err(fatal) };
        self.message(Message::error(exit, cause));
        self.row(name, "  error")
    }

    pub fn refused(&mut self, input: &Input, case: &Refusal) -> Outcome {
        let (name, &Refusal { line, index, ref failure, ref error }) = (input.name(), case);
        if let Some(junit) = &mut self.junit {
            let result = TestResult::Error { kind: failure.code.name(), message: &failure.message };
            junit.cases.add(&TestCase {
                source: &name,
                line,
                index,
                program: None,
                seconds: None,
                result,
            });
        }
        self.reporter.say(error.clone());
        match self.format {
            Format::Lines => print(format!("{}:{}: error\n", input.label(), case.line)),
            Format::Table(_) => Ok(()),
            Format::Json => print_json(&Tested {
                record: Record::new(self.judge, &name, line, index).failed(failure, error.line),
                run: RunRecord::default(),
                program: None,
            }),
        }
    }

    /// Whether the report of this run would show a right route, if the trial had one.
    pub fn shows_route(&self, judged: &Judged) -> bool {
        match self.format {
            Format::Lines => !matches!(judged.verdict, Verdict::Accepted | Verdict::CompileError),
            Format::Table(_) => false,
            Format::Json => true,
        }
    }

    pub fn run(
        &mut self,
        program: &Program,
        judged: &Judged,
        trial: &Trial,
        places: &Places,
    ) -> Outcome {
        if judged.verdict != Verdict::Accepted {
            self.reporter.raise(Exit::Verdict);
        }
        self.score.add(judged, places);
        let name = program.name();
        for (case, (solved, &(line, index))) in trial.boards.iter().zip(&places.cases).enumerate() {
            let (verdict, reason) = judged.of_case(case);
            if self.format == Format::Json {
                let record = Record::new(self.judge, &places.name, line, index)
                    .answered(solved.steps, solved.route.as_deref());
                let run = judged.record_of_case(case);
                print_json(&Tested { record, run, program: Some(&name) })?;
            }
            if let Some(junit) = &mut self.junit {
                let details = judged.case_comparison(self.judge, trial, case);
                junit.cases.add(&TestCase {
                    source: &places.name,
                    line,
                    index,
                    program: Some(&name),
                    seconds: Some(judged.time.as_secs_f64() / trial.boards.len() as f64),
                    result: match verdict {
                        Verdict::Accepted => TestResult::Passed,
                        _ => TestResult::Failure {
                            kind: verdict.name(),
                            message: reason,
                            details: &details,
                        },
                    },
                });
            }
        }
        if self.format == Format::Lines {
            print(self.lines(judged, trial, places))?;
        }
        self.warn_if_slow(program, judged, places);
        Ok(())
    }

    /// One headline for the run or, where its cases have verdicts of their own, one for each.
    fn lines(&self, judged: &Judged, trial: &Trial, places: &Places) -> String {
        let headline = |case, text| format!("{}: {text}\n", places.of_case(case));
        match judged.verdict {
            Verdict::CompileError => String::new(),
            Verdict::Accepted => headline(0, judged.headline()),
            Verdict::WrongAnswer if trial.boards.len() > 1 => {
                let of_case = |case| {
                    let headline = headline(case, judged.case_headline(case));
                    match judged.of_case(case) {
                        (Verdict::Accepted, _) => headline,
                        _ => headline + &judged.case_comparison(self.judge, trial, case),
                    }
                };
                (0..trial.boards.len()).map(of_case).collect()
            }
            _ => headline(0, judged.headline()) + &judged.comparison(self.judge, trial),
        }
    }

    fn warn_if_slow(&self, program: &Program, judged: &Judged, places: &Places) {
        if let Some(limit) = program.judge_time(self.judge)
            && judged.time.min(judged.cpu_time) > limit
            && judged.verdict != Verdict::TimeLimit
            && !matches!(self.format, Format::Table(_))
        {
            let warning = format!(
                "the run took {:.2} s, past the judge's time of {} s",
                judged.time.as_secs_f64(),
                limit.as_secs()
            );
            let line = places.cases[0].0;
            self.reporter.say(Message::warning(warning).at(places.label.clone(), Some(line)));
        }
    }

    pub fn start_table(&self) -> Outcome {
        let verdicts = Verdict::ALL.map(|verdict| format!(" {:>4}", verdict.name())).concat();
        self.row(
            "program",
            &format!("{verdicts} {:>10} {:>11}  first failure", "slowest", "memory"),
        )
    }

    /// Ends the report on one program.
    pub fn score(&mut self, program: &Program) -> Outcome {
        let score = std::mem::take(&mut self.score);
        if self.format == Format::Lines && !score.runs.is_empty() {
            let count = |(verdict, count): (&Verdict, _)| format!("{count} {}", verdict.name());
            let counts: Vec<_> = score.runs.iter().map(count).collect();
            self.reporter.say(Message::note(counts.join(", ")));
        }
        let count = |verdict| format!(" {:>4}", score.runs.get(&verdict).unwrap_or(&0));
        let mut cells = Verdict::ALL.map(count).concat();
        if score.runs.keys().any(|&verdict| verdict != Verdict::CompileError) {
            cells += &format!(
                " {:>8.3} s {:>7.1} MiB  {}",
                score.slowest.as_secs_f64(),
                score.peak_memory as f64 / f64::from(1 << 20),
                score.first_failure.as_deref().unwrap_or_default()
            );
        }
        self.row(&program.name(), cells.trim_end())
    }

    fn row(&self, name: &str, cells: &str) -> Outcome {
        let Format::Table(width) = self.format else { return Ok(()) };
        let name = printable(name);
        print(format!("{name}{}{cells}\n", " ".repeat(width - name.width())))
    }

    pub fn save(self) -> Outcome {
        self.junit.map_or(Ok(()), |junit| junit.save())
    }
}
