//! Decodes and validates instances into batches.

use super::fields::{Fields, Value};
use super::typed::{self, Scratch};
use prost::Message;
use puzzled_puzzles::internal::read_while;
use puzzled_puzzles::{Batch, BatchBuilder, Failure, FailureCode, Instance, Judge, Supervisor};
use puzzled_wire::v1::{self, Options, instance::Puzzle};
use std::borrow::Cow;

/// The most numbers in one typed message: the cells of the largest board, and room for the rest.
const MAX_VALUES: usize = 4096 * 4096 + 4096;
/// A longer text is read in a way that can be stopped.
const LONG_TEXT: usize = 256 << 10;
const ID_FIELD: u32 = 1;
const JUDGE_FIELD: u32 = 2;
const TEXT_FIELD: u32 = 3;

/// Consecutive instances that are treated alike.
pub enum Segment {
    /// Valid boards of one judge, and how to solve them.
    Boards(Batch, Options),
    /// One instance that cannot be solved, and its judge as far as that could be read.
    Refused(Option<Judge>, v1::Failure),
}

pub struct Decoder<'a> {
    /// The instances so far, in order, once [`Self::close_segment`] has been called.
    pub segments: Vec<Segment>,
    pub count: usize,
    /// Each is valid UTF-8. Instances after the last one with an id have no entry.
    pub ids: Vec<Cow<'a, [u8]>>,
    max_id_bytes: usize,
    /// Can stop the reading of a long text.
    supervisor: &'a dyn Supervisor,
    open: Option<OpenSegment<'a>>,
    scratch: Scratch,
}

/// The segment that boards are being added to.
struct OpenSegment<'a> {
    /// What the last instance on the fast path had as its judge and its board's field. Another
    /// with the same needs no look-up.
    key: (&'a [u8], u32),
    judge: Judge,
    options: Options,
    builder: BatchBuilder,
}

impl<'a> Decoder<'a> {
    pub fn new(max_id_bytes: usize, supervisor: &'a dyn Supervisor) -> Self {
        let (segments, ids, scratch) = Default::default();
        Self { segments, count: 0, ids, max_id_bytes, supervisor, open: None, scratch }
    }

    /// Adds an encoded `Instance`.
    #[inline]
    pub fn push(&mut self, instance: &'a [u8], options: &Options) {
        match self.push_fast(instance, options) {
            Some(id) => self.end_instance(id.into()),
            None => self.push_with_prost(instance, options),
        }
    }

