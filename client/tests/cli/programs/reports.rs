//! What `puzzle test` prints.

use super::has_python;
use crate::support::*;

/// Jumpgame cases whose answers are YES and NO.
const TWO_CASES: &str = "2\n2\n1 1\n1 0\n2\n2 2\n2 0\n";

#[test]
fn each_case_of_a_run_has_its_own_verdict_and_route() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", TWO_CASES);
    let test = |flags: &str, output: &str| {
        let program = misbehave(&format!("print '{output}'"));
        sandbox.run(&format!("test jumpgame a.in {flags} -- {program}")).code(1)
    };
    assert_eq!(test("--json", r"YES\nYES").verdicts(), ["AC", "WA"]);
    let text = test("", r"YES\nYES").out;
    assert!(text.starts_with("a.in:2: AC in") && text.contains("\na.in:5: WA in"), "{text}");
    assert!(text.ends_with("  expected: NO\n  printed: YES\n"), "{text}");
    assert!(test("", r"NO\nNO").out.contains("  printed: NO\n  a right route: "));
}

#[test]
fn fail_fast_stops_at_the_first_failure() {
    let sandbox = Sandbox::new();
    sandbox.write("test/a.in", [SNAKES, "0 0\n", SNAKES, "0 0\n"].concat());
    for jobs in [1, 3] {
        let flags = format!("--fail-fast --json -j {jobs}");
        let ran = sandbox.run(&format!("test snakes {flags} -- {}", misbehave("print 4")));
        assert_eq!(ran.code(1).verdicts(), ["AC", "WA"]);
    }
}

#[test]
fn junit_has_a_test_case_for_each_instance() {
    let sandbox = Sandbox::new();
    sandbox.write("test/a.in", [SNAKES, "0 0\n"].concat()).write("test/b.in", "1 0\n2 999\n");
    let program = misbehave(r"print 4 complain '<&\x01'");
    sandbox.run(&format!("test snakes --junit out/report.xml -- {program}")).code(2);
    let xml = sandbox.read("out/report.xml");
    assert!(xml.contains(r#"tests="3" failures="1" errors="1""#), "{xml}");
    assert!(xml.contains(r#"<failure type="WA""#) && xml.contains(r"&lt;&amp;\u{1}"), "{xml}");
}

#[test]
fn several_sources_give_one_table() {
    if !has_python() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("test/a.in", [SNAKES, "0 0\n"].concat())
        .write("김.py", "print(4 if input() == '2 1' else 17)")
        .write("lee.py", "input(); print(4)")
        .write("park.py", "print(4 +)");
    let test = "test snakes -t 600 --trust 김.py lee.py gone.py park.py";
    let ran = sandbox.run(test).code(2).says("cannot read gone.py").says("park.py: note: CE: ");
    let rows: Vec<_> = ran.out.lines().collect();
    let starts = [
        "program   AC   WA   RE  TLE  MLE  OLE   CE    slowest      memory  first failure",
        "김.py      2    0    0    0    0    0    0 ",
        "lee.py     1    1    0    0    0    0    0 ",
        "gone.py  error",
        "park.py    0    0    0    0    0    0    2",
    ];
    assert_eq!(rows.len(), starts.len(), "{ran:#?}");
    assert!(rows.iter().zip(starts).all(|(row, start)| row.starts_with(start)), "{ran:#?}");
    assert!(rows[2].ends_with(" MiB  test/a.in:5"), "{ran:#?}");

    let ran = sandbox.run(&format!("{test} --json -j 2"));
    assert_eq!(ran.verdicts(), ["AC", "AC", "AC", "WA", "CE", "CE"]);
    assert_eq!(ran.json()[3]["program"], "lee.py");
}

#[test]
fn a_fault_of_set_up_is_named() {
    if !has_python() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("test/a.in", SNAKES);
    for (source, note) in [
        (
            "print(open('input.txt').read())",
            "never read its standard input, where the board is. Its source names input.txt",
        ),
        ("def solve(board):\n    print(4)\n", "nothing calls them"),
        ("print(5)", "never read its standard input"),
    ] {
        sandbox.write("main.py", source).run("test snakes main.py -t 600").code(1).says(note);
    }
    let through_device = cfg!(unix).then_some("open('/dev/stdin').read()");
    for reads in ["input()"].into_iter().chain(through_device) {
        let ran = sandbox.write("main.py", reads).run("test snakes main.py -t 600").code(1);
        assert_eq!(ran.err, "puzzle: note: 1 WA\n");
    }
}
