//! How far the daemon is in shutting down: serving, draining, or stopped.

use tokio_util::sync::CancellationToken;

#[derive(Clone, Default)]
pub struct Shutdown {
    draining: CancellationToken,
    stopped: CancellationToken,
}

impl Shutdown {
    /// From now on no connection is accepted, and open calls may finish.
    pub fn drain(&self) {
        self.draining.cancel();
    }

    /// From now on every call is ended.
    pub fn stop(&self) {
        self.draining.cancel();
        self.stopped.cancel();
    }

    pub fn is_draining(&self) -> bool {
        self.draining.is_cancelled()
    }

    pub fn has_stopped(&self) -> bool {
        self.stopped.is_cancelled()
    }

    pub async fn draining(&self) {
        self.draining.cancelled().await;
    }

    pub async fn stopped(&self) {
        self.stopped.cancelled().await;
    }
}
