//! Sources in each language, built by the real compilers.

use super::{has_cpp, has_java, has_kotlin, has_node, has_python, run_with, source};
use crate::support::*;

/// Tests one source, and checks that nothing was left beside it.
fn test(name: &str, text: impl AsRef<[u8]>) -> Ran {
    let sandbox = Sandbox::new();
    let path = format!("내 풀이/{name}");
    sandbox.write("test/a.in", SNAKES).write(&path, text);
    let mut command = sandbox.command(binaries().join("puzzle"));
    // Java cannot name a file in Korean in this locale.
    command.env("LC_ALL", "C").args(["test", "snakes", "-t", "600", "--json", &path]);
    let ran = Ran::of(command.spawn().unwrap());
    let entries = |folder| std::fs::read_dir(sandbox.path(folder)).unwrap().count();
    assert_eq!((entries(""), entries("내 풀이")), (2, 1));
    ran
}

fn in_cp949(text: &str) -> Vec<u8> {
    encoding_rs::EUC_KR.encode(text).0.into_owned()
}

/// The compiler's message is about the user's file.
fn assert_rejected(name: &str, text: &str) {
    let ran = test(name, text).code(1);
    assert_eq!(ran.verdicts(), ["CE"]);
    let message = ran.json()[0]["stderr"].as_str().unwrap().to_owned();
    assert!(message.contains(&format!("내 풀이/{name}")), "{message}");
}

#[test]
fn c_builds() {
    if has("gcc", &["--version"]) {
        test("뱀.c", in_cp949(&source("snakes.c"))).code(0);
        assert_rejected("a.c", "int main() { return missing; }");
    }
}

#[test]
#[ignore = "slow"]
fn cpp_falls_back_to_the_standard_that_the_source_needs() {
    if has_cpp() {
        test("뱀.cc", source("snakes.cpp")).code(0).says("built with -std=gnu++14");
        assert_rejected("a.cpp", "int main() { return missing; }");
        let ran = test("a.cpp", "int solve() { return 4; }").code(1);
        assert_eq!(ran.json()[0]["reason"], "it has no `main`");
    }
}

#[test]
fn java_builds_whatever_its_names_and_has_a_deep_stack() {
    if has_java() {
        test("16928 뱀.java", in_cp949(&source("snakes.java"))).code(0);
        assert_rejected("a.java", "class 풀이 { int x = ; }");
    }
}

#[test]
#[ignore = "slow"]
fn kotlin_builds() {
    if !has_kotlin() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("뱀.kt", source("snakes.kt")).run("stress snakes 뱀.kt -n 30 -t 600").code(0);
}

#[test]
fn python_runs_in_any_declared_encoding() {
    if has_python() {
        test("queue.py", source("snakes.py")).code(0);
        let korean = "import queue\nprint(len('뱀사다리'))\n";
        test("queue.py", in_cp949(korean)).code(0);
        test("a.py", in_cp949(&format!("# -*- coding: cp949 -*-\n{korean}"))).code(0);
        assert_rejected("a.py", "print(4 +)");
    }
}

#[test]
fn python_imports_its_neighbours() {
    if has_python() {
        let sandbox = Sandbox::new();
        sandbox.write("test/a.in", SNAKES).write("code/answer.py", "print(4)");
        sandbox.write("code/a.py", "import answer").run("test snakes code/a.py -t 600").code(0);
        assert!(!sandbox.path("code/__pycache__").exists());
        // A module of its own hides a standard one, and another program does not.
        sandbox.write("code/queue.py", "def best():\n    return 4\n");
        sandbox.write("code/heapq.py", "print('practice')");
        sandbox.write("code/b.py", "import heapq, queue\nprint(queue.best())");
        sandbox.run("test snakes code/b.py -t 600").code(0);
    }
}

/// Tests the first file, alone and then named with the others, beside a program that is no part of it.
fn accepts_files(files: &[(&str, &str)]) {
    let sandbox = Sandbox::new();
    let (main, text) = files[0];
    sandbox.write("test/a.in", SNAKES).write(&format!("other_{main}"), text);
    files.iter().for_each(|(name, text)| _ = sandbox.write(name, text));
    let beside = files
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| !name.contains('/') && !name.ends_with(".h"));
    for names in [main.into(), beside.collect::<Vec<_>>().join(" ")] {
        let ran = sandbox.run(&format!("test snakes -t 600 --json {names}"));
        assert_eq!(ran.verdicts(), ["AC"], "{names}\n{ran:#?}");
    }
}

