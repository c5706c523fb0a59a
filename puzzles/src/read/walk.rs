//! The careful walk through a text: instances, and the counts, notes and wreckage between them.

use super::lone::{self, Below, Expect};
use super::seek::Seek;
use super::{Item, notes, slips};
use crate::base::failure::{Failure, FailureCode};
use crate::base::text::error::ReadError;
use crate::base::text::lines::{
    End, Halt, LONGEST_GAP, Line, Lines, NeedMore, Resume, fatal, too_long_a_gap,
};
use crate::spec::parse::{Class, Parse};

/// What the walk remembers. It is `Copy`, so a step that needs more text can be forgotten.
#[derive(Clone, Copy, Default)]
pub(super) struct Walk {
    /// The instances met so far, valid or not.
    pub(super) instances: u64,
    pub(super) count: Option<Count>,
    pub(super) seek: Option<Seek>,
    pub(super) wants_answers: bool,
    /// Whether the judge's own input starts with a case count.
    pub(super) judge_has_counts: bool,
    gap: Gap,
    has_noticed_note: bool,
    has_noticed_drawing: bool,
    has_noticed_number: bool,
}

/// A case count, and the instances that came before it.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub(super) cases: u64,
    pub(super) before: u64,
    pub(super) line: u64,
}

/// What has been passed since the last instance.
#[derive(Clone, Copy, Default)]
struct Gap {
    bytes: usize,
    has_note: bool,
    has_doubtful_note: bool,
    has_number: bool,
}

pub(super) enum Step<P> {
    Board(P, u64),
    Tell(Item),
    /// A line that needs no word.
    Pass,
    /// The end of the text, or of what can be read of it.
    End(Option<Item>),
}

impl Walk {
    pub(super) fn step<P: Parse>(
        &mut self,
        layout: P::Layout,
        lines: &mut Lines,
    ) -> Result<Step<P>, NeedMore> {
        let start = *lines;
        let outcome = match self.seek {
            Some(_) => Seek::step::<P>(&mut self.seek, layout, lines).map(|unread| {
                // With lines unread, nobody can say whether a case count is right.
                self.count.take_if(|_| unread.is_some());
                unread.map_or(Step::Pass, |error| Step::Tell(Item::Fault(error)))
            }),
            None => self.step_between(layout, lines),
        };
        let (error, resume) = match outcome {
            Ok(step) => return Ok(step),
            Err(Halt::NeedMore) => return Err(NeedMore),
            Err(Halt::Bad(error, resume)) => (*error, resume),
        };
        // A fault before any line of an instance belongs to the source.
        let Some(first) = start
            .peek()?
            .filter(|&line| self.seek.is_none() && P::classify(layout, line) != Class::Note)
        else {
            return Ok(Step::End(Some(Item::Fault(error))));
        };
        let item = Item::Invalid { index: self.instances, line: first.number, error };
        self.add_instances(1);
        match resume {
            Resume::Here => {}
            Resume::Seek { from, rows } => (lines.place, self.seek) = (from, Some(Seek::new(rows))),
            Resume::Never => return Ok(Step::End(Some(item))),
        }
        Ok(Step::Tell(item))
    }

    pub(super) fn add_instances(&mut self, count: usize) {
        self.instances += count as u64;
        self.gap = Gap::default();
    }

    /// The error for a case count that the instances after it do not bear out.
    pub(super) fn wrong_count(&self) -> Option<ReadError> {
        let Count { cases, before, line } = self.count?;
        let found = self.instances - before;
        let claim =
            if cases < i64::MAX as u64 { format!("says {cases}") } else { "is huge".into() };
        let message = format!("the case count {claim}, but the input holds {found}");
        (found != cases).then(|| ReadError::on_line(line, message))
    }

    /// Whether the judge's own input would have its case count here.
    pub(super) fn awaits_count(&self) -> bool {
        self.judge_has_counts && self.instances == 0 && self.count.is_none()
    }

    /// Whether a number above a header would be a case count here.
    fn may_count(&self) -> bool {
        match self.count {
            None => self.instances == 0,
            Some(count) => self.instances - count.before == count.cases,
        }
    }

    fn step_between<P: Parse>(
        &mut self,
        layout: P::Layout,
        lines: &mut Lines,
    ) -> Result<Step<P>, Halt> {
        let start = *lines;
        let Some(line) = lines.next()? else { return Ok(Step::End(None)) };
        match P::classify(layout, line) {
            Class::Data => {}
            Class::Drawing if !self.gap.has_note => {
                let failure =
                    Failure::invalid("these rows have no line with their size above them");
                return Err(line.halt(failure, lines.resume_at_header()));
            }
            class => {
                let is_first = self.gap.bytes == 0;
                self.gap.bytes += lines.place.offset - start.place.offset;
                if self.gap.bytes > LONGEST_GAP {
                    return Err(fatal(line.number, FailureCode::TooLarge, too_long_a_gap()));
                }
                return Ok(self.pass_note(class, line, is_first));
            }
        }
        if let Some([number]) = line.numbers()
            && let Some(step) = self.lone_number(layout, number, line, *lines)?
        {
            return Ok(step);
        }
        let board = P::read(layout, line, lines)?;
        check_end(&board, layout, line.number, *lines)?;
        self.add_instances(1);
        Ok(Step::Board(board, line.number))
    }

