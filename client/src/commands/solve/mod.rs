//! `puzzle solve`. Threads take turns at the reader, solve and render side by side, and hand their
//! pieces to the sink, which puts them back in order.

mod answer_file;
mod feed;
mod render;
mod sink;

use crate::backend::Backend;
use crate::cli::{Common, Solve};
use crate::exit::{Fatal, Outcome};
use crate::input;
use feed::Feed;
use render::Renderer;
use sink::Sink;
use std::sync::{Mutex, PoisonError};

pub fn run(args: &Solve, common: &Common) -> Outcome {
    let (inputs, are_several) = input::find(&args.paths);
    if args.write && inputs.iter().any(|input| input.path.is_none()) {
        return Err(Fatal::bad(
            "--write needs files to name the answers after, not standard input",
        ));
    }
    keep_freed_memory();
    let backend = Backend::new(common).map_err(|fatal| sink::with_progress(fatal, 0))?;
    let feed = Feed::new(args.puzzle.judge, &inputs, backend.remote_lanes().is_some());
    let renderer = Renderer::new(args, common.json, are_several);
    let sink = Sink::new(
        &inputs,
        feed.bytes_read(),
        args.write.then(|| answer_file::AnswerFile::new(args.force)),
    );
    let feed = Mutex::new(feed);
    let work = |on_more: &mut dyn FnMut()| {
        let mut lane = backend.lane();
        loop {
            let mut feed = feed.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(task) = feed.next() else { return };
            let has_more = !feed.is_finished();
            drop(feed);
            if has_more {
                on_more();
            }
            sink.deliver(task.turn, renderer.render(task, &mut lane));
        }
    };
    std::thread::scope(|scope| {
        // One small file needs no second thread.
        let mut has_started = false;
        work(&mut || {
            if !std::mem::replace(&mut has_started, true) {
                let threads =
                    common.jobs.or(backend.remote_lanes()).unwrap_or_else(|| common.threads());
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
