//! Counts the streams that are open and the bytes that are held for callers.
//!
//! Bytes are counted at three levels: the daemon, the connection and the call.

use super::limits::ServerLimits;
use crate::status::{busy, queue_full};
use bytes::Bytes;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use tonic::Status;

/// A connection may hold this much even when the queue is full, so that small calls always get in.
const CONNECTION_RESERVE: usize = 256 << 10;

/// How full the queue may be, in eighths, for a call to read ahead, to work ahead, to have a request
/// admitted, and to keep a result.
const READ_AHEAD_EIGHTHS: usize = 2;
const WORK_AHEAD_EIGHTHS: usize = 6;
const REQUEST_EIGHTHS: usize = 7;
const RESULT_EIGHTHS: usize = 8;

#[derive(Debug)]
pub struct Quota {
    held: AtomicUsize,
    open_streams: AtomicUsize,
    max_held: usize,
    max_held_by_connection: usize,
    max_streams: usize,
}

impl Quota {
    pub fn new(limits: &ServerLimits) -> Arc<Self> {
        Arc::new(Self {
            held: AtomicUsize::new(0),
            open_streams: AtomicUsize::new(0),
            max_held: limits.max_queued,
            max_held_by_connection: (limits.max_queued / 2)
                .max(limits.max_message.saturating_add(limits.max_message / 3)),
            max_streams: limits.max_streams,
        })
    }

    pub fn held_bytes(&self) -> usize {
        self.held.load(Relaxed)
    }

    pub fn open_streams(&self) -> usize {
        self.open_streams.load(Relaxed)
    }

    pub fn open_stream(self: &Arc<Self>) -> Result<StreamPermit, Status> {
        let most = self.max_streams;
        let add = |open: usize| (open < most).then_some(open + 1);
        let full =
            |_| busy(format!("the limit of {most} open streams is reached; try again later"));
        self.open_streams.fetch_update(Relaxed, Relaxed, add).map_err(full)?;
        Ok(StreamPermit(self.clone()))
    }

    pub fn for_connection(self: &Arc<Self>) -> Arc<ConnectionQuota> {
        Arc::new(ConnectionQuota { daemon: self.clone(), held: AtomicUsize::new(0) })
    }
}

/// A stream that stays counted until this is dropped.
pub struct StreamPermit(Arc<Quota>);

impl Drop for StreamPermit {
    fn drop(&mut self) {
        self.0.open_streams.fetch_sub(1, Relaxed);
    }
}

#[derive(Debug)]
pub struct ConnectionQuota {
    daemon: Arc<Quota>,
    held: AtomicUsize,
}

impl ConnectionQuota {
    pub fn for_call(self: &Arc<Self>) -> Arc<CallQuota> {
        Arc::new(CallQuota { connection: self.clone(), held: AtomicUsize::new(0) })
    }
}

#[derive(Debug)]
pub struct CallQuota {
    connection: Arc<ConnectionQuota>,
    held: AtomicUsize,
}

impl CallQuota {
    /// Counts a request.
    pub fn admit(self: &Arc<Self>, bytes: usize) -> Result<BytePermit, Status> {
        let mut permit = self.count(0);
        permit.admit_more(bytes)?;
        Ok(permit)
    }

    /// Counts what was made for a request that has been admitted, such as its results.
    pub fn hold(self: &Arc<Self>, bytes: usize) -> Result<BytePermit, Status> {
        let permit = self.count(bytes);
        if self.fits(RESULT_EIGHTHS) { Ok(permit) } else { Err(queue_full()) }
    }

    /// The same for a message, which then stays counted until it is dropped.
    pub fn hold_bytes(self: &Arc<Self>, mut bytes: Vec<u8>) -> Result<Bytes, Status> {
        if bytes.capacity() > 2 * bytes.len() {
            bytes.shrink_to_fit();
        }
        Ok(self.hold(bytes.capacity())?.attach(bytes))
    }

    /// Counts bytes that cannot be refused.
    pub fn count(self: &Arc<Self>, bytes: usize) -> BytePermit {
        self.counters().iter().for_each(|held| _ = held.fetch_add(bytes, Relaxed));
        BytePermit { call: self.clone(), bytes }
    }

