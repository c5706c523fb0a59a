//! Turns inputs into ordered results, in this process or on a daemon.

mod backend;
mod cases;
mod remote;
mod solved;

pub use backend::{Backend, SolverHandle};
pub use cases::{Case, Event, Pipeline, Refused};
pub use remote::RemoteOptions;
pub use solved::Solved;
