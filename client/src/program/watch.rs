//! Holds a running program to its limits of time and memory.

use crate::sys::process::{ProcessTree, suspensions};
use std::time::{Duration, Instant};

/// How often the limits are checked.
pub const TICK: Duration = Duration::from_millis(20);
/// A longer gap between two checks means that this process, or the whole machine, was stopped.
const LONGEST_GAP: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct RunLimits {
    pub time: Duration,
    /// In bytes.
    pub memory: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exceeded {
    Time,
    Memory,
    Output,
}

pub struct Watch {
    pub limits: RunLimits,
    /// Wall-clock time, less any that was spent stopped.
    elapsed: Duration,
    last_check: Instant,
    suspensions: usize,
    next_sample: Duration,
    /// The most memory that any sample found.
    pub sampled_peak: usize,
}

impl Watch {
    pub fn start(limits: RunLimits) -> Self {
        Self {
            limits,
            elapsed: Duration::ZERO,
            last_check: Instant::now(),
            suspensions: suspensions(),
            next_sample: TICK,
            sampled_peak: 0,
        }
    }

    pub fn elapsed(&mut self) -> Duration {
        let gap = std::mem::replace(&mut self.last_check, Instant::now()).elapsed();
        let was_suspended =
            std::mem::replace(&mut self.suspensions, suspensions()) != self.suspensions;
        self.elapsed += if was_suspended || gap > LONGEST_GAP { gap.min(TICK) } else { gap };
        self.elapsed
    }

    /// Must be called about every [`TICK`].
    pub fn check(&mut self, tree: &mut ProcessTree) -> Option<Exceeded> {
        if self.elapsed() > self.limits.time {
            return Some(Exceeded::Time);
        }
        if self.elapsed >= self.next_sample {
            self.sampled_peak = self.sampled_peak.max(tree.memory());
            self.next_sample = self.elapsed() + TICK;
        }
        (self.sampled_peak > self.limits.memory).then_some(Exceeded::Memory)
    }
}
