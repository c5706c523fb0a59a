//! `puzzle show`.

use super::args::Common;
use super::sources::PuzzleOrPath;
use crate::exit::{Fatal, Outcome};
use crate::pipeline::{Event, Purpose};
use crate::report::show::ShowRenderer;
use crate::report::{self, Printer, Reporter, print};
use clap::Args;
use puzzled_puzzles::{Detail, Picture};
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
    /// Draw these moves in place of a shortest route, and rate each move that could come next
    #[arg(long, value_name = "MOVES")]
    pub play: Option<String>,
}

pub fn run(args: &Show, common: &Common, reporter: &Reporter) -> Outcome {
    let is_svg_printed = args.svg.as_deref() == Some(Path::new("-"));
    if is_svg_printed && common.json {
        return Err(Fatal::bad("--json and --svg - cannot share standard output"));
    }
    let (named, inputs) = args.first.inputs(args.path.as_slice(), false);
    let mut pipeline = common.pipeline(named, Purpose::Solve, Detail::Route)?;
    // A picture is many times the size of its board's text.
    pipeline.part_bytes /= 8;
    let renderer = ShowRenderer {
        is_json: common.json,
        prints_text: !common.json && !is_svg_printed,
        keeps_pictures: args.svg.is_some(),
        play: args.play.clone(),
        memory: pipeline.backend.memory.clone(),
    };
    let (mut pictures, mut has_printed) = (Vec::new(), false);
    let render = move |part: &_| renderer.render(part);
    Printer::new(reporter).run(pipeline, inputs, render, |printer, event| {
        let Event::Part((page, kept)) = event else { return Ok(()) };
        pictures.append(kept);
        // A blank line parts each picture from the one before.
        let has_text = !common.json && !page.out.is_empty();
        if has_text && std::mem::replace(&mut has_printed, true) {
            printer.print(b"\n")
        } else {
            Ok(())
        }
    })?;
    match &args.svg {
        _ if pictures.is_empty() => Ok(()),
        Some(path) if !is_svg_printed => report::save(path, Picture::svg(&pictures).as_bytes()),
        _ => print(Picture::svg(&pictures)),
    }
}
