//! `--write`: gathers one input's answers, and saves them only if all are there.

use super::file::save;
use crate::exit::{Exit, Fatal};
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::Objection;
use std::collections::HashMap;
use std::io::{self, Seek, Write};
use std::path::PathBuf;
use tempfile::SpooledTempFile;

/// Answers beyond this wait in a nameless temporary file.
const IN_MEMORY: usize = 1 << 20;

/// The judge's output for a part of an input.
#[derive(Default)]
pub struct SavedAnswers {
    pub(super) text: Vec<u8>,
    /// Whether the judge would refuse what the input's answer files say of these boards.
    pub(super) differ: bool,
    pub(super) has_failed: bool,
}

pub struct AnswerSaver {
    overwrites: bool,
    /// Each answer file of this run, and the input that it is for.
    owners: HashMap<PathBuf, PathBuf>,
    /// Of the current input, as in [`SavedAnswers`].
    text: io::Result<SpooledTempFile>,
    differ: bool,
    has_failed: bool,
}

impl AnswerSaver {
    pub fn new(overwrites: bool) -> Self {
        let text = Ok(SpooledTempFile::new(IN_MEMORY));
        Self { overwrites, owners: HashMap::new(), text, differ: false, has_failed: false }
    }

    pub(super) fn add(&mut self, answers: &SavedAnswers) {
        self.differ |= answers.differ;
        self.has_failed |= answers.has_failed;
        if let Ok(Err(error)) = self.text.as_mut().map(|text| text.write_all(&answers.text)) {
            self.text = Err(error);
        }
    }

    /// Ends the current input, and returns what there is to say about its answers.
    pub(super) fn save(&mut self, input: &Input, objection: Option<Objection>) -> Option<Message> {
        let text = std::mem::replace(&mut self.text, Ok(SpooledTempFile::new(IN_MEMORY)));
        let differ = std::mem::take(&mut self.differ) || objection.is_some();
        let has_failed = std::mem::take(&mut self.has_failed);
        let (source, path) = input.path().zip(input.output_path())?;
        let (shown, stored) = (path.display(), input.answer_files());
        let refuse = |cause: String| Some(Message::error(Exit::Bad, cause));
        if has_failed {
            let cause = format!("{shown} was not written, since not every instance has an answer");
            return Some(Message::note(cause));
        }
        let owner = self.owners.entry(path.clone()).or_insert_with(|| source.into());
        if let Some(Objection::OtherJudge(error)) = objection {
            return Some(error);
        } else if path == source
            || (path.is_symlink() && path.canonicalize().ok() == source.canonicalize().ok())
        {
            return refuse(format!("{shown} is an input, so its answer cannot go there"));
        } else if owner != source {
            let (first, second) = (owner.display(), source.display());
            return refuse(format!("{first} and {second} would both be answered in {shown}"));
        }
        let labels = |files: &mut dyn Iterator<Item = &Input>| {
            files.map(Input::label).collect::<Vec<_>>().join(" or ")
        };
        // A file that is right is left as it is, even with other routes than ours.
        match (self.overwrites, stored.is_empty(), differ, path.is_file()) {
            (false, false, false, true) => return None,
            (false, false, true, _) => {
                let stored = labels(&mut stored.iter());
                return refuse(format!(
                    "{stored} holds a different answer; use --force to write ours"
                ));
            }
            (false, true, _, true) => {
                return refuse(format!("{shown} exists; use --force to replace it"));
            }
            _ => {}
        }
        let text = text.and_then(|mut text| text.rewind().map(|()| text));
        let text = text.map_err(|error| Fatal::bad(format!("cannot write {shown}: {error}")));
        if let Err(Fatal::Error(_, cause)) = text.and_then(|text| save(&path, text)) {
            return refuse(cause);
        }
        let others = labels(&mut stored.iter().filter(|file| differ && file.path() != Some(&path)));
        (!others.is_empty())
            .then(|| Message::warning(format!("{others} may still hold a different answer")))
    }
}
