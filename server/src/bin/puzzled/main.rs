//! `puzzled`: the flags, the log and the signals around the library's server.
#![forbid(unsafe_code)]

mod flags;
mod log;
mod sys;

use anyhow::{Context, Result};
use clap::Parser;
use flags::Flags;
use log::Log;
use puzzled::{Listener, Server, Tls, Token};
use std::process::ExitCode;
use tokio::net::TcpListener;

/// The system's allocator gives the buffer of each large message back at once, and then spends
/// longer on page faults than the solvers do on the boards.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let flags = Flags::parse();
    let log = Log::start(flags.log_format);
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(run(flags, &log));
        runtime.shutdown_background();
        outcome
    });
    if let Err(error) = &outcome {
        log::fatal(&format!("{error:#}"));
    }
    log.flush();
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::from(2) }
}

async fn run(flags: Flags, log: &Log) -> Result<()> {
    let shutdown = sys::shutdown_signal().context("cannot listen for signals")?;
    let mut server = Server::new()
        .with_limits(flags.limits.into())
        .with_drain_time(flags.drain_time.0)
        .with_dropped_log_lines(log.dropped_lines());
    if let Some(workers) = flags.workers() {
        server = server.with_workers(workers);
    }
    if let Some(path) = &flags.token_file {
        server = server.with_token(Token::read(path)?);
    }
    if let (Some(chain), Some(key)) = (&flags.tls_cert, &flags.tls_key) {
        server = server.with_tls(Tls::from_pem_files(chain, key)?);
    }
    let listener = Listener::bind(&flags.listen).await;
    let listener = listener.with_context(|| format!("cannot listen on {}", flags.listen))?;
    if let Some(address) = &flags.metrics {
        let listener = TcpListener::bind(address).await;
        server = server
            .with_metrics(listener.with_context(|| format!("cannot serve metrics on {address}"))?);
    }
    server.serve(listener, shutdown).await;
    Ok(())
}
