//! Pictures on standard output: fitted and coloured on a terminal, and whole anywhere else.

use super::{has_colour, print};
use crate::exit::Outcome;
use puzzled_puzzles::Picture;
use std::io::{self, IsTerminal};

/// For a terminal that does not tell its size.
const USUAL_WIDTH: usize = 80;

pub struct PicturePrinter {
    is_first: bool,
}

impl PicturePrinter {
    pub fn new() -> Self {
        Self { is_first: true }
    }

    pub fn print(&mut self, picture: &Picture) -> Outcome {
        let gap = if std::mem::take(&mut self.is_first) { "" } else { "\n" };
        let stdout = io::stdout();
        if !stdout.is_terminal() {
            return print(format!("{gap}{picture}"));
        }
        let width = terminal_size::terminal_size_of(&stdout)
            .map_or(USUAL_WIDTH, |(width, _)| width.0.into());
        print(format!("{gap}{}", picture.for_terminal(width, has_colour(&stdout))))
    }
}
