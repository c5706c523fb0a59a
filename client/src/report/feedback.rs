//! A page of HTML for each student.

use super::marks::Mark;
use super::save;
use crate::exit::Outcome;
use crate::program::{Judged, Trial};
use crate::wording::printable;
use itertools::Itertools;
use puzzled_puzzles::{Judge, Limits, Picture};
use std::collections::HashSet;
use std::path::Path;

/// The most lines of any text that a page shows, which any judge's largest input fits.
const MOST_LINES: usize = 5100;
/// For the search that shades what is reachable.
const PICTURE_MEMORY: usize = 256 << 20;

pub struct Pages<'a> {
    pub folder: &'a Path,
    /// In lower case, since a file system may not tell the cases apart.
    pub taken_names: HashSet<String>,
}

impl Pages<'_> {
    /// `advice` is HTML.
    pub fn save(&mut self, mark: &Mark, notes: &[String], advice: &str) -> Outcome {
        let Mark { student, verdict, passed, total, score, groups } = mark;
        let is_unsafe = |symbol: char| symbol.is_control() || r#"/\:*?"<>|"#.contains(symbol);
        let mut name: String = student.replace(is_unsafe, "_").chars().take(60).collect();
        while !self.taken_names.insert(name.to_lowercase()) {
            name.push('_');
        }
        let outcome = |is_passed| if is_passed { "passed" } else { "FAILED" };
        let groups = groups.iter().map(|(name, &is)| format!("{}  {name}", outcome(is))).join("\n");
        let student = escape(student);
        let (groups, notes) = (section("Groups", &groups), section("Notes", &notes.join("\n")));
        let page = format!(
            "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>{student}</title>\n\
             <style>body {{ font-family: sans-serif }} pre {{ white-space: pre-wrap }}</style>\n\
             <h1>{student}</h1>\n\
             <p>{verdict}: {passed} of {total} tests passed. The score is {score}.</p>\n\
             {groups}{notes}{advice}"
        );
        save(&self.folder.join(name + ".html"), page.as_bytes())
    }
}

fn escape(line: &str) -> String {
    printable(&line.replace('\t', "    ")).replace('&', "&amp;").replace('<', "&lt;")
}

/// Text under a heading, or nothing if there is no text.
pub fn section(heading: &str, text: &str) -> String {
    let (heading, lines) = (escape(heading), text.lines().take(MOST_LINES).map(escape).join("\n"));
    if text.is_empty() { lines } else { format!("<h2>{heading}</h2>\n<pre>\n{lines}</pre>\n") }
}

/// A failing input, its picture, and what the program made of it.
pub fn failure(judge: Judge, trial: &Trial, judged: &Judged) -> String {
    let (case, limits) = (&trial.boards[judged.case], Limits::memory(PICTURE_MEMORY));
    let picture = judge.draw_solution(&case.board, case.route.as_deref(), limits);
    section("The smallest failing input", &trial.input)
        + &picture.map(|picture| Picture::svg(&[picture])).unwrap_or_default()
        + &section(judged.verdict.name(), &judged.reason)
        + &section("Expected", &trial.expected(judge))
        + &section("Printed", &judged.stdout)
        + &section("End of standard error", &judged.stderr)
}
