//! `puzzle generate`.

use super::args::{Common, Puzzle, new_seed};
use crate::exit::Outcome;
use crate::message::Message;
use crate::report::{Progress, Reporter, coverage, create_folder, print, print_json, save_case};
use crate::sys::interrupt;
use crate::wording::counted;
use clap::Args;
use puzzled_puzzles::internal::board_id;
use puzzled_puzzles::{Described, Generated, Generator, Judge, Request, Split};
use serde::Serialize;
use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// A board of a generated set, as `generate --json` writes it.
#[derive(Serialize)]
pub struct Row {
    id: String,
    puzzle: &'static str,
    judge: &'static str,
    input: String,
    answer: Cow<'static, str>,
    steps: Option<u32>,
    moves: Option<String>,
    seed: u64,
    index: u64,
    generator: u32,
    split: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<&'static str>,
}

impl Row {
    /// The row of a board that was generated for `judge` from `seed`.
    pub fn new(judge: Judge, seed: u64, generated: &Generated, described: Described) -> Self {
        let Described { id, input, solution, .. } = described;
        Self {
            id,
            puzzle: judge.puzzle(),
            judge: judge.name(),
            input,
            answer: judge.answer(solution.steps),
            steps: solution.steps,
            moves: solution.route.map(|route| route.to_string()),
            seed,
            index: generated.index,
            generator: Generator::VERSION,
            split: Split::of(&generated.board).name(),
            group: generated.group,
        }
    }
}

#[derive(Args)]
pub struct Generate {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// The number of boards [default: 1, or 30 for a suite]
    #[arg(short = 'n', long)]
    pub count: Option<u64>,
    /// The seed of the boards [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// The size of every board, which may be larger than the judge allows
    #[arg(long, value_name = "ROWSxCOLS|max", value_parser = size)]
    pub size: Option<Size>,
    /// The fewest moves of every solvable board, both ends included
    #[arg(long, value_name = "MIN..MAX", value_parser = range)]
    pub steps: Option<RangeInclusive<u32>>,
    /// Monkey's K, or a range for it
    #[arg(long, value_name = "K|MIN..MAX", value_parser = range, hide_short_help = true)]
    pub jumps: Option<RangeInclusive<u32>>,
    /// Only boards of this part of a dataset; the two never overlap
    #[arg(long, value_name = "train|test")]
    pub split: Option<Split>,
    /// The share of unsolvable boards, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = share)]
    pub unsolvable: Option<f64>,
    /// Spread the solvable boards evenly over the range of --steps
    #[arg(long, requires = "steps", hide_short_help = true)]
    pub even: bool,
    /// Make a test set for the judge, aimed at its limits and at known mistakes
    #[arg(long, conflicts_with_all = ["size", "steps", "jumps", "split", "unsolvable"])]
    pub suite: bool,
    /// Save NAME.in and NAME.out pairs in this folder
    #[arg(short, long)]
    pub dir: Option<PathBuf>,
    /// Save each group of a suite in a folder of its own, as `grade --tests` takes them
    #[arg(long, requires_all = ["suite", "dir"], hide_short_help = true)]
    pub by_group: bool,
}

/// Rows and columns, or none for the judge's largest.
type Size = Option<(usize, usize)>;

impl Generate {
    fn request(&self, seed: u64, threads: usize) -> Request {
        let mut request = Request::new(self.count, seed);
        request.size = self.size.flatten();
        request.largest_size = self.size == Some(None);
        request.steps = self.steps.clone();
        request.jumps = self.jumps.clone();
        request.unsolvable = self.unsolvable;
        request.split = self.split;
        request.even = self.even;
        request.suite = self.suite;
        request.threads = threads;
        request
    }

    fn save(&self, folder: &Path, generated: &Generated) -> Outcome {
        let judge = self.puzzle.judge;
        let folder = folder.join(generated.group.filter(|_| self.by_group).unwrap_or_default());
        create_folder(&folder)?;
        let (input, output) = generated.input_and_output()?;
        let name = format!("{judge}-{:04}-{}", generated.index, board_id(judge, &input));
        save_case(&folder, &name, &input, &output).map(drop)
    }
}

pub fn run(args: &Generate, common: &Common, reporter: &Reporter) -> Outcome {
    let judge = args.puzzle.judge;
    let seed = args.seed.unwrap_or_else(new_seed);
    let mut generator = Generator::new(judge, args.request(seed, common.threads()))?;
    let note = |text: String| reporter.say(Message::note(text));
    if args.seed.is_none() {
        note(format!("seed {seed}"));
    }
    if generator.is_past_limits() {
        note(format!("these boards may be past the limits of judge {judge}"));
    }
    args.dir.as_deref().map_or(Ok(()), create_folder)?;
    let mut exposed = Vec::new();
    let progress = Progress::start(Some(generator.wanted()));
    // Back to back, boards share a case count as far as the judge allows.
    let mut unprinted = Vec::new();
    let end = loop {
        let next = generator.next_while(&mut || interrupt::check().is_ok());
        interrupt::check()?;
        let Ok(Some(generated)) = next else { break next };
        let made = generated.index + 1;
        progress.show(made, || counted(made, "board"));
        if args.suite {
            exposed.push(judge.mistakes_exposed_by(&generated.board)?);
        }
        args.dir.iter().try_for_each(|folder| args.save(folder, &generated))?;
        if common.json {
            let row = Row::new(judge, seed, &generated, generated.describe(&mut || true)?);
            progress.aside(|| print_json(&row))?;
        } else if args.dir.is_none() {
            unprinted.push(generated.board);
        }
        if unprinted.len() == judge.most_cases().unwrap_or(1) {
            let input = judge.input(&std::mem::take(&mut unprinted))?;
            progress.aside(|| print(input))?;
        }
    };
    drop(progress);
    if !unprinted.is_empty() {
        print(judge.input(&unprinted)?)?;
    }
    let coverage = if args.suite { coverage::lines(judge, &exposed) } else { Vec::new() };
    coverage.into_iter().chain(generator.left_out()).for_each(note);
    Ok(end.map(drop)?)
}

fn size(text: &str) -> Result<Size, &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    match (rows.trim().parse(), columns.trim().parse()) {
        (Ok(rows), Ok(columns)) => Ok(Some((rows, columns))),
        _ if text.eq_ignore_ascii_case("max") => Ok(None),
        _ => Err("expected a size such as 5x8, or max"),
    }
}

fn range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let end = |text: &str, open: u32| if text.is_empty() { Some(open) } else { text.parse().ok() };
    match (end(least, 0), end(most.trim_start_matches('='), u32::MAX)) {
        (Some(least), Some(most)) if least <= most => Ok(least..=most),
        _ => Err("expected a range such as 3..10, with its smaller end first"),
    }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.parse::<f64>().ok().filter(|number| (0.0..=whole).contains(number));
    share.map(|number| number / whole).ok_or("expected a share from 0 to 1, such as 0.25")
}
