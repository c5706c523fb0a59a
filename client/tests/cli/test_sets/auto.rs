use super::packing::*;
use crate::support::*;
use std::io::Write;

const MARBLES: &str = "4 5\n#####\n#R.O#\n#B###\n#####\n";
/// A jelly board of side 2, and a monkey board of 2 by 1.
const JELLY_OR_MONKEY: &str = "2\n2 1\n0 0\n";

#[test]
fn content_decides_the_puzzle_and_the_path_its_judge() {
    for (path, text, judge) in [
        ("a.in", MARBLES, "13460"),
        ("15644.in", MARBLES, "15644"),
        ("boj15653/1.in", MARBLES, "15653"),
        ("15653/13459. 구슬 탈출/tests/a.in", MARBLES, "13459"),
        ("15653/marbles/a.in", MARBLES, "15653"),
        ("15653/1600/a.in", MARBLES, "15653"),
        ("13459-00c0ffee00c0ffee.in", MARBLES, "13459"),
        ("15653-13459-00c0ffee00c0ffee.in", MARBLES, "15653"),
        ("0001-00c0ffee00c0ffee.in", MARBLES, "13460"),
        ("snakes/1600.in", SNAKES, "16928"),
        ("monkey/a.in", SNAKES, "16928"),
        ("16928/a.in", "[[-1,-1],[-1,3]]\n", "leetcode-909"),
        ("jelly/a.in", JELLY_OR_MONKEY, "16174"),
        ("a_1600.in", JELLY_OR_MONKEY, "1600"),
    ] {
        let ran = Sandbox::new().write(path, text).run(&format!("solve '{path}' --json")).code(0);
        assert_eq!(ran.json()[0]["judge"], judge, "{path}");
    }
}

#[test]
fn the_folder_that_a_command_runs_in_names_a_judge_too() {
    let sandbox = Sandbox::new();
    sandbox.write("15644/a.in", MARBLES);
    let mut command = sandbox.command("puzzle");
    let child = command.current_dir(sandbox.path("15644")).args(["solve", "a.in"]).spawn().unwrap();
    assert_eq!(Ran::of(child).code(0).out, "1\nR\n");
}

#[test]
fn a_file_of_two_puzzles_or_none_is_an_error_of_its_own() {
    let sandbox = Sandbox::new();
    let tree = [("both.in", JELLY_OR_MONKEY), ("good.in", SNAKES), ("none.in", "7 7 7 7 7\n")];
    unpack(&sandbox, "set", &files(&tree));
    let ran = sandbox
        .run("solve set")
        .code(2)
        .says("both `jelly` and `monkey`")
        .says("none of the puzzles");
    assert_eq!(with_slashes(&ran.out), "set/good.in: 4\n");
}

#[test]
fn a_damaged_file_keeps_its_judge_and_its_good_boards() {
    let sandbox = Sandbox::new();
    sandbox.write("15644/a.in", format!("{}\n{MARBLES}\n{MARBLES}", MARBLES.replace('O', "?")));
    assert_eq!(sandbox.run("solve 15644/a.in").code(2).out, "error\n1\nR\n1\nR\n");
}

#[test]
fn a_puzzles_name_is_the_puzzle_even_where_a_folder_has_it() {
    let sandbox = Sandbox::new();
    sandbox.write("snakes/a.in", MONKEY).write("boards", MONKEY);
    assert_eq!(sandbox.pipe("solve snakes", SNAKES).code(0).out, "4\n");
    assert_eq!(sandbox.run("solve boards").code(0).out, "6\n");
    assert_eq!(sandbox.pipe("solve -", MONKEY).code(0).out, "6\n");
    assert_eq!(sandbox.run("show boards --json").code(0).json()[0]["steps"], 6);
    sandbox.run("solve monky boards").code(2).says("unknown puzzle `monky`");
    sandbox.run("solve missing.in").code(2).says("missing.in: error: cannot read");
}

#[test]
fn a_pipe_of_an_unnamed_puzzle_is_answered_as_it_arrives() {
    let record = "{\"input\":\"0 0\"}\n";
    for (text, answer) in [(MONKEY, "6"), ("[[-1,-1],[-1,3]]\n", "1"), (record, "17")] {
        let sandbox = Sandbox::new();
        let mut child = sandbox.start("solve auto");
        let (mut stdin, mut answers) = (child.stdin.take().unwrap(), lines_of(&mut child));
        for _ in 0..2 {
            stdin.write_all(text.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap(), answer);
        }
        drop(stdin);
        Ran::of(child).code(0);
    }
}

#[test]
fn the_wrong_puzzle_for_a_tree_gets_a_short_hint() {
    let sandbox = Sandbox::new();
    for number in 0..40 {
        sandbox.write(&format!("set/{number}.in"), MARBLES.repeat(50));
    }
    sandbox.write("set/large.in", SNAKES.repeat(30_000)).write("set/own.in", MONKEY);
    let ran =
        sandbox.run("solve monkey set --write").code(2).says("40 marbles, 1 snakes").says("`auto`");
    assert_eq!((&*with_slashes(&ran.out), ran.err.lines().count()), ("set/own.in: 6\n", 4));
    assert!(sandbox.path("set/own.out").exists() && !sandbox.path("set/0.out").exists());
    assert_eq!(sandbox.run("check monkey set").code(2).err.lines().count(), 5);
    assert_eq!(sandbox.run("show monkey set").code(2).err.lines().count(), 4);
}
