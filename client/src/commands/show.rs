//! `puzzle show`.

use super::args::Common;
use super::sources::PuzzleOrPath;
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::Inputs;
use crate::message::Message;
use crate::pipeline::Event;
use crate::report::{self, print, print_json};
use crate::report::{PicturePrinter, Record, Reporter};
use clap::Args;
use puzzled_puzzles::{Detail, Limits, Picture};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(override_usage = "puzzle show [OPTIONS] [PUZZLE] [PATH]")]
pub struct Show {
    #[command(flatten)]
    pub first: PuzzleOrPath,
    /// The file with the board; none, or -, is standard input
    pub path: Option<PathBuf>,
    /// Also save the picture as SVG; - prints the SVG in place of the text
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

pub fn run(args: &Show, common: &Common, reporter: &Reporter) -> Outcome {
    let is_svg_printed = args.svg.as_deref() == Some(Path::new("-"));
    if is_svg_printed && common.json {
        return Err(Fatal::bad("--json and --svg - cannot share standard output"));
    }
    let (judge, paths) = args.first.with_paths(args.path.as_slice());
    let pipeline = common.pipeline(judge, Detail::Route)?;
    let limits = Limits::memory(common.search_memory);
    let mut printer = (!common.json && !is_svg_printed).then(PicturePrinter::new);
    let mut pictures = Vec::new();
    pipeline.each_case(Inputs::find(&paths), |event| {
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
        match case.judge.draw_solution(&solved.board, solved.route.as_deref(), limits) {
            Ok(picture) => {
                if let Some(printer) = &mut printer {
                    printer.print(&picture)?;
                }
                if args.svg.is_some() {
                    pictures.push(picture);
                }
            }
            Err(failure) => reporter.say(
                Message::error(Exit::of(&failure), failure.message)
                    .at(input.label(), Some(case.line)),
            ),
        }
        Ok(())
    })?;
    match &args.svg {
        _ if pictures.is_empty() => Ok(()),
        Some(path) if !is_svg_printed => report::save(path, Picture::svg(&pictures).as_bytes()),
        _ => print(Picture::svg(&pictures)),
    }
}
