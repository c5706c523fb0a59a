//! The careful path: splits a text into instances and the counts, notes and answers between them.

use super::boundary::{self, Broken, Remainder};
use super::item::Item;
use super::notes::{self, Note};
use super::resync::{Progress, Resync};
use super::single_number::{Below, CountIs, what_is_below};
use super::typos;
use crate::base::failure::Failure;
use crate::base::text::error::ReadError;
use crate::base::text::lines::{LONGEST_GAP, Line, Lines, NeedMore, ParseStop, gap_too_long};
use crate::registry::judge::Judge;
use crate::spec::parse::Class;
use crate::spec::puzzle::Puzzle;

/// What the careful path remembers. It is `Copy`, so a step that needs more text can be undone.
#[derive(Clone, Copy)]
pub(super) struct Splitter {
    judge: Judge,
    /// The instances met so far, valid or not.
    pub(super) instances: u64,
    pub(super) count: Option<Count>,
    pub(super) wants_answers: bool,
    /// The first instance that an answer can still be for.
    first_unanswered: u64,
    resync: Option<Resync>,
    gap: Gap,
    has_noticed_note: bool,
    has_noticed_drawing: bool,
    has_noticed_number: bool,
}

/// A case count, and the instances that came before it.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub(super) cases: u64,
    before: u64,
    pub(super) line: u64,
}

/// What has been passed since the last instance.
#[derive(Clone, Copy, Default)]
struct Gap {
    bytes: usize,
    /// The last note was no mistyped header, so marble rows under it are a drawing.
    has_note: bool,
    /// More than markup, which parts a labelled answer from the instance above.
    has_words: bool,
    /// A note that may be a mistyped row has had its notice.
    has_doubtful_note: bool,
    /// A lone number has been taken for an answer, so the next one is not.
    has_number: bool,
}

pub(super) enum Step<P> {
    /// A board and its first line.
    Board(P, u64),
    Emit(Item),
    /// Answers for the instances from an index on, which may be that of the next one.
    Answers(u64, Vec<String>),
    /// A line that needs no message.
    Pass,
    /// The end of the text, or of what can be read of it.
    End(Option<Item>),
}

impl Splitter {
    pub(super) fn new(judge: Judge) -> Self {
        Self {
            judge,
            instances: 0,
            count: None,
            wants_answers: false,
            first_unanswered: 0,
            resync: None,
            gap: Gap::default(),
            has_noticed_note: false,
            has_noticed_drawing: false,
            has_noticed_number: false,
        }
    }

