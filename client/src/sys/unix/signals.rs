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

/// A request to end.
#[derive(Clone, Copy)]
pub struct Signal(i32);

static LISTENER: OnceLock<Handle> = OnceLock::new();
/// Set by the handler itself, so that it is seen before whatever else the signal caused, such as
/// the end of a pipe.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// The latest request to end.
pub fn received() -> Option<Signal> {
    Some(Signal(RECEIVED.load(Ordering::SeqCst) as i32)).filter(|signal| signal.0 != 0)
}

/// Calls `on_signal` for Ctrl-C.
pub fn listen(on_signal: fn(Signal)) -> io::Result<()> {
    // With a handler, a write past the file size limit is an error like any other.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    let mut signals = Signals::new::<_, i32>([])?;
    LISTENER.get_or_init(|| signals.handle());
    add(&[SIGINT])?;
    let listener = move || {
        for signal in signals.forever() {
            if signal == SIGTSTP {
                process::with_children_stopped(|| _ = emulate_default_handler(SIGTSTP));
            } else {
                on_signal(Signal(signal));
            }
        }
    };
    std::thread::Builder::new().name("signals".into()).spawn(listener).map(drop)
}

pub fn include_termination() -> io::Result<()> {
    add(&[SIGTERM, SIGHUP, SIGQUIT])
}

pub fn include_suspension() -> io::Result<()> {
    add(&[SIGTSTP])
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
        listener.add_signal(signal)?;
        if signal != SIGTSTP {
            signal_hook::flag::register_usize(signal, RECEIVED.clone(), signal as usize)?;
        }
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

/// A shell stops its script only if the command died of Ctrl-C, so on a terminal this does.
pub fn pass_on(Signal(signal): Signal) {
    let has_terminal =
        io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
    if signal == SIGINT && has_terminal {
        _ = emulate_default_handler(SIGINT);
    }
}

pub fn exit_now(signal: Signal) -> ! {
    if signal.0 == SIGINT {
        pass_on(signal);
    } else {
        _ = emulate_default_handler(signal.0);
    }
    low_level::exit(Exit::Interrupted as i32)
}
