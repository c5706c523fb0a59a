//! A page of HTML for each student.

use super::marks::Mark;
use super::save;
use crate::exit::Outcome;
use crate::program::{Judged, Trial};
use crate::wording::printable;
use puzzled_puzzles::{Judge, Limits, Picture};
use std::collections::HashSet;
use std::path::PathBuf;

/// The most lines of any text that a page shows, which any judge's largest input fits.
const MOST_LINES: usize = 5100;
/// For the search that shades what is reachable.
const PICTURE_MEMORY: usize = 256 << 20;

pub struct Pages {
    folder: Option<PathBuf>,
    /// In lower case, since a file system may not tell the cases apart.
    taken_names: HashSet<String>,
}

impl Pages {
    /// With no folder, nothing is saved.
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, taken_names: HashSet::new() }
    }

    /// `advice` is HTML.
    pub fn save(&mut self, mark: &Mark, notes: &[String], advice: &str) -> Outcome {
        let Some(folder) = &self.folder else { return Ok(()) };
        let is_unsafe = |symbol: char| symbol.is_control() || r#"/\:*?"<>|"#.contains(symbol);
        let mut name: String = mark.student.replace(is_unsafe, "_").chars().take(60).collect();
        while !self.taken_names.insert(name.to_lowercase()) {
            name.push('_');
        }
        let Mark { student, verdict, passed, total, score, groups } = mark;
        let group = |(name, &is_passed): (&String, _)| {
            format!("{}  {name}\n", if is_passed { "passed" } else { "FAILED" })
        };
        let page = [
            format!(
                "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>{}</title>\n",
                escape(student)
            ),
            "<style>body { font-family: sans-serif } pre { white-space: pre-wrap }</style>\n"
                .into(),
            format!("<h1>{}</h1>\n", escape(student)),
            format!("<p>{verdict}: {passed} of {total} tests passed. The score is {score}.</p>\n"),
            section("Groups", &groups.iter().map(group).collect::<String>()),
            section("Notes", &notes.join("\n")),
            advice.into(),
        ];
        save(&folder.join(name + ".html"), page.concat().as_bytes())
    }
}

fn escape(line: &str) -> String {
    printable(&line.replace('\t', "    ")).replace('&', "&amp;").replace('<', "&lt;")
}

/// Text under a heading, or nothing if there is no text.
pub fn section(heading: &str, text: &str) -> String {
    let lines: Vec<_> = text.lines().take(MOST_LINES).map(escape).collect();
    if lines.is_empty() {
        return String::new();
    }
    format!("<h2>{}</h2>\n<pre>\n{}</pre>\n", escape(heading), lines.join("\n"))
}

/// A failing input, its picture, and what the program made of it.
pub fn failure(judge: Judge, input: &str, trial: &Trial, judged: &Judged) -> String {
    let picture = trial.boards.get(judged.case).and_then(|solved| {
        judge
            .draw_solution(&solved.board, solved.route.as_deref(), Limits::memory(PICTURE_MEMORY))
            .ok()
    });
    [
        section("The smallest failing input", input),
        picture.map(|picture| Picture::svg(&[picture])).unwrap_or_default(),
        section(judged.verdict.name(), &judged.reason),
        section("Expected", &trial.expected(judge)),
        section("Printed", &judged.stdout),
        section("End of standard error", &judged.stderr),
    ]
    .concat()
}
