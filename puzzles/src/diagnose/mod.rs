//! Says why a program fails, from what it does on boards that are chosen to test each explanation.
//!
//! A wrong diagnosis is worse than none, so a mistake is named only if it predicts every run, after
//! boards that would show the program to be anything else.

mod cost;
mod diagnoser;
mod evidence;
mod finding;
mod pattern;
mod rule;

pub use diagnoser::{Diagnoser, size_in_words};
pub use finding::{Behaviour, Diagnosis, DiagnosisKind};
