//! Ctrl-C. It ends the process at once, except while something must be put in order first.

use crate::exit::{Exit, Fatal, Outcome};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
use signal_hook::flag;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

static IS_PENDING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static MAY_EXIT: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
static DEFERRALS: Mutex<usize> = Mutex::new(0);

pub fn listen() -> Outcome {
    let register = || -> std::io::Result<()> {
        flag::register_conditional_shutdown(SIGINT, Exit::Interrupted as i32, MAY_EXIT.clone())?;
        flag::register(SIGINT, IS_PENDING.clone())?;
        // With a handler, a write past the file size limit is an error like any other.
        flag::register(SIGXFSZ, Arc::default()).map(drop)
    };
    register().map_err(|error| Fatal::bad(format!("cannot listen for signals: {error}")))
}

/// Treats the other requests to end like Ctrl-C, so that no program is left running.
pub fn include_termination() -> Outcome {
    [SIGTERM, SIGHUP, SIGQUIT]
        .into_iter()
        .try_for_each(|signal| {
            flag::register_conditional_default(signal, MAY_EXIT.clone())?;
            flag::register(signal, IS_PENDING.clone()).map(drop)
        })
        .map_err(|error| Fatal::bad(format!("cannot listen for signals: {error}")))
}

pub fn is_pending() -> bool {
    IS_PENDING.load(SeqCst)
}

/// Fails if Ctrl-C was pressed while it was deferred.
pub fn check() -> Outcome {
    if is_pending() { Err(Fatal::Quiet) } else { Ok(()) }
}

/// While one of these lives, Ctrl-C is only noted.
pub struct Deferral(());

pub fn defer() -> Deferral {
    count_deferrals(1);
    Deferral(())
}

impl Drop for Deferral {
    fn drop(&mut self) {
        count_deferrals(-1);
    }
}

fn count_deferrals(change: isize) {
    let mut count = DEFERRALS.lock().unwrap_or_else(PoisonError::into_inner);
    *count = count.saturating_add_signed(change);
    MAY_EXIT.store(*count == 0, SeqCst);
}