    /// Whether a cleanly typed board would be taken as it stands, so that the fast parser may run.
    pub(super) fn expects_board(&self) -> bool {
        self.resync.is_none()
            && self.count_is() != CountIs::Required
            && self.first_unanswered <= self.instances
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

    /// Reads one instance or one line, and moves `lines` past it.
    pub(super) fn step<P: Puzzle>(&mut self, lines: &mut Lines) -> Result<Step<P>, NeedMore> {
        let outcome = match self.resync {
            Some(resync) => self.recover(resync, lines),
            None => self.read_next(lines),
        };
        match outcome {
            Ok(step) => Ok(step),
            Err(ParseStop::NeedMore) => Err(NeedMore),
            Err(
                ParseStop::Fatal(error) | ParseStop::Malformed(error) | ParseStop::Refused(error),
            ) => Ok(Step::End(Some(Item::Fault(*error)))),
        }
    }

    fn recover<P: Puzzle>(
        &mut self,
        mut resync: Resync,
        lines: &mut Lines,
    ) -> Result<Step<P>, ParseStop> {
        let progress = resync.step::<P>(self.judge.layout::<P>(), lines)?;
        self.resync = matches!(progress, Progress::Passed).then_some(resync);
        let Progress::Done(Some(unread)) = progress else { return Ok(Step::Pass) };
        // With lines unread, nobody can say whether a case count is right.
        self.count = None;
        Ok(Step::Emit(Item::Fault(unread)))
    }

    fn read_next<P: Puzzle>(&mut self, lines: &mut Lines) -> Result<Step<P>, ParseStop> {
        let layout = self.judge.layout::<P>();
        let start = lines.offset;
        let Some(line) = lines.next()? else { return Ok(Step::End(None)) };
        let class = P::classify(layout, line);
        if class == Class::Note
            && let Some(header) =
                lines.unless_stalled(boundary::header_in_note::<P>(layout, line, *lines), None)?
        {
            return self.read_instance(header, lines);
        }
        match class {
            Class::Data => self.read_instance(line, lines),
            Class::Drawing if !self.gap.has_note => {
                let failure =
                    Failure::invalid("these rows have no line with their size above them");
                let is_double_spaced = lines.peek()?.is_some_and(|next| next.follows_blank);
                self.resync =
                    Some(Resync::new(Remainder { is_double_spaced, ..Remainder::default() }));
                Ok(Step::Emit(self.invalid(line, line.error(failure))))
            }
            class => {
                let step = self.pass_note(class, line, lines)?;
                self.gap.bytes += lines.offset - start;
                if self.gap.bytes > LONGEST_GAP { Err(gap_too_long(line.number)) } else { Ok(step) }
            }
        }
    }

    fn read_instance<'a, P: Puzzle>(
        &mut self,
        first: Line<'a>,
        rest: &mut Lines<'a>,
    ) -> Result<Step<P>, ParseStop> {
        let layout = self.judge.layout::<P>();
        let after_first = *rest;
        if let Some([number]) = first.numbers()
            && let Some(step) = self.single_number(number, first, after_first)?
        {
            return Ok(step);
        }
        match boundary::read(layout, first, rest) {
            Ok(Ok(board)) => {
                self.add_instances(1);
                Ok(Step::Board(board, first.number))
            }
            Ok(Err(_)) if boundary::is_repeated::<P>(layout, first, after_first)? => {
                *rest = after_first;
                let failure = Failure::invalid("this line stands twice, so it is read once");
                Ok(Step::Emit(Item::Fault(first.error(failure))))
            }
            Ok(Err(Broken { error, remainder })) => {
                self.resync = Some(Resync::new(remainder));
                Ok(Step::Emit(self.invalid(first, error)))
            }
            Err(ParseStop::Fatal(error)) => Ok(Step::End(Some(self.invalid(first, *error)))),
            Err(stop) => Err(stop),
        }
    }

    fn invalid(&mut self, first: Line, error: ReadError) -> Item {
        self.add_instances(1);
        Item::Invalid { index: self.instances - 1, line: first.number, error }
    }

    fn count_is(&self) -> CountIs {
        match self.count {
            None if self.instances > 0 => CountIs::Impossible,
            None if self.judge.most_cases().is_some() => CountIs::Required,
            Some(count) if self.instances - count.before != count.cases => CountIs::Impossible,
            _ => CountIs::Possible,
        }
    }

    /// Passes a note, and the answers under it if it is their heading.
    fn pass_note<P: Puzzle>(
        &mut self,
        class: Class,
        line: Line,
        lines: &mut Lines,
    ) -> Result<Step<P>, NeedMore> {
        let note = Note::of(self.judge, line);
        let answers = self.find_answers::<P>(&note, line, lines)?;
        self.gap.has_words |= !matches!(note, Note::Markup);
        if class == Class::Note {
            self.gap.has_note = !typos::is_likely_typo(line);
        }
        if let Some((first, answers)) = answers {
            self.first_unanswered = first + answers.len() as u64;
            if self.wants_answers {
                return Ok(Step::Answers(first, answers));
            }
        }
        let (has_noticed, message) = match class {
            Class::Drawing => (
                &mut self.has_noticed_drawing,
                "skipped rows with no size above them as a drawing; if they are a board, add its size",
            ),
            _ if typos::starts_with_two_numbers(line) => (
                &mut self.gap.has_doubtful_note,
                "skipped this line as a note, since it is not all numbers; if it is data, correct it",
            ),
            _ => (&mut self.has_noticed_note, "skipped this note, and any later ones"),
        };
        Ok(notice_once(has_noticed, line, message))
    }

