//! Builds and runs other people's programs, and judges what they print.

mod capture;
mod hackerrank;
mod launch;
mod parallel;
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

pub use parallel::in_parallel;
pub use runner::Runner;
pub use source::{Code, Kind, Language, Source, SourceFile};
pub use submission::{Origin, Program};
pub use symptoms::Suspect;
pub use trial::{SPACING, Trial};
pub use verdict::{Judged, Verdict};
