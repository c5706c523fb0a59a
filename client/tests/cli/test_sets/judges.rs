//! Which judge an input gets where the command line names none.

use crate::support::*;
use puzzled_puzzles::Judge;

const ONE_TILT: &str = "4 5\n#####\n#R.O#\n#B###\n#####\n";

/// A board that takes 12 tilts, so that the marbles judges differ on it.
fn long_board() -> String {
    std::fs::read_to_string(root().join("client/tests/released/files/boards/marbles-long.in"))
        .unwrap()
}

#[test]
fn names_that_disagree_are_an_error() {
    for path in ["13459/later/15653.in", "13459-15653.in", "13459, 13460/a.in"] {
        let ran = Sandbox::new().write(path, ONE_TILT).run(&format!("solve '{path}'")).code(2);
        assert_eq!(ran.says("the path names both 1").out, "");
    }
    let sandbox = Sandbox::new();
    sandbox.write("common-keys/a.in", "2\n2 1\n0 0\n");
    sandbox.run("solve common-keys/a.in").code(2).says("both `jelly` and `monkey`");
}

#[test]
fn one_note_says_that_the_path_chose_the_judge() {
    let sandbox = Sandbox::new();
    for name in ["15653/1.in", "15653/2.in", "13460/1.in"] {
        sandbox.write(name, ONE_TILT);
    }
    assert_eq!(
        sandbox.run("solve 13460/ 15653/").code(0).says("judge 15653").err.lines().count(),
        1
    );
}

#[test]
fn a_layout_or_a_wording_of_one_judge_settles_it() {
    let sandbox = Sandbox::new();
    let counted = "2\n2\n1 1\n1 0\n2\n2 2\n2 0\n";
    sandbox.write("1.in", counted).write("1.out", "YES\nNO\n").run("check 1.in").code(0);
    assert_eq!(sandbox.pipe("solve auto", counted).code(0).out, "YES\nNO\n");
    let plain = "3\n1 1 1\n1 1 1\n1 1 -1\n";
    sandbox.write("2.in", plain).write("2.out", "YES\n").run("check 2.in").code(0);
    sandbox.write("2.out", "NO\n").run("check 2.in").code(1);
    sandbox.write("3.in", format!("{plain}ans: YES\n")).run("check 3.in").code(0);
    let record = serde_json::json!({"input": plain, "output": "YES"});
    sandbox.pipe("check auto", record.to_string()).code(0);
}

#[test]
fn an_answer_that_is_right_for_a_sibling_is_neither_graded_nor_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("set/1.in", format!("{ONE_TILT}{}", long_board())).write("set/1.out", "1\n12\n");
    let both = "wrong for judge 13460, but right for 15653";
    assert_eq!(sandbox.run("check set").code(2).says(both).out, "");
    sandbox.run("solve set --write --force").code(2).says(both);
    assert_eq!(sandbox.read("set/1.out"), "1\n12\n");
    sandbox.run("check 15653 set").code(0);
    sandbox.run("check 13460 set").code(1);

    sandbox.write("set/1.in", ONE_TILT).write("set/1.out", "1\nR\n").run("check set").code(0);
    sandbox.run("solve set --write --force").code(2).says("right for 15644");
    sandbox.write("set/1.out", "7\n").run("check set").code(1);
    sandbox.run("solve set --write --force").code(0);
    assert_eq!(sandbox.read("set/1.out"), "1\n");
}

#[test]
fn a_generated_set_keeps_its_judge() {
    for judge in Judge::all() {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("generate {judge} -n 2 --seed 1 -d set")).code(0);
        for named in ["auto", judge.puzzle()] {
            let records =
                sandbox.run(&format!("check {named} set --as-judge --json")).code(0).json();
            assert!(records.len() == 2 && records.iter().all(|own| own["judge"] == judge.name()));
        }
    }
}

#[test]
fn a_bare_puzzle_name_does_not_misjudge_what_names_a_sibling() {
    let sandbox = Sandbox::new();
    let both = "wrong for judge 13460, but right for 15653";
    sandbox.write("boj15653/1.in", long_board()).write("boj15653/1.out", "12\n");
    sandbox.run("check marbles boj15653").code(2).says(both);
    sandbox.run("solve marbles boj15653 --write --force").code(2).says(both);
    assert_eq!(sandbox.read("boj15653/1.out"), "12\n");
    let record = serde_json::json!({"judge": "15653", "input": long_board(), "answer": 12});
    let records = sandbox.pipe("check marbles --json", record.to_string()).code(2).json();
    assert!(records[0]["verdict"].is_null());
    assert!(records[0]["reason"].as_str().unwrap().contains(both));
    sandbox.pipe("check 13460", record.to_string()).code(1);
}
