//! The `puzzle` command, run as a real process, alone and with real daemons.

mod callers;
mod check;
mod diagnosis;
mod faults;
mod generate;
mod manual;
#[cfg(target_os = "linux")]
mod memory;
mod programs;
mod public_cases;
mod show;
mod solve;
mod stress;
mod support;
mod suspects;
mod test_sets;
