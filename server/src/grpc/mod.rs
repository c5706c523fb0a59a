//! Converts between gRPC and the engine. A call passes through these modules:
//!
//! ```text
//! middleware      the content type, the token, the deadline, the log line
//!   request_body    counts and decompresses messages as they arrive
//!     service         one handler for each RPC, which calls solve, pack, generate or draw
//!   response_body   counts bytes until they have been sent
//! ```
//!
//! Handlers run their work through `call`, solve and grade through `answer`, and take their errors
//! from `status`. `record` logs and counts each call when it ends.
//!
//! To add an RPC:
//!
//! 1. Define it in `solver.proto`, and add its name to `metrics::METHODS`.
//! 2. Add its handler to `service`. It gets and returns encoded messages. The token, the deadline
//!    and the limits on bytes already apply to it.
//! 3. Put its work in a module of its own. For one response, follow `draw`, which uses `Call::run`.
//!    For a stream, follow `generate`, which gives a `Task` to `Call::run_tasks`.
//! 4. Add a method to the Rust client in `proto/client/calls.rs`, and a row to `docs/service.md`.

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
