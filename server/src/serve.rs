//! The daemon's life: bind, accept connections, and drain on a signal.

use crate::config::Config;
use crate::engine::Engine;
use crate::grpc::{self, Gate, Phase};
use crate::listener::{Listener, Socket, tls_acceptor};
use crate::metrics::Metrics;
use anyhow::{Context, Result};
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_util::task::TaskTracker;
use tonic_health::ServingStatus;
use tonic_health::server::HealthReporter;
use tracing::{debug, info, warn};

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
/// How long the last bytes may take to leave, once every call has ended.
const FLUSH_TIME: Duration = Duration::from_secs(1);
const STREAMS_PER_CONNECTION: u32 = 256;
const STREAM_WINDOW: u32 = 1 << 20;

pub async fn run(config: Config) -> Result<()> {
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let token = config.token_file.as_deref().map(grpc::Token::read).transpose()?;
    let tls = config
        .tls_cert
        .as_deref()
        .zip(config.tls_key.as_deref())
        .map(|(chain, key)| tls_acceptor(chain, key))
        .transpose()?;
    let listener = Listener::bind(&config.listen)
        .await
        .with_context(|| format!("cannot listen on {}", config.listen))?;
    let metrics_listener = match &config.metrics {
        Some(address) => Some(
            TcpListener::bind(address)
                .await
                .with_context(|| format!("cannot serve metrics on {address}"))?,
        ),
        None => None,
    };

    let metrics = Arc::new(Metrics::new());
    let engine = Engine::new(config.workers(), config.limits, metrics.clone())
        .context("cannot start the workers")?;
    let health = HealthReporter::new();
    set_health(&health, ServingStatus::Serving).await;
    let has_token = token.is_some();
    let gate =
        Arc::new(Gate::new(grpc::routes(engine, &health)?, token, config.limits, metrics.clone()));

    let (address, is_public) = listener.address()?;
    info!("listening on {address}");
    if let Some(listener) = metrics_listener {
        info!("serving metrics on {}", listener.local_addr()?);
        tokio::spawn(metrics.serve(listener));
    }
    if is_public && !has_token {
        warn!(
            "listening beyond loopback with no token: anyone who can connect can use this daemon"
        );
    }

    // Connections are still accepted while draining, so that health checks get their answer.
    let connections = TaskTracker::new();
    let drain = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        info!("draining");
        set_health(&health, ServingStatus::NotServing).await;
        if timeout(config.drain_time, gate.drain()).await.is_err() {
            warn!("the drain time is over; ending the calls that are left");
        }
    };
    tokio::select! {
        () = accept_for_ever(&listener, tls, &gate, &connections) => {}
        () = drain => {}
    }
    drop(listener);
    gate.phase().stop();
    connections.close();
    _ = timeout(FLUSH_TIME, connections.wait()).await;
    info!("stopped");
    Ok(())
}

async fn set_health(health: &HealthReporter, status: ServingStatus) {
    for service in ["", grpc::SERVICE_NAME] {
        health.set_service_status(service, status).await;
    }
}

async fn accept_for_ever(
    listener: &Listener,
    tls: Option<TlsAcceptor>,
    gate: &Arc<Gate>,
    connections: &TaskTracker,
) {
    loop {
        match listener.accept().await {
            Ok((socket, peer)) => {
                let connection = serve_connection(socket, peer.clone(), tls.clone(), gate.clone());
                connections.spawn(async move {
                    if let Err(error) = connection.await {
                        debug!(peer, "the connection failed: {error:#}");
                    }
                });
            }
            Err(error) => {
                // Most likely no file descriptor is free, which only time can mend.
                warn!("cannot accept a connection: {error}");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve_connection(
    mut socket: Box<dyn Socket>,
    peer: String,
    tls: Option<TlsAcceptor>,
    gate: Arc<Gate>,
) -> Result<()> {
    if let Some(tls) = tls {
        socket = Box::new(timeout(HANDSHAKE_TIME, tls.accept(socket)).await??);
    }
    let (peer, phase): (_, Phase) = (Arc::new(gate.greet(peer)), gate.phase().clone());
    let service = service_fn(move |request| {
        let (gate, peer) = (gate.clone(), peer.clone());
        async move { Ok::<_, Infallible>(gate.handle(&peer, request).await) }
    });
    let connection = http2::Builder::new(TokioExecutor::new())
        .timer(TokioTimer::new())
        .auto_date_header(false)
        .max_concurrent_streams(STREAMS_PER_CONNECTION)
        .initial_stream_window_size(STREAM_WINDOW)
        // With room for every stream's window, one stalled stream never holds up another. The
        // allowance for tiny frames grows with it too, so a stream's window fills before that ends.
        .initial_connection_window_size(STREAMS_PER_CONNECTION * STREAM_WINDOW)
        .max_frame_size(STREAM_WINDOW)
        .keep_alive_interval(Duration::from_secs(120))
        .keep_alive_timeout(Duration::from_secs(60))
        .serve_connection(TokioIo::new(socket), service);
    let mut connection = pin!(connection);
    tokio::select! {
        outcome = &mut connection => return Ok(outcome?),
        () = phase.stopped() => connection.as_mut().graceful_shutdown(),
    }
    Ok(connection.await?)
}
