//! From an HTTP request to a handler, and back. A call passes through these modules:
//!
//! ```text
//! middleware        the origin, the protocol, the token, a place among the peers
//!   framing           gRPC, and gRPC-Web through tonic-web     } two ways of carrying
//!   connect           the Connect protocol, with JSON          } the same messages
//!     request_body      counts and decompresses messages as they arrive
//!   response_body     counts bytes until they have been sent
//! record            starts the deadline, and logs and counts the call when it ends
//! ```

mod connect;
mod framing;
pub(crate) mod middleware;
mod origins;
pub(crate) mod peers;
mod record;
mod request_body;
pub(crate) mod response_body;
pub(crate) mod token;
