//! The one reader of text. A quick path takes cleanly typed instances in bulk; at anything else,
//! a careful one takes a line at a time and explains what it refuses.

mod builder;
mod hint;
mod lone;
mod notes;
mod reader;
mod seek;
mod slips;
mod strict;
mod walk;
mod window;

pub use builder::BatchBuilder;
pub use reader::Reader;
pub use window::Source;

use crate::base::text::error::ReadError;
use crate::registry::batch::Batch;
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;

/// One thing that a [`Reader`] found. Items come in the order of the text.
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
    /// An answer noted after an instance; see [`Reader::with_answer_notes`].
    #[non_exhaustive]
    Answer {
        /// The index of that instance.
        index: u64,
        /// The answer as written.
        answer: String,
    },
}

impl Judge {
    /// Reads a text that holds exactly one instance.
    pub fn read(self, text: &[u8]) -> Result<Instance, ReadError> {
        let mut found = None;
        for item in Reader::new(self, text) {
            match item {
                Item::Boards(batch) if found.is_none() && batch.len() == 1 => {
                    found = batch.instances().next()
                }
                Item::Boards(_) => {
                    return Err(ReadError::general("the text holds more than one instance"));
                }
                Item::Invalid { error, .. } | Item::Fault(error) => return Err(error),
                Item::Notice(_) | Item::Answer { .. } => {}
            }
        }
        found.ok_or_else(|| ReadError::general(reader::NO_INSTANCE))
    }
}
