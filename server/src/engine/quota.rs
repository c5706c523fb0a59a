//! Counts the bytes that are held for callers: by the daemon, by each connection and by each call.

use super::state::Engine;
use crate::status::queue_full;
use bytes::Bytes;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tonic::Status;

/// A connection may hold this much even when the queue is full, so that small calls always get in.
const CONNECTION_RESERVE: usize = 256 << 10;

/// What a call may do, by how many eighths of the queue may be full for it.
#[derive(Clone, Copy)]
pub enum Room {
    ToReadAhead = 2,
    /// To start a job while it has another, or has results to send.
    ToWorkAhead = 6,
    ForRequest = 7,
    ForResult = 8,
}

/// One call's share of the queue.
pub struct Quota {
    pub engine: Arc<Engine>,
    pub connection_bytes: Arc<AtomicUsize>,
    pub call_bytes: AtomicUsize,
}

impl Quota {
    /// Counts bytes that cannot be refused.
    pub fn count(self: &Arc<Self>, bytes: usize) -> Permit {
        self.counters().iter().for_each(|held| _ = held.fetch_add(bytes, Relaxed));
        Permit { quota: self.clone(), bytes }
    }

    /// Counts bytes if the call may keep them. One that has the daemon to itself always may, as
    /// trying again could not help it.
    pub fn hold(self: &Arc<Self>, bytes: usize, room: Room) -> Result<Permit, Status> {
        let permit = self.count(bytes);
        let [call, connection, daemon] = self.counters().map(|held| held.load(Relaxed));
        let fits = self.has(room) || connection <= CONNECTION_RESERVE || call == daemon;
        if fits { Ok(permit) } else { Err(queue_full()) }
    }

    /// The same for a result, which then stays counted until it is dropped.
    pub fn hold_result(self: &Arc<Self>, mut bytes: Vec<u8>) -> Result<Bytes, Status> {
        if bytes.capacity() > 2 * bytes.len() {
            bytes.shrink_to_fit();
        }
        Ok(self.hold(bytes.capacity(), Room::ForResult)?.attach(bytes))
    }

    /// Whether both the daemon and the connection have this room.
    pub fn has(&self, room: Room) -> bool {
        let (all, message) = (self.engine.limits.max_queued, self.engine.limits.max_message);
        let own = (all / 2).max(message.saturating_add(message / 3));
        self.engine.queued_bytes.load(Relaxed) <= all / 8 * room as usize
            && self.connection_bytes.load(Relaxed) <= own / 8 * room as usize
    }

    fn counters(&self) -> [&AtomicUsize; 3] {
        [&self.call_bytes, &self.connection_bytes, &self.engine.queued_bytes]
    }
}

/// Bytes that stay counted until this is dropped.
pub struct Permit {
    quota: Arc<Quota>,
    bytes: usize,
}

impl Permit {
    /// Counts a request that has grown to `total` bytes.
    pub fn admit(&mut self, total: usize) -> Result<(), Status> {
        if total > self.quota.engine.limits.max_queued {
            return Err(Status::resource_exhausted(
                "this request alone is more than may be queued",
            ));
        }
        let mut more = self.quota.hold(total.saturating_sub(self.bytes), Room::ForRequest)?;
        self.bytes += std::mem::take(&mut more.bytes);
        Ok(())
    }

    /// The same bytes, which keep this permit until their last slice is dropped.
    pub fn attach(self, bytes: Vec<u8>) -> Bytes {
        Bytes::from_owner(Counted { bytes, _permit: self })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.quota.counters().iter().for_each(|held| _ = held.fetch_sub(self.bytes, Relaxed));
    }
}

struct Counted {
    bytes: Vec<u8>,
    _permit: Permit,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::limits::ServerLimits;
    use crate::metrics::Metrics;

    const MIB: usize = 1 << 20;

    fn engine() -> Arc<Engine> {
        let limits = ServerLimits { max_queued: 16 * MIB, max_message: MIB, ..Default::default() };
        Engine::new(1, limits, Metrics::new(None))
    }

    fn call(engine: &Arc<Engine>, connection: &Arc<AtomicUsize>) -> Arc<Quota> {
        let (engine, connection_bytes) = (engine.clone(), connection.clone());
        Arc::new(Quota { engine, connection_bytes, call_bytes: 0.into() })
    }

    fn admit(call: &Arc<Quota>, bytes: usize) -> Result<Permit, String> {
        let mut permit = call.count(0);
        permit.admit(bytes).map(|()| permit).map_err(|status| status.message().into())
    }

    #[test]
    fn a_connection_gets_half_and_results_get_the_last_eighth() {
        let (engine, connection) = (engine(), Arc::default());
        let requests: Vec<_> =
            (0..9).map_while(|_| admit(&call(&engine, &connection), MIB).ok()).collect();
        assert_eq!(requests.len(), 7);
        let results = call(&engine, &connection).hold(MIB, Room::ForResult).unwrap();
        let refusal = call(&engine, &connection).hold(1, Room::ForResult).err().unwrap();
        assert_eq!(refusal.message(), queue_full().message());
        assert!(admit(&call(&engine, &Arc::default()), MIB).is_ok());
        drop((requests, results));
        assert_eq!(engine.queued_bytes.load(Relaxed), 0);
    }

    #[test]
    fn small_calls_get_into_a_full_queue_and_a_lone_call_is_never_told_to_retry() {
        let engine = engine();
        let lone = call(&engine, &Arc::default());
        assert!(admit(&lone, 17 * MIB).err().unwrap().contains("alone"));
        let _held = (admit(&lone, 16 * MIB).unwrap(), lone.hold(MIB, Room::ForResult).unwrap());
        let other = call(&engine, &Arc::default());
        assert!(admit(&other, CONNECTION_RESERVE).is_ok());
        assert_eq!(admit(&other, CONNECTION_RESERVE + 1).err().unwrap(), queue_full().message());
    }
}
