//! Solves on a pool of threads, fairly and within limits. It knows nothing of the transport.

mod pool;
mod worker;

pub use pool::Caller;
pub use worker::Worker;

use crate::config::Limits;
use crate::metrics::Metrics;
use pool::Pool;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use tokio::sync::oneshot;

#[derive(Clone)]
pub struct Engine {
    pool: Arc<Pool>,
    shared: Arc<Shared>,
}

/// What every worker sees.
struct Shared {
    limits: Limits,
    metrics: Arc<Metrics>,
    search_memory_in_use: AtomicUsize,
}

/// The work panicked outside any one search.
#[derive(Debug)]
pub struct Crashed;

impl Engine {
    pub fn new(workers: usize, limits: Limits, metrics: Arc<Metrics>) -> io::Result<Self> {
        let pool = Pool::start(workers, metrics.busy_workers.clone())?;
        Ok(Self {
            pool,
            shared: Arc::new(Shared { limits, metrics, search_memory_in_use: AtomicUsize::new(0) }),
        })
    }

    pub fn workers(&self) -> usize {
        self.pool.workers()
    }

    pub fn limits(&self) -> &Limits {
        &self.shared.limits
    }

    /// Queues `work` at once. Dropping the future cancels it, even in the middle of a search.
    pub fn run<R, F>(
        &self,
        caller: Caller,
        work: F,
    ) -> impl Future<Output = Result<R, Crashed>> + use<R, F>
    where
        R: Send + 'static,
        F: FnOnce(&Worker) -> R + Send + 'static,
    {
        let (reply, result) = oneshot::channel();
        let shared = self.shared.clone();
        self.pool.push(
            caller,
            Box::new(move || {
                if !reply.is_closed() {
                    let result = work(&Worker::new(&shared, &|| reply.is_closed()));
                    _ = reply.send(result);
                }
            }),
        );
        async { result.await.map_err(|_| Crashed) }
    }

    /// Runs `work` on this thread, for work that takes less time than a handover would.
    pub fn run_here<R>(&self, work: impl FnOnce(&Worker) -> R) -> R {
        work(&Worker::new(&self.shared, &|| false))
    }
}
