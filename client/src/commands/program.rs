//! The arguments that name a program, for `test` and `stress`.

use super::args::{mebibytes, positive_seconds};
use crate::program::Program;
use clap::Args;
use std::ffi::OsString;
use std::time::Duration;

#[derive(Args)]
pub struct ProgramArgs {
    /// The wall-clock time for one run
    #[arg(short, long, value_name = "SECONDS", default_value = "10", value_parser = positive_seconds)]
    pub time: Duration,
    /// The resident memory for one run
    #[arg(long, value_name = "MIB", default_value = "1024", value_parser = mebibytes)]
    pub memory: usize,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    pub command: Vec<OsString>,
}

impl ProgramArgs {
    pub fn program(&self) -> Program {
        Program { time: self.time, memory: self.memory, command: self.command.clone() }
    }
}
