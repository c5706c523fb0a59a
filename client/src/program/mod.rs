//! Runs other people's programs, and judges what they print.

mod capture;
mod memory;
mod process;
mod start;
mod trial;

pub use trial::Trial;

use crate::exit::Outcome;
use crate::sys::interrupt;
use process::{Ending, Run};
use puzzled_puzzles::Judge;
use std::ffi::OsString;
use std::time::Duration;

/// A command, and the limits of one run.
pub struct Program {
    pub time: Duration,
    pub memory: usize,
    pub command: Vec<OsString>,
}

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

/// A run and its verdict.
#[derive(Clone)]
pub struct Judged {
    pub verdict: Verdict,
    /// Empty for AC.
    pub reason: String,
    /// For WA, the first case that is wrong.
    pub case: usize,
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
        let mut case = 0;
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
                start::check_it_started(self.program, status.code(), &stderr)?;
                (Verdict::RuntimeError, status.to_string())
            }
            Ending::Exited(_) => match trial.fault_in(self.judge, &stdout) {
                Some((wrong, fault)) => {
                    case = wrong;
                    (Verdict::WrongAnswer, fault)
                }
                None => (Verdict::Accepted, String::new()),
            },
        };
        Ok(Judged { verdict, reason, case, time, stdout, stderr })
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
}
