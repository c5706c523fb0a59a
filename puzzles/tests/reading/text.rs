//! Files as people save and type them, and files that are wrong.

use crate::support::{
    JELLY, MARBLES, MONKEY, SAMPLES, SNAKES, expect, read, read_with, transcript,
};
use puzzled_puzzles::{Judge, Reader};
use std::io::{self, Read};

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    for (judge, text, answer) in SAMPLES {
        let twice = text.repeat(2);
        let utf16 = |bom: &str, bytes: fn(u16) -> [u8; 2]| {
            (bom.to_owned() + &twice).encode_utf16().flat_map(bytes).collect()
        };
        let variants: Vec<Vec<u8>> = vec![
            twice.replace('\n', "\r\n").into(),
            twice.replace('\n', "\r").into(),
            twice.replace('\n', "\r\r\n").into(),
            twice.replace('\n', " \n").into(),
            twice.replace('\n', "\n\n  \t").into(),
            twice.replace(' ', "\t").into(),
            twice.replace(' ', ", ").into(),
            twice.replace(' ', ";").into(),
            twice.replace(' ', "\u{A0}").replace('-', "\u{2212}").into(),
            twice.replace('1', "１").into(),
            twice.to_lowercase().into(),
            twice.trim_end().into(),
            format!("\u{FEFF}{text}\u{FEFF}{text}\x1A").into(),
            format!("2\n{twice}").into(),
            utf16("\u{FEFF}", u16::to_le_bytes),
            utf16("\u{FEFF}", u16::to_be_bytes),
        ];
        variants.iter().for_each(|variant| expect(judge, variant, &[answer, answer]));
    }
}

#[test]
fn grids_may_be_spaced_in_other_ways() {
    expect("monkey", "1\n4 3\n0000\n1111\n0010\n", &["3"]);
    expect("monkey", "1\n4 3\n0000 1111 0010\n", &["3"]);
    expect("monkey", "1 4 3\n0 0 0 0 1 1 1 1 0 0 1 0\n", &["3"]);
    expect("monkey", "1 4 3 0 0 0 0 1 1 1 1 0 0 1 0", &["3"]);
    expect("jelly", "3\n1 2 10 1 5 1 2 2 -1", &["HaruHaru"]);
    expect("snakes", "2 1 2 60 51 98 61 50", &["4"]);
    expect("marbles", "3 5\n# # # # #\n# R O B #\n# # # # #\n", &["1"]);
    expect("marbles", "3 5\n######ROB######\n", &["1"]);
}

#[test]
fn notes_are_skipped_with_one_notice() {
    for (judge, text, answer) in SAMPLES {
        let notes = [
            b"Sample 1\n",
            text.as_bytes(),
            b"ans: 4\n---\n\xB9\xDD\xB7\xCA 2\n",
            text.as_bytes(),
            "답: 4".as_bytes(),
        ]
        .concat();
        expect(judge, notes, &["notice 1*skipped", answer, answer]);
    }
    let frames = "after one tilt\n#####  #####\n#R.B#  #.RB#\n";
    expect("marbles", format!("{MARBLES}\n{frames}{MARBLES}"), &["2", "notice 7*note", "2"]);
    expect(
        "marbles",
        format!("#########\n# Test 1\n#########\n{MARBLES}###\n"),
        &["notice 1*note", "2"],
    );
    expect(
        "marbles",
        format!("{MARBLES}\nthen\n#####\n#R.B#\n{MARBLES}"),
        &["2", "notice 7*note", "error 8*no board starts", "2"],
    );
}

#[test]
fn a_note_can_hold_the_answer() {
    let judge = "snakes".parse().unwrap();
    for note in [&b"ans: 4"[..], b"=> 4", b"Output: 4", "답: 4".as_bytes(), b"\xB4\xE4 : 4"] {
        let text = [SNAKES.as_bytes(), note].concat();
        assert_eq!(
            transcript(judge, Reader::new(judge, &text[..]).with_answer_notes()),
            ["4", "answer 0: 4"]
        );
    }
    let above_next = format!("{SNAKES}Test 2\nans: 9\n{SNAKES}");
    let found = transcript(judge, Reader::new(judge, above_next.as_bytes()).with_answer_notes());
    assert_eq!(found[2..], ["4", "answer 1: 9"]);
}

