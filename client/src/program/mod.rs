//! Builds and runs other people's programs, and judges what they print.

mod capture;
mod hackerrank;
mod launch;
mod process;
mod runner;
mod source;
mod start;
mod submission;
mod symptoms;
mod trial;
mod verdict;
mod warm;
mod watch;

pub use runner::Runner;
pub use source::{Code, Language, Source, SourceFile, Variant};
pub use submission::{Origin, Program};
pub use symptoms::{Exhausted, Finding};
pub use trial::Trial;
pub use verdict::{Judged, Verdict};
