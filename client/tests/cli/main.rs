//! The `puzzle` command, run as a real process, alone and with real daemons.

mod check;
mod faults;
mod generate;
mod manual;
mod programs;
mod public_cases;
mod solve;
mod stress;
mod support;
