//! The command line.

use clap::builder::{PossibleValue, RangedU64ValueParser, TypedValueParser};
use clap::{Arg, Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use puzzled_puzzles::Judge;
use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

/// Solves contest search puzzles exactly, and finds the board that breaks a program.
#[derive(Parser)]
#[command(name = "puzzle", version, after_help = example("solve PUZZLE boards.in"))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten, next_help_heading = "Common options")]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the judge's answer for each board
    #[command(after_help = example("solve PUZZLE boards.in --moves"))]
    Solve(Solve),
    /// Draw a board and a shortest route
    #[command(after_help = example("show PUZZLE board.in --svg board.svg"))]
    Show(Show),
    /// Grade stored answers and routes, without running anything
    #[command(after_help = example("check PUZZLE test/ --strict"))]
    Check(Check),
    /// Run a program on each input and judge its output
    #[command(after_help = example("test PUZZLE test/ -t 2 -- python3 main.py"))]
    Test(Test),
    /// Look for a small board on which a program fails
    #[command(after_help = example("stress PUZZLE -- python3 main.py"))]
    Stress(Stress),
    /// Write legal, distinct boards
    #[command(after_help = example("generate PUZZLE -n 20 --seed 7 --unsolvable 0.25 -d test"))]
    Generate(Generate),
    /// Print the completion script for a shell
    #[command(after_help = example("completions bash > ~/.local/share/bash-completion/completions/puzzle"))]
    Completions {
        /// The shell to complete in
        shell: Shell,
    },
}

#[derive(Args)]
pub struct Common {
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Threads to solve on, calls in flight to a daemon, or programs to run at once
    #[arg(short, long, global = true, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    pub jobs: Option<usize>,
    /// The memory that one search may take
    #[arg(long, global = true, value_name = "MIB", default_value = "1024", value_parser = mebibytes)]
    pub search_memory: usize,
    /// Solve on a daemon: HOST:PORT, https://HOST:PORT or unix:PATH
    #[arg(long, global = true, env = "PUZZLE_SERVER", value_name = "ADDRESS")]
    pub server: Option<String>,
    /// The file with the daemon's token; without it, the token is taken from PUZZLE_TOKEN
    #[arg(long, global = true, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// Use TLS, and trust this certificate authority (PEM)
    #[arg(long, global = true, value_name = "FILE")]
    pub ca: Option<PathBuf>,
    /// How long to keep trying a daemon that does not answer
    #[arg(long, global = true, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub retry_time: Duration,
}

#[derive(Args)]
pub struct Puzzle {
    /// The puzzle, or one judge's version of it
    #[arg(value_name = "PUZZLE", value_parser = JudgeParser)]
    pub judge: Judge,
}

#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// Files and folders; none, or -, is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Add a line with one shortest route after each solved board
    #[arg(long)]
    pub moves: bool,
    /// Also save each file's answers as NAME.out
    #[arg(long)]
    pub write: bool,
    /// Overwrite a NAME.out that holds something else
    #[arg(long, requires = "write")]
    pub force: bool,
}

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// The file with the board; none, or -, is standard input
    pub path: Option<PathBuf>,
    /// Also save the picture as SVG
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// Inputs with their answers, or JSON lines; none, or -, is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Also hold inputs to the judge's limits and exact layout; answers become optional
    #[arg(long)]
    pub strict: bool,
}

#[derive(Args)]
pub struct Program {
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

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// Files and folders of inputs; - is standard input
    #[arg(value_name = "PATH", default_value = "test")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub program: Program,
}

#[derive(Args)]
pub struct Stress {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// The number of boards to try
    #[arg(short = 'n', long, default_value = "1000")]
    pub count: NonZeroUsize,
    /// The seed of the boards [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Where to save a board that the program fails on
    #[arg(short, long, default_value = "test")]
    pub dir: PathBuf,
    /// The time to spend on making that board smaller
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub shrink_time: Duration,
    #[command(flatten)]
    pub program: Program,
}

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// The number of boards
    #[arg(short = 'n', long, default_value = "1")]
    pub count: u64,
    /// The seed of the boards [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// The size of every board
    #[arg(long, value_name = "ROWSxCOLS|max", value_parser = size)]
    pub size: Option<Size>,
    /// The fewest moves of every solvable board, both ends included
    #[arg(long, value_name = "MIN..MAX", value_parser = steps)]
    pub steps: Option<RangeInclusive<u32>>,
    /// The share of unsolvable boards, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub unsolvable: Option<f64>,
    /// Save NAME.in and NAME.out pairs in this folder
    #[arg(short, long)]
    pub dir: Option<PathBuf>,
}

#[derive(Clone, Copy)]
pub enum Size {
    Largest,
    Exactly(usize, usize),
}

impl Common {
    pub fn threads(&self) -> usize {
        self.jobs
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }
}

pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "puzzle", &mut script);
    script
}

fn example(arguments: &str) -> String {
    let puzzle = Judge::all().next().map_or("PUZZLE", Judge::puzzle);
    format!("Example:\n  puzzle {}", arguments.replace("PUZZLE", puzzle))
}

#[derive(Clone)]
struct JudgeParser;

impl TypedValueParser for JudgeParser {
    type Value = Judge;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Judge, clap::Error> {
        str::parse::<Judge>.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Judge::names().map(PossibleValue::new)))
    }
}

fn mebibytes(text: &str) -> Result<usize, &'static str> {
    let mebibytes = text.parse::<NonZeroUsize>().ok();
    mebibytes
        .and_then(|count| count.get().checked_mul(1 << 20))
        .ok_or("expected a whole number of MiB, 1 or more")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds")
}

fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    seconds(text).ok().filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0")
}

fn size(text: &str) -> Result<Size, &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match (rows.trim().parse(), columns.trim().parse()) {
        (Ok(rows), Ok(columns)) => Ok(Size::Exactly(rows, columns)),
        _ if text.eq_ignore_ascii_case("max") => Ok(Size::Largest),
        _ => Err("expected a size such as 5x8, or max"),
    }
}

fn steps(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open: u32| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let ends = end(least, 0)
        .zip(end(most.trim_start_matches('='), u32::MAX))
        .filter(|(least, most)| least <= most);
    ends.map(|(least, most)| least..=most)
        .ok_or("expected a range such as 3..10, with its smaller end first")
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.strip_suffix('%').map_or_else(
        || text.parse(),
        |percent| percent.parse().map(|percent: f64| percent / 100.0),
    );
    share
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1, such as 0.25")
}
