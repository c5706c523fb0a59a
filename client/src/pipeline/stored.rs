//! Hands the lines of an input's answer files to its cases, in order.

use super::case::Column;
use super::part::{Objection, Part};
use crate::input::{AnswerStream, Input};
use crate::message::Message;
use crate::wording::counted;

#[derive(Default)]
pub(super) struct AnswerFiles {
    files: Vec<AnswerFile>,
    /// The input's cases so far.
    cases: u64,
    /// The first error of any file.
    error: Option<Message>,
}

struct AnswerFile {
    label: String,
    stream: AnswerStream,
    /// The answers taken so far.
    taken: u64,
}

impl AnswerFiles {
    pub(super) fn open(files: &[Input]) -> Self {
        let mut all = Self::default();
        for file in files {
            match AnswerStream::open(file) {
                Ok(stream) => all.files.extend(stream.map(|stream| AnswerFile {
                    label: file.label(),
                    stream,
                    taken: 0,
                })),
                Err(error) => all.error = Some(file.unreadable(error)),
            }
        }
        all
    }

    pub(super) fn first(&self) -> Option<&str> {
        self.files.first()?.stream.first()
    }

    /// Numbers the cases of the next part, and gives each its answers. The last part gets an
    /// objection if they did not fit.
    pub(super) fn hand_out(&mut self, part: &mut Part, is_first: bool, is_last: bool) {
        if is_first {
            let count = is_last.then(|| part.cases_mut().map(|cases| cases.len()).sum());
            self.files.iter_mut().for_each(|file| file.stream.expect(count));
        }
        for cases in part.cases_mut() {
            cases.first_index = self.cases;
            self.cases += cases.len() as u64;
            for file in &mut self.files {
                let mut column = Column::default();
                for _ in 0..cases.len() {
                    column.push_with(|out| file.take(out, &mut self.error));
                }
                cases.answers.push((file.label.clone().into(), column));
            }
        }
        if !is_last {
            return;
        }
        for file in &mut self.files {
            while file.take(&mut String::new(), &mut self.error) {}
            if file.taken != self.cases && self.error.is_none() {
                let cause = format!(
                    "it holds {}, which are not the answers to the {} of {}",
                    counted(file.taken, "answer"),
                    counted(self.cases, "instance"),
                    part.input.label()
                );
                self.error = Some(part.input.error(cause).at(file.label.clone(), None));
            }
        }
        part.receipt.objection = self.error.take().map(Objection::Misfit);
    }
}

impl AnswerFile {
    #[inline]
    fn take(&mut self, out: &mut String, first_error: &mut Option<Message>) -> bool {
        let is_taken = self.stream.take(out).unwrap_or_else(|error| {
            let error = Input::default().unreadable(error).at(self.label.clone(), None);
            first_error.get_or_insert(error);
            self.stream = AnswerStream::of_text(String::new());
            false
        });
        self.taken += u64::from(is_taken);
        is_taken
    }
}
