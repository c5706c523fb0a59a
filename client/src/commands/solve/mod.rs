//! `puzzle solve`. Threads take turns at the reader, solve and render side by side, and hand their
//! pieces to the sink, which puts them back in order.

mod answer_file;
mod feed;
mod render;
mod sink;

use super::args::{Common, Puzzle};
use crate::exit::{Fatal, Outcome};
use crate::input::Inputs;
use crate::report::Reporter;
use clap::Args;
use feed::Feed;
use render::Renderer;
use sink::Sink;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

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

pub fn run(args: &Solve, common: &Common, reporter: &Reporter) -> Outcome {
    let Inputs { list: inputs, are_several, errors } = Inputs::find(&args.paths);
    errors.into_iter().for_each(|error| reporter.say(error));
    if args.write && inputs.iter().any(|input| input.path.is_none()) {
        return Err(Fatal::bad(
            "--write needs files to name the answers after, not standard input",
        ));
    }
    keep_freed_memory();
    let backend = common.backend().map_err(|fatal| sink::with_progress(fatal, 0))?;
    let feed = Feed::new(args.puzzle.judge, &inputs, backend.calls_in_flight().is_some());
    let renderer = Renderer::new(args, common.json, are_several);
    let sink = Sink::new(
        reporter,
        &inputs,
        feed.bytes_read(),
        args.write.then(|| answer_file::AnswerFile::new(args.force)),
    );
    let feed = Mutex::new(feed);
    let work = |on_more: &mut dyn FnMut()| {
        let mut solver = backend.handle();
        loop {
            let mut feed = feed.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(task) = feed.next() else { return };
            let has_more = !feed.is_finished();
            drop(feed);
            if has_more {
                on_more();
            }
            sink.deliver(task.turn, renderer.render(task, &mut solver));
        }
    };
    std::thread::scope(|scope| {
        // One small file needs no second thread.
        let mut has_started = false;
        work(&mut || {
            if !std::mem::replace(&mut has_started, true) {
                let threads =
                    common.jobs.or(backend.calls_in_flight()).unwrap_or_else(|| common.threads());
                // If the system refuses a thread, the others do its share.
                (1..threads).for_each(|_| {
                    _ = std::thread::Builder::new().spawn_scoped(scope, || work(&mut || ()))
                });
            }
        });
    });
    Ok(())
}

/// Once glibc has seen a block this large freed, it stops returning each batch's memory to the
/// system, which would cost tiny boards a third of their time.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}
