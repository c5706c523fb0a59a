//! Source files as their authors wrote them, built once in a temporary folder.

mod build;
mod compile;
mod files;
mod javascript;
mod jvm;
mod languages;
mod native;
mod python;
mod scan;
mod tools;

pub use build::{Built, STACK, Settings};
pub use compile::{build, has_sanitizers};
pub use files::{Source, SourceFile};
pub use languages::{Kind, Language};
pub use scan::Code;
