//! Every file of a set is read, skipped for a reason, or named as left out.

use super::packing::*;
use crate::support::*;

fn set_with(name: &str, contents: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("set/1.in", SNAKES).write("set/1.out", "4\n");
    sandbox.write(&format!("set/{name}"), contents);
    sandbox
}

#[test]
fn what_looks_like_a_case_and_is_left_out_fails_a_check() {
    let inner = files(&[("2.in", SNAKES), ("2.out", "9\n")]);
    for (name, contents, cause) in [
        ("2.dat", SNAKES.into(), "it holds a board"),
        ("sample", SNAKES.into(), "it holds a board"),
        ("2.dat.gz", gzip(SNAKES.as_bytes()), "it holds a board"),
        ("2.csv", b"3\n1,1,1\n1,1\n1,1,-1\n".into(), "it holds a board"),
        ("2.csv", b"\"1\",\"0\"\n\"2\",\"99\"\n".into(), "it holds a board"),
        ("2.out", b"9\n".into(), "no input goes with"),
        ("2.dat", b"x 0\n2 99\n".into(), "it holds a board"),
        ("2.dat", b"#####\n#ROB#\n#####\n".into(), "it holds a board"),
        ("2.dat", b"0\n11\n0\n".into(), "it holds a board"),
        ("2.out", b"".into(), "no input goes with"),
        ("2.out", b"haruharu\n".into(), "no input goes with"),
        ("2.out", b"LDR\n".into(), "no input goes with"),
        ("2.out", b"Case 1: 4\nCase 2: 9\n".into(), "no input goes with"),
        ("2.ans.txt", b"#1 Hing\n".into(), "no input goes with"),
        ("output2.txt", b"1\n0\n".into(), "no input goes with"),
        ("2.ans", b"\xEF\xBB\xBFYES\r\n".into(), "no input goes with"),
        ("out/2.txt", b"9\n".into(), "no input goes with"),
        ("secret.zip", zip(&inner), "it is an archive"),
        ("secret.tar.gz", gzip(&tar(&inner)), "it is an archive"),
        ("download", tar(&inner), "it is an archive"),
    ] {
        let sandbox = set_with(name, contents);
        let named = format!("{}: error: left out", name.trim_start_matches("out/"));
        sandbox.run("check set --summary").code(2).says(&named).says(cause).says("1 left out");
        sandbox.run("test snakes set -- puzzle solve snakes").code(2).says(&named);
        sandbox.run("solve set").code(0).says("warning: left out");
    }
}

