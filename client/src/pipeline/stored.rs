//! Hands the lines of an input's answer files to its cases, in order.

use super::case::Part;
use super::column::Column;
use crate::input::{AnswerStream, Input};
use crate::wording::counted;

#[derive(Default)]
pub(super) struct AnswerFiles {
    /// Each file's position among those of the input, its answers, and how many have been taken.
    files: Vec<(usize, AnswerStream, usize)>,
    /// The input's cases so far.
    cases: usize,
}

impl AnswerFiles {
    pub(super) fn open(input: &Input) -> Self {
        let open = |(at, file)| Some((at, AnswerStream::open(file)?, 0));
        Self { files: input.answer_files.iter().enumerate().filter_map(open).collect(), cases: 0 }
    }

    pub(super) fn first(&self) -> Option<&str> {
        self.files.first()?.1.first()
    }

    /// Numbers the cases of the next part, and gives each its answers. The last part gets an
    /// objection if they did not fit.
    pub(super) fn hand_out(&mut self, part: &mut Part, is_first: bool) {
        let (input, is_last) = (part.input.clone(), part.end.is_some());
        for cases in part.cases_mut() {
            cases.first_index = self.cases as u64;
            self.cases += cases.len();
        }
        for (at, stream, taken) in &mut self.files {
            let file = &input.answer_files[*at];
            if is_first {
                stream.expect(is_last.then_some(self.cases));
            }
            for cases in part.cases_mut() {
                let (mut column, wanted) = (Column::default(), cases.len());
                while column.len() < wanted
                    && let Some(answer) = stream.next()
                {
                    column.put(column.len(), answer);
                }
                *taken += column.len();
                cases.answers.push((file.label().into(), column));
            }
            while is_last && stream.next().is_some() {
                *taken += 1;
            }
            part.is_provisional = true;
            if let Some(error) = stream.error.take() {
                part.objection = Some(file.unreadable(error));
            } else if is_last && *taken != self.cases {
                let (answers, cases) = (counted(*taken, "answer"), counted(self.cases, "instance"));
                part.objection = Some(
                    file.error(format!("it holds {answers} for the {cases} of {}", input.label())),
                );
            }
        }
    }
}
