//! `puzzle test` on programs that misbehave.

use crate::support::*;

fn test(flags: &str, script: &str) -> Ran {
    Sandbox::new()
        .write("test/a b.in", SNAKES)
        .run(&format!("test snakes {flags} -- sh -c {}", shlex::try_quote(script).unwrap()))
}

fn is_running(pid: &str) -> bool {
    let state = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", pid.trim()])
        .output()
        .unwrap()
        .stdout;
    !matches!(state.trim_ascii(), [] | [b'Z', ..])
}

#[test]
fn each_behaviour_gets_its_verdict() {
    let scripts = [
        (r"printf '\357\273\2774 \r\n\r\n'", "AC"),
        ("sleep 60 & echo 4", "AC"),
        ("test $(ulimit -s) = unlimited || test $(ulimit -s) -gt 60000 && echo 4", "AC"),
        ("echo ' 4'", "WA"),
        ("echo 4; echo 4", "WA"),
        (r"printf '\377\376'", "WA"),
        ("echo 4; exit 3", "RE"),
        ("echo 4; kill -SEGV $$", "RE"),
        ("yes", "OLE"),
        ("yes >&2", "OLE"),
        ("tail /dev/zero; echo 4", "MLE"),
    ];
    for (script, verdict) in scripts {
        let ran = test("--json --memory 100 -t 60", script).code((verdict != "AC").into());
        assert_eq!(ran.verdicts(), [verdict], "{script}");
    }
    assert_eq!(test("--json -t 0.2", "echo 4; exec sleep 60 >&- 2>&-").verdicts(), ["TLE"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let ran = test("", r"printf '\033[2J\a'; printf '\033]0;x\302\233' >&2").code(1);
    assert!(
        ran.out.contains(r"\u{1b}[2J")
            && !ran.out.contains(|symbol: char| symbol.is_control() && symbol != '\n'),
        "{ran:?}"
    );
}

#[test]
fn a_program_that_cannot_start_is_exit_code_2() {
    let sandbox = Sandbox::new();
    for program in ["./missing", "sh missing", "sh -c missing", "sh -c 'sh gone.sh'"] {
        sandbox.run(&format!("stress snakes -- {program}")).code(2).says("cannot start");
    }
    assert!(!sandbox.path("test").exists());
}

#[test]
fn a_wrong_stored_answer_is_bad_data_and_not_the_programs_fault() {
    let ran = Sandbox::new()
        .write("test/a.in", SNAKES)
        .write("test/a.out", "5\n")
        .run("test snakes --json -- echo 4");
    assert_eq!(ran.code(2).says("bad data").verdicts(), ["AC"]);
}

#[test]
fn a_timeout_and_ctrl_c_end_the_whole_process_group() {
    use rustix::process::Signal;
    for (limit, key, code) in
        [("1", None, 1), ("60", Some(Signal::INT), 130), ("60", Some(Signal::QUIT), 130)]
    {
        let sandbox = Sandbox::new();
        let child = sandbox.write("test/a.in", SNAKES).start(&format!(
            "test snakes -t {limit} -- sh -c 'sleep 99 & echo $! > new; mv new pid; wait'"
        ));
        wait_until("the program runs", || sandbox.path("pid").exists());
        if let Some(key) = key {
            signal(&child, key);
        }
        Ran::of(child).code(code);
        wait_until("the program's child is gone", || !is_running(&sandbox.read("pid")));
    }
}

#[test]
fn a_timeout_among_other_runs_is_tried_again_alone() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .write("test/a.in", SNAKES.repeat(2))
        .run("test snakes -j 2 -t 1 --json -- sh -c 'mkdir slow && sleep 60; echo 4'");
    assert_eq!(ran.code(0).verdicts(), ["AC", "AC"]);
}

#[test]
fn any_shortest_route_is_accepted() {
    let sandbox = Sandbox::new();
    sandbox.write("test/a.in", "5 5\n#####\n#R..#\n#.#B#\n#.O.#\n#####\n");
    for (output, verdict) in [(r"2\nDR", "AC"), (r"2\nRD", "WA"), (r"2\ndr", "WA"), ("2", "WA")] {
        assert_eq!(
            sandbox.run(&format!("test 15644 --json -- printf '{output}'")).verdicts(),
            [verdict],
            "{output}"
        );
    }
}
