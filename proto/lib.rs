//! The `puzzle.v1` schema: its messages, a gRPC client, and conversions to and from the validated
//! types of [`puzzled_puzzles`].
//!
//! Messages may gain fields, so build them from their defaults:
//!
//! ```
//! use puzzled_wire::v1::{Instance, SolveRequest};
//!
//! let mut request = SolveRequest::default();
//! request.instance = Some(Instance::from_text("jelly", "2\n1 1\n1 -1\n"));
//! request.options.get_or_insert_default().moves = true;
//! ```
#![forbid(unsafe_code)]

mod convert;
#[doc(hidden)]
pub mod daemon;

/// The generated messages and client.
#[allow(missing_docs, reason = "the generator leaves its own helpers undocumented")]
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/puzzle.v1.rs"));
}

/// The schema as an encoded `FileDescriptorSet`, for reflection.
pub const FILE_DESCRIPTOR_SET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/schema.bin"));
