//! C, C++, Rust and Go, which compile to an executable.

use super::build::Build;
use super::languages::Kind;
use super::tools;
use crate::exit::{Exit, Fatal, Outcome};
use crate::program::launch::Launch;
use crate::sys::toolchain::{C_STACK_FLAGS, RUST_STACK_FLAGS};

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

fn link(build: &mut Build, compiler: &Launch, versions: &[&'static str]) -> Outcome<Launch> {
    // Windows needs the extension, and it does no harm elsewhere.
    let output = build.file("main.exe");
    build.compile_first(&compiler.clone().arg("-o").arg(&output), versions)?;
    let program = Launch::new(output).env("ASAN_OPTIONS", ADDRESS_OPTIONS);
    Ok(program.env("UBSAN_OPTIONS", "print_stacktrace=1"))
}

pub fn c_family(build: &mut Build) -> Outcome<Launch> {
    let (main, code) = (build.write_sources()?, build.files[0].code());
    let includes = |names: &str| -> String {
        names.split(' ').map(|name| format!("#include <{name}>\n")).collect()
    };
    build.write("usual_headers.h", &includes(USUAL_HEADERS))?;
    build.write("include/bits/stdc++.h", &(includes(USUAL_HEADERS) + &includes(OTHER_HEADERS)))?;
    let sanitizers = if build.settings.has_sanitizers { SANITIZER_FLAGS } else { "" };
    let mut compiler =
        build.compiler()?.flags(C_FAMILY_FLAGS).flags(sanitizers).args(C_STACK_FLAGS);
    // Only a trusted source can read the user's own folder.
    let original = std::path::absolute(&build.source.path).unwrap_or_default();
    for path in build.files.iter().map(|file| &file.path).chain([&original]) {
        compiler = compiler.arg("-iquote").arg(path.with_file_name(""));
    }
    if let Some(function) = &build.leetcode_function
        && build.source.language.kind == Kind::Cpp
        && let scopes = code.scopes_of(&[function, "("])
        && let Some(scope) = scopes.iter().min_by_key(|scope| scope.last() != Some(&"Solution"))
    {
        // Not on the stack, where members would start as garbage.
        let method = format!("(new {}())->{function}", scope.join("::"));
        let call = if scope.is_empty() { function } else { &method };
        let harness = include_str!("../support/leetcode.cpp").replace("LEETCODE_CALL", call);
        build.files[0].path = build.write("leetcode.cpp", &harness)?;
        match link(build, &compiler, LEETCODE_STANDARDS) {
            // A whole program may use the name for a function of another shape.
            Err(Fatal::Error(Exit::Verdict, _)) if code.has_name("main") && code.reads_input() => {}
            result => return result,
        }
        build.files[0].path = main;
    }
    link(build, &compiler, build.source.language.versions)
}

pub fn rust(build: &mut Build) -> Outcome<Launch> {
    build.write_sources()?;
    // It finds its modules itself, and links with the C compiler where the system has one.
    build.files.truncate(1);
    _ = build.tool(&tools::C);
    let compiler = build.compiler()?.args(RUST_STACK_FLAGS);
    link(build, &compiler, build.source.language.versions)
}

pub fn go(build: &mut Build) -> Outcome<Launch> {
    // Any other package builds as a library.
    for file in &mut build.files {
        file.code().package().into_iter().for_each(|name| file.text.replace_range(name, "main"));
    }
    build.built.renamed.push(("./Main.go".into(), "Main.go".into()));
    build.write_sources()?;
    let mut compiler = build.compiler()?.env("GO111MODULE", "off").env("CGO_ENABLED", "0");
    // Without the user's cache, every build would compile the standard library.
    if let Some(cache) = tools::GO.find()?.answer.get(1).filter(|cache| *cache != "off") {
        _ = std::fs::create_dir_all(cache);
        build.access.writable.push(cache.into());
        compiler = compiler.env("GOCACHE", cache);
    }
    link(build, &compiler, build.source.language.versions)
}
