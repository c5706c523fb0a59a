//! The open connections, and the limit on them.
//!
//! A connection needs a *seat* for anything but a health check, and takes one with its first such
//! call. If none is free, the connection that has been idle for longest gives up its own. A few more
//! connections than seats may be open, so a probe gets through however full the daemon is.

use crate::engine::run_queue::Caller;
use crate::engine::state::Engine;
use crate::status::full;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use tonic::Status;

/// So many connections may be open beyond the limit.
pub const SPARE_CONNECTIONS: usize = 16;
const WARNING_INTERVAL: Duration = Duration::from_secs(60);

/// One connection. It is the unit of fairness.
#[derive(Default)]
pub struct Peer {
    pub address: String,
    pub caller: Caller,
    pub queued_bytes: Arc<AtomicUsize>,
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

/// Each list has the oldest connection first.
#[derive(Default)]
pub struct Peers {
    limit: usize,
    seated: BTreeMap<Caller, Arc<Peer>>,
    standing: BTreeMap<Caller, Arc<Peer>>,
    last_caller: Caller,
    last_warning: Option<Instant>,
}

impl Peers {
    pub fn new(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn add(&mut self, engine: &Engine, address: String) -> Arc<Peer> {
        if self.seated.len() + self.standing.len() >= self.limit + SPARE_CONNECTIONS
            && let Some((_, oldest)) = self.standing.pop_first()
        {
            oldest.evicted.cancel();
            self.refusal(engine);
        }
        self.last_caller += 1;
        let (caller, leaving) = (self.last_caller, engine.draining.child_token());
        let peer = Arc::new(Peer { address, caller, leaving, ..Peer::default() });
        self.standing.entry(caller).or_insert(peer).clone()
    }

    pub fn remove(&mut self, peer: &Peer) {
        self.seated.remove(&peer.caller);
        self.standing.remove(&peer.caller);
    }

    pub(super) fn seat(&mut self, engine: &Engine, peer: &Peer) -> Result<(), Status> {
        if self.standing.contains_key(&peer.caller) && self.seated.len() >= self.limit {
            let refusal = self.refusal(engine);
            let idle = self.seated.values().filter(|it| it.activity.lock().open_calls == 0);
            let idle =
                idle.min_by_key(|it| it.activity.lock().last_call_end).ok_or(refusal)?.clone();
            idle.leaving.cancel();
            self.standing.extend(self.seated.remove_entry(&idle.caller));
        }
        self.seated.extend(self.standing.remove_entry(&peer.caller));
        Ok(())
    }

    /// Logs a warning about connections, unless one has been logged lately.
    pub fn warn(&mut self, warning: &str) {
        if self.last_warning.is_none_or(|time| time.elapsed() > WARNING_INTERVAL) {
            self.last_warning = Some(Instant::now());
            tracing::warn!("{warning}");
        }
    }

    /// Counts and logs that some connection must go without.
    fn refusal(&mut self, engine: &Engine) -> Status {
        let status = full(self.limit);
        engine.metrics.refused_connections.inc();
        self.warn(status.message());
        status
    }
}
