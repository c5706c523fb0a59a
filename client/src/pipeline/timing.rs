//! Measures the time that a run spends in the steps that only one thread can take at a time.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Timing {
    serial_nanoseconds: AtomicU64,
}

impl Timing {
    /// Runs a serial step, and adds its time if there is a `timing`.
    pub fn serial<T>(timing: Option<&Self>, step: impl FnOnce() -> T) -> T {
        let Some(timing) = timing else { return step() };
        let start = Instant::now();
        let result = step();
        timing.serial_nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
        result
    }

    pub fn serial_time(&self) -> Duration {
        Duration::from_nanos(self.serial_nanoseconds.load(Ordering::Relaxed))
    }
}
