//! Which failures are worth another attempt, when, and for how long.

use super::connection::{Connection, Stub};
use super::daemons::Daemons;
use super::error::{Error, ErrorKind, root_cause};
use super::transport::ProxyReply;
use std::error::Error as _;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tonic::codegen::http::StatusCode;
use tonic::{Code, Status};
use tonic_types::StatusExt;

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A daemon that accepts a call is back, even if the call then fails with no result. But a board
/// may be what brings it down, so only this many such calls in a row restart the retry time.
const MOST_FRUITLESS_CALLS: usize = 5;

/// The attempts at one piece of work, with exponential back-off between them.
pub(super) struct Retry<'a> {
    daemons: &'a Daemons,
    /// Where the latest attempt went, and the generation of its channel.
    attempt: Option<(Arc<Connection>, u64)>,
    failing_since: Option<Instant>,
    pause: Duration,
    fruitless_calls: usize,
    is_first_contact: bool,
}

impl<'a> Retry<'a> {
    pub(super) fn new(daemons: &'a Daemons) -> Self {
        Self {
            daemons,
            attempt: None,
            failing_since: None,
            pause: FIRST_PAUSE,
            fruitless_calls: 0,
            is_first_contact: false,
        }
    }

    /// For a daemon that has never answered. The retry time counts from now.
    pub(super) fn first_contact(daemons: &'a Daemons) -> Self {
        Self { failing_since: Some(Instant::now()), is_first_contact: true, ..Self::new(daemons) }
    }

    /// Repeats a call that gives nothing before its end, until it succeeds or fails for good.
    pub(super) async fn unary<T, F>(mut self, call: impl Fn(Stub) -> F) -> Result<T, Error>
    where
        F: Future<Output = Result<T, Status>>,
    {
        loop {
            let status = match call(self.stub()).await {
                Ok(response) => return Ok(response),
                Err(status) => status,
            };
            self.pause_after(status).await?;
        }
    }

    /// The stub for the next attempt.
    pub(super) fn stub(&mut self) -> Stub {
        self.attempt = None;
        let connection = self.daemons.pick();
        let (stub, generation) = connection.stub();
        self.attempt = Some((connection, generation));
        stub
    }

    /// Notes that the daemon has accepted a streaming call.
    pub(super) fn accepted(&mut self) {
        self.fruitless_calls += 1;
        if self.fruitless_calls <= MOST_FRUITLESS_CALLS {
            self.restart();
        }
    }

    /// Notes that a result has arrived.
    pub(super) fn progressed(&mut self) {
        self.fruitless_calls = 0;
        self.restart();
    }

    fn restart(&mut self) {
        self.failing_since = None;
        self.pause = FIRST_PAUSE;
    }

    /// Waits before the next attempt, or fails if one cannot help or the retry time is used up.
    pub(super) async fn pause_after(&mut self, status: Status) -> Result<(), Error> {
        let reason = status.source().map_or_else(|| status.message().to_owned(), root_cause);
        let (connection, generation) = self.attempt.take().expect("an attempt was made");
        let mut daemon = format!("the daemon at {}", connection.address);
        let advised = match advice(&status, &reason) {
            Advice::WaitAtLeast(time) => time,
            Advice::Stop(kind, what) => {
                let summary = format!("{daemon} {what}");
                return Err(Error { status: Some(status), ..Error::new(kind, summary, reason) });
            }
        };
        // A balancer of connections would keep sending this one to the same daemon.
        if status.code() == Code::Unavailable {
            connection.replace(generation);
        }
        let has_another = self.daemons.set_aside(&connection);
        let retry_time = self.daemons.retry_time;
        let failing_for = self.failing_since.get_or_insert_with(Instant::now).elapsed();
        let left = retry_time.saturating_sub(failing_for);
        if has_another && !left.is_zero() {
            return Ok(());
        } else if advised < left {
            tokio::time::sleep(with_jitter(self.pause.max(advised)).min(left)).await;
            self.pause = (2 * self.pause).min(LONGEST_PAUSE);
            return Ok(());
        }
        if self.daemons.all.len() > 1 && !has_another {
            daemon += ", like the others,";
        }
        let summary = if left.is_zero() {
            let seconds = retry_time.as_secs_f64();
            format!("{daemon} is unavailable, after trying again for {seconds} s")
        } else {
            let seconds = advised.as_secs_f64();
            format!("{daemon} is unavailable, and asks to wait {seconds} s, past the retry time")
        };
        let may_need_tls = self.is_first_contact
            && connection.is_plain_tcp()
            && advised.is_zero()
            && proxy_reply(&status).is_none()
            && !reason.contains("refused");
        Err(Error {
            kind: ErrorKind::Unavailable,
            summary,
            reason,
            status: Some(status),
            may_need_tls,
        })
    }
}

