//! `puzzle grade`.

use super::{has_java, has_node, has_python, source};
use crate::support::*;
use std::io::Write;

/// Not every system can confine a class.
const FLAGS: &str = "-t 60 --trust";
const RIGHT: &str = "print({'2 1': 4, '0 0': 17, '1 0': 2}[input()])";

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = zip::write::SimpleFileOptions::default();
        if name.ends_with('/') {
            zip.add_directory(*name, options).unwrap();
        } else {
            zip.start_file(*name, options).unwrap();
            zip.write_all(bytes).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn with_tests() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tests/easy/a.in", SNAKES).write("tests/easy/b.in", "0 0\n");
    sandbox.write("tests/short/a.in", "1 0\n2 99\n");
    sandbox
}

fn rows(ran: &Ran) -> Vec<String> {
    let cell = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), Into::into);
    let row = |mark: &serde_json::Value| {
        ["student", "verdict", "passed", "total", "score"].map(|field| cell(&mark[field])).join(" ")
    };
    ran.json().iter().map(row).collect()
}

#[test]
fn every_student_of_an_export_gets_a_row() {
    if !has_python() {
        return;
    }
    let own_zip = zip(&[("work/main.py", RIGHT.as_bytes())]);
    let class = zip(&[
        ("week 3/index.html", b"<p>exported</p>"),
        ("week 3/=SUM(1,2)/main.py", b"input(); print(2)"),
        ("week 3/absent/", b""),
        ("week 3/broken/main.py", b"print(4 +)"),
        ("week 3/half.py", b"print(4 if input() == '2 1' else 17)"),
        ("week 3/late/report.pdf", b"%PDF"),
        ("week 3/parts/src/._main.py", b"\0"),
        ("week 3/parts/src/answers.py", RIGHT.as_bytes()),
        ("week 3/parts/src/main.py", b"import answers"),
        ("week 3/zipped/homework.zip", &own_zip),
        ("week 3/김민준/../../../main.py", RIGHT.as_bytes()),
    ]);
    let sandbox = with_tests();
    let command = format!("grade snakes class.zip --tests tests --json --csv marks.csv {FLAGS}");
    let ran = sandbox.write("class.zip", class).run(&command).code(1).says("index.html: note");
    let wanted = [
        // A folder with one answer earns a constant nothing.
        "=SUM(1,2) WA 1 3 0",
        "absent missing 0 3 0",
        "broken CE 0 3 0",
        "half WA 2 3 50",
        "late missing 0 3 0",
        "parts AC 3 3 100",
        "zipped AC 3 3 100",
        "김민준 AC 3 3 100",
    ];
    assert_eq!(rows(&ran), wanted, "{ran:#?}");
    let csv = sandbox.read("marks.csv");
    assert!(csv.starts_with("\u{FEFF}student,verdict,passed,total,score\r\n"), "{csv}");
    assert!(csv.contains("\r\n\"'=SUM(1,2)\",WA,1,3,0\r\n"), "{csv}");
}

#[test]
fn the_program_is_found_among_its_modules_and_among_several_zips() {
    if !has_python() {
        return;
    }
    let (code, report) = (zip(&[("main.py", RIGHT.as_bytes())]), zip(&[("report.pdf", b"%PDF")]));
    let sandbox = with_tests();
    sandbox.write("class/modules/bfs.py", format!("def solve():\n    {RIGHT}\n"));
    sandbox.write("class/modules/run.py", "from bfs import solve\nsolve()\n");
    sandbox.write("class/notes/code.zip", &code).write("class/notes/notes.py", "# See the zip.");
    sandbox.write("class/zips/a.zip", report).write("class/zips/b.zip", "damaged");
    sandbox.write("class/zips/c.zip", &code);
    let ran = sandbox.run(&format!("grade snakes class --tests tests --json {FLAGS}"));
    assert_eq!(rows(&ran), ["modules AC 3 3 100", "notes AC 3 3 100", "zips AC 3 3 100"]);
    sandbox.run("test snakes tests class/modules/bfs.py class/modules/run.py -t 60").code(0);
}

#[test]
fn a_template_or_a_driver_is_not_taken_for_the_program() {
    if !has_python() {
        return;
    }
    let sandbox = with_tests();
    sandbox.write("class/korean/a.py", "LIMIT = 100\n");
    sandbox.write("class/korean/b.py", format!("def 풀이():\n    {RIGHT}\n\n풀이()\n"));
    sandbox.write("class/template/main.py", "print('Hi')").write("class/template/src/a.py", RIGHT);
    let ran = sandbox.run(&format!("grade snakes class --tests tests --json {FLAGS}"));
    assert_eq!(rows(&ran), ["korean AC 3 3 100", "template AC 3 3 100"]);

    let solution = "class Solution:\n    def snakesAndLadders(self, board): return 1\n";
    let driver = "from solution import Solution\nprint(Solution().snakesAndLadders([]))\n";
    sandbox.write("leet/kim/solution.py", solution).write("leet/kim/main.py", driver);
    sandbox.write("leet/lee.py", solution).write("matrices/a.in", "[[-1,-1],[-1,3]]\n");
    let ran = sandbox.run(&format!("grade leetcode-909 leet --tests matrices --json {FLAGS}"));
    assert_eq!(rows(&ran), ["kim AC 1 1 100", "lee AC 1 1 100"]);
}

