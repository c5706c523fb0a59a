//! One run of a program in a fresh process, which nothing outlives.

use super::capture::Capture;
use super::launch::{Launch, Workspace};
use super::start;
use super::watch::{Exceeded, RunLimits, TICK, Watch};
use crate::exit::{Fatal, Outcome};
use crate::sys::interrupt;
use crate::sys::pipes::{LATENCY, Pipes};
use crate::sys::process::ProcessTree;
use std::io::{self, PipeReader};
use std::process::Stdio;
use std::time::Duration;

pub enum Ending {
    Success,
    Failure { code: Option<i32>, description: String },
    Exceeded(Exceeded),
}

/// What a process did with one input.
pub struct Execution {
    pub ending: Ending,
    pub time: Duration,
    pub cpu_time: Duration,
    pub memory: usize,
    /// Standard output, or the file at `OUTPUT_PATH`.
    pub stdout: Capture,
    pub stderr: Capture,
    pub has_read_input: bool,
}

pub enum Feed<'a> {
    Text(&'a str),
    Pipe(PipeReader),
}

/// Runs `launch` until it exits or passes a limit.
pub fn run(launch: &Launch, input: Feed, limits: RunLimits) -> Outcome<Execution> {
    let _deferral = interrupt::defer();
    interrupt::check()?;
    let prepared: io::Result<(Stdio, _)> = match input {
        Feed::Text(text) => Workspace::new(text)
            .and_then(|workspace| Ok((workspace.input.try_clone()?.into(), workspace))),
        Feed::Pipe(pipe) => Workspace::new("").map(|workspace| (pipe.into(), workspace)),
    };
    let (stdin, workspace) = prepared.map_err(|error| {
        Fatal::bad(format!("cannot write the program's input to a temporary file: {error}"))
    })?;
    let name = launch.program.to_string_lossy();
    // A short program may have ended by the time that `spawn` returns.
    let watch = Watch::start(limits);
    let (tree, pipes) =
        launch.spawn(&workspace, stdin).map_err(|error| start::cannot_spawn(&name, &error))?;
    let execution = supervise(tree, pipes, watch, &workspace);
    interrupt::check()?;
    execution.map_err(|error| Fatal::bad(format!("cannot watch {name}: {error}")))
}

fn supervise(
    mut tree: ProcessTree,
    mut pipes: Pipes,
    mut watch: Watch,
    workspace: &Workspace,
) -> io::Result<Execution> {
    let limits = watch.limits;
    let mut outputs = [Capture::default(), Capture::default()];
    let has_printed_too_much = |outputs: &[Capture]| outputs.iter().any(Capture::is_past_limit);
    let mut pause = Duration::from_micros(20);
    let exceeded = loop {
        if pipes.are_closed() {
            // The exit is usually microseconds away.
            std::thread::sleep(pause);
            pause = TICK.min(2 * pause);
        } else {
            pipes.read(TICK, |stream, block| outputs[stream].push(block));
        }
        if tree.has_exited()? || interrupt::is_pending() || has_printed_too_much(&outputs) {
            break None;
        } else if let Some(exceeded) = watch.check(&mut tree, workspace) {
            break Some(exceeded);
        }
    };
    let time = watch.elapsed();
    let usage = tree.finish()?;
    while !has_printed_too_much(&outputs)
        && pipes.read(LATENCY, |stream, block| outputs[stream].push(block))
    {}

    let own_peak = if usage.is_peak_inherited { 0 } else { usage.peak_memory };
    let known_peak = watch.peak_memory.max(own_peak);
    let cpu_time = watch.cpu_time.max(usage.cpu_time);
    let ending = match exceeded {
        Some(exceeded) => Ending::Exceeded(exceeded),
        None if known_peak > limits.memory => Ending::Exceeded(Exceeded::Memory),
        None if has_printed_too_much(&outputs) || workspace.holds_more_than(limits.files) => {
            Ending::Exceeded(Exceeded::Output)
        }
        None if limits.is_out_of_time(time, cpu_time) => Ending::Exceeded(Exceeded::Time),
        None if usage.status.success() => Ending::Success,
        None => {
            Ending::Failure { code: usage.status.code(), description: usage.status.to_string() }
        }
    };
    let memory = if known_peak > 0 { known_peak } else { usage.peak_memory };
    let [stdout, stderr] = outputs;
    let stdout = workspace.take_output().unwrap_or(stdout);
    let has_read_input = workspace.shows_reading();
    Ok(Execution { ending, time, cpu_time, memory, stdout, stderr, has_read_input })
}
