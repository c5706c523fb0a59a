//! Runs a call's work in chunks: on all cores, without the GIL, and until Ctrl-C.

use puzzled_puzzles::internal::{MayContinue, MemoryShare, SearchMemory, on_threads};
use puzzled_puzzles::{DEFAULT_SEARCH_MEMORY, Limits, Solver, Supervisor};
use pyo3::prelude::*;
use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The text that a thread takes at a time.
pub const CHUNK_BYTES: usize = 64 << 10;
/// Each check takes the GIL, which may mean waiting for another thread.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(30);

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` without the GIL. If a signal handler raises, it is told to stop and its result is dropped.
pub fn interruptible<T: Send>(
    py: Python,
    work: impl FnOnce(&mut MayContinue) -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        let (mut raised, mut checked) = (Ok(()), None);
        let result = work(&mut || {
            if raised.is_ok()
                && checked.get_or_insert_with(Instant::now).elapsed() > SIGNAL_INTERVAL
            {
                (raised, checked) = (Python::attach(|py| py.check_signals()), None);
            }
            raised.is_ok()
        });
        raised.map(|()| result)
    })
}

/// Gives one thread's searches their memory, and stops them.
pub struct Watch<'a, 'b> {
    share: &'a MemoryShare<'a>,
    may_continue: RefCell<&'a mut MayContinue<'b>>,
}

impl Watch<'_, '_> {
    pub fn limits(&self) -> Limits<'_> {
        self.share.limits().supervised_by(self)
    }
}

impl Supervisor for Watch<'_, '_> {
    fn may_continue(&self, _: bool) -> bool {
        self.may_continue.borrow_mut()()
    }

    fn may_hold(&self, total: usize) -> bool {
        self.share.may_hold(total)
    }
}

/// The results of `work` for consecutive ranges of `texts` of about `chunk_bytes`, in order.
pub fn in_chunks<T: Send>(
    py: Python,
    texts: &[Cow<[u8]>],
    chunk_bytes: usize,
    threads: Option<usize>,
    work: impl Fn(Range<usize>, &mut Solver, &Watch) -> PyResult<T> + Sync,
) -> PyResult<Vec<T>> {
    let (mut chunks, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (end, text) in (1..).zip(texts) {
        bytes += text.len();
        if bytes >= chunk_bytes || end == texts.len() {
            chunks.push(start..end);
            (start, bytes) = (end, 0);
        }
    }
    // Counting the cores takes longer than solving a small board.
    let threads =
        if chunks.len() > 1 { threads.unwrap_or_else(cores).min(chunks.len()) } else { 1 };
    let (memory, next) = (SearchMemory::fitting(DEFAULT_SEARCH_MEMORY), AtomicUsize::new(0));
    let work_on_thread = |_, may_continue: &mut MayContinue| {
        let (mut solver, mut done) = (Solver::new(), Vec::new());
        while let Some(chunk) = chunks.get(next.fetch_add(1, Relaxed)) {
            let result = memory.lend(&mut solver, |solver, share| {
                let may_continue = RefCell::new(&mut *may_continue);
                work(chunk.clone(), solver, &Watch { share, may_continue })
            });
            if result.is_err() || chunks.len() > 1 && !may_continue() {
                next.store(chunks.len(), Relaxed);
            }
            done.push((chunk.start, result));
        }
        done
    };
    let done = interruptible(py, |may_continue| on_threads(threads, may_continue, work_on_thread))?;
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_unstable_by_key(|(start, _)| *start);
    done.into_iter().map(|(_, result)| result).collect()
}
