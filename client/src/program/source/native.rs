//! C, C++, Rust and Go, which compile to an executable.

use super::build::{Build, BuildError, Executable};
use super::tools::Tool;
use crate::program::launch::Launch;
use crate::sys::toolchain::{C_STACK_FLAGS, RUST_STACK_FLAGS};
use std::env::consts::EXE_SUFFIX;

const C_COMPILER: Tool = Tool { variable: Some("CC"), names: &["gcc", "cc", "clang"] };
const CPP_COMPILER: Tool = Tool { variable: Some("CXX"), names: &["g++", "c++", "clang++"] };
const RUST_COMPILER: Tool = Tool { variable: None, names: &["rustc"] };
const GO_COMPILER: Tool = Tool { variable: None, names: &["go"] };

/// C++17 is the judges' usual one. It made `size` and `visit` ambiguous as global names, and C++14
/// removed `gets`.
const CPP_STANDARDS: &[&str] = &["-std=gnu++17", "-std=gnu++14", "-std=gnu++20", "-std=gnu++11"];
/// LeetCode compiles under a recent standard.
const LEETCODE_STANDARDS: &[&str] = &["-std=gnu++2a", "-std=gnu++17", "-std=gnu++14"];

fn output_name() -> String {
    format!("main{EXE_SUFFIX}")
}

fn executable(build: &Build) -> Executable {
    Launch::new(build.file(&output_name())).into()
}

/// Writes the source's copy, and notes whether it has a `main`.
fn prepare(build: &mut Build) -> Result<(), BuildError> {
    build.write(&build.file_name, &build.text)?;
    build.built.lacks_main = !build.code.has_name(&["main"]);
    Ok(())
}

fn compile_c(
    build: &mut Build,
    tool: &Tool,
    standards: &[&str],
    file_name: &str,
) -> Result<Executable, BuildError> {
    let compiler = tool
        .find(&build.path)?
        .args(["-O2", "-w", "-DONLINE_JUDGE", "-DBOJ", "-idirafter", "include", "-iquote"])
        .arg(build.source_folder())
        .args(C_STACK_FLAGS);
    build.compile_first(standards, |standard| {
        compiler.clone().args([standard, file_name, "-o", &output_name(), "-lm"])
    })?;
    Ok(executable(build))
}

pub fn c(build: &mut Build) -> Result<Executable, BuildError> {
    prepare(build)?;
    // Recent compilers take undeclared functions only under the oldest standard.
    compile_c(build, &C_COMPILER, &["-std=gnu11", "-std=gnu2x", "-std=gnu89"], "Main.c")
}

pub fn cpp(build: &mut Build) -> Result<Executable, BuildError> {
    prepare(build)?;
    build.write("include/bits/stdc++.h", include_str!("../support/standard_library.h"))?;
    let Some(call) = leetcode_call(build) else {
        return compile_c(build, &CPP_COMPILER, CPP_STANDARDS, "Main.cpp");
    };
    let has_main = !std::mem::take(&mut build.built.lacks_main);
    let harness = include_str!("../support/leetcode.cpp").replace("LEETCODE_CALL", &call);
    build.write("leetcode.cpp", &harness)?;
    match compile_c(build, &CPP_COMPILER, LEETCODE_STANDARDS, "leetcode.cpp") {
        // A whole program may use the name for a function of another shape.
        Err(BuildError::Rejected(_)) if has_main && build.code.reads_input() => {
            compile_c(build, &CPP_COMPILER, CPP_STANDARDS, "Main.cpp")
        }
        result => result,
    }
}

/// The expression that names the function for LeetCode's harness to call.
fn leetcode_call(build: &Build) -> Option<String> {
    let function = build.leetcode_function.as_deref()?;
    let scopes = build.code.scopes_of(&[function, "("]);
    let scope = scopes.iter().find(|scope| scope.last() == Some(&"Solution")).or(scopes.first())?;
    Some(match scope[..] {
        [] => function.into(),
        // Not on the stack, where members would start as garbage.
        _ => format!("(new {}())->{function}", scope.join("::")),
    })
}

pub fn rust(build: &mut Build) -> Result<Executable, BuildError> {
    prepare(build)?;
    let compiler =
        RUST_COMPILER.find(&build.path)?.args(["-O", "-Awarnings"]).args(RUST_STACK_FLAGS);
    build.compile_first(&["--edition=2021", "--edition=2024", "--edition=2015"], |edition| {
        compiler.clone().args([edition, "Main.rs", "-o", &output_name()])
    })?;
    Ok(executable(build))
}

pub fn go(build: &mut Build) -> Result<Executable, BuildError> {
    // Any other package builds as a library.
    if let [(_, "package"), (name, _), ..] = &build.code.tokens()[..] {
        build.text.replace_range(name.clone(), "main");
    }
    prepare(build)?;
    build.built.lacks_main = build.code.scopes_of(&["func", "main"]).is_empty();
    build.built.renamed.insert(0, ("./Main.go".into(), "Main.go".into()));
    let compiler = GO_COMPILER.find(&build.path)?.env("GO111MODULE", "off");
    build.compile(&compiler.args(["build", "-o", &output_name(), "Main.go"]))?;
    Ok(executable(build))
}
