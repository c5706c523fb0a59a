//! Holds a running program to its limits, in a way that does not depend on how busy the machine is.

use super::verdict::Verdict;
use crate::sys::process::{ProcessTree, suspensions};
use std::time::{Duration, Instant};

/// How often the limits are checked.
pub const TICK: Duration = Duration::from_millis(20);
/// A longer gap between two checks means that this process, or the whole machine, was stopped.
const LONGEST_GAP: Duration = Duration::from_millis(500);
/// A program that shows no work for less than this may only be waiting for its turn.
const SHORTEST_PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Default)]
pub struct RunLimits {
    pub time: Duration,
    /// In bytes.
    pub memory: usize,
    /// The bytes in all files of its workspace.
    pub files: usize,
}

impl RunLimits {
    pub fn out_of_memory(&self) -> (Verdict, String) {
        (Verdict::MemoryLimit, format!("more than {} MiB of memory", self.memory >> 20))
    }
}

#[derive(Default)]
pub struct Watch {
    pub limits: RunLimits,
    /// Wall-clock time, less any that was spent stopped.
    pub elapsed: Duration,
    last_check: Option<Instant>,
    suspensions: usize,
    last_sample: Duration,
    /// What a warm interpreter had used before this run.
    earlier_cpu_time: Option<Duration>,
    /// The pauses that have ended, and the one that is going on.
    idle: Duration,
    pause: Duration,
    /// The most CPU time and memory that any sample found.
    pub cpu_time: Duration,
    pub peak_memory: usize,
}

impl Watch {
    pub fn start(limits: RunLimits) -> Self {
        let (last_check, suspensions) = (Some(Instant::now()), suspensions());
        Self { limits, last_check, suspensions, ..Self::default() }
    }

    pub fn update_clock(&mut self) {
        let gap = self.last_check.replace(Instant::now()).map_or(Duration::ZERO, |at| at.elapsed());
        let was_suspended =
            std::mem::replace(&mut self.suspensions, suspensions()) != self.suspensions;
        self.elapsed += if was_suspended || gap > LONGEST_GAP { gap.min(TICK) } else { gap };
    }

    /// Measures the processes if that is due, and tells whether it was.
    pub fn sample(&mut self, tree: &mut ProcessTree) -> bool {
        let now = self.elapsed;
        if now < self.last_sample + TICK {
            return false;
        }
        let gap = now - std::mem::replace(&mut self.last_sample, now);
        let sample = tree.sample();
        let earlier = *self.earlier_cpu_time.get_or_insert(sample.cpu_time.saturating_sub(now));
        let cpu_time = sample.cpu_time.saturating_sub(earlier);
        if cpu_time <= self.cpu_time && !sample.is_runnable {
            self.pause += gap;
        } else {
            self.idle += if self.pause < SHORTEST_PAUSE { Duration::ZERO } else { self.pause };
            self.pause = Duration::ZERO;
        }
        self.cpu_time = self.cpu_time.max(cpu_time);
        self.peak_memory = self.peak_memory.max(sample.memory);
        true
    }

    /// The limit of time or memory that the run has passed.
    pub fn breach(&self) -> Option<(Verdict, String)> {
        let (RunLimits { time, memory, .. }, wall) = (self.limits, self.elapsed);
        // Threads use CPU time faster than the clock runs, and a busy machine gives it more slowly.
        // Children that nobody waits for take theirs with them, so the clock has the last word.
        let is_late = wall.min(self.cpu_time) > time || wall > 30 * time + Duration::from_secs(60);
        let state = if is_late { "still running after" } else { "waiting, and using no CPU, for" };
        if self.peak_memory > memory {
            return Some(self.limits.out_of_memory());
        }
        (is_late || self.idle + self.pause > time)
            .then(|| (Verdict::TimeLimit, format!("{state} {} s", time.as_secs_f64())))
    }
}
