//! `puzzle test` on programs that misbehave.

use super::wait_for_death;
use crate::support::*;

fn test(flags: &str, actions: &str) -> Ran {
    let command = format!("test snakes {flags} -- {}", misbehave(actions));
    Sandbox::new().write("test/a b.in", SNAKES).run(&command)
}

#[test]
fn each_behaviour_gets_its_verdict() {
    let behaviours = [
        (r"print '\xEF\xBB\xBF4 \x0D\n\x0D\n'", "AC"),
        ("spawn hang end print 4", "AC"),
        #[cfg(unix)]
        ("recurse 16 print 4", "AC"),
        ("print ' 4'", "WA"),
        (r"print '4\n4'", "WA"),
        (r"print '\xFF\xFE'", "WA"),
        ("print 4 exit 3", "RE"),
        ("print 4 abort", "RE"),
        ("flood", "OLE"),
        ("flood-errors", "OLE"),
        ("allocate 120 print 4", "MLE"),
        ("allocate 60 spawn allocate 60 hang end hang", "MLE"),
    ];
    for (actions, verdict) in behaviours {
        let ran = test("--json --memory 100 -t 60", actions).code((verdict != "AC").into());
        assert_eq!(ran.verdicts(), [verdict], "{actions}");
    }
    for (actions, reason) in [("spin", "still running"), ("hang", "no CPU"), ("doze", "no CPU")] {
        let record = test("--json -t 0.2", &format!("print 4 {actions}")).json().remove(0);
        assert!(record["reason"].as_str().unwrap().contains(reason), "{record}");
        assert_eq!(record["cpu_seconds"].as_f64().unwrap() > 0.2, actions == "spin", "{record}");
    }
    #[cfg(unix)]
    assert_eq!(test("--json -t 0.2", "print 4 close hang").verdicts(), ["TLE"]);
}

/// Twelve programs on one processor each get a twelfth of it.
#[cfg(target_os = "linux")]
#[test]
fn waiting_for_a_processor_is_not_the_programs_time() {
    if !has("taskset", &["-c", "0", "true"]) || !has("cc", &["--version"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let text =
        "#include <time.h>\nint main() { while (clock() < CLOCKS_PER_SEC / 20); puts(\"4\"); }";
    sandbox.write("test/a.in", SNAKES.repeat(12)).write("a.c", text);
    let line = "-c 0 puzzle test snakes a.c -j 12 -t 0.2 --json";
    let ran = Ran::of(sandbox.command("taskset").args(line.split(' ')).spawn().unwrap()).code(0);
    assert!(ran.json().iter().any(|run| run["seconds"].as_f64() > Some(0.2)), "{ran:#?}");
}

#[test]
fn a_source_has_its_judges_memory_with_the_allowance_for_its_language() {
    if !super::has_python() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("test/a.in", "2\n1 1\n1 -1\n").write("a.py", "filled = b'x' * (300 << 20)");
    let record = sandbox.run("test 16173 a.py -t 60 --json").json().remove(0);
    assert_eq!(record["reason"], "more than 288 MiB of memory");
}

#[test]
fn with_no_tests_the_judges_suite_is_run() {
    let ran = Sandbox::new().run("test 16173 -- puzzle solve 16173").code(0).says("--suite");
    assert!(
        ran.out.starts_with("suite/16173-0000:1: AC") && ran.out.lines().count() > 10,
        "{ran:#?}"
    );
}

#[test]
fn peak_memory_is_reported() {
    let memory = test("--json -t 60", "allocate 150 print 4").json()[0]["memory_mib"].as_f64();
    assert!((150.0..200.0).contains(&memory.unwrap()), "{memory:?}");
}

#[test]
fn an_answer_that_differs_only_in_spacing_says_so() {
    for (output, reason) in [(r"\n4", "only the spacing differs"), (r"\n5", "a different answer")] {
        let ran = test("--json", &format!("print '{output}'")).code(1);
        assert_eq!(ran.json()[0]["reason"], reason);
    }
}

#[test]
fn output_in_cp949_is_shown_as_text() {
    let ran = test("", r"print '\xC1\xA4\xB4\xE4 4\x0D\n' complain '오류'").code(1);
    assert!(ran.out.contains("printed: 정답 4\n") && ran.out.contains("error: 오류\n"), "{ran:?}");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let ran = test("", r"print '\x1B[2J\x07' complain '\x1B]0;x\xC2\x9B'").code(1);
    assert!(ran.out.contains(r"\u{1b}[2J"), "{ran:?}");
    assert!(!ran.out.contains(|symbol: char| symbol.is_control() && symbol != '\n'), "{ran:?}");
}

#[test]
fn a_program_that_cannot_start_is_exit_code_2() {
    let sandbox = Sandbox::new();
    let shell = misbehave("complain 'sh: 1: missing: not found' exit 127");
    let interpreter = misbehave("complain 'cannot open gone.sh' exit 2 gone.sh");
    for program in ["./missing", "missing.py", &shell, &interpreter] {
        sandbox.run(&format!("stress snakes -- {program}")).code(2).says("cannot start");
    }
    sandbox.run("stress snakes missing.py").code(2).says("cannot read missing.py");
    sandbox.run("stress snakes notes.md").code(2).says("notes.md: cannot build .md; copy the code");
    sandbox.write("a.swift", "").run("test snakes a.swift").code(2).says("a.swift: cannot build");
    sandbox.run("test snakes").code(2).says("no program");
    assert!(!sandbox.path("test").exists());
}

#[test]
fn a_wrong_stored_answer_is_bad_data_and_not_the_programs_fault() {
    let ran = Sandbox::new()
        .write("test/a.in", SNAKES)
        .write("test/a.out", "5\n")
        .run(&format!("test snakes --json -- {}", misbehave("print 4")));
    assert_eq!(ran.code(2).says("bad data").verdicts(), ["AC"]);
}

#[test]
fn a_programs_children_end_with_it() {
    for (ending, verdict) in [("print 4", "AC"), ("flood", "OLE")] {
        let sandbox = Sandbox::new();
        let program = misbehave(&format!("spawn lock child hang end await child.held {ending}"));
        let ran = sandbox
            .write("a.in", SNAKES)
            .run(&format!("test snakes a.in -t 60 --json -- {program}"));
        assert_eq!(ran.verdicts(), [verdict]);
        wait_for_death(&sandbox, "child");
    }
}

#[test]
fn any_shortest_route_is_accepted() {
    let sandbox = Sandbox::new();
    sandbox.write("test/a.in", "5 5\n#####\n#R..#\n#.#B#\n#.O.#\n#####\n");
    for (output, verdict) in [(r"2\nDR", "AC"), (r"2\nRD", "WA"), (r"2\ndr", "WA"), ("2", "WA")] {
        let program = misbehave(&format!("print '{output}'"));
        let ran = sandbox.run(&format!("test 15644 --json -- {program}"));
        assert_eq!(ran.verdicts(), [verdict], "{output}");
    }
}

#[test]
fn a_route_that_the_judge_does_not_need_is_not_searched_for() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "test/a.in",
        format!("0\n400 400\n{}", format!("{}\n", "0 ".repeat(400)).repeat(400)),
    );
    let ran = sandbox.run(&format!("test monkey --json -- {}", misbehave("print 798"))).code(0);
    assert!(ran.json()[0]["moves"].is_null());
}
