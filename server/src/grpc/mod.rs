//! The RPCs, as handlers that take and return encoded messages, whichever protocol brings them.
//!
//! Handlers run their work through `call`, solve and grade through `answer`, and take their errors
//! from `crate::status`.
//!
//! To add an RPC:
//!
//! 1. Define it in `solver.proto`, and add its arm to `service`. The token, the deadline, the limits
//!    on bytes, the log and the metrics already apply to it, in every protocol.
//! 2. Put its work in a module of its own. For one response, follow `pictures`.
//!    For a stream, follow `generate`, or `pack` if its parts can run at once.
//! 3. Add a method to the Rust client in `proto/client/calls.rs`, and a row to `docs/service.md`.

mod answer;
pub(crate) mod call;
mod generate;
mod health;
mod pack;
mod pictures;
mod pipeline;
pub(crate) mod service;
mod solve;
