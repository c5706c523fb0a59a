//! Boards and answers in source files, Markdown and pasted statements.

use crate::support::{JELLY, LAYOUTS, MARBLES, MONKEY, SAMPLES, SNAKES, read, read_with, seeds};
use puzzled_puzzles::Judge;

/// What is found with answer notes on, without the notices.
fn found(judge: &str, text: &str) -> Vec<String> {
    let mut found = read_with(judge, text, |reader| reader.with_answer_notes());
    found.retain(|entry| !entry.starts_with("notice"));
    found
}

fn each_line(text: &str, before: &str, after: &str) -> String {
    text.lines().map(|line| format!("{before}{line}{after}\n")).collect()
}

/// The ways in which people keep a board in a document.
fn wrappings(text: &str) -> Vec<String> {
    let bare = text.trim_end();
    let escaped = text.replace('\n', "\\n");
    vec![
        each_line(text, "//", ""),
        each_line(text, "    /// ", "\r"),
        each_line(text, "# ", ""),
        each_line(text, "#", ""),
        each_line(text, "##", ""),
        each_line(text, "# # ", ""),
        each_line(text, "////", ""),
        each_line(text, "> // ", ""),
        each_line(text, "-- ", ""),
        each_line(text, "> ", ""),
        format!("/**\n{} */\n", each_line(text, " * ", "")),
        format!("/* {} */\n", bare.replace('\n', "\n * ")),
        format!("/*\n{bare} */\n"),
        format!("/*{bare}*/\n"),
        format!("const text = `{bare}`;\n"),
        format!("data = \"\"\"{text}\"\"\"\n"),
        format!("data = '''\\\n{bare}'''.split()\n"),
        format!("auto s = R\"({bare})\";\n"),
        format!("check(\"{escaped}\", \"7\");\n"),
        format!("String s = {}  \"\";\n", each_line(text, "  \"", "\\n\" +")),
        format!("lines = [\n{}]\n", each_line(text, "  '", "',")),
        format!("let s = \"\\\n{}\";\n", each_line(text, "", "\\n\\")),
        format!("<!-- {text}-->\n"),
        format!("Input: {text}"),
        format!("```\nInput: 1\n{text}"),
        format!("```text\n{text}```\n"),
        format!("<pre class=\"sample\">{bare}</pre>\n"),
        format!("<p>\n{}</p>\n", each_line(text, "", "<br>")),
    ]
}

#[test]
fn a_wrapped_board_reads_as_the_bare_one() {
    for name in LAYOUTS.into_iter().filter(|&name| name != "leetcode-909") {
        for mut random in seeds(4) {
            let [first, second] = [(); 2].map(|()| random.board(name));
            let expected = read(name, format!("{first}\n{second}"));
            for (first, second) in wrappings(&first).iter().zip(wrappings(&second)) {
                let text = format!("import sys\n{first}main()\n{second}");
                assert_eq!(found(name, &text), expected, "{text}");
            }
        }
    }
}

#[test]
fn a_broken_board_in_a_document_is_named_by_the_files_own_line() {
    let broken = "3\n1 1 1\n1 x 1\n1 1 -1\n";
    for text in wrappings(broken) {
        let line = 1 + text.lines().position(|line| line.contains("1 x 1")).unwrap();
        let found = found("jelly", &text);
        assert!(
            found.len() == 1 && found[0].starts_with(&format!("error {line}: ")),
            "{found:?}\n{text}"
        );
    }
}

#[test]
fn stray_numbers_in_code_are_no_boards() {
    let code = "#include <x>\n// 1\n// 2\nint a;\n// 0 1 2 3\nputs(\"0\");\nprintf(\"-1\\n\");\n# 0 0\nc = '1';\n";
    for (judge, text, answer) in SAMPLES {
        assert_eq!(found(judge, &format!("{code}/*\n{text}*/\nans = 0\n{code}")), [answer]);
    }
}

#[test]
fn a_programs_tables_and_arguments_are_no_boards() {
    for code in [
        "int dx[] = {\n  0, 0,\n};\n",
        "int d[] = {  // knight\n  1, 2, 2, 1, -1, -2\n};\n",
        "int t[] = { /* zeros */\n  // start\n  0, 0,\n\n  0, 0\n};\n",
        "t = [ #start\n  0, 0,\n]\n",
        "f(\n  g(\n    a\n  ),\n  0, 0\n);\n",
        "const dx = [\n  1,\n  0,\n];\n",
        "dx = [\r\n  0, 1,  # right\r\n  0, -1,  # left\r\n]\r\n",
        "search(\n  board,\n  0, 0\n)\n",
        "dx = [1, 2,\n  0, 0,\n  3, 4]\n",
    ] {
        for (judge, text, answer) in SAMPLES {
            let document = format!("{code}/*\n{text}*/\n{code}");
            assert_eq!(found(judge, &document), [answer], "{document}");
        }
    }
}

