//! C, C++, Rust and Go, which compile to an executable.

use super::build::{Build, BuildError, Executable};
use super::languages::Kind;
use super::scan::{Code, Syntax};
use super::tools;
use crate::program::launch::Launch;
use crate::sys::toolchain::{C_STACK_FLAGS, RUST_STACK_FLAGS};
use std::env::consts::EXE_EXTENSION;
use std::fs;

const C_FAMILY_FLAGS: &str = "-O2 -DONLINE_JUDGE -DBOJ -idirafter include -Wall -Wno-unused \
    -Wno-unused-result -Wno-sign-compare -Wno-char-subscripts -Wno-unknown-pragmas";
const SANITIZER_FLAGS: &str =
    "-g -O1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all";
const ADDRESS_OPTIONS: &str = "detect_leaks=0:handle_abort=1:quarantine_size_mb=16:print_legend=0";
const LEETCODE_STANDARDS: &[&str] =
    &["-std=gnu++2b", "-std=gnu++2a", "-std=gnu++17", "-std=gnu++14"];

/// The headers that other standard headers have been known to include.
const USUAL_HEADERS: &str = "algorithm array cctype climits cstdint cstdio cstdlib cstring \
    functional iterator limits memory stdexcept string tuple utility vector";
/// With those, what stands in for GCC's `<bits/stdc++.h>` where the compiler has none.
const OTHER_HEADERS: &str = "bitset cassert cfloat chrono cmath complex ctime deque fstream iomanip \
    iostream list map numeric optional queue random set sstream stack string_view unordered_map \
    unordered_set variant";

/// Compiles the file `main`, and the other files if the compiler must be told of them.
fn link(
    build: &mut Build,
    compiler: &Launch,
    versions: &[&'static str],
    main: &str,
) -> Result<Executable, BuildError> {
    let output = build.file("main").with_extension(EXE_EXTENSION);
    let kind = build.language.kind;
    build.compile_first(versions, |flags, parts| {
        let compiler = compiler.clone().args(flags).arg("-o").arg(&output);
        match kind {
            Kind::Rust => compiler.arg(main),
            Kind::Go => compiler.arg(main).args(parts.iter().filter_map(|part| part.file_name())),
            _ => compiler.arg(main).args(parts).arg("-lm"),
        }
    })?;
    let mut program = Launch::new(output);
    if build.built.has_sanitizers {
        program =
            program.env("ASAN_OPTIONS", ADDRESS_OPTIONS).env("UBSAN_OPTIONS", "print_stacktrace=1");
    }
    Ok(build.executable(program, None))
}

pub fn c_family(build: &mut Build) -> Result<Executable, BuildError> {
    build.write_sources(str::to_owned)?;
    let includes = |names: &str| -> String {
        names.split(' ').map(|name| format!("#include <{name}>\n")).collect()
    };
    build.write("usual_headers.h", &includes(USUAL_HEADERS))?;
    build.write("include/bits/stdc++.h", &(includes(USUAL_HEADERS) + &includes(OTHER_HEADERS)))?;
    let mut compiler = build.compiler()?.args(C_FAMILY_FLAGS.split(' ')).args(C_STACK_FLAGS);
    let folders = build.parts.iter().map(|part| part.file.path.with_file_name(""));
    for folder in folders.chain([build.source_folder()]) {
        compiler = compiler.arg("-iquote").arg(folder);
    }
    if build.built.has_sanitizers {
        compiler = compiler.args(SANITIZER_FLAGS.split(' '));
    }
    let (versions, main) = (build.language.versions, build.file_name.clone());
    let Some(call) = leetcode_call(build) else { return link(build, &compiler, versions, &main) };
    let harness = include_str!("../support/leetcode.cpp").replace("LEETCODE_CALL", &call);
    build.write("leetcode.cpp", &harness)?;
    match link(build, &compiler, LEETCODE_STANDARDS, "leetcode.cpp") {
        // A whole program may use the name for a function of another shape.
        Err(BuildError::Rejected(_)) if build.code.has_main() && build.code.reads_input() => {
            link(build, &compiler, versions, &main)
        }
        result => result,
    }
}

/// The expression that names the function for LeetCode's harness to call.
fn leetcode_call(build: &Build) -> Option<String> {
    let function =
        build.leetcode_function.as_deref().filter(|_| build.language.kind == Kind::Cpp)?;
    let scopes = build.code.scopes_of(&[function, "("]);
    let scope = scopes.iter().find(|scope| scope.last() == Some(&"Solution")).or(scopes.first())?;
    Some(match scope[..] {
        [] => function.into(),
        // Not on the stack, where members would start as garbage.
        _ => format!("(new {}())->{function}", scope.join("::")),
    })
}

pub fn rust(build: &mut Build) -> Result<Executable, BuildError> {
    build.write_sources(str::to_owned)?;
    // It links with the C compiler, where the system has one.
    _ = build.tool(&tools::C);
    let compiler = build.compiler()?.args(RUST_STACK_FLAGS);
    link(build, &compiler, build.language.versions, "Main.rs")
}

pub fn go(build: &mut Build) -> Result<Executable, BuildError> {
    // Any other package builds as a library.
    build.write_sources(|text| match &Code::new(text, Syntax::C).tokens()[..] {
        [(_, "package"), (name, _), ..] => {
            [&text[..name.start], "main", &text[name.end..]].concat()
        }
        _ => text.into(),
    })?;
    build.built.renamed.insert(0, ("./Main.go".into(), "Main.go".into()));
    let mut compiler = build.compiler()?.env("GO111MODULE", "off").env("CGO_ENABLED", "0");
    // Without the user's cache, every build would compile the standard library.
    if let Some(cache) = tools::GO.find()?.answer.get(1).filter(|cache| *cache != "off") {
        _ = fs::create_dir_all(cache);
        build.access.writable.push(cache.into());
        compiler = compiler.env("GOCACHE", cache);
    }
    link(build, &compiler, build.language.versions, "Main.go")
}
