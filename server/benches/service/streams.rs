//! The cost of `SolveStream`, and the rate of `VerifyStream`.

use crate::report::print;
use crate::support::{Daemon, daemon_command};
use crate::workload::{Form, Stream, Workload};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const WORKLOADS: [&str; 6] =
    ["marbles-full", "monkey-small", "monkey-open", "snakes-full", "jelly-large", "jelly-tiny"];

pub struct Settings<'a> {
    pub folder: &'a Path,
    pub only: &'a str,
    pub rounds: usize,
    pub is_quick: bool,
}

impl Settings<'_> {
    fn workloads(&self) -> impl Iterator<Item = (&'static str, Workload)> {
        let is_wanted = |name: &&str| {
            name.contains(self.only) && self.folder.join(format!("{name}.txt")).exists()
        };
        let read = |name| (name, Workload::read(self.folder, name));
        WORKLOADS.into_iter().filter(is_wanted).map(read)
    }

    pub fn puzzle(&self) -> std::path::PathBuf {
        let beside_daemon =
            || Path::new(daemon_command(&[]).get_program()).with_file_name("puzzle");
        std::env::var_os("PUZZLE").map_or_else(beside_daemon, Into::into)
    }

    /// The system counts CPU time in ticks of 10 ms, so work is repeated until it has used this.
    fn least_cpu_time(&self) -> Duration {
        Duration::from_millis(if self.is_quick { 30 } else { 500 })
    }
}

/// Seconds for one pass over a workload: the least over the rounds so far.
#[derive(Clone, Copy)]
struct Times {
    cpu: f64,
    wall: f64,
}

impl Times {
    const UNMEASURED: Self = Self { cpu: f64::MAX, wall: f64::MAX };

    async fn measure(&mut self, daemon: &Daemon, stream: &mut Stream, settings: &Settings<'_>) {
        let before = daemon.cpu_time();
        let mut passes = 0.0;
        while daemon.cpu_time() - before < settings.least_cpu_time() {
            let start = Instant::now();
            stream.run().await;
            self.wall = self.wall.min(start.elapsed().as_secs_f64());
            passes += 1.0;
        }
        self.cpu = self.cpu.min((daemon.cpu_time() - before).as_secs_f64() / passes);
    }
}

/// The CPU seconds of one `puzzle solve -j 1`, as the shell's `times` reports them.
fn embedded_cpu_time(workload: &Workload, settings: &Settings) -> f64 {
    const SCRIPT: &str = r#"n=$1; shift
        while [ "$n" -gt 0 ]; do "$@" > /dev/null || exit; n=$((n - 1)); done; times"#;
    let puzzle = settings.puzzle();
    let seconds = |time: &str| {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').unwrap();
        60.0 * minutes.parse::<f64>().unwrap() + seconds.parse::<f64>().unwrap()
    };
    let least = settings.least_cpu_time().as_secs_f64();
    let mut runs = 1;
    loop {
        let mut shell = Command::new("sh");
        shell.args(["-c", SCRIPT, "sh", &runs.to_string()]).arg(&puzzle);
        shell.args(["solve", workload.judge.puzzle(), "-j", "1"]).arg(&workload.path);
        let output = shell.env_remove("PUZZLE_SERVER").env("LC_ALL", "C").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let times = String::from_utf8(output.stdout).unwrap();
        let of_children: f64 = times.split_whitespace().skip(2).map(seconds).sum();
        if of_children >= least {
            return of_children / f64::from(runs);
        }
        runs = (1.2 * f64::from(runs) * least / of_children.max(0.01)).ceil() as u32;
    }
}

pub async fn cost(settings: &Settings<'_>) {
    for (name, workload) in settings.workloads() {
        let daemon = Daemon::start(&[]).await;
        let mut forms = Vec::new();
        for (form, label) in [(Form::Typed, "typed"), (Form::Text, "text")] {
            forms.push((label, workload.stream(&daemon, form).await, Times::UNMEASURED));
        }
        let mut embedded = f64::MAX;
        for _ in 0..settings.rounds {
            embedded = embedded.min(embedded_cpu_time(&workload, settings));
            for (_, stream, times) in &mut forms {
                times.measure(&daemon, stream, settings).await;
            }
        }
        for (label, _, times) in forms {
            let name = format!("SolveStream {label}, {name}");
            print(&name, times.cpu / embedded, "x");
            let rate = workload.boards() as f64 / times.wall;
            print(&format!("{name}, rate"), rate, "boards/s");
        }
    }
}

pub async fn verify_rate(settings: &Settings<'_>) {
    for (name, workload) in settings.workloads() {
        let daemon = Daemon::start(&[]).await;
        let mut boards = workload.stream(&daemon, Form::Typed).await;
        let mut claims = workload.stream(&daemon, Form::Claims).await;
        let mut solving = Times::UNMEASURED;
        let mut grading = Times::UNMEASURED;
        for _ in 0..settings.rounds {
            solving.measure(&daemon, &mut boards, settings).await;
            grading.measure(&daemon, &mut claims, settings).await;
        }
        let name = format!("VerifyStream, {name}");
        print(&name, workload.boards() as f64 / grading.wall, "claims/s");
        print(
            &format!("{name}, CPU time divided by SolveStream's"),
            grading.cpu / solving.cpu,
            "x",
        );
    }
}
