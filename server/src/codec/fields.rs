//! The protobuf wire format: reading the fields of a message, and writing them.

use std::fmt;

/// How deep groups may nest, as in prost.
const MAX_DEPTH: u32 = 100;

const VARINT: u8 = 0;
const FIXED_64: u8 = 1;
const DELIMITED: u8 = 2;
const GROUP_START: u8 = 3;
const GROUP_END: u8 = 4;
const FIXED_32: u8 = 5;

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
    /// The schema has no field of these two kinds, so their contents are skipped.
    Fixed,
    Group,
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
        let (number, wire_type) = self.key()?;
        let value = self.value(number, wire_type, 0)?;
        Ok(((number, value), self))
    }

    fn key(&mut self) -> Result<(u32, u8), Malformed> {
        match u32::try_from(self.varint()?) {
            Ok(key @ 8..) => Ok((key >> 3, key as u8 & 7)),
            _ => Err(Malformed),
        }
    }

    fn value(&mut self, number: u32, wire_type: u8, depth: u32) -> Result<Value<'a>, Malformed> {
        match wire_type {
            _ if depth >= MAX_DEPTH => Err(Malformed),
            VARINT => self.varint().map(Value::Varint),
            FIXED_64 => self.take(8).map(|_| Value::Fixed),
            FIXED_32 => self.take(4).map(|_| Value::Fixed),
            DELIMITED => self.varint().and_then(|length| self.take(length)).map(Value::Delimited),
            GROUP_START => loop {
                match self.key()? {
                    (inner, GROUP_END) if inner == number => return Ok(Value::Group),
                    (inner, wire_type) => self.value(inner, wire_type, depth + 1)?,
                };
            },
            _ => Err(Malformed),
        }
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
fn long_varint(bytes: &[u8]) -> Result<(u64, usize), Malformed> {
    let mut value = 0;
    for (at, &byte) in bytes.iter().enumerate().take(10) {
        value |= u64::from(byte & 0x7F) << (7 * at);
        // The tenth byte has room for one bit.
        if byte < if at == 9 { 2 } else { 0x80 } {
            return Ok((value, at + 1));
        }
    }
    Err(Malformed)
}

#[inline(always)]
fn varint_size(value: u64) -> usize {
    (value | 1).ilog2() as usize / 7 + 1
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
    if value == 0 { 0 } else { 1 + varint_size(value) }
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
    1 + varint_size(length as u64) + length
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
