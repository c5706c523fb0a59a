//! The signals that make the daemon drain, or read its files again.

use std::io;

/// Starts to listen at once. The future completes at SIGTERM or SIGINT, and until then it calls
/// `reload` at each SIGHUP.
#[cfg(unix)]
pub fn until_shutdown(reload: impl Fn()) -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        loop {
            tokio::select! {
                _ = terminate.recv() => return,
                _ = interrupt.recv() => return,
                _ = hangup.recv() => reload(),
            }
        }
    })
}

/// Starts to listen at once. The future completes at Ctrl-C or Ctrl-Break, or when the console
/// closes or the system shuts down.
#[cfg(windows)]
pub fn until_shutdown(_reload: impl Fn()) -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    let mut interrupt = ctrl_c()?;
    let mut pause_key = ctrl_break()?;
    let mut close = ctrl_close()?;
    let mut shutdown = ctrl_shutdown()?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = pause_key.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
