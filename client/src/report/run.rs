//! A judged run, for a person and as JSON.

use super::paint_verdict;
use crate::program::{Judged, Trial, Verdict};
use crate::wording::printable;
use puzzled_puzzles::Judge;
use serde::Serialize;

/// The most lines of an output that are shown, and characters of each.
const OUTPUT: (usize, usize) = (12, 120);
/// Room for any judge's board on one line.
pub const WIDEST_BOARD: usize = 2000;
/// The most of a compiler's message that is shown.
const COMPILER_MESSAGE: (usize, usize) = (30, 200);
/// The most of a program's output that goes into JSON, in characters.
const LONGEST_FIELD: usize = 4096;

/// The fields that `test` and `stress` add to a record.
#[derive(Default, Serialize)]
pub struct RunRecord<'a> {
    verdict: Option<&'static str>,
    reason: Option<&'a str>,
    seconds: Option<f64>,
    stdout: Option<String>,
    stderr: Option<String>,
    memory_mib: Option<f64>,
    cpu_seconds: Option<f64>,
}

/// Up to `most` lines of `width` characters under a label, made safe for a terminal.
pub fn indented<'a>(
    label: &str,
    lines: impl Iterator<Item = &'a str>,
    (most, width): (usize, usize),
) -> String {
    let shorten = |line: &str| {
        let shown: String = line.trim_end_matches('\r').chars().take(width).collect();
        printable(&shown.replace('\t', "    "))
            + if line.trim_end_matches('\r').chars().nth(width).is_some() { "..." } else { "" }
    };
    let mut lines: Vec<String> = lines.take(most + 1).map(shorten).collect();
    if let Some(extra) = lines.get_mut(most) {
        *extra = "...".into();
    }
    match &lines[..] {
        [] => format!("  {label}: (nothing)\n"),
        [only] => format!("  {label}: {only}\n"),
        _ => format!("  {label}:\n    {}\n", lines.join("\n    ")),
    }
}

/// The start of an output. JSON escapes the other control characters, but passes these as they are.
fn sanitized(text: &str) -> String {
    let replace = |symbol| if ('\x7F'..='\u{9F}').contains(&symbol) { '\u{FFFD}' } else { symbol };
    text.chars().take(LONGEST_FIELD).map(replace).collect()
}

fn route(route: Option<&str>) -> String {
    let route = route.filter(|route| !route.is_empty());
    route.map_or(String::new(), |route| indented("a right route", route.lines(), (1, WIDEST_BOARD)))
}

impl Judged {
    pub fn record(&self) -> RunRecord<'_> {
        self.record_with((self.verdict, &self.reason))
    }

    pub fn record_of_case(&self, case: usize) -> RunRecord<'_> {
        self.record_with(self.of_case(case))
    }

    fn record_with<'a>(&self, (verdict, reason): (Verdict, &'a str)) -> RunRecord<'a> {
        let has_run = verdict != Verdict::CompileError;
        let tenths_of_mib = (self.memory as f64 * 10.0 / f64::from(1 << 20)).round();
        RunRecord {
            verdict: Some(verdict.name()),
            reason: Some(reason).filter(|reason| !reason.is_empty()),
            seconds: has_run.then_some(self.time.as_secs_f64()),
            stdout: Some(sanitized(&self.stdout)),
            stderr: Some(sanitized(&self.stderr)),
            memory_mib: has_run.then_some(tenths_of_mib / 10.0),
            cpu_seconds: has_run.then_some(self.cpu_time.as_secs_f64()),
        }
    }

    /// The verdict, the time and the reason, on one line.
    pub fn headline(&self) -> String {
        self.headline_with((self.verdict, &self.reason))
    }

    pub fn case_headline(&self, case: usize) -> String {
        self.headline_with(self.of_case(case))
    }

    fn headline_with(&self, (verdict, reason): (Verdict, &str)) -> String {
        let mut line = paint_verdict(verdict.name(), verdict == Verdict::Accepted);
        if verdict != Verdict::CompileError {
            line += &format!(" in {:.3} s", self.time.as_secs_f64());
        }
        if reason.is_empty() { line } else { format!("{line}: {}", printable(reason)) }
    }

    /// For CE, the start of what the compiler said.
    pub fn compiler_message(&self) -> String {
        indented("the compiler says", self.stderr.trim_end().lines(), COMPILER_MESSAGE)
    }

    /// Both outputs, a right route for the case at fault, and the end of standard error.
    pub fn comparison(&self, judge: Judge, trial: &Trial) -> String {
        if self.verdict == Verdict::CompileError {
            return self.compiler_message();
        }
        // Among several cases, only a wrong answer says which one a route would be for.
        let has_one_case = self.verdict == Verdict::WrongAnswer || trial.boards.len() == 1;
        let at_fault = trial.boards.get(self.case).filter(|_| has_one_case);
        indented("expected", trial.expected(judge).lines(), OUTPUT)
            + &indented("printed", self.stdout.lines(), OUTPUT)
            + &route(at_fault.and_then(|solved| solved.route.as_deref()))
            + &self.end_of_stderr()
    }

    /// The comparison for one case of the run.
    pub fn case_comparison(&self, judge: Judge, trial: &Trial, case: usize) -> String {
        if self.verdict != Verdict::WrongAnswer || trial.boards.len() == 1 {
            return self.comparison(judge, trial);
        }
        // Each judge with a case count wants one line for a case. Any more count against the last.
        let lines = if case + 1 == trial.boards.len() { usize::MAX } else { 1 };
        let solved = &trial.boards[case];
        indented("expected", solved.output(judge).lines(), OUTPUT)
            + &indented("printed", self.stdout.lines().skip(case).take(lines), OUTPUT)
            + &route(solved.route.as_deref())
            + &if case == self.case { self.end_of_stderr() } else { String::new() }
    }

    fn end_of_stderr(&self) -> String {
        let lines: Vec<_> = self.stderr.lines().collect();
        if lines.is_empty() {
            return String::new();
        }
        let end = &lines[lines.len().saturating_sub(OUTPUT.0)..];
        indented("end of its standard error", end.iter().copied(), OUTPUT)
    }
}
