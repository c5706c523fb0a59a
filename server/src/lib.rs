//! The `puzzled` gRPC daemon as a library, for tests and for programs that host it themselves.
//!
//! ```
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use puzzled_wire::v1::solver_service_client::SolverServiceClient;
//! use puzzled_wire::v1::{Instance, SolveRequest};
//!
//! let listener = puzzled::Listener::bind("127.0.0.1:0").await?;
//! let address = format!("http://{}", listener.address());
//! let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
//! let daemon = tokio::spawn(puzzled::serve(listener, stopped));
//!
//! let channel = tonic::transport::Endpoint::from_shared(address)?.connect().await?;
//! let request = SolveRequest::new(Instance::snakes(100, [(2, 99)]));
//! let response = SolverServiceClient::new(channel).solve(request).await?.into_inner();
//! assert_eq!(response.result.unwrap_or_default().answer, "2");
//!
//! drop(stop);
//! daemon.await??;
//! # Ok(())
//! # }
//! ```
#![forbid(unsafe_code)]

// Each group imports only from those above it.
mod codec;
mod schema;
mod status;

mod metrics;

mod engine;

mod grpc;

mod http;

mod net;

mod server;

mod command;

pub use command::run;
pub use engine::limits::ServerLimits;
pub use http::token::Token;
pub use net::listener::Listener;
pub use net::tls::Tls;
pub use server::{Server, serve};
