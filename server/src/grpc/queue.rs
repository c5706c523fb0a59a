//! Counts the streams and the request bytes that the daemon holds.

use crate::config::Limits;
use crate::metrics::Metrics;
use prometheus_client::metrics::gauge::Gauge;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use tonic::Status;

/// A request up to this size gets in even when the queue is full, so that no flood shuts out
/// small calls. HTTP/2 bounds how many a connection has open.
const ALWAYS_ADMITTED: usize = 16 << 10;

/// One connection's view of the queue.
pub struct Share {
    total: Gauge,
    own: AtomicUsize,
    total_limit: usize,
    own_limit: usize,
    open_streams: Gauge,
    most_streams: usize,
}

impl Share {
    pub fn new(metrics: &Metrics, limits: &Limits) -> Arc<Self> {
        let total_limit = limits.max_queued;
        let own_limit = (total_limit / 2).max(2 * limits.max_message);
        Arc::new(Self {
            total: metrics.queued_bytes.clone(),
            own: AtomicUsize::new(0),
            total_limit,
            own_limit,
            open_streams: metrics.open_streams.clone(),
            most_streams: limits.max_streams,
        })
    }

    /// Whether streams may read ahead of what they have solved.
    pub fn has_room(&self) -> bool {
        (self.total.get() as usize) < self.total_limit / 4
    }

    pub fn ticket(self: &Arc<Self>) -> Ticket {
        Ticket { share: self.clone(), bytes: 0 }
    }

    pub fn open_stream(&self) -> Result<OpenStream, Status> {
        let (others, stream) = (self.open_streams.inc(), OpenStream(self.open_streams.clone()));
        if (others as usize) < self.most_streams {
            return Ok(stream);
        }
        let most = self.most_streams;
        Err(Status::resource_exhausted(format!(
            "the limit of {most} open streams is reached; try again later"
        )))
    }
}

/// A stream that stays counted until this is dropped.
pub struct OpenStream(Gauge);

impl Drop for OpenStream {
    fn drop(&mut self) {
        self.0.dec();
    }
}

/// Bytes that stay counted until this is dropped.
pub struct Ticket {
    share: Arc<Share>,
    bytes: usize,
}

impl Ticket {
    pub fn grow(&mut self, more: usize) -> Result<(), Status> {
        let share = &self.share;
        self.bytes += more;
        let total = share.total.inc_by(more as i64) as usize + more;
        let own = share.own.fetch_add(more, Relaxed) + more;
        if self.bytes > ALWAYS_ADMITTED && (total > share.total_limit || own > share.own_limit) {
            let advice = if self.bytes > share.total_limit {
                "this request alone is past the limit"
            } else {
                "try again later"
            };
            self.clear();
            return Err(Status::resource_exhausted(format!("too many bytes are queued; {advice}")));
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.share.total.dec_by(self.bytes as i64);
        self.share.own.fetch_sub(std::mem::take(&mut self.bytes), Relaxed);
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.clear();
    }
}