#[test]
fn a_lone_number_is_an_answer_or_an_error() {
    expect("monkey", format!("{MONKEY}\n3\n\n{MONKEY}"), &["3", "error 7*`ans: `", "3"]);
    expect("jelly", format!("{JELLY}1\n"), &["error 5*`ans: `"]);
    let noted = read_with("snakes", format!("{SNAKES}4\n{SNAKES}\n5\n"), |reader| {
        reader.with_answer_notes()
    });
    assert_eq!(noted, ["4", "answer 0: 4", "4", "answer 1: 5"]);
}

#[test]
fn a_comment_in_data_is_a_comment() {
    for (judge, text, answer) in SAMPLES {
        let marked = |mark: &str| text.lines().map(|line| format!("{mark}{line}\n")).collect();
        for old in [
            marked("// "),
            marked("# "),
            marked("> "),
            format!("/*\n{text}*/\n"),
            format!("s = \"\"\"{text}\"\"\"\n"),
        ] {
            expect(judge, format!("{old}{text}{old}"), &["notice 1*note", answer]);
            expect(judge, &old, &["notice 1*note", "fault 0*--document"]);
        }
        expect(judge, format!("{text}/*\n{text}"), &[answer, "notice*", "fault*never closed"]);
    }
}

#[test]
fn a_wrong_case_count_is_an_error() {
    let case = "2\n1 1\n1 0\n";
    expect(
        "jumpgame",
        format!("1\n{case}{case}1\n{case}"),
        &["YES", "YES", "fault 1*says 1", "YES"],
    );
    expect("snakes", format!("3\n{SNAKES}"), &["4", "fault 1*says 3, but the input holds 1"]);
    expect(
        "jumpgame",
        "1\n2\n1 1\n1 0\n2\n2 2\n2 0\n",
        &["YES", "NO", "fault 1*says 1, but the input holds 2"],
    );
}

