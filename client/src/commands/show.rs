//! `puzzle show`.

use super::args::{Common, Puzzle};
use crate::exit::{Exit, Outcome};
use crate::input::Inputs;
use crate::message::Message;
use crate::pipeline::{Event, Pipeline, Solved};
use crate::report::{self, print, print_json};
use crate::report::{Record, Reporter};
use crate::wording::counted;
use clap::Args;
use puzzled_puzzles::{Detail, Judge, Picture};
use std::path::PathBuf;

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

pub fn run(args: &Show, common: &Common, reporter: &Reporter) -> Outcome {
    let (judge, backend) = (args.puzzle.judge, common.backend()?);
    let pipeline = Pipeline::new(backend, judge, Detail::Route);
    let mut pictures = Vec::new();
    let mut is_first = true;
    pipeline.each_case(Inputs::find(args.path.as_slice()), |event| {
        let (input, case) = match event {
            Event::Case(input, case) => (input, case),
            Event::Message(message) => {
                reporter.say(message);
                return Ok(());
            }
            Event::End => return Ok(()),
        };
        if common.json {
            print_json(&Record::of(&case, &input.name()))?;
        }
        let Ok(solved) = case.result(input).map_err(|error| reporter.say(error)) else {
            return Ok(());
        };
        let route = solved.route.as_deref().unwrap_or_default();
        match judge.draw(&solved.board, route, &title(judge, solved)) {
            Ok(picture) => {
                if !common.json {
                    let gap = if std::mem::take(&mut is_first) { "" } else { "\n" };
                    let moves =
                        if route.is_empty() { String::new() } else { format!("Route: {route}\n") };
                    print(format!("{gap}{picture}{moves}"))?;
                }
                pictures.extend(args.svg.is_some().then_some(picture));
            }
            Err(failure) => reporter.say(
                Message::error(Exit::of(&failure), failure.message)
                    .at(input.label(), Some(case.line)),
            ),
        }
        Ok(())
    })?;
    match &args.svg {
        Some(path) if !pictures.is_empty() => {
            report::save(path, Picture::svg(&pictures).as_bytes())
        }
        _ => Ok(()),
    }
}

fn title(judge: Judge, solved: &Solved) -> String {
    let result = solved.steps.map_or("no solution".into(), |steps| counted(steps, "move"));
    format!("{} ({judge}): {result}, answer {}", judge.puzzle(), judge.answer(solved.steps))
}