#[test]
#[ignore = "slow"]
fn a_solution_may_be_in_several_files() {
    if has_cpp() {
        accepts_files(&[
            (
                "a.cpp",
                "#include <cstdio>\n#include \"lib/two.h\"\nint unnamed();\nint main() { printf(\"%d\", two() + unnamed()); }",
            ),
            ("lib/two.h", "int two();"),
            ("lib/two.cpp", "#include \"two.h\"\nint two() { return 2; }"),
            ("rest.cc", "int unnamed() { return 2; }"),
        ]);
    }
    if has_java() {
        accepts_files(&[
            (
                "Main.java",
                "public class Main { public static void main(String[] a) { System.out.println(new 노드().v + util.Two.V); } }",
            ),
            ("노드.java", "public class 노드 { int v = 2; }"),
            ("util/Two.java", "package util; public class Two { public static int V = 2; }"),
        ]);
    }
    if has_node() {
        accepts_files(&[
            ("a.js", "console.log(require('./four'))"),
            ("four.js", "module.exports = 4"),
        ]);
    }
    if has("go", &["version"]) {
        accepts_files(&[
            ("a.go", "package a\nimport \"fmt\"\nfunc main() { fmt.Println(four()) }"),
            ("b.go", "package a\nfunc four() int { return 4 }"),
        ]);
    }
}

#[test]
fn submissions_that_share_a_folder_cannot_use_each_other() {
    if has_python() {
        let sandbox = Sandbox::new();
        sandbox
            .write("test/a.in", SNAKES)
            .write("kim.py", "input(); print(4)")
            .write("lee.py", "import kim");
        assert_eq!(
            sandbox.run("test snakes kim.py lee.py -t 600 --json --trust").verdicts(),
            ["AC", "RE"]
        );
    }
}

#[test]
#[ignore = "slow"]
fn what_the_judges_older_compiler_took_builds_on_a_new_one() {
    let Some(gcc) = super::recent("PUZZLE_TEST_NEW_GCC") else { return };
    let old =
        r#"int f() { return; } main() { int *p = 4L, n = p; char **q = &n; printf("%d", n); }"#;
    let sandbox = Sandbox::new();
    sandbox.write("test/a.in", SNAKES).write("a.c", old);
    let ran = run_with(&sandbox, ("CC", &format!("{gcc}/bin/gcc")), "test snakes a.c -t 600");
    assert_eq!(ran.code(0).err, "puzzle: note: 1 AC\n");
}

#[test]
fn cpp_may_lean_on_a_headers_own_includes() {
    if has_cpp() {
        let text = "#include <cstdio>\nint main() { printf(\"%d\", std::get<0>(std::make_tuple(uint8_t(4)))); }";
        test("a.cpp", text).code(0).says("-include usual_headers.h");
    }
}

#[test]
fn python_2_is_used_where_the_source_needs_it() {
    if has_python() && has("python2", &["--version"]) {
        for text in ["print 4  # 정답", "print(len(raw_input()) + 1)"] {
            test("a.py", text).code(0).says("run as Python 2");
        }
    }
}

#[test]
fn javascript_runs_as_a_script_or_a_module_and_has_a_deep_stack() {
    if has_node() {
        test("뱀.js", source("snakes.js")).code(0);
        test("a.js", "import { writeSync } from 'fs';\nwriteSync(1, await '4');").code(0);
        let relative = "console.log(require('fs').readFileSync('./dev/stdin').length - 17)";
        test("a.js", relative).code(0);
        assert_rejected("a.js", "console.log(4 +);");
    }
}

#[test]
fn rust_builds() {
    test("16928 뱀.rs", source("snakes.rs")).code(0);
    assert_rejected("a.rs", "fn main() { missing }");
}

#[test]
#[ignore = "slow"]
fn go_builds_whatever_its_package() {
    if has("go", &["version"]) {
        test("뱀_test.go", source("snakes.go")).code(0);
        assert_rejected("a.go", "package main\nfunc main() { missing() }");
    }
}

#[test]
fn a_missing_or_broken_tool_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("test/a.in", SNAKES);
    for (variable, name, cause) in [
        (("PATH", "nowhere"), "a.go", "go was not found"),
        (("CC", "my-cc -g"), "a.c", "CC names my-cc -g, where no gcc was found"),
        (("CXX", "my-cxx"), "a.cpp", "CXX names my-cxx"),
        (("JAVA_HOME", "nowhere"), "a.java", "JAVA_HOME names nowhere"),
        (("PUZZLE_PYTHON", "my-python"), "a.py", "PUZZLE_PYTHON names my-python"),
        (("CC", "puzzle --broken"), "a.c", "does not work"),
    ] {
        sandbox.write(name, "");
        run_with(&sandbox, variable, &format!("test snakes {name}")).code(2).says(cause);
    }
}

#[test]
fn a_source_that_does_not_compile_saves_no_board() {
    let sandbox = Sandbox::new();
    for program in ["a.rs", "-- a.rs", "-- ./a.rs"] {
        let ran =
            sandbox.write("a.rs", "fn main(").run(&format!("stress snakes {program}")).code(1);
        assert!(ran.out.contains("CE") && ran.out.contains("unclosed delimiter"), "{ran:#?}");
    }
    assert!(!sandbox.path("test").exists());
}

#[test]
#[ignore = "slow"]
fn a_full_java_heap_is_a_memory_limit() {
    if has_java() {
        let text = "class A { public static void main(String[] a) { a = new String[1 << 30]; } }";
        assert_eq!(test("a.java", text).verdicts(), ["MLE"]);
    }
}
