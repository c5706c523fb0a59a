//! The arguments that name a program and its limits, for `test`, `stress` and `grade`.

use super::args::{mebibytes, positive_seconds};
use crate::exit::{Fatal, Outcome};
use crate::program::{Language, Origin, Program, Source};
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
    /// Run a source in this folder with all your rights, and not confined
    #[arg(long)]
    trust: bool,
}

impl LimitArgs {
    pub fn program(&self, origin: Origin, judge: Judge) -> Program {
        let usual = Program::new(origin, judge);
        let (time, memory) = (self.time.unwrap_or(usual.time), self.memory.unwrap_or(usual.memory));
        Program { time, memory, is_trusted: self.trust, ..usual }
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
            None => {
                return Err(Fatal::bad(format!(
                    "no program: name a source file ({}), or a command after --",
                    Language::extensions()
                )));
            }
        };
        Ok(self.limits.program(origin, judge))
    }
}

#[derive(Args)]
pub struct OneProgram {
    /// A source file in C, C++, Java, Kotlin, Python, JavaScript, Rust or Go
    #[arg(conflicts_with = "command")]
    source: Option<PathBuf>,
    #[command(flatten)]
    args: ProgramArgs,
}

impl OneProgram {
    pub fn program(&self, judge: Judge) -> Outcome<Program> {
        self.args.program(judge, self.source.as_ref())
    }
}