    /// `is_first` tells whether the note comes straight after an instance.
    fn pass_note<P>(&mut self, class: Class, line: Line, is_first: bool) -> Step<P> {
        if class == Class::Note {
            self.gap.has_note = !slips::is_likely_slip(line);
        }
        if self.wants_answers
            && self.instances > 0
            && is_first
            && let Some(answer) = notes::answer_in(line)
        {
            return Step::Tell(Item::Answer { index: self.instances - 1, answer });
        }
        match class {
            Class::Drawing => notice_once(
                &mut self.has_noticed_drawing,
                line,
                "skipped rows with no size above them as a drawing; if they are a board, add its size",
            ),
            _ if slips::starts_with_two_numbers(line) => notice_once(
                &mut self.gap.has_doubtful_note,
                line,
                "skipped this line as a note, since it is not all numbers; if it is data, correct it",
            ),
            _ => notice_once(
                &mut self.has_noticed_note,
                line,
                "skipped this note, and any later ones",
            ),
        }
    }

    /// Deals with a number alone on its line, unless it starts an instance.
    ///
    /// | Where it stands | What it is taken for |
    /// |---|---|
    /// | above a header, where a count may be | a case count |
    /// | above a header, short of the judge's count | the next count, and the last one is an error |
    /// | after an instance, if no header starts so | an answer: skipped, with a notice |
    /// | after an instance, above a header or last | ambiguous: an error |
    /// | anywhere else | the start of an instance |
    fn lone_number<P: Parse>(
        &mut self,
        layout: P::Layout,
        number: i64,
        line: Line,
        rest: Lines,
    ) -> Result<Option<Step<P>>, Halt> {
        let could_be_header = number >= 0 && P::starts_with_lone_number(layout);
        let expectation = if self.awaits_count() {
            Expect::Count
        } else if self.may_count() {
            Expect::CountOrInstance
        } else {
            Expect::Instance
        };
        let below = lone::what_follows::<P>(layout, line, rest, could_be_header, expectation)?;
        let is_cut_short = self.judge_has_counts && self.count.is_some() && self.instances > 0;
        if below == Below::Header && number >= 0 && (self.may_count() || is_cut_short) {
            let unmet = self.wrong_count().map(|mut error| {
                error.failure.message += &format!(
                    " before line {}, which reads as the next count; if it is an answer, write `ans: N`",
                    line.number
                );
                error
            });
            self.count =
                Some(Count { cases: number as u64, before: self.instances, line: line.number });
            return Ok(Some(unmet.map_or(Step::Pass, |error| Step::Tell(Item::Fault(error)))));
        }
        let may_be_answer = self.instances > 0 && !self.gap.has_number;
        if !may_be_answer || (could_be_header && below == Below::Rows) {
            return Ok(None);
        }
        self.gap.has_number = true;
        if !could_be_header {
            let message =
                "skipped a lone number, which looks like an answer; write `ans: N` to mark one";
            return Ok(Some(notice_once(&mut self.has_noticed_number, line, message)));
        }
        let failure = Failure::invalid(
            "this lone number can be read in two ways: as the answer to the board before it, or as \
             the start of a board whose rest is missing; write `ans: N` to mark an answer",
        );
        if below == Below::Header {
            Ok(Some(Step::Tell(Item::Fault(line.error(failure)))))
        } else {
            Err(line.halt(failure, Resume::Here))
        }
    }
}

fn notice_once<P>(has_noticed: &mut bool, line: Line, message: &str) -> Step<P> {
    if std::mem::replace(has_noticed, true) {
        Step::Pass
    } else {
        Step::Tell(Item::Notice(line.error(Failure::invalid(message))))
    }
}

/// Checks that the board that started on `first_line` really ends where `after` starts. A pipe
/// that pauses there is taken at its word, so that it gets its answer.
pub(super) fn check_end<P: Parse>(
    board: &P,
    layout: P::Layout,
    first_line: u64,
    after: Lines,
) -> Result<(), Halt> {
    let mut rest = after;
    let outcome = match rest.look() {
        Ok(Some(next)) if next.number == after.number() => {
            board.check_end(layout, after.number() - first_line, next, rest)
        }
        Ok(_) => Ok(()),
        Err(NeedMore) => Err(Halt::NeedMore),
    };
    match outcome {
        Err(Halt::NeedMore) if after.end == End::Stalled => Ok(()),
        outcome => outcome,
    }
}
