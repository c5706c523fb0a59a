//! Grades a claimed answer or route against the fewest steps.

pub(crate) mod claim;
mod grader;
#[cfg(test)]
mod tests;
mod verdict;

pub use grader::Grader;
pub use verdict::{Grade, Verdict};
