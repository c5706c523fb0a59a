//! What a daemon accepts and holds, and the flags that set it.

use clap::Args;
use clap::builder::RangedU64ValueParser;
use puzzled_puzzles::DEFAULT_SEARCH_MEMORY;
use puzzled_puzzles::internal::usable_memory;
use std::time::Duration;

/// The limits of a daemon. Sizes are in bytes. The defaults shrink to fit the memory that the
/// process may use.
#[derive(Args, Clone, Copy, Debug)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct ServerLimits {
    /// The largest request, before and after decompression.
    #[arg(long, env = "PUZZLED_MAX_MESSAGE", value_name = "MIB", value_parser = mebibytes)]
    #[arg(default_value = (Self::default().max_message >> 20).to_string())]
    pub max_message: usize,
    /// The most instances in one request.
    #[arg(long, env = "PUZZLED_MAX_INSTANCES", value_name = "N")]
    #[arg(value_parser = within(1, u32::MAX), default_value_t = Self::default().max_instances)]
    pub max_instances: usize,
    /// The longest id of an instance.
    #[arg(long, env = "PUZZLED_MAX_ID_BYTES", value_name = "BYTES")]
    #[arg(value_parser = within(0, 1 << 16), default_value_t = Self::default().max_id_bytes)]
    pub max_id_bytes: usize,
    /// The most streaming calls open at once.
    #[arg(long, env = "PUZZLED_MAX_STREAMS", value_name = "N")]
    #[arg(value_parser = within(1, 1 << 24), default_value_t = Self::default().max_streams)]
    pub max_streams: usize,
    /// The most connections that make calls at once.
    #[arg(long, env = "PUZZLED_MAX_CONNECTIONS", value_name = "N")]
    #[arg(value_parser = within(1, 1 << 24), default_value_t = Self::default().max_connections)]
    pub max_connections: usize,
    /// The most bytes of requests and unread results held, over all calls.
    #[arg(long, env = "PUZZLED_MAX_QUEUED", value_name = "MIB", value_parser = mebibytes)]
    #[arg(default_value = (Self::default().max_queued >> 20).to_string())]
    pub max_queued: usize,
    /// The longest that a caller may leave results unread, or a request half sent.
    #[arg(long, env = "PUZZLED_STALL_TIME", value_name = "SECONDS", value_parser = seconds)]
    #[arg(default_value = Self::default().stall_time.as_secs().to_string())]
    pub stall_time: Duration,
    /// The longest that one search may run, not counting pauses.
    #[arg(long, env = "PUZZLED_INSTANCE_TIME", value_name = "SECONDS", value_parser = seconds)]
    #[arg(default_value = Self::default().instance_time.as_secs().to_string())]
    pub instance_time: Duration,
    /// The most memory for one search.
    #[arg(long, env = "PUZZLED_SEARCH_MEMORY", value_name = "MIB", value_parser = mebibytes)]
    #[arg(default_value = (Self::default().search_memory >> 20).to_string())]
    pub search_memory: usize,
    /// The most memory for all searches together.
    #[arg(long, env = "PUZZLED_TOTAL_SEARCH_MEMORY", value_name = "MIB", value_parser = mebibytes)]
    #[arg(default_value = (Self::default().total_search_memory >> 20).to_string())]
    pub total_search_memory: usize,
}

impl Default for ServerLimits {
    fn default() -> Self {
        Self::fitting(usable_memory())
    }
}

impl ServerLimits {
    /// Searches get three eighths of `memory`, and connections a quarter, at 2 MiB each. An eighth
    /// each goes to the queue and a copy of it, to streams at 3 MiB each, and to the program.
    fn fitting(memory: usize) -> Self {
        let whole = |share: usize, mebibytes: usize| (share >> 20).clamp(1, mebibytes) << 20;
        Self {
            // The largest board is a 4096x4096 jelly of ten-digit numbers: 176 MiB as text.
            max_message: whole(memory / 32, 192),
            max_instances: 1 << 16,
            max_id_bytes: 256,
            max_streams: (memory / 8 / (3 << 20)).clamp(8, 1024),
            max_connections: (memory / 4 / (2 << 20)).clamp(8, 4096),
            max_queued: whole(memory / 16, 512),
            stall_time: Duration::from_secs(300),
            instance_time: Duration::from_secs(60),
            search_memory: whole(memory / 4, DEFAULT_SEARCH_MEMORY >> 20),
            total_search_memory: whole(memory / 8 * 3, 4 * (DEFAULT_SEARCH_MEMORY >> 20)),
        }
    }
}

pub fn within(least: u32, most: u32) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(u64::from(least)..=u64::from(most))
}

fn mebibytes(text: &str) -> Result<usize, &'static str> {
    let count = text.parse::<usize>().ok().filter(|&count| count > 0);
    count.and_then(|it| it.checked_mul(1 << 20)).ok_or("expected a whole number of MiB, 1 or more")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_callers_can_fill_leaves_room_for_the_program() {
        for memory in [256 << 20, 1 << 30, 5 << 30, 64 << 30] {
            let limits = ServerLimits::fitting(memory);
            let buffers = (3 * limits.max_streams + 2 * limits.max_connections) << 20;
            assert!(2 * limits.max_queued + limits.total_search_memory + buffers <= memory / 8 * 7);
            assert!(limits.max_message < limits.max_queued);
        }
    }
}
