//! An interpreter that stays up between runs, since its start is nearly all of a short run.
//!
//! The servers are `support/fork_server.py` and `support/Launcher.java`. For each byte on its
//! standard input, a server runs the program once on the file at `PUZZLE_INPUT`, isolated from
//! earlier runs. The program writes to the server's own outputs. The server then ends each output
//! with a trailer: [`MARK`], the exit code, CPU microseconds, bytes of memory, and a newline. It
//! also writes one trailer when it is ready.

use super::capture::{Capture, Keep};
use super::hackerrank::OutputFile;
use super::launch::Launch;
use super::process::{Ending, Run};
use super::watch::{Exceeded, RunLimits, TICK, Watch};
use crate::sys::interrupt::{self, ScratchFolder};
use crate::sys::pipes::Pipes;
use crate::sys::process::ProcessTree;
use std::fs::File;
use std::io::{self, PipeWriter, Seek, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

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
    has_output_file: bool,
    idle: Mutex<Vec<Server>>,
    faults: AtomicUsize,
}

impl WarmPool {
    pub fn new(launch: Launch, has_output_file: bool) -> Self {
        Self { launch, has_output_file, idle: Mutex::default(), faults: AtomicUsize::new(0) }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Server>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that a warm run went wrong where a fresh one would not.
    pub fn count_fault(&self) {
        self.faults.fetch_add(1, Ordering::Relaxed);
    }

    /// `None` if the run must be made in a fresh process after all.
    pub fn run(&self, input: &str, limits: RunLimits) -> Option<Run> {
        if self.faults.load(Ordering::Relaxed) >= MOST_FAULTS {
            return None;
        }
        let _deferral = interrupt::defer();
        let attempt = || -> io::Result<Run> {
            let idle = self.idle().pop();
            let mut server = match idle {
                Some(server) => server,
                None => Server::start(&self.launch, self.has_output_file)?,
            };
            let run = server.run(input, limits)?;
            // A run that passed a limit is still going, and ends with its server.
            if !matches!(run.ending, Ending::Exceeded(_)) {
                self.idle().push(server);
            }
            Ok(run)
        };
        attempt().inspect_err(|_| self.count_fault()).ok()
    }
}

struct Server {
    tree: ProcessTree,
    pipes: Pipes,
    requests: PipeWriter,
    input: File,
    output_file: Option<OutputFile>,
    _folder: ScratchFolder,
}

impl Server {
    fn start(launch: &Launch, has_output_file: bool) -> io::Result<Self> {
        let folder = ScratchFolder::new()?;
        let input_path = folder.path().join("input");
        let input = File::create(&input_path)?;
        let (stdin, requests) = io::pipe()?;
        let mut command = launch.command();
        command.stdin(stdin).env("PUZZLE_INPUT", input_path);
        let output_file = has_output_file.then(|| OutputFile::offer(&mut command)).transpose()?;
        let (tree, pipes) = ProcessTree::spawn(command)?;
        let mut server = Self { tree, pipes, requests, input, output_file, _folder: folder };
        match server.await_trailers(RunLimits { time: START_TIME, memory: usize::MAX })?.ending {
            Ending::Success => Ok(server),
            _ => Err(io::Error::other("the server did not start")),
        }
    }

    fn run(&mut self, input: &str, limits: RunLimits) -> io::Result<Run> {
        self.input.rewind()?;
        self.input.write_all(input.as_bytes())?;
        self.input.set_len(input.len() as u64)?;
        self.requests.write_all(b"\n")?;
        let mut run = self.await_trailers(limits)?;
        if let Some(output) = self.output_file.as_ref().and_then(OutputFile::take) {
            run.stdout = output;
        }
        Ok(run)
    }

    fn await_trailers(&mut self, limits: RunLimits) -> io::Result<Run> {
        let mut watch = Watch::start(limits);
        let mut outputs = [Vec::new(), Vec::new()];
        let (ending, cpu_time, memory) = loop {
            self.pipes.read(TICK, |stream, block| outputs[stream].extend(block));
            if let [Some(trailer), Some(other)] = outputs.each_ref().map(|end| Trailer::of(end)) {
                outputs[0].truncate(trailer.start);
                outputs[1].truncate(other.start);
                break (trailer.ending(), trailer.cpu_time, trailer.memory);
            }
            let has_written_too_much = outputs.iter().any(|output| output.len() > MOST_OUTPUT)
                || self.output_file.as_ref().is_some_and(OutputFile::is_past_limit);
            if has_written_too_much
                || interrupt::is_pending()
                || self.pipes.are_closed()
                || self.tree.has_exited()?
            {
                return Err(io::Error::other("the run did not finish"));
            }
            if let Some(exceeded) = watch.check(&mut self.tree) {
                break (Ending::Exceeded(exceeded), watch.elapsed(), watch.sampled_peak);
            }
        };
        let time = watch.elapsed();
        let ending = if time > limits.time { Ending::Exceeded(Exceeded::Time) } else { ending };
        let mut stdout = Capture::new(Keep::Start);
        stdout.push(&outputs[0]);
        let mut stderr = Capture::new(Keep::End);
        stderr.push(&outputs[1]);
        Ok(Run { ending, time, cpu_time, memory, stdout, stderr })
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

    fn ending(&self) -> Ending {
        match self.code {
            0 => Ending::Success,
            code => {
                Ending::Failure { code: Some(code), description: format!("exit status: {code}") }
            }
        }
    }
}
