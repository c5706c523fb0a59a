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

impl Judged {
    pub fn record(&self) -> RunRecord<'_> {
        // JSON escapes the other control characters, but passes these as they are.
        let tame =
            |text: &str| {
                Some(
                    text.chars()
                        .take(LONGEST_FIELD)
                        .map(|symbol| {
                            if ('\x7F'..='\u{9F}').contains(&symbol) { '\u{FFFD}' } else { symbol }
                        })
                        .collect(),
                )
            };
        let reason = Some(&*self.reason).filter(|reason| !reason.is_empty());
        RunRecord {
            verdict: Some(self.verdict.name()),
            reason,
            seconds: Some(self.time.as_secs_f64()),
            stdout: tame(&self.stdout),
            stderr: tame(&self.stderr),
        }
    }

    /// The verdict, the time and the reason, on one line.
    pub fn headline(&self) -> String {
        let reason = if self.reason.is_empty() {
            String::new()
        } else {
            format!(": {}", printable(&self.reason))
        };
        format!(
            "{} in {:.3} s{reason}",
            paint_verdict(self.verdict.name(), self.verdict == Verdict::Accepted),
            self.time.as_secs_f64()
        )
    }

    /// Both answers, a right route, and the end of the program's standard error.
    pub fn comparison(&self, judge: Judge, trial: &Trial) -> String {
        let mut text = indented("expected", trial.expected(judge).lines(), OUTPUT)
            + &indented("printed", self.stdout.lines(), OUTPUT);
        let routes: Vec<_> = trial
            .boards
            .iter()
            .filter_map(|solved| solved.route.as_deref())
            .filter(|route| !route.is_empty())
            .collect();
        if !routes.is_empty() {
            text += &indented("a right route", routes.into_iter(), (OUTPUT.0, WIDEST_BOARD));
        }
        let errors: Vec<_> = self.stderr.lines().collect();
        if !errors.is_empty() {
            text += &indented(
                "end of its standard error",
                errors[errors.len().saturating_sub(OUTPUT.0)..].iter().copied(),
                OUTPUT,
            );
        }
        text
    }
}
