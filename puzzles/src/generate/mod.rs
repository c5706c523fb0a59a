//! Makes legal boards, aimed at what programs get wrong.

pub(crate) mod climb;
pub(crate) mod generated;
mod quota;
mod request;
pub(crate) mod seen;
mod set;
mod split;
mod suite;
pub(crate) mod target;
#[cfg(test)]
mod tests;
mod trials;
mod variations;

pub use generated::{Described, Generated};
pub use request::Request;
pub use set::Generator;
pub use split::Split;
pub use trials::Trials;
