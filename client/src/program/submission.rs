//! A program as the user names it.

use super::source::{Language, Source};
use crate::exit::Outcome;
use crate::sys::shell;
use puzzled_puzzles::Judge;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

#[derive(Clone)]
pub enum Origin {
    /// An executable and its arguments.
    Command(Vec<OsString>),
    Source(Source),
}

impl Origin {
    /// The words after `--`. A lone source file that the system cannot execute is a source.
    pub fn command(words: &[OsString]) -> Outcome<Self> {
        if let [word] = words
            && Path::new(word).is_file()
            && Language::of(word.as_ref()).is_some()
            && !which::which(word).is_ok_and(|path| starts_as_a_program(&path))
        {
            return Source::read(word.as_ref()).map(Self::Source);
        }
        Ok(Self::Command(words.into()))
    }
}

/// Some file systems mark every file as executable, so the mark is not enough.
fn starts_as_a_program(path: &Path) -> bool {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(16).read_to_end(&mut start));
    let is_binary = start.windows(2).any(|pair| pair == [0, 0]);
    start.starts_with(b"#!") || is_binary
}

/// What to run, and the limits of one run.
#[derive(Clone)]
pub struct Program {
    pub origin: Origin,
    pub time: Duration,
    /// In bytes.
    pub memory: usize,
    /// Whether a source runs as a command does, with no confinement.
    pub is_trusted: bool,
}

impl Program {
    pub fn source(&self) -> Option<&Source> {
        if let Origin::Source(source) = &self.origin { Some(source) } else { None }
    }

    /// The judge's time, with its allowance for the language where that is known.
    pub fn judge_time(&self, judge: Judge) -> Option<Duration> {
        let time = judge.time_limit()?;
        Some(self.source().map_or(time, |source| source.language.allowed_time(time)))
    }

    /// The source's path, or the command line.
    pub fn name(&self) -> String {
        match &self.origin {
            Origin::Command(words) => shell::command_line(words),
            Origin::Source(source) => source.name.clone(),
        }
    }

    /// The last arguments of a command that runs this program under the same limits.
    pub fn arguments(&self) -> Vec<OsString> {
        let (time, memory) = (self.time.as_secs_f64(), self.memory >> 20);
        let trust = if self.is_trusted { "--trust" } else { "" };
        let flags = format!("-t {time} --memory {memory} {trust}");
        let program = match &self.origin {
            Origin::Command(words) => [&["--".into()], &words[..]].concat(),
            Origin::Source(source) => vec![shell::argument(&source.path)],
        };
        flags.split_whitespace().map(Into::into).chain(program).collect()
    }
}
