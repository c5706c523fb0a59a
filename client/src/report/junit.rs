//! JUnit XML reports. The test cases wait in a temporary file, so a report of any size takes
//! little memory.

use super::file::save;
use crate::exit::{Fatal, Outcome};
use crate::message::Message;
use std::fmt::Write as _;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::Instant;
use tempfile::SpooledTempFile;

const IN_MEMORY: usize = 4 << 20;

pub struct TestCase<'a> {
    /// The input's name.
    pub source: &'a str,
    pub line: u64,
    pub index: u64,
    pub program: Option<&'a str>,
    pub seconds: Option<f64>,
    pub result: TestResult<'a>,
}

pub enum TestResult<'a> {
    Passed,
    /// A bad verdict.
    Failure {
        kind: &'a str,
        message: &'a str,
        details: &'a str,
    },
    /// Bad input, or a search that was stopped.
    Error {
        kind: &'a str,
        message: &'a str,
    },
}

#[derive(Clone, Copy, Default)]
struct Totals {
    tests: u64,
    failures: u64,
    errors: u64,
}

/// Some test cases as XML. Any thread can write them.
#[derive(Default)]
pub(super) struct TestCases {
    xml: String,
    totals: Totals,
}

impl TestCases {
    pub(super) fn add(&mut self, case: &TestCase) {
        // Several cases may start on one line, and a name must be unique.
        let name = format!("{}:{} #{}", case.source, case.line, case.index);
        self.open(&name, case.program.unwrap_or(case.source));
        push_attribute(&mut self.xml, "file", case.source);
        _ = write!(self.xml, r#" line="{}" time="{:.3}""#, case.line, case.seconds.unwrap_or(0.0));
        self.close(&case.result);
    }

    /// Adds an error that is no one instance's, so that the report fails where the command does.
    /// Notes and warnings are left out.
    pub(super) fn add_message(&mut self, message: &Message) {
        if message.is_error() {
            let line = message.line.map_or(String::new(), |line| format!(":{line}"));
            self.open(&format!("{}{line}", message.place), &message.place);
            self.xml += r#" time="0.000""#;
            self.close(&TestResult::Error { kind: "invalid", message: &message.text });
        }
    }

    fn open(&mut self, name: &str, class: &str) {
        self.totals.tests += 1;
        self.xml += "    <testcase";
        push_attribute(&mut self.xml, "name", name);
        push_attribute(&mut self.xml, "classname", class);
    }

    fn close(&mut self, result: &TestResult) {
        let (element, total, kind, message, details) = match *result {
            TestResult::Passed => return self.xml += "/>\n",
            TestResult::Failure { kind, message, details } => {
                ("failure", &mut self.totals.failures, kind, message, details)
            }
            TestResult::Error { kind, message } => {
                ("error", &mut self.totals.errors, kind, message, "")
            }
        };
        *total += 1;
        _ = write!(self.xml, ">\n      <{element}");
        push_attribute(&mut self.xml, "type", kind);
        push_attribute(&mut self.xml, "message", message);
        self.xml.push('>');
        // Some viewers show only the text, and others only the message.
        push_escaped(&mut self.xml, if details.is_empty() { message } else { details });
        _ = write!(self.xml, "</{element}>\n    </testcase>\n");
    }
}

fn push_attribute(xml: &mut String, name: &str, value: &str) {
    _ = write!(xml, " {name}=\"");
    push_escaped(xml, value);
    xml.push('"');
}

/// XML has no way to write most control characters, so they are spelled out as in Rust.
fn push_escaped(xml: &mut String, text: &str) {
    for symbol in text.chars() {
        match symbol {
            '&' => *xml += "&amp;",
            '<' => *xml += "&lt;",
            '>' => *xml += "&gt;",
            '"' => *xml += "&quot;",
            '\t' | '\n' | '\r' => _ = write!(xml, "&#{};", symbol as u32),
            _ if symbol.is_control() || matches!(symbol, '\u{FFFE}' | '\u{FFFF}') => {
                xml.extend(symbol.escape_unicode());
            }
            _ => xml.push(symbol),
        }
    }
}

/// A report with one test suite.
pub struct Junit {
    path: PathBuf,
    name: &'static str,
    start: Instant,
    cases: io::Result<SpooledTempFile>,
    totals: Totals,
    /// The length of `cases`, and the totals, at the last [`Junit::commit`].
    committed: (u64, Totals),
}

impl Junit {
    pub fn new(path: impl Into<PathBuf>, name: &'static str) -> Self {
        let cases = Ok(SpooledTempFile::new(IN_MEMORY));
        let (totals, committed) = Default::default();
        Self { path: path.into(), name, start: Instant::now(), cases, totals, committed }
    }

    pub fn add(&mut self, case: &TestCase) {
        let mut cases = TestCases::default();
        cases.add(case);
        self.append(&cases);
    }

    /// Adds an error that is no one instance's. Notes and warnings are left out.
    pub fn add_message(&mut self, message: &Message) {
        let mut cases = TestCases::default();
        cases.add_message(message);
        self.append(&cases);
    }

    pub(super) fn append(&mut self, more: &TestCases) {
        self.totals.tests += more.totals.tests;
        self.totals.failures += more.totals.failures;
        self.totals.errors += more.totals.errors;
        self.with_cases(|cases| cases.write_all(more.xml.as_bytes()));
    }

    /// Keeps the test cases so far from [`Junit::roll_back`].
    pub(super) fn commit(&mut self) {
        self.committed = (self.with_cases(Seek::stream_position), self.totals);
    }

    pub(super) fn roll_back(&mut self) {
        let length;
        (length, self.totals) = self.committed;
        self.with_cases(|cases| cases.set_len(length).and(cases.seek(SeekFrom::Start(length))));
    }

    /// The first error is kept for [`Junit::save`].
    fn with_cases<T: Default>(
        &mut self,
        step: impl FnOnce(&mut SpooledTempFile) -> io::Result<T>,
    ) -> T {
        let Ok(cases) = &mut self.cases else { return T::default() };
        step(cases).map_err(|error| self.cases = Err(error)).unwrap_or_default()
    }

    /// Writes the file, whole or not at all, in a folder that is made if need be.
    pub fn save(self) -> Outcome {
        let failed = |error| Fatal::bad(format!("cannot write {}: {error}", self.path.display()));
        let mut cases = self.cases.map_err(failed)?;
        cases.rewind().map_err(failed)?;
        self.path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(failed)?;
        let Totals { tests, failures, errors } = self.totals;
        let attributes = format!(
            r#"name="{}" tests="{tests}" failures="{failures}" errors="{errors}" time="{:.3}""#,
            self.name,
            self.start.elapsed().as_secs_f64()
        );
        let head = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {attributes}>\n  <testsuite {attributes} skipped=\"0\">\n"
        );
        save(
            &self.path,
            head.as_bytes().chain(cases).chain(&b"  </testsuite>\n</testsuites>\n"[..]),
        )
    }
}
