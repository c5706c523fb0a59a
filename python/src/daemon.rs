//! The library's retrying client, for threads that block.

use crate::chunks::{Watch, interruptible};
use crate::outcome::value_error;
use puzzled_puzzles::Supervisor;
use puzzled_puzzles::internal::MayContinue;
use puzzled_wire::client::ErrorKind::{AddressWithoutTls, BadAddress, BadAuthority, BadToken};
use puzzled_wire::client::{Client, Error, ErrorKind};
use pyo3::exceptions::{PyConnectionError, PyInterruptedError, PyPermissionError};
use pyo3::prelude::*;
use std::sync::Arc;
use std::time::Duration;
use tokio::runtime::{Builder, Runtime};

const POLL_INTERVAL: Duration = Duration::from_millis(10);

#[pyclass(frozen)]
pub struct Daemon {
    pub client: Client,
    runtime: Arc<Runtime>,
    /// The process that has the runtime's thread.
    #[pyo3(get)]
    process: u32,
}

#[pymethods]
impl Daemon {
    #[new]
    fn new(
        py: Python,
        address: &str,
        token: &str,
        ca: Option<&[u8]>,
        retry: f64,
    ) -> PyResult<Self> {
        let retry_time = Duration::try_from_secs_f64(retry).map_err(value_error)?;
        let mut builder = Client::builder(address).token(token).retry_time(retry_time);
        if let Some(pem) = ca {
            builder = builder.ca_certificate(pem);
        }
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let client = interruptible(py, |go_on| wait(&runtime, builder.connect(), go_on))??;
        Ok(Self { client, runtime: runtime.into(), process: std::process::id() })
    }
}

impl Daemon {
    pub fn wait<T>(&self, call: impl Future<Output = Reply<T>>, watch: &Watch) -> PyResult<T> {
        wait(&self.runtime, call, &mut || watch.may_continue(false))
    }
}

impl Drop for Daemon {
    /// After a fork, closing anything would wait for a thread that is not there, or break the
    /// parent's connection.
    fn drop(&mut self) {
        if self.process != std::process::id() {
            std::mem::forget((self.client.clone(), self.runtime.clone()));
        }
    }
}

type Reply<T> = Result<T, Error>;

/// A call that is told to stop is dropped, which cancels its work on the daemon.
fn wait<T>(
    runtime: &Runtime,
    call: impl Future<Output = Reply<T>>,
    may_continue: &mut MayContinue,
) -> PyResult<T> {
    let mut call = std::pin::pin!(call);
    while may_continue() {
        let attempt = async { tokio::time::timeout(POLL_INTERVAL, &mut call).await };
        let Ok(reply) = runtime.block_on(attempt) else { continue };
        return reply.map_err(|error| match error.kind() {
            AddressWithoutTls | BadAddress | BadAuthority | BadToken => value_error(error),
            ErrorKind::TokenRejected => PyPermissionError::new_err(error.to_string()),
            _ => PyConnectionError::new_err(error.to_string()),
        });
    }
    Err(PyInterruptedError::new_err("the call was stopped"))
}
