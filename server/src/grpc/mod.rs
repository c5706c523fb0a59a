//! Converts between gRPC and the engine.
//!
//! ```text
//! middleware      the content type, the token, the deadline, the log line
//!   request_body    counts and decompresses messages as they arrive
//!     service         one handler for each RPC: solve, pack, generate, draw
//!   response_body   counts bytes until they have been sent
//! ```
//!
//! A new RPC needs its messages in `solver.proto`, a handler in `service`, and its name in
//! `metrics::METHODS`. If it streams, it also needs a `Task` for the engine's pipeline.

mod answer;
mod call;
mod draw;
mod generate;
mod health;
pub(crate) mod middleware;
mod pack;
mod record;
mod request_body;
pub(crate) mod response_body;
mod service;
mod solve;
mod status;
pub(crate) mod token;
