//! One connection, from its handshake to its close.

use super::listener::{Accepted, Socket};
use super::tls::Tls;
use crate::http::middleware::{Middleware, STREAM_WINDOW};
use crate::http::peers::Peer;
use crate::http::response_body::CallExecutor;
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::io;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::time::{sleep, timeout};
use tracing::debug;

/// What every HTTP/2 client sends first.
const PREFACE: &[u8; 24] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
/// The time for TLS and the preface together, since hyper's pings start only after them. Over
/// HTTP/1, also the time for the headers of each request.
const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
const CALLS_PER_CONNECTION: u32 = 256;
const MAX_FRAME: u32 = 256 << 10;
/// h2 ends a connection after so many resets of calls that it has not yet handed over, or that it
/// has itself refused. Its own limits are low enough for honest callers to reach them.
const MAX_RESETS: usize = 1 << 14;
/// A connection that was asked to leave, and has no call, is closed after this long.
const IDLE_WHILE_DRAINING: Duration = Duration::from_secs(1);
/// Responses up to this size in all fit a peer's receive buffer, so they have reached it.
const SURELY_RECEIVED: usize = 64 << 10;
/// How long the last statuses may take to leave, once the drain time is over.
const FLUSH_TIME: Duration = Duration::from_secs(1);

/// What all connections share.
pub struct Connections {
    pub middleware: Arc<Middleware>,
    pub tls: Option<Tls>,
    pub executor: CallExecutor,
}

impl Connections {
    pub fn spawn(self: &Arc<Self>, (stream, address): Accepted) {
        let (this, engine) = (self.clone(), self.middleware.engine.clone());
        let peer = self.middleware.peers.lock().add(&engine, address);
        self.executor.tasks.spawn(async move {
            engine.metrics.open_connections.inc();
            tokio::select! {
                outcome = this.serve(stream, &peer) => if let Err(error) = outcome {
                    debug!(peer = peer.address, "the connection failed: {error:?}");
                },
                () = peer.evicted.cancelled() => {}
                () = idle_while_leaving(&peer) => {}
                () = async { engine.stopped.cancelled().await; sleep(FLUSH_TIME).await } => {}
            }
            this.middleware.peers.lock().remove(&peer);
            engine.metrics.open_connections.dec();
        });
    }

    /// The stream, and its first bytes: HTTP/2's whole preface, or enough to rule that out.
    async fn handshake(&self, mut stream: Socket) -> io::Result<(Socket, Vec<u8>)> {
        if let Some(tls) = &self.tls {
            stream = Box::new(tls.acceptor().accept(stream).await?);
        }
        let mut start = Vec::with_capacity(PREFACE.len());
        while start.len() < PREFACE.len() && PREFACE.starts_with(&start) {
            if stream.read_buf(&mut start).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        // A reply to TLS in plain text would only hide the cause from the caller.
        let is_http = start[0].is_ascii_alphabetic();
        if is_http { Ok((stream, start)) } else { Err(io::Error::other("it does not speak HTTP")) }
    }

    async fn serve(&self, stream: Socket, peer: &Arc<Peer>) -> io::Result<()> {
        let (stream, start) = timeout(HANDSHAKE_TIME, self.handshake(stream)).await??;
        let (reader, writer) = tokio::io::split(stream);
        let mut stream = tokio::io::join(start.chain(reader), writer);
        let service = service_fn(|request| self.middleware.clone().handle(peer.clone(), request));
        let socket = TokioIo::new(&mut stream);
        let outcome = if start.starts_with(PREFACE) {
            let connection = http2_builder(self.executor.clone()).serve_connection(socket, service);
            until_closed(connection, peer, |it| it.graceful_shutdown()).await
        } else {
            let mut builder = http1::Builder::new();
            builder.timer(TokioTimer::new()).header_read_timeout(HANDSHAKE_TIME);
            let connection = builder.serve_connection(socket, service);
            // Over HTTP/1, the connection's task is also the task of its calls.
            let task = until_closed(connection, peer, |it| it.graceful_shutdown());
            self.executor.watch(task).await.ok_or(io::ErrorKind::TimedOut)?
        };
        outcome.map_err(io::Error::other)?;
        // A closed socket would answer the peer's next frame with a reset, and that discards what
        // the peer has not yet read. So the peer closes first.
        _ = stream.shutdown().await;
        let patience = if peer.leaving.is_cancelled() { Duration::MAX } else { HANDSHAKE_TIME };
        timeout(patience, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await?.map(drop)
    }
}

/// GOAWAY moves clients to another daemon. Calls that cross it are served.
///
/// grpcio can send a new call just behind its reply to GOAWAY's ping. h2 0.4.21 rightly ignores that
/// call, but takes its WINDOW_UPDATE for a PROTOCOL_ERROR, and ends the connection's open calls.
async fn until_closed<C: Future>(
    connection: C,
    peer: &Peer,
    go_away: fn(Pin<&mut C>),
) -> C::Output {
    let mut connection = pin!(connection);
    tokio::select! {
        outcome = &mut connection => return outcome,
        () = peer.leaving.cancelled() => go_away(connection.as_mut()),
    }
    connection.await
}

fn http2_builder(executor: CallExecutor) -> http2::Builder<CallExecutor> {
    let mut builder = http2::Builder::new(executor);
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
async fn idle_while_leaving(peer: &Peer) {
    peer.leaving.cancelled().await;
    loop {
        sleep(IDLE_WHILE_DRAINING).await;
        let activity = peer.activity.lock();
        if activity.open_calls == 0
            && activity.last_call_end.is_none_or(|end| end.elapsed() >= IDLE_WHILE_DRAINING)
            && activity.response_bytes <= SURELY_RECEIVED
        {
            return;
        }
    }
}
