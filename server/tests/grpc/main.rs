//! The daemon as a real process, on real sockets.

mod lifecycle;
mod limits;
mod solving;
mod support;
