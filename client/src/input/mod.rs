//! Turns paths, archives and JSON containers into named streams of text, with their answers.
//! Nothing here prints or solves.

pub mod answers;
mod archive;
mod compression;
pub mod detect;
mod file;
mod find;
mod folder;
pub mod hints;
pub mod json;
mod names;
mod opened;
mod slice;
pub mod text;
mod tree;

pub use file::Input;
pub use find::Inputs;
#[allow(unused_imports, reason = "for `grade`")]
pub use find::Listing;
pub use names::Kind;
pub use opened::Opened;
