//! Follows a response until its last byte has been written to the socket.
//!
//! hyper drops a response's body as soon as its bytes are buffered, long before flow control lets
//! them out. So it is each chunk of bytes that keeps itself counted and keeps the call open.

use super::record::CallRecord;
use crate::engine::quota::Permit;
use crate::status::unread;
use bytes::{Buf, Bytes};
use futures_util::FutureExt;
use hyper::body::{Body, Frame, SizeHint};
use parking_lot::Mutex;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};
use tokio_util::task::TaskTracker;

/// With more than this unsent, hyper gets no further chunk and no trailers. The stream then stays
/// open, so that it can still be reset.
const MAX_UNSENT: usize = 16 << 10;

tokio::task_local! {
    static DELIVERY: Arc<Mutex<Delivery>>;
}

/// How far one response is in being sent.
#[derive(Default)]
struct Delivery {
    unsent: usize,
    /// Since when the unsent bytes have waited with none of them sent.
    waiting_since: Option<Instant>,
    is_abandoned: bool,
    /// Wakes a body that waits for fewer bytes to be unsent.
    waker: Option<Waker>,
}

/// Runs hyper's task for each call, and resets a call whose response nobody reads.
#[derive(Clone)]
pub struct CallExecutor {
    /// The task of every connection and every call. The drain waits for these.
    pub tasks: TaskTracker,
    pub stall_time: Duration,
}

impl CallExecutor {
    /// Runs the task that sends a response, unless that response stalls.
    pub fn watch<F: Future>(&self, task: F) -> impl Future<Output = Option<F::Output>> + use<F> {
        // After one stall time a stream gets a status, which this leaves time to read.
        let patience = (2 * self.stall_time).max(Duration::from_secs(1));
        let delivery = Arc::<Mutex<Delivery>>::default();
        DELIVERY.scope(delivery.clone(), async move {
            let (mut task, mut waited) = (pin!(task), Duration::ZERO);
            while waited < patience {
                if let Ok(output) = tokio::time::timeout(patience - waited, &mut task).await {
                    return Some(output);
                }
                waited = delivery.lock().waiting_since.map_or(Duration::ZERO, |it| it.elapsed());
            }
            delivery.lock().is_abandoned = true;
            // If hyper polls the body, that gives the reason. Otherwise the drop resets the call.
            task.now_or_never()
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
    delivery: Arc<Mutex<Delivery>>,
}

impl ResponseBody {
    pub(super) fn new(messages: tonic::body::Body, record: Arc<CallRecord>) -> Self {
        Self { messages, record, delivery: DELIVERY.try_with(Arc::clone).unwrap_or_default() }
    }

    fn chunk(&self, bytes: Bytes) -> Chunk {
        self.record.peer.activity.lock().response_bytes += bytes.len();
        let mut state = self.delivery.lock();
        (state.unsent, state.waiting_since) = (state.unsent + bytes.len(), Some(Instant::now()));
        let (record, delivery) = (self.record.clone(), self.delivery.clone());
        Chunk { _permit: record.call.quota.count(bytes.len()), bytes, record, delivery }
    }
}

impl Body for ResponseBody {
    type Data = Chunk;
    type Error = h2::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Chunk>, h2::Error>>> {
        let mut delivery = self.delivery.lock();
        if delivery.is_abandoned {
            // gRPC clients read this reason as RESOURCE_EXHAUSTED.
            return Poll::Ready(Some(Err(h2::Reason::ENHANCE_YOUR_CALM.into())));
        } else if delivery.unsent > MAX_UNSENT {
            delivery.waker = Some(context.waker().clone());
            return Poll::Pending;
        }
        drop(delivery);
        let frame = Pin::new(&mut self.messages).poll_frame(context);
        let frame = frame.map_err(|_| h2::Reason::INTERNAL_ERROR.into());
        frame.map_ok(|frame| frame.map_data(|bytes| self.chunk(bytes)))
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
    _permit: Permit,
    record: Arc<CallRecord>,
    delivery: Arc<Mutex<Delivery>>,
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
        let Delivery { unsent, waiting_since, waker, .. } = &mut *self.delivery.lock();
        *unsent -= count;
        *waiting_since = (*unsent > 0).then(Instant::now);
        waker.take_if(|_| *unsent <= MAX_UNSENT).into_iter().for_each(Waker::wake);
    }
}

impl Drop for Chunk {
    /// A call whose response was not sent in full did not end well, whatever its status was to be.
    fn drop(&mut self) {
        if !self.bytes.is_empty() {
            let is_abandoned = self.delivery.lock().is_abandoned;
            self.record.end(if is_abandoned { unread() } else { self.record.cut_off() });
        }
    }
}
