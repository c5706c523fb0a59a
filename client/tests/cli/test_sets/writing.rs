use super::packing::with_slashes;
use crate::support::*;

#[test]
fn a_stored_route_that_is_right_is_left_as_it_is() {
    let sandbox = Sandbox::new();
    let board = "5 7\n#######\n#R..#B#\n#.#.###\n#..O###\n#######\n";
    for route in ["DR", "RD"] {
        let stored = format!("2\r\n{route}\r\n").repeat(2);
        sandbox.write("1.in", board.repeat(2)).write("1.out", &stored);
        sandbox.run("solve 15644 1.in --write").code(0);
        assert_eq!(sandbox.read("1.out"), stored);
    }
    for stored in ["2\nDR\n2\nDD\n", "2\n2\n", "2\nDR\n"] {
        sandbox.write("1.out", stored).run("solve 15644 1.in --write").code(2).says("--force");
        assert_eq!(sandbox.read("1.out"), stored);
    }
}

#[test]
fn missing_solves_only_the_inputs_without_answers() {
    let sandbox = Sandbox::new();
    sandbox
        .write("s/1.in", SNAKES)
        .write("s/2.in", MONKEY)
        .write("s/3.in", SNAKES)
        .write("s/3.ans", "9");
    let ran =
        sandbox.write("s/1.out", "9").run("solve s --write --missing").code(0).says("2 inputs");
    assert_eq!(with_slashes(&ran.out), "s/2.in: 6\n");
    assert_eq!([sandbox.read("s/1.out"), sandbox.read("s/2.out")], ["9", "6\n"]);
    assert_eq!(sandbox.run("solve s --write --missing").code(0).out, "");
    sandbox.run("solve s --write --missing --force").code(2);
}

/// Far more output than a pipe holds, so the command cannot end before the test lets it.
fn many_inputs() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..200 {
        sandbox.write(&format!("set/{number}.in"), SNAKES.repeat(300));
    }
    sandbox
}

fn names_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(folder)).into_iter().flatten();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_closed_pipe_does_not_stop_the_writing() {
    let sandbox = many_inputs();
    assert_eq!(sandbox.first_line_only("solve set --write").code(0).err, "");
    assert_eq!(names_in(&sandbox, "set").len(), 400);
    assert_eq!(sandbox.read("set/199.out"), "4\n".repeat(300));
}

#[test]
#[cfg(unix)]
fn termination_leaves_only_whole_files() {
    for round in 0..4 {
        let sandbox = many_inputs();
        for (command, folder) in
            [("solve set --write", "set"), ("generate jelly -n 1000000 -d new", "new")]
        {
            let mut child = Running(sandbox.start(command));
            let is_answer = |name: &&String| name.ends_with(".out");
            let answers = || names_in(&sandbox, folder).iter().filter(is_answer).count();
            wait_until("answers are written", || answers() > round);
            signal(&child.0, rustix::process::Signal::TERM);
            // A command that is blocked on its output has nothing to put in order.
            drop(child.0.stdout.take());
            assert!(!child.0.wait().unwrap().success());
            let names = names_in(&sandbox, folder);
            assert!(
                names.iter().all(|name| name.ends_with(".in") || name.ends_with(".out")),
                "{names:?}"
            );
            if folder == "new" {
                assert_eq!(names.len(), 2 * answers());
            } else {
                sandbox.run("solve set --write --missing").code(0);
                sandbox.run("check set").code(0).says("60000 optimal");
            }
        }
    }
}

#[test]
#[cfg(unix)]
fn an_input_is_not_replaced_through_a_link() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("1.in", sandbox.write("1.in", SNAKES).path("1.out")).unwrap();
    sandbox.run("solve 1.in --write --force").code(2).says("is an input");
    assert_eq!(sandbox.read("1.in"), SNAKES);
}
