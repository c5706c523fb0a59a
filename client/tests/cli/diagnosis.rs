//! `puzzle stress` catches a learner's mistakes and says what they are, and so does a suite.
//! The sweeps over every mistake are ignored by default, and `PUZZLE_TEST_SEEDS=20` gives them more seeds.

use crate::support::*;
use serde_json::Value;
use std::sync::LazyLock;

pub static LEARNER: LazyLock<String> = LazyLock::new(|| build_program("learner", &["-O"]));

/// A busy machine must not cut the shrinking or the diagnosis short.
const UNHURRIED: &str = "--shrink-time 600 --diagnose-time 600";
/// These only save the wait for a program that never ends.
const TIGHT_LIMITS: &str = "-t 3 --memory 96";

/// The judge, the learner's mistake, its name, and the most that the two numbers of the shrunk
/// board's size may multiply to.
const OF_RULE: [(&str, &str, &str, usize); 33] = [
    ("16174", "never-finds", "always-unsolvable", 4),
    ("1600", "never-finds", "always-unsolvable", 1),
    ("1600", "flat-visited", "visited-ignores-jumps", 30),
    ("1600", "flat-visited-jumps-first", "visited-ignores-jumps", 30),
    ("1600", "height-first", "sides-swapped", 25),
    ("1600", "goal-mixed-up", "goal-swapped", 2),
    ("1600", "goal-after-move", "start-is-goal", 1),
    ("1600", "steps-inside-k-loop", "no-jumps-no-moves", 2),
    ("1600", "one-more-jump", "jump-limit-off-by-one", 6),
    ("1600", "one-less-jump", "jump-limit-off-by-one", 6),
    ("1600", "lacks-3", "missing-move", 49),
    ("1600", "lacks-11", "missing-move", 49),
    ("16928", "never-finds", "always-unsolvable", 1),
    ("16928", "no-snakes", "avoids-snakes", 12),
    ("16928", "ignores-snakes", "avoids-snakes", 12),
    ("16928", "optional-jumps", "optional-jump", 12),
    ("16928", "sixes-only", "largest-roll-only", 12),
    ("16928", "lacks-4", "missing-move", 12),
    ("hackerrank-snakes", "optional-jumps", "optional-jump", 12),
    ("leetcode-909", "two-jumps", "chained-jumps", 25),
    ("leetcode-909", "ends-top-left", "top-left-is-goal", 25),
    ("leetcode-909", "rows-run-right", "rows-do-not-turn", 25),
    ("13460", "never-finds", "always-unsolvable", 25),
    ("13460", "both-drop", "red-then-blue-wins", 25),
    ("13460", "quits-on-blue", "blue-ends-search", 42),
    ("13460", "both-halt", "stops-at-hole", 49),
    ("13460", "shared-cell", "shared-cell", 49),
    ("13460", "marbles-stay-on-map", "starts-are-walls", 42),
    ("13460", "cap-9", "wrong-cap", 64),
    ("13460", "cap-11", "wrong-cap", 64),
    ("13460", "lacks-2", "missing-move", 25),
    ("13459", "both-halt", "stops-at-hole", 49),
    ("15653", "cap-10", "wrong-cap", 64),
];

/// Every snakes board has 100 squares, and these tests do not shrink its jumps.
const ANY_SIZE: usize = usize::MAX;

/// The same for mistakes of cost, none of which needs the judge's largest grid.
const OF_COST: [(&str, &str, &str, usize); 8] = [
    ("16174", "no-memo", "no-memo", 40 * 40),
    ("16174", "loops-on-zero", "loops-on-zero", 9),
    ("16174", "marks-late", "marks-on-dequeue", 40 * 40),
    ("jumpgame", "no-memo", "no-memo", 40 * 40),
    ("1600", "marks-late", "marks-on-dequeue", 100 * 100),
    ("16928", "marks-jump-end", "marks-only-jump-end", ANY_SIZE),
    ("16928", "marks-late", "marks-on-dequeue", ANY_SIZE),
    ("hackerrank-snakes", "marks-jump-end", "marks-only-jump-end", ANY_SIZE),
];

/// Mistakes that have no name, and words that the diagnosis, or the reason for none, must have.
const UNKNOWN: [(&str, &str, &str); 20] = [
    ("16174", "zero-is-one", "a cell that holds 0 can be reached"),
    ("16174", "one-digit", "a number of two digits can be reached"),
    ("16174", "stops-at-edge", "finds a route where the judge counts none"),
    ("16174", "no-return", "only when the board can be solved"),
    ("1600", "no-backward-steps", "only when the best route needs a step up or left"),
    ("1600", "two-lost-jumps", "needs a jump that goes up or left"),
    ("1600", "one-jump-only", "K is 2 or more"),
    ("1600", "endless-jumps", "too low"),
    ("1600", "two-layers", "too high or -1"),
    ("1600", "counts-start", "too high by 1"),
    ("1600", "crashes-if-unsolvable", "crashes. It fails only when the board cannot be solved"),
    ("16928", "seven-sides", "too low"),
    ("16928", "depth-first", "too high"),
    ("16928", "marks-nothing", "tries every route"),
    ("hackerrank-snakes", "keeps-jumps", "from one case to the next"),
    ("leetcode-909", "hundred-rolls", "moves or more"),
    ("13460", "red-always-ahead", "No known mistake fits"),
    ("13460", "visited-red-only", "too high or -1"),
    ("13460", "cap-12", "longer than the cap of 10"),
    ("13460", "cap-999", "longer than the cap of 10"),
];

