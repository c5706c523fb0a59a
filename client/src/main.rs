//! `puzzle`: input, a backend (embedded or remote), output, and the commands that join them.
#![forbid(unsafe_code)]

mod backend;
mod cli;
mod commands;
mod exit;
mod input;
mod interrupt;
mod output;
mod program;

use clap::Parser;
use cli::{Cli, Command};

fn main() {
    let Cli { command, common } = Cli::parse();
    let outcome = interrupt::listen().and_then(|()| match command {
        Command::Solve(args) => commands::solve::run(&args, &common),
        Command::Show(args) => commands::show::run(&args, &common),
        Command::Check(args) => commands::check::run(&args, &common),
        Command::Test(args) => commands::test::run(&args, &common),
        Command::Stress(args) => commands::stress::run(&args, &common),
        Command::Generate(args) => commands::generate::run(&args, &common),
        Command::Completions { shell } => output::print(cli::completions(shell)),
    });
    exit::finish(outcome)
}