#[test]
fn a_long_table_is_passed_though_each_line_could_be_a_header() {
    let rows = "20000, 20000,\n".repeat(40_000);
    for table in [format!("int t[] = {{\n{rows}}};\n"), each_line(&rows, "// ", "")] {
        assert_eq!(found("snakes", &format!("int n;\n{table}/*\n{SNAKES}*/\n")), ["4"]);
    }
}

#[test]
fn a_list_that_is_a_board_is_read() {
    for (judge, text, answer) in [
        ("snakes", SNAKES, "4"),
        ("snakes", "1 0 2 99", "2"),
        ("jelly", JELLY, "HaruHaru"),
        ("jelly", "2 2 2 2 -1", "Hing"),
        ("marbles", MARBLES, "2"),
        ("jumpgame", "1\n2\n1 1\n1 0", "YES"),
        ("hackerrank-snakes", "1\n1\n2 99\n1\n50 3", "2"),
    ] {
        for line_end in [",", ""] {
            let rows = each_line(&text.replace(' ', ", "), "  ", line_end);
            assert_eq!(found(judge, &format!("input = [\n{rows}]\n")), [answer], "{rows}");
        }
    }
    let with_remark = found("jelly", "input = [\n 2, # n\n 2, 2,\n 2, -1,\n]\n");
    assert!(with_remark[0].starts_with("error 2"), "{with_remark:?}");
}

#[test]
fn a_board_that_is_commented_out_of_a_data_file_stays_a_comment() {
    for (judge, text, answer) in SAMPLES {
        let old = each_line(text, "// ", "");
        for title in ["", "# for `solve`\n", "// was too slow;\n", "/* my tests */\n"] {
            assert_eq!(found(judge, &format!("{title}{old}{text}{old}")), [answer], "{title}");
        }
    }
}

#[test]
fn a_matrix_is_read_from_code_but_not_from_a_sentence() {
    for text in [
        "**Input:** board = [[-1,-1],[-1,3]]<br/>\n",
        "Take [[-1,2],[-1,-1]] for a start.\n\nInput: `[[-1,-1],[-1,3]]`\n",
        "seen = [[False] * n for _ in range(n)]\nprint(f([[-1,-1],\n  [-1,3]]))  # one roll\n",
        "int[][] moves = {{0, 1}, {1, 0}};\nint[][] board = {\n  {-1, -1},\n  {-1, 3},\n};\n",
        "// [[-1,-1],\n//  [-1,3]]\n",
        "let seen = vec![vec![-1; n]; n];\nassert_eq!(f(vec![vec![-1,-1],vec![-1,3]]), 1);\n",
        "assertEquals(listOf(1, 2), listOf(1, 2))\nlet q = from(vec![1]);\n// [[-1,-1],[-1,3]]\n",
        "f(arrayOf(\n  intArrayOf(-1,-1), // top\n  intArrayOf(-1,3)\n))\n",
        "// f(vec![\n//   vec![-1, -1],\n//   vec![-1, 3],\n// ]);\n",
        "val d = arrayOf(intArrayOf(0, 1))\nf(arrayOf(intArrayOf(-1,-1), intArrayOf(-1,3)))\n",
        "f(new int[][] {\r\n  new int[] {-1, -1},\r\n  new[] {-1, 3}\r\n});\r\n",
    ] {
        assert_eq!(found("leetcode-909", text), ["1"], "{text}");
    }
    let statement =
        "Input: board = [[-1,-1],[-1,3]] Output: 1\n<b>Input:</b> [[-1]]\n**Output:** 0<br/>\n";
    assert_eq!(found("leetcode-909", statement), ["1", "answer 0: 1", "0", "answer 1: 0"]);
}

#[test]
fn an_array_of_another_puzzle_is_named_with_the_layout_that_is_wanted() {
    for (judge, text, layout) in [
        ("marbles", "g = [\n [\"#\",\"#\",\"#\"],\n]\n", "N M"),
        ("jelly", "x = 1\nint a[2][2] = {{1, 1}, {1, -1}};\n", "N numbers"),
    ] {
        let found = found(judge, text).join("|");
        assert!(
            found.contains("line 2 holds an array literal") && found.contains(layout),
            "{found}"
        );
    }
}