#[test]
fn documents_backups_and_programs_are_no_cases() {
    let program = b"\x7FELF\x02\x01\x01\0\0\n1 0\n2 99\n";
    for (name, contents) in [
        ("README.md", format!("```\n{SNAKES}```\n").into()),
        ("README.txt", b"Tests for week 3.\n".into()),
        ("VERSION.txt", b"1.0\n2024-03-04\n".into()),
        ("main.py", format!("'''\n{SNAKES}'''\n").into()),
        ("1.in.bak", SNAKES.into()),
        ("1.in.gz", gzip(SNAKES.as_bytes())),
        ("a.out", program.into()),
        ("main", program.into()),
        ("times.csv", b"n,ms\n10,3\n20,7\n".into()),
        ("1600", program.into()),
        ("out/Main.class", b"\xCA\xFE\xBA\xBE\0\0 1".into()),
        ("nohup.out", b"started\n".into()),
        ("nohup.out", b"".into()),
        ("output.txt", b"".into()),
        ("output.log", b"cases run: 12\n".into()),
        ("report.docx", zip(&files(&[("word/document.xml", "<a/>")]))),
        ("tasks.json", br#"{"input": "src/main.ts"}"#.to_vec()),
    ] {
        let ran = set_with(name, contents).run("check snakes set --summary").code(0);
        ran.says("1 optimal").says("1 file read, 1 with answers\n1 file skipped");
    }
    let sandbox = set_with("a.out", program);
    sandbox
        .write("set/a.in", format!("{SNAKES}ans: 4\n"))
        .run("check set --summary")
        .code(0)
        .says("2 optimal")
        .says("2 files read, 1 with answers\n1 file skipped");
}

#[test]
fn a_compiled_program_is_neither_an_answer_nor_replaced_by_one() {
    let program = "\x7FELF\x02\x01\x01\0";
    for flags in ["", "--force", "--missing"] {
        let sandbox = Sandbox::new();
        sandbox.write("set/a.in", SNAKES).write("set/a.out", program);
        for _ in 0..2 {
            sandbox.run(&format!("solve set --write {flags}")).code(0);
            assert_eq!([sandbox.read("set/a.out"), sandbox.read("set/a.ans")], [program, "4\n"]);
        }
        sandbox.run("check set").code(0).says("1 optimal");
        sandbox.write("set/a.ans", "9\n").run("solve set --write").code(2).says("a.ans holds");
        sandbox.write("set/a.ans", program).run("solve set --write --force").code(2);
        assert_eq!(sandbox.read("set/a.ans"), program);
    }
}

#[test]
fn a_damaged_input_is_not_taken_for_prose() {
    for (name, contents) in [
        ("2.txt", "0\n11\n0\n"),
        ("2.txt", "0\x00 \x000\x00\n\x00"),
        ("2.json", r#"{"input": "x 0\n2 99", "answer": 2}"#),
    ] {
        set_with(name, contents).run("check set").code(2).says(name);
    }
}

#[test]
fn a_check_that_grades_nothing_fails_and_so_does_its_report() {
    let sandbox = Sandbox::new();
    sandbox.write("set/README.txt", "Tests for week three.\n");
    sandbox.run("check set --junit a.xml").code(2).says("no input was found");
    assert!(sandbox.read("a.xml").contains("errors=\"1\""));
    sandbox.run("test snakes set -- puzzle solve snakes").code(2).says("no input was found");
}

#[test]
#[cfg(unix)]
fn the_summary_counts_a_file_that_cannot_be_read() {
    let sandbox = set_with("notes.md", "");
    std::os::unix::fs::symlink("gone", sandbox.path("set/2.in")).unwrap();
    let ran = sandbox.run("check set --summary").code(2).says("2.in: error: cannot read");
    ran.says("1 file read, 1 with answers, 1 unreadable\n1 file skipped");
}

#[test]
#[cfg(unix)]
fn a_socket_that_is_named_as_an_input_is_an_error() {
    let sandbox = set_with("notes.md", "");
    let _socket = std::os::unix::net::UnixListener::bind(sandbox.path("set/2.in")).unwrap();
    sandbox.run("check set").code(2).says("2.in: error: it is no regular file");
}

#[test]
fn a_post_may_start_with_other_json() {
    let post = format!("```json\n{{\"tabs\": 2}}\n```\n\n```\n{SNAKES}```\n");
    assert_eq!(Sandbox::new().write("a.md", post).run("solve a.md").code(0).out, "4\n");
}

#[test]
fn an_input_with_no_answers_is_one_error() {
    let ran = Sandbox::new().write("a.in", SNAKES.repeat(20_000)).run("check snakes a.in").code(2);
    let ran = ran.says("a.in:1: error: no stored answer").says("19999 later boards");
    assert_eq!((&*ran.out, ran.err.lines().count()), ("", 2));
}

#[test]
fn answers_that_do_not_fit_give_no_verdict_at_any_size() {
    let sandbox = Sandbox::new();
    // The last has more verdicts than are held in memory.
    for boards in [1, 2, 70_000] {
        sandbox.write("a.in", "0 0\n".repeat(boards));
        for answers in [boards - 1, boards + 1] {
            sandbox.write("a.out", "17\n".repeat(answers));
            let ran = sandbox.run("check snakes a.in -j 2").code(2).says("a.out: error: it holds");
            assert_eq!(ran.out, "", "{answers} answers for {boards} boards");
        }
        let ran = sandbox.write("a.out", "17\n".repeat(boards)).run("check snakes a.in").code(0);
        assert!(ran.out.ends_with(&format!("a.in:{boards}: optimal\n")));
        assert_eq!(ran.out.lines().count(), boards);
    }
    sandbox.write("a.in", SNAKES.repeat(2)).write("a.out", "7\n4\n4\n");
    sandbox.run("check snakes a.in --junit a.xml").code(2);
    assert!(sandbox.read("a.xml").contains(r#"tests="1" failures="0" errors="1""#));
    let ran = sandbox.run("test snakes a.in -- puzzle solve snakes").code(2);
    assert!(!ran.says("a.out: error: it holds").err.contains("bad data"));
}

#[test]
fn what_solve_prints_with_routes_is_read_back_as_answers() {
    let sandbox = Sandbox::new();
    let one_roll = "1 0\n4 100\n";
    for (puzzle, boards) in [
        ("snakes", one_roll.into()),
        ("snakes", one_roll.repeat(3)),
        ("snakes", format!("{one_roll}{SNAKES}").repeat(15_000)),
        ("monkey", format!("0\n1 1\n0\n{MONKEY}0\n3 1\n0 1 0\n{MONKEY}")),
    ] {
        let answers =
            sandbox.write("a.in", boards).run(&format!("solve {puzzle} a.in --moves")).out;
        sandbox.write("a.out", answers).run(&format!("check {puzzle} a.in")).code(0);
    }
    sandbox.write("a.in", one_roll).write("a.out", "1\n5\n");
    sandbox.run("check snakes a.in").code(2).says("a wrong route, or one answer too many");
    // Were `4` the route of the first answer, the second would lack its own.
    sandbox.write("a.in", format!("{one_roll}{SNAKES}")).write("a.out", "1\n4\n1\n");
    let ran = sandbox.run("check snakes a.in").code(2).says("it holds 3 answers for the 2");
    assert_eq!(ran.out, "");
}
