//! The arguments that say what to read: a puzzle, which may be left out, and paths.

use super::judge_help::{self, Listed};
use crate::input::Inputs;
use crate::input::judge::Named;
use crate::report::{Printer, Reporter};
use clap::Args;
use clap::builder::{OsStringValueParser, PossibleValue, TypedValueParser};
use puzzled_puzzles::{Failure, Judge};
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Instant;

const AUTO: &str = "auto";

#[derive(Args)]
pub struct PuzzleOrPath {
    /// The puzzle, or one judge's version of it; left out before a path, it is auto
    #[arg(value_name = "PUZZLE")]
    #[arg(value_parser = Listed(OsStringValueParser::new().try_map(first), possible_values))]
    first: (Named, Option<PathBuf>),
}

impl PuzzleOrPath {
    /// What is named, and the inputs of all paths. `later` are those that follow this argument.
    pub fn inputs(&self, later: &[PathBuf], wants_answers: bool) -> (Named, Inputs) {
        let paths: Vec<_> = self.first.1.iter().chain(later).cloned().collect();
        (self.first.0, Inputs::find(&paths, wants_answers))
    }
}

fn first(value: OsString) -> Result<(Named, Option<PathBuf>), Failure> {
    let text = value.to_string_lossy();
    let is_marked = |symbol| symbol == '.' || std::path::is_separator(symbol);
    match text.parse::<Judge>() {
        Ok(judge) if text.eq_ignore_ascii_case(judge.name()) => Ok((Named::Judge(judge), None)),
        Ok(judge) => Ok((Named::Puzzle(judge), None)),
        Err(_) if text.eq_ignore_ascii_case(AUTO) => Ok((Named::Nothing, None)),
        Err(_) if text == "-" || text.contains(is_marked) || Path::new(&value).exists() => {
            Ok((Named::Nothing, Some(value.into())))
        }
        // A bare word that names no file is more likely a mistyped puzzle.
        Err(unknown) => Err(unknown),
    }
}

fn possible_values() -> Vec<PossibleValue> {
    let auto = PossibleValue::new(AUTO).help("each file's own, by its content and its path");
    [vec![auto], judge_help::possible_values()].concat()
}

#[derive(Args)]
pub struct SummaryFlag {
    /// End with counts for each judge, the time and the rate [default: on a terminal, for several inputs]
    #[arg(long)]
    summary: bool,
}

impl SummaryFlag {
    /// For a command that began at `start`.
    pub fn printer(&self, reporter: &Reporter, inputs: &Inputs, start: Instant) -> Printer {
        let mut printer = Printer::new(reporter);
        let is_wanted = self.summary || (inputs.are_several && io::stderr().is_terminal());
        printer.summary_start = is_wanted.then_some(start);
        printer
    }
}
