//! What the pictures show, and that they fit a terminal.

use puzzled_puzzles::{Detail, FailureCode, Instance, Judge, Limits, Picture, Solver, monkey};

const MONKEY: &str = "1\n5 3\n0 1 0 1 1\n0 1 0 1 1\n1 1 1 1 0\n";
const SNAKES: &str = "2 1\n2 60\n51 98\n61 50\n";
const MARBLES: &str = "5 5\n#####\n#..B#\n#.#.#\n#RO.#\n#####\n";
/// A staircase that takes 11 tilts.
const STAIRS: &str = "9 9\n#########\n#R.####B#\n##..#####\n###..####\n####..###\n#####..##\n######.O#\n#########\n#########\n";

fn read(judge: &str, text: &str) -> (Judge, Instance) {
    let judge: Judge = judge.parse().unwrap();
    (judge, judge.read(text.as_bytes()).unwrap())
}

fn solved(judge: Judge, board: &Instance) -> Picture {
    let solution = Solver::new().solve(judge, board, Detail::Route, Limits::default()).unwrap();
    let route = solution.route.map(|route| route.to_string());
    judge.draw_solution(board, route.as_deref(), Limits::default()).unwrap()
}

fn picture(judge: &str, text: &str) -> Picture {
    let (judge, board) = read(judge, text);
    solved(judge, &board)
}

fn open_field(side: u32) -> Picture {
    let board = monkey::Board::new(30, side, side, &vec![0; (side * side) as usize]).unwrap();
    solved("monkey".parse().unwrap(), &board.into())
}

fn without_colour(text: &str) -> String {
    let mut parts = text.split('\x1b');
    let first = parts.next().unwrap();
    [first].into_iter().chain(parts.map(|part| part.split_once('m').unwrap().1)).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in\n{text}");
}

#[test]
fn every_form_of_a_monkey_picture_shows_k() {
    let picture = picture("monkey", &MONKEY.replacen('1', "7", 1));
    for form in [picture.to_string(), picture.for_terminal(80, true), Picture::svg(&[picture])] {
        assert_has(&form, "K = 7 (the most jumps allowed), and the route uses 2.");
    }
}

#[test]
fn an_unsolvable_board_shades_just_what_is_reachable() {
    let monkey = picture("monkey", MONKEY);
    assert_has(&monkey.to_string(), "\nS # + # #\n+ # + # #\n# # # # G\n");
    assert_has(&Picture::svg(&[monkey]), "Yellow marks the cells");
    let no_jumps = picture("monkey", &MONKEY.replacen('1', "0", 1));
    assert_has(&no_jumps.to_string(), "\nS # . # #\n+ # . # #\n");

    let jelly = picture("jelly", "3\n2 1 0\n1 1 1\n5 1 -1\n");
    assert_has(&jelly.to_string(), "\n(2)  1  (0)\n 1   1   1\n(5)  1   G\n");

    let snakes = picture("leetcode-909", "[[1,1,-1],[1,1,1],[-1,-1,1]]");
    assert_has(&snakes.to_string(), "\n7>1 8>1  9\n6>1 5>1 4>1\n(1) (2) 3>1\n");

    let marbles = picture("15653", "4 7\n#######\n#R..#O#\n#.##B.#\n#######\n");
    assert_has(&marbles.to_string(), "\n# R + + # O #\n# + # # B . #\n");
}

#[test]
fn the_cap_is_blamed_only_when_it_is_the_cause() {
    let capped = picture("13460", STAIRS).to_string();
    assert_has(&capped, "Only the cap of 10 tilts makes this board unsolvable: it takes 11.");
    assert_has(&capped, "can roll within 10 tilts.");
    assert_has(&picture("15653", STAIRS).to_string(), "11 moves");

    let sealed = picture("13460", "3 7\n#######\n#RB.#O#\n#######\n").to_string();
    assert_has(&sealed, "No number of tilts solves this board.");
    assert!(!sealed.contains("cap"));
}

#[test]
fn a_posed_board_gives_nothing_away() {
    for (judge, text) in [("monkey", MONKEY), ("13460", STAIRS), ("snakes", SNAKES)] {
        let (judge, board) = read(judge, text);
        let picture = judge.draw_board(&board, "").unwrap();
        for form in [picture.to_string(), Picture::svg(&[picture])] {
            for secret in ["answer", "solution", "Route", "marks", "solv", "#fde68a"] {
                assert!(!form.contains(secret), "`{secret}` in\n{form}");
            }
        }
    }
}

