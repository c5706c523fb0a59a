//! `puzzle stress` on a learner's programs. `PUZZLE_TEST_SEEDS=20` tries more seeds.

use crate::support::*;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

static LEARNER: LazyLock<String> = LazyLock::new(|| {
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join("learner");
    let source = root().join("client/tests/programs/learner.rs");
    assert!(
        Command::new("rustc")
            .args(["--edition=2024", "-O", "-o"])
            .arg(&binary)
            .arg(source)
            .status()
            .unwrap()
            .success()
    );
    shlex::try_quote(binary.to_str().unwrap()).unwrap().into_owned()
});

/// `measure` gives a board's size from the numbers of its header.
fn expect_caught(
    puzzle: &str,
    mistake: &str,
    verdict: &str,
    most: usize,
    measure: fn(&[usize]) -> usize,
) {
    let seeds = std::env::var("PUZZLE_TEST_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    // A short limit only saves the wait for a program that never ends.
    let limit = if verdict == "TLE" { "-t 1 --shrink-time 1" } else { "" };
    let mut sizes = Vec::new();
    for seed in 0..if verdict == "TLE" { seeds / 3 } else { seeds } {
        let sandbox = Sandbox::new();
        let ran = sandbox
            .run(&format!(
                "stress {puzzle} --seed {seed} --json {limit} -- {} {puzzle} {mistake}",
                *LEARNER
            ))
            .code(1);
        assert_eq!(ran.verdicts(), [verdict], "{mistake}");
        sandbox.run(&format!("check {puzzle} test --strict")).code(0);
        let report = &ran.json()[0];
        assert!(sandbox.shell(report["command"].as_str().unwrap()).code(1).out.contains(verdict));
        let header: Vec<usize> = report["input"]
            .as_str()
            .unwrap()
            .split_whitespace()
            .map_while(|word| word.parse().ok())
            .collect();
        sizes.push(measure(&header));
    }
    sizes.sort();
    assert!(
        sizes.get(sizes.len() / 2).is_none_or(|&median| median <= most),
        "{mistake}: {sizes:?}"
    );
}

#[test]
fn jelly_mistakes_are_caught() {
    expect_caught("jelly", "always-hing", "WA", 9, |header| header[0].pow(2));
    expect_caught("jelly", "loops-on-zero", "TLE", 9, |header| header[0].pow(2));
    expect_caught("jelly", "no-visited-set", "TLE", 64 * 64, |header| header[0].pow(2));
}

#[test]
fn monkey_mistakes_are_caught() {
    for (mistake, most) in
        [("flat-visited", 25), ("height-first", 25), ("one-by-one", 1), ("lost-jump", 25)]
    {
        expect_caught("monkey", mistake, "WA", most, |header| header[1] * header[2]);
    }
}

#[test]
fn snakes_mistakes_are_caught() {
    for mistake in ["no-snakes", "optional-jumps"] {
        expect_caught("snakes", mistake, "WA", 4, |header| header[0] + header[1]);
    }
}

#[test]
fn the_ends_of_the_limits_are_tried() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("stress snakes -n 60 --shrink-time 0 -- {} snakes room-for-29", *LEARNER))
        .code(1)
        .says("shrinking ran out of time");
    for (breaks_at, flags) in
        [("$(head -n 1 in) = 50", "-n 200"), ("$(wc -l < in) = 5051", "-n 20")]
    {
        let program = format!("sh -c 'cat > in; [ {breaks_at} ] || puzzle solve jumpgame in'");
        let ran = sandbox
            .run(&format!("stress jumpgame {flags} --shrink-time 0 --json -- {program}"))
            .code(1);
        assert!(ran.json()[0]["input"].as_str().unwrap().starts_with("50\n"));
    }
}

#[test]
fn a_failure_names_the_case_that_is_wrong() {
    let program = "sh -c 'puzzle solve jumpgame | head -n 1'";
    let ran =
        Sandbox::new().run(&format!("stress jumpgame --json --shrink-time 0 -- {program}")).code(1);
    assert_eq!(ran.json()[0]["index"], 1);
}

#[test]
fn marbles_mistakes_are_caught() {
    for mistake in ["both-drop", "cap-9", "cap-11", "shared-cell"] {
        expect_caught("marbles", mistake, "WA", 42, |header| header[0] * header[1]);
    }
}

#[test]
fn right_programs_pass_with_an_honest_report() {
    for puzzle in ["jelly", "monkey", "snakes", "marbles"] {
        let ran = Sandbox::new()
            .run(&format!("stress {puzzle} --seed 9 -- {} {puzzle} none", *LEARNER))
            .code(0);
        assert!(
            ["1000 boards with seed 9", "unsolvable", "slowest run", "the judge allows"]
                .iter()
                .all(|part| ran.out.contains(part)),
            "{ran:?}"
        );
    }
    for judge in ["15644", "jumpgame", "hackerrank-snakes", "leetcode-909"] {
        Sandbox::new().run(&format!("stress {judge} -n 60 -j 2 -- puzzle solve {judge}")).code(0);
    }
}

#[test]
fn the_rerun_command_survives_spaces_quotes_and_korean() {
    let sandbox = Sandbox::new();
    let ran = sandbox
        .write("내 풀이's.sh", "echo 1")
        .run("stress snakes -d '반례 $모음' -- sh \"내 풀이's.sh\"")
        .code(1);
    let rerun = ran.out.lines().skip_while(|line| !line.starts_with("Run this")).nth(1).unwrap();
    assert!(sandbox.shell(rerun).code(1).out.contains("WA"));
}

#[test]
fn ctrl_c_while_shrinking_keeps_the_best_board() {
    let sandbox = Sandbox::new();
    let child = sandbox.start(
        "stress marbles --shrink-time 60 -- sh -c 'mkdir once || { touch shrinking; sleep 60; }'",
    );
    wait_until("the second run starts", || sandbox.path("shrinking").exists());
    signal(&child, rustix::process::Signal::INT);
    assert!(Ran::of(child).code(130).out.contains("interrupted"));
    sandbox.run("check marbles test --strict").code(0).says("1 optimal");
}
