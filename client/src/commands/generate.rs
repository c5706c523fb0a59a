//! `puzzle generate`.

use super::args::new_seed;
use super::args::{Common, Puzzle};
use crate::exit::{Fatal, Outcome};
use crate::message::Message;
use crate::pipeline::Solved;
use crate::report::Reporter;
use crate::report::{Progress, board_id, create_folder, print, print_json, save_case};
use crate::sys::interrupt;
use crate::wording::counted;
use clap::Args;
use puzzled_puzzles::{Generator, Request};
use serde::Serialize;
use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::path::PathBuf;

#[derive(Serialize)]
struct Generated<'a> {
    id: &'a str,
    puzzle: &'static str,
    judge: &'static str,
    input: &'a str,
    answer: Cow<'static, str>,
    steps: Option<u32>,
    moves: Option<&'a str>,
    seed: u64,
    index: u64,
    generator: u32,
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

pub fn run(args: &Generate, common: &Common, reporter: &Reporter) -> Outcome {
    let (judge, seed) = (args.puzzle.judge, args.seed.unwrap_or_else(new_seed));
    let mut request = Request::new(args.count, seed);
    request.size = args.size.map(|size| match size {
        Size::Largest => judge.largest_size(),
        Size::Exactly(rows, columns) => (rows, columns),
    });
    request.unsolvable = args.unsolvable.map(|share| (share * args.count as f64).round() as u64);
    (request.steps, request.threads) = (args.steps.clone(), common.threads());
    let mut boards = Generator::new(judge, request)?;
    if args.seed.is_none() {
        reporter.say(Message::note(format!("seed {seed}")));
    }
    args.dir.as_deref().map_or(Ok(()), create_folder)?;
    let backend = common.backend()?;
    let (mut solver, mut made) = (backend.handle(), 0);
    let progress = Progress::start(Some(args.count));
    let is_plain = !common.json && args.dir.is_none();
    // Back to back, boards share a case count as far as the judge allows.
    let together = judge.most_cases().filter(|_| is_plain).unwrap_or(1);
    while let group = boards.by_ref().take(together).collect::<Vec<_>>()
        && !group.is_empty()
    {
        let (input, index) = (judge.input(&group)?, made);
        made += group.len() as u64;
        if is_plain {
            progress.aside(|| print(input))?;
        } else {
            for solved in solver.solve_all(judge, group)? {
                progress
                    .aside(|| write_with_answer(args, common.json, seed, index, &input, &solved))?;
            }
        }
        progress.show(made, || counted(made, "board"));
        interrupt::check()?;
    }
    if made < args.count {
        return Err(Fatal::bad(format!(
            "fell short: found only {made} of the {} distinct boards asked for",
            args.count
        )));
    }
    Ok(())
}

fn write_with_answer(
    args: &Generate,
    is_json: bool,
    seed: u64,
    index: u64,
    input: &str,
    solved: &Solved,
) -> Outcome {
    let judge = args.puzzle.judge;
    let id = board_id(judge, input);
    if let Some(folder) = &args.dir {
        save_case(folder, &format!("{index:04}-{id}"), input, &solved.output(judge))?;
    }
    if !is_json {
        return Ok(());
    }
    print_json(&Generated {
        id: &id,
        puzzle: judge.puzzle(),
        judge: judge.name(),
        input,
        answer: judge.answer(solved.steps),
        steps: solved.steps,
        moves: solved.route.as_deref(),
        seed,
        index,
        generator: Generator::VERSION,
    })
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
