//! Makes attempts at a call: which failures are worth another, when, and for how long.

use super::daemons::{Daemon, Daemons, within};
use super::error::ErrorKind::{self, BadCertificate, NoTls, Refused, TokenRejected, Untrusted};
use super::error::{Error, root_cause};
use prost::Message;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tonic::{Code, Request, Status};
use tonic_prost::ProstCodec;
use tonic_types::StatusExt;

const LARGEST_RESPONSE: usize = 256 << 20;
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// A daemon that accepts a call is back, even if the call then fails with no result. But a board
/// may be what brings it down, so only this many such calls in a row restart the retry time.
const MOST_FRUITLESS_CALLS: usize = 5;

/// The attempts at one piece of work, with exponential back-off between them.
pub(super) struct Retry<'a> {
    daemons: &'a Daemons,
    method: &'static str,
    /// How long the daemon may take to accept a call, and then to send each response.
    pub(super) patience: (Duration, Duration),
    /// When the attempts began to fail, and the next pause.
    failing: Option<(Instant, Duration)>,
    fruitless_calls: usize,
}

impl<'a> Retry<'a> {
    pub(super) fn new(daemons: &'a Daemons, method: &'static str) -> Self {
        let patience = (Duration::MAX, Duration::MAX);
        Self { daemons, method, patience, failing: None, fruitless_calls: 0 }
    }

    /// For a daemon that has never answered. The retry time counts from now.
    pub(super) fn first_contact(self, patience: Duration) -> Self {
        let failing = Some((Instant::now(), FIRST_PAUSE));
        Self { failing, patience: (patience, patience), ..self }
    }

    /// Repeats a call from its start until it succeeds, and returns its responses: at least one.
    pub(super) async fn gather<R: Message + Default + 'static>(
        mut self,
        request: impl Message + Clone + 'static,
    ) -> Result<Vec<R>, Error> {
        loop {
            let mut responses = Vec::new();
            let take = |response| {
                responses.push(response);
                Some(0)
            };
            if self.attempt(request.clone(), 0, take).await? {
                return Ok(responses);
            }
        }
    }

    /// One attempt at a call that must give `missing` results. `take` keeps a response, and says how
    /// many it held, or none if it does not fit the request. After a failure this waits until the
    /// next attempt is due, and returns false.
    pub(super) async fn attempt<R: Message + Default + 'static>(
        &mut self,
        request: impl Message + 'static,
        mut missing: usize,
        mut take: impl FnMut(R) -> Option<usize>,
    ) -> Result<bool, Error> {
        let daemon = self.daemons.pick();
        let (transport, generation) = daemon.current.lock().clone();
        let mut grpc =
            tonic::client::Grpc::new(transport).max_decoding_message_size(LARGEST_RESPONSE);
        let path = format!("/puzzle.v1.SolverService/{}", self.method);
        let start = async {
            grpc.ready().await.map_err(Status::from_error)?;
            // On the wire, every kind of call with one request looks like this.
            let path = path.parse().expect("the path is valid");
            grpc.server_streaming(Request::new(request), path, ProstCodec::default()).await
        };
        let outcome = async {
            let mut responses = within(self.patience.0, start).await?.into_inner();
            self.fruitless_calls += 1;
            self.failing.take_if(|_| self.fruitless_calls <= MOST_FRUITLESS_CALLS);
            let mut is_empty = true;
            while let Some(response) = within(self.patience.1, responses.message()).await? {
                // Another daemon may do better than one that breaks the schema's promises.
                let mismatch = || Status::data_loss("its response does not fit the request");
                let results = take(response).ok_or_else(mismatch)?;
                if results > 0 {
                    (self.failing, self.fruitless_calls) = (None, 0);
                }
                (missing, is_empty) = (missing - results, false);
            }
            let ended_early = || Status::unavailable("its response ended early");
            if is_empty || missing > 0 { Err(ended_early()) } else { Ok(()) }
        };
        let Err(status) = outcome.await else { return Ok(true) };
        // A balancer of connections would keep sending this one to the same daemon.
        if status.code() == Code::Unavailable {
            daemon.reconnect(generation);
        }
        self.pause_after(daemon, status).await.map(|()| false)
    }

    /// Waits before the next attempt, or fails if one cannot help or the retry time is used up.
    async fn pause_after(&mut self, daemon: Arc<Daemon>, status: Status) -> Result<(), Error> {
        let advised = least_wait(&daemon, &status)?;
        let (has_another, retry_time) = (self.daemons.set_aside(&daemon), self.daemons.retry_time);
        let (since, pause) = self.failing.get_or_insert_with(|| (Instant::now(), FIRST_PAUSE));
        let left = retry_time.saturating_sub(since.elapsed());
        if has_another && !left.is_zero() {
            return Ok(());
        } else if advised < left {
            let least = advised.max(std::mem::replace(pause, LONGEST_PAUSE.min(2 * *pause)));
            // Up to a fifth longer, so that callers who failed together do not return together.
            let jitter = least / 100 * (RandomState::new().hash_one(()) % 21) as u32;
            tokio::time::sleep(least.saturating_add(jitter).min(left)).await;
            return Ok(());
        }
        let seconds = retry_time.as_secs_f64();
        let mut what = match left.is_zero() {
            true => format!("is unavailable, after trying again for {seconds} s"),
            false => format!("is unavailable, and asks to wait {} s", advised.as_secs_f64()),
        };
        what += if self.daemons.all.len() > 1 && !has_another { ", like the others" } else { "" };
        Err(Error::of_call(&daemon.address, &status, (ErrorKind::Unavailable, &what)))
    }
}

/// How long the daemon asks to wait before another attempt, if one could help.
pub(super) fn least_wait(daemon: &Daemon, status: &Status) -> Result<Duration, Error> {
    let advised = status.get_details_retry_info().and_then(|it| it.retry_delay).unwrap_or_default();
    // In gRPC's design for retries, a pushback that is negative or unreadable forbids them.
    let pushback = status.metadata().get("grpc-retry-pushback-ms");
    let millis = pushback.map_or(Some(0), |text| text.to_str().ok()?.parse().ok());
    // tonic does not export the types of rustls, so its errors are told apart by their text.
    let says = |words| root_cause(status).contains(words);
    let cause = match (status.code(), millis) {
        (Code::Unauthenticated | Code::PermissionDenied, _) => {
            (TokenRejected, "rejected the token")
        }
        (Code::InvalidArgument | Code::FailedPrecondition, _)
        | (Code::OutOfRange | Code::Unimplemented, _)
        | (_, None) => (Refused, "refused the request"),
        _ if says("CaUsedAsEndEntity") => (
            BadCertificate,
            "is not trusted, as its certificate is an authority's, and needs CA:FALSE",
        ),
        _ if says("UnsupportedCertVersion") => {
            (BadCertificate, "is not trusted, as its certificate is X.509 v1, and needs to be v3")
        }
        _ if says("invalid peer certificate") => (Untrusted, "is not trusted"),
        _ if says("InvalidContentType") => (NoTls, "does not speak TLS"),
        (_, Some(millis)) => return Ok(advised.max(Duration::from_millis(millis))),
    };
    Err(Error::of_call(&daemon.address, status, cause))
}
