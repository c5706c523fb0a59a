use crate::support::*;
use serde_json::json;
use std::io::Write;

#[test]
fn boards_that_misled_published_solutions_are_right() {
    let sandbox = Sandbox::new();
    for (puzzle, board, answer) in [
        ("monkey", MONKEY, "6\n"),
        ("snakes", SNAKES, "4\n"),
        ("marbles", "3 5\n#####\n#ORB#\n#####\n", "-1\n"),
    ] {
        assert_eq!(sandbox.pipe(&format!("solve {puzzle}"), board).code(0).out, answer);
    }
}

#[test]
fn every_way_of_running_gives_the_same_bytes() {
    let (sandbox, daemon) = (Sandbox::new(), Daemon::start(&["--max-instances", "50"]));
    for judge in puzzled_puzzles::Judge::all() {
        let boards = sandbox.run(&format!("generate {judge} -n 60 --seed 1")).code(0).out;
        sandbox.write("set.in", format!("{boards}\n7 7 7 7\n\n{}", boards.repeat(30)));
        for flags in ["", "--moves", "--json --moves"] {
            let embedded = sandbox.run(&format!("solve {judge} set.in {flags} -j 1")).code(2);
            assert!(embedded.out.lines().count() > 1800, "{judge}");
            let command = format!("solve {judge} set.in {flags} -j 3");
            assert!(sandbox.run(&command) == embedded, "{command}");
            for (variable, value) in
                [("PUZZLE_KERNELS", "portable"), ("PUZZLE_SERVER", &daemon.address)]
            {
                assert!(
                    sandbox.run_with(variable, value, &command) == embedded,
                    "{command} with {variable}"
                );
            }
        }
    }
}

#[test]
fn kernels_that_the_processor_lacks_get_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", "1 0\n2 99\n");
    let ran = sandbox.run_with("PUZZLE_KERNELS", "avx", "solve snakes a.in");
    assert_eq!(ran.code(0).says("warning: PUZZLE_KERNELS names no set").out, "2\n");
}

#[test]
fn json_has_the_documented_fields() {
    let ran = Sandbox::new()
        .write("a.in", "0\n2 1\n0 0\n0\n2 1\n0 7\n")
        .run("solve monkey a.in --json --moves")
        .code(2);
    let solved = r#"{"source":"a.in","line":1,"index":0,"puzzle":"monkey","judge":"1600","status":"solved","answer":"1","steps":1,"moves":"R","error":null}"#;
    assert_eq!(ran.out.lines().next(), Some(solved));
    let failed = &ran.json()[1];
    assert_eq!(
        [&failed["status"], &failed["line"], &failed["error"]["code"], &failed["error"]["line"]],
        [&json!("invalid"), &json!(4), &json!("invalid"), &json!(6)]
    );
    ran.says("a.in:6: error: row 1, column 2").says("| 0 7");
}

#[test]
fn a_folder_is_read_in_natural_order_without_answers_or_backups() {
    let sandbox = Sandbox::new();
    for name in [
        "10.in",
        "2.IN",
        "sub/input1.txt",
        "x.txt",
        "sub/output1.txt",
        "2.out",
        ".hidden.in",
        "2.in~",
        ".git/a.in",
    ] {
        sandbox.write(&format!("set/{name}"), SNAKES);
    }
    assert_eq!(
        sandbox.run("solve snakes set").code(0).out.replace('\\', "/"),
        "set/2.IN: 4\nset/10.in: 4\nset/sub/input1.txt: 4\nset/x.txt: 4\n"
    );
    let ran = sandbox.run("solve snakes set missing.in").code(2);
    assert_eq!(ran.says("missing.in: error: cannot read").out.lines().count(), 4);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("..", sandbox.path("set/sub/loop")).unwrap();
        let ran = sandbox.run("solve snakes set").code(2).says("link loop");
        assert_eq!(ran.out.lines().count(), 4);
    }
    sandbox.write("empty/notes.md", "").run("solve snakes empty").code(2).says("no input");
}