#[test]
fn a_bad_instance_costs_no_other_its_result() {
    let faults = [
        (0, "3\n1 -1 1\n1 1 1\n1 1 -1\n", "row 1, column 2: a negative number"),
        (0, "3\n1 1 1\n1 1\n1 1 -1\n", "row 2 has 2 numbers"),
        (0, "3\n1 1 1\n1 1 -1\n", "rows are missing"),
        (0, "2\n1 1\n1 1\n1 -1\n", "too many rows"),
        (0, "2\n1 4294967296\n1 -1\n", "past the limit"),
        (0, "2\n1 x\n1 -1\n", "`x` is not a whole number"),
        (0, "2\n1 1 start\n1 -1\n", "row 1 holds `start`"),
        (0, "2\n1 1\n1 -1 끝\n", "row 2 holds `끝`"),
        (0, "3\n1 1 1\n1 1 1\n1\u{A0}\u{2212}1\n", "row 3 has 2 numbers"),
        (1, "1\n2 3\n0 0 시작\n0 0\n0 0\n", "row 1 holds `시작`"),
        (2, "3 2\n20 50 사다리\n1 2\n3 60\n70 5\n40 5\n", "jump 1 holds `사다리`"),
        (2, "3 1\nup 20 50\n1 1\n3 60\n40 5\n", "jumps are missing"),
        (0, "5\n1 1 1 1 1\n1 1 1 1 1\n1 1 1 1 1\nx 0 0 1 2\n2 1 1 0 -1\n", "`x` is not"),
        (2, "3 1\n2 5O\u{A0}\n1 1\n3 60\n40 5\n", "`5O`"),
        (2, "3 1\n2O\u{A0}\n1 1\n3 60\n40 5\n", "jumps are missing"),
        (3, "3 5\n#####\n#ROB#\n#####....\u{A0}\n", "row 3 has 9 cells"),
        (3, "3 5\n#####\n#R○B#\n#####\n", "row 2 holds `○`"),
        (0, "4097\n1 1\n", "past the limit of 4096"),
        (1, "1\n2 3\n0 0 0\n0 0 0\n", "swapped"),
        (1, "1\n2 2\n1 0\n0 0\n", "the start is blocked"),
        (1, "1\n2 2\n0 2\n0 0\n", "0 (free) or 1 (blocked)"),
        (1, "1\n3 2\n0 0 0\n0 0 0\n0 1 0\n", "too many rows"),
        (1, "4294967296\n1 1\n0\n", "K must be"),
        (1, "1\n4000000000 4000000000\n", "past the limit of 4096"),
        (2, "1 1\n5 101\n9 3\n", "leaves the board"),
        (2, "2 0\n5 20\n5 30\n", "two jumps start on square 5"),
        (2, "1 1\n5 x\n9 3\n", "`x` is not"),
        (2, "1 1\n5 -> 20\n9 -> 3\n", "jump 1 holds `->`"),
        (2, "1 1\n5 20 7\n9 3\n", "jump 1 has 3 numbers"),
        (2, "1.0 0.0\n2.0 9.9e+01\n", "no board starts here"),
        (2, "+1 +0\n+2 +99\n", "no board starts here"),
        (3, "5 3\n#####\n#ROB#\n#####\n", "swapped"),
        (3, "4 5\n#####\n#ROB#\n#####\n", "rows are missing"),
        (3, "3 5\n#####\n#ROB#\n#...#\n#####\n", "too many rows"),
        (3, "3 3\nabc\nabc\nabc\n", "one of . # O R B"),
        (3, "i3 5\n#####\n#ROB#\n#####\n", "no board starts here"),
        (2, "2 3\n10 20\n11 21\n30 5\n31 6\n32 7\n15 5\n24 22\n", "one more"),
        (3, "3 5\n#####\n#R0B#\n#####\n", "the letter O"),
        (3, "3 5\n#####\n#RO.#\n#####\n", "no blue marble"),
        (3, "3 6\n######\n#RROB#\n######\n", "a second red"),
        (3, "3 5\n#####\n.ROB#\n#####\n", "border"),
        (3, "#####\n#ROB#\n#####\n", "no board starts here"),
    ];
    for (puzzle, bad, cause) in faults {
        let (judge, good, answer) = SAMPLES[puzzle];
        let mut found = read(judge, format!("{good}\n{bad}\n{good}"));
        found.retain(|entry| !entry.starts_with("notice"));
        assert!(
            matches!(&found[..], [first, error, last] if first == answer && last == answer && error.starts_with("error") && error.contains(cause)),
            "{bad:?}: {found:#?}"
        );
    }
}

#[test]
fn a_lost_place_is_reported() {
    expect("snakes", "1 1\n5 20\n9 3\n60 40\n70 30\n", &["error 4*lines 1 to 5 went unread"]);
    expect("snakes", format!("{SNAKES}3 1\n20 30\n{SNAKES}{SNAKES}"), &["error*went unread"]);
    expect("hackerrank-snakes", "1\n1\n37 44\n0\n45 23\n", &["error 5*one more"]);
    // The second board lacks a snake, and the third's header would do for one.
    expect(
        "snakes",
        format!("{SNAKES}1 2\n5 20\n9 3\n{SNAKES}"),
        &["4", "error 9*lines 5 to 11 went unread"],
    );
}

#[test]
fn a_broken_rule_costs_no_later_board_its_answer() {
    expect(
        "snakes",
        format!("{SNAKES}1 1\n5 101\n9 3\n{SNAKES}"),
        &["4", "error 6*leaves the board", "4"],
    );
    expect(
        "marbles",
        format!("{MARBLES}3 5\n#####\n#ROB\n#####\n{MARBLES}"),
        &["2", "error 8*row 2", "2"],
    );
}

