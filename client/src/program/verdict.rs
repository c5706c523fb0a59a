//! What a judge says of a run.

use super::symptoms::Suspect;
use regex::regex;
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
    /// In the order of the variants.
    pub const NAMES: [&str; 7] = ["AC", "WA", "RE", "TLE", "MLE", "OLE", "CE"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A run and its verdict.
#[derive(Clone, Default)]
pub struct Judged {
    pub verdict: Verdict,
    /// Empty for AC.
    pub reason: String,
    pub exit_code: Option<i32>,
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
    /// Whether the run left a sign of reading its input. Without one, ask the `Runner`.
    pub has_read_input: bool,
    /// What was judged: standard output, or the file at `OUTPUT_PATH`.
    pub stdout: String,
    /// The end of standard error or, for CE, the compiler's message.
    pub stderr: String,
    /// The report that ended the run, if the build has sanitizers.
    pub sanitizer: Option<Suspect>,
}

impl Judged {
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Whether it failed, and within its limits.
    pub fn has_ended_wrongly(&self) -> bool {
        matches!(self.verdict, Verdict::WrongAnswer | Verdict::RuntimeError)
    }

    /// Whether it was out of time or memory. Which of the two a costly search passes first is
    /// chance.
    pub fn is_costly(&self) -> bool {
        matches!(self.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
    }

    /// One case's verdict and reason. Only a wrong answer is one case's; the rest are the run's.
    pub fn of_case(&self, case: usize) -> (Verdict, &str) {
        match self.faults.get(case) {
            Some(Some(fault)) => (Verdict::WrongAnswer, fault),
            Some(None) => (Verdict::Accepted, ""),
            None => (self.verdict, &self.reason),
        }
    }

    pub fn has_filled_heap(&self) -> bool {
        let signs = regex!("MemoryError|heap out of memory|std::bad_alloc|memory allocation of");
        signs.is_match(&self.stderr)
    }

    pub fn has_filled_stack(&self) -> bool {
        let signs = regex!("RecursionError|StackOverflowError|Maximum call stack|stack.overflow");
        signs.is_match(&self.stderr)
            || self.verdict == Verdict::RuntimeError && self.memory >= FULL_STACK && !self.is_warm
    }
}
