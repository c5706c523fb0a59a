//! A program as the user names it.

use super::source::{Language, locate};
use crate::sys::shell;
use puzzled_puzzles::Judge;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The time for a run where nothing else sets one.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

pub enum Origin {
    /// An executable and its arguments.
    Command(Vec<OsString>),
    Source(PathBuf, &'static Language),
}

impl Origin {
    /// The words after `--`. A lone source file that the system cannot execute is a source.
    pub fn command(words: &[OsString]) -> Self {
        if let [word] = words
            && Path::new(word).is_file()
            && let Some(source) = Self::source(word.as_ref())
            && !locate(word).is_some_and(|path| starts_as_a_program(&path))
        {
            return source;
        }
        Self::Command(words.into())
    }

    /// The source file at `path`, if its extension is a known language's.
    pub fn source(path: &Path) -> Option<Self> {
        Language::of(path).map(|language| Self::Source(path.into(), language))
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
pub struct Program {
    pub origin: Origin,
    pub time: Duration,
    /// In bytes.
    pub memory: usize,
}

impl Program {
    /// With no `time`, a source gets its judge's.
    pub fn new(origin: Origin, judge: Judge, time: Option<Duration>, memory: usize) -> Self {
        let mut program = Self { origin, time: time.unwrap_or(DEFAULT_TIME), memory };
        if let (None, Origin::Source(..), Some(allowed)) =
            (time, &program.origin, program.judge_time(judge))
        {
            program.time = allowed;
        }
        program
    }

    /// The judge's time, with its allowance for the language where that is known.
    pub fn judge_time(&self, judge: Judge) -> Option<Duration> {
        judge.time_limit().map(|time| match self.origin {
            Origin::Command(_) => time,
            Origin::Source(_, language) => language.allowed_time(time),
        })
    }

    pub fn is_source(&self) -> bool {
        matches!(self.origin, Origin::Source(..))
    }

    /// The source's path, or the command line.
    pub fn name(&self) -> String {
        match &self.origin {
            Origin::Command(words) => shell::command_line(words),
            Origin::Source(path, _) => path.to_string_lossy().into_owned(),
        }
    }

    /// The last arguments of a command that runs this program under the same limits.
    pub fn arguments(&self) -> Vec<OsString> {
        let time = self.time.as_secs_f64().to_string();
        let memory = (self.memory >> 20).to_string();
        let mut words: Vec<OsString> = ["-t", &time, "--memory", &memory].map(Into::into).into();
        match &self.origin {
            Origin::Command(command) => {
                words.push("--".into());
                words.extend_from_slice(command);
            }
            // A path that starts with a dash would be read as a flag.
            Origin::Source(path, _) if path.to_string_lossy().starts_with('-') => {
                words.push(Path::new(".").join(path).into());
            }
            Origin::Source(path, _) => words.push(path.into()),
        }
        words
    }
}
