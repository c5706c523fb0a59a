//! Decodes and validates instances into batches.

use super::fields::{Fields, Value};
use super::typed::{self, Scratch};
use prost::Message;
use puzzled_puzzles::internal::read_while;
use puzzled_puzzles::{
    Batch, BatchBuilder, Failure, FailureCode, Instance, Judge, ReadError, Supervisor,
};
use puzzled_wire::v1::{self, Options, instance::Puzzle};

/// The most numbers in one typed message: the cells of the largest board, and room for the rest.
const MAX_VALUES: usize = 4096 * 4096 + 4096;
/// A longer text is read in a way that can be stopped.
const LONG_TEXT: usize = 256 << 10;
const ID_FIELD: u32 = 1;
const JUDGE_FIELD: u32 = 2;
const TEXT_FIELD: u32 = 3;

/// Consecutive instances that are treated alike.
#[derive(Debug)]
pub enum Segment {
    /// Valid boards of one judge, and how to solve them.
    Boards(Batch, Options),
    /// One instance that cannot be solved, and its judge as far as that could be read.
    Refused(Option<Judge>, v1::Failure),
}

/// The instances that a [`Decoder`] was given, in order.
#[derive(Debug, Default)]
pub struct Decoded {
    pub segments: Vec<Segment>,
    ids: Vec<u8>,
    /// Where each id ends in `ids`. Instances after the last one with an id have no entry.
    id_ends: Vec<usize>,
}

impl Decoded {
    /// The id of the instance at `position`. It is valid UTF-8.
    #[inline]
    pub fn id(&self, position: usize) -> &[u8] {
        let Some(&end) = self.id_ends.get(position) else { return &[] };
        let start = position.checked_sub(1).map_or(0, |before| self.id_ends[before]);
        &self.ids[start..end]
    }
}

pub struct Decoder<'a> {
    max_id_bytes: usize,
    /// Can stop the reading of a long text.
    supervisor: &'a dyn Supervisor,
    count: usize,
    decoded: Decoded,
    open_segment: Option<OpenSegment<'a>>,
    scratch: Scratch,
}

