//! How to reach a daemon.

use std::path::PathBuf;
use std::time::Duration;

#[cfg_attr(not(feature = "grpc"), expect(dead_code, reason = "no daemon is called"))]
pub struct RemoteOptions {
    pub address: String,
    pub token_file: Option<PathBuf>,
    pub ca: Option<PathBuf>,
    pub retry_time: Duration,
}
