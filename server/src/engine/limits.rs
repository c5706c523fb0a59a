//! What a daemon accepts and holds.

use std::time::Duration;

/// The limits of a daemon. Sizes are in bytes.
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
        Self {
            // The largest board is a 4096x4096 jelly of ten-digit numbers: 176 MiB as text.
            max_message: 192 << 20,
            max_instances: 1 << 16,
            max_id_bytes: 256,
            max_streams: 1024,
            max_connections: 4096,
            max_queued: 512 << 20,
            stall_time: Duration::from_secs(300),
            instance_time: Duration::from_secs(60),
            search_memory: puzzled_puzzles::DEFAULT_SEARCH_MEMORY,
            total_search_memory: puzzled_puzzles::DEFAULT_SEARCH_MEMORY.saturating_mul(4),
        }
    }
}
