//! The protobuf wire format: reading the fields of a message, and writing them.

use prost::encoding::{self, DecodeContext, WireType};

const VARINT: u8 = WireType::Varint as u8;
const DELIMITED: u8 = WireType::LengthDelimited as u8;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Varint(u64),
    Delimited(&'a [u8]),
    /// The schema has no field of any other kind, so its contents are skipped.
    Other,
    /// Bytes that are no field. They end the message.
    Malformed,
}

/// A field's number and value.
type Field<'a> = (u32, Value<'a>);

/// The unread fields of a message.
#[derive(Clone)]
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Field<'a>> {
        let (field, rest) = match short_field(self.0) {
            Some(found) => found,
            None if self.0.is_empty() => return None,
            None => any_field(self.0).unwrap_or(((0, Value::Malformed), &[])),
        };
        self.0 = rest;
        Some(field)
    }
}

/// The first field and the bytes after it, if its key takes one byte and its number or length two
/// at most, as nearly all do.
#[inline(always)]
fn short_field(bytes: &[u8]) -> Option<(Field<'_>, &[u8])> {
    let (&key @ 8..0x80, rest) = bytes.split_first()? else { return None };
    let (number, mut rest) = match *rest {
        [low @ ..0x80, ref rest @ ..] => (usize::from(low), rest),
        [low, high @ ..0x80, ref rest @ ..] => {
            (usize::from(low & 0x7F) | usize::from(high) << 7, rest)
        }
        _ => return None,
    };
    let value = match key & 7 {
        DELIMITED => Value::Delimited(rest.split_off(..number)?),
        VARINT => Value::Varint(number as u64),
        _ => return None,
    };
    Some(((u32::from(key >> 3), value), rest))
}

#[cold]
fn any_field(mut rest: &[u8]) -> Option<(Field<'_>, &[u8])> {
    let (number, kind) = encoding::decode_key(&mut rest).ok()?;
    let value = match kind {
        WireType::Varint => Value::Varint(encoding::decode_varint(&mut rest).ok()?),
        WireType::LengthDelimited => {
            let length = prost::decode_length_delimiter(&mut rest).ok()?;
            Value::Delimited(rest.split_off(..length)?)
        }
        _ => {
            encoding::skip_field(kind, number, &mut rest, DecodeContext::default()).ok()?;
            Value::Other
        }
    };
    Some(((number, value), rest))
}

#[inline(always)]
fn put_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// Writes a numeric field, unless it has the default value.
#[inline(always)]
pub fn put_number(out: &mut Vec<u8>, field: u8, value: u64) {
    if value != 0 {
        out.push(field << 3 | VARINT);
        put_varint(out, value);
    }
}

/// Writes a string or a packed list, unless it is empty.
#[inline(always)]
pub fn put_bytes(out: &mut Vec<u8>, field: u8, bytes: &[u8]) {
    if !bytes.is_empty() {
        out.push(field << 3 | DELIMITED);
        put_varint(out, bytes.len() as u64);
        out.extend_from_slice(bytes);
    }
}

/// Starts a field that holds a message, with one byte for its length. Returns where it starts.
#[inline(always)]
pub fn start_message(out: &mut Vec<u8>, field: u8) -> usize {
    out.extend_from_slice(&[field << 3 | DELIMITED, 0]);
    out.len()
}

/// Fills in the length of the message at `start`. A long one is moved to make room for that.
#[inline(always)]
pub fn end_message(out: &mut Vec<u8>, start: usize) {
    let length = out.len() - start;
    out[start - 1] = length as u8;
    if length >= 0x80 {
        out[start - 1] |= 0x80;
        put_varint(out, length as u64 >> 7);
        let more = out.len() - start - length;
        out[start..].rotate_right(more);
    }
}
