//! A client for `puzzled` that survives restarts. It needs the `client` feature and a Tokio runtime.
//!
//! Every call is free of side effects, so [`Client`] repeats one that fails for a passing reason,
//! and sends again only what is still unanswered. It waits at least as long as the daemon's
//! `RetryInfo` or `grpc-retry-pushback-ms` asks, and takes a pushback of -1 as final. After
//! `UNAVAILABLE` it opens a new connection, so that a balancer can pick another daemon.
//!
//! Given several addresses, it sends each call to the daemon that has the fewest, and leaves out one
//! that has failed until it answers again.

mod address;
mod builder;
mod bulk;
mod calls;
mod daemons;
mod error;
mod pack;
mod retry;
mod transport;

pub use builder::Builder;
pub use calls::Client;
pub use error::{Error, ErrorKind};
