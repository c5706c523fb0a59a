//! Boards and answers in source files, Markdown and pasted statements.

use crate::support::{JELLY, LAYOUTS, MARBLES, MONKEY, SAMPLES, SNAKES, read, read_with, seeds};
use puzzled_puzzles::Judge;
use puzzled_puzzles::internal::Document;

/// What is found in data with answer notes on, without the notices.
fn found(judge: &str, text: &str) -> Vec<String> {
    let mut found = read_with(judge, text, |reader| reader.with_answer_notes());
    found.retain(|entry| !entry.starts_with("notice"));
    found
}

/// The same in a document with this extension, or of no known kind.
fn found_in(extension: &str, judge: &str, text: &str) -> Vec<String> {
    let document = Document::of_name(&format!("a.{extension}")).unwrap_or(Document::Unknown);
    found(judge, &document.strip(text))
}

fn each_line(text: &str, before: &str, after: &str) -> String {
    text.lines().map(|line| format!("{before}{line}{after}\n")).collect()
}

/// The ways in which people keep a board in a document, each with the document's extension.
fn wrappings(text: &str) -> Vec<(&'static str, String)> {
    let bare = text.trim_end();
    let escaped = text.replace('\n', "\\n");
    vec![
        ("cpp", each_line(text, "//", "")),
        ("rs", each_line(text, "    /// ", "\r")),
        ("py", each_line(text, "# ", "")),
        ("py", each_line(text, "#", "")),
        ("go", each_line(text, "////", "")),
        ("lua", each_line(text, "-- ", "")),
        ("java", format!("/**\n{} */\n", each_line(text, " * ", ""))),
        ("c", format!("/* {} */\n", bare.replace('\n', "\n * "))),
        ("c", format!("/*\n{bare} */\n")),
        ("c", each_line(text, "/* ", " */")),
        ("kt", format!("/*{bare}*/\n")),
        ("rs", format!("/* /* old */\n\n{text}*/\n")),
        ("cpp", format!("/* /* old */ int a;\n/*\n{text}*/\n")),
        ("js", format!("const text = `{bare}`;\n")),
        ("py", format!("data = \"\"\"{text}\"\"\"\n")),
        ("py", format!("data = '''\\\n{bare}'''.split()\n")),
        ("cpp", format!("auto s = R\"({bare})\";\n")),
        ("java", format!("check(\"{escaped}\", \"first\");\n")),
        ("java", format!("String s = {}  \"\";\n", each_line(text, "  \"", "\\n\" +"))),
        ("py", format!("lines = [\n{}]\n", each_line(text, "  '", "',"))),
        ("rs", format!("let s = \"\\\n{}\";\n", each_line(text, "", "\\n\\"))),
        ("cpp", format!("auto s = R\"in({bare})in\";\n")),
        ("rs", format!("let p = r\"C:\\\";\nlet s = r##\"{bare}\"##;\n")),
        ("cs", format!("var s = @\"{bare}\";\n")),
        ("go", format!("var p = `\\`\nvar s = `{bare}`\n")),
        ("js", format!("p.replace(/\\/*/g, x);\nconst text = `{bare}`;\n")),
        ("js", format!("const quotes = /['\"`]/; const text = `{bare}`;\n")),
        ("md", format!("A <style> tag.\n\n{text}")),
        ("php", each_line(text, "# ", "")),
        ("php", format!("$s = <<<EOT\n{text}EOT;\n")),
        ("rb", format!("=begin\n{text}=end\n")),
        ("rb", format!("s = <<~TEXT.lines\n{text}TEXT\n")),
        ("rb", format!("s = %q({bare})\n")),
        ("pl", format!("print $#a;\n{}", each_line(text, "#", ""))),
        ("lua", format!("--[=[\n{text}]=]\n")),
        ("lua", format!("s = [==[\n{text}]==]\n")),
        ("hs", format!("f x' = x'\n{{-{bare}-}}\n")),
        ("sh", format!("./a << 'end' | cat\n{text}end\n")),
        ("sh", format!("printf '%s\\n' {} | ./a\n", each_line(text, "\"", "\" \\").trim_end())),
        ("java", format!("s{};\n", each_line(text, ".append(\"", "\\n\")"))),
        ("py", format!("\"\"\"\n>>> f('''{}''')\n7\n\"\"\"\n", text.replace('\n', "\n... "))),
        ("py", format!("'''\n>>> f(\"{}\")\n'''\n", text.replace('\n', r"\\n"))),
        ("md", format!("```python\n>>> f('''\n{}... ''')\n```\n", each_line(text, "... ", ""))),
        ("md", format!("```\ns = \"\"\"\n{text}\"\"\"\n```\n")),
        ("jl", format!("#=\n{text}=#\n")),
        ("sh", format!("ls tests/*\nprintf '{escaped}' | ./a\n")),
        ("java", each_line(text, "  s.append(\"", "\\n\");")),
        ("java", format!("s = {}\"\";\n", each_line(text, "\"", "\" + System.lineSeparator() +"))),
        ("java", format!("s = String.format(\"{}\");\n", text.replace('\n', "%n"))),
        ("md", format!("- {}\n", bare.replace('\n', "\n  "))),
        ("py", each_line(text, "print('", "')")),
        ("py", format!("lines = [\n{}]\n", each_line(text, "  '", "',  # a line"))),
        ("kt", format!("val s = \"\"\"\n{}\"\"\".trimMargin()\n", each_line(text, "  |", ""))),
        ("md", each_line(text, "`", "`  ")),
        ("md", text.replace('#', "\\#").replace('[', "\\[")),
        ("md", format!("No `<style>` here.\n\n{text}")),
        ("md", format!("So i<n holds for\n\n{text}\nand n > i.\n")),
        ("html", format!("<P>{}</P>", each_line(text, "", "<BR>").replace('\n', ""))),
        ("html", format!("<section>{bare}</section><hr>")),
        ("html", format!("<path d=\"M{}\"/><pre>{bare}</pre>", "1 2\n".repeat(300))),
        ("md", each_line(text, "> ", "")),
        ("md", each_line(text, "> // ", "")),
        ("md", each_line(text, "    ", "")),
        ("md", format!("<!--\n{text}-->\n")),
        ("md", format!("Input: {text}")),
        ("md", format!("```text\n{text}```\n")),
        ("md", format!("```python\n{text}```\n")),
        ("md", format!("```cpp\nint main() {{}}\n/*\n{text}*/\n```\n")),
        ("md", format!("| input | output |\n|---|---|\n| {} | 7 |\n", bare.replace('\n', "<br>"))),
        ("html", format!("<pre class=\"sample\">{bare}</pre>\n")),
        ("html", format!("<p>\n{}</p>\n", each_line(&text.replace(' ', "&nbsp;"), "", "<br>"))),
        ("html", each_line(text, "<div>", "</div>").replace('\n', "") + "\n"),
        ("txt", each_line(text, "# ", "")),
        ("txt", each_line(text, "> % ", "")),
        ("txt", each_line(text, "// ", "")),
        ("txt", format!("f(\"{escaped}\");\n")),
        ("txt", format!("/*\n{text}*/\n")),
    ]
}

