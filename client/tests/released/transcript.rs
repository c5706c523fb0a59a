//! The format of a transcript, and when a command's output agrees with it.
//!
//! ```text
//! # A comment.
//! $ puzzle solve monkey < board.in     a command; `cat FILE` prints a file
//! > 4                                  a line of standard output
//! > [...]                              any lines, where a report for people may grow
//! ! board.in:1: note: [..]             a line of standard error; `[..]` matches any text
//! ? 2                                  the exit code, if it is not 0
//! ```
//!
//! A later version may add fields to a JSON record and lines to standard error, but nothing else.

use serde_json::Value;

const WILDCARD: &str = "[..]";
const ANY_LINES: &str = "[...]";

/// What a command printed, and its exit code.
#[derive(Debug, Default)]
pub struct Outcome {
    pub stdout: Vec<String>,
    pub stderr: Vec<String>,
    pub code: i32,
}

/// A command with the outcome that was recorded for it.
pub struct Entry {
    pub line: usize,
    pub command: String,
    pub recorded: Outcome,
}

pub fn parse(text: &str) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let rest = text.get(2..).unwrap_or_default().to_owned();
        if text.starts_with('$') {
            entries.push(Entry { line, command: rest, recorded: Outcome::default() });
            continue;
        }
        let recorded = &mut entries.last_mut().expect("a command comes first").recorded;
        match &text[..1] {
            ">" => recorded.stdout.push(rest),
            "!" => recorded.stderr.push(rest),
            "?" => recorded.code = rest.parse().unwrap(),
            other => panic!("line {line} starts with `{other}`"),
        }
    }
    entries
}

impl Outcome {
    pub fn agrees_with(&self, recorded: &Self) -> bool {
        let mut stderr = self.stderr.iter();
        self.code == recorded.code
            && lines_match(&self.stdout, &recorded.stdout)
            && recorded
                .stderr
                .iter()
                .all(|old| stderr.any(|line| text_matches(line.trim_end(), old)))
    }
}

/// Prints the outcome as a transcript has it.
impl std::fmt::Display for Outcome {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.stdout.iter().try_for_each(|line| writeln!(out, "> {line}"))?;
        self.stderr.iter().try_for_each(|line| writeln!(out, "! {line}"))?;
        writeln!(out, "? {}", self.code)
    }
}

fn lines_match(lines: &[String], patterns: &[String]) -> bool {
    match (lines, patterns) {
        (_, [pattern, later @ ..]) if pattern == ANY_LINES => {
            (0..=lines.len()).any(|skipped| lines_match(&lines[skipped..], later))
        }
        ([line, rest @ ..], [pattern, later @ ..]) => {
            line_matches(line, pattern) && lines_match(rest, later)
        }
        _ => lines.is_empty() && patterns.is_empty(),
    }
}

fn line_matches(line: &str, pattern: &str) -> bool {
    if !pattern.starts_with('{') {
        return text_matches(line, pattern);
    }
    let pattern = serde_json::from_str(pattern).unwrap();
    serde_json::from_str(line).is_ok_and(|value| json_matches(&value, &pattern))
}

fn json_matches(value: &Value, pattern: &Value) -> bool {
    match (value, pattern) {
        (_, Value::String(pattern)) if pattern == WILDCARD => true,
        (Value::String(text), Value::String(pattern)) => text_matches(text, pattern),
        (Value::Object(fields), Value::Object(patterns)) => {
            patterns.iter().all(|(key, pattern)| {
                fields.get(key).is_some_and(|value| json_matches(value, pattern))
            })
        }
        _ => value == pattern,
    }
}

fn text_matches(text: &str, pattern: &str) -> bool {
    let text = if cfg!(windows) { &text.replace('\\', "/") } else { text };
    let Some((start, later_pattern)) = pattern.split_once(WILDCARD) else { return text == pattern };
    text.strip_prefix(start).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|end| text_matches(end, later_pattern))
    })
}

#[test]
fn only_additions_agree_with_a_transcript() {
    let outcome = |lines: &str| parse(&format!("$ puzzle\n{lines}")).remove(0).recorded;
    let recorded = "> in [..] s\n> {\"a\":1,\"b\":\"[..]\"}\n! first\n! second\n? 2";
    let printed = "> in 0.5 s\n> {\"a\":1,\"b\":7,\"c\":0}\n! first\n! new\n! second\n? 2";
    assert!(outcome(printed).agrees_with(&outcome(recorded)));
    for (from, to) in [
        ("0.5 s", "0.5 ms"),
        ("\"a\":1", "\"a\":2"),
        ("\"b\":7,", ""),
        ("! first", "> more\n! first"),
        ("! first\n! new\n! second", "! second\n! first"),
        ("? 2", "? 1"),
    ] {
        assert!(!outcome(&printed.replace(from, to)).agrees_with(&outcome(recorded)), "{to}");
    }
}
