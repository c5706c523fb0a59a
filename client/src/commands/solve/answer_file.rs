//! `--write`: gathers one input's answers, and saves them only if all are there.

use super::render::Piece;
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::text::{read_text, significant_lines};
use crate::message::Message;
use crate::report::save;
use std::collections::HashMap;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::SpooledTempFile;

/// Answers beyond this wait in a nameless temporary file.
const IN_MEMORY: usize = 1 << 20;

pub struct AnswerFile {
    overwrites: bool,
    /// Each answer file of this run, and the input that it is for.
    owners: HashMap<PathBuf, PathBuf>,
    answers: io::Result<SpooledTempFile>,
    has_failed: bool,
}

impl AnswerFile {
    pub fn new(overwrites: bool) -> Self {
        Self {
            overwrites,
            owners: HashMap::new(),
            answers: Ok(SpooledTempFile::new(IN_MEMORY)),
            has_failed: false,
        }
    }

    /// Takes the next piece. After an input's last, says why its answers were not saved, if so.
    pub fn add(&mut self, piece: &Piece) -> Option<Message> {
        self.has_failed |= piece.has_failed;
        if let Ok(Err(error)) =
            self.answers.as_mut().map(|answers| answers.write_all(&piece.answers))
        {
            self.answers = Err(error);
        }
        let input = piece.input.path.as_ref().filter(|_| piece.is_last)?;
        let path = input.with_extension("out");
        let answers = std::mem::replace(&mut self.answers, Ok(SpooledTempFile::new(IN_MEMORY)));
        if std::mem::take(&mut self.has_failed) {
            return Some(Message::note(format!(
                "{} was not written, since not every instance has an answer",
                path.display()
            )));
        }
        let outcome = match self.owners.entry(path.clone()).or_insert_with(|| input.clone()) {
            _ if path == *input => Err(Fatal::bad(format!(
                "{} is an input, so its answer cannot go there",
                path.display()
            ))),
            owner if owner != input => Err(Fatal::bad(format!(
                "{} and {} would both be answered in {}",
                owner.display(),
                input.display(),
                path.display()
            ))),
            _ => store(answers, &path, piece.input.answer_file().filter(|_| !self.overwrites)),
        };
        if let Err(Fatal::Error(_, cause)) = outcome {
            Some(Message::error(Exit::Bad, cause))
        } else {
            None
        }
    }
}

/// `stored` is an answer file that the new one must not contradict.
fn store(answers: io::Result<SpooledTempFile>, path: &Path, stored: Option<PathBuf>) -> Outcome {
    let failed = |error: io::Error| Fatal::bad(format!("cannot write {}: {error}", path.display()));
    let mut answers =
        answers.and_then(|mut answers| answers.rewind().map(|()| answers)).map_err(failed)?;
    let Some(stored) = stored else { return save(path, answers) };
    let (old, new) =
        (read_text(&stored).map_err(failed)?, io::read_to_string(&mut answers).map_err(failed)?);
    if !significant_lines(&old).eq(significant_lines(&new)) {
        return Err(Fatal::bad(format!(
            "{} holds a different answer; use --force to write ours",
            stored.display()
        )));
    }
    if stored == path { Ok(()) } else { save(path, new.as_bytes()) }
}
