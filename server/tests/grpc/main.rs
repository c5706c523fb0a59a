//! The daemon as a real process, on real sockets.

mod connections;
#[cfg(unix)]
mod draining;
mod fairness;
mod generating;
mod limits;
mod operating;
mod other_callers;
mod playing;
mod protocol;
mod raw;
#[cfg(unix)]
mod restarting;
mod solving;
mod support;
mod web;
