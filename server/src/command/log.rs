//! The log on standard error. A thread of its own writes it, and lines that it cannot write in time
//! are dropped, so a reader that stops cannot stop the daemon.

use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::time::Duration;
use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

/// So many lines may wait to be written.
const BUFFERED_LINES: usize = 8192;
/// How long the last lines may take at exit.
const FLUSH_TIME: Duration = Duration::from_secs(2);

pub struct Log {
    writer: WorkerGuard,
    pub dropped: ErrorCounter,
}

impl Log {
    pub fn start(is_json: bool) -> Self {
        let (lines, writer) = NonBlockingBuilder::default()
            .lossy(true)
            .buffered_lines_limit(BUFFERED_LINES)
            .thread_name("log")
            .finish(io::stderr());
        let dropped = lines.error_counter();
        let filter =
            EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
        let has_colour = io::stderr().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && (cfg!(unix) || std::env::var_os("WT_SESSION").is_some());
        let logger = tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_writer(lines)
            .with_target(false)
            .with_ansi(has_colour)
            .log_internal_errors(false);
        // This fails only if the host program has a log of its own, which then gets the lines.
        _ = if is_json {
            logger.json().with_span_list(false).try_init()
        } else {
            logger.try_init()
        };
        // The default hook writes to standard error itself, and could block a worker.
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
        Self { writer, dropped }
    }

    /// Writes the lines that wait, unless nobody reads them.
    pub fn flush(self) {
        // The guard itself prints when the log is stuck, which may block on the same pipe.
        let (done, is_done) = mpsc::channel::<()>();
        _ = std::thread::Builder::new().spawn(move || drop((self.writer, done)));
        _ = is_done.recv_timeout(FLUSH_TIME);
    }
}

/// Reports why the daemon cannot start, even if the log is turned off.
pub fn fatal(message: &str) {
    if tracing::enabled!(tracing::Level::ERROR) {
        tracing::error!("{message}");
    } else {
        eprintln!("puzzled: {message}");
    }
}
