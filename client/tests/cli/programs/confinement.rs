//! What a source may touch. Each guard is tried by a harmless program, against this test's own
//! files, listeners and processes.

use super::{has_cpp, has_python, run_with};
use crate::support::*;
use serde_json::Value;
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixDatagram;
use std::process::Command;

fn can_confine() -> bool {
    use landlock::{AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr};
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let has_landlock = ruleset.handle_access(AccessFs::ReadFile).is_ok();
    if !has_landlock {
        skip("Landlock");
    }
    has_landlock && has_python()
}

/// The record of a program that does `deed`, and then prints the right answer.
fn attempt(sandbox: &Sandbox, flags: &str, deed: &str) -> Value {
    let text = format!("import os, socket, subprocess, sys\ninput()\n{deed}\nprint(4)");
    sandbox.write("test/a.in", SNAKES).write("main.py", text);
    let command = format!("test snakes main.py -t 60 --json {flags}");
    run_with(sandbox, ("PUZZLE_TOKEN", "made-up"), &command).json().remove(0)
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, deed: &str, words: &str) {
    let record = attempt(sandbox, "", deed);
    assert_eq!(record["verdict"], "RE", "{deed}\n{record}");
    assert!(record["reason"].as_str().unwrap().contains(words), "{deed}\n{record}");
}

#[test]
fn the_users_files_are_out_of_reach_unless_it_is_trusted() {
    if !can_confine() {
        return;
    }
    let sandbox = Sandbox::new();
    let (file, folder) = (sandbox.write("notes", "mine").path("notes"), sandbox.path(""));
    for deed in [
        format!("open({file:?}).read()"),
        format!("open({file:?}, 'w')"),
        format!("os.remove({file:?})"),
        format!("os.listdir({folder:?})"),
        format!("os.symlink({file:?}, 'link')"),
    ] {
        assert_refused(&sandbox, &deed, folder.to_str().unwrap().trim_end_matches('/'));
    }
    for deed in ["os.chmod(FILE, 0)", "os.utime(FILE, (0, 0))", "os.truncate(FILE, 0)"] {
        assert_refused(&sandbox, &deed.replace("FILE", &format!("{file:?}")), "attributes");
    }
    assert_refused(&sandbox, "open(__file__, 'w')", "a file that is not its own");
    assert_eq!(sandbox.read("notes"), "mine");
    assert_ne!(file.metadata().unwrap().permissions().mode() & 0o777, 0);

    assert_eq!(attempt(&sandbox, "--trust", "open('notes', 'w').write('theirs')")["verdict"], "AC");
    assert_eq!(sandbox.read("notes"), "theirs");
}

#[test]
fn no_student_changes_anothers_mark() {
    if !can_confine() {
        return;
    }
    let sandbox = Sandbox::new();
    let other = sandbox.write("class/b/main.py", "input(); print(4)").path("class/b/main.py");
    sandbox
        .write("a.in", SNAKES)
        .write("class/a/main.py", format!("input(); open({other:?}, 'w')"));
    let ran = sandbox.run("grade snakes class --tests a.in -t 60 -j 1 --json");
    assert_eq!(ran.verdicts(), ["RE", "AC"]);
    assert_eq!(sandbox.read("class/b/main.py"), "input(); print(4)");
}

#[test]
fn its_own_folder_is_writable_and_bounded() {
    if !can_confine() {
        return;
    }
    let sandbox = Sandbox::new();
    for (deed, verdict) in [
        ("os.mkdir('a'); open('a/b', 'w').write('c'); open(os.devnull, 'w').write('d')", "AC"),
        ("open('large', 'w').truncate(65 << 20); open('large', 'a').write('x')", "RE"),
        ("for name in 'abc': open(name, 'w').truncate(30 << 20)", "OLE"),
        ("for name in range(2000): open(str(name), 'w')", "OLE"),
    ] {
        assert_eq!(attempt(&sandbox, "", deed)["verdict"], verdict, "{deed}");
    }
    assert!(!sandbox.path("a").exists());
}

#[test]
fn no_variable_of_ours_reaches_a_program() {
    if !can_confine() {
        return;
    }
    let sandbox = Sandbox::new();
    let check = "assert 'made-up' not in str(os.environ)";
    assert_eq!(attempt(&sandbox, "--trust", check)["verdict"], "AC");
    let clean = format!("{check} and 'CARGO' not in str(os.environ.keys() - 'PATH'.split())");
    assert_eq!(attempt(&sandbox, "", &clean)["verdict"], "AC");
    assert_refused(&sandbox, "open(f'/proc/{os.getppid()}/environ').read()", "environ");
    let command = "test snakes --json -- sh -c 'echo ${PUZZLE_TOKEN:-4}'";
    assert_eq!(run_with(&sandbox, ("PUZZLE_TOKEN", "made-up"), command).verdicts(), ["AC"]);
}

#[test]
fn no_connection_opens() {
    if !can_confine() {
        return;
    }
    let sandbox = Sandbox::new();
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (path, ports) =
        (sandbox.path("socket"), [tcp.local_addr(), udp.local_addr()].map(|at| at.unwrap().port()));
    let local = UnixDatagram::bind(&path).unwrap();
    let connect = format!("socket.socket().connect(('127.0.0.1', {}))", ports[0]);
    let send =
        format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))", ports[1]);
    assert_refused(&sandbox, &connect, "open a connection");
    assert_refused(&sandbox, &send, "open a connection");
    let from_pair = format!("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {path:?})");
    assert_refused(&sandbox, &from_pair, "another process");

    tcp.set_nonblocking(true)
        .and(udp.set_nonblocking(true))
        .and(local.set_nonblocking(true))
        .unwrap();
    let arrivals =
        [tcp.accept().map(drop), udp.recv(&mut [0]).map(drop), local.recv(&mut [0]).map(drop)];
    assert_eq!(arrivals.map(|arrival| arrival.unwrap_err().kind()), [ErrorKind::WouldBlock; 3]);
    assert_eq!(attempt(&sandbox, "--trust", &connect)["verdict"], "AC");
}

