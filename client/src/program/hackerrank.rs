//! HackerRank's conventions: output to a file, and two layouts of input.

use super::capture::{Capture, Keep, LIMIT};
use super::trial::Trial;
use crate::exit::Outcome;
use crate::pipeline::Solved;
use crate::sys::interrupt::ScratchFolder;
use puzzled_puzzles::{Instance, Judge, snakes};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::Command;

pub fn is_its_judge(judge: Judge) -> bool {
    judge.name().starts_with("hackerrank")
}

/// The file at `OUTPUT_PATH`, where HackerRank's templates write the answer.
pub struct OutputFile {
    path: PathBuf,
    _folder: ScratchFolder,
}

impl OutputFile {
    pub fn offer(command: &mut Command) -> io::Result<Self> {
        let folder = ScratchFolder::new()?;
        let path = folder.path().join("output");
        command.env("OUTPUT_PATH", &path);
        Ok(Self { path, _folder: folder })
    }

    pub fn is_past_limit(&self) -> bool {
        self.path.metadata().is_ok_and(|file| file.len() > LIMIT as u64)
    }

    /// What the program wrote, if anything. The file is then gone.
    pub fn take(&self) -> Option<Capture> {
        let mut bytes = Vec::new();
        File::open(&self.path).ok()?.take(LIMIT as u64).read_to_end(&mut bytes).ok()?;
        _ = fs::remove_file(&self.path);
        if bytes.is_empty() {
            return None;
        }
        let mut output = Capture::new(Keep::Start);
        output.push(&bytes);
        Some(output)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Current,
    Older,
}

impl Layout {
    pub fn write(self, judge: Judge, trial: &Trial) -> Option<String> {
        let boards: Vec<_> = trial.boards.iter().map(|solved| solved.board.clone()).collect();
        match self {
            Self::Current => judge.input(&boards).ok(),
            Self::Older => judge.older_input(&boards),
        }
    }

    pub fn note(self) -> &'static str {
        match self {
            Self::Current => "the program reads only HackerRank's current layout, so it gets that",
            Self::Older => "the program reads only HackerRank's older layout, so it gets that",
        }
    }
}

/// Boards that even a faulty search gets right, but not one that misreads its input. Each has one
/// best route of sixes and one of small rolls.
pub fn layout_probe(judge: Judge) -> Outcome<Trial> {
    let cases: [(&[(u32, u32)], u32); 2] =
        [(&[(2, 98), (7, 94), (50, 3)], 2), (&[(2, 40), (42, 97), (7, 52), (58, 94), (30, 10)], 3)];
    let solved = cases.map(|(jumps, steps)| -> Outcome<_> {
        let board = Instance::from(snakes::Board::new(100, jumps.iter().copied())?);
        Ok(Solved { board, steps: Some(steps), route: None })
    });
    Trial::new(judge, solved.into_iter().collect::<Outcome<_>>()?)
}
