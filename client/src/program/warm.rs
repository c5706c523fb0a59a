//! An interpreter that stays up between runs, since its start is nearly all of a short run.
//!
//! The servers are `fork_server.py`, `Launcher.java` and `context_server.cjs` in `support`. A request
//! is a line on standard input: the value for [`SWITCH`], and the time limit in microseconds. The
//! server runs the program once on the file at `PUZZLE_INPUT`, isolated from earlier runs. The
//! program writes to the server's own outputs. The server then ends each output with a trailer:
//! [`MARK`], the exit code, CPU microseconds, bytes of memory, and a newline. It also writes one
//! trailer when it is ready. A server that can end a run at its limit gives the exit code -1.

use super::capture::Capture;
use super::launch::{Launch, Workspace};
use super::process::{Ending, Execution};
use super::watch::{Exceeded, RunLimits, TICK, Watch};
use crate::sys::interrupt;
use crate::sys::pipes::Pipes;
use crate::sys::process::ProcessTree;
use parking_lot::Mutex;
use std::io::{self, PipeWriter, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// The variable by which one build of several versions of a program knows which of them to be.
pub const SWITCH: &str = "PUZZLE_SWITCH";
const MARK: &[u8] = b"\0end of run ";
const LONGEST_TRAILER: usize = 80;
/// A run that writes more than this is left to a fresh process.
const MOST_OUTPUT: usize = 4 << 20;
const START_TIME: Duration = Duration::from_secs(60);
/// After this many failures of a server, or disagreements with a fresh run, every run is fresh.
const MOST_FAULTS: usize = 3;

/// Servers for one program, as many as there are runs at once.
pub struct WarmPool {
    launch: Launch,
    idle: Mutex<Vec<Server>>,
    faults: AtomicUsize,
}

impl WarmPool {
    pub fn new(launch: Launch) -> Self {
        Self { launch, idle: Mutex::default(), faults: AtomicUsize::new(0) }
    }

    /// Notes that a warm run went wrong where a fresh one would not.
    pub fn count_fault(&self) {
        self.faults.fetch_add(1, Ordering::Relaxed);
    }

    /// `None` if the run must be made in a fresh process after all.
    pub fn run(&self, input: &str, limits: RunLimits, switch: u32) -> Option<Execution> {
        if self.faults.load(Ordering::Relaxed) >= MOST_FAULTS {
            return None;
        }
        let _deferral = interrupt::defer();
        let idle = self.idle.lock().pop();
        let server = idle.map_or_else(|| Server::start(&self.launch, limits), Ok);
        let mut server = server.inspect_err(|_| self.count_fault()).ok()?;
        // The other versions of a program may well flood or crash, which says nothing of the server.
        let count_fault = |_: &_| _ = (switch == 0).then(|| self.count_fault());
        let execution = server.run(input, limits, switch).inspect_err(count_fault).ok()?;
        if server.is_ready {
            self.idle.lock().push(server);
        }
        Some(execution)
    }
}

struct Server {
    tree: ProcessTree,
    pipes: Pipes,
    requests: PipeWriter,
    workspace: Workspace,
    /// Otherwise its last run is still going, and ends with it.
    is_ready: bool,
}

impl Server {
    fn start(launch: &Launch, limits: RunLimits) -> io::Result<Self> {
        let workspace = Workspace::new("")?;
        let (stdin, requests) = io::pipe()?;
        let launch = launch.clone().env("PUZZLE_INPUT", workspace.input_path());
        let (tree, pipes) = launch.spawn(&workspace, stdin.into())?;
        let mut server = Self { tree, pipes, requests, workspace, is_ready: false };
        server.await_trailers(RunLimits { time: START_TIME, ..limits })?;
        if server.is_ready { Ok(server) } else { Err(io::Error::other("it did not start")) }
    }

    fn run(&mut self, input: &str, limits: RunLimits, switch: u32) -> io::Result<Execution> {
        self.workspace.set_input(input)?;
        let request = format!("{switch} {}\n", limits.time.as_micros().max(1));
        self.requests.write_all(request.as_bytes())?;
        self.await_trailers(limits)
    }

    fn await_trailers(&mut self, limits: RunLimits) -> io::Result<Execution> {
        // The server has the first chance to end a run.
        let mut watch = Watch::start(RunLimits { time: limits.time + 2 * TICK, ..limits });
        let mut outputs = [Vec::new(), Vec::new()];
        self.is_ready = false;
        let (ending, cpu_time, memory) = loop {
            self.pipes.read(TICK, |stream, block| outputs[stream].extend(block));
            if let [Some(trailer), Some(other)] = outputs.each_ref().map(|end| Trailer::of(end)) {
                outputs[0].truncate(trailer.start);
                outputs[1].truncate(other.start);
                self.is_ready = true;
                let is_late = limits.is_out_of_time(watch.elapsed(), trailer.cpu_time);
                let ending = match if is_late { -1 } else { trailer.code } {
                    -1 => Ending::Exceeded(Exceeded::Time),
                    0 => Ending::Success,
                    code => Ending::Failure {
                        code: Some(code),
                        description: format!("exit status: {code}"),
                    },
                };
                break (ending, trailer.cpu_time, trailer.memory);
            }
            if outputs.iter().any(|output| output.len() > MOST_OUTPUT)
                || interrupt::is_pending()
                || self.pipes.are_closed()
                || self.tree.has_exited()?
            {
                return Err(io::Error::other("the run did not finish"));
            }
            if let Some(exceeded) = watch.check(&mut self.tree, &self.workspace) {
                break (Ending::Exceeded(exceeded), watch.cpu_time, watch.peak_memory);
            }
        };
        let time = watch.elapsed();
        if self.is_ready && self.workspace.holds_more_than(limits.files) {
            return Err(io::Error::other("the runs have filled their folder"));
        }
        let [stdout, stderr] = outputs.map(|output| Capture::of(&output));
        let stdout = self.workspace.take_output().unwrap_or(stdout);
        Ok(Execution { ending, time, cpu_time, memory, stdout, stderr, has_read_input: true })
    }
}

struct Trailer {
    /// Where it is in its output.
    start: usize,
    code: i32,
    cpu_time: Duration,
    memory: usize,
}

impl Trailer {
    /// The trailer that `output` ends with.
    fn of(output: &[u8]) -> Option<Self> {
        let tail = output.len().saturating_sub(LONGEST_TRAILER);
        let start = tail + memchr::memmem::rfind(&output[tail..], MARK)?;
        let line = output[start + MARK.len()..].strip_suffix(b"\n")?;
        let mut fields = str::from_utf8(line).ok()?.split(' ');
        Some(Self {
            start,
            code: fields.next()?.parse().ok()?,
            cpu_time: Duration::from_micros(fields.next()?.parse().ok()?),
            memory: fields.next()?.parse().ok()?,
        })
    }
}
