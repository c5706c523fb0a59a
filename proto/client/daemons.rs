//! Which daemon gets the next call.
//!
//! tonic's `balance_list` does not serve here. It picks at random, since its channels report no
//! load, and it does not say where a call went, so a daemon that hangs would keep its share.

use super::connection::Connection;
use crate::v1::GetInfoRequest;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use tokio::time::{sleep, timeout};

/// How often a daemon that has failed is asked whether it is back, and how long it has to answer.
const PROBE_INTERVAL: Duration = Duration::from_millis(250);
pub(super) const PROBE_TIME: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(super) struct Daemons {
    /// Each attempt holds one, so its count of references is its load.
    pub(super) all: Vec<Arc<Connection>>,
    pub(super) retry_time: Duration,
    turn: AtomicUsize,
}

impl Daemons {
    pub(super) fn new(all: Vec<Arc<Connection>>, retry_time: Duration) -> Self {
        Self { all, retry_time, turn: AtomicUsize::new(0) }
    }

    /// The one with the fewest calls, and equals in turn. If all have failed, the one that did first.
    pub(super) fn pick(&self) -> Arc<Connection> {
        let first = self.turn.fetch_add(1, Ordering::Relaxed) % self.all.len();
        let in_turn = self.all[first..].iter().chain(&self.all[..first]);
        let best = in_turn.min_by_key(|it| (*it.failed_at.lock(), Arc::strong_count(it)));
        best.expect("a client has at least one daemon").clone()
    }

    /// Gives a daemon's calls to the others until it answers again. Returns whether another is up.
    pub(super) fn set_aside(&self, daemon: &Arc<Connection>) -> bool {
        if self.all.len() == 1 {
            return false;
        } else if daemon.failed_at.lock().replace(Instant::now()).is_none() {
            tokio::spawn(probe(Arc::downgrade(daemon)));
        }
        self.all.iter().any(|other| other.failed_at.lock().is_none())
    }
}

/// Runs until the daemon is back, or the client is dropped.
async fn probe(daemon: Weak<Connection>) {
    loop {
        sleep(PROBE_INTERVAL).await;
        let Some(daemon) = daemon.upgrade() else { return };
        if let Ok(Ok(_)) = timeout(PROBE_TIME, daemon.stub().0.get_info(GetInfoRequest {})).await {
            return *daemon.failed_at.lock() = None;
        }
    }
}