#[test]
fn no_other_process_is_reached() {
    if !can_confine() {
        return;
    }
    let sandbox = Sandbox::new();
    let mut bystander = Running(Command::new("sleep").arg("600").spawn().unwrap());
    let id = bystander.0.id();
    for deed in [
        format!("os.kill({id}, 15)"),
        format!("import resource; resource.prlimit({id}, resource.RLIMIT_CPU, (1, 1))"),
        format!("os.setpriority(os.PRIO_PROCESS, {id}, 19)"),
        "os.kill(os.getppid(), 0)".into(),
    ] {
        assert_refused(&sandbox, &deed, "another process");
    }
    assert!(bystander.0.try_wait().unwrap().is_none());
}

fn is_alive(id: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
fn no_child_outlives_its_run() {
    if !can_confine() {
        return;
    }
    let deed = "
ready, tell = os.pipe()
if child := os.fork():
    os.read(ready, 1)
    print(child, end='', file=sys.stderr)
else:
    for leave in os.setsid, os.setpgrp:
        try: leave()
        except OSError: pass
    os.write(tell, b'x')
    os.execlp('sleep', 'sleep', '100')";
    let record = attempt(&Sandbox::new(), "", deed);
    assert_eq!(record["verdict"], "AC", "{record}");
    wait_until("the child is gone", || !is_alive(record["stderr"].as_str().unwrap()));
}

#[test]
fn no_program_outlives_a_puzzle_that_is_killed() {
    if !can_confine() {
        return;
    }
    let sandbox = Sandbox::new();
    let text = "import os, time\nopen(f'id-{os.getpid()}', 'w')\ntime.sleep(100)";
    sandbox.write("test/a.in", SNAKES).write("main.py", text).write("temporary/other", "");
    let mut command = sandbox.command("puzzle");
    command
        .args(["test", "snakes", "main.py", "-t", "600"])
        .env("TMPDIR", sandbox.path("temporary"));
    let puzzle = Running(command.spawn().unwrap());
    let id = || {
        let mut files = walkdir::WalkDir::new(sandbox.path("temporary")).into_iter().flatten();
        files.find_map(|file| file.file_name().to_str()?.strip_prefix("id-").map(String::from))
    };
    wait_until("the program runs", || id().is_some());
    drop(puzzle);
    wait_until("the program is gone", || !is_alive(&id().unwrap()));
}

#[test]
fn a_compiler_and_a_warm_interpreter_are_confined_too() {
    if !can_confine() || !has_cpp() {
        return;
    }
    let sandbox = Sandbox::new();
    let answer = sandbox.write("test/a.in", SNAKES).write("test/a.out", "4").path("test/a.out");
    let text = format!(
        "int printf(const char *, ...);\nint main() {{ printf(\"%d\",\n#include {answer:?}\n); }}"
    );
    let record = sandbox.write("a.c", text).run("test snakes a.c --json").json().remove(0);
    assert_eq!(record["verdict"], "CE");
    assert!(record["reason"].as_str().unwrap().contains("a.out: Permission denied"), "{record}");
    sandbox.run("test snakes a.c --trust").code(0);

    let leak = format!("\ntry: open({:?}, 'w')\nexcept OSError: pass", sandbox.path("leak"));
    sandbox.write("a.py", super::source("snakes.py") + &leak);
    sandbox.run("stress snakes a.py -n 5 -t 600").code(0);
    assert!(!sandbox.path("leak").exists());
}

#[test]
fn a_virtual_environment_works_and_the_folder_around_it_stays_closed() {
    if !can_confine() {
        return;
    }
    let sandbox = Sandbox::new();
    let made = sandbox.command("python3").args(["-m", "venv", "--without-pip", "venv"]).status();
    assert!(made.unwrap().success());
    let version = std::fs::read_dir(sandbox.path("venv/lib")).unwrap().next().unwrap().unwrap();
    std::fs::write(version.path().join("site-packages/installed.py"), "ANSWER = 4").unwrap();
    let peek = format!(
        "import installed\ntry: open({:?})\nexcept OSError: print(installed.ANSWER)",
        sandbox.path("test/a.in")
    );
    sandbox.write("test/a.in", SNAKES).write("main.py", peek);
    run_with(&sandbox, ("PUZZLE_PYTHON", "venv/bin/python"), "test snakes main.py -t 60").code(0);
}

#[test]
fn without_landlock_one_source_runs_in_private_and_several_need_trust() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    if !can_confine() {
        return;
    }
    let old_kernel = || {
        let calls = [(nix::libc::SYS_landlock_create_ruleset, Vec::new())].into();
        let unknown = SeccompAction::Errno(nix::libc::ENOSYS as u32);
        let architecture = std::env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new(calls, SeccompAction::Allow, unknown, architecture);
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();

        let sandbox = Sandbox::new();
        assert_eq!(attempt(&sandbox, "", "open('left', 'w')")["verdict"], "AC");
        assert!(!sandbox.path("left").exists());
        sandbox.write("other.py", "input(); print(4)");
        sandbox.run("test snakes main.py other.py").code(2).says("give --trust");
        sandbox.run("test snakes main.py other.py --trust -t 60").code(0);
    };
    std::thread::spawn(old_kernel).join().unwrap();
}
