//! Why a call failed for good.

use std::error::Error as _;
use tonic::Status;

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The address cannot be used.
    BadAddress,
    /// What was given as the CA certificate is none.
    BadAuthority,
    /// A CA certificate was given with an `http:` or `unix:` address.
    AddressWithoutTls,
    /// The token cannot be sent in a header.
    BadToken,
    /// The daemon, or a proxy in front of it, wants another token.
    TokenRejected,
    /// The daemon, or a proxy in front of it, would refuse the same request again.
    Refused,
    /// The daemon's certificate is not signed by a trusted authority, or is for another name.
    Untrusted,
    /// No client could trust the daemon's certificate: it is an authority's, or X.509 version 1.
    BadCertificate,
    /// The client uses TLS and the daemon does not.
    NoTls,
    /// The daemon was away or busy for the whole retry time. A later call may succeed.
    Unavailable,
}

/// A call that failed, after any retries. A bad board is no error: it has a result of its own.
///
/// ```
/// use puzzled_wire::client::{Client, ErrorKind};
///
/// # #[tokio::main] async fn main() {
/// let error = Client::connect("ftp://localhost").await.unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::BadAddress);
/// # }
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{summary}: {reason}")]
pub struct Error {
    pub(super) kind: ErrorKind,
    pub(super) summary: String,
    pub(super) reason: String,
    pub(super) status: Option<Status>,
    pub(super) may_need_tls: bool,
}

impl Error {
    pub(super) fn new(kind: ErrorKind, summary: String, reason: impl Into<String>) -> Self {
        Self { kind, summary, reason: reason.into(), status: None, may_need_tls: false }
    }

    /// For a call that ended with `status`, and `what` to say of its daemon.
    pub(super) fn of_call(address: &str, status: &Status, (kind, what): (ErrorKind, &str)) -> Self {
        let reason = status.source().map_or_else(|| status.message().to_owned(), root_cause);
        let summary = format!("the daemon at {address} {what}");
        Self { status: Some(status.clone()), ..Self::new(kind, summary, reason) }
    }

    /// What kind of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What happened, such as "the daemon at localhost:50051 refused the request".
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Why, in the words of the daemon or of the layer that failed.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The status of the last attempt, if there was one.
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref()
    }

    /// Whether the client used plain text and never got a reply, as happens if the daemon uses TLS.
    pub fn may_need_tls(&self) -> bool {
        self.may_need_tls
    }
}

/// The innermost cause of an error, since the outer ones only say "transport error".
pub(super) fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