#[test]
fn a_bad_route_is_refused_with_its_move() {
    let (judge, board) = read("marbles", MARBLES);
    assert_eq!(
        judge.draw_board(&board, "RL").unwrap_err().message,
        "move 2: the puzzle is already solved"
    );
    assert_eq!(judge.draw_board(&board, "X").unwrap_err().code, FailureCode::Invalid);

    let (judge, board) = read("monkey", "0\n2 2\n0 0\n0 0\n");
    let circling = judge.draw_board(&board, &"R L ".repeat((1 << 19) + 1));
    assert_eq!(circling.unwrap_err().code, FailureCode::TooLarge);
}

#[test]
fn no_line_is_wider_than_the_terminal() {
    let pictures = [
        open_field(200),
        open_field(23),
        picture("monkey", MONKEY),
        picture("snakes", SNAKES),
        picture("15653", STAIRS),
        picture("13460", STAIRS),
        picture("jelly", &format!("30\n{}", format!("{}\n", "1 ".repeat(30)).repeat(30))),
    ];
    for picture in &pictures {
        for width in [1, 2, 7, 20, 39, 40, 60, 80, 200] {
            assert!(!picture.for_terminal(width, false).contains('\x1b'));
            assert_has(&picture.for_terminal(width, true), "\x1b[38;5;");
            for has_colour in [false, true] {
                let text = without_colour(&picture.for_terminal(width, has_colour));
                assert!(text.lines().all(|line| line.chars().count() <= width), "{width}:\n{text}");
            }
        }
    }
}

#[test]
fn a_scaled_map_keeps_the_route_in_every_row() {
    let text = open_field(200).for_terminal(80, false);
    let rows: Vec<_> = text.split("\n\n").nth(1).unwrap().lines().collect();
    assert_eq!((rows.len(), rows[0].len()), (67, 67));
    assert!(rows[0].starts_with('S') && rows[66].ends_with('G'));
    assert!(rows.iter().all(|row| row.contains(['S', '*', 'J', 'G'])), "{text}");
}

#[test]
fn a_narrow_terminal_lists_the_jumps_that_its_cells_cannot_hold() {
    let text = picture("snakes", SNAKES).for_terminal(50, false);
    assert_has(&text, "\n1*  2*   3 ");
    assert_has(&text, "Jumps: [61>50] [51>98] [2>60]");
}

#[test]
fn a_game_shows_its_losing_move_and_a_position_only_its_last_frame() {
    let (judge, board) = read("marbles", "4 5\n#####\n#R..#\n#.BO#\n#####\n");
    assert_has(&judge.draw_board(&board, "LR").unwrap_err().message, "move 2: the blue marble");
    let game = judge.draw_game(&board, "LR").unwrap().to_string();
    assert_has(&game, "start       1. left     2. right\n");
    let position = judge.draw_position(&board, "LR").unwrap().to_string();
    assert_has(&position, "\n\n2. right\n# # # # #\n# . . R #\n# . . B #\n");
}

#[test]
fn no_picture_passes_its_bound() {
    let checkered: Vec<u8> = (0..601 * 601).map(|at| (at % 2) as u8).collect();
    let wide_numbers: Vec<i64> = vec![u32::MAX.into(); 256 * 256];
    let ladders = (2..50_000).map(|from| (from, from + 900_000));
    for (judge, board, step, count) in [
        ("monkey", monkey::Board::new(0, 601, 601, &checkered).unwrap().into(), "", 0),
        ("jelly", puzzled_puzzles::jelly::Board::new(256, &wide_numbers).unwrap().into(), "", 0),
        ("snakes", puzzled_puzzles::snakes::Board::new(999_999, ladders).unwrap().into(), "", 0),
        ("snakes", read("snakes", "0 1\n7 1\n").1, "6 ", 50_000),
        (
            "monkey",
            read("monkey", "99999\n4 4\n0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0").1,
            "RRD LLU ",
            25_000,
        ),
        ("15653", read("15653", "4 5\n#####\n#R.B#\n##O##\n#####\n").1, "LR", 10_000),
    ] {
        let (judge, moves): (Judge, _) = (judge.parse().unwrap(), step.repeat(count));
        let picture = judge.draw_board(&board, &moves).unwrap();
        let bytes = picture.to_string().len() + Picture::svg(&[picture]).len();
        let made =
            count * step.split_whitespace().map(|it| if it == "LR" { 2 } else { 1 }).sum::<usize>();
        let bound = puzzled_puzzles::internal::picture_bytes(&board, made);
        assert!(bytes <= bound, "{judge}: {bytes} bytes, and a bound of {bound}");
    }
}