/// Statements of ordinary programs that hold numbers, and no board.
const CODE: [&str; 18] = [
    "// 00 00 00 60\nint a;\n// 00 01 02 03\n// 10 00 00 60\nint b;\n// 2024-01-02\n// 12:30\nint c;\n// 2\n// 1/2\n// 1e-12\nf();\n",
    "// 10 20 30 40\nf(\"1 1 2 3 5 8\");\n// 0 0 0 0\nint a;\n// 192 168 0 1\nint b;\n",
    "f(\"{0} {1}\");\ng(\"[0-9]\");\n// [-1, 0, 1]\nint a;\n// {1, 2}\n// {3, 4}\nint b;\n",
    "// 0 1 0 -1\nint b;\n// 1, 2, 4, 8\nsplit(\"3,1,4,1\");\nputs(\"1\\n0\\n\");\n",
    "int low(char c) { return c - '0'; }\nint high(char c) { return c - '0'; }\n",
    "puts(\"0\");\nprintf(\"-1\\n\");\nputs(\"HaruHaru\");\nprintf(\"ans: %d\\n\", ans);\n",
    "// 1\n// 2\nint a;\n// 0 1 2 3\n// ans = 0\n",
    "int dx[] = {\n  1, 0,\n  2, 1,\n};\n",
    "int d[] = {  // knight\n  1, 2, 2, 1, -1, -2\n};\n",
    "int t[] = { /* zeros */\n  // start\n  0, 0,\n\n  0, 0\n};\n",
    "f(\n  g(\n    a\n  ),\n  0, 0\n);\n",
    "const dx = [\n  2,\n  1, 1,\n  1, -1,\n];\n",
    "int d[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};\n",
    "deque<int> open{{1}};\nq.push({{-1, -1}});\n",
    "{ int dx[] = {-1, 1}; int dy[] = {1, -1}; }\n",
    "best = max(f(-1, 2), f(-1, 2));\nif (a[i][j] == -1) b[x[0]][x[1]] = -1;\n",
    "if (c == '#' || c == '\"' || s == \"#####\") ans = 0;\n",
    "// dp[r][c] is -1 until it is known, e.g. dp[0][0]\n",
];

