//! Counts what the workers have done.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};

/// The names and values of a series' two labels.
pub type Labels = [(&'static str, &'static str); 2];

pub struct Statistics {
    /// By puzzle and outcome.
    pub instances: Family<Labels, Counter>,
    /// By puzzle and verdict.
    pub verdicts: Family<Labels, Counter>,
    pub solve_seconds: Histogram,
}

impl Statistics {
    pub(super) fn new() -> Self {
        let solve_seconds = Histogram::new(exponential_buckets(1e-5, 4.0, 12));
        Self { instances: Family::default(), verdicts: Family::default(), solve_seconds }
    }
}
