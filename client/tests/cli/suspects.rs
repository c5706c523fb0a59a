//! `puzzle stress` points to the faulty line, and says no more than it knows.

use crate::support::*;
use serde_json::Value;

/// A busy machine must not cut the search short.
const UNHURRIED: &str = "--seed 1 --json --diagnose-time 600";

fn report(judge_and_flags: &str, name: &str, source: &str) -> Option<Value> {
    let tool = match name.rsplit('.').next() {
        Some("py") => "python3",
        Some("java") => "javac",
        _ => "g++",
    };
    has(tool, &["--version"]).then(|| {
        let sandbox = Sandbox::new();
        let ran = sandbox
            .write(name, source)
            .run(&format!("stress {judge_and_flags} {name} {UNHURRIED}"));
        assert_eq!(sandbox.read(name), source);
        ran.json().remove(0)
    })
}

/// The report on a right program with a slip in it, and the slip's line.
fn slipped(judge_and_flags: &str, name: &str, right: &str, slip: &str) -> Option<(Value, usize)> {
    let path = root().join("client/tests/programs/slips").join(name);
    let source = std::fs::read_to_string(path).unwrap();
    let line = 1 + source[..source.find(right).unwrap()].matches('\n').count();
    Some((report(judge_and_flags, name, &source.replace(right, slip))?, line))
}

fn suspect<'a>(report: &'a Value, evidence: &str) -> (usize, &'a str) {
    let suspects = report["suspects"].as_array().unwrap();
    let found = suspects.iter().find(|suspect| suspect["evidence"] == evidence);
    let found = found.unwrap_or_else(|| panic!("no {evidence} in {report}"));
    (found["line"].as_u64().unwrap() as usize, found["message"].as_str().unwrap())
}

fn diagnosis(report: &Value) -> &str {
    report["diagnosis"]["message"].as_str().unwrap_or_else(|| panic!("{report}"))
}

#[test]
fn a_python_crash_gets_its_line_and_an_edit() {
    let Some((report, line)) = slipped("16173", "16174-recursive.py", "x >= n", "x > n") else {
        return;
    };
    assert_eq!(suspect(&report, "crash"), (line, "IndexError: list index out of range"));
    let (found, message) = suspect(&report, "edit");
    assert!(found == line && message.starts_with("with `>=` for `>`, all "), "{report}");
    assert_eq!(report["suspects"][0]["file"], "16174-recursive.py");
}

#[test]
fn a_search_for_edits_that_is_cut_short_says_so() {
    if has("python3", &["--version"]) {
        let sandbox = Sandbox::new();
        sandbox.write("a.py", "input()\nprint(17)");
        let ran = sandbox.run("stress 16928 a.py --seed 1 --shrink-time 0.1 --diagnose-time 0.001");
        ran.code(1).says("not every edit was tried");
    }
}

#[test]
#[ignore = "slow"]
fn an_import_from_the_future_does_not_stop_the_edits() {
    let path = root().join("client/tests/programs/slips/16174-recursive.py");
    let slipped = std::fs::read_to_string(path).unwrap().replace("x >= n", "x > n");
    let source = format!("from __future__ import annotations\n{slipped}");
    let Some(report) = report("16173", "a.py", &source) else { return };
    assert!(suspect(&report, "edit").1.starts_with("with `>=` for `>`"), "{report}");
}

#[test]
#[ignore = "slow"]
fn an_edit_finds_the_line_in_each_language_and_harness() {
    for (judge, name, right, slip) in [
        ("jumpgame", "jumpgame-table.java", "i + jump < n", "i + jump <= n"),
        ("16928", "16928-scanner.java", "i < n + m", "i < n"),
        ("15653", "15653-structs.cpp", "{0, -1}", "{0, 1}"),
        ("16928", "16928-arrays.cpp", "y++", "x++"),
        ("leetcode-909", "leetcode-909-class.py", "n - 1 - col", "n - col"),
    ] {
        let Some((report, line)) = slipped(judge, name, right, slip) else { continue };
        // No edit of one token brings back `+ m`, and then none may be claimed.
        let edits = report["suspects"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|suspect| suspect["evidence"] == "edit");
        let lines: Vec<_> =
            edits.map(|suspect| suspect["line"].as_u64().unwrap() as usize).collect();
        assert_eq!(lines.first(), Some(&line).filter(|_| slip != "i < n"), "{report}");
    }
}

