//! Work on several threads that the calling thread can stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::time::Duration;

/// Asked now and then whether work should go on. It may block, to pause the work.
pub type MayContinue<'a> = dyn FnMut() -> bool + 'a;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The result of `work` for each thread's number. Only the calling thread asks `may_continue`, and
/// the others hear of a no through the one that they are given.
pub fn on_threads<T: Send>(
    threads: usize,
    may_continue: &mut MayContinue,
    work: impl Fn(usize, &mut MayContinue) -> T + Sync,
) -> Vec<T> {
    if threads <= 1 {
        return vec![work(0, may_continue)];
    }
    let (work, is_running) = (&work, &AtomicBool::new(may_continue()));
    std::thread::scope(|scope| {
        let (alive, all_ended) = mpsc::channel::<()>();
        let spawn = |(thread, alive)| {
            scope.spawn(move || {
                let _alive = alive;
                work(thread, &mut || is_running.load(Relaxed))
            })
        };
        let workers: Vec<_> = std::iter::repeat_n(alive, threads).enumerate().map(spawn).collect();
        while is_running.load(Relaxed) && all_ended.recv_timeout(POLL_INTERVAL) == Err(Timeout) {
            is_running.store(may_continue(), Relaxed);
        }
        let results = workers.into_iter().map(|worker| worker.join());
        results
            .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
