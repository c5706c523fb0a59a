//! An interpreter that stays up between runs, since its start is nearly all of a short run.
//!
//! The servers are `fork_server.py`, `Launcher.java` and `context_server.cjs` in `support`. A
//! request is a line on standard input with the value for [`SWITCH`]. The server runs the program
//! once on the file at `PUZZLE_INPUT`, isolated from earlier runs. The program writes to the
//! server's own outputs. The server then ends each output with a trailer: [`MARK`], the exit code,
//! CPU microseconds, bytes of memory, and a newline. It also writes one trailer when it is ready.

use super::capture::Capture;
use super::launch::Launch;
use super::process::{Feed, Process};
use super::verdict::{Judged, Verdict};
use super::watch::{RunLimits, Watch};
use crate::sys::interrupt;
use itertools::Itertools;
use parking_lot::Mutex;
use std::io::{self, PipeWriter, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// The variable by which one build of several versions of a program knows which of them to be.
pub const SWITCH: &str = "PUZZLE_SWITCH";
const MARK: &[u8] = b"\0end of run ";
const START_TIME: Duration = Duration::from_secs(60);
/// After this many failures of a server, or disagreements with a fresh run, every run is fresh.
const MOST_FAULTS: usize = 3;

/// Servers for one program, as many as there are runs at once.
#[derive(Default)]
pub struct WarmPool {
    idle: Mutex<Vec<(Process, PipeWriter)>>,
    faults: AtomicUsize,
}

impl WarmPool {
    /// Notes that a warm run went wrong where a fresh one would not.
    pub fn count_fault(&self) {
        self.faults.fetch_add(1, Ordering::Relaxed);
    }

    /// `None` if the run must be made in a fresh process after all.
    pub fn run(
        &self,
        launch: &Launch,
        input: &str,
        limits: RunLimits,
        switch: u32,
    ) -> Option<Judged> {
        if self.faults.load(Ordering::Relaxed) >= MOST_FAULTS {
            return None;
        }
        let _deferral = interrupt::defer();
        let idle = self.idle.lock().pop();
        let Some((mut server, mut requests)) = idle.or_else(|| start(launch, limits)) else {
            self.count_fault();
            return None;
        };
        server.workspace.set_input(input).ok()?;
        server.watch = Watch::start(limits);
        _ = requests.write_all(format!("{switch}\n").as_bytes());
        let run = await_trailers(&mut server);
        match run {
            // What the runs leave in their folder adds up.
            Some(Judged { verdict: Verdict::OutputLimit, .. }) => return None,
            Some(_) => self.idle.lock().push((server, requests)),
            None if server.breach().is_some() => return Some(server.take_run(None, String::new())),
            // The other versions of a program may well crash, which says nothing of the server.
            None if switch == 0 => self.count_fault(),
            None => {}
        }
        run
    }
}

fn start(launch: &Launch, limits: RunLimits) -> Option<(Process, PipeWriter)> {
    let ((stdin, requests), limits) = (io::pipe().ok()?, RunLimits { time: START_TIME, ..limits });
    let launch = Launch { is_server: true, ..launch.clone() };
    let mut server = Process::start(&launch, Feed::Pipe(stdin), limits).ok()?;
    await_trailers(&mut server).map(|_| (server, requests))
}

/// The run, unless it is still going or the server has ended.
fn await_trailers(server: &mut Process) -> Option<Judged> {
    server.follow(|output| trailer(output).is_some()).ok()?;
    let (first, _) = trailer(&server.outputs[0])?;
    let (second, [code, microseconds, memory]) = trailer(&server.outputs[1])?;
    server.outputs[0].bytes.truncate(first);
    server.outputs[1].bytes.truncate(second);
    server.watch.cpu_time = Duration::from_micros(microseconds as u64);
    let run = server.take_run(Some(code as i32), format!("exit status: {code}"));
    Some(Judged { memory, ..run })
}

/// Where the trailer that `output` ends with starts, and its figures.
fn trailer(output: &Capture) -> Option<(usize, [usize; 3])> {
    let line = output.bytes.strip_suffix(b"\n")?;
    let start = memchr::memrchr(0, line)?;
    let figures = str::from_utf8(line[start..].strip_prefix(MARK)?).ok()?.split(' ');
    Some((start, figures.filter_map(|figure| figure.parse().ok()).collect_array()?))
}
