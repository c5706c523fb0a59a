//! Counts what the workers have done.

use puzzled_puzzles::{FailureCode, Judge};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const FAILURES: [FailureCode; 5] = [
    FailureCode::Invalid,
    FailureCode::TooLarge,
    FailureCode::OutOfMemory,
    FailureCode::OutOfTime,
    FailureCode::Internal,
];
const OUTCOMES: usize = 2 + FAILURES.len();
/// Bucket `n` of the solving times ends at `10 µs * 4^n`, and one more has no end.
const TIME_BUCKETS: usize = 12;

#[derive(Clone, Copy)]
pub enum Outcome {
    Solved,
    Unsolvable,
    Failed(FailureCode),
}

pub struct Statistics {
    /// For each puzzle, and then for instances of no known puzzle, the count of each outcome.
    instances: Vec<(&'static str, [AtomicU64; OUTCOMES])>,
    solve_times: [AtomicU64; TIME_BUCKETS + 1],
    total_solve_nanos: AtomicU64,
}

impl Statistics {
    pub(super) fn new() -> Self {
        let mut puzzles: Vec<_> = Judge::all().map(Judge::puzzle).chain(["unknown"]).collect();
        puzzles.dedup();
        Self {
            instances: puzzles.into_iter().map(|puzzle| (puzzle, Default::default())).collect(),
            solve_times: Default::default(),
            total_solve_nanos: AtomicU64::new(0),
        }
    }

    pub(super) fn counter(&self, judge: Option<Judge>, outcome: Outcome) -> &AtomicU64 {
        let puzzle = judge.map(Judge::puzzle);
        let row = self.instances.iter().position(|&(name, _)| Some(name) == puzzle);
        let column = match outcome {
            Outcome::Solved => 0,
            Outcome::Unsolvable => 1,
            Outcome::Failed(code) => {
                FAILURES.iter().position(|&known| known == code).map_or(OUTCOMES - 1, |at| 2 + at)
            }
        };
        &self.instances[row.unwrap_or(self.instances.len() - 1)].1[column]
    }

    pub(super) fn record_solve_time(&self, time: Duration) {
        let bucket = (0..TIME_BUCKETS).take_while(|&bucket| time > bucket_end(bucket)).count();
        self.solve_times[bucket].fetch_add(1, Relaxed);
        self.total_solve_nanos.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    /// Each puzzle and outcome, with its number of instances.
    pub fn instances(&self) -> impl Iterator<Item = (&'static str, &'static str, u64)> {
        self.instances.iter().flat_map(|(puzzle, counts)| {
            let names = ["solved", "unsolvable"].into_iter().chain(FAILURES.map(FailureCode::name));
            names.zip(counts).map(|(outcome, count)| (*puzzle, outcome, count.load(Relaxed)))
        })
    }

    /// The end of each bucket, if it has one, and the number of jobs in it.
    pub fn solve_times(&self) -> impl Iterator<Item = (Option<Duration>, u64)> {
        self.solve_times.iter().enumerate().map(|(bucket, count)| {
            ((bucket < TIME_BUCKETS).then(|| bucket_end(bucket)), count.load(Relaxed))
        })
    }

    pub fn total_solve_time(&self) -> Duration {
        Duration::from_nanos(self.total_solve_nanos.load(Relaxed))
    }
}

fn bucket_end(bucket: usize) -> Duration {
    Duration::from_micros(10 << (2 * bucket))
}
