//! `--write`: gathers one input's answers, and saves them only if all are there.

use super::render::Piece;
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::answers::{read_text, significant_lines};
use crate::output::{Message, save};
use std::io::{self, Seek, Write};
use std::path::Path;
use tempfile::SpooledTempFile;

/// Answers beyond this wait in a nameless temporary file.
const IN_MEMORY: usize = 1 << 20;

pub struct AnswerFile {
    overwrites: bool,
    answers: io::Result<SpooledTempFile>,
    has_failed: bool,
}

impl AnswerFile {
    pub fn new(overwrites: bool) -> Self {
        Self { overwrites, answers: Ok(SpooledTempFile::new(IN_MEMORY)), has_failed: false }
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
        let (finished, path) =
            (std::mem::replace(self, Self::new(self.overwrites)), input.with_extension("out"));
        if finished.has_failed {
            return Some(Message::note(format!(
                "{} was not written, since not every instance has an answer",
                path.display()
            )));
        }
        let outcome = if path == *input {
            Err(Fatal::bad(format!(
                "{} is an input, so its answer cannot go there",
                path.display()
            )))
        } else {
            finished.save(&path)
        };
        if let Err(Fatal::Error(_, cause)) = outcome {
            Some(Message::error(Exit::Bad, cause))
        } else {
            None
        }
    }

    fn save(self, path: &Path) -> Outcome {
        let failed =
            |error: io::Error| Fatal::bad(format!("cannot write {}: {error}", path.display()));
        let mut answers = self
            .answers
            .and_then(|mut answers| answers.rewind().map(|()| answers))
            .map_err(failed)?;
        if self.overwrites || !path.is_file() {
            return save(path, answers);
        }
        let (old, new) =
            (read_text(path).map_err(failed)?, io::read_to_string(&mut answers).map_err(failed)?);
        if significant_lines(&old).eq(significant_lines(&new)) {
            return Ok(());
        }
        Err(Fatal::bad(format!(
            "{} holds a different answer; use --force to overwrite it",
            path.display()
        )))
    }
}
