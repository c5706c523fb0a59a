//! What a scanner does at a note: it gives answers to their boards, and passes the rest.

use super::{MOST_LINES_WITHOUT_INSTANCE, Scanner, Starved, ensure_fed};
use crate::base::failure::Failure;
use crate::base::text::cursor::{Cursor, Line};
use crate::base::text::encoding::decode;
use crate::base::text::error::ReadError;
use crate::base::vector::tokens::{MINUS_ONE, symbol};
use crate::read::item::Item;
use crate::read::notes::{Note, has_input_label, opened_comment};
use crate::registry::batch::NotedAnswer;
use crate::registry::judge::Judge;
use std::borrow::Cow;

/// What is known of the notes so far, for a text that turns out to hold no board.
#[derive(Default)]
pub(super) struct Skipped {
    has_notice: bool,
    has_quoted_numbers: bool,
    first_array: Option<u64>,
}

impl Skipped {
    /// `is_quoted` says that the line at hand has quotes, whatever the notes had.
    pub(super) fn advice(&self, is_quoted: bool) -> &'static str {
        if self.has_quoted_numbers || is_quoted {
            "; comments and quoted text are not read, unless --document is given"
        } else {
            ""
        }
    }

    pub(super) fn no_instance(&self, judge: Judge) -> ReadError {
        let array = self.first_array.map_or(String::new(), |line| {
            format!(
                ": line {line} holds an array literal, which is not read; write the board as {}",
                judge.outline().description
            )
        });
        ReadError::general(format!("the input holds no instance{array}{}", self.advice(false)))
    }
}

/// The line as text. After a matrix, it is only what follows that.
fn text_of(line: Line<'_>) -> Cow<'_, str> {
    let written = line.start.written();
    let matrix_end =
        written.iter().rposition(|byte| b"]}".contains(byte)).filter(|_| !line.start.starts_line());
    decode(&written[matrix_end.map_or(0, |end| end + 1)..])
}

/// The next line of a list or a comment that began on `first`, unless it has gone on for too long.
fn next_after<'a>(end: Cursor<'a>, first: Line) -> Option<Line<'a>> {
    end.next_filled().filter(|_| end.line - first.start.line <= MOST_LINES_WITHOUT_INSTANCE)
}

impl Scanner {
    /// Whether a line of data is a number that can only be the answer of a board above it.
    pub(super) fn is_bare_answer(&self, line: Line) -> bool {
        let judge = self.judge;
        line.tokens.len() == 1
            && self.instances() > 0
            && (!judge.outline().starts_with_one_number || line.tokens == [MINUS_ONE])
            && self.listed_answer(line).is_some()
            && !self.may_head_rows(line)
    }

    /// Whether the line has a number, and under it a row that has no header of its own.
    fn may_head_rows(&self, line: Line) -> bool {
        line.count_numbers() > 0
            && line.below().is_some_and(|below| {
                self.judge.is_data(below) && below.tokens.len() > 1 && !self.judge.is_header(below)
            })
    }

    /// The answer that the line consists of, unless an input starts on it.
    fn listed_answer(&self, line: Line) -> Option<NotedAnswer> {
        let judge = self.judge;
        let text = text_of(line);
        let Note::Bare(answer) = Note::of(&text) else { return None };
        let prints_numbers = judge.answer(None).parse::<i64>().is_ok();
        let is_count = || {
            self.instances() == self.count_due
                && judge.most_cases().is_some()
                && line.below().is_some_and(|below| judge.is_header(below))
        };
        let is_input = answer.parse::<i64>().is_ok()
            && (!prints_numbers
                || judge.is_header(line)
                || judge.starts_valid_board(line)
                || is_count());
        (!is_input).then(|| answer.into())
    }

