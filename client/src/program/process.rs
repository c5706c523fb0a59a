//! A running program, which is held to its limits and which nothing outlives.

use super::capture::{Capture, LIMIT};
use super::launch::{Launch, Workspace};
use super::start;
use super::verdict::{Judged, Verdict};
use super::watch::{RunLimits, TICK, Watch};
use crate::exit::{Fatal, Outcome};
use crate::sys::interrupt;
use crate::sys::pipes::{LATENCY, Pipes};
use crate::sys::process::ProcessTree;
use std::io::{self, PipeReader};
use std::time::Duration;

/// Runs `launch` until it exits or passes a limit. If it ends well it is AC, whatever it prints.
pub fn run(launch: &Launch, input: Feed, limits: RunLimits) -> Outcome<Judged> {
    let _deferral = interrupt::defer();
    interrupt::check()?;
    let run = Process::start(launch, input, limits)?.finish();
    interrupt::check()?;
    run.map_err(|error| Fatal::bad(format!("cannot watch {}: {error}", launch.program.display())))
}

pub enum Feed<'a> {
    Text(&'a str),
    Pipe(PipeReader),
}

pub struct Process {
    tree: ProcessTree,
    pipes: Pipes,
    pub workspace: Workspace,
    pub watch: Watch,
    /// Standard output and standard error.
    pub outputs: [Capture; 2],
}

impl Process {
    pub fn start(launch: &Launch, input: Feed, limits: RunLimits) -> Outcome<Self> {
        let failed = |error| Fatal::bad(format!("cannot write the program's input: {error}"));
        let text = if let Feed::Text(text) = input { text } else { "" };
        let workspace = Workspace::new(text).map_err(failed)?;
        let stdin = match input {
            Feed::Text(_) => workspace.input.try_clone().map_err(failed)?.into(),
            Feed::Pipe(pipe) => pipe.into(),
        };
        // A short program may have ended by the time that `spawn` returns.
        let watch = Watch::start(limits);
        let cannot_spawn = |error| start::cannot_spawn(&launch.program.to_string_lossy(), &error);
        let (tree, pipes) = launch.spawn(&workspace, stdin).map_err(cannot_spawn)?;
        Ok(Self { tree, pipes, workspace, watch, outputs: Default::default() })
    }

    /// Reads until both outputs are complete, or the program exits or passes a limit.
    pub fn follow(&mut self, is_complete: fn(&Capture) -> bool) -> io::Result<()> {
        let mut pause = Duration::from_micros(20);
        loop {
            if self.pipes.are_closed() {
                // The exit is usually microseconds away.
                std::thread::sleep(pause);
                pause = TICK.min(2 * pause);
            } else {
                self.pipes.read(TICK, |stream, block| self.outputs[stream].push(block));
            }
            self.watch.update_clock();
            if self.outputs.iter().all(is_complete)
                || self.tree.has_exited()?
                || interrupt::is_pending()
                || self.watch.sample(&mut self.tree) && self.breach().is_some()
            {
                return Ok(());
            }
        }
    }

    fn finish(mut self) -> io::Result<Judged> {
        self.follow(|_| false)?;
        let usage = self.tree.finish()?;
        while self.outputs.iter().all(|output| output.total <= LIMIT)
            && self.pipes.read(LATENCY, |stream, block| self.outputs[stream].push(block))
        {}
        self.watch.cpu_time = self.watch.cpu_time.max(usage.cpu_time);
        if !usage.is_peak_inherited {
            self.watch.peak_memory = self.watch.peak_memory.max(usage.peak_memory);
        }
        let run = self.take_run(usage.status.code(), usage.status.to_string());
        let memory = if run.memory > 0 { run.memory } else { usage.peak_memory };
        Ok(Judged { memory, has_read_input: self.workspace.shows_reading(), ..run })
    }

    /// The limit that the run has passed.
    pub fn breach(&self) -> Option<(Verdict, String)> {
        let is_too_much = self.outputs.iter().any(|output| output.total > LIMIT)
            || self.workspace.holds_more_than(self.watch.limits.files);
        let reason = || format!("more than {} MiB of output", LIMIT >> 20);
        is_too_much.then(|| (Verdict::OutputLimit, reason())).or_else(|| self.watch.breach())
    }

    /// The run so far, which ended as `status` describes.
    pub fn take_run(&mut self, exit_code: Option<i32>, status: String) -> Judged {
        let (verdict, reason) = self.breach().unwrap_or(match exit_code {
            Some(0) => (Verdict::Accepted, String::new()),
            _ => (Verdict::RuntimeError, status),
        });
        if let Some(file) = self.workspace.take_output() {
            self.outputs[0] = Capture::default();
            self.outputs[0].push(&file);
        }
        let [stdout, stderr] = std::mem::take(&mut self.outputs).map(|output| output.text());
        let Watch { elapsed: time, cpu_time, peak_memory: memory, .. } = self.watch;
        let run = Judged { verdict, reason, exit_code, stdout, stderr, ..Judged::default() };
        Judged { time, cpu_time, memory, ..run }
    }
}
