//! The `puzzle.v1` schema: its messages, conversions to and from the validated types of
//! [`puzzled_puzzles`], and two gRPC clients. The generated one, in
//! [`v1::solver_service_client`], makes single attempts. `client::Client`, behind the `client`
//! feature, adds TLS, tokens, batching and retries.
//!
//! Messages may gain fields, so build them with their constructors or from their defaults:
//!
//! ```
//! use puzzled_wire::v1::{Instance, Options, SolveRequest};
//!
//! let board = Instance::from_text("jelly", "2\n1 1\n1 -1\n");
//! let request = SolveRequest::new(board).with_options(Options::new().with_moves());
//! ```
#![forbid(unsafe_code)]

#[cfg(feature = "client")]
pub mod client;
mod convert;
mod requests;

/// What only the daemon needs. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::convert::instances::PUZZLE_FIELDS;
    pub use crate::convert::puzzles::squares_or_usual;
}

/// The generated messages and client.
#[allow(missing_docs, reason = "the generator leaves its own helpers undocumented")]
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/puzzle.v1.rs"));
}

/// The schema as an encoded `FileDescriptorSet`, for reflection.
pub const FILE_DESCRIPTOR_SET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/schema.bin"));

/// Compiles the manual's example.
#[cfg(all(doctest, feature = "client"))]
#[doc = include_str!("../docs/callers.md")]
struct Manual;
