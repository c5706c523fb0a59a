//! One run of a program, in a process group of its own that never outlives the run.

use super::Program;
use super::capture::{Capture, Keep};
use super::{memory, start};
use crate::exit::{Fatal, Outcome};
use crate::sys::interrupt;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, setrlimit,
    waitid,
};
use std::io::{self, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use wait4::Wait4;

/// How often the limits are checked.
const TICK: Duration = Duration::from_millis(20);
/// Endless recursion should crash before it counts as too much memory, as it does on a judge.
const LARGEST_STACK: usize = 512 << 20;

pub enum Ending {
    Exited(ExitStatus),
    TooSlow,
    TooLarge,
    TooLoud,
}

pub struct Run {
    pub ending: Ending,
    pub time: Duration,
    pub stdout: Capture,
    pub stderr: Capture,
}

/// Gives programs a deep stack and no core dumps, as far as the system allows.
pub fn set_inherited_limits(memory: usize) {
    let stack = getrlimit(Resource::Stack);
    let wanted = (memory.min(LARGEST_STACK) as u64).min(stack.maximum.unwrap_or(u64::MAX));
    _ = setrlimit(
        Resource::Stack,
        Rlimit { current: stack.current.map(|current| current.max(wanted)), ..stack },
    );
    _ = setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) });
}

pub fn run(program: &Program, input: &str, time_limit: Duration) -> Outcome<Run> {
    let _deferral = interrupt::defer();
    interrupt::check()?;
    // A file, as on a judge: the program may read it in any way, or not at all.
    let stdin = tempfile::tempfile().and_then(|mut file| {
        file.write_all(input.as_bytes()).and_then(|()| file.rewind()).map(|()| file)
    });
    let stdin = stdin.map_err(|error| {
        Fatal::bad(format!("cannot write the program's input to a temporary file: {error}"))
    })?;
    let name = program.command[0].to_string_lossy();
    let mut command = Command::new(&program.command[0]);
    command
        .args(&program.command[1..])
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .process_group(0);
    let started = Instant::now();
    let mut child = command.spawn().map_err(|error| start::cannot_spawn(&name, &error))?;

    let watched = watch(&mut child, started, time_limit, program.memory);
    let time = started.elapsed();
    // The child is not reaped yet, so its id cannot have passed to a stranger's group.
    _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    _ = child.kill();
    let usage = child.wait4();
    interrupt::check()?;
    let ((stopped, [mut stdout, mut stderr]), usage) = watched
        .and_then(|watched| Ok((watched, usage?)))
        .map_err(|error| Fatal::bad(format!("cannot watch {name}: {error}")))?;
    for capture in [&mut stdout, &mut stderr] {
        while !capture.is_past_limit() && capture.read_some() {}
    }
    // A child's peak starts at its parent's, so only a higher one is its own.
    let peak = usage.rusage.maxrss as usize;
    let ending = match stopped {
        Some(ending) => ending,
        None if peak > program.memory && peak > memory::own_peak() => Ending::TooLarge,
        None if stdout.is_past_limit() || stderr.is_past_limit() => Ending::TooLoud,
        None if time > time_limit => Ending::TooSlow,
        None => Ending::Exited(usage.status),
    };
    Ok(Run { ending, time, stdout, stderr })
}

/// Reads the outputs until the program exits, passes a limit, or Ctrl-C is pressed.
fn watch(
    child: &mut Child,
    started: Instant,
    time_limit: Duration,
    memory_limit: usize,
) -> io::Result<(Option<Ending>, [Capture; 2])> {
    let pid = Pid::from_child(child);
    let mut outputs = [
        Capture::new(child.stdout.take(), Keep::Start)?,
        Capture::new(child.stderr.take(), Keep::End)?,
    ];
    let (mut next_weighing, mut nap) = (started + TICK, Duration::from_micros(20));
    let stopped = loop {
        let mut pipes: Vec<_> = outputs
            .iter()
            .flat_map(|output| &output.pipe)
            .map(|pipe| PollFd::new(pipe, PollFlags::IN))
            .collect();
        // With both outputs closed the exit is usually microseconds away.
        nap = if pipes.is_empty() { TICK.min(2 * nap) } else { nap };
        let wait = if pipes.is_empty() { nap } else { TICK };
        _ = poll(&mut pipes, Timespec::try_from(wait).ok().as_ref());
        outputs.iter_mut().for_each(|output| _ = output.read_some());

        let has_exited = waitid(
            WaitId::Pid(pid),
            WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT,
        )?
        .is_some();
        if has_exited || interrupt::is_pending() {
            break None;
        } else if outputs.iter().any(Capture::is_past_limit) {
            break Some(Ending::TooLoud);
        } else if started.elapsed() > time_limit {
            break Some(Ending::TooSlow);
        } else if Instant::now() >= next_weighing {
            if memory::of_group(pid) > memory_limit {
                break Some(Ending::TooLarge);
            }
            next_weighing = Instant::now() + TICK;
        }
    };
    Ok((stopped, outputs))
}