fn seeds(by_default: u64) -> std::ops::Range<u64> {
    0..std::env::var("PUZZLE_TEST_SEEDS").map_or(by_default, |seeds| seeds.parse().unwrap())
}

/// The report of a failure, whose saved board is legal and fails again.
fn caught(judge: &str, mistake: &str, flags: &str) -> Value {
    let sandbox = Sandbox::new();
    let command = format!("stress {judge} --json {flags} -- {} {judge} {mistake}", *LEARNER);
    let report = sandbox.run(&command).code(1).json().remove(0);
    sandbox.run(&format!("check {judge} test --strict")).code(0);
    let (_, rerun) = report["command"].as_str().unwrap().split_once(" test ").unwrap();
    if cfg!(unix) {
        sandbox.run(&format!("test {rerun}")).code(1);
    }
    report
}

fn expect_named(kind: &str, flags: &str, (judge, mistake, name, most): (&str, &str, &str, usize)) {
    let mut sizes = Vec::new();
    for seed in seeds(if kind == "rule" { 2 } else { 1 }) {
        let report = caught(judge, mistake, &format!("--seed {seed} {flags}"));
        let diagnosis = &report["diagnosis"];
        assert!(diagnosis["kind"] == kind && diagnosis["name"] == name, "{mistake}: {report}");
        // This reads only an input of one case.
        let judge: puzzled_puzzles::Judge = judge.parse().unwrap();
        let board = judge.read(report["input"].as_str().unwrap().as_bytes()).unwrap();
        let (rows, columns) = judge.size_of(&board);
        sizes.push(rows * columns);
    }
    sizes.sort_unstable();
    assert!(sizes[(sizes.len() - 1) / 2] <= most, "{judge} {mistake}: {sizes:?}");
}

#[test]
fn one_mistake_of_rule_is_named_for_each_puzzle() {
    for row in [OF_RULE[0], OF_RULE[6], OF_RULE[14], OF_RULE[26]] {
        let report = caught(row.0, row.1, &format!("--seed 1 {UNHURRIED}"));
        assert_eq!(report["diagnosis"]["name"], row.2, "{report}");
    }
}

#[test]
#[ignore = "slow"]
fn monkey_mistakes_of_rule_are_named() {
    for row in OF_RULE.into_iter().filter(|row| row.0 == "1600") {
        expect_named("rule", UNHURRIED, row);
    }
}

#[test]
#[ignore = "slow"]
fn other_mistakes_of_rule_are_named() {
    for row in OF_RULE.into_iter().filter(|row| row.0 != "1600") {
        expect_named("rule", UNHURRIED, row);
    }
}

#[test]
#[ignore = "slow"]
fn mistakes_of_cost_are_named() {
    for row in OF_COST {
        let shrink_time = if row.1 == "loops-on-zero" { 1 } else { 0 };
        // A queue that explodes meets the memory limit, whose verdict does not depend on the load.
        let limits = if row.1.starts_with("marks") { "-t 60 --memory 96" } else { TIGHT_LIMITS };
        expect_named(
            "cost",
            &format!("{limits} --shrink-time {shrink_time} --diagnose-time 600"),
            row,
        );
    }
}

#[test]
#[ignore = "slow"]
fn other_mistakes_get_a_description_and_no_name() {
    for (judge, mistake, words) in UNKNOWN {
        for seed in seeds(1) {
            // How far a second of shrinking gets depends on the machine's load.
            let flags = format!("--seed {seed} --memory 96 --shrink-time 0 --diagnose-time 600");
            let report = caught(judge, mistake, &flags);
            let diagnosis = &report["diagnosis"];
            let text = diagnosis["message"].as_str().or(report["no_diagnosis"].as_str()).unwrap();
            assert!(diagnosis["name"].is_null() && text.contains(words), "{mistake}: {report}");
        }
    }
}

#[test]
fn with_no_time_to_test_it_no_mistake_is_named() {
    let report = caught("1600", "flat-visited", "--seed 1 --diagnose-time 0");
    assert!(report["diagnosis"].is_null(), "{report}");
    assert!(report["no_diagnosis"].as_str().unwrap().contains("--diagnose-time ran out"));
}

