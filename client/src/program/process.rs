//! One run of a program in a fresh process, which nothing outlives.

use super::capture::{Capture, Keep};
use super::hackerrank::OutputFile;
use super::start;
use super::watch::{Exceeded, RunLimits, TICK, Watch};
use crate::exit::{Fatal, Outcome};
use crate::sys::interrupt;
use crate::sys::pipes::{LATENCY, Pipes};
use crate::sys::process::ProcessTree;
use std::fs::{File, FileTimes};
use std::io::{self, Seek, Write};
use std::process::Command;
use std::time::{Duration, SystemTime};

pub enum Ending {
    Success,
    Failure { code: Option<i32>, description: String },
    Exceeded(Exceeded),
}

pub struct Run {
    pub ending: Ending,
    pub time: Duration,
    pub cpu_time: Duration,
    pub memory: usize,
    pub stdout: Capture,
    pub stderr: Capture,
}

/// A program's standard input. It is a file, as on a judge, so it may be read in any way.
pub struct InputFile(File);

impl InputFile {
    /// An access time from before the file was written, which the system renews at the next read.
    fn long_ago() -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000)
    }

    /// The file, and a second handle for the program.
    pub fn new(text: &str) -> Outcome<(Self, File)> {
        let create = || -> io::Result<_> {
            let mut file = tempfile::tempfile()?;
            file.write_all(text.as_bytes())?;
            file.rewind()?;
            _ = file.set_times(FileTimes::new().set_accessed(Self::long_ago()));
            Ok((Self(file.try_clone()?), file))
        };
        create().map_err(|error| {
            Fatal::bad(format!("cannot write the program's input to a temporary file: {error}"))
        })
    }

    /// A program that maps the file, or opens it again as `/dev/stdin`, moves only the access time.
    pub fn shows_reading(&mut self) -> bool {
        let accessed = self.0.metadata().and_then(|file| file.accessed());
        self.0.stream_position().is_ok_and(|position| position > 0)
            || accessed.is_ok_and(|time| time != Self::long_ago())
    }
}

/// Runs `command` until it exits or passes a limit. `keep` is the part of its standard error to keep.
pub fn run(
    command: Command,
    limits: RunLimits,
    keep: Keep,
    output_file: Option<&OutputFile>,
) -> Outcome<Run> {
    let _deferral = interrupt::defer();
    interrupt::check()?;
    let name = command.get_program().to_string_lossy().into_owned();
    // A short program may have ended by the time that `spawn` returns.
    let watch = Watch::start(limits);
    let (tree, pipes) =
        ProcessTree::spawn(command).map_err(|error| start::cannot_spawn(&name, &error))?;
    let run = supervise(tree, pipes, watch, keep, output_file);
    interrupt::check()?;
    run.map_err(|error| Fatal::bad(format!("cannot watch {name}: {error}")))
}

fn supervise(
    mut tree: ProcessTree,
    mut pipes: Pipes,
    mut watch: Watch,
    keep: Keep,
    output_file: Option<&OutputFile>,
) -> io::Result<Run> {
    let limits = watch.limits;
    let mut outputs = [Capture::new(Keep::Start), Capture::new(keep)];
    let has_written_too_much = |outputs: &[Capture]| {
        outputs.iter().any(Capture::is_past_limit)
            || output_file.is_some_and(OutputFile::is_past_limit)
    };
    let mut pause = Duration::from_micros(20);
    let exceeded = loop {
        if pipes.are_closed() {
            // The exit is usually microseconds away.
            std::thread::sleep(pause);
            pause = TICK.min(2 * pause);
        } else {
            pipes.read(TICK, |stream, block| outputs[stream].push(block));
        }
        if tree.has_exited()? || interrupt::is_pending() {
            break None;
        } else if has_written_too_much(&outputs) {
            break Some(Exceeded::Output);
        } else if let Some(exceeded) = watch.check(&mut tree) {
            break Some(exceeded);
        }
    };
    let time = watch.elapsed();
    let usage = tree.finish()?;
    while !has_written_too_much(&outputs)
        && pipes.read(LATENCY, |stream, block| outputs[stream].push(block))
    {}

    let own_peak = if usage.is_peak_inherited { 0 } else { usage.peak_memory };
    let known_peak = watch.sampled_peak.max(own_peak);
    let ending = match exceeded {
        Some(exceeded) => Ending::Exceeded(exceeded),
        None if known_peak > limits.memory => Ending::Exceeded(Exceeded::Memory),
        None if has_written_too_much(&outputs) => Ending::Exceeded(Exceeded::Output),
        None if time > limits.time => Ending::Exceeded(Exceeded::Time),
        None if usage.status.success() => Ending::Success,
        None => {
            Ending::Failure { code: usage.status.code(), description: usage.status.to_string() }
        }
    };
    let memory = if known_peak > 0 { known_peak } else { usage.peak_memory };
    let [stdout, stderr] = outputs;
    Ok(Run { ending, time, cpu_time: usage.cpu_time, memory, stdout, stderr })
}
