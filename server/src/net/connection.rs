//! One connection, from its handshake to its close.

use super::listener::{Accepted, Stream};
use super::tls::Tls;
use crate::grpc::middleware::{Middleware, Peer, STREAM_WINDOW};
use crate::grpc::response_body::CallExecutor;
use crate::metrics::Metrics;
use crate::shutdown::Shutdown;
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::convert::Infallible;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use tokio_util::task::TaskTracker;

/// What every HTTP/2 client sends first.
const PREFACE: &[u8; 24] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
/// The time for TLS and the preface together. hyper's pings start only after them.
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
const CALLS_PER_CONNECTION: u32 = 256;
const MAX_FRAME: u32 = 256 << 10;
/// h2 ends a connection after so many resets of calls that it has not yet handed over, or that it
/// has itself refused. Its own limits are low enough for honest callers to reach them.
const MAX_RESETS: usize = 1 << 14;
/// While the daemon drains, a connection with no call is closed after this long.
const IDLE_WHILE_DRAINING: Duration = Duration::from_secs(1);
/// Responses up to this size in all fit a peer's receive buffer, so they have reached it.
const SURELY_RECEIVED: u64 = 64 << 10;
/// How long the last statuses may take to leave, once the drain time is over.
const FLUSH_TIME: Duration = Duration::from_secs(1);

/// What all connections share.
pub struct Connections {
    pub middleware: Middleware,
    pub tls: Option<Tls>,
    pub metrics: Arc<Metrics>,
    pub shutdown: Shutdown,
    /// The task of every connection and every call. The drain waits for these.
    pub tasks: TaskTracker,
    pub stall_time: Duration,
}

impl Connections {
    /// A message on `close` ends the connection, unless its handshake has finished.
    pub async fn serve(
        self: &Arc<Self>,
        accepted: Accepted,
        close: oneshot::Receiver<()>,
    ) -> io::Result<()> {
        let stream = tokio::select! {
            biased;
            stream = timeout(HANDSHAKE_TIME, self.handshake(accepted.stream)) => stream??,
            Ok(()) = close => return Err(io::Error::other("closed to admit another")),
            () = async { self.shutdown.draining().await; sleep(IDLE_WHILE_DRAINING).await } => {
                return Ok(());
            }
        };
        let peer = Arc::new(self.middleware.new_peer(accepted.peer));
        tokio::select! {
            outcome = self.serve_http2(stream, &peer) => outcome,
            () = self.idle_while_draining(&peer) => Ok(()),
            () = async { self.shutdown.stopped().await; sleep(FLUSH_TIME).await } => Ok(()),
        }
    }

    async fn handshake(&self, mut stream: Box<dyn Stream>) -> io::Result<Box<dyn Stream>> {
        if let Some(tls) = &self.tls {
            stream = Box::new(tls.0.accept(stream).await?);
        }
        for expected in PREFACE.chunks(PREFACE.len() / 2) {
            let mut found = [0; PREFACE.len() / 2];
            stream.read_exact(&mut found).await?;
            if found != expected {
                return Err(io::Error::other("the peer does not speak HTTP/2"));
            }
        }
        Ok(stream)
    }

    async fn serve_http2(
        self: &Arc<Self>,
        stream: Box<dyn Stream>,
        peer: &Arc<Peer>,
    ) -> io::Result<()> {
        let (reader, writer) = tokio::io::split(stream);
        let mut stream = tokio::io::join(PREFACE.chain(reader), writer);
        let service = service_fn(|request| {
            let connections = self.clone();
            let peer = peer.clone();
            async move { Ok::<_, Infallible>(connections.middleware.handle(&peer, request).await) }
        });
        {
            let mut connection =
                pin!(self.http2().serve_connection(TokioIo::new(&mut stream), service));
            tokio::select! {
                outcome = &mut connection => return outcome.map_err(io::Error::other),
                // GOAWAY moves clients to another daemon. Calls that cross it are still served.
                () = self.shutdown.draining() => connection.as_mut().graceful_shutdown(),
            }
            connection.await.map_err(io::Error::other)?;
        }
        // A closed socket would answer the peer's next frame with a reset, and that discards what
        // the peer has not yet read. So the peer closes first.
        _ = stream.shutdown().await;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await?;
        Ok(())
    }

    fn http2(&self) -> http2::Builder<CallExecutor> {
        let mut builder =
            http2::Builder::new(CallExecutor::new(self.tasks.clone(), self.stall_time));
        builder
            .timer(TokioTimer::new())
            .auto_date_header(false)
            .max_concurrent_streams(CALLS_PER_CONNECTION)
            .max_pending_accept_reset_streams(MAX_RESETS)
            .max_local_error_reset_streams(MAX_RESETS)
            .initial_stream_window_size(STREAM_WINDOW)
            // With room for every stream's window, one stalled stream never holds up another. The
            // allowance for tiny frames grows with it too, so a stream's window fills before that ends.
            .initial_connection_window_size(CALLS_PER_CONNECTION * STREAM_WINDOW)
            .max_frame_size(MAX_FRAME)
            .keep_alive_interval(Duration::from_secs(120))
            .keep_alive_timeout(Duration::from_secs(60));
        builder
    }

    /// Completes when a peer that ignores GOAWAY can be dropped without loss. One that may still be
    /// reading gets the whole drain time.
    async fn idle_while_draining(&self, peer: &Peer) {
        self.shutdown.draining().await;
        loop {
            let before = peer.calls_if_idle();
            sleep(IDLE_WHILE_DRAINING).await;
            let was_idle = before.is_some() && peer.calls_if_idle() == before;
            if was_idle && peer.response_bytes() <= SURELY_RECEIVED {
                return;
            }
        }
    }
}
