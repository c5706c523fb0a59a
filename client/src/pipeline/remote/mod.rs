//! Solving on a daemon, which needs the `grpc` feature.

#[cfg(feature = "grpc")]
mod grpc;
mod options;
#[cfg(not(feature = "grpc"))]
mod without_grpc;

#[cfg(feature = "grpc")]
pub use grpc::Remote;
pub use options::RemoteOptions;
#[cfg(not(feature = "grpc"))]
pub use without_grpc::Remote;