#[test]
fn a_word_in_place_of_a_cell_leaves_the_shape_whole() {
    for word in ["1.5", "1e3", "one", "끝"] {
        let error = format!("error 3*row 1, column 2: `{word}` is not a whole number");
        let cases = format!("3\n2\n1 {word}\n1 0\n1\n0\n2\n1 1\n1 0\n");
        expect("jumpgame", cases, &[&error, "YES", "YES"]);
        expect("monkey", format!("0\n3 1\n0 {word} 0\n{MONKEY}"), &[&error, "3"]);
        expect(
            "snakes",
            format!("2 1\n4 9\n5 {word}\n9 3\n{SNAKES}"),
            &[&error.replace("row 1", "row 2"), "4"],
        );
    }
    expect("snakes", format!("1 1\n5 one\n9 3\n{SNAKES}"), &["error 2*`one` is not"]);
    expect("jelly", "3\n1 1 1\nabc 1 1\n1 1 -1\n", &["error 3*row 2, column 1: `abc`"]);
}

#[test]
fn a_case_count_is_not_blamed_for_a_damaged_case() {
    let case = "1\n7 100\n1\n99 1\n";
    expect("hackerrank-snakes", format!("2\n42 8\n1\n9 1\n\n{case}"), &["error 2*", "1"]);
    expect(
        "hackerrank-snakes",
        format!("3\n2\n7 100\n1\n99 1\n{case}{case}"),
        &["error 2*lines 2 to 13 went unread"],
    );
}

#[test]
fn a_matrix_is_blamed_on_the_line_of_its_damage() {
    expect("leetcode-909", "[\n[-1,-1],\nx[-1,3]]\n", &["error 3*text outside the rows"]);
    expect("leetcode-909", "[\n\n[-1,-1],\n[-1,3]\n]\n", &["1"]);
}

#[test]
fn a_short_or_long_list_of_jumps_never_swallows_the_next_board() {
    expect("snakes", "3 2\n20 60\n50 4\n\n1 1\n2 98\n51 3\n", &["error 1*jumps are missing", "2"]);
    expect(
        "snakes",
        "2 1\n20 60\n50 4\n\n3 1\n2 1\n30 98\n40 70\n51 3\n",
        &["error 1*jumps are missing", "6"],
    );
    expect("snakes", format!("1 1\n20 60\n30 60\n3 2\n\n{SNAKES}"), &["error 4*one more", "4"]);
    expect("snakes", format!("1 1\nx0 60\n50 4\n{SNAKES}{SNAKES}"), &["error 2*`x0`", "4", "4"]);
}

#[test]
fn a_header_that_stands_twice_shifts_no_answer() {
    expect("marbles", format!("4 6\n{MARBLES}{MARBLES}"), &["error 1*rows are missing", "2"]);
}

#[test]
fn a_tiny_board_is_told_from_the_rows_of_a_narrow_one() {
    expect("monkey", "1\n4 3\n0 0 0 0\n2\n1 1\n0\n", &["error 4*row 2 has 1 cell", "0"]);
    // The first board lacks a row, and the K of the second would do for one.
    expect("monkey", "2\n1 3\n0\n0\n1\n1 1\n0\n", &["error*went unread"]);
    expect("monkey", "2\n1 4\n0\n1 1\n0\n", &["error 4*row 2 has 2 cells"]);
}

#[test]
fn a_repeated_jump_does_not_pass_for_a_blank_line() {
    expect("snakes", "2 0\n2 50\n2 50\n1 1\n3 40\n0 5\n", &["10", "error 6*leaves the board"]);
}

