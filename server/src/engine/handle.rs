//! The engine as the rest of the daemon sees it.

use super::limits::ServerLimits;
use super::quota::Quota;
use super::run_queue::{Caller, Class};
use super::scheduler::{Execution, Scheduler};
use super::worker::{Shared, Worker};
use crate::status::job_failed;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use puzzled_puzzles::internal::SearchMemory;
use std::sync::Arc;
use tokio::sync::oneshot;
use tonic::Status;

pub struct Engine {
    pub scheduler: Arc<Scheduler>,
    pub shared: Arc<Shared>,
    pub quota: Arc<Quota>,
}

impl Engine {
    pub fn new(workers: usize, limits: ServerLimits) -> Arc<Self> {
        let memory = SearchMemory::new(limits.search_memory, limits.total_search_memory);
        let (instances, verdicts) = Default::default();
        let solve_seconds = Histogram::new(exponential_buckets(1e-5, 4.0, 12));
        Arc::new(Self {
            scheduler: Scheduler::new(workers),
            shared: Arc::new(Shared { limits, memory, instances, verdicts, solve_seconds }),
            quota: Quota::new(&limits),
        })
    }

    pub fn limits(&self) -> &ServerLimits {
        &self.shared.limits
    }

    /// Queues `work` at once. Dropping the future cancels it, even in the middle of a search.
    ///
    /// Work that starts as [`Class::Short`] may be stopped and then called a second time.
    pub fn run<R, F>(
        &self,
        caller: Caller,
        class: Class,
        work: F,
    ) -> impl Future<Output = Result<R, Status>> + use<R, F>
    where
        R: Send + 'static,
        F: FnMut(&Worker) -> R + Send + 'static,
    {
        let (reply, result) = oneshot::channel();
        let mut unfinished = Some((work, reply));
        let shared = self.shared.clone();
        let work = move |execution: &Execution| {
            let Some((work, _)) = &mut unfinished else { return };
            let result = work(&Worker::new(&shared, Some(execution)));
            if let Some((work, reply)) = unfinished.take_if(|_| !execution.is_stopped()) {
                // The request must stop counting before its result lets the next one in.
                drop(work);
                _ = reply.send(result);
            }
        };
        let job = self.scheduler.submit(caller, class, Box::new(work));
        async move {
            let _cancel_on_drop = job;
            result.await.map_err(|_| job_failed())
        }
    }

    /// Runs `work` on this thread, for work that takes less time than a handover would.
    pub fn run_here<R>(&self, work: impl FnOnce(&Worker) -> R) -> R {
        work(&Worker::new(&self.shared, None))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.scheduler.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use puzzled_puzzles::Supervisor;
    use std::sync::mpsc::channel;
    use std::time::Duration;

    #[test]
    fn a_search_that_stalls_on_new_memory_holds_up_no_short_job() {
        let patience = Duration::from_secs(60);
        let engine = Engine::new(1, ServerLimits::default());
        let (events, happened) = channel();
        let (_keeps_it_stalled, stall) = channel::<()>();
        let large_events = events.clone();
        let _large = engine.run(Caller::unique(), Class::Short, move |worker| {
            assert!(worker.may_hold(64 << 20));
            _ = large_events.send("has its memory");
            _ = stall.recv();
        });
        assert_eq!(happened.recv_timeout(patience), Ok("has its memory"));
        let _small = engine.run(Caller::unique(), Class::Short, move |_| events.send("has run"));
        assert_eq!(happened.recv_timeout(patience), Ok("has run"));
    }
}
