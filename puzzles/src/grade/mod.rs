//! Grades a claimed answer or route, or a model's reply, against the fewest steps.

pub(crate) mod claim;
mod grader;
mod reply;
mod reward;
#[cfg(test)]
mod tests;
mod verdict;

pub use grader::Grader;
pub use verdict::{Grade, Verdict};