#[test]
fn what_is_meant_as_a_board_is_never_skipped_as_a_note() {
    expect(
        "leetcode-909",
        "grid = [[-1,-1],[-1,3]]\n[-1,-1],[-1,3]]\n",
        &["1", "error 2*no board starts"],
    );
    expect(
        "marbles",
        "2\n3 5 ##### #ROB# #####\n3 5 ##### #BR0# #####\n",
        &["1", "error 3*the letter O"],
    );
    expect(
        "jelly",
        format!("{JELLY}2 // side\n1 1\n1 -1\n"),
        &["HaruHaru", "notice 5*note", "error 6*"],
    );
    expect("jelly", "2\n2 1 1 1 -1\n2 0 1 1 -1\n", &["HaruHaru", "Hing"]);
    expect(
        "jelly",
        format!("{JELLY}2\nx 1\n0 -1\n{JELLY}"),
        &["HaruHaru", "error 6*`x`", "HaruHaru"],
    );
}

#[test]
fn a_row_with_a_typo_is_no_note() {
    expect(
        "snakes",
        format!("{SNAKES}62 99 ladder\n\n{SNAKES}\n62 99x\n"),
        &["error 5*one more", "4", "error 12*"],
    );
}

#[test]
fn blank_lines_do_not_split_a_list_that_fits_its_header() {
    let jumps = "2 30\n10 40\n20 60\n50 5\n70 30\n90 80\n";
    assert_eq!(read("snakes", format!("3 3\n\n{jumps}")), ["11"]);
    let case = "1\n7 100\n\n1\n99 1\n";
    expect("hackerrank-snakes", format!("3\n{}", case.repeat(3)), &["1"; 3]);
    expect("jumpgame", format!("1\n5\n\n{}2 1 1 1 0\n", "1 1 1 1 1\n\n".repeat(4)), &["YES"]);
}

#[test]
fn a_count_is_told_from_a_side_and_from_an_answer() {
    expect("jumpgame", format!("5\n{}", "2 1 1 1 0\n".repeat(5)), &["YES"; 5]);
    expect("jumpgame", "1\n2\n2\n2 2\n2 0\n", &["error 2*row"]);
    expect("jumpgame", "1\n2\n1 1\n1 0\n".repeat(2), &["YES", "YES"]);
}

#[test]
fn other_judges_have_their_own_layouts() {
    expect("jumpgame", "2\n2\n1 1\n1 0\n2\n2 2\n2 7\n", &["YES", "NO"]);
    expect("hackerrank-snakes", "2\n1\n7 100\n1\n99 1\n0\n0\n", &["1", "17"]);
    // The second case's `3` and `1 1` must not be taken for an answer above an older header.
    expect("hackerrank-snakes", "2\n0\n0\n3\n1 1\n7 100\n9 20\n0\n", &["17", "1"]);
    expect("leetcode-909", r#"{"board": [[-1,-1],[-1,3]]}"#, &["1"]);
    expect("hackerrank-snakes", "1\n2,1\n2,60 51,98\n61,50\n", &["4"]);
    expect(
        "leetcode-909",
        "Input: board = [[-1,-1],[-1,3]]\n[\n [-1,-1,-1],\n [-1,-1,-1],\n [-1,9,-1]\n]\n",
        &["1", "1"],
    );
    expect(
        "leetcode-909",
        "[[-1,-1],[-1]]\n[[-1]]\n[[-1,-1],\n[[-1]]",
        &["error 1*row 2 has 1", "0", "error 3*never closed", "0"],
    );
}

#[test]
fn the_wrong_puzzle_gets_a_hint() {
    let others =
        [("hackerrank-snakes", "1\n2\n5 20\n30 60\n1\n50 4\n"), ("jumpgame", "1\n2\n1 1\n1 0\n")];
    for (wrong, ..) in SAMPLES {
        let wrong: Judge = wrong.parse().unwrap();
        for (right, text) in SAMPLES.map(|(name, text, _)| (name, text)).into_iter().chain(others) {
            if right.parse::<Judge>().unwrap().puzzle() != wrong.puzzle() {
                let error = wrong.read(text.as_bytes()).unwrap_err().to_string();
                assert!(
                    error.contains(&format!("reads as `{right}`")),
                    "{right} as {wrong}: {error}"
                );
            }
        }
    }
}

#[test]
fn hostile_input_ends_with_an_error() {
    struct Endless(u8);
    impl Read for Endless {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            buffer.fill(self.0);
            Ok(buffer.len())
        }
    }
    for judge in ["monkey", "leetcode-909"].map(|name| name.parse().unwrap()) {
        for (byte, cause) in
            [(b'\n', "two million lines"), (b'7', "longer than 48 MiB"), (0, "binary data")]
        {
            let found = transcript(judge, Reader::from_read(judge, Endless(byte)));
            assert!(found.len() == 1 && found[0].contains(cause), "{found:#?}");
        }
    }
    expect("jelly", format!("{}\n", "9".repeat(1000)), &["error 1*past the limit"]);
    expect("leetcode-909", "[".repeat(10_000), &["error 1*more than two deep"]);
    expect("leetcode-909", "[\n".repeat(999) + "\n[[-1]]", &["notice 1*note", "0"]);
    expect("jelly", "", &["fault 0*no instance"]);
}

