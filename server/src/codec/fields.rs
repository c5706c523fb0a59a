//! The protobuf wire format: reading the fields of a message, and writing them.

use prost::encoding::{self, DecodeContext, WireType};
use std::fmt;

const VARINT: u8 = WireType::Varint as u8;
const DELIMITED: u8 = WireType::LengthDelimited as u8;

/// Bytes that are not an encoding of the expected message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed;

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("failed to decode Protobuf message")
    }
}

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Varint(u64),
    Delimited(&'a [u8]),
    /// The schema has no field of any other kind, so its contents are skipped.
    Other,
}

/// The unread fields of a message.
#[derive(Clone, Debug)]
pub(super) struct Fields<'a>(pub(super) &'a [u8]);

impl<'a> Fields<'a> {
    /// The next field's number and value.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Result<Option<(u32, Value<'a>)>, Malformed> {
        // Every field of the schema has a key of one byte.
        let (number, value) = match *self.0 {
            [] => return Ok(None),
            [key @ 8..0x80, ref rest @ ..] if key & 7 == DELIMITED => {
                self.0 = rest;
                let length = self.varint()?;
                (key >> 3, Value::Delimited(self.take(length)?))
            }
            [key @ 8..0x80, ref rest @ ..] if key & 7 == VARINT => {
                self.0 = rest;
                (key >> 3, Value::Varint(self.varint()?))
            }
            _ => {
                let (field, rest) = self.clone().any_field()?;
                *self = rest;
                return Ok(Some(field));
            }
        };
        Ok(Some((number.into(), value)))
    }

    /// Takes `self` by value, so that the callers' loops can keep it in registers.
    #[cold]
    fn any_field(mut self) -> Result<((u32, Value<'a>), Self), Malformed> {
        let (number, kind) = encoding::decode_key(&mut self.0).map_err(|_| Malformed)?;
        let value = match kind {
            WireType::Varint => Value::Varint(self.varint()?),
            WireType::LengthDelimited => {
                Value::Delimited(self.varint().and_then(|it| self.take(it))?)
            }
            _ => encoding::skip_field(kind, number, &mut self.0, DecodeContext::default())
                .map_or(Err(Malformed), |()| Ok(Value::Other))?,
        };
        Ok(((number, value), self))
    }

    #[inline(always)]
    fn varint(&mut self) -> Result<u64, Malformed> {
        let (value, length) = match *self.0 {
            [low @ ..0x80, ..] => (low.into(), 1),
            [low, high @ ..0x80, ..] => (u64::from(low & 0x7F) | u64::from(high) << 7, 2),
            _ => long_varint(self.0)?,
        };
        self.0 = &self.0[length..];
        Ok(value)
    }

    #[inline(always)]
    fn take(&mut self, length: u64) -> Result<&'a [u8], Malformed> {
        self.0.split_off(..usize::try_from(length).map_err(|_| Malformed)?).ok_or(Malformed)
    }
}

/// The number that `bytes` starts with, and its length.
#[cold]
fn long_varint(bytes: &[u8]) -> Result<(u64, usize), Malformed> {
    let mut rest = bytes;
    Ok((encoding::decode_varint(&mut rest).map_err(|_| Malformed)?, bytes.len() - rest.len()))
}

#[inline(always)]
fn put_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

/// The size of what [`put_number`] writes.
#[inline(always)]
pub(super) fn number_size(value: u64) -> usize {
    if value == 0 { 0 } else { 1 + encoding::encoded_len_varint(value) }
}

/// Writes a numeric field, unless it has the default value.
#[inline(always)]
pub(super) fn put_number(out: &mut Vec<u8>, field: u8, value: u64) {
    if value != 0 {
        out.push(field << 3 | VARINT);
        put_varint(out, value);
    }
}

/// The size of a field that holds a message of `length` bytes.
#[inline(always)]
pub(super) fn message_size(length: usize) -> usize {
    1 + encoding::encoded_len_varint(length as u64) + length
}

/// Starts a field that holds a message of `length` bytes.
#[inline(always)]
pub(super) fn start_message(out: &mut Vec<u8>, field: u8, length: usize) {
    out.push(field << 3 | DELIMITED);
    put_varint(out, length as u64);
}

/// The size of what [`put_bytes`] writes.
#[inline(always)]
pub(super) fn bytes_size(bytes: &[u8]) -> usize {
    if bytes.is_empty() { 0 } else { message_size(bytes.len()) }
}

/// Writes a string or a packed list, unless it is empty.
#[inline(always)]
pub(super) fn put_bytes(out: &mut Vec<u8>, field: u8, bytes: &[u8]) {
    if !bytes.is_empty() {
        start_message(out, field, bytes.len());
        out.extend_from_slice(bytes);
    }
}