    /// Whether a stream may read ahead of what it has solved.
    pub fn may_read_ahead(&self) -> bool {
        self.is_within(READ_AHEAD_EIGHTHS)
    }

    /// Whether a stream may start a job while it has another, or has results to send.
    pub fn may_work_ahead(&self) -> bool {
        self.is_within(WORK_AHEAD_EIGHTHS)
    }

    /// Whether the call may keep what it holds. One that has the daemon to itself always may, as
    /// trying again could not help it.
    fn fits(&self, eighths: usize) -> bool {
        let [call, connection, daemon] = self.counters().map(|held| held.load(Relaxed));
        self.is_within(eighths) || connection <= CONNECTION_RESERVE || call == daemon
    }

    /// Whether the daemon and the connection are both within so many eighths of their limits.
    fn is_within(&self, eighths: usize) -> bool {
        let ConnectionQuota { daemon, held } = &*self.connection;
        daemon.held_bytes() <= daemon.max_held / 8 * eighths
            && held.load(Relaxed) <= daemon.max_held_by_connection / 8 * eighths
    }

    fn counters(&self) -> [&AtomicUsize; 3] {
        [&self.held, &self.connection.held, &self.connection.daemon.held]
    }
}

/// Bytes that stay counted until this is dropped.
#[derive(Debug)]
pub struct BytePermit {
    call: Arc<CallQuota>,
    bytes: usize,
}

impl BytePermit {
    /// The same bytes, which keep this permit until their last slice is dropped.
    pub fn attach(self, bytes: Vec<u8>) -> Bytes {
        Bytes::from_owner(Counted { bytes, _permit: self })
    }

    /// Counts more bytes that cannot be refused.
    pub fn count_more(&mut self, bytes: usize) {
        self.bytes += std::mem::take(&mut self.call.count(bytes).bytes);
    }

    /// Counts more of the same request. Requests leave an eighth of the queue free for results.
    pub fn admit_more(&mut self, bytes: usize) -> Result<(), Status> {
        if self.bytes + bytes > self.call.connection.daemon.max_held {
            return Err(Status::resource_exhausted(
                "this request alone is more than may be queued",
            ));
        }
        let mut more = self.call.count(bytes);
        if !self.call.fits(REQUEST_EIGHTHS) {
            return Err(queue_full());
        }
        self.bytes += std::mem::take(&mut more.bytes);
        Ok(())
    }
}

impl Drop for BytePermit {
    fn drop(&mut self) {
        self.call.counters().iter().for_each(|held| _ = held.fetch_sub(self.bytes, Relaxed));
    }
}

struct Counted {
    bytes: Vec<u8>,
    _permit: BytePermit,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: usize = 1 << 20;

    fn quota() -> Arc<Quota> {
        Quota::new(&ServerLimits { max_queued: 16 * MIB, max_message: MIB, ..Default::default() })
    }

    #[test]
    fn a_connection_gets_half_and_results_get_the_last_eighth() {
        let quota = quota();
        let connection = quota.for_connection();
        let requests: Vec<_> =
            (0..9).map_while(|_| connection.for_call().admit(MIB).ok()).collect();
        assert_eq!(requests.len(), 7);
        let results = connection.for_call().hold(MIB).unwrap();
        assert_eq!(connection.for_call().hold(1).unwrap_err().message(), queue_full().message());
        assert!(quota.for_connection().for_call().admit(MIB).is_ok());
        drop((requests, results));
        assert_eq!(quota.held_bytes(), 0);
    }

    #[test]
    fn small_calls_get_into_a_full_queue_and_a_lone_call_is_never_told_to_retry() {
        let quota = quota();
        let lone = quota.for_connection().for_call();
        assert!(lone.admit(17 * MIB).unwrap_err().message().contains("alone"));
        let _held = (lone.admit(16 * MIB).unwrap(), lone.hold(MIB).unwrap());
        let other = quota.for_connection().for_call();
        assert!(other.admit(CONNECTION_RESERVE).is_ok());
        assert_eq!(
            other.admit(CONNECTION_RESERVE + 1).unwrap_err().message(),
            queue_full().message()
        );
    }
}