#[test]
fn strict_reading_names_what_the_judge_would_not_write() {
    let strict = |judge: &str, text: &str| {
        transcript(
            judge.parse().unwrap(),
            Reader::new(judge.parse().unwrap(), text.as_bytes()).strict(),
        )
        .join("|")
    };
    SAMPLES.iter().for_each(|(judge, text, answer)| assert_eq!(strict(judge, text), *answer));
    let breaches = [
        ("jelly", JELLY.replace('\n', "\r\n"), "no CR"),
        ("jelly", JELLY.replace("10", "101"), "0 to 100"),
        ("jelly", JELLY.trim_end().into(), "no newline"),
        ("jelly", format!("1\n{JELLY}"), "no case count"),
        ("jelly", format!("{JELLY}\n"), "no blank lines"),
        ("monkey", format!("31{}", &MONKEY[1..]), "at most 30"),
        ("monkey", MONKEY.replace("4 3", "4  3"), "this line is `4 3`"),
        ("snakes", SNAKES.replace("61 50", "61 51"), "used twice"),
        ("snakes", SNAKES.replace("2 1", "1 2"), "this line is `2 1`"),
        ("jumpgame", "2\n1 1\n1 0\n".into(), "starts with a case count"),
    ];
    for (judge, text, cause) in breaches {
        assert!(strict(judge, &text).contains(cause), "{text:?}: {}", strict(judge, &text));
    }
}

#[test]
fn boards_on_one_line_are_told_from_rows() {
    let ten = format!("10 {}-1\n", "1 ".repeat(99));
    expect("jelly", format!("{ten}3 1 1 1 1 1 1 1 1 -1\n"), &["HaruHaru", "HaruHaru"]);
    let rows = "2 2 2 2 2\n".repeat(4) + "2 2 2 2 -1\n";
    expect("jelly", &rows, &["error 1*a 5x5 board with no N"]);
    expect("jelly", format!("5\n2 2 2 2 2\n{rows}"), &["error 7*too many rows"]);
    expect("jelly", "2 1 1 1 -1\n".repeat(5), &["HaruHaru"; 5]);
}

#[test]
fn a_count_of_one_above_a_broken_board_is_no_board_of_one_cell() {
    for judge in ["jumpgame", "jelly"] {
        for (board, error) in [
            ("3\n1 1 1\n1 -5 1\n1 1 0\n", "error 4*a negative number"),
            ("3\n1 1\n1 1 1\n1 1 0\n", "error 3*row 1 has 2"),
            ("3\n1 1 1\n", "error 2*rows are missing"),
            ("2\nx 1\n1 0\n", "error 3*`x`"),
            ("5\n2 1 1 1 1\n1 1\n", "error 4*row 2 has 2"),
            ("5000\n1 1 1\n", "error 2*past the limit"),
        ] {
            expect(judge, format!("1\n{board}"), &[error]);
        }
    }
    expect("jumpgame", "1\n2\n", &["YES"]);
}