#[test]
fn a_pipe_is_answered_as_it_arrives() {
    let daemon = Daemon::start(&[]);
    for flags in [String::new(), format!("--server {}", daemon.address)] {
        let sandbox = Sandbox::new();
        let mut child = sandbox.start(&format!("solve monkey {flags}"));
        let (mut stdin, mut answers) = (child.stdin.take().unwrap(), lines_of(&mut child));
        for part in [&format!("{MONKEY}0\n2 1\n0"), " 0\n"] {
            stdin.write_all(part.as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap(), if part.len() > 5 { "6" } else { "1" });
        }
        #[cfg(unix)]
        signal(&child, rustix::process::Signal::INT);
        #[cfg(not(unix))]
        drop(stdin);
        assert_eq!(child.wait().unwrap().code(), Some(if cfg!(unix) { 130 } else { 0 }));
    }
}

#[test]
fn answers_are_written_whole_and_overwritten_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.in", SNAKES)
        .write("b.in", SNAKES)
        .write("b.out", "5\n")
        .write("c.in", format!("{SNAKES}\n1 0\n5 x\n"));
    sandbox
        .run("solve snakes . --write --moves")
        .code(2)
        .says("--force")
        .says("c.out was not written");
    assert_eq!(
        (sandbox.read("a.out"), sandbox.read("b.out"), sandbox.path("c.out").exists()),
        ("4\n".into(), "5\n".into(), false)
    );
    sandbox.run("solve snakes b.in --write --force").code(0);
    assert_eq!(sandbox.read("b.out"), "4\n");
    sandbox
        .write("b.txt", "0 0\n")
        .run("solve snakes b.in b.txt --write --force")
        .code(2)
        .says("both be answered");
    sandbox
        .write("input1.txt", SNAKES)
        .write("output1.txt", "9\n")
        .run("solve snakes input1.txt --write")
        .code(2)
        .says("output1.txt holds");
}

#[test]
#[cfg(unix)]
fn a_failed_write_leaves_no_file() {
    if !has_shell() {
        return;
    }
    let sandbox = Sandbox::new();
    // A limit on file size stands in for a full disk.
    sandbox
        .write("big/d.in", SNAKES.repeat(5000))
        .shell("ulimit -f 1; puzzle solve snakes big --write")
        .code(2)
        .says("cannot write big/d.out");
    assert_eq!(std::fs::read_dir(sandbox.path("big")).unwrap().count(), 1);
}

#[test]
fn a_stopped_search_is_exit_code_3_and_never_minus_one() {
    let (sandbox, daemon) = (Sandbox::new(), Daemon::start(&[]));
    sandbox.write(
        "a.in",
        format!("{MONKEY}5\n2000 2000\n{}", format!("{}\n", "0".repeat(2000)).repeat(2000)),
    );
    let embedded = sandbox
        .run("solve monkey a.in --search-memory 1")
        .code(3)
        .says("a.in:8: error: the search needs more than 1 MiB");
    assert_eq!(embedded.out, "6\nerror\n");
    assert_eq!(
        sandbox.run(&format!("solve monkey a.in --search-memory 1 --server {}", daemon.address)),
        embedded
    );
}

#[test]
fn a_closed_pipe_is_quiet_and_a_failed_write_is_not() {
    let sandbox = Sandbox::new();
    let ran = sandbox.write("a.in", SNAKES.repeat(200_000)).first_line_only("solve snakes a.in");
    assert_eq!(ran, Ran { code: 0, out: "4".into(), err: String::new() });
    if cfg!(target_os = "linux") {
        let full = std::fs::File::create("/dev/full").unwrap();
        let mut command = sandbox.command("puzzle");
        let child = command.args(["solve", "snakes", "a.in"]).stdout(full).spawn().unwrap();
        Ran::of(child).code(2).says("cannot write");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_stream_takes_little_memory_on_either_side() {
    let (sandbox, daemon) = (Sandbox::new(), Daemon::start(&[]));
    let block = sandbox.run("generate marbles -n 100 --size max --seed 1").out.repeat(100);
    let mut child = sandbox.start(&format!("solve marbles --server {}", daemon.address));
    let (mut stdin, answers) = (child.stdin.take().unwrap(), lines_of(&mut child));
    let writer = std::thread::spawn(move || {
        (0..150).try_for_each(|_| stdin.write_all(block.as_bytes())).map(|()| stdin)
    });
    assert_eq!(answers.take(1_500_000).count(), 1_500_000);
    let peaks = [peak_memory(&child), peak_memory(&daemon.process.0)];
    assert!(peaks.iter().all(|&peak| peak < 96 << 10), "174 MB of input took {peaks:?} KiB");
    drop(writer.join());
    child.wait().unwrap();
}
