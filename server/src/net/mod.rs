//! Sockets and connections.

pub(crate) mod connection;
pub(crate) mod listener;
pub(crate) mod metrics_endpoint;
pub(crate) mod tls;
