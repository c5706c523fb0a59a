//! How far the daemon is in shutting down.

use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub struct Shutdown {
    /// Cancelled once no connection is accepted. Open calls may still finish.
    pub draining: CancellationToken,
    /// Cancelled once every call is to be ended.
    pub stopped: CancellationToken,
}
