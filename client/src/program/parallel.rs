//! Work on several threads, with its results in order.

use crate::exit::{Fatal, Outcome};
use parking_lot::Mutex;
use std::sync::mpsc;

/// Gives `take` each item with the result of its `work`. Once that fails, no more work is started.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(&T, R) -> Outcome,
) -> Outcome {
    if threads.min(items.len()) < 2 {
        return items.iter().try_for_each(|item| take(item, work(item)));
    }
    let (senders, results): (Vec<_>, Vec<_>) = items.iter().map(|_| mpsc::channel()).unzip();
    let waiting = Mutex::new(items.iter().zip(senders));
    let worker = || {
        for (item, sender) in std::iter::from_fn(|| waiting.lock().next()) {
            _ = sender.send(work(item));
        }
    };
    std::thread::scope(|scope| {
        (0..threads.min(items.len())).for_each(|_| _ = scope.spawn(worker));
        let mut results = items.iter().zip(results);
        let outcome =
            results.try_for_each(|(item, result)| take(item, result.recv().or(Err(Fatal::Quiet))?));
        waiting.lock().by_ref().for_each(drop);
        outcome
    })
}