    /// Adds the route under `line` to its answer, if the judge prints one. Returns where that ends.
    fn with_route<'a>(&self, answer: &mut NotedAnswer, line: Line<'a>) -> Cursor<'a> {
        let is_move = |&token: &u8| b"LRUD".iter().any(|&letter| symbol(letter) == token);
        let below = self.judge.prints_route().then(|| line.below()).flatten();
        let Some(route) = below.filter(|below| below.tokens.iter().all(is_move)) else {
            return line.after();
        };
        answer.push('\n');
        answer.push_str(text_of(route).trim());
        route.after()
    }

    pub(super) fn take_note<'a>(&mut self, line: Line<'a>) -> Result<Cursor<'a>, Starved> {
        let (start, text) = (line.start, text_of(line));
        let is_whole = start.starts_line();
        let is_listed = |line: Line| self.listed_answer(line).is_some();
        let (answer, is_labelled) = match Note::of(&text) {
            Note::Answer(answer) => (answer, true),
            _ if !is_whole => return Ok(self.pass(line.after())),
            Note::AnswerOrHeading(answer) if !line.after().next_filled().is_some_and(is_listed) => {
                (answer, false)
            }
            Note::Bare(_)
                if self.instances() > 0
                    && !line.is_comment()
                    && is_listed(line)
                    && !self.may_head_rows(line) =>
            {
                return self.take_list(line, start);
            }
            Note::Heading | Note::AnswerOrHeading(_) => return self.take_list(line, line.after()),
            note => return self.pass_note(line, &text, note),
        };
        let mut answer = NotedAnswer::from(answer);
        let end = if is_whole { self.with_route(&mut answer, line) } else { line.after() };
        if !self.output.wants_answers {
            ensure_fed(start.text)?;
            self.give_notice(line);
            return Ok(self.pass(end));
        }
        let above = self.instances().checked_sub(1);
        let is_for_above = above.is_some_and(|above| {
            start.line <= self.instance_end && !(is_labelled && self.output.has_answer(above))
        });
        let below = || Cursor { spacing: 0, ..end }.next_line();
        let is_for_below =
            is_whole && !is_for_above && below().is_some_and(|below| self.judge.is_data(below));
        ensure_fed(start.text)?;
        let outcome = match if is_for_below { Some(self.instances()) } else { above } {
            Some(index) => self.output.note(index, &answer),
            None => Err("this answer has no board above it".into()),
        };
        if let Err(cause) = outcome {
            self.report(start.text, Item::Fault(start.error(Failure::invalid(cause))));
        }
        Ok(self.pass(end))
    }

    /// Passes a note that holds no answer, unless it ends in the header of a board.
    fn pass_note<'a>(
        &mut self,
        line: Line<'a>,
        text: &str,
        note: Note,
    ) -> Result<Cursor<'a>, Starved> {
        let start = line.start;
        let (judge, is_input_label) = (self.judge, || has_input_label(text));
        let header = judge.header_in_title(line, is_input_label);
        if let Some(header) = header.or_else(|| judge.board_in_title(line, is_input_label)) {
            ensure_fed(start.text)?;
            self.first_doubtful = self.instances();
            return self.take_board(header);
        }
        let (mut end, mut closing, mut hides_numbers) = (line.after(), opened_comment(text), false);
        while let Some(mark) = closing
            && let Some(inside) = next_after(end, line)
        {
            hides_numbers |= inside.count_numbers() > 0;
            (end, closing) = (inside.after(), closing.filter(|_| !text_of(inside).contains(mark)));
        }
        ensure_fed(start.text)?;
        if self.instances() == 0 {
            self.skipped.has_quoted_numbers |= hides_numbers
                || line.count_numbers() > 0
                    && (line.is_comment() || text.contains(['"', '\'', '`']));
            if line.tokens.windows(2).any(|pair| pair == [symbol(b'['); 2]) {
                self.skipped.first_array.get_or_insert(start.file_line());
            }
        }
        if note == Note::Title {
            self.output.after_title = self.instances();
        }
        if self.is_strict {
            let error = start.error(Failure::invalid("the judge's layout has no such line"));
            self.report(start.text, Item::Fault(error));
        }
        self.give_notice(line);
        if closing.is_some() {
            self.fault(start.text, start.file_line(), "this comment is never closed");
        }
        Ok(self.pass(end))
    }

    fn give_notice(&mut self, line: Line) {
        if !self.is_strict && !std::mem::replace(&mut self.skipped.has_notice, true) {
            let notice =
                line.start.error(Failure::invalid("skipped this note, and any later ones"));
            self.report(line.start.text, Item::Notice(notice));
        }
    }

    /// Takes the answers, one a line, from `end` on. `first` is their heading or the first of them.
    fn take_list<'a>(&mut self, first: Line, mut end: Cursor<'a>) -> Result<Cursor<'a>, Starved> {
        let (text, mut answers) = (end.text, Vec::new());
        let is_markup =
            |line| !self.judge.is_data(line) && Note::of(&text_of(line)) == Note::Markup;
        while let Some(line) = next_after(end, first) {
            if let Some(mut answer) = self.listed_answer(line) {
                end = self.with_route(&mut answer, line);
                answers.push(answer);
            } else if answers.is_empty() && is_markup(line) {
                end = line.after();
            } else {
                break;
            }
        }
        ensure_fed(text)?;
        if !self.output.wants_answers {
            self.give_notice(first);
        } else if !answers.is_empty() && self.instances() > 0 {
            if answers.len() > 1 {
                self.flush(text);
            }
            if let Err(cause) = self.output.note_list(self.instances(), &answers) {
                self.fault(text, first.start.file_line(), cause);
            }
        }
        Ok(self.pass(end))
    }
}
