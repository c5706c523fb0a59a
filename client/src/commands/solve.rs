//! `puzzle solve`.

use super::args::Common;
use super::sources::{PuzzleOrPath, SummaryFlag};
use crate::exit::{Fatal, Outcome};
use crate::input::Inputs;
use crate::message::Message;
use crate::pipeline::Purpose;
use crate::report::solve::{self, SolveRenderer};
use crate::report::{AnswerSaver, Printer, Reporter};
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
    #[arg(long, requires = "write", conflicts_with = "force")]
    missing: bool,
    #[command(flatten)]
    summary: SummaryFlag,
}

pub fn run(args: &Solve, common: &Common, reporter: &Reporter) -> Outcome {
    let start = Instant::now();
    let (named, paths) = args.first.with_paths(&args.paths);
    let mut inputs = Inputs::find_with(&paths, args.write);
    if args.write {
        check_writable(&inputs)?;
    }
    if args.missing {
        leave_out_answered(&mut inputs, reporter);
    }
    let mut printer =
        Printer::new(reporter, &inputs, args.summary.is_wanted(&inputs).then_some(start));
    printer.outlives_its_reader = args.write;
    let mut saver = args.write.then(|| AnswerSaver::new(args.force));
    let detail = match (args.moves, common.json) {
        (true, _) => Detail::Route,
        (false, true) => Detail::Steps,
        (false, false) => Detail::Answer,
    };
    let renderer = SolveRenderer {
        is_json: common.json,
        names_inputs: inputs.are_several,
        saves_answers: args.write,
    };
    let outcome = common.pipeline(named, detail).and_then(|mut pipeline| {
        pipeline.purpose = if args.write { Purpose::Write } else { Purpose::Solve };
        pipeline.watcher = printer.watcher();
        let render = move |part: &mut _| Ok(renderer.render(part));
        pipeline.run(inputs, render, |event| solve::write(event, &mut printer, saver.as_mut()))
    });
    printer.finish(outcome)
}

fn check_writable(inputs: &Inputs) -> Outcome {
    if let Some(archive) = inputs.archives.first() {
        let archive = archive.display();
        Err(Fatal::bad(format!(
            "--write cannot save answers into the archive {archive}; unpack it first"
        )))
    } else if inputs.list.iter().any(|input| input.path().is_none()) {
        Err(Fatal::bad("--write needs files to name the answers after, not standard input"))
    } else {
        Ok(())
    }
}

fn leave_out_answered(inputs: &mut Inputs, reporter: &Reporter) {
    let before = inputs.list.len();
    inputs.list.retain(|input| input.answer_files().is_empty());
    let answered = before - inputs.list.len();
    if answered > 0 {
        reporter.say(Message::note(format!(
            "left out {} with an answer file",
            counted(answered, "input")
        )));
    }
}
