//! Whole test sets: mixed folders, archives, answer layouts and JSON.

mod archives;
mod auto;
mod json;
mod layouts;
mod packing;
mod reports;
mod writing;
