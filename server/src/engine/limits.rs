//! What a daemon accepts and holds.

use puzzled_puzzles::DEFAULT_SEARCH_MEMORY;
use puzzled_puzzles::internal::usable_memory;
use std::time::Duration;

/// The limits of a daemon. Sizes are in bytes. The defaults shrink to fit the memory that the
/// process may use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ServerLimits {
    /// The largest request, before and after decompression.
    pub max_message: usize,
    /// The most instances in one request.
    pub max_instances: usize,
    /// The longest id of an instance.
    pub max_id_bytes: usize,
    /// The most streaming calls open at once.
    pub max_streams: usize,
    /// The most connections open at once.
    pub max_connections: usize,
    /// The most bytes of requests and unread results, over all calls.
    pub max_queued: usize,
    /// The longest that a caller may leave results unread, or a request half sent.
    pub stall_time: Duration,
    /// The longest that one search may run, not counting pauses.
    pub instance_time: Duration,
    /// The most memory for one search.
    pub search_memory: usize,
    /// The most memory for all searches together.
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
        let mebibytes = |share: usize, most: usize| (share >> 20).clamp(1, most) << 20;
        let total_search_memory = mebibytes(memory / 8 * 3, 4 * (DEFAULT_SEARCH_MEMORY >> 20));
        Self {
            // The largest board is a 4096x4096 jelly of ten-digit numbers: 176 MiB as text.
            max_message: mebibytes(memory / 32, 192),
            max_instances: 1 << 16,
            max_id_bytes: 256,
            max_streams: (memory / 8 / (3 << 20)).clamp(8, 1024),
            max_connections: (memory / 4 / (2 << 20)).clamp(8, 4096),
            max_queued: mebibytes(memory / 16, 512),
            stall_time: Duration::from_secs(300),
            instance_time: Duration::from_secs(60),
            search_memory: DEFAULT_SEARCH_MEMORY.min(total_search_memory),
            total_search_memory,
        }
    }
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
