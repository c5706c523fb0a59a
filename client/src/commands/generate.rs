//! `puzzle generate`.

use crate::backend::Backend;
use crate::cli::{Common, Generate, Size};
use crate::exit::{Fatal, Outcome};
use crate::input::cases::Solved;
use crate::interrupt;
use crate::output::{
    Message, Progress, board_id, counted, create_folder, print, print_json, save_case,
};
use puzzled_puzzles::{Generator, Request};
use serde::Serialize;
use std::borrow::Cow;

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

pub fn run(args: &Generate, common: &Common) -> Outcome {
    let (judge, seed) = (args.puzzle.judge, args.seed.unwrap_or_else(super::new_seed));
    let mut request = Request::new(args.count, seed);
    request.size = args.size.map(|size| match size {
        Size::Largest => judge.largest_size(),
        Size::Exactly(rows, columns) => (rows, columns),
    });
    request.unsolvable = args.unsolvable.map(|share| (share * args.count as f64).round() as u64);
    (request.steps, request.threads) = (args.steps.clone(), common.threads());
    let mut boards = Generator::new(judge, request)?;
    if args.seed.is_none() {
        Message::note(format!("seed {seed}")).print();
    }
    args.dir.as_deref().map_or(Ok(()), create_folder)?;
    let backend = Backend::new(common)?;
    let (mut lane, mut made) = (backend.lane(), 0);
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
            for solved in lane.solve_all(judge, group)? {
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
