//! The command line: one module for each command, with its arguments and its wiring.

mod args;
mod check;
pub mod generate;
mod grade;
mod judge_help;
mod program;
mod show;
mod solve;
mod sources;
mod stress;
mod test;

use crate::exit::{Exit, Fatal, Outcome};
use crate::message::Message;
use crate::report::{self, Reporter};
use crate::sys::interrupt;
use args::Common;
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use puzzled_puzzles::{Judge, Kernels};
use std::ffi::OsString;

/// Solves contest search puzzles exactly, and finds the board that breaks a program.
#[derive(Parser)]
#[command(name = "puzzle", version)]
#[command(after_help = format!("{}\n{}", judge_help::table(), example("solve PUZZLE boards.in")))]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Common options")]
    common: Common,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print the judge's answer for each board
    #[command(after_help = example("solve PUZZLE boards.in --moves"))]
    Solve(solve::Solve),
    /// Draw a board and a shortest route
    #[command(after_help = example("show PUZZLE board.in --svg board.svg"))]
    Show(show::Show),
    /// Grade stored answers and routes, without running anything
    #[command(after_help = example("check tests.zip --junit report.xml"))]
    Check(check::Check),
    /// Run a program on each input and judge its output
    #[command(after_help = example("test PUZZLE test/ main.py"))]
    Test(test::Test),
    /// Mark a whole class
    #[command(after_help = example("grade PUZZLE class.zip --csv marks.csv --feedback notes/"))]
    Grade(grade::Grade),
    /// Find a small board on which a program fails, and the faulty line
    #[command(after_help = example("stress PUZZLE main.py"))]
    Stress(stress::Stress),
    /// Write legal, distinct boards
    #[command(after_help = example("generate PUZZLE -n 20 --seed 7 --unsolvable 0.25 -d test"))]
    Generate(generate::Generate),
    /// Print the completion script for a shell
    #[command(after_help = example("completions bash > ~/.local/share/bash-completion/completions/puzzle"))]
    Completions {
        /// The shell to complete in
        shell: Shell,
    },
}

/// Runs the command that `arguments` name.
pub fn run(arguments: impl IntoIterator<Item = OsString>, reporter: &Reporter) -> Outcome {
    let Cli { command, common } = Cli::parse_from(arguments);
    interrupt::listen()?;
    let kernels = Kernels::default().name();
    if std::env::var_os("PUZZLE_KERNELS").is_some_and(|name| !name.is_empty() && name != kernels) {
        let text = format!("PUZZLE_KERNELS names no set that this processor has; using {kernels}");
        reporter.say(Message::warning(text));
    }
    // A request to end must wait for a file to be whole. Commands that run programs see to that.
    let saves_files = match &command {
        Command::Solve(args) => args.write,
        Command::Show(args) => args.svg.is_some(),
        Command::Check(args) => args.junit.is_some(),
        Command::Generate(args) => args.dir.is_some(),
        _ => false,
    };
    if saves_files {
        interrupt::include_termination()?;
    }
    let gives_verdicts =
        matches!(command, Command::Check(_) | Command::Test(_) | Command::Grade(_));
    let outcome = match command {
        Command::Solve(args) => solve::run(&args, &common, reporter),
        Command::Show(args) => show::run(&args, &common, reporter),
        Command::Check(args) => check::run(&args, &common, reporter),
        Command::Test(args) => test::run(&args, &common, reporter),
        Command::Grade(args) => grade::run(&args, &common, reporter),
        Command::Stress(args) => stress::run(&args, &common, reporter),
        Command::Generate(args) => generate::run(&args, &common, reporter),
        Command::Completions { shell } => report::print(completions(shell)),
    };
    // Exit code 0 would say that the instances which were never reached had passed.
    if gives_verdicts && matches!(outcome, Err(Fatal::ClosedPipe)) {
        reporter.raise(Exit::Bad);
    }
    outcome
}

fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "puzzle", &mut script);
    script
}

fn example(arguments: &str) -> String {
    let puzzle = Judge::all().next().map_or("PUZZLE", Judge::puzzle);
    format!("Example:\n  puzzle {}", arguments.replace("PUZZLE", puzzle))
}
