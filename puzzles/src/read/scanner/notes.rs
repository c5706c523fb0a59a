//! What a scanner does at a note: it gives answers to their boards, and passes the rest.

use super::{Mode, Scanner, Starved, ensure_fed};
use crate::base::failure::Failure;
use crate::base::text::cursor::{Cursor, Line};
use crate::base::text::encoding::decode;
use crate::base::text::error::ReadError;
use crate::base::text::tokenised::Text;
use crate::base::vector::tokens::{MINUS_ONE, symbol};
use crate::read::item::Item;
use crate::read::notes::{Note, has_input_label};
use crate::registry::batch::NotedAnswer;
use crate::registry::judge::Judge;
use std::borrow::Cow;

/// What opens and closes a comment or a string of several lines.
const COMMENTS: [(&str, &str); 4] =
    [("/*", "*/"), ("<!--", "-->"), ("\"\"\"", "\"\"\""), ("'''", "'''")];

/// What is known of the notes so far, for a text that turns out to hold no board.
#[derive(Default)]
pub(super) struct Skipped {
    has_notice: bool,
    has_quoted_numbers: bool,
    first_array: Option<u64>,
}

impl Skipped {
    pub(super) fn advice(&self) -> &'static str {
        if self.has_quoted_numbers {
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
        ReadError::general(format!("the input holds no instance{array}{}", self.advice()))
    }
}

