//! Source files as their authors wrote them, built once in a temporary folder.

mod build;
mod javascript;
mod jvm;
mod languages;
mod native;
mod python;
mod scan;
mod tools;

pub use build::Built;
pub use languages::Language;
pub use tools::locate;
