//! `--write`: gathers one input's answers, and saves them only if all are there.

use super::file::{cannot_write, save};
use super::printer::{Page, Printer};
use super::spool::Spool;
use crate::exit::{Fatal, Outcome};
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::Event;
use itertools::Itertools;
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
        let (mut path, differ) = (output_path(source, input.is_compressed()), differ || misfit);
        // A compiler names its program `a.out`. Where nothing is to be replaced, that is no matter.
        let is_program = |path: &Path| {
            (self.overwrites || differ) && path.is_file() && Input::at(path.into()).is_program()
        };
        let is_taken = is_program(&path);
        if is_taken {
            path.set_extension("ans");
        }
        let shown = path.display();
        if has_failed {
            return Ok(Some(Message::note(format!("{shown} was not written, after these errors"))));
        }
        let owner = self.owners.entry(path.clone()).or_insert_with(|| source.into());
        let is_link = path.is_symlink() && path.canonicalize().ok() == source.canonicalize().ok();
        let refuse = |cause: String| Err(Fatal::bad(cause));
        if path == source || is_link {
            return refuse(format!("{shown} is an input, so its answer cannot go there"));
        } else if is_taken && is_program(&path) {
            return refuse(format!("{shown} is a program, so the answer cannot go there"));
        } else if owner != source {
            let (first, second) = (owner.display(), source.display());
            return refuse(format!("{first} and {second} would both be answered in {shown}"));
        }
        let mut stored = input.answer_files.iter().filter(|file| differ && !file.is_program());
        if !self.overwrites {
            let stored = stored.clone().map(Input::label).join(" or ");
            if !stored.is_empty() {
                return refuse(format!(
                    "{stored} holds a different answer; use --force to write ours"
                ));
            } else if path.is_file() && input.answer_files.is_empty() {
                return refuse(format!("{shown} exists; --force replaces it"));
            } else if path.is_file() {
                // A file that is right is left as it is, even with other routes than ours.
                return Ok(None);
            }
        }
        save(&path, text.rewound().map_err(|error| cannot_write(&path, error))?)?;
        let other = stored.find(|file| file.path() != Some(&path));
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
