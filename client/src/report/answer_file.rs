//! `--write`: gathers one input's answers, and saves them only if all are there.

use super::file::{cannot_write, save};
use super::printer::{Page, Printer};
use super::spool::Spool;
use crate::exit::{Fatal, Outcome};
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::Event;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The judge's output for an input, or for a part of one.
#[derive(Default)]
pub struct SavedAnswers<Text = Vec<u8>> {
    pub(super) text: Text,
    /// Whether the judge would refuse what the input's answer files say of these boards.
    pub(super) differ: bool,
    pub(super) has_failed: bool,
}

#[derive(Default)]
pub struct AnswerSaver {
    overwrites: bool,
    /// Each answer file of this run, and the input that it is for.
    owners: HashMap<PathBuf, PathBuf>,
    current: SavedAnswers<Spool>,
}

impl AnswerSaver {
    pub fn new(overwrites: bool) -> Self {
        Self { overwrites, ..Self::default() }
    }

    pub fn observe(
        &mut self,
        printer: &mut Printer,
        event: &Event<(Page, SavedAnswers)>,
    ) -> Outcome {
        if let Event::Part((_, answers)) = event {
            self.current.differ |= answers.differ;
            self.current.has_failed |= answers.has_failed;
            self.current.text.push(&answers.text);
        }
        let Event::End(input, objection) = event else { return Ok(()) };
        match self.save(input, objection.is_some()) {
            Err(Fatal::Error(exit, cause)) => printer.say(Message::error(exit, cause)),
            remark => remark?.map_or(Ok(()), |remark| printer.say(remark)),
        }
    }

    /// Ends the current input, whose answer files may `misfit`. Returns any remark on the outcome.
    fn save(&mut self, input: &Input, misfit: bool) -> Outcome<Option<Message>> {
        let SavedAnswers { text, differ, has_failed } = std::mem::take(&mut self.current);
        let Some(source) = input.path() else { return Ok(None) };
        let path = output_path(source, input.is_compressed());
        let (shown, differ) = (path.display(), differ || misfit);
        if has_failed {
            return Ok(Some(Message::note(format!("{shown} was not written, after these errors"))));
        }
        let owner = self.owners.entry(path.clone()).or_insert_with(|| source.into());
        let is_link = path.is_symlink() && path.canonicalize().ok() == source.canonicalize().ok();
        let refuse = |cause: String| Err(Fatal::bad(cause));
        if path == source || is_link {
            return refuse(format!("{shown} is an input, so its answer cannot go there"));
        } else if owner != source {
            let (first, second) = (owner.display(), source.display());
            return refuse(format!("{first} and {second} would both be answered in {shown}"));
        }
        let stored = Vec::from_iter(input.answer_files.iter().map(Input::label)).join(" or ");
        match (self.overwrites, stored.is_empty(), differ, path.is_file()) {
            // A file that is right is left as it is, even with other routes than ours.
            (false, false, false, true) => return Ok(None),
            (false, false, true, _) => {
                return refuse(format!(
                    "{stored} holds a different answer; use --force to write ours"
                ));
            }
            (false, true, _, true) => {
                return refuse(format!("{shown} exists; --force replaces it"));
            }
            _ => save(&path, text.rewound().map_err(|error| cannot_write(&path, error))?)?,
        }
        let other = input.answer_files.iter().find(|file| differ && file.path() != Some(&path));
        Ok(other.map(|it| Message::warning(format!("{} may still differ", it.label()))))
    }
}

fn output_path(source: &Path, is_compressed: bool) -> PathBuf {
    let path = if is_compressed { &source.with_extension("") } else { source };
    // In `m.in.1` the extension is the case's number.
    match path.file_name().and_then(|name| name.to_str()?.rsplit_once(".in.")) {
        Some((stem, number)) if number.starts_with(char::is_numeric) => {
            path.with_file_name(format!("{stem}.out.{number}"))
        }
        _ => path.with_extension("out"),
    }
}
