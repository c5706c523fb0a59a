//! The one connection that all calls of a client share, so that the daemon sees one caller.

use super::transport::Transport;
use crate::v1::solver_service_client::SolverServiceClient;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tonic::codegen::http::HeaderValue;
use tonic::transport::{Channel, Endpoint};

const LARGEST_RESPONSE: usize = 256 << 20;

/// The generated client, which makes single attempts.
pub(super) type Stub = SolverServiceClient<Transport>;

#[derive(Debug)]
pub(super) struct Connection {
    pub(super) address: String,
    pub(super) retry_time: Duration,
    endpoint: Endpoint,
    authorization: Option<HeaderValue>,
    current: Mutex<Current>,
}

#[derive(Debug)]
struct Current {
    /// How many channels came before this one.
    generation: u64,
    channel: Channel,
}

impl Connection {
    /// Connects on first use, and again whenever the connection ends.
    pub(super) fn new(
        address: String,
        endpoint: Endpoint,
        authorization: Option<HeaderValue>,
        retry_time: Duration,
    ) -> Self {
        let current = Mutex::new(Current { generation: 0, channel: endpoint.connect_lazy() });
        Self { address, retry_time, endpoint, authorization, current }
    }

    pub(super) fn is_plain_tcp(&self) -> bool {
        !self.address.starts_with("unix:") && self.endpoint.uri().scheme_str() == Some("http")
    }

    /// A stub, and the generation of its channel.
    pub(super) fn stub(&self) -> (Stub, u64) {
        let current = self.current();
        let transport = Transport {
            channel: current.channel.clone(),
            authorization: self.authorization.clone(),
        };
        (Stub::new(transport).max_decoding_message_size(LARGEST_RESPONSE), current.generation)
    }

    /// Moves later calls to a new connection, unless another call has already left this
    /// generation. Calls that are open on the old one go on.
    pub(super) fn replace(&self, generation: u64) {
        let mut current = self.current();
        if current.generation == generation {
            *current =
                Current { generation: generation + 1, channel: self.endpoint.connect_lazy() };
        }
    }

    fn current(&self) -> MutexGuard<'_, Current> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
