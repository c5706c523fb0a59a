//! The outer layer of a list or a claim, with its instances left encoded.

use super::fields::{Fields, Value};
use prost::Message;
use puzzled_wire::v1::Options;
use std::borrow::Cow;

/// A span ends with the entry that takes it to this size.
const SPAN_BYTES: usize = 512 << 10;
/// An entry above this size gets a span of its own.
const LARGE_ENTRY: usize = 256 << 10;

/// A request of `SolveBatch`, `SolveStream` or `VerifyStream`. Its entries are instances or claims.
#[derive(Default)]
pub struct List {
    /// For each span, the bytes and the entries of the request up to its end.
    pub span_ends: Vec<(usize, usize)>,
    pub entries: usize,
    pub options: Options,
}

impl List {
    /// Cuts a request into spans, unless it is malformed. It stops once there are too many entries.
    pub fn scan(request: &[u8], max_entries: usize) -> Option<Self> {
        let (mut list, mut fields) = (Self::default(), Fields(request));
        let (mut end, mut full_at) = (0, SPAN_BYTES);
        while let Some(field) = fields.next().filter(|_| list.entries <= max_entries) {
            match field {
                (1, Value::Delimited(entry)) => {
                    let is_large = entry.len() > LARGE_ENTRY;
                    if list.entries > 0 && (is_large || end >= full_at) {
                        list.span_ends.push((end, list.entries));
                        full_at = end + SPAN_BYTES;
                    }
                    (end, list.entries) = (request.len() - fields.0.len(), list.entries + 1);
                    full_at = if is_large { end } else { full_at };
                }
                (2, Value::Delimited(options)) => list.options.merge(options).ok()?,
                (1 | 2, _) | (_, Value::Malformed) => return None,
                _ => {}
            }
        }
        list.span_ends.extend((list.entries > 0).then_some((end, list.entries)));
        Some(list)
    }
}

/// The next entry of a span.
#[inline(always)]
pub fn next_entry<'a>(span: &mut Fields<'a>) -> Option<&'a [u8]> {
    loop {
        if let (1, Value::Delimited(entry)) = span.next()? {
            return Some(entry);
        }
    }
}

/// The encoding of a singular message field, if it is set.
type Encoded<'a> = Option<Cow<'a, [u8]>>;

/// A `VerifyRequest`, or a `SolveRequest`, which has its first two fields.
#[derive(Default)]
pub struct Claim<'a> {
    pub instance: Encoded<'a>,
    pub options: Option<Options>,
    pub answer: Option<&'a str>,
    pub moves: Encoded<'a>,
    pub as_judge: bool,
}

impl<'a> Claim<'a> {
    /// There is none if the request is malformed.
    #[inline(always)]
    pub fn parse(request: &'a [u8]) -> Option<Self> {
        let mut claim = Self::default();
        for field in Fields(request) {
            match field {
                (1, Value::Delimited(part)) => merge(&mut claim.instance, part)?,
                (2, Value::Delimited(part)) => {
                    claim.options.get_or_insert_default().merge(part).ok()?
                }
                (3, Value::Delimited(text)) => claim.answer = Some(str::from_utf8(text).ok()?),
                (4, Value::Delimited(part)) => merge(&mut claim.moves, part)?,
                (5, Value::Varint(flag)) => claim.as_judge = flag != 0,
                (1..=5, _) | (_, Value::Malformed) => return None,
                _ => {}
            }
        }
        Some(claim)
    }
}

/// A message field that is sent in several parts means the same as their concatenation.
#[inline(always)]
fn merge<'a>(message: &mut Encoded<'a>, part: &'a [u8]) -> Option<()> {
    if let Some(earlier) = message {
        // A field that is cut off at the end of one part must not be completed by the next.
        let unchecked = if let Cow::Borrowed(first) = *earlier { first } else { &[] };
        <()>::decode(unchecked).and(<()>::decode(part)).ok()?;
        earlier.to_mut().extend_from_slice(part);
    } else {
        *message = Some(part.into());
    }
    Some(())
}
