//! The connection to each daemon, and which of them gets the next call.
//!
//! tonic's `balance_list` does not serve here. It picks at random, since its channels report no
//! load, and it does not say where a call went, so a daemon that hangs would keep its share.

use super::transport::Transport;
use crate::v1::{GetInfoRequest, GetInfoResponse, solver_service_client::SolverServiceClient};
use parking_lot::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use tonic::Status;
use tonic::codegen::http::HeaderValue;
use tonic::transport::Endpoint;

/// How often a daemon that has failed is asked whether it is back, and how long it has to answer.
const PROBE_INTERVAL: Duration = Duration::from_millis(250);
const PROBE_TIME: Duration = Duration::from_secs(1);

/// All calls of a client share one connection to a daemon, so that it sees one caller.
#[derive(Debug)]
pub(super) struct Daemon {
    pub(super) address: String,
    endpoint: Endpoint,
    /// The connection, and its generation: how many came before it.
    pub(super) current: Mutex<(Transport, u64)>,
    /// When a call last failed, unless the daemon has answered since.
    failed_at: Mutex<Option<Instant>>,
}

impl Daemon {
    /// Connects on first use, and again whenever the connection ends.
    pub(super) fn new(address: &str, endpoint: Endpoint, token: Option<HeaderValue>) -> Arc<Self> {
        let current =
            (Transport { channel: endpoint.connect_lazy(), authorization: token }, 0).into();
        Arc::new(Self { address: address.into(), endpoint, current, failed_at: None.into() })
    }

    /// Moves later calls to a new connection, unless another call has already left this
    /// generation. Calls that are open on the old one go on.
    pub(super) fn reconnect(&self, generation: u64) {
        let mut current = self.current.lock();
        if current.1 == generation {
            (current.0.channel, current.1) = (self.endpoint.connect_lazy(), generation + 1);
        }
    }

    pub(super) async fn probe(&self) -> Result<GetInfoResponse, Status> {
        let mut stub = SolverServiceClient::new(self.current.lock().0.clone());
        Ok(within(PROBE_TIME, stub.get_info(GetInfoRequest {})).await?.into_inner())
    }
}

#[derive(Debug)]
pub(super) struct Daemons {
    /// Each attempt holds one, so its count of references is its load.
    pub(super) all: Vec<Arc<Daemon>>,
    pub(super) retry_time: Duration,
    pub(super) turn: AtomicUsize,
}

impl Daemons {
    /// The one with the fewest calls, and equals in turn. If all have failed, the one that did first.
    pub(super) fn pick(&self) -> Arc<Daemon> {
        let first = self.turn.fetch_add(1, Ordering::Relaxed) % self.all.len();
        let in_turn = self.all[first..].iter().chain(&self.all[..first]);
        let best = in_turn.min_by_key(|it| (*it.failed_at.lock(), Arc::strong_count(it)));
        best.expect("a client has at least one daemon").clone()
    }

    /// Gives a daemon's calls to the others until it answers again. Returns whether another is up.
    pub(super) fn set_aside(&self, daemon: &Arc<Daemon>) -> bool {
        if self.all.len() > 1 && daemon.failed_at.lock().replace(Instant::now()).is_none() {
            tokio::spawn(wait_until_back(Arc::downgrade(daemon)));
        }
        self.all.len() > 1 && self.all.iter().any(|other| other.failed_at.lock().is_none())
    }
}

/// Also ends when the client is dropped.
async fn wait_until_back(daemon: Weak<Daemon>) {
    while let Some(daemon) = daemon.upgrade() {
        tokio::time::sleep(PROBE_INTERVAL).await;
        if daemon.probe().await.is_ok() {
            return *daemon.failed_at.lock() = None;
        }
    }
}

/// Fails if `reply` takes longer than `time`.
pub(super) async fn within<T>(
    time: Duration,
    reply: impl Future<Output = Result<T, Status>>,
) -> Result<T, Status> {
    let reply = tokio::time::timeout(time, reply).await;
    reply.unwrap_or_else(|_| Err(Status::unavailable("it does not answer")))
}
