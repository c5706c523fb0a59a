use super::packing::*;
use crate::support::*;
use quick_junit::{NonSuccessKind, Report, TestCaseStatus};

/// A zip of all judges, with a wrong answer, a bad board and a file of no puzzle.
fn checked_set() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut tree = all_judges(&sandbox);
    tree.extend(files(&[
        ("z/<a & \"b\">\u{1}.in", SNAKES),
        ("z/<a & \"b\">\u{1}.out", "]]><x \u{1b}\u{FFFF}"),
        ("z/monkey.in", "0\n2 1\n0 7\n"),
        ("z/none.in", "7 7 7 7 7\n"),
    ]));
    sandbox.write("set.zip", zip(&tree)).run("check set.zip --junit reports/a.xml").code(2);
    sandbox
}

#[test]
fn a_junit_report_has_a_case_for_each_instance_and_each_other_error() {
    let report = Report::deserialize_from_str(&checked_set().read("reports/a.xml")).unwrap();
    assert_eq!((report.tests, report.failures, report.errors), (36, 1, 2));
    let cases = &report.test_suites[0].test_cases;
    let kinds = cases.iter().map(|case| match &case.status {
        TestCaseStatus::NonSuccess { kind, .. } => Some(*kind),
        _ => None,
    });
    let bad = [NonSuccessKind::Failure, NonSuccessKind::Error, NonSuccessKind::Error];
    assert!(kinds.eq([None; 33].into_iter().chain(bad.map(Some))));
    assert_eq!(cases[33].name.as_str(), "set.zip/z/<a & \"b\">\\u{1}.in:1 #0");
}

#[test]
fn junitparser_reads_the_report() {
    if !has("python3", &["-c", "import junitparser"]) {
        return;
    }
    let script = "import junitparser
cases = [case for suite in junitparser.JUnitXml.fromfile('reports/a.xml') for case in suite]
print(len(cases), *[type(result).__name__ for case in cases for result in case.result])";
    let sandbox = checked_set();
    let python = sandbox.command("python3").args(["-c", script]).spawn().unwrap();
    assert_eq!(Ran::of(python).code(0).out.trim(), "36 Failure Error Error");
}

#[test]
fn the_summary_counts_each_judges_results() {
    let sandbox = Sandbox::new();
    let stopped = format!("5\n2000 2000\n{}", format!("{}\n", "0".repeat(2000)).repeat(2000));
    let monkey = format!("{MONKEY}\n0\n2 1\n0 1\n\n0\n2 1\n0 7\n\n{stopped}");
    let tree = [
        ("1600/a.in", &*monkey),
        ("b.in", SNAKES),
        ("b.out", "4"),
        ("main.py", ""),
        (".hidden", ""),
    ];
    unpack(&sandbox, "set", &files(&tree));
    sandbox
        .run("solve set --summary --search-memory 1")
        .code(3)
        .says("monkey (1600): 1 solved, 1 unsolvable, 1 invalid, 1 stopped\n")
        .says("snakes (16928): 1 solved, 0 unsolvable, 0 invalid, 0 stopped\n")
        .says("2 files skipped; 5 instances in ");
    assert_eq!(sandbox.run("solve set/b.in set/b.in").code(0).err, "");
}

#[test]
fn a_check_that_a_closed_pipe_cuts_short_does_not_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", SNAKES.repeat(100_000)).write("a.out", "4\n".repeat(100_000));
    let ran = sandbox.first_line_only("check snakes a.in --junit a.xml").code(2);
    assert_eq!((&*ran.out, &*ran.err), ("a.in:1: optimal", ""));
    assert_eq!(Report::deserialize_from_str(&sandbox.read("a.xml")).unwrap().errors, 1);
}
