//! The open connections, and the limit on them.
//!
//! A connection needs a *seat* for anything but a health check, and takes one with its first such
//! call. If none is free, the connection that has been idle for longest gives up its own. A few more
//! connections than seats may be open, so a probe gets through however full the daemon is.

use crate::engine::quota::ConnectionQuota;
use crate::engine::run_queue::Caller;
use crate::metrics::Metrics;
use crate::status::full;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio_util::sync::CancellationToken;
use tonic::Status;
use tracing::warn;

/// So many connections may be open beyond the limit.
pub const SPARE_CONNECTIONS: usize = 16;
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

/// One connection. It is the unit of fairness.
pub struct Peer {
    pub address: String,
    pub caller: Caller,
    pub quota: Arc<ConnectionQuota>,
    /// Cancelled when it should close once its calls have finished.
    pub leaving: CancellationToken,
    /// Cancelled when it must close at once.
    pub evicted: CancellationToken,
    pub activity: Mutex<Activity>,
}

/// What the calls of one connection add up to.
#[derive(Default)]
pub struct Activity {
    pub open_calls: usize,
    pub last_call_end: Option<Instant>,
    pub response_bytes: usize,
}

pub struct Peers {
    limit: usize,
    metrics: Arc<Metrics>,
    table: Mutex<Table>,
}

/// Each list has the oldest connection first.
#[derive(Default)]
struct Table {
    seated: BTreeMap<Caller, Arc<Peer>>,
    standing: BTreeMap<Caller, Arc<Peer>>,
    last_warning: Option<Instant>,
}

impl Peers {
    pub fn new(limit: usize, metrics: Arc<Metrics>) -> Self {
        Self { limit, metrics, table: Mutex::default() }
    }

    pub fn add(&self, peer: Arc<Peer>) {
        let mut table = self.table.lock();
        if table.seated.len() + table.standing.len() >= self.limit + SPARE_CONNECTIONS
            && let Some((_, oldest)) = table.standing.pop_first()
        {
            oldest.evicted.cancel();
            self.note_full(&mut table);
        }
        table.standing.insert(peer.caller, peer);
        self.metrics.open_connections.inc();
    }

    pub fn remove(&self, peer: &Peer) {
        let mut table = self.table.lock();
        table.seated.remove(&peer.caller);
        table.standing.remove(&peer.caller);
        self.metrics.open_connections.dec();
    }

    pub(super) fn seat(&self, peer: &Peer) -> Result<(), Status> {
        let table = &mut *self.table.lock();
        if table.standing.contains_key(&peer.caller) && table.seated.len() >= self.limit {
            self.note_full(table);
            let idle_since = |other: &Arc<Peer>| {
                let activity = other.activity.lock();
                (activity.open_calls == 0).then(|| (activity.last_call_end, other.clone()))
            };
            let idle = table.seated.values().filter_map(idle_since).min_by_key(|idle| idle.0);
            let (_, idle) = idle.ok_or_else(|| full(self.limit))?;
            idle.leaving.cancel();
            table.standing.extend(table.seated.remove_entry(&idle.caller));
        }
        table.seated.extend(table.standing.remove_entry(&peer.caller));
        Ok(())
    }

    fn note_full(&self, table: &mut Table) {
        self.metrics.refused_connections.inc();
        if table.last_warning.is_none_or(|time| time.elapsed() > WARNING_INTERVAL) {
            table.last_warning = Some(Instant::now());
            warn!("the limit of {} connections is reached", self.limit);
        }
    }
}