/// The segment that boards are being added to.
#[derive(Debug)]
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
        Self {
            max_id_bytes,
            supervisor,
            count: 0,
            decoded: Decoded::default(),
            open_segment: None,
            scratch: Scratch::default(),
        }
    }

    /// Adds an encoded `Instance`.
    #[inline]
    pub fn push(&mut self, instance: &'a [u8], options: &Options) {
        match self.push_fast(instance, options) {
            Some(id) => self.end_instance(id),
            None => self.push_with_prost(instance, options),
        }
    }

    /// Adds an instance that has no encoding.
    pub fn push_failure(&mut self, failure: Failure) {
        self.refuse(None, failure.into());
        self.end_instance(&[]);
    }

    pub fn finish(mut self) -> Decoded {
        self.close_segment();
        self.decoded
    }

    /// Returns the id. On `None`, nothing was added.
    #[inline(always)]
    fn push_fast(&mut self, instance: &'a [u8], options: &Options) -> Option<&'a [u8]> {
        let mut id = None;
        let mut judge = None;
        let mut board = None;
        let mut fields = Fields(instance);
        while let Some(field) = fields.next().ok()? {
            match field {
                (ID_FIELD, Value::Delimited(bytes)) if id.is_none() => id = Some(bytes),
                (JUDGE_FIELD, Value::Delimited(bytes)) if judge.is_none() => judge = Some(bytes),
                (field, Value::Delimited(bytes)) if field >= TEXT_FIELD && board.is_none() => {
                    board = Some((field, bytes));
                }
                _ => return None,
            }
        }
        let id = id.unwrap_or_default();
        if id.len() > self.max_id_bytes || !is_utf8(id) {
            return None;
        }
        let (field, board) = board?;
        let key = (judge.unwrap_or_default(), field);
        // A loop is quicker than a call of `memcmp` for a name of a few bytes.
        let is_open = self.open_segment.as_ref().is_some_and(|segment| {
            segment.key.1 == field && segment.key.0.iter().eq(key.0) && segment.options == *options
        });
        if !is_open {
            self.open_segment_for(key, options)?;
        }
        let segment = self.open_segment.as_mut()?;
        let judge = segment.judge;
        if field != TEXT_FIELD {
            segment.builder.push(typed::board(field, board, &mut self.scratch)?).ok()?;
        } else if !is_utf8(board) {
            return None;
        } else if board.len() > LONG_TEXT {
            match read(judge, board, self.supervisor) {
                Ok(board) => segment.builder.push(board).ok()?,
                Err(error) => self.refuse(Some(judge), error.into()),
            }
        } else if let Err(error) = segment.builder.push_text(board) {
            self.refuse(Some(judge), error.into());
        }
        Some(id)
    }

    fn open_segment_for(&mut self, key: (&'a [u8], u32), options: &Options) -> Option<()> {
        let name = match key {
            ([], field) => typed::puzzle_in(field)?,
            (name, _) => str::from_utf8(name).ok()?,
        };
        self.segment_for(name.parse().ok()?, options).key = key;
        Some(())
    }

    /// Adds an encoded `Instance` by way of its message object.
    #[cold]
    pub fn push_with_prost(&mut self, instance: &[u8], options: &Options) {
        let message = decode_bounded::<v1::Instance>(instance);
        let judge = message.as_ref().ok().and_then(|message| message.named_judge().ok());
        let mut id = readable_id(instance);
        let outcome = if id.len() > self.max_id_bytes {
            id = &[];
            let cause = format!("the id is longer than {} bytes", self.max_id_bytes);
            Err(Failure::new(FailureCode::TooLarge, cause).into())
        } else {
            message.map_err(Into::into).and_then(|message| self.push_message(&message, options))
        };
        if let Err(failure) = outcome {
            self.refuse(judge, failure);
        }
        self.end_instance(id);
    }

    fn push_message(
        &mut self,
        message: &v1::Instance,
        options: &Options,
    ) -> Result<(), v1::Failure> {
        let (judge, board) = validate(message, self.supervisor)?;
        Ok(self.segment_for(judge, options).builder.push(board)?)
    }

    fn segment_for(&mut self, judge: Judge, options: &Options) -> &mut OpenSegment<'a> {
        if self
            .open_segment
            .as_ref()
            .is_some_and(|segment| segment.judge != judge || segment.options != *options)
        {
            self.close_segment();
        }
        self.open_segment.get_or_insert_with(|| OpenSegment {
            key: (&[], 0),
            judge,
            options: *options,
            builder: BatchBuilder::new(judge),
        })
    }

    fn close_segment(&mut self) {
        if let Some(segment) =
            self.open_segment.take().filter(|segment| !segment.builder.is_empty())
        {
            self.decoded.segments.push(Segment::Boards(segment.builder.finish(), segment.options));
        }
    }

    fn refuse(&mut self, judge: Option<Judge>, failure: v1::Failure) {
        self.close_segment();
        self.decoded.segments.push(Segment::Refused(judge, failure));
    }

    #[inline(always)]
    fn end_instance(&mut self, id: &[u8]) {
        if !id.is_empty() {
            let Decoded { ids, id_ends, .. } = &mut self.decoded;
            id_ends.resize(self.count, ids.len());
            ids.extend_from_slice(id);
            id_ends.push(ids.len());
        }
        self.count += 1;
    }
}

#[inline(always)]
fn is_utf8(bytes: &[u8]) -> bool {
    bytes.is_ascii() || str::from_utf8(bytes).is_ok()
}

/// The id of an instance whose other fields may be malformed.
fn readable_id(instance: &[u8]) -> &[u8] {
    let mut id: &[u8] = &[];
    let mut fields = Fields(instance);
    while let Ok(Some(field)) = fields.next() {
        if let (ID_FIELD, Value::Delimited(bytes)) = field {
            id = bytes;
        }
    }
    if is_utf8(id) { id } else { &[] }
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

fn read(judge: Judge, text: &[u8], supervisor: &dyn Supervisor) -> Result<Instance, ReadError> {
    let mut is_first = true;
    let mut may_continue = || supervisor.may_continue(std::mem::take(&mut is_first));
    read_while(judge, text, &mut || text.len() <= LONG_TEXT || may_continue())
}

/// Decodes an `Instance` or `Moves`, in at most eight times the memory of the largest board's cells.
pub fn decode_bounded<M: Message + Default>(message: &[u8]) -> Result<M, Failure> {
    if message.len() > MAX_VALUES && typed_values(message) > MAX_VALUES {
        let cause = "the message holds more values than the largest board";
        return Err(Failure::new(FailureCode::TooLarge, cause));
    }
    M::decode(message).map_err(|error| Failure::invalid(error.to_string()))
}

/// An upper bound on the numbers in the typed boards or routes of a message.
fn typed_values(message: &[u8]) -> usize {
    let mut values = 0;
    let mut fields = Fields(message);
    while let Ok(Some(field)) = fields.next() {
        if let (field, Value::Delimited(bytes)) = field
            && typed::puzzle_in(field).is_some()
        {
            // Every number ends in exactly one byte below 128.
            values += bytes.iter().filter(|&&byte| byte < 0x80).count();
        }
    }
    values
}