    /// The answers that a note gives, and the index of the instance that the first is for.
    fn find_answers<P: Puzzle>(
        &self,
        note: &Note,
        line: Line,
        lines: &mut Lines,
    ) -> Result<Option<(u64, Vec<String>)>, NeedMore> {
        let unanswered = self.instances.saturating_sub(self.first_unanswered);
        let mut answers = match note {
            Note::Labelled { answer, is_assignment } => {
                // Once a comment or a string has closed, `ans = 0` is code.
                let is_near =
                    if *is_assignment { self.gap.bytes == 0 } else { !self.gap.has_words };
                let may_be_for_last = unanswered > 0 && is_near;
                let touches_last = self.gap.bytes == 0 && !line.follows_blank;
                let is_for_next = !(may_be_for_last && touches_last)
                    && lines
                        .unless_stalled(notes::touches_board::<P>(self.judge, *lines), false)?;
                let index = match (is_for_next, may_be_for_last) {
                    (true, _) => self.instances,
                    (false, true) => self.instances - 1,
                    (false, false) => return Ok(None),
                };
                return Ok(Some((index, vec![answer.clone()])));
            }
            Note::AnswerWord(word) if unanswered > 0 => vec![word.clone()],
            Note::AnswerHeading | Note::HeadingOrAnswer(_) => Vec::new(),
            _ => return Ok(None),
        };
        notes::read_answers::<P>(self.judge, lines, unanswered, &mut answers)?;
        // If it touches only the board below, it may be that one's title.
        if let Note::HeadingOrAnswer(answer) = note
            && answers.is_empty()
            && unanswered > 0
            && !self.gap.has_words
            && (!line.follows_blank
                || !lines.unless_stalled(notes::touches_board::<P>(self.judge, *lines), false)?)
        {
            answers.push(answer.clone());
        }
        Ok((!answers.is_empty()).then(|| (self.instances - answers.len() as u64, answers)))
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
    fn single_number<P: Puzzle>(
        &mut self,
        number: i64,
        line: Line,
        rest: Lines,
    ) -> Result<Option<Step<P>>, NeedMore> {
        let layout = self.judge.layout::<P>();
        let could_be_header = number >= 0 && P::starts_with_single_number(layout);
        let below = what_is_below::<P>(layout, line, rest, could_be_header, self.count_is())?;
        let is_count_unmet =
            self.judge.most_cases().is_some() && self.count.is_some() && self.instances > 0;
        let may_be_count = self.count_is() != CountIs::Impossible || is_count_unmet;
        if below == Below::Header && number >= 0 && may_be_count {
            return Ok(Some(self.start_count(number as u64, line.number)));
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
        let error = line.error(Failure::invalid(
            "this lone number can be read in two ways: as the answer to the board before it, or as \
             the start of a board whose rest is missing; write `ans: N` to mark an answer",
        ));
        let item =
            if below == Below::Header { Item::Fault(error) } else { self.invalid(line, error) };
        Ok(Some(Step::Emit(item)))
    }

    fn start_count<P>(&mut self, cases: u64, line: u64) -> Step<P> {
        let unmet = self.wrong_count();
        self.count = Some(Count { cases, before: self.instances, line });
        self.first_unanswered = self.first_unanswered.max(self.instances);
        let Some(mut error) = unmet else { return Step::Pass };
        error.failure.message += &format!(
            " before line {line}, which reads as the next count; if it is an answer, write `ans: N`"
        );
        Step::Emit(Item::Fault(error))
    }
}

fn notice_once<P>(has_noticed: &mut bool, line: Line, message: &str) -> Step<P> {
    if std::mem::replace(has_noticed, true) {
        Step::Pass
    } else {
        Step::Emit(Item::Notice(line.error(Failure::invalid(message))))
    }
}
