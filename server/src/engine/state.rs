//! What all calls of a daemon share.

use super::limits::ServerLimits;
use super::scheduler::Scheduler;
use crate::metrics::Metrics;
use puzzled_puzzles::internal::SearchMemory;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

pub struct Engine {
    pub limits: ServerLimits,
    pub scheduler: Arc<Scheduler>,
    pub memory: SearchMemory,
    pub queued_bytes: AtomicUsize,
    /// A permit for each further stream that may be opened.
    pub streams: Arc<Semaphore>,
    pub metrics: Metrics,
    /// Cancelled once no connection is accepted. Open calls may still finish.
    pub draining: CancellationToken,
    /// Cancelled once every call is to be ended.
    pub stopped: CancellationToken,
}

impl Engine {
    pub fn new(workers: usize, limits: ServerLimits, metrics: Metrics) -> Arc<Self> {
        Arc::new(Self {
            limits,
            scheduler: Scheduler::new(workers),
            memory: SearchMemory::new(limits.search_memory, limits.total_search_memory),
            queued_bytes: AtomicUsize::new(0),
            streams: Semaphore::new(limits.max_streams.min(Semaphore::MAX_PERMITS)).into(),
            metrics,
            draining: CancellationToken::new(),
            stopped: CancellationToken::new(),
        })
    }

    /// The name, the meaning and the present value of each gauge.
    pub fn gauges(&self) -> [(&'static str, &'static str, usize); 5] {
        let (running, waiting) = self.scheduler.running_and_waiting();
        let streams = self.limits.max_streams - self.streams.available_permits();
        [
            ("queued_bytes", "Bytes of requests and results held", self.queued_bytes.load(Relaxed)),
            ("open_streams", "Streaming calls in progress", streams),
            ("busy_workers", "Threads that are solving", running),
            ("waiting_jobs", "Jobs that wait for a worker", waiting),
            ("search_memory_bytes", "Memory granted to searches", self.memory.in_use()),
        ]
    }
}
