//! The outer layer of a list or a claim, with its instances left encoded.

use super::fields::{Fields, Malformed, Value};
use prost::Message;
use puzzled_wire::v1::Options;
use std::borrow::Cow;
use std::ops::Range;

/// A span ends with the entry that takes it to this size.
const SPAN_BYTES: usize = 512 << 10;
/// An entry above this size gets a span of its own.
const LARGE_ENTRY: usize = 256 << 10;

/// A request of `SolveBatch`, `SolveStream` or `VerifyStream`. Its entries are instances or claims.
#[derive(Debug, Default)]
pub struct List {
    pub spans: Vec<Span>,
    pub options: Options,
}

/// Some consecutive entries of a request.
#[derive(Debug)]
pub struct Span {
    pub bytes: Range<usize>,
    pub entries: usize,
}

/// Checks the outer layer of a request, and cuts its entries into spans. There is no list if it has
/// too many.
pub fn scan_list(request: &[u8], max_entries: usize) -> Result<Option<List>, Malformed> {
    let mut list = List::default();
    let mut fields = Fields(request);
    let mut span = Span { bytes: 0..0, entries: 0 };
    let mut total = 0;
    let mut is_full = false;
    while let Some(field) = fields.next()? {
        match field {
            (1, Value::Delimited(_)) if total == max_entries => return Ok(None),
            (1, Value::Delimited(entry)) => {
                let is_large = entry.len() > LARGE_ENTRY;
                if span.entries > 0 && (is_full || is_large) {
                    let end = span.bytes.end;
                    list.spans.push(span);
                    span = Span { bytes: end..end, entries: 0 };
                }
                span.bytes.end = request.len() - fields.0.len();
                span.entries += 1;
                total += 1;
                is_full = is_large || span.bytes.len() >= SPAN_BYTES;
            }
            (2, Value::Delimited(options)) => list.options.merge(options).or(Err(Malformed))?,
            (1 | 2, _) => return Err(Malformed),
            _ => {}
        }
    }
    if span.entries > 0 {
        list.spans.push(span);
    }
    Ok(Some(list))
}

/// The entries of one or more spans.
#[derive(Clone, Debug)]
pub struct Entries<'a>(Fields<'a>);

impl<'a> Entries<'a> {
    pub fn new(span: &'a [u8]) -> Self {
        Self(Fields(span))
    }

    /// The number of bytes after the last entry that was returned.
    #[inline]
    pub fn bytes_left(&self) -> usize {
        self.0.0.len()
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        loop {
            if let (1, Value::Delimited(entry)) = self.0.next().ok()?? {
                return Some(entry);
            }
        }
    }
}

/// The encoding of a singular message field, if it is set.
type Encoded<'a> = Option<Cow<'a, [u8]>>;

/// A `VerifyRequest`.
#[derive(Debug, Default)]
pub struct Claim<'a> {
    pub instance: Encoded<'a>,
    pub options: Option<Options>,
    pub answer: Option<&'a str>,
    pub moves: Encoded<'a>,
    pub as_judge: bool,
}

impl<'a> Claim<'a> {
    #[inline(always)]
    pub fn parse(request: &'a [u8]) -> Result<Self, Malformed> {
        let mut claim = Self::default();
        let mut fields = Fields(request);
        while let Some(field) = fields.next()? {
            match field {
                (1, Value::Delimited(part)) => merge(&mut claim.instance, part)?,
                (2, Value::Delimited(part)) => {
                    claim.options.get_or_insert_default().merge(part).or(Err(Malformed))?;
                }
                (3, Value::Delimited(text)) => {
                    claim.answer = Some(str::from_utf8(text).map_err(|_| Malformed)?);
                }
                (4, Value::Delimited(part)) => merge(&mut claim.moves, part)?,
                (5, Value::Varint(flag)) => claim.as_judge = flag != 0,
                (1..=5, _) => return Err(Malformed),
                _ => {}
            }
        }
        Ok(claim)
    }
}

/// A message field that is sent in several parts means the same as their concatenation.
#[inline(always)]
fn merge<'a>(message: &mut Encoded<'a>, part: &'a [u8]) -> Result<(), Malformed> {
    match message {
        None => *message = Some(Cow::Borrowed(part)),
        Some(earlier) => append(earlier, part)?,
    }
    Ok(())
}

#[cold]
fn append(earlier: &mut Cow<[u8]>, part: &[u8]) -> Result<(), Malformed> {
    // A field that is cut off at the end of one part must not be completed by the next.
    let unchecked = if let Cow::Borrowed(first) = *earlier { first } else { &[] };
    <()>::decode(unchecked).and(<()>::decode(part)).or(Err(Malformed))?;
    earlier.to_mut().extend_from_slice(part);
    Ok(())
}
