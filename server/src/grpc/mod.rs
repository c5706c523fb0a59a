//! The gRPC shell around the engine.

mod call;
mod gate;
mod instance;
mod pack;
mod queue;
mod record;
mod service;
mod stream;
mod token;

pub use call::Phase;
pub use gate::Gate;
pub use puzzled_wire::daemon::solver_service_server::SERVICE_NAME;
pub use token::Token;

use crate::engine::Engine;
use puzzled_wire::daemon::solver_service_server::SolverServiceServer;
use tonic::codec::CompressionEncoding::{Gzip, Zstd};
use tonic::service::Routes;
use tonic_health::pb::health_server::HealthServer;
use tonic_health::server::{HealthReporter, HealthService};

/// The solver, health checks, and both versions of reflection.
pub fn routes(engine: Engine, health: &HealthReporter) -> anyhow::Result<Routes> {
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(puzzled_wire::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let largest_message = engine.limits().max_message;
    let solver = SolverServiceServer::new(service::Service(engine))
        .max_decoding_message_size(largest_message)
        .accept_compressed(Gzip)
        .accept_compressed(Zstd)
        .send_compressed(Gzip)
        .send_compressed(Zstd);
    let health = HealthServer::new(HealthService::from_health_reporter(health.clone()))
        .accept_compressed(Gzip)
        .accept_compressed(Zstd);
    Ok(Routes::new(solver)
        .add_service(health)
        .add_service(reflection().build_v1()?)
        .add_service(reflection().build_v1alpha()?)
        .prepare())
}
