//! What a judge says of a run.

use super::symptoms::{self, Exhausted, Finding};
use std::time::Duration;

/// A crash after this much memory is taken for a full stack.
const FULL_STACK: usize = 400 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    #[default]
    CompileError,
}

impl Verdict {
    pub const ALL: [Self; 7] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::RuntimeError,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::CompileError,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::RuntimeError => "RE",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::CompileError => "CE",
        }
    }
}

/// A run and its verdict.
#[derive(Clone, Default)]
pub struct Judged {
    pub verdict: Verdict,
    /// Empty for AC.
    pub reason: String,
    /// For WA, the first case that is wrong.
    pub case: usize,
    /// For AC and WA, what is wrong with each case.
    pub faults: Vec<Option<String>>,
    pub time: Duration,
    pub cpu_time: Duration,
    /// The peak, in bytes. A warm JVM gives what the run allocated.
    pub memory: usize,
    /// Whether the interpreter was already running, so that time and memory are not a judge's.
    pub is_warm: bool,
    /// Whether the run left a sign of reading its input. Without one, ask `Runner::reads_input`.
    pub has_read_input: bool,
    /// What was judged: standard output, or the file at `OUTPUT_PATH`.
    pub stdout: String,
    /// The end of standard error or, for CE, the compiler's message.
    pub stderr: String,
    /// The report that ended the run, if the build has sanitizers.
    pub sanitizer: Option<Finding>,
}

impl Judged {
    /// One case's verdict and reason. Only a wrong answer is one case's; the rest are the run's.
    pub fn of_case(&self, case: usize) -> (Verdict, &str) {
        match self.faults.get(case) {
            Some(Some(fault)) => (Verdict::WrongAnswer, fault),
            Some(None) => (Verdict::Accepted, ""),
            None => (self.verdict, &self.reason),
        }
    }

    /// The memory that the run crashed for want of.
    pub fn exhausted(&self) -> Option<Exhausted> {
        let has_filled_stack =
            self.verdict == Verdict::RuntimeError && self.memory >= FULL_STACK && !self.is_warm;
        symptoms::exhausted(&self.stderr).or(has_filled_stack.then_some(Exhausted::Stack))
    }
}
