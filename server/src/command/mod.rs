//! The `puzzled` command: the flags, the log and the signals around the server.

mod flags;
mod log;
mod signals;

use crate::http::token::Token;
use crate::net::listener::Listener;
use crate::net::tls::Tls;
use crate::server::Server;
use anyhow::{Context, Result};
use clap::Parser;
use flags::Flags;
use futures_util::future::OptionFuture;
use log::Log;
use std::ffi::OsString;
use std::io;
use tokio::net::TcpListener;
use tracing::{info, warn};

/// Runs the `puzzled` command, and returns its exit code. The first argument is the program's name.
/// It takes over the process's signals, log and panic hook, and ends it at bad usage or `--help`.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let flags = Flags::parse_from(arguments);
    let log = Log::start(flags.log_format == "json");
    let outcome = tokio::runtime::Runtime::new().map_err(Into::into).and_then(|runtime| {
        let outcome = runtime.block_on(serve(flags, &log));
        runtime.shutdown_background();
        outcome
    });
    if let Err(error) = &outcome {
        log::fatal(&format!("{error:#}"));
    }
    log.flush();
    if outcome.is_ok() { 0 } else { 2 }
}

async fn serve(flags: Flags, log: &Log) -> Result<()> {
    let token = flags.token_file.as_deref().map(Token::read).transpose()?;
    let tls = read_tls(&flags).transpose()?;
    let shutdown = signals::until_shutdown(|| {
        if let (Some(token), Some(path)) = (&token, &flags.token_file) {
            log_reload("tokens", Token::read(path).map(|new| token.replace(&new)));
        }
        if let (Some(tls), Some(new)) = (&tls, read_tls(&flags)) {
            log_reload("certificate", new.map(|new| tls.replace(&new)));
        }
    });
    let shutdown = shutdown.context("cannot listen for signals")?;
    let listener = Listener::bind(&flags.listen).await;
    let listener = listener.with_context(|| format!("cannot listen on {}", flags.listen))?;
    let metrics = OptionFuture::from(flags.metrics.as_ref().map(TcpListener::bind)).await;
    let server = Server {
        workers: flags.jobs,
        limits: flags.limits,
        drain_time: Some(flags.drain_time),
        token: token.clone(),
        allows_anonymous: flags.allow_anonymous,
        origins: flags.allow_origin.clone(),
        tls: tls.clone(),
        metrics_listener: metrics.transpose().context("cannot serve metrics at that address")?,
        dropped_log_lines: Some(log.dropped.clone()),
    };
    Ok(server.serve(listener, shutdown).await?)
}

fn read_tls(flags: &Flags) -> Option<io::Result<Tls>> {
    Some(Tls::from_pem_files(flags.tls_cert.as_ref()?, flags.tls_key.as_ref()?))
}

fn log_reload(what: &str, outcome: io::Result<()>) {
    match outcome {
        Ok(()) => info!("reloaded the {what}"),
        Err(error) => warn!("keeping the old {what}: {error}"),
    }
}
