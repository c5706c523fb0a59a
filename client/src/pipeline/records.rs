//! Turns JSON records into batches of boards.

use super::chunk::{Boards, Content, Invalid, Origin, Reply};
use crate::input::detect::judge_of_text;
use crate::input::hints::{self, Hint};
use crate::input::json::{Record, Records};
use crate::input::{Input, Opened};
use puzzled_puzzles::{BatchBuilder, Failure, Item, Judge, ReadError, Reader};

/// The most records that are read at a time.
const MOST_RECORDS: usize = 4096;

pub(super) struct RecordReader {
    records: Records,
    /// The judge that the user named, which overrules a record's own.
    named: Option<Judge>,
    path_hints: Vec<Hint>,
    is_strict: bool,
    is_pipe: bool,
    next_index: u64,
    /// The valid boards since the last content.
    run: Option<(Judge, BatchBuilder, Vec<Reply>)>,
}

impl RecordReader {
    pub(super) fn new(
        input: &Input,
        opened: Opened,
        named: Option<Judge>,
        is_strict: bool,
    ) -> Self {
        Self {
            is_pipe: opened.is_pipe(),
            records: Records::new(opened),
            named,
            path_hints: if named.is_none() { hints::of_path(input.path()) } else { Vec::new() },
            is_strict,
            next_index: 0,
            run: None,
        }
    }

    /// Adds about `bytes` of boards to `out`, or as many as a pipe has sent. Returns whether the
    /// input has ended.
    pub(super) fn read(&mut self, input: &Input, bytes: usize, out: &mut Vec<Content>) -> bool {
        let mut bytes_left = bytes;
        let mut has_ended = false;
        for _ in 0..MOST_RECORDS {
            let Some((line, record)) = self.records.next() else {
                has_ended = true;
                break;
            };
            let length = record.as_ref().map_or(0, |record| {
                [&record.id, &record.answer, &record.moves]
                    .into_iter()
                    .flatten()
                    .map(String::len)
                    .sum::<usize>()
                    + record.input.len()
            });
            bytes_left = bytes_left.saturating_sub(length);
            self.add(line, record, out);
            if bytes_left == 0 || (self.is_pipe && !self.records.has_arrived()) {
                break;
            }
        }
        self.end_run(out);
        if has_ended && self.next_index == 0 {
            out.push(Content::Message(input.error("the input holds no instance")));
        }
        has_ended
    }

    fn add(&mut self, line: u64, record: Result<Record, String>, out: &mut Vec<Content>) {
        let mut reply = Reply { index: self.next_index, line, is_due: true, ..Reply::default() };
        let mut record = match record {
            Ok(record) => record,
            Err(cause) => return self.refuse(self.named, reply, Failure::invalid(cause), out),
        };
        reply.id = record.id.take();
        reply.moves = record.moves.take();
        // A test whose output is left empty has no answer yet; a reply that is empty is a bad one.
        reply.answer =
            record.answer.take().filter(|text| !record.is_test || !text.trim().is_empty());
        reply.is_due = !self.is_strict && !record.is_test;
        let judge = match self.judge_of(&record) {
            Ok(judge) => judge,
            Err(failure) => return self.refuse(None, reply, failure, out),
        };
        let text = record.input.as_bytes();
        let breach =
            self.is_strict.then(|| first_error(Reader::new(judge, text).strict())).flatten();
        let outcome = match breach {
            Some(error) => Err(error),
            None if record.is_test => self.add_cases(judge, text, &reply, out),
            None => self.builder(judge, out).push_text(text),
        };
        match outcome {
            Ok(()) if record.is_test => {}
            Ok(()) => self.add_reply(reply),
            Err(error) => {
                let failure = Failure::from(error);
                let failure = Failure::new(failure.code, format!("in `input`: {failure}"));
                self.refuse(Some(judge), reply, failure, out);
            }
        }
    }

    fn judge_of(&self, record: &Record) -> Result<Judge, Failure> {
        if let Some(judge) = self.named {
            return Ok(judge);
        }
        if let Some(name) = &record.judge {
            return name.parse().map_err(|cause| Failure::invalid(format!("in `judge`: {cause}")));
        }
        let mut hints = Vec::new();
        hints::add_hints(record.origin.as_deref().unwrap_or_default(), &mut hints);
        hints.extend(&self.path_hints);
        judge_of_text(record.input.as_bytes(), true, &hints)
            .map_err(|cause| Failure::invalid(format!("in `input`: {cause}")))
    }

    /// Adds each case of a test. Several cases have a line of the output each, and the last has
    /// all that is left.
    fn add_cases(
        &mut self,
        judge: Judge,
        text: &[u8],
        test: &Reply,
        out: &mut Vec<Content>,
    ) -> Result<(), ReadError> {
        let mut boards = Vec::new();
        for item in Reader::new(judge, text) {
            match item {
                Item::Boards(batch) => boards.extend(batch.instances()),
                Item::Invalid { error, .. } | Item::Fault(error) => return Err(error),
                _ => {}
            }
        }
        let count = boards.len();
        let mut answers =
            test.answer.iter().flat_map(|output| output.trim_end().splitn(count, '\n'));
        for board in boards {
            // The reader gives boards of the judge's own puzzle, which the builder always takes.
            if self.builder(judge, out).push(board).is_ok() {
                let answer = answers.next().map(String::from);
                let id = test.id.clone();
                let reply = Reply {
                    index: self.next_index,
                    line: test.line,
                    id,
                    answer,
                    ..Reply::default()
                };
                self.add_reply(reply);
            }
        }
        Ok(())
    }

    /// The builder of the current run, which is ended first if it is another judge's.
    fn builder(&mut self, judge: Judge, out: &mut Vec<Content>) -> &mut BatchBuilder {
        if self.run.as_ref().is_some_and(|(own, ..)| *own != judge) {
            self.end_run(out);
        }
        &mut self.run.get_or_insert_with(|| (judge, BatchBuilder::new(judge), Vec::new())).1
    }

    /// Adds the reply for the board that was pushed last.
    fn add_reply(&mut self, reply: Reply) {
        if let Some((_, _, replies)) = &mut self.run {
            replies.push(reply);
            self.next_index += 1;
        }
    }

    fn refuse(
        &mut self,
        judge: Option<Judge>,
        reply: Reply,
        failure: Failure,
        out: &mut Vec<Content>,
    ) {
        self.end_run(out);
        self.next_index += 1;
        out.push(Content::Invalid(Box::new(Invalid { judge, reply, refused: failure.into() })));
    }

    fn end_run(&mut self, out: &mut Vec<Content>) {
        if let Some((_, builder, replies)) = self.run.take()
            && !replies.is_empty()
        {
            out.push(Content::Boards(Boards::new(builder.finish(), Origin::Records(replies))));
        }
    }
}

fn first_error(mut reader: Reader) -> Option<ReadError> {
    reader.find_map(|item| match item {
        Item::Invalid { error, .. } | Item::Fault(error) => Some(error),
        _ => None,
    })
}
