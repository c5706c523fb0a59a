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

/// The limits of a run where nothing else sets them.
const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY: usize = 1 << 30;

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
    /// A source gets its judge's limits, with the allowance for its language.
    pub fn new(origin: Origin, judge: Judge) -> Self {
        let (mut time, mut memory) = (DEFAULT_TIME, DEFAULT_MEMORY);
        if let Origin::Source(Source { language, .. }) = &origin {
            time = judge.time_limit().map_or(time, |limit| language.allowed_time(limit));
            memory = judge.memory_limit().map_or(memory, |limit| language.allowed_memory(limit));
        }
        Self { origin, time, memory, is_trusted: false }
    }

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
        let time = self.time.as_secs_f64().to_string();
        let memory = (self.memory >> 20).to_string();
        let mut words: Vec<OsString> = ["-t", &time, "--memory", &memory].map(Into::into).into();
        words.extend(self.is_trusted.then(|| "--trust".into()));
        match &self.origin {
            Origin::Command(command) => {
                words.push("--".into());
                words.extend_from_slice(command);
            }
            // A path that starts with a dash would be read as a flag.
            Origin::Source(source) if source.name.starts_with('-') => {
                words.push(Path::new(".").join(&source.path).into());
            }
            Origin::Source(source) => words.push(source.path.clone().into()),
        }
        words
    }
}
