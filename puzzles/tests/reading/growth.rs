//! Ten times the text takes about ten times the work, whatever the text.

use cpu_time::ThreadTime;
use puzzled_puzzles::internal::Document;
use puzzled_puzzles::{Judge, Reader};

/// A text is its start, then its unit many times over.
const TEXTS: [(&str, &str); 32] = [
    ("", "Test 1: 9000 9000 1 1\n"),
    ("", "\"1 1\\n1"),
    ("'''\n", ">>> f(\"\"\"\n"),
    ("", "<<AB\n[[ %("),
    ("", "<script <td>|1|\n"),
    ("", "<a x=\"|=\""),
    ("'", "\\' \"\" (/"),
    ("", "[[1] of([] /* "),
    ("", "<a x='<a y=\"' "),
    ("", "f(\"1\"); /* */ "),
    ("", "R\"r#"),
    ("", "\"1\" + "),
    ("", "9000 9000\n2 3\n\n"),
    ("", "9000 9000\na b\n1 1\n2 50\n9 3\n"),
    ("", "9000 9000\nTest 1\nTest 2\n"),
    ("", "9000 9000\n1 one\n"),
    ("/*\n", "1 1\n"),
    ("0 0\nOutput\n", "17\n"),
    ("", "4096\n1 1\n\n"),
    ("", "4095\n1 1 1 1 1\n"),
    ("", "0\n1 4096\n0\n\n\n0\n"),
    ("", "128 128\n#\n"),
    ("", "1\n"),
    ("1\n", "note 1 1\n"),
    ("x = [", "\"1 0\\n2 99\\n\", "),
    ("f(\n", "{"),
    ("", "[\n"),
    ("", "[[-1,-1],[-1,3]], "),
    ("", "[1"),
    ("", "<a \\\" ' `"),
    ("", "// 1 1\n"),
    ("0 0\n", "Output\n1\n"),
];

/// Quadratic work would be a hundred times as much. The least of three runs is steady under load.
fn expect_linear(name: &str, work: impl Fn(&str)) {
    for (start, unit) in TEXTS {
        let [small, large] = [4_000, 40_000].map(|bytes| {
            let text = start.to_owned() + &unit.repeat(bytes / unit.len());
            let timed = |_| {
                let begun = ThreadTime::now();
                work(&text);
                begun.elapsed().as_secs_f64()
            };
            (0..3).map(timed).fold(f64::MAX, f64::min)
        });
        assert!(large < 30.0 * small + 0.001, "{name} on {unit:?}: {small} s, then {large} s");
    }
}

#[test]
fn reading_is_linear() {
    for name in crate::support::LAYOUTS {
        let judge: Judge = name.parse().unwrap();
        expect_linear(name, |text| {
            _ = Reader::new(judge, text.as_bytes()).with_answer_notes().count()
        });
    }
}

#[test]
fn stripping_is_linear() {
    for name in ["a.cpp", "a.py", "a.js", "a.md", "a.html", "a.sh", "a.rb", "a.lua"] {
        expect_linear(name, |text| _ = Document::of_name(name).unwrap().strip(text));
    }
}