#[test]
#[ignore = "slow"]
fn an_array_that_is_one_too_short_is_traced_to_its_declaration() {
    let Some((report, line)) = slipped("1600", "1600-macros.cpp", "[31]", "[30]") else { return };
    assert!(suspect(&report, "sanitizer").1.contains("index 30"), "{report}");
    let (found, message) = suspect(&report, "edit");
    assert!(found == line && message.starts_with("with `31` for `30`"), "{report}");
}

#[test]
#[ignore = "slow"]
fn a_warning_is_shown_beside_a_failure() {
    let Some((report, line)) = slipped("16173", "16174-memo.cpp", "    return ret;\n}", "}") else {
        return;
    };
    let (found, message) = suspect(&report, "warning");
    assert!(found.abs_diff(line) <= 1 && message.contains("non-void"), "{report}");
}

#[test]
#[ignore = "slow"]
fn a_sanitizers_report_on_right_answers_is_no_failure() {
    let slip = "volatile int sum = 2147483647; sum = sum + n; memset";
    let Some((report, line)) = slipped("16174 -n 40", "16174-memo.cpp", "memset", slip) else {
        return;
    };
    assert!(report["verdict"] == "AC" && suspect(&report, "sanitizer").0 == line, "{report}");
}

#[test]
#[ignore = "slow"]
fn the_fault_behind_debug_output_is_found_too() {
    let right = "return dfs(y + step, x) or dfs(y, x + step)";
    let slip = "print('at', y, x); return dfs(y + step, x) and dfs(y, x + step)";
    let Some((report, line)) = slipped("16174", "16174-recursive.py", right, slip) else { return };
    assert!(diagnosis(&report).contains("debug-output") && report["diagnosis"]["kind"] != "setup");
    assert_eq!(suspect(&report, "edit").0, line);
}

#[test]
#[ignore = "slow"]
fn a_diagnosis_describes_what_the_program_does() {
    let jelly = "n = int(input())\nrows = [list(map(int, input().split())) for _ in range(n)]\n\
        wins = {(n - 1, n - 1)}\nfor y in reversed(range(n)):\n for x in reversed(range(n)):\n  \
        if {(y + rows[y][x], x), (y, x + rows[y][x])} & wins: wins.add((y, x))\n";
    let each_case = format!("for _ in range(int(input())):\n {}", jelly.replace('\n', "\n "));
    let last_only = format!("{each_case}\nprint('YES' if (0, 0) in wins else 'NO')");
    let deep = format!(
        "{jelly}def down(left): return left and down(left - 1)\ndown(n * n * 50)\n\
         print('HaruHaru' if (0, 0) in wins else 'Hing')"
    );
    let no_queue = "ends = dict([map(int, line.split()) for line in open(0)][1:])\nfewest = {}\n\
        def visit(square, rolls):\n if fewest.get(square, 99) >= rolls:\n  fewest[square] = rolls\n  \
        for pips in (6, 5, 4, 3, 2, 1):\n   if square + pips <= 100:\n    \
        visit(ends.get(square + pips, square + pips), rolls + 1)\nvisit(1, 0)\nprint(fewest[100])";
    for (judge, source, words) in [
        ("jumpgame", &*last_only, "one answer, the last case's"),
        ("16174", &deep, "recursion limit"),
        ("16928 -t 1 --shrink-time 0", no_queue, "every equally short route"),
    ] {
        let Some(report) = report(judge, "a.py", source) else { return };
        assert!(diagnosis(&report).contains(words), "{report}");
        assert!(!report["diagnosis"].to_string().contains("queue"), "{report}");
    }
}

#[test]
#[ignore = "slow"]
fn two_mistakes_get_a_condition_each() {
    let slip = "print(-1 if k == 0 or w * h == 1 else bfs())";
    let Some((report, _)) = slipped("1600", "1600-tables.py", "print(f\"{bfs()}\")", slip) else {
        return;
    };
    assert!(diagnosis(&report).contains("K = 0, or the board is 1x1"), "{report}");
}