#[test]
fn a_wrapped_board_reads_as_the_bare_one() {
    for judge in Judge::all().map(Judge::name) {
        for mut random in seeds(2) {
            let [first, second] = [(); 2].map(|()| random.board(judge));
            let expected = read(judge, format!("{first}\n{second}"));
            for ((extension, first), (_, second)) in
                wrappings(&first).iter().zip(wrappings(&second))
            {
                let text = format!("import sys\n\n{first}\nmain()\n\n{second}");
                assert_eq!(
                    found_in(extension, judge, &text),
                    expected,
                    "{judge} in {extension}:\n{text}"
                );
            }
        }
    }
}

#[test]
fn a_board_beside_what_looks_like_code_is_still_read() {
    for (judge, board, answer) in [("monkey", MONKEY, "3"), ("marbles", MARBLES, "2")] {
        for (extension, text) in [
            ("md", format!("```python\n# sample (first)\n{board}```\n")),
            ("md", format!("```java\nint n = 0;\n\n{board}```\n")),
            ("md", format!("This one fails :(\n{board}")),
            ("sh", format!("echo \"it's\"\n./a <<< '{board}'\n")),
            ("sh", format!("echo \"{board}\" | ./a\n")),
            ("cpp", format!("/* void f() {{\n{board}*/\n")),
        ] {
            assert_eq!(found_in(extension, judge, &text), [answer], "{text}");
        }
    }
    assert_eq!(found_in("sh", "marbles", "ls\n# 3 5 ##### #ROB# #####\n"), ["1"]);
    assert_eq!(found_in("c", "monkey", &each_line(MONKEY, "// ", "\n")), ["3"]);
    let branches = "if (a) puts(\"1\");\nelse puts(\"-1\");\nsame(\"1\", a);\nsame(\"-1\", b);\n";
    assert!(found_in("c", "jelly", branches)[0].contains("no instance"));
}

#[test]
fn a_board_among_code_is_the_only_one() {
    for judge in Judge::all().map(Judge::name) {
        for mut random in seeds(10) {
            let board = random.board(judge);
            let mut code = || [(); 4].map(|()| CODE[random.below(CODE.len())]).concat();
            let text = format!("{}/*\n{board}*/\n{}", code(), code());
            assert_eq!(found_in("cpp", judge, &text), read(judge, &board), "{text}");
        }
        let nothing = found_in("c", judge, &CODE.concat());
        assert!(matches!(&nothing[..], [fault] if fault.contains("no instance")), "{nothing:?}");
    }
}

