//! Turns paths into named streams of text or of JSON records, with their answers. Nothing here
//! prints or solves.
//!
//! | Module | Decides |
//! |---|---|
//! | `listing`, `archive` | which files a folder or an archive holds |
//! | `names`, `pairing` | which of them are an input's answers |
//! | `set`, `contents` | what becomes of each file, by its name and then by its first bytes |
//! | `hints`, `judge` | an input's judge |

mod answers;
mod archive;
mod compression;
mod contents;
mod file;
mod hints;
pub mod json;
pub mod judge;
mod listing;
pub mod names;
mod opened;
mod pairing;
mod set;

pub use answers::{AnswerStream, is_answer};
pub use contents::Unread;
pub use file::Input;
pub use hints::Hints;
pub use listing::Listing;
pub use opened::Opened;
pub use set::Inputs;