    /// Returns the id. It adds nothing, and gives up, if the instance is unusual, or short and invalid.
    #[inline(always)]
    fn push_fast(&mut self, instance: &'a [u8], options: &Options) -> Option<&'a [u8]> {
        let (mut id, mut judge, mut board) = (None, None, None);
        for field in Fields(instance) {
            match field {
                (ID_FIELD, Value::Delimited(bytes)) if id.is_none() => id = Some(bytes),
                (JUDGE_FIELD, Value::Delimited(bytes)) if judge.is_none() => judge = Some(bytes),
                (field @ TEXT_FIELD.., Value::Delimited(bytes)) if board.is_none() => {
                    board = Some((field, bytes));
                }
                _ => return None,
            }
        }
        let (id, name, (field, board)) =
            (id.unwrap_or_default(), judge.unwrap_or_default(), board?);
        if id.len() > self.max_id_bytes || !is_utf8(id) {
            return None;
        }
        // A loop is quicker than a call of `memcmp` for a name of a few bytes.
        let has_key = |open: &OpenSegment| open.key.1 == field && open.key.0.iter().eq(name);
        if !self.open.as_ref().is_some_and(|open| has_key(open) && open.options == *options) {
            let judge =
                if name.is_empty() { typed::puzzle_in(field) } else { str::from_utf8(name).ok() };
            self.segment_for(judge?.parse().ok()?, options).key = (name, field);
        }
        let OpenSegment { judge, builder, .. } = self.open.as_mut()?;
        match field {
            TEXT_FIELD if !is_utf8(board) => return None,
            TEXT_FIELD if board.len() <= LONG_TEXT => builder.push_text(board).ok()?,
            TEXT_FIELD => match read(*judge, board, self.supervisor) {
                Ok(board) => builder.push(board).ok()?,
                // The other path would copy the text and read it again, even for a cancelled call.
                Err(failure) => {
                    let refused = Segment::Refused(Some(*judge), failure);
                    self.close_segment();
                    self.segments.push(refused);
                }
            },
            _ => builder.push(typed::board(field, board, &mut self.scratch)?).ok()?,
        }
        Some(id)
    }

    /// Adds an encoded `Instance` by way of its message object.
    #[cold]
    pub fn push_with_prost(&mut self, instance: &[u8], options: &Options) {
        let message = decode_bounded::<v1::Instance>(instance);
        let judge = message.as_ref().ok().and_then(|message| message.named_judge().ok());
        // The id may be readable even if the rest is not.
        let id = parts(instance, |field| field == ID_FIELD).last().filter(|id| is_utf8(id));
        if id.is_some_and(|id| id.len() > self.max_id_bytes) {
            let cause = format!("the id is longer than {} bytes", self.max_id_bytes);
            return self.refuse(&[], judge, Failure::new(FailureCode::TooLarge, cause).into());
        }
        let outcome = message.map_err(Into::into).and_then(|message| {
            let (judge, board) = validate(&message, self.supervisor)?;
            Ok(self.segment_for(judge, options).builder.push(board)?)
        });
        match outcome {
            Ok(()) => self.end_instance(id.unwrap_or_default().to_vec().into()),
            Err(failure) => self.refuse(id.unwrap_or_default(), judge, failure),
        }
    }

    /// Adds an instance that cannot be solved.
    pub fn refuse(&mut self, id: &[u8], judge: Option<Judge>, failure: v1::Failure) {
        self.close_segment();
        self.segments.push(Segment::Refused(judge, failure));
        self.end_instance(id.to_vec().into());
    }

    pub fn close_segment(&mut self) {
        if let Some(open) = self.open.take().filter(|open| !open.builder.is_empty()) {
            self.segments.push(Segment::Boards(open.builder.finish(), open.options));
        }
    }

    fn segment_for(&mut self, judge: Judge, &options: &Options) -> &mut OpenSegment<'a> {
        if self.open.as_ref().is_some_and(|open| open.judge != judge || open.options != options) {
            self.close_segment();
        }
        let new =
            || OpenSegment { key: (&[], 0), judge, options, builder: BatchBuilder::new(judge) };
        self.open.get_or_insert_with(new)
    }

    #[inline(always)]
    fn end_instance(&mut self, id: Cow<'a, [u8]>) {
        if !id.is_empty() {
            self.ids.resize_with(self.count, Cow::default);
            self.ids.push(id);
        }
        self.count += 1;
    }
}

#[inline(always)]
fn is_utf8(bytes: &[u8]) -> bool {
    bytes.is_ascii() || str::from_utf8(bytes).is_ok()
}

/// The contents of the strings, lists or messages in the fields that are wanted.
fn parts(message: &[u8], is_wanted: fn(u32) -> bool) -> impl Iterator<Item = &[u8]> {
    Fields(message).filter_map(move |field| match field {
        (number, Value::Delimited(bytes)) if is_wanted(number) => Some(bytes),
        _ => None,
    })
}

/// As [`v1::Instance::validate`], but an error in a text has its line, and `supervisor` can stop it.
pub fn validate(
    message: &v1::Instance,
    supervisor: &dyn Supervisor,
) -> Result<(Judge, Instance), v1::Failure> {
    let Some(Puzzle::Text(text)) = &message.puzzle else { return Ok(message.validate()?) };
    let judge = message.named_judge()?;
    Ok((judge, read(judge, text.as_bytes(), supervisor)?))
}

fn read(judge: Judge, text: &[u8], supervisor: &dyn Supervisor) -> Result<Instance, v1::Failure> {
    let mut is_first = true;
    let mut may_continue = || supervisor.may_continue(std::mem::take(&mut is_first));
    Ok(read_while(judge, text, &mut || text.len() <= LONG_TEXT || may_continue())?)
}

/// Decodes an `Instance` or `Moves`, in at most eight times the memory of the largest board's cells.
pub fn decode_bounded<M: Message + Default>(message: &[u8]) -> Result<M, Failure> {
    let typed = parts(message, |field| typed::puzzle_in(field).is_some());
    // Every number ends in exactly one byte below 128.
    if message.len() > MAX_VALUES && typed.flatten().filter(|it| **it < 0x80).count() > MAX_VALUES {
        let cause = "the message holds more values than the largest board";
        return Err(Failure::new(FailureCode::TooLarge, cause));
    }
    M::decode(message).map_err(|error| Failure::invalid(error.to_string()))
}