/// Up to a fifth longer, so that callers who failed together do not return together.
fn with_jitter(pause: Duration) -> Duration {
    let percent = RandomState::new().hash_one(()) % 21;
    pause.saturating_add(pause / 100 * percent as u32)
}

/// Fails if `reply` takes longer than `time`.
pub(super) async fn within<T>(
    time: Duration,
    reply: impl Future<Output = Result<T, Status>>,
) -> Result<T, Status> {
    let reply = tokio::time::timeout(time, reply).await;
    reply.unwrap_or_else(|_| Err(Status::unavailable("it does not answer")))
}

/// A response that breaks the schema's promises. Another daemon may do better.
pub(super) fn mismatch() -> Status {
    Status::data_loss("its response does not fit the request")
}

pub(super) fn ended_early() -> Status {
    Status::unavailable("its response ended early")
}

#[derive(Debug, PartialEq)]
enum Advice {
    WaitAtLeast(Duration),
    /// With what to say of the daemon.
    Stop(ErrorKind, &'static str),
}

const TOKEN_REJECTED: Advice = Advice::Stop(ErrorKind::TokenRejected, "rejected the token");
const REFUSED: Advice = Advice::Stop(ErrorKind::Refused, "refused the request");

fn proxy_reply(status: &Status) -> Option<&ProxyReply> {
    status.source()?.downcast_ref()
}

fn advice(status: &Status, reason: &str) -> Advice {
    if let Some(reply) = proxy_reply(status) {
        return proxy_advice(reply);
    }
    match status.code() {
        Code::Unauthenticated | Code::PermissionDenied => TOKEN_REJECTED,
        Code::InvalidArgument
        | Code::FailedPrecondition
        | Code::OutOfRange
        | Code::Unimplemented => REFUSED,
        // tonic does not export the types of rustls, so its errors are told apart by their text.
        _ if reason.contains("CaUsedAsEndEntity") => Advice::Stop(
            ErrorKind::BadCertificate,
            "is not trusted, since its certificate is an authority's (make one with CA:FALSE)",
        ),
        _ if reason.contains("UnsupportedCertVersion") => Advice::Stop(
            ErrorKind::BadCertificate,
            "is not trusted, since its certificate is X.509 v1 (make a v3 one, with a subjectAltName)",
        ),
        _ if reason.contains("invalid peer certificate") => {
            Advice::Stop(ErrorKind::Untrusted, "is not trusted")
        }
        _ if reason.contains("InvalidContentType") => {
            Advice::Stop(ErrorKind::NoTls, "does not speak TLS")
        }
        _ => daemon_advice(status),
    }
}

fn proxy_advice(reply: &ProxyReply) -> Advice {
    let wait = Advice::WaitAtLeast(reply.retry_after.unwrap_or_default());
    match reply.status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => TOKEN_REJECTED,
        StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS => wait,
        status if status.is_server_error() => wait,
        _ => REFUSED,
    }
}

fn daemon_advice(status: &Status) -> Advice {
    let mut wait =
        status.get_details_retry_info().and_then(|info| info.retry_delay).unwrap_or_default();
    if let Some(pushback) = status.metadata().get("grpc-retry-pushback-ms") {
        // In gRPC's design for retries, a value that is negative or unreadable forbids them.
        match pushback.to_str().ok().and_then(|text| text.parse().ok()) {
            Some(millis) => wait = wait.max(Duration::from_millis(millis)),
            None => return REFUSED,
        }
    }
    Advice::WaitAtLeast(wait)
}
