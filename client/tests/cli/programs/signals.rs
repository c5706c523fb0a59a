//! Ctrl-C, Ctrl-Z and hang-ups. Each subject runs in a process group of its own.

use super::{has_python, wait_for_death};
use crate::support::*;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, waitid};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

fn command(sandbox: &Sandbox, line: &str) -> Command {
    let words = shlex::split(line).unwrap();
    let mut command = sandbox.write("test/a.in", SNAKES).command(&words[0]);
    command.args(&words[1..]).process_group(0);
    command
}

/// Starts the command, and waits until its program has locked the file `running`.
fn start(sandbox: &Sandbox, mut command: Command) -> Child {
    let child = command.spawn().unwrap();
    wait_until("the program runs", || sandbox.path("running.held").exists());
    child
}

#[test]
fn a_request_to_end_ends_the_programs_children_too() {
    for request in [Signal::INT, Signal::QUIT, Signal::HUP, Signal::TERM] {
        let sandbox = Sandbox::new();
        let program = misbehave("spawn lock running hang end hang");
        let line = format!("puzzle test snakes -t 600 -- {program}");
        let child = start(&sandbox, command(&sandbox, &line));
        signal(&child, request);
        Ran::of(child).code(130);
        wait_for_death(&sandbox, "running");
    }
}

#[test]
fn under_nohup_a_hang_up_changes_nothing() {
    if !has("nohup", &["true"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let program = misbehave("lock running await go print 4");
    let line = format!("nohup puzzle test snakes -t 600 --json -- {program}");
    let child = start(&sandbox, command(&sandbox, &line));
    signal(&child, Signal::HUP);
    sandbox.write("go", "");
    assert_eq!(Ran::of(child).code(0).verdicts(), ["AC"]);
}

#[test]
fn time_spent_stopped_is_not_the_programs() {
    const STOPPED_FOR: Duration = Duration::from_secs(1);
    for stop in [Signal::TSTP, Signal::STOP] {
        let sandbox = Sandbox::new();
        let program = misbehave("lock running await go print 4");
        let line = format!("puzzle test snakes -t 600 --json -- {program}");
        let started = Instant::now();
        let child = start(&sandbox, command(&sandbox, &line));
        signal(&child, stop);
        waitid(WaitId::Pid(Pid::from_child(&child)), WaitIdOptions::STOPPED).unwrap();
        std::thread::sleep(STOPPED_FOR);
        signal(&child, Signal::CONT);
        sandbox.write("go", "");
        let seconds = Ran::of(child).code(0).json()[0]["seconds"].as_f64().unwrap();
        // This holds however slow the machine is.
        assert!(seconds < (started.elapsed() - STOPPED_FOR.mul_f64(0.9)).as_secs_f64(), "{stop:?}");
    }
}

#[test]
fn ctrl_c_between_runs_leaves_no_build_behind() {
    if !has_python() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("main.py", "print(4)").write("temporary/other", "");
    let mut command = command(&sandbox, "puzzle test snakes test - main.py -t 600");
    let mut child = command.env("TMPDIR", sandbox.path("temporary")).spawn().unwrap();
    let _open_input = child.stdin.take();
    let entries = || std::fs::read_dir(sandbox.path("temporary")).unwrap().count();
    assert!(lines_of(&mut child).next().unwrap().contains("AC"));
    assert_eq!(entries(), 2);
    signal(&child, Signal::INT);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(entries(), 1);
}

/// A shell goes on with its loop after a command that merely exits with 130.
#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_ctrl_c_is_the_cause_of_death() {
    use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
    use std::os::unix::process::ExitStatusExt;
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let terminal = openpt(flags).unwrap();
    unlockpt(&terminal).unwrap();
    let sandbox = Sandbox::new();
    let line = format!("puzzle stress snakes -t 600 -- {}", misbehave("lock running hang"));
    let mut command = command(&sandbox, &line);
    command.stdin(ioctl_tiocgptpeer(&terminal, flags).unwrap());
    let mut child = start(&sandbox, command);
    signal(&child, Signal::INT);
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
    wait_for_death(&sandbox, "running");
}
