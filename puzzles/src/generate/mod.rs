//! Makes legal boards, aimed at what programs get wrong.

pub(crate) mod climb;
mod request;
pub(crate) mod seen;
mod set;
mod suite;
pub(crate) mod target;
#[cfg(test)]
mod tests;
mod trials;
mod variations;

pub use request::Request;
pub use set::Generator;
pub use trials::Trials;
