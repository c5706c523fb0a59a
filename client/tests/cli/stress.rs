//! What `puzzle stress` tries, and how it reports.

use crate::diagnosis::LEARNER;
use crate::support::*;

#[test]
fn the_ends_of_the_limits_are_tried() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!("stress snakes -n 60 --shrink-time 0 -- {} 16928 room-for-29", *LEARNER))
        .code(1)
        .says("shrinking ran out of time");
    if !has_shell() {
        return;
    }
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
    if !has_shell() {
        return;
    }
    let program = "sh -c 'puzzle solve jumpgame | head -n 1'";
    let ran =
        Sandbox::new().run(&format!("stress jumpgame --json --shrink-time 0 -- {program}")).code(1);
    assert_eq!(ran.json()[0]["index"], 1);
}

#[test]
fn saved_boards_are_tried_first_unless_they_are_illegal() {
    let sandbox = Sandbox::new();
    sandbox.write("test/large.in", "31\n1 1\n0\n").write("test/other.in", SNAKES);
    let command =
        format!("stress 1600 -n 1 --seed 1 --diagnose-time 0 -- {} 1600 one-more-jump", *LEARNER);
    sandbox.run(&command).code(0).says("2 more are not legal");
    sandbox.write("test/mine.in", "0 \r\n3 2\r\n0 0 0\r\n0 0 0");
    let ran = sandbox.run(&command).code(1).says("mine.in");
    assert!(
        ran.out.contains("after 0 boards passed") && ran.out.contains("3 wide, 2 high"),
        "{ran:?}"
    );
}

#[test]
#[ignore = "slow"]
fn right_programs_pass_with_an_honest_report() {
    for puzzle in ["16174", "1600", "16928", "13460"] {
        let ran = Sandbox::new()
            .run(&format!("stress {puzzle} --seed 9 -t 120 -- {} {puzzle} none", *LEARNER))
            .code(0);
        assert!(
            ["1000 boards with seed 9", "unsolvable", "slowest run", "the judge allows"]
                .iter()
                .all(|part| ran.out.contains(part)),
            "{ran:?}"
        );
    }
}

#[test]
fn a_right_program_passes_routes_and_several_cases() {
    for judge in ["15644", "jumpgame", "hackerrank-snakes", "leetcode-909"] {
        Sandbox::new().run(&format!("stress {judge} -n 60 -j 2 -- puzzle solve {judge}")).code(0);
    }
}

#[test]
fn the_rerun_command_survives_spaces_quotes_and_korean() {
    if !has_shell() {
        return;
    }
    let sandbox = Sandbox::new();
    let ran = sandbox
        .write("내 풀이's.sh", "read line; echo 1")
        .run("stress snakes -d '반례 $모음' -- sh \"내 풀이's.sh\"")
        .code(1);
    let rerun = ran.out.lines().skip_while(|line| !line.starts_with("Run this")).nth(1).unwrap();
    assert!(sandbox.shell(rerun).code(1).out.contains("WA"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_while_shrinking_keeps_the_best_board() {
    if !has_shell() {
        return;
    }
    let sandbox = Sandbox::new();
    let child = sandbox.start(
        "stress marbles --shrink-time 60 -- sh -c 'read line; mkdir once || { touch shrinking; sleep 60; }'",
    );
    wait_until("the second run starts", || sandbox.path("shrinking").exists());
    signal(&child, rustix::process::Signal::INT);
    assert!(Ran::of(child).code(130).out.contains("interrupted"));
    sandbox.run("check marbles test --strict").code(0).says("1 optimal");
}
