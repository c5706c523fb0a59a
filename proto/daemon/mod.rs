//! The daemon's side of the service. It is not part of this crate's stable interface.
//!
//! A message object for each instance and result would cost many times as much as solving a small
//! board, and 4 MiB of empty instances would take 170 MiB. So handlers get the bytes of a request,
//! decode them a few instances at a time straight into batches, and write the bytes of results.
//!
//! ```text
//! request --scan_list--> spans --Entries--> Decoder --> batches --solver--> ResultEncoder
//! ```
//!
//! An *entry* is one instance or claim of a request, and a *span* is some consecutive entries.
//!
//! prost stays the reference: an instance that is invalid or encoded in an unusual way goes to it,
//! and [`check_against_prost`] compares the two for the tests and the fuzzer.

mod codec;
mod decoder;
mod encoder;
mod fields;
mod reference;
mod request;
#[cfg(test)]
mod tests;
mod typed;

pub use decoder::{Decoded, Decoder, Refused, Run, decode_moves};
pub use encoder::{Outcome, ResultEncoder};
pub use fields::Malformed;
pub use reference::check_against_prost;
pub use request::{Claim, DrawRequest, Entries, List, ListError, SolveRequest, Span, scan_list};

include!(concat!(env!("OUT_DIR"), "/server/puzzle.v1.rs"));
