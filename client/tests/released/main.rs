//! What earlier releases printed and stored, which every later one must print and open.
//!
//! `transcripts/` holds commands with their recorded output, and `files/` what they read.
//! When a wrong result is corrected, put `[..]` in its place and say why in the commit.

mod transcript;

use puzzled_puzzles::{Batch, Item, Judge, Reader};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, iter};
use transcript::Outcome;

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn lines(bytes: Vec<u8>) -> Vec<String> {
    String::from_utf8(bytes).unwrap().split_terminator('\n').map(String::from).collect()
}

fn run(command: &str, sandbox: &Path) -> Outcome {
    if let Some(file) = command.strip_prefix("cat ") {
        let stdout = lines(fs::read(sandbox.join(file)).unwrap_or_default());
        return Outcome { stdout, ..Outcome::default() };
    }
    let (command, stdin) = match command.split_once(" < ") {
        Some((command, file)) => (command, File::open(sandbox.join(file)).unwrap().into()),
        None => (command, Stdio::null()),
    };
    let binaries = Path::new(env!("CARGO_BIN_EXE_puzzle")).parent().unwrap().to_owned();
    // Some commands give `puzzle` itself as the program to test, by its bare name.
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths(iter::once(binaries.clone()).chain(env::split_paths(&path)));
    let output = Command::new(binaries.join("puzzle"))
        .args(command.strip_prefix("puzzle ").unwrap().split(' '))
        .current_dir(sandbox)
        .env("PATH", path.unwrap())
        .env_remove("PUZZLE_SERVER")
        .env_remove("PUZZLE_TOKEN")
        .env_remove("CLICOLOR_FORCE")
        .stdin(stdin)
        .output()
        .unwrap();
    let code = output.status.code().expect("no signal ends the command");
    Outcome { stdout: lines(output.stdout), stderr: lines(output.stderr), code }
}

/// Runs a transcript's commands in order, in one copy of `files/`.
fn replay(name: &str) {
    let sandbox = tempfile::tempdir().unwrap();
    copy_folder(&folder("files"), sandbox.path());
    let entries = transcript::parse(&fs::read_to_string(folder("transcripts").join(name)).unwrap());
    assert!(!entries.is_empty());
    let mut differences = String::new();
    for transcript::Entry { line, command, recorded } in entries {
        let outcome = run(&command, sandbox.path());
        if !outcome.agrees_with(&recorded) {
            differences +=
                &format!("\n{name}:{line}: $ {command}\nreleased:\n{recorded}now:\n{outcome}");
        }
    }
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn solve() {
    replay("solve.txt");
}

#[test]
fn bad_input() {
    replay("bad-input.txt");
}

#[test]
fn check() {
    replay("check.txt");
}

#[test]
fn show() {
    replay("show.txt");
}

#[test]
fn test() {
    replay("test.txt");
}

#[test]
fn stress() {
    replay("stress.txt");
}

#[test]
fn generate() {
    replay("generate.txt");
}

#[test]
fn stored_sets_and_counterexamples_open() {
    replay("stored.txt");
    replay("stored-2.txt");
}

#[test]
fn stored_packs_hold_the_boards_that_they_were_made_from() {
    for (name, judge) in [
        ("jelly", "jelly"),
        ("jelly-wide", "jelly"),
        ("monkey", "monkey"),
        ("snakes", "snakes"),
        ("leetcode-large", "leetcode-909"),
        ("marbles", "marbles"),
        ("marbles-wide", "marbles"),
    ] {
        let judge: Judge = judge.parse().unwrap();
        let text = fs::read(folder("files/boards").join(name).with_extension("in")).unwrap();
        let boards: Vec<_> = Reader::new(judge, &text[..])
            .flat_map(|item| match item {
                Item::Boards(batch) => batch.instances().collect::<Vec<_>>(),
                other => panic!("{name}: {other:?}"),
            })
            .collect();
        let pack = fs::read(folder("files/stored/packs").join(name).with_extension("pack"));
        let batch = Batch::unpack(judge, &pack.unwrap(), boards.len()).unwrap();
        assert_eq!(batch.instances().collect::<Vec<_>>(), boards, "{name}");
    }
}
