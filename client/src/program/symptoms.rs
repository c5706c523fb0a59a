//! What compilers, sanitizers and runtimes say about a program.

use crate::wording::printable;
use itertools::Itertools;
use regex::regex;
use serde::Serialize;

/// A line that some evidence points to.
#[derive(Clone, PartialEq, Eq, Serialize)]
pub struct Suspect {
    /// As the user names it.
    pub file: String,
    pub line: usize,
    /// `crash`, `sanitizer`, `warning` or `edit`.
    pub evidence: &'static str,
    pub message: String,
}

impl Suspect {
    /// At the first `FILE:LINE` in `text` that is in one of `files`.
    fn placed(evidence: &'static str, message: &str, text: &str, files: &[String]) -> Option<Self> {
        text.lines().cartesian_product(files).find_map(|(line, file)| {
            let (_, after) = line.split_once(&format!("{file}:"))?;
            let line = regex!("^[0-9]+").find(after)?.as_str().parse().ok()?;
            Some(Self { file: file.clone(), line, evidence, message: message.into() })
        })
    }

    pub(super) fn warnings(compiler_output: &str, files: &[String]) -> Vec<Self> {
        let warnings = regex!("(.*?): (?:w|SyntaxW)arning: (.*)").captures_iter(compiler_output);
        warnings.filter_map(|it| Self::placed("warning", &it[2], &it[1], files)).dedup().collect()
    }

    /// The first report of a sanitizer, with the innermost line of the user's own on its stack.
    pub(super) fn sanitizer_report(stderr: &str, files: &[String]) -> Option<Self> {
        let headline =
            regex!(".*(?:: runtime error: |ERROR: AddressSanitizer: |(Assertion '))(.*)");
        let found = headline.captures(stderr)?;
        // Addresses differ from run to run.
        let message = regex!(" on | 0x").split(&found[2]).next()?;
        let message = found.get(1).map_or("", |_| "assertion '").to_owned() + message;
        Self::placed("sanitizer", &message, &stderr[found.get_match().start()..], files)
    }

    /// The innermost line of the user's own in a runtime's traceback.
    pub fn crash(stderr: &str, reason: &str, files: &[String]) -> Option<Self> {
        let mut traceback = stderr.replace("\", line ", ":");
        // Only Python's is worded so, and it has the innermost line last.
        if traceback != stderr {
            traceback = traceback.lines().rev().join("\n");
        }
        let found = regex!(".*(Error|Exception).*").find(&traceback);
        let message = found.map_or(reason, |line| line.as_str().trim());
        let message = message.trim_start_matches("Exception in thread \"main\" ");
        Self::placed("crash", message, &traceback, files)
    }

    pub fn describe(&self) -> String {
        printable(&format!("{}:{}: {}: {}", self.file, self.line, self.evidence, self.message))
    }
}

/// What a confined program was not allowed to do, with the line in which it complains of that.
pub fn refusal(stderr: &str) -> Option<String> {
    const SIGNS: [([&str; 2], &str); 3] = [
        (["network is down", "enetdown"], "open a connection"),
        (["permission denied", "accessdenied"], "touch a file that is not its own"),
        (["not permitted", "eperm:"], "reach another process, or change a file's attributes"),
    ];
    stderr.lines().find_map(|line| {
        let plain = line.to_ascii_lowercase();
        let (_, deed) = SIGNS.iter().find(|(signs, _)| signs.iter().any(|s| plain.contains(s)))?;
        Some(format!("; without --trust it may not {deed} ({})", line.trim()))
    })
}
