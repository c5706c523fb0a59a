//! Building and running other people's programs.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod confinement;
mod conventions;
mod grade;
mod languages;
mod reports;
#[cfg(unix)]
mod signals;
mod verdicts;
mod warm;

use crate::support::*;
use std::fs::File;

/// Waits until the process that locked this file has died.
fn wait_for_death(sandbox: &Sandbox, lock: &str) {
    let file = File::open(sandbox.path(lock)).unwrap();
    wait_until("the program is gone", || file.try_lock().is_ok());
}

/// A solution from `tests/programs/sources`.
fn source(name: &str) -> String {
    std::fs::read_to_string(root().join("client/tests/programs/sources").join(name)).unwrap()
}

fn has_python() -> bool {
    has("python3", &["--version"])
}

fn has_java() -> bool {
    has("javac", &["-version"])
}

/// Asking for its version would start a JVM.
fn has_kotlin() -> bool {
    let path = std::env::var_os("PATH").unwrap();
    let is_there = std::env::split_paths(&path).any(|folder| folder.join("kotlinc").exists());
    if !is_there {
        skip("kotlinc");
    }
    is_there
}

fn has_cpp() -> bool {
    has("g++", &["--version"])
}

fn has_node() -> bool {
    has("node", &["--version"])
}

/// The folder of a recent release of a tool, which `.ci/languages` installs.
fn recent(variable: &str) -> Option<String> {
    std::env::var(variable).inspect_err(|_| skip(variable)).ok()
}

/// Runs `puzzle` with one more variable.
fn run_with(sandbox: &Sandbox, (name, value): (&str, &str), arguments: &str) -> Ran {
    let mut command = sandbox.command(binaries().join("puzzle"));
    Ran::of(command.env(name, value).args(shlex::split(arguments).unwrap()).spawn().unwrap())
}
