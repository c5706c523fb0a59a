//! The one connection to a daemon that all calls of a client share, so that it sees one caller.

use super::transport::Transport;
use crate::v1::solver_service_client::SolverServiceClient;
use parking_lot::Mutex;
use std::time::Instant;
use tonic::codegen::http::HeaderValue;
use tonic::transport::{Channel, Endpoint};

const LARGEST_RESPONSE: usize = 256 << 20;

/// The generated client, which makes single attempts.
pub(super) type Stub = SolverServiceClient<Transport>;

#[derive(Debug)]
pub(super) struct Connection {
    pub(super) address: String,
    /// When a call last failed, unless the daemon has answered since.
    pub(super) failed_at: Mutex<Option<Instant>>,
    endpoint: Endpoint,
    authorization: Option<HeaderValue>,
    /// The channel, and its generation: how many came before it.
    current: Mutex<(Channel, u64)>,
}

impl Connection {
    /// Connects on first use, and again whenever the connection ends.
    pub(super) fn new(
        address: &str,
        endpoint: Endpoint,
        authorization: Option<HeaderValue>,
    ) -> Self {
        let current = Mutex::new((endpoint.connect_lazy(), 0));
        Self { address: address.into(), failed_at: None.into(), endpoint, authorization, current }
    }

    pub(super) fn is_plain_tcp(&self) -> bool {
        !self.address.starts_with("unix:") && self.endpoint.uri().scheme_str() == Some("http")
    }

    /// A stub, and the generation of its channel.
    pub(super) fn stub(&self) -> (Stub, u64) {
        let (channel, generation) = self.current.lock().clone();
        let transport = Transport { channel, authorization: self.authorization.clone() };
        (Stub::new(transport).max_decoding_message_size(LARGEST_RESPONSE), generation)
    }

    /// Moves later calls to a new connection, unless another call has already left this
    /// generation. Calls that are open on the old one go on.
    pub(super) fn replace(&self, generation: u64) {
        let mut current = self.current.lock();
        if current.1 == generation {
            *current = (self.endpoint.connect_lazy(), generation + 1);
        }
    }
}
