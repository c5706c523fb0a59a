//! What a reader yields.

use crate::base::text::error::ReadError;
use crate::registry::batch::Batch;

/// One thing that a [`Reader`](super::Reader) found. Items come in the order of the text.
#[derive(Debug)]
#[non_exhaustive]
pub enum Item {
    /// One or more valid instances.
    Boards(Batch),
    /// An instance that was refused.
    #[non_exhaustive]
    Invalid {
        /// Its index among the instances of its source, counted from 0.
        index: u64,
        /// The line that it starts on.
        line: u64,
        /// What is wrong with it.
        error: ReadError,
    },
    /// A fault of the source that is no one instance's, such as a wrong case count.
    Fault(ReadError),
    /// Something was skipped, which a person may want to know.
    Notice(ReadError),
}
