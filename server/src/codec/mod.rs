//! The codec of the calls that solve and grade.
//!
//! A message object for each instance and result would cost many times as much as solving a small
//! board, and 4 MiB of empty instances would take 170 MiB. So these handlers get the bytes of a
//! request, decode them a few instances at a time straight into batches, and write the bytes of
//! results.
//!
//! ```text
//! request --List::scan--> spans --next_entry--> Decoder --> batches --solver--> Encoder
//! ```
//!
//! An *entry* is one instance or claim of a request, and a *span* is some consecutive entries.
//!
//! prost stays the reference: an instance that is invalid or encoded in an unusual way goes to it,
//! and the tests and the fuzzer compare the two.

pub(crate) mod decoder;
pub(crate) mod encoder;
pub(crate) mod fields;
pub(crate) mod request;
#[cfg(test)]
mod tests;
mod typed;
