//! The arguments that say what to read: a puzzle, which may be left out, and paths.

use super::judge_help;
use crate::input::Inputs;
use crate::input::judge::Named;
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Args};
use puzzled_puzzles::Judge;
use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

const AUTO: &str = "auto";

#[derive(Args)]
pub struct PuzzleOrPath {
    /// The puzzle, or one judge's version of it; left out before a path, it is auto
    #[arg(value_name = "PUZZLE", value_parser = FirstParser)]
    first: First,
}

#[derive(Clone)]
enum First {
    Puzzle(Named),
    Path(PathBuf),
}

impl PuzzleOrPath {
    /// What is named, and all paths. `later` are those that follow this argument.
    pub fn with_paths(&self, later: &[PathBuf]) -> (Named, Vec<PathBuf>) {
        match &self.first {
            First::Puzzle(named) => (*named, later.to_vec()),
            First::Path(path) => {
                (Named::Nothing, [path].into_iter().chain(later).cloned().collect())
            }
        }
    }
}

#[derive(Clone)]
struct FirstParser;

impl TypedValueParser for FirstParser {
    type Value = First;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<First, clap::Error> {
        // A bare word that names no file is more likely a mistyped puzzle.
        let is_path = || {
            let is_marked = |symbol| symbol == '.' || std::path::is_separator(symbol);
            value == "-" || value.to_string_lossy().contains(is_marked) || Path::new(value).exists()
        };
        match str::parse::<Judge>.parse_ref(command, arg, value) {
            Ok(judge) if value.eq_ignore_ascii_case(judge.name()) => {
                Ok(First::Puzzle(Named::Judge(judge)))
            }
            Ok(judge) => Ok(First::Puzzle(Named::Puzzle(judge))),
            Err(_) if value.eq_ignore_ascii_case(AUTO) => Ok(First::Puzzle(Named::Nothing)),
            Err(_) if is_path() => Ok(First::Path(value.into())),
            Err(error) => Err(error),
        }
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let auto = PossibleValue::new(AUTO).help("each file's own, by its content and its path");
        Some(Box::new([auto].into_iter().chain(judge_help::possible_values())))
    }
}

#[derive(Args)]
pub struct SummaryFlag {
    /// End with counts for each judge, the time and the rate [default: on a terminal, for several inputs]
    #[arg(long)]
    summary: bool,
}

impl SummaryFlag {
    pub fn is_wanted(&self, inputs: &Inputs) -> bool {
        self.summary || (inputs.are_several && io::stderr().is_terminal())
    }
}
