//! `--write`: gathers one input's answers, and saves them only if all are there.

use super::file::save;
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::Input;
use crate::message::Message;
use puzzled_puzzles::internal::significant_lines;
use std::collections::HashMap;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::SpooledTempFile;

/// Answers beyond this wait in a nameless temporary file.
const IN_MEMORY: usize = 1 << 20;

/// The judge's output for some boards.
pub(super) struct SavedAnswers {
    pub(super) text: Vec<u8>,
    /// Whether the input's answer file is right about all of them.
    pub(super) are_stored: bool,
}

/// The answers of the input that is being printed.
struct Current {
    text: io::Result<SpooledTempFile>,
    are_stored: bool,
    has_failed: bool,
    is_left_out: bool,
}

impl Current {
    fn new() -> Self {
        let text = Ok(SpooledTempFile::new(IN_MEMORY));
        Self { text, are_stored: true, has_failed: false, is_left_out: false }
    }
}

pub struct AnswerSaver {
    overwrites: bool,
    /// Each answer file of this run, and the input that it is for.
    owners: HashMap<PathBuf, PathBuf>,
    current: Current,
}

impl AnswerSaver {
    pub fn new(overwrites: bool) -> Self {
        Self { overwrites, owners: HashMap::new(), current: Current::new() }
    }

    pub(super) fn add(&mut self, answers: &SavedAnswers) {
        self.current.are_stored &= answers.are_stored;
        if let Ok(Err(error)) = self.current.text.as_mut().map(|text| text.write_all(&answers.text))
        {
            self.current.text = Err(error);
        }
    }

    /// Notes that an instance of the current input has no answer.
    pub(super) fn fail(&mut self) {
        self.current.has_failed = true;
    }

    /// Notes that the current input was not read, which has been said already.
    pub(super) fn leave_out(&mut self) {
        self.current.is_left_out = true;
    }

    /// Ends the current input. Says why its answers were not saved, if so.
    pub(super) fn save(&mut self, input: &Input) -> Option<Message> {
        let current = std::mem::replace(&mut self.current, Current::new());
        let (source, path) =
            input.path().zip(input.output_path()).filter(|_| !current.is_left_out)?;
        let shown = path.display();
        if current.has_failed {
            let cause = format!("{shown} was not written, since not every instance has an answer");
            return Some(Message::note(cause));
        }
        let owner = self.owners.entry(path.clone()).or_insert_with(|| source.into());
        let outcome = if path == source {
            Err(Fatal::bad(format!("{shown} is an input, so its answer cannot go there")))
        } else if owner != source {
            let (first, second) = (owner.display(), source.display());
            Err(Fatal::bad(format!("{first} and {second} would both be answered in {shown}")))
        } else if self.overwrites {
            store(current, &path, None)
        } else {
            store(current, &path, input.answer_files().first())
        };
        match outcome {
            Err(Fatal::Error(_, cause)) => Some(Message::error(Exit::Bad, cause)),
            _ => None,
        }
    }
}

/// `stored` is an answer file that the new one must not contradict. If it is right, it is left as
/// it is, even with other routes than ours.
fn store(answers: Current, path: &Path, stored: Option<&Input>) -> Outcome {
    let failed = |error: io::Error| Fatal::bad(format!("cannot write {}: {error}", path.display()));
    let mut text = answers.text.map_err(failed)?;
    text.rewind().map_err(failed)?;
    let Some(stored) = stored else { return save(path, text) };
    // The answers to JSON records are not graded against a file, but the same text is no contradiction.
    if !answers.are_stored {
        let old = stored
            .read_text()
            .map_err(|error| Fatal::bad(format!("{}: {}", error.place, error.text)))?;
        let new = io::read_to_string(&mut text).map_err(failed)?;
        if !significant_lines(&old).eq(significant_lines(&new)) {
            let stored = stored.label();
            return Err(Fatal::bad(format!(
                "{stored} holds a different answer; use --force to write ours"
            )));
        }
        text.rewind().map_err(failed)?;
    }
    if stored.path() == Some(path) { Ok(()) } else { save(path, text) }
}
