//! Runs other people's programs, and judges what they print.

mod capture;
mod memory;
mod process;
mod report;

pub use report::{RunRecord, indented};

use crate::cli::Program;
use crate::exit::{Fatal, Outcome};
use crate::input::cases::Solved;
use crate::input::text::significant_lines;
use crate::interrupt;
use process::{Ending, Run};
use puzzled_puzzles::{Judge, Verdict as Grade};
use std::path::Path;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
        }
    }
}

/// The input for one run, and the solver's results for its boards.
#[derive(Clone)]
pub struct Trial {
    pub input: String,
    pub boards: Vec<Solved>,
}

impl Trial {
    pub fn new(judge: Judge, boards: Vec<Solved>) -> Outcome<Self> {
        let instances: Vec<_> = boards.iter().map(|solved| solved.board.clone()).collect();
        Ok(Self { input: judge.input(&instances)?, boards })
    }

    pub fn expected(&self, judge: Judge) -> String {
        self.boards.iter().map(|solved| solved.output(judge)).collect()
    }

    /// What is wrong with `output`, if anything. A route is replayed; all else must be exact.
    fn fault_in(&self, judge: Judge, output: &str) -> Option<String> {
        let mut lines = significant_lines(output);
        for (index, solved) in self.boards.iter().enumerate() {
            let case = if self.boards.len() > 1 {
                format!(" for case {}", index + 1)
            } else {
                String::new()
            };
            match lines.next() {
                None => return Some(format!("no answer{case}")),
                Some(line) if line != judge.answer(solved.steps) => {
                    return Some(format!("a different answer{case}"));
                }
                Some(_) if !judge.prints_route() || solved.steps.is_none() => continue,
                Some(_) => {}
            }
            let Some(route) = lines.next() else { return Some(format!("no route{case}")) };
            match judge.grade(&solved.board, solved.steps, None, Some(route)) {
                Ok(grade) if grade.verdict != Grade::Optimal => {
                    return Some(format!(
                        "the route is {}: {}",
                        grade.verdict.name().replace("stops_", "too "),
                        grade.reason
                    ));
                }
                // Of a shortest route's spellings, only the judge's has no lower case or extra spaces.
                Ok(_)
                    if route.contains(char::is_lowercase)
                        || solved
                            .route
                            .as_ref()
                            .is_some_and(|right| right.len() != route.len()) =>
                {
                    return Some("the route is not written as the judge wants it".into());
                }
                Ok(_) => {}
                Err(failure) => return Some(failure.message),
            }
        }
        lines.next().map(|_| "more output after the answer".into())
    }
}

/// A run and its verdict.
#[derive(Clone)]
pub struct Judged {
    pub verdict: Verdict,
    /// Empty for AC.
    pub reason: String,
    pub time: Duration,
    pub stdout: String,
    pub stderr: String,
}

pub struct Runner<'a> {
    pub judge: Judge,
    pub program: &'a Program,
    pub jobs: usize,
}

impl<'a> Runner<'a> {
    pub fn new(judge: Judge, program: &'a Program, jobs: Option<usize>) -> Outcome<Self> {
        interrupt::include_termination()?;
        process::set_inherited_limits(program.memory);
        Ok(Self { judge, program, jobs: jobs.unwrap_or(1) })
    }

    pub fn run(&self, trial: &Trial, time_limit: Duration) -> Outcome<Judged> {
        let Run { ending, time, stdout, stderr } =
            process::run(self.program, &trial.input, time_limit)?;
        let (stdout, stderr) = (stdout.text(), stderr.text());
        let (verdict, reason) = match ending {
            Ending::TooSlow => {
                (Verdict::TimeLimit, format!("still running after {} s", time_limit.as_secs_f64()))
            }
            Ending::TooLarge => (
                Verdict::MemoryLimit,
                format!("more than {} MiB of memory", self.program.memory >> 20),
            ),
            Ending::TooLoud => {
                (Verdict::OutputLimit, format!("more than {} MiB of output", capture::LIMIT >> 20))
            }
            Ending::Exited(status) if !status.success() => {
                self.check_it_started(status.code(), &stderr)?;
                (Verdict::RuntimeError, status.to_string())
            }
            Ending::Exited(_) => trial
                .fault_in(self.judge, &stdout)
                .map_or((Verdict::Accepted, String::new()), |fault| (Verdict::WrongAnswer, fault)),
        };
        Ok(Judged { verdict, reason, time, stdout, stderr })
    }

    /// Runs the trials side by side. One that ran out of time is then tried again alone, when the
    /// iterator gets to it.
    pub fn run_together(&self, trials: &[Trial]) -> impl Iterator<Item = Outcome<Judged>> {
        let limit = self.program.time;
        let runs: Vec<_> = match trials {
            [only] => vec![self.run(only, limit)],
            _ => std::thread::scope(|scope| {
                let threads: Vec<_> = trials
                    .iter()
                    .map(|trial| scope.spawn(move || self.run(trial, limit)))
                    .collect();
                threads
                    .into_iter()
                    .map(|thread| {
                        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                    })
                    .collect()
            }),
        };
        runs.into_iter().zip(trials).map(move |(judged, trial)| match judged {
            Ok(judged) if judged.verdict == Verdict::TimeLimit && trials.len() > 1 => {
                self.run(trial, limit)
            }
            other => other,
        })
    }

    /// A shell or an interpreter that cannot find the program has not run it, so its failure says
    /// nothing about any board.
    fn check_it_started(&self, code: Option<i32>, stderr: &str) -> Outcome {
        const SIGNS: [&str; 8] = [
            "No such file",
            "not found",
            "Permission denied",
            "Cannot find module",
            "No module named",
            "Unable to access",
            "cannot open",
            "Could not find or load",
        ];
        let arguments = self.program.command[1..]
            .iter()
            .filter(|word| !Path::new(word).exists())
            .map(|word| word.to_string_lossy());
        let missing: Vec<_> =
            arguments.filter(|word| word.len() > 1 && !word.starts_with('-')).collect();
        // The complaint must be about the command line itself, not about a file that the program wants.
        let is_complaint = |line: &&str| {
            let names = |word: &str| {
                line.match_indices(word).any(|(at, _)| {
                    !line[at + word.len()..]
                        .starts_with(|next: char| next.is_alphanumeric() || next == '.')
                })
            };
            SIGNS.iter().any(|sign| line.contains(sign))
                && (matches!(code, Some(126 | 127)) || missing.iter().any(|word| names(word)))
        };
        stderr
            .lines()
            .find(is_complaint)
            .map_or(Ok(()), |line| Err(Fatal::bad(format!("cannot start the program: {line}"))))
    }
}
