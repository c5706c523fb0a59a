//! `puzzle solve`.

use super::args::Common;
use super::sources::{PuzzleOrPath, SummaryFlag};
use crate::exit::{Fatal, Outcome};
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::Purpose;
use crate::report::solve::SolveRenderer;
use crate::report::{AnswerSaver, Reporter};
use crate::wording::counted;
use clap::Args;
use puzzled_puzzles::Detail;
use std::path::PathBuf;
use std::time::Instant;

#[derive(Args)]
#[command(override_usage = "puzzle solve [OPTIONS] [PUZZLE] [PATH]...")]
pub struct Solve {
    #[command(flatten)]
    first: PuzzleOrPath,
    /// Files, folders and archives; none, or -, is standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Add a line with one shortest route after each solved board
    #[arg(long)]
    moves: bool,
    /// Also save each file's answers as NAME.out
    #[arg(long)]
    pub write: bool,
    /// Overwrite a NAME.out that holds something else
    #[arg(long, requires = "write")]
    force: bool,
    /// Solve only the inputs that have no answer file yet
    #[arg(long, requires = "write", conflicts_with = "force", hide_short_help = true)]
    missing: bool,
    #[command(flatten)]
    summary: SummaryFlag,
}

pub fn run(args: &Solve, common: &Common, reporter: &Reporter) -> Outcome {
    let start = Instant::now();
    let (named, mut inputs) = args.first.inputs(&args.paths, args.write);
    if args.write && inputs.list.iter().any(|input| input.member.is_some()) {
        return Err(Fatal::bad("--write cannot save answers into the archive; unpack it first"));
    } else if args.write && inputs.list.iter().any(|input| input.path().is_none()) {
        return Err(Fatal::bad(
            "--write needs files to name the answers after, not standard input",
        ));
    }
    let has_answers = |input: &Input| input.answer_files.iter().any(|file| !file.is_program());
    let answered = inputs.list.extract_if(.., |input| args.missing && has_answers(input));
    if let count @ 1.. = answered.count() {
        let inputs = counted(count, "input");
        reporter.say(Message::note(format!("left out {inputs} with an answer file")));
    }
    let mut printer = args.summary.printer(reporter, &inputs, start);
    printer.outlives_its_reader = args.write;
    let detail = if args.moves { Detail::Route } else { common.detail() };
    let renderer = SolveRenderer {
        is_json: common.json,
        names_inputs: inputs.are_several,
        saves_answers: args.write,
    };
    let purpose = if args.write { Purpose::Write } else { Purpose::Solve };
    let pipeline = common.pipeline(named, purpose, detail)?;
    let mut saver = args.write.then(|| AnswerSaver::new(args.force));
    let render = move |part: &_| renderer.render(part);
    let files = printer.run(pipeline, inputs, render, |printer, event| {
        saver.as_mut().map_or(Ok(()), |saver| saver.observe(printer, event))
    })?;
    printer.sum_up(&files);
    Ok(())
}