#[test]
#[ignore = "slow"]
fn a_suite_fails_every_known_mistake_and_passes_a_right_program() {
    let faulty = || OF_RULE.into_iter().chain(OF_COST);
    let judges: std::collections::BTreeSet<_> = faulty().map(|row| row.0).collect();
    for (judge, seed) in
        judges.into_iter().flat_map(|judge| seeds(1).map(move |seed| (judge, seed)))
    {
        let sandbox = Sandbox::new();
        let generated =
            sandbox.run(&format!("generate {judge} --suite --seed {seed} -d test")).code(0);
        sandbox.run(&format!("check {judge} test --strict")).code(0).says(" optimal");
        sandbox.run(&format!("test {judge} -t 60 -- {} {judge} none", *LEARNER)).code(0);
        for (_, mistake, name, _) in faulty().filter(|row| row.0 == judge) {
            let is_reported = |line: &str| line.contains(name) && line.contains("exposed by board");
            assert!(generated.err.lines().any(is_reported), "{name}: {}", generated.err);
            let program = format!("{} {judge} {mistake}", *LEARNER);
            sandbox.run(&format!("test {judge} --fail-fast {TIGHT_LIMITS} -- {program}")).code(1);
        }
    }
}

#[test]
fn a_fault_of_setup_is_no_counterexample() {
    for (program, name) in [
        (misbehave("print 1"), "input-never-read"),
        (misbehave("exit 1"), "input-never-read"),
        (format!("{} 1600 prints-its-input", *LEARNER), "debug-output"),
        (misbehave("print moves= run puzzle solve 1600 end"), "debug-output"),
        (format!("{} 1600 indents", *LEARNER), "wrong-spacing"),
    ] {
        let sandbox = Sandbox::new();
        let command = format!("stress 1600 --seed 1 --diagnose-time 0.2 -- {program}");
        let report = sandbox.run(&command.replacen(" -- ", " --json -- ", 1)).code(1).json();
        let diagnosis = &report[0]["diagnosis"];
        assert!(diagnosis["kind"] == "setup" && diagnosis["name"] == name, "{report:?}");
        let text = sandbox.run(&command).code(1).out;
        assert!(text.contains(&format!("Diagnosis (setup): {name}")), "{text}");
        assert!(!text.contains("board:"), "{text}");
        assert_eq!(sandbox.path("test").exists(), report[0]["boards"] != 0);
    }
}

/// The message of this fault of set-up in a Python source, for which no board is saved.
fn setup_fault(judge_and_flags: &str, source: &str, name: &str) -> String {
    let sandbox = Sandbox::new();
    let command = format!("stress {judge_and_flags} a.py --seed 1 --json");
    let report = sandbox.write("a.py", source).run(&command).code(1).json().remove(0);
    assert!(report["diagnosis"]["name"] == name && report["source"] == "-", "{report}");
    assert!(!sandbox.path("test").exists());
    report["diagnosis"]["message"].as_str().unwrap().into()
}

#[test]
fn a_timeout_without_reading_the_input_is_no_fault_of_cost() {
    if has("python3", &["--version"]) {
        let source = "import os, time\nwhile not os.path.exists('input.txt'): time.sleep(1)";
        assert!(setup_fault("1600 -t 0.2", source, "input-never-read").contains("input.txt"));
    }
}

#[test]
fn a_function_that_nothing_calls_is_told_what_its_judge_wants() {
    if !has("python3", &["--version"]) {
        return;
    }
    for (judge, advice) in
        [("1600", "whole program"), ("16928", "leetcode-909"), ("leetcode-909", "snakesAndLadders")]
    {
        let message = setup_fault(&format!("{judge} -t 600"), "def bfs(board): pass", "no-main");
        assert!(message.contains(advice), "{message}");
    }
}

#[test]
fn a_program_that_reads_the_older_layout_is_judged_in_it() {
    if !has("python3", &["--version"]) {
        return;
    }
    let source = "for _ in range(int(input())):
    input()
    jumps = dict(map(int, pair.split(',')) for pair in input().split() + input().split())
    rolls, queue = {1: 0}, [1]
    for square in queue:
        for to in range(square + 1, min(square + SIDES, 100) + 1):
            to = jumps.get(to, to)
            if to not in rolls:
                rolls[to] = rolls[square] + 1
                queue.append(to)
    print(rolls.get(100, -1))";
    for (sides, code, name) in [("6", 0, "other-layout"), ("5", 1, "missing-move")] {
        let flags = "--seed 1 -n 60 -t 600 --shrink-time 0 --diagnose-time 600 --json";
        let sandbox = Sandbox::new();
        sandbox.write("a.py", source.replace("SIDES", sides));
        let ran = sandbox.run(&format!("stress hackerrank-snakes a.py {flags}"));
        assert_eq!(ran.code(code).says("older layout").json()[0]["diagnosis"]["name"], name);
    }
}

#[test]
fn a_traceback_quotes_the_first_line_as_it_was_written() {
    if has("python3", &["--version"]) {
        let ran = Sandbox::new().write("a.py", "import absent").run("stress 1600 a.py -t 600");
        assert!(ran.out.contains("  import absent"), "{ran:?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_fault_of_cost_that_no_board_is_aimed_at_is_found_by_climbing() {
    let flags = "--seed 1 --memory 160 --shrink-time 0 --diagnose-time 0";
    let report = caught("16174", "grows-with-side", flags);
    assert!(report["verdict"] == "MLE" && report["boards"] == 1000, "{report}");
}
