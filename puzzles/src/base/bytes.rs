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
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], Failure> {
        Ok(self.bytes(N)?.as_chunks().0[0])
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

/// A bit for each of eight bytes, the first lowest, that is set if the byte is not `value`.
#[inline(always)]
pub(crate) fn differing_bytes(eight: u64, value: u8) -> u8 {
    const LOW_SEVEN: u64 = u64::from_le_bytes([0x7F; 8]);
    let difference = eight ^ u64::from_le_bytes([value; 8]);
    let top_bits = (((difference & LOW_SEVEN) + LOW_SEVEN) | difference) & !LOW_SEVEN;
    // The product gathers the top bit of each byte in the highest byte.
    ((top_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}
