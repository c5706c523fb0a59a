//! JUnit XML reports. The test cases wait in a temporary file, so a report of any size takes
//! little memory.

use super::file::{cannot_write, create_folder, save};
use super::spool::Spool;
use crate::exit::Outcome;
use crate::message::Message;
use std::fmt::{self, Display};
use std::io::Read;
use std::path::PathBuf;
use std::time::Instant;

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

/// Some test cases as XML. Any thread can write them.
#[derive(Default)]
pub struct TestCases {
    xml: Spool,
    tests: u64,
    failures: u64,
    errors: u64,
}

impl TestCases {
    pub fn add(&mut self, case: &TestCase) {
        let TestCase { line, index, .. } = case;
        let (file, class) = (Escaped(case.source), Escaped(case.program.unwrap_or(case.source)));
        let time = case.seconds.unwrap_or(0.0);
        // Several cases may start on one line, and a name must be unique.
        let attributes = format_args!(
            r#"name="{file}:{line} #{index}" classname="{class}" file="{file}" line="{line}" time="{time:.3}""#
        );
        self.push(attributes, &case.result);
    }

    /// Adds an error that is no one instance's, so that the report fails where the command does.
    /// Notes and warnings are left out.
    pub fn add_message(&mut self, message: &Message) {
        if message.is_error() {
            let line = message.line.map_or(String::new(), |line| format!(":{line}"));
            let place = Escaped(&message.place);
            let attributes =
                format_args!(r#"name="{place}{line}" classname="{place}" time="0.000""#);
            self.push(attributes, &TestResult::Error { kind: "invalid", message: &message.text });
        }
    }

    fn push(&mut self, attributes: fmt::Arguments, result: &TestResult) {
        self.tests += 1;
        let (element, total, kind, message, details) = match *result {
            TestResult::Passed => {
                return self.xml.push(format!("    <testcase {attributes}/>\n").as_bytes());
            }
            TestResult::Failure { kind, message, details } => {
                ("failure", &mut self.failures, kind, message, details)
            }
            TestResult::Error { kind, message } => ("error", &mut self.errors, kind, message, ""),
        };
        *total += 1;
        // Some viewers show only the text, and others only the message.
        let text = Escaped(if details.is_empty() { message } else { details });
        let start = format!(r#"<{element} type="{kind}" message="{}">"#, Escaped(message));
        let xml = format!(
            "    <testcase {attributes}>\n      {start}{text}</{element}>\n    </testcase>\n"
        );
        self.xml.push(xml.as_bytes());
    }

    pub(super) fn append(&mut self, more: Self) {
        if self.tests == 0 {
            *self = more;
        } else if more.tests > 0 {
            self.tests += more.tests;
            self.failures += more.failures;
            self.errors += more.errors;
            self.xml.append(more.xml);
        }
    }
}

struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
    /// XML has no way to write most control characters, so they are spelled out as in Rust.
    fn fmt(&self, xml: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|symbol| match symbol {
            '&' => xml.write_str("&amp;"),
            '<' => xml.write_str("&lt;"),
            '>' => xml.write_str("&gt;"),
            '"' => xml.write_str("&quot;"),
            '\t' | '\n' | '\r' => write!(xml, "&#{};", symbol as u32),
            '\0'..' ' | '\x7F'..='\u{9F}' | '\u{FFFE}' | '\u{FFFF}' => {
                symbol.escape_unicode().fmt(xml)
            }
            _ => fmt::Write::write_char(xml, symbol),
        })
    }
}

/// A report with one test suite.
pub struct Junit {
    pub cases: TestCases,
    path: PathBuf,
    name: &'static str,
    start: Instant,
}

impl Junit {
    pub fn new(path: impl Into<PathBuf>, name: &'static str) -> Self {
        Self { cases: TestCases::default(), path: path.into(), name, start: Instant::now() }
    }

    /// Writes the file, whole or not at all, in a folder that is made if need be.
    pub fn save(self) -> Outcome {
        let Self { cases: TestCases { xml, tests, failures, errors }, path, name, start } = self;
        let cases = xml.rewound().map_err(|error| cannot_write(&path, error))?;
        path.parent().map_or(Ok(()), create_folder)?;
        let time = start.elapsed().as_secs_f64();
        let attributes = format!(
            r#"name="{name}" tests="{tests}" failures="{failures}" errors="{errors}" time="{time:.3}""#
        );
        let head = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {attributes}>\n  <testsuite {attributes} skipped=\"0\">\n"
        );
        save(&path, head.as_bytes().chain(cases).chain(&b"  </testsuite>\n</testsuites>\n"[..]))
    }
}