/// The line as text. After a matrix, it is only what follows that.
fn text_of(line: Line<'_>) -> Cow<'_, str> {
    let written = line.start.written();
    let matrix_end =
        written.iter().rposition(|byte| b"]}".contains(byte)).filter(|_| !line.start.starts_line());
    decode(&written[matrix_end.map_or(0, |end| end + 1)..])
}

impl Scanner {
    /// Whether a line of data is a number that can only be the answer of a board above it.
    pub(super) fn is_bare_answer(&self, line: Line) -> bool {
        let judge = self.judge;
        let may_head_rows = || {
            line.below().is_some_and(|below| {
                judge.is_data(below) && below.tokens.len() > 1 && !judge.is_header(below)
            })
        };
        line.tokens.len() == 1
            && self.instances() > 0
            && (!judge.outline().starts_with_one_number || line.tokens == [MINUS_ONE])
            && self.listed_answer(line).is_some()
            && !may_head_rows()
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

    /// Adds the route under `line` to its answer, if the judge prints one. Returns the last line taken.
    fn with_route<'a>(&self, answer: &mut NotedAnswer, line: Line<'a>) -> Line<'a> {
        let is_move = |&token: &u8| b"LRUD".iter().any(|&letter| symbol(letter) == token);
        let below = self.judge.prints_route().then(|| line.below()).flatten();
        let Some(route) = below.filter(|below| below.tokens.iter().all(is_move)) else {
            return line;
        };
        answer.push('\n');
        answer.push_str(text_of(route).trim());
        route
    }

    pub(super) fn take_note<'a>(&mut self, line: Line<'a>) -> Result<Cursor<'a>, Starved> {
        let (start, text) = (line.start, text_of(line));
        let is_whole = start.starts_line();
        let (answer, is_labelled) = match Note::of(&text) {
            Note::Answer(answer) => (answer, true),
            _ if !is_whole => return Ok(self.pass(line)),
            Note::AnswerOrHeading(answer)
                if Cursor { spacing: u32::MAX, ..line.after() }
                    .next_line()
                    .and_then(|below| self.listed_answer(below))
                    .is_none() =>
            {
                (answer, false)
            }
            Note::Bare(_)
                if self.instances() > 0
                    && !line.is_comment()
                    && self.listed_answer(line).is_some() =>
            {
                self.begin_list(line)?;
                return Ok(start);
            }
            Note::Heading | Note::AnswerOrHeading(_) => {
                self.begin_list(line)?;
                return Ok(self.pass(line));
            }
            note => return self.pass_note(line, &text, note),
        };
        let mut answer = NotedAnswer::from(answer);
        let last = if is_whole { self.with_route(&mut answer, line) } else { line };
        if !self.output.wants_answers {
            ensure_fed(start.text)?;
            self.give_notice(line);
            return Ok(self.pass(last));
        }
        let above = self.instances().checked_sub(1);
        let is_for_above = above.is_some_and(|above| {
            start.line <= self.instance_end && !(is_labelled && self.output.has_answer(above))
        });
        let below = || Cursor { spacing: 0, ..last.after() }.next_line();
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
        Ok(self.pass(last))
    }

    /// Passes a note that holds no answer, unless it ends in the header of a board.
    fn pass_note<'a>(
        &mut self,
        line: Line<'a>,
        text: &str,
        note: Note,
    ) -> Result<Cursor<'a>, Starved> {
        let start = line.start;
        let header = self.judge.header_in_title(line, || has_input_label(text));
        ensure_fed(start.text)?;
        if let Some(header) = header {
            self.first_doubtful = self.instances();
            return self.take_board(header);
        }
        let is_open =
            |&&(opening, closing): &&(&str, &str)| match text.trim_start().strip_prefix(opening) {
                _ if opening == closing => text.matches(opening).count() % 2 == 1,
                inside => inside.is_some_and(|inside| !inside.contains(closing)),
            };
        if let Some(&(_, closing)) = COMMENTS.iter().find(is_open) {
            self.mode = Mode::Comment(start.file_line(), closing);
        }
        if self.instances() == 0 {
            self.skipped.has_quoted_numbers |=
                line.count_numbers() > 0 && (line.is_comment() || text.contains(['"', '\'', '`']));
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
        Ok(self.pass(line))
    }

    pub(super) fn pass_comment<'a>(&mut self, line: Line<'a>, closing: &str) -> Cursor<'a> {
        self.skipped.has_quoted_numbers |= line.count_numbers() > 0;
        if text_of(line).contains(closing) {
            self.mode = Mode::Boards;
        }
        self.pass(line)
    }

    fn give_notice(&mut self, line: Line) {
        if !self.is_strict && !std::mem::replace(&mut self.skipped.has_notice, true) {
            let notice =
                line.start.error(Failure::invalid("skipped this note, and any later ones"));
            self.report(line.start.text, Item::Notice(notice));
        }
    }

    fn begin_list(&mut self, line: Line) -> Result<(), Starved> {
        ensure_fed(line.start.text)?;
        self.first_doubtful = self.instances();
        if !self.output.wants_answers {
            self.give_notice(line);
        }
        self.mode = Mode::Listing(line.start.file_line(), Vec::new());
        Ok(())
    }

    /// Takes one more answer of a list, or ends the list before `line`.
    pub(super) fn list<'a>(&mut self, line: Line<'a>) -> Result<Cursor<'a>, Starved> {
        let mut answer = self.listed_answer(line);
        let last = answer.as_mut().map_or(line, |answer| self.with_route(answer, line));
        ensure_fed(line.start.text)?;
        let Mode::Listing(_, answers) = &mut self.mode else { return Ok(line.start) };
        match answer {
            Some(answer) => answers.push(answer),
            None if answers.is_empty()
                && !self.judge.is_data(line)
                && Note::of(&text_of(line)) == Note::Markup => {}
            None => {
                self.end_list(line.start.text);
                return Ok(line.start);
            }
        }
        Ok(self.pass(last))
    }

    pub(super) fn end_list(&mut self, text: &Text) {
        let Mode::Listing(line, answers) = std::mem::replace(&mut self.mode, Mode::Boards) else {
            return;
        };
        if !self.output.wants_answers || answers.is_empty() || self.instances() == 0 {
            return;
        }
        if answers.len() > 1 {
            self.flush(text);
        }
        if let Err(cause) = self.output.note_list(self.instances(), &answers) {
            self.fault(text, line, cause);
        }
    }
}
