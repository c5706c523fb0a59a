//! Holds a running program to its limits, in a way that does not depend on how busy the machine is.

use super::launch::Workspace;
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
    /// Threads use CPU time faster than the clock runs, and a busy machine gives it more slowly.
    pub fn is_out_of_time(&self, wall: Duration, cpu: Duration) -> bool {
        // Children that nobody waits for take their CPU time with them, so the clock has the last word.
        wall.min(cpu) > self.time || wall > 30 * self.time + Duration::from_secs(60)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exceeded {
    Time,
    /// It has used no CPU for the whole time limit.
    Idle,
    Memory,
    Output,
}

#[derive(Default)]
pub struct Watch {
    pub limits: RunLimits,
    /// Wall-clock time, less any that was spent stopped.
    elapsed: Duration,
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
        Self {
            limits,
            last_check: Some(Instant::now()),
            suspensions: suspensions(),
            ..Self::default()
        }
    }

    pub fn elapsed(&mut self) -> Duration {
        let gap = self.last_check.replace(Instant::now()).map_or(Duration::ZERO, |at| at.elapsed());
        let was_suspended =
            std::mem::replace(&mut self.suspensions, suspensions()) != self.suspensions;
        self.elapsed += if was_suspended || gap > LONGEST_GAP { gap.min(TICK) } else { gap };
        self.elapsed
    }

    /// Must be called about every [`TICK`].
    pub fn check(&mut self, tree: &mut ProcessTree, workspace: &Workspace) -> Option<Exceeded> {
        let now = self.elapsed();
        if now < self.last_sample + TICK {
            return None;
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
        let passed = [
            (Exceeded::Memory, self.peak_memory > self.limits.memory),
            (Exceeded::Time, self.limits.is_out_of_time(now, self.cpu_time)),
            (Exceeded::Idle, self.idle + self.pause > self.limits.time),
            (Exceeded::Output, workspace.holds_more_than(self.limits.files)),
        ];
        passed.into_iter().find_map(|(limit, is_passed)| is_passed.then_some(limit))
    }
}