#[test]
fn a_student_with_an_archive_other_than_a_zip_is_not_missing() {
    if !has_python() {
        return;
    }
    let (mut tar, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_ustar());
    header.set_size(RIGHT.len() as u64);
    tar.append_data(&mut header, "work/main.py", RIGHT.as_bytes()).unwrap();
    let sandbox = with_tests();
    sandbox.write("class/rar/work.RAR", "Rar!").write("class/tar/a.tar", tar.into_inner().unwrap());
    let ran = sandbox.run(&format!("grade snakes class --tests tests --json {FLAGS}"));
    assert_eq!(rows(&ran.code(2).says("work.RAR")), ["rar error 0 3 0", "tar AC 3 3 100"]);
}

#[test]
#[ignore = "slow"]
fn a_java_class_in_another_package_can_use_the_main_file() {
    if !has_java() {
        return;
    }
    let main =
        "package app; public class Main { public static class Rolls { public static int N = 4; }
        public static void main(String[] a) { System.out.println(util.Best.find()); } }";
    let best =
        "package util; public class Best { public static int find() { return app.Main.Rolls.N; } }";
    let sandbox = Sandbox::new();
    sandbox.write("class/kim/app/Main.java", main).write("class/kim/util/Best.java", best);
    sandbox.write("tests/a.in", SNAKES);
    let ran = sandbox.run(&format!("grade snakes class --tests tests --json {FLAGS}"));
    assert_eq!(rows(&ran), ["kim AC 1 1 100"]);
}

#[test]
#[ignore = "slow"]
fn an_old_copy_of_a_class_and_a_node_module_with_no_import_line_still_build() {
    if !has_java() || !has_node() {
        return;
    }
    let sandbox = Sandbox::new();
    let main = "class Main { public static void main(String[] a) { System.out.println(Best.N); } }";
    sandbox.write("tests/a.in", SNAKES).write("class/java/Main.java", main);
    sandbox.write("class/java/Best.java", "class Best { static int N = 4; }");
    sandbox.write("class/java/old/Best.java", "class Best { static int N = 5; }");
    sandbox.write("class/module.mjs", "await import('node:fs'); console.log(4)");
    sandbox.write("class/node/bfs.js", "module.exports = () => process.stdin && 4");
    sandbox.write("class/node/run.js", "console.log(require('./bfs')())");
    let ran = sandbox.run(&format!("grade snakes class --tests tests --json {FLAGS}"));
    assert_eq!(rows(&ran), ["java AC 1 1 100", "module AC 1 1 100", "node AC 1 1 100"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_may_have_names_in_cp949_and_no_link_leads_to_a_classmate() {
    use std::os::unix::ffi::OsStrExt;
    if !has_python() {
        return;
    }
    let sandbox = with_tests();
    let korean = std::ffi::OsStr::from_bytes(b"\xb9\xda\xc1\xf6\xc8\xa3");
    let own = sandbox.write("class/copier/note.txt", "").path("class").join(korean);
    std::fs::create_dir(sandbox.path("class/absent")).unwrap();
    std::fs::create_dir(&own).and(std::fs::write(own.join("main.py"), RIGHT)).unwrap();
    std::os::unix::fs::symlink(own.join("main.py"), sandbox.path("class/copier/main.py")).unwrap();
    let ran = sandbox.run(&format!("grade snakes class --tests tests --json {FLAGS}"));
    assert_eq!(rows(&ran), ["absent missing 0 3 0", "copier missing 0 3 0", "박지호 AC 3 3 100"]);
}

#[test]
#[ignore = "slow"]
fn the_suite_gives_a_constant_nothing_and_a_page_shows_the_failure_as_text() {
    if !has_python() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("class/right.py", source("snakes.py"));
    sandbox
        .write("class/a&b/main.py", "import sys\ninput()\nprint(17)\nsys.stderr.write('<script>')");
    let ran = sandbox.run(&format!("grade snakes class --feedback notes {FLAGS}")).code(1);
    let rows: Vec<Vec<_>> = ran.out.lines().map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(rows[0], ["student", "verdict", "passed", "total", "score"]);
    assert_eq!((rows[1][1], rows[1][4]), ("WA", "0"));
    assert_eq!(rows[2], ["right", "AC", "30", "30", "100"]);
    let page = sandbox.read("notes/a&b.html");
    for part in ["<h1>a&amp;b</h1>", "smallest failing input", "<svg", "&lt;script>", "Diagnosis"] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert!(sandbox.read("notes/right.html").contains("The score is 100"));
}

#[test]
fn nobody_is_graded_on_tests_that_are_wrong_or_absent() {
    let sandbox = with_tests();
    sandbox.write("class/a.py", RIGHT).write("tests/easy/a.out", "5\n").write("empty/.keep", "");
    for tests in ["tests", "empty", "gone"] {
        let ran = sandbox.run(&format!("grade snakes class --tests {tests} --csv marks.csv"));
        assert_eq!(ran.code(2).says("nobody is graded").out, "");
    }
    sandbox.run("grade snakes empty").code(2).says("holds no student");
    assert!(!sandbox.path("marks.csv").exists());
}
