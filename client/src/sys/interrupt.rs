//! Ctrl-C. It ends the process at once, except while something must be put in order first.

use super::platform::signals;
use crate::exit::{Fatal, Outcome};
use parking_lot::Mutex;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tempfile::TempDir;

pub use signals::{is_pending, pass_on};

#[derive(Default)]
struct State {
    deferrals: usize,
    has_handled_signal: bool,
    /// Whether a signal arrived during a deferral that ended before the signal was handled.
    has_deferred_signal: bool,
    scratch_folders: Vec<PathBuf>,
}

static STATE: LazyLock<Mutex<State>> = LazyLock::new(Mutex::default);

fn on_signal() {
    let mut state = STATE.lock();
    state.has_handled_signal = true;
    let was_deferred = std::mem::take(&mut state.has_deferred_signal);
    if state.deferrals == 0 && !was_deferred {
        for folder in &state.scratch_folders {
            _ = std::fs::remove_dir_all(folder);
        }
        signals::exit_now();
    }
}

fn cannot_listen(error: io::Error) -> Fatal {
    Fatal::bad(format!("cannot listen for signals: {error}"))
}

pub fn listen() -> Outcome {
    signals::listen(on_signal).map_err(cannot_listen)
}

/// Treats the other requests to end like Ctrl-C, so that no program is left running, and makes
/// Ctrl-Z stop the programs along with this process.
pub fn include_termination() -> Outcome {
    signals::include_termination().map_err(cannot_listen)
}

/// Fails if Ctrl-C was pressed while it was deferred.
pub fn check() -> Outcome {
    if is_pending() { Err(Fatal::Quiet) } else { Ok(()) }
}

/// While one of these lives, Ctrl-C is only noted.
pub struct Deferral(());

pub fn defer() -> Deferral {
    STATE.lock().deferrals += 1;
    Deferral(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        let mut state = STATE.lock();
        state.deferrals -= 1;
        state.has_deferred_signal = is_pending() && !state.has_handled_signal;
    }
}

/// A temporary folder that is removed when it is dropped, and on Ctrl-C.
pub struct ScratchFolder(TempDir);

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        let mut state = STATE.lock();
        let folder = tempfile::Builder::new().prefix("puzzle-").tempdir()?;
        state.scratch_folders.push(folder.path().into());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(self.path());
        STATE.lock().scratch_folders.retain(|folder| folder != self.path());
    }
}
