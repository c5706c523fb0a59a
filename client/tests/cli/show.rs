//! `puzzle show`, and the help that names the puzzles.

use crate::support::*;

const SEALED: &str = "0\n3 1\n0 1 0\n";

#[test]
fn threads_and_a_daemon_draw_the_same_pictures() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&[]);
    let boards = [MONKEY, SEALED].concat().repeat(50);
    let alone = sandbox.pipe("show monkey -j 1", &boards).code(0);
    assert_eq!(alone.out.matches("+ marks the cells").count(), 50);
    assert!(!alone.out.contains('\x1b'));
    for flags in ["-j 4".into(), format!("--server {}", daemon.address)] {
        assert_eq!(sandbox.pipe(&format!("show monkey {flags}"), &boards), alone);
    }
}

#[test]
fn play_draws_the_moves_and_says_how_the_game_stands() {
    let sandbox = Sandbox::new();
    let play = |flags: &str| {
        sandbox.pipe(&format!("show marbles {flags}"), "4 5\n#####\n#R..#\n#.BO#\n#####\n")
    };
    let lost = play("--play LR").code(0).out;
    assert!(lost.contains("1. left     2. right") && !lost.contains("answer"), "{lost}");
    assert!(lost.ends_with("Route: LR\nLost: the blue marble drops into the hole.\n"), "{lost}");
    assert!(play("--play ''").code(0).out.contains("\n  R   the goal is out of reach\n"));
    let illegal = play("--play LX --json").code(1).says("move 2 is illegal");
    let game = &illegal.json()[0]["play"];
    assert_eq!((&game["status"], &game["illegal_move"]), (&"illegal".into(), &2.into()));
    assert_eq!(game["choices"][0]["move"], "L");
}

#[test]
fn a_dash_prints_the_svg_and_nothing_else() {
    let sandbox = Sandbox::new();
    sandbox.pipe("show snakes --svg a.svg", SNAKES).code(0);
    assert_eq!(sandbox.pipe("show snakes --svg -", SNAKES).code(0).out, sandbox.read("a.svg"));
    assert!(!sandbox.path("-").exists());
    sandbox.pipe("show snakes --svg - --json", SNAKES).code(2).says("standard output");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_unless_it_declines_and_lines_that_fit() {
    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{Winsize, tcsetwinsize};
    use std::io::Read;

    let sandbox = Sandbox::new();
    sandbox.write("a.in", format!("3\n60 60\n{}", format!("{}\n", "0 ".repeat(60)).repeat(60)));
    let on_terminal = |no_color: &str| {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let screen = pty::openpt(flags).unwrap();
        pty::unlockpt(&screen).unwrap();
        tcsetwinsize(&screen, Winsize { ws_row: 24, ws_col: 30, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
        let child = sandbox
            .command("puzzle")
            .args(["show", "monkey", "a.in"])
            .env("TERM", "xterm-256color")
            .env("NO_COLOR", no_color)
            .stdout(pty::ioctl_tiocgptpeer(&screen, flags).unwrap())
            .spawn()
            .unwrap();
        let mut output = Vec::new();
        // A terminal ends with an error, once its other side is closed.
        _ = std::fs::File::from(screen).read_to_end(&mut output);
        Ran::of(child).code(0);
        String::from_utf8(output).unwrap()
    };
    assert!(on_terminal("").contains("\x1b[38;5;"));
    let plain = on_terminal("1");
    assert!(!plain.contains('\x1b'));
    assert_eq!(plain.lines().map(str::len).max(), Some(30), "{plain}");
}

#[test]
fn the_help_says_which_number_is_which_puzzle() {
    let sandbox = Sandbox::new();
    let overview = sandbox.run("--help").code(0).out;
    assert!(overview.contains("marbles  13460, 13459, 15644, 15653\n"), "{overview}");
    for command in ["solve", "show", "check", "test", "stress", "generate"] {
        let help = sandbox.run(&format!("{command} --help")).code(0).out;
        for judge in puzzled_puzzles::Judge::all() {
            let line = help.lines().find(|line| line.contains(&format!("- {judge}:")));
            assert!(line.is_some_and(|line| line.contains(judge.puzzle())), "{judge} in {help}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn progress_on_a_terminal_moves_during_one_long_search() {
    use rustix::pty::{self, OpenptFlags};
    use std::io::Read;

    let sandbox = Sandbox::new();
    // Bands of walls with a gap at alternate ends, and too few jumps to cross them all.
    let row = |at: usize| match at % 4 {
        1 => "1".repeat(2999) + "0\n",
        3 => format!("0{}\n", "1".repeat(2999)),
        _ => "0".repeat(3000) + "\n",
    };
    sandbox.write("a.in", format!("30\n3000 3001\n{}", (0..3001).map(row).collect::<String>()));
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let screen = pty::openpt(flags).unwrap();
    pty::unlockpt(&screen).unwrap();
    let terminal = pty::ioctl_tiocgptpeer(&screen, flags).unwrap();
    let arguments = ["solve", "monkey", "a.in"];
    let child =
        sandbox.command("puzzle").args(arguments).env("TERM", "xterm").stderr(terminal).spawn();
    let _running = Running(child.unwrap());
    let (mut screen, mut shown, mut bytes) =
        (std::fs::File::from(screen), String::new(), [0; 4096]);
    while shown.matches("million positions").count() < 2 {
        let count = screen.read(&mut bytes).unwrap_or_else(|_| panic!("it ended with {shown:?}"));
        shown += &String::from_utf8_lossy(&bytes[..count]);
    }
}
