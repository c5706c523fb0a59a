//! The arguments that name a program and its limits, for `test`, `stress` and `grade`.

use super::args::{mebibytes, positive_seconds};
use crate::exit::{Fatal, Outcome};
use crate::program::{Origin, Program, Source};
use clap::Args;
use puzzled_puzzles::Judge;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct LimitArgs {
    /// The time for one run [default: for a source, its judge's; otherwise 10]
    #[arg(short, long, value_name = "SECONDS", value_parser = positive_seconds)]
    time: Option<Duration>,
    /// The resident memory for one run [default: for a source, its judge's; otherwise 1024]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    memory: Option<usize>,
    /// Do not confine a source: it runs in the current folder, with all your rights
    #[arg(long)]
    trust: bool,
}

impl LimitArgs {
    /// A source gets its judge's limits, with the allowance for its language.
    pub fn program(&self, origin: Origin, judge: Judge) -> Program {
        let (mut time, mut memory) = (self.time, self.memory);
        if let Origin::Source(Source { language, .. }) = &origin {
            time = time.or(judge.time_limit().map(|limit| language.allowed_time(limit)));
            memory = memory.or(judge.memory_limit().map(|limit| language.allowed_memory(limit)));
        }
        let (time, memory) = (time.unwrap_or(Duration::from_secs(10)), memory.unwrap_or(1 << 30));
        Program { origin, time, memory, is_trusted: self.trust }
    }
}

#[derive(Args)]
pub struct ProgramArgs {
    #[command(flatten)]
    pub limits: LimitArgs,
    /// A program and its arguments, in place of a source
    #[arg(last = true, value_name = "PROGRAM")]
    pub command: Vec<OsString>,
}

impl ProgramArgs {
    /// The program after `--` or, with none, the source.
    pub fn program(&self, judge: Judge, source: Option<&PathBuf>) -> Outcome<Program> {
        let origin = match source {
            _ if !self.command.is_empty() => Origin::command(&self.command)?,
            Some(path) => Origin::Source(Source::read(path)?),
            None => return Err(Fatal::bad("no program: name a source, or a command after --")),
        };
        Ok(self.limits.program(origin, judge))
    }
}
