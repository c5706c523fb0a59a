//! A daemon in a process of its own, and what can be seen of it from outside.

use super::calls::Client;
use super::http::http;
use std::io::Write;
use std::process::{Child, Command};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tonic::transport::{Channel, Endpoint};

/// Only a fault makes a test wait this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub async fn until(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_done() {
        assert!(Instant::now() < deadline, "still waiting until {what}");
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

/// Says that a test is skipped for want of something from outside. CI must have everything.
pub fn skip(missing: &str) {
    assert!(std::env::var_os("PUZZLE_TEST_NO_SKIP").is_none(), "{missing} is missing");
    // The test harness would swallow `eprintln!`.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    _ = writeln!(std::io::stderr(), "skipped {test}: {missing} is missing");
}

pub fn has(program: &str, arguments: &[&str]) -> bool {
    let output = Command::new(program).args(arguments).output();
    let is_there = output.is_ok_and(|output| output.status.success());
    if !is_there {
        skip(&format!("`{program} {}`", arguments.join(" ")));
    }
    is_there
}

/// A process that is killed when this is dropped.
pub struct Running(pub Child);

impl Running {
    pub async fn exit_code(&mut self) -> Option<i32> {
        until("the process exits", || self.0.try_wait().unwrap().is_some()).await;
        self.0.wait().unwrap().code()
    }

    #[cfg(unix)]
    pub fn terminate(&self) {
        self.signal(rustix::process::Signal::TERM);
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The daemon on free ports of the loopback interface. `PUZZLED` may name another build.
pub fn daemon_command(flags: &[&str]) -> Command {
    let program = std::env::var_os("PUZZLED").unwrap_or(env!("CARGO_BIN_EXE_puzzled").into());
    let mut command = Command::new(program);
    command.envs([("PUZZLED_LISTEN", "127.0.0.1:0"), ("PUZZLED_METRICS", "127.0.0.1:0")]);
    command.env_remove("RUST_LOG").args(flags);
    command
}

pub struct Daemon {
    pub process: Running,
    pub address: String,
    metrics_address: String,
    log: tempfile::NamedTempFile,
}

impl Daemon {
    pub async fn start(flags: &[&str]) -> Self {
        Self::spawn(&mut daemon_command(flags)).await
    }

    pub async fn spawn(command: &mut Command) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let process = Running(command.stderr(log.reopen().unwrap()).spawn().unwrap());
        let read_log = || std::fs::read_to_string(log.path()).unwrap();
        until("the daemon starts", || read_log().matches('\n').count() >= 2).await;
        let daemon = Self::of(process, &read_log());
        Self { log, ..daemon }
    }

    /// A daemon that has logged these first lines.
    pub fn of(process: Running, first_lines: &str) -> Self {
        let after = |words: &str| {
            let rest = first_lines.split_once(words).unwrap_or_else(|| panic!("{first_lines}")).1;
            rest.split(['\n', '"']).next().unwrap().to_owned()
        };
        let log = tempfile::NamedTempFile::new().unwrap();
        Self {
            process,
            address: after("listening on "),
            metrics_address: after("metrics on "),
            log,
        }
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    pub async fn wait_for_log(&self, words: &str) {
        until(&format!("the log says `{words}`"), || self.log().contains(words)).await;
    }

    pub async fn channel(&self) -> Channel {
        let endpoint = Endpoint::from_shared(format!("http://{}", self.address)).unwrap();
        endpoint.connect().await.unwrap()
    }

    /// A client on a connection of its own.
    pub async fn client(&self) -> Client {
        Client::new(self.channel().await)
    }

    pub fn metrics_address(&self) -> &str {
        &self.metrics_address
    }

    /// The value of a series, which must exist.
    pub fn metric(&self, name: &str) -> f64 {
        let page = http(&self.metrics_address, "GET /metrics", &[], b"").text();
        let start = format!("puzzled_{name} ");
        let value = page.lines().find_map(|line| line.strip_prefix(&start));
        value.unwrap_or_else(|| panic!("there is no metric {name} in {page}")).parse().unwrap()
    }

    /// The number of calls of a method that have ended with a status.
    pub fn calls(&self, method: &str, code: &str) -> f64 {
        self.metric(&format!(r#"calls_total{{method="{method}",code="{code}"}}"#))
    }

    pub async fn wait_until_nothing_is_held(&self) {
        let gauges =
            ["queued_bytes", "open_streams", "busy_workers", "waiting_jobs", "search_memory_bytes"];
        until("nothing is held", || gauges.iter().all(|gauge| self.metric(gauge) == 0.0)).await;
    }

    /// The CPU time that it has used, on all threads.
    pub fn cpu_time(&self) -> Duration {
        usage_of(self.process.0.id(), &mut System::new()).1
    }

    /// The most memory that it had resident while `work` ran, in MiB.
    pub async fn peak_memory_during(&self, work: impl Future<Output = ()>) -> u64 {
        let id = self.process.0.id();
        let (running, ended) = mpsc::channel::<()>();
        let sampler = std::thread::spawn(move || {
            let mut system = System::new();
            let mut peak = 0;
            while ended.recv_timeout(Duration::from_millis(5)) == Err(RecvTimeoutError::Timeout) {
                peak = peak.max(usage_of(id, &mut system).0);
            }
            peak.max(usage_of(id, &mut system).0) >> 20
        });
        work.await;
        drop(running);
        let peak = sampler.join().unwrap();
        assert!(peak > 0, "the daemon's memory cannot be measured");
        peak
    }
}

/// A process's resident bytes and CPU time.
fn usage_of(id: u32, system: &mut System) -> (u64, Duration) {
    let id = Pid::from_u32(id);
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), true, wanted);
    let process = system.process(id).expect("the daemon is not running");
    (process.memory(), Duration::from_millis(process.accumulated_cpu_time()))
}
