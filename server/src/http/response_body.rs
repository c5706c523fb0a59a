//! Follows a response until its last byte has been written to the socket.
//!
//! hyper drops a response's body as soon as its bytes are buffered, long before flow control lets
//! them out. So it is each chunk of bytes that keeps itself counted and keeps the call open.

use super::record::CallRecord;
use crate::engine::limits::ServerLimits;
use crate::engine::quota::BytePermit;
use bytes::{Buf, Bytes};
use futures_util::FutureExt;
use futures_util::task::AtomicWaker;
use hyper::body::{Body, Frame, SizeHint};
use parking_lot::Mutex;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;
use tokio::time::{Instant, sleep};
use tokio_util::task::TaskTracker;

/// With more than this unsent, hyper gets no further chunk and no trailers. The stream then stays
/// open, so that it can still be reset.
const MAX_UNSENT: usize = 16 << 10;

tokio::task_local! {
    static DELIVERY: Arc<Delivery>;
}

/// How far one response is in being sent.
#[derive(Default)]
struct Delivery {
    state: Mutex<DeliveryState>,
    body: AtomicWaker,
}

#[derive(Default)]
struct DeliveryState {
    unsent: usize,
    last_progress: Option<Instant>,
    is_abandoned: bool,
}

impl Delivery {
    fn add(&self, bytes: usize) {
        let mut state = self.state.lock();
        state.unsent += bytes;
        state.last_progress = Some(Instant::now());
    }

    fn remove(&self, bytes: usize) {
        let mut state = self.state.lock();
        state.unsent -= bytes;
        state.last_progress = (state.unsent > 0).then(Instant::now);
        if state.unsent <= MAX_UNSENT {
            drop(state);
            self.body.wake();
        }
    }

    /// Completes once bytes have waited for `patience` with none of them sent.
    async fn stalled(&self, patience: Duration) {
        let mut waited = Duration::ZERO;
        while waited < patience {
            sleep(patience - waited).await;
            waited = self.state.lock().last_progress.map_or(Duration::ZERO, |time| time.elapsed());
        }
        self.state.lock().is_abandoned = true;
    }
}

/// Runs hyper's task for each call, and resets a call whose response nobody reads.
#[derive(Clone)]
pub struct CallExecutor {
    tasks: TaskTracker,
    patience: Duration,
}

impl CallExecutor {
    pub fn new(tasks: TaskTracker, limits: &ServerLimits) -> Self {
        // After one stall time a stream gets a status, which this leaves time to read.
        Self { tasks, patience: (2 * limits.stall_time).max(Duration::from_secs(1)) }
    }

    /// Runs the task that sends a response, unless that response stalls.
    pub fn watch<F: Future>(&self, task: F) -> impl Future<Output = Option<F::Output>> + use<F> {
        let (delivery, patience) = (Arc::<Delivery>::default(), self.patience);
        DELIVERY.scope(delivery.clone(), async move {
            let mut task = pin!(task);
            tokio::select! {
                biased;
                output = &mut task => Some(output),
                // If hyper polls the body, that gives the reason. Otherwise the drop resets the call.
                () = delivery.stalled(patience) => task.now_or_never(),
            }
        })
    }
}

impl<F: Future<Output = ()> + Send + 'static> hyper::rt::Executor<F> for CallExecutor {
    fn execute(&self, call: F) {
        self.tasks.spawn(self.watch(call));
    }
}

pub struct ResponseBody {
    messages: tonic::body::Body,
    record: Arc<CallRecord>,
    delivery: Arc<Delivery>,
}

impl ResponseBody {
    pub(super) fn new(messages: tonic::body::Body, record: Arc<CallRecord>) -> Self {
        Self { messages, record, delivery: DELIVERY.try_with(Arc::clone).unwrap_or_default() }
    }

    fn chunk(&self, bytes: Bytes) -> Chunk {
        let (record, delivery) = (self.record.clone(), self.delivery.clone());
        delivery.add(bytes.len());
        record.peer.activity.lock().response_bytes += bytes.len();
        Chunk { _permit: record.quota.count(bytes.len()), bytes, record, delivery }
    }
}

impl Body for ResponseBody {
    type Data = Chunk;
    type Error = h2::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Chunk>, h2::Error>>> {
        self.delivery.body.register(context.waker());
        match *self.delivery.state.lock() {
            // gRPC clients read this reason as RESOURCE_EXHAUSTED.
            DeliveryState { is_abandoned: true, .. } => {
                return Poll::Ready(Some(Err(h2::Reason::ENHANCE_YOUR_CALM.into())));
            }
            DeliveryState { unsent, .. } if unsent > MAX_UNSENT => return Poll::Pending,
            _ => {}
        }
        let frame = ready!(Pin::new(&mut self.messages).poll_frame(context));
        Poll::Ready(frame.map(|frame| {
            Ok(frame.map_err(|_| h2::Reason::INTERNAL_ERROR)?.map_data(|bytes| self.chunk(bytes)))
        }))
    }

    fn size_hint(&self) -> SizeHint {
        self.messages.size_hint()
    }

    fn is_end_stream(&self) -> bool {
        self.messages.is_end_stream()
    }
}

/// Bytes of a response that are on their way to the socket.
pub struct Chunk {
    bytes: Bytes,
    _permit: BytePermit,
    record: Arc<CallRecord>,
    delivery: Arc<Delivery>,
}

impl Buf for Chunk {
    fn remaining(&self) -> usize {
        self.bytes.len()
    }

    fn chunk(&self) -> &[u8] {
        &self.bytes
    }

    fn advance(&mut self, count: usize) {
        self.bytes.advance(count);
        self.delivery.remove(count);
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        if !self.bytes.is_empty() {
            self.record.note_undelivered(self.delivery.state.lock().is_abandoned);
        }
    }
}
