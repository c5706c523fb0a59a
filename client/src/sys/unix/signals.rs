//! Signals, which a thread of their own handles. One that was ignored at start-up stays ignored.

use super::{process, usage};
use crate::exit::Exit;
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGXFSZ};
use signal_hook::iterator::{Handle, Signals};
use signal_hook::low_level::{self, emulate_default_handler};
use std::io::{self, IsTerminal};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

static LISTENER: OnceLock<Handle> = OnceLock::new();
/// The latest request to end, or 0. The handler itself sets it, so that it is seen before whatever
/// else the signal caused, such as the end of a pipe.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

fn received() -> i32 {
    RECEIVED.load(Ordering::SeqCst) as i32
}

pub fn is_pending() -> bool {
    received() != 0
}

/// Calls `on_signal` for Ctrl-C.
pub fn listen(on_signal: fn()) -> io::Result<()> {
    // With a handler, a write past the file size limit is an error like any other.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let mut signals = Signals::new::<_, i32>([])?;
    LISTENER.get_or_init(|| signals.handle());
    add(&[SIGINT])?;
    let listener = move || {
        for signal in signals.forever() {
            match signal {
                SIGTSTP => process::with_children_stopped(|| _ = emulate_default_handler(SIGTSTP)),
                _ => on_signal(),
            }
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(listener).map(drop)
}

pub fn include_termination() -> io::Result<()> {
    add(&[SIGTERM, SIGHUP, SIGQUIT, SIGTSTP])
}

fn add(signals: &[i32]) -> io::Result<()> {
    let Some(listener) = LISTENER.get() else { return Ok(()) };
    let ignored =
        usage::own_status("SigIgn:").and_then(|mask| u128::from_str_radix(&mask, 16).ok());
    let is_ignored = |signal: i32| match ignored {
        Some(mask) => mask >> (signal - 1) & 1 == 1,
        None => is_ignored_by_a_child(signal),
    };
    for &signal in signals.iter().filter(|&&signal| !is_ignored(signal)) {
        // Handlers run in this order, so the listener finds the signal noted.
        if signal != SIGTSTP {
            signal_hook::flag::register_usize(signal, RECEIVED.clone(), signal as usize)?;
        }
        listener.add_signal(signal)?;
    }
    Ok(())
}

/// Without `/proc`, safe code cannot ask how a signal is handled. But a child inherits an ignored
/// signal, and then survives it. Only the two that `nohup` and `&` ignore are worth a child.
fn is_ignored_by_a_child(signal: i32) -> bool {
    let script = match signal {
        SIGHUP => "kill -s HUP $$",
        SIGINT => "kill -s INT $$",
        _ => return false,
    };
    Command::new("/bin/sh").args(["-c", script]).status().is_ok_and(|status| status.success())
}

/// After Ctrl-C on a terminal, dies of it, since a shell stops its script only then.
pub fn pass_on() {
    let has_terminal =
        || io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    if received() == SIGINT && has_terminal() {
        _ = emulate_default_handler(SIGINT);
    }
}

pub fn exit_now() -> ! {
    match received() {
        SIGINT => pass_on(),
        signal => _ = emulate_default_handler(signal),
    }
    low_level::exit(Exit::Interrupted as i32)
}