#[test]
fn an_answer_may_stand_under_a_heading() {
    for (judge, text, answer) in SAMPLES {
        for form in [
            "예제 출력 1\n{}\n",
            "\n예제 출력 2 복사\n\n{}\n",
            "Output:\n{}\n",
            "```\n### Sample Output 0\n```\n{}\n```\n",
            "<h3>Expected output</h3>\n<pre>{}</pre>\n",
            "// [출력]\n// {}\n",
            "*/\n// 답: {}\n",
            ">> {}\n",
            "--> {}\n",
            "ans {}\n",
            "\n정답 - {}\n",
            "Answer 7\n{}\n",
        ] {
            let sample = format!("Sample Input\n{text}{}", form.replace("{}", answer));
            let [first, second] = [0, 1].map(|index| format!("answer {index}: {answer}"));
            assert_eq!(
                found(judge, &sample.repeat(2)),
                [answer, &first, answer, &second],
                "{sample}"
            );
            let mut solved = read(judge, sample.repeat(2));
            solved.retain(|entry| !entry.starts_with("notice"));
            assert_eq!(solved, [answer, answer], "{sample}");
        }
    }
}

#[test]
fn a_heading_gives_an_answer_to_each_case_and_takes_no_board() {
    let cases = "2\n2\n1 1\n1 0\n2\n2 2\n2 0\n";
    let expected = ["YES", "NO", "answer 0: YES", "answer 1: NO"];
    assert_eq!(found("jumpgame", &format!("{cases}Sample Output\n\nYES\nNO\n")), expected);
    assert_eq!(found("jumpgame", &format!("{cases}\nYES\nNO\n")), expected);
    assert_eq!(found("jelly", &format!("{JELLY}\nHaruHaru\n")), ["HaruHaru", "answer 0: HaruHaru"]);
    assert_eq!(found("15644", &format!("{MARBLES}Output\n2\nDR\n")), ["2", "answer 0: 2\nDR"]);
    assert_eq!(found("monkey", &format!("{MONKEY}Output 2\n{MONKEY}")), ["3", "3"]);
}

#[test]
fn a_note_belongs_to_the_board_that_it_touches() {
    let expected = ["4", "answer 0: 1", "4", "answer 1: 2"];
    for text in [
        format!("ans: 1\n{SNAKES}\nans: 2\n{SNAKES}"),
        format!("ans: 1\n{SNAKES}ans: 2\n{SNAKES}"),
        format!("{SNAKES}ans: 1\n{SNAKES}ans: 2\n"),
        format!("{SNAKES}\nans: 1\n\n{SNAKES}\nans: 2\n"),
    ] {
        assert_eq!(found("snakes", &text), expected, "{text}");
    }
}

#[test]
fn a_header_may_share_its_line_with_a_title() {
    // Without its header, this is a valid board too: one that lacks the ladder from 2 to 3.
    let snakes = "3 3\n2 3\n4 94\n20 30\n40 5\n50 6\n60 8\n";
    for (judge, text, answer) in [("snakes", snakes, "2"), ("marbles", MARBLES, "2")] {
        for title in ["ex) ", "Test 1: ", "예제1:"] {
            let titled = format!("{title}{text}");
            assert_eq!(found(judge, &titled.repeat(2)), [answer; 2], "{titled}");
            assert_eq!(found(judge, &each_line(&titled, "// ", "")), [answer], "{titled}");
        }
    }
    let judge: Judge = "snakes".parse().unwrap();
    let boards =
        [format!("ex) {snakes}"), snakes.into()].map(|text| judge.read(text.as_bytes()).unwrap());
    assert!(boards[0] == boards[1]);
    for title in ["size: 2 1\n", "start: 0 0\n", "jumps: 9 9\n"] {
        assert_eq!(found("snakes", &format!("{title}{SNAKES}")), ["4"], "{title}");
    }
}

#[test]
fn a_broken_matrix_in_braces_is_an_error() {
    let code = "int d[][2] = {{-1, 0}, {0, -1}};\nf({{-1,-1},{-1,9}});\nf({{-1,-1},{-1,3}});\n";
    let found = found("leetcode-909", code);
    assert!(
        matches!(&found[..], [error, last] if error.starts_with("error 2") && last == "1"),
        "{found:?}"
    );
}

#[test]
fn a_header_at_the_end_of_a_note_is_not_skipped_with_it() {
    // The first ladder could be the header of the other seven jumps.
    let jumps = "2 5\n6 99\n20 30\n40 50\n60 55\n70 65\n80 75\n90 85\n";
    for title in ["first test ", "int x; //", "반례 "] {
        assert_eq!(read("snakes", format!("{title}4 4\n{jumps}")), ["2"], "{title}");
    }
    assert_eq!(found("snakes", &format!("Test 2 2\n{SNAKES}")), ["4"]);
}
