//! The arguments that name a program, for `test` and `stress`.

use super::args::{mebibytes, positive_seconds};
use crate::exit::{Fatal, Outcome};
use crate::program::{Language, Origin, Program};
use clap::Args;
use puzzled_puzzles::Judge;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct ProgramArgs {
    /// The wall-clock time for one run [default: for a source, its judge's; otherwise 10]
    #[arg(short, long, value_name = "SECONDS", value_parser = positive_seconds)]
    pub time: Option<Duration>,
    /// The resident memory for one run
    #[arg(long, value_name = "MIB", default_value = "1024", value_parser = mebibytes)]
    pub memory: usize,
    /// A program and its arguments, in place of a source
    #[arg(last = true, value_name = "PROGRAM")]
    pub command: Vec<OsString>,
}

impl ProgramArgs {
    /// The program after `--` or, with none, one for each source. There is at least one.
    pub fn programs(&self, judge: Judge, sources: Vec<Origin>) -> Outcome<Vec<Program>> {
        let origins =
            if self.command.is_empty() { sources } else { vec![Origin::command(&self.command)] };
        if origins.is_empty() {
            return Err(Fatal::bad(format!(
                "no program: name a source file ({}), or a command after --",
                Language::extensions()
            )));
        }
        let program = |origin| Program::new(origin, judge, self.time, self.memory);
        Ok(origins.into_iter().map(program).collect())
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
        let sources = self.source.iter().filter_map(|path| Origin::source(path)).collect();
        Ok(self.args.programs(judge, sources)?.swap_remove(0))
    }
}
