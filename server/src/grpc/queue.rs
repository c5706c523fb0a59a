//! Counts the request bytes that the daemon holds, in all and for each connection.

use crate::config::Limits;
use prometheus_client::metrics::gauge::Gauge;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use tonic::Status;

/// One connection's view of the queue.
pub struct Share {
    total: Gauge,
    own: AtomicUsize,
    total_limit: usize,
    own_limit: usize,
    /// A request up to this size gets in even when the queue is full, so that no flood shuts out
    /// small calls. HTTP/2 bounds how many a connection has open.
    always_admitted: usize,
}

impl Share {
    pub fn new(total: Gauge, limits: &Limits) -> Arc<Self> {
        let total_limit = limits.max_queued;
        let own_limit = (total_limit / 2).max(2 * limits.max_message);
        Arc::new(Self {
            total,
            own: AtomicUsize::new(0),
            total_limit,
            own_limit,
            always_admitted: 16 << 10,
        })
    }

    /// Whether streams may read ahead of what they have solved.
    pub fn has_room(&self) -> bool {
        (self.total.get() as usize) < self.total_limit / 4
    }

    pub fn ticket(self: &Arc<Self>) -> Ticket {
        Ticket { share: self.clone(), bytes: 0 }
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
        if self.bytes > share.always_admitted
            && (total > share.total_limit || own > share.own_limit)
        {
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