#[test]
fn a_damaged_board_in_a_document_is_as_it_is_in_data() {
    let kinds = |found: Vec<String>| {
        found
            .into_iter()
            .map(|entry| entry.split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    for judge in LAYOUTS.into_iter().filter(|&name| name != "leetcode-909") {
        for mut random in seeds(12) {
            let [good, board] = [(); 2].map(|()| random.board(judge));
            let damaged = random.damage(&board);
            // Less than a header and a row is not told from a program's stray numbers.
            let is_row = |line: &str| {
                line.contains('#') || line.split(' ').flat_map(str::parse::<i64>).count() > 1
            };
            if damaged.lines().count() < 4 || !damaged.lines().any(is_row) {
                continue;
            }
            let expected = kinds(found(judge, &format!("{good}\n{damaged}\n{good}")));
            for ((extension, good), (_, damaged)) in
                wrappings(&good).iter().zip(wrappings(&damaged))
            {
                // `Input: 2` above a whole board is a title.
                if damaged.starts_with("Input") {
                    continue;
                }
                let text = format!("{good}\nf()\n\n{damaged}\ng()\n\n{good}");
                assert_eq!(
                    kinds(found_in(extension, judge, &text)),
                    expected,
                    "{judge} in {extension}:\n{text}"
                );
            }
        }
    }
}

#[test]
fn the_code_of_a_script_holds_no_board() {
    for (extension, code, comment) in [
        ("rb", "STEPS = %w[\n  1 0\n  2 99\n]\nq << START\nn = 1<<MAX\n", "# "),
        ("sh", "for n in \\\n  1 0 \\\n  2 99\ndo echo $# $((1<<n)); done\n", "# "),
        ("php", "$d = array(1, 0,\n  1, 0,\n  2, 99\n);\n", "// "),
        ("lua", "local a, b, c, d =\n  1, 0,\n  2, 99\n", "-- "),
        ("pl", "my @d = qw/\n  1 0\n  2 99\n/;\n", "# "),
        ("jl", "a = [0 0\n  1 0\n  2 99\n]\n", "# "),
        ("hs", "x = f\n  1 0\n  2 99\n", "-- "),
    ] {
        let text = format!("{code}{}{code}", each_line(SNAKES, comment, ""));
        assert_eq!(found_in(extension, "snakes", &text), ["4"], "{text}");
    }
}

#[test]
fn a_board_of_one_line_or_one_column_is_no_stray_number() {
    for (judge, line, answer) in [
        ("jelly", "2 1 1 1 -1", "HaruHaru"),
        ("monkey", "0 2 1 0 0", "1"),
        ("snakes", "1 0 2 99", "2"),
        ("snakes", "2,1 2,60 51,98 61,50", "4"),
    ] {
        for (extension, text) in wrappings(&format!("{line}\n")) {
            assert_eq!(found_in(extension, judge, &text), [answer], "{text}");
        }
    }
    for damaged in ["0\n13\n0\n0\n0\n", "0\nx 1\n0\n", "2\n0\n", "0 2 2 0 0 0\n"] {
        for comment in [each_line(damaged, "# ", ""), format!("\"\"\"\n{damaged}\"\"\"\n")] {
            let text = format!("{comment}f()\n{}", each_line(MONKEY, "# ", ""));
            let found = found_in("py", "monkey", &text);
            assert!(
                matches!(&found[..], [error, last] if error.starts_with("error") && last == "3"),
                "{found:?}\n{text}"
            );
        }
    }
}

#[test]
fn a_broken_board_in_a_document_is_named_by_the_files_own_line() {
    for (extension, text) in wrappings("3\n1 1 1\n1 x 1\n1 1 -1\n") {
        let line = 1 + text
            .replace("&nbsp;", " ")
            .lines()
            .position(|line| line.contains("1 x 1"))
            .unwrap();
        let found = found_in(extension, "jelly", &text);
        assert!(
            found.len() == 1 && found[0].starts_with(&format!("error {line}: ")),
            "{found:?}\n{text}"
        );
    }
}

#[test]
fn a_matrix_is_read_from_code_but_not_from_a_sentence() {
    for (extension, text) in [
        ("md", "**Input:** board = [[-1,-1],[-1,3]]<br/>\n"),
        ("md", "Take [[-1,2],[-1,-1]] for a start.\n\nInput: `[[-1,-1],[-1,3]]`\n"),
        (
            "md",
            "<p>Take <code>[[-1,2],[-1,-1]]</code>, say.</p>\n<pre>\n输入：board = [[-1,-1],[-1,3]]\n</pre>\n",
        ),
        (
            "py",
            "seen = [[False] * n for _ in range(n)]\nprint(f([[-1,-1],\n  [-1,3]]))  # one roll\n",
        ),
        (
            "java",
            "int[][] moves = {{0, 1}, {1, 0}};\nint[][] board = {\n  // top\n  {-1, -1},\n  {-1, 3},\n};\n",
        ),
        ("js", "// [[-1,-1],\n//  [-1,3]]\n"),
        ("cpp", "Case b = {\n  .cells{{-1, -1}, {-1, 3}},\n};\n"),
        (
            "rs",
            "let seen = vec![vec![-1; n]; n];\nassert_eq!(f(vec![vec![-1,-1],vec![-1,3]]), 1);\n",
        ),
        ("rs", "let rows = [(\n&[\n[-1, -1],\n[-1, 3],\n],\n2,\n)];\n"),
        (
            "kt",
            "assertEquals(listOf(-1, 2), listOf(-1, 2))\nf(arrayOf(\n  intArrayOf(-1,-1), // top\n  intArrayOf(-1,3)\n))\n",
        ),
        ("rs", "// f(vec![\n//   vec![-1, -1],\n//   vec![-1, 3],\n// ]);\n"),
        ("go", "g := [][]int{\n\t{-1, -1},\n\t{-1, 3},\n}\n"),
        ("cs", "f(new int[][] {\r\n  new int[] {-1, -1},\r\n  new[] {-1, 3}\r\n});\r\n"),
    ] {
        assert_eq!(found_in(extension, "leetcode-909", text), ["1"], "{text}");
    }
    let statement = "Input: board = [[-1,-1],[-1,3]] Output: 1\nTake [[-1,2],[-1,-1]] then.\nInput: [[-1]]\n**Output:** 0<br/>\n";
    let expected = ["1", "answer 0: 1", "0", "answer 1: 0"];
    assert_eq!(found("leetcode-909", statement), expected);
    assert_eq!(found_in("md", "leetcode-909", statement), expected);
    let noted = "f([[-1,-1],[-1,3]])  # ans: 1\n".repeat(2);
    assert_eq!(found_in("py", "leetcode-909", &noted), ["1", "answer 0: 1", "1", "answer 1: 1"]);
    let call = "rows.append(Row(grid=[[-1, -1], [-1, 3]], expected=1))\n";
    assert_eq!(found_in("py", "leetcode-909", call), ["1", "answer 0: 1"]);
}

#[test]
fn a_list_that_is_almost_a_matrix_is_an_error() {
    for broken in
        ["{{-1,-1},{-1,9}}", "{{-1,-1},{-1}}", "{{-1,-1},{-1,-1},{-1,3}}", "{{-1,x},{-1,3}}"]
    {
        let found = found_in(
            "cpp",
            "leetcode-909",
            &format!("int n;\nf({broken});\nf({{{{-1,-1}},{{-1,3}}}});\n"),
        );
        assert!(
            matches!(&found[..], [error, last] if error.starts_with("error 2") && last == "1"),
            "{found:?}"
        );
    }
}

#[test]
fn an_array_of_another_puzzle_is_named_with_the_layout_that_is_wanted() {
    for (judge, text, layout) in [
        ("marbles", "\ng = [\n [\"#\",\"#\",\"#\"],\n]\n", "N M"),
        ("jelly", "x = 1\nint a[2][2] = {{1, 1}, {1, -1}};\n", "N numbers"),
    ] {
        let found = found_in("js", judge, text).join("|");
        assert!(
            found.contains("line 2 holds an array literal") && found.contains(layout),
            "{found}"
        );
    }
}

#[test]
fn answers_that_disagree_or_do_not_fit_give_no_verdict() {
    for (text, cause) in [
        (format!("{SNAKES}output: 4\nexpected: 9\n"), "disagree"),
        (format!("{SNAKES}ans: 4\n\nOutput\n9\n"), "disagree"),
        (format!("{SNAKES}{SNAKES}Output\n4\n4\n4\n"), "number 3, but the boards above them 2"),
        (format!("{SNAKES}{SNAKES}Output\n4\n"), "number 1, but the boards above them 2"),
        (SNAKES.repeat(11_000) + "Output\n" + &"4\n".repeat(11_000), "limit"),
    ] {
        let mut found = found("snakes", &text);
        found.retain(|entry| entry != "4");
        assert!(
            matches!(&found[..], [fault] if fault.starts_with("fault") && fault.contains(cause)),
            "{found:?}"
        );
    }
    assert_eq!(found("snakes", &format!("{SNAKES}output: 4\nexpected: 4\n")), ["4", "answer 0: 4"]);
    let routes =
        |first, second| found("15644", &format!("{MARBLES}ans: {first}\n\nans: {second}\n"));
    assert_eq!(routes("2", "2\nDR"), ["2", "answer 0: 2\nDR"]);
    assert!(routes("2\nDR", "2\nLL")[1].contains("disagree"));
    let long = found("snakes", &(SNAKES.repeat(10_000) + "Output\n" + &"4\n".repeat(10_000)));
    assert_eq!(long.iter().filter(|entry| entry.starts_with("answer")).count(), 10_000);
}

#[test]
fn an_answer_may_stand_under_a_heading() {
    for (judge, text, answer) in SAMPLES {
        for form in [
            "예제 출력 1\n{}\n",
            "\n예제 출력 2 복사\n\n{}\n",
            "Output:\n{}\n",
            "```\n### Sample Output 0\n```\n{}\n```\n",
            "// [출력]\n// {}\n",
            "// 답: {}\n",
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
            assert_eq!(found_in("md", judge, &sample), [answer, &first], "{sample}");
            let page =
                format!("<pre>{text}</pre>\n<h3>Expected output</h3>\n<pre>{answer}</pre>\n");
            assert_eq!(found_in("html", judge, &page), [answer, &first], "{page}");
            let mut solved = read(judge, sample.repeat(2));
            solved.retain(|entry| !entry.starts_with("notice"));
            assert_eq!(solved, [answer, answer], "{sample}");
        }
    }
}

#[test]
fn a_heading_gives_an_answer_to_each_case_and_takes_no_board() {
    let cases = "2\n2\n1 1\n1 0\n2\n2 2\n2 0\n";
    let expected = ["YES", "answer 0: YES", "NO", "answer 1: NO"];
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
            assert_eq!(found_in("c", judge, &each_line(&titled, "// ", "")), [answer], "{titled}");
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
fn a_header_at_the_end_of_a_note_is_not_skipped_with_it() {
    // The first ladder could be the header of the other seven jumps.
    let jumps = "2 5\n6 99\n20 30\n40 50\n60 55\n70 65\n80 75\n90 85\n";
    for title in ["first test ", "반례 "] {
        assert_eq!(found("snakes", &format!("{title}4 4\n{jumps}")), ["2"], "{title}");
    }
    assert_eq!(found("snakes", &format!("Test 2 2\n{SNAKES}")), ["4"]);
}

#[test]
fn a_board_may_share_its_one_line_with_a_title() {
    for (judge, line, answer) in [
        ("jelly", "2 1 1 1 -1", "HaruHaru"),
        ("monkey", "0 2 1 0 0", "1"),
        ("snakes", "1 0 2 99", "2"),
        ("marbles", "3 5 ##### #ROB# #####", "1"),
    ] {
        let text = format!("Input: {line}\nTest 2: {line}\n\nrolls: 1 1 2 3 4 2\n");
        assert_eq!(found(judge, &text), [answer; 2], "{text}");
        assert_eq!(found_in("md", judge, &text), [answer; 2], "{text}");
        assert_eq!(found_in("py", judge, &each_line(&text, "# ", "")), [answer; 2], "{text}");
        let damaged = found(judge, &format!("Input: {}\n\n{line}\n", &line[..line.len() - 2]));
        assert!(damaged[0].starts_with("error 1") && damaged[1..] == [answer], "{damaged:?}");
    }
}

#[test]
fn a_string_in_a_comment_or_a_command_holds_a_board() {
    for (judge, text, answer) in SAMPLES {
        let escaped = text.replace('\n', "\\n");
        for (extension, text) in [
            ("py", format!("# print(f(\"{escaped}\"))\n")),
            ("md", format!("Run `printf '{escaped}' | ./a`.\n")),
        ] {
            assert_eq!(found_in(extension, judge, &text), [answer], "{text}");
        }
    }
}

#[test]
fn rows_in_brackets_or_quotes_are_one_error_in_data() {
    for (judge, text, answer) in SAMPLES {
        for (before, after) in [("[", "],"), ("\"", "\""), ("(", ")"), ("| ", " |")] {
            let text = format!("{text}\n{}\n{text}", each_line(text, before, after));
            let found = found(judge, &text);
            assert!(
                matches!(&found[..], [first, error, last]
                    if error.starts_with("error") && first == answer && last == answer),
                "{found:?}\n{text}"
            );
        }
        assert!(found(judge, &each_line(text, "'", "'"))[0].contains("--document"));
    }
    let cut = found("leetcode-909", "- [[-1,-1],[-1,\n\n- [[-1,-1],[-1,3]]\n");
    assert!(cut[0].starts_with("error 1") && cut[1..] == ["1"], "{cut:?}");
    let table = format!("d = [[-1, 0], [0, 1]]\n# [[1, 2], [3, 4]]\n'''\n{JELLY}'''\n");
    assert_eq!(found_in("py", "jelly", &table), ["HaruHaru"]);
}
