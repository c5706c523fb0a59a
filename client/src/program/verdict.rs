//! What a judge says of a run.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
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
#[derive(Clone)]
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
    /// For CE, the compiler's message.
    pub stderr: String,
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

    pub(super) fn compile_error(reason: &str, message: String) -> Self {
        Self {
            verdict: Verdict::CompileError,
            reason: reason.into(),
            case: 0,
            faults: Vec::new(),
            time: Duration::ZERO,
            cpu_time: Duration::ZERO,
            memory: 0,
            is_warm: false,
            has_read_input: false,
            stdout: String::new(),
            stderr: message,
        }
    }
}
