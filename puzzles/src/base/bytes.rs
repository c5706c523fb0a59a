//! Reading fixed-size values from a slice of bytes.

use super::failure::Failure;

/// The unread rest of a pack.
pub(crate) struct Unpacker<'a>(pub(crate) &'a [u8]);

impl<'a> Unpacker<'a> {
    #[inline]
    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8], Failure> {
        self.0.split_off(..count).ok_or_else(|| Failure::invalid("the pack ends inside a board"))
    }

    #[inline]
    pub(crate) fn u8(&mut self) -> Result<u8, Failure> {
        Ok(self.bytes(1)?[0])
    }

    #[inline]
    pub(crate) fn u16(&mut self) -> Result<u16, Failure> {
        Ok(u16::from_le_bytes(self.bytes(2)?.as_chunks().0[0]))
    }

    #[inline]
    pub(crate) fn u32(&mut self) -> Result<u32, Failure> {
        Ok(u32::from_le_bytes(self.bytes(4)?.as_chunks().0[0]))
    }
}

/// `N` bytes from `at` on, with zeros in place of any past the end.
#[inline(always)]
pub(crate) fn padded<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(chunk) => *chunk,
        None => {
            let (mut chunk, rest) = ([0; N], bytes.get(at..).unwrap_or_default());
            chunk[..rest.len()].copy_from_slice(rest);
            chunk
        }
    }
}
