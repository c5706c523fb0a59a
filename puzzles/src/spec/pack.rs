//! What a puzzle brings to the pack format, in which boards travel in bulk.

use crate::base::bytes::Unpacker;
use crate::base::failure::Failure;

/// A puzzle's record in a pack.
pub(crate) trait Pack: Sized {
    fn pack(&self, out: &mut Vec<u8>);
    /// Reads one record from a stranger, so it validates as the constructor does.
    fn unpack(input: &mut Unpacker) -> Result<Self, Failure>;
    /// The memory that the unpacked board has allocated, beside its own size.
    fn heap_bytes(&self) -> usize;
}
