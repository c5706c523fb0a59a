//! Whole test sets: mixed folders, archives, answer layouts and JSON.

mod accounting;
mod archives;
mod auto;
mod json;
mod judges;
mod layouts;
mod packing;
mod reports;
mod writing;
