//! Tells a program that never started from one that failed. The first says nothing about any board.

use crate::exit::{Fatal, Outcome};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;

/// How shells and interpreters say that they cannot find or open a program.
const SIGNS: [&str; 8] = [
    "No such file",
    "not found",
    "Permission denied",
    "Cannot find module",
    "No module named",
    "Unable to access",
    "cannot open",
    "Could not find or load",
];

pub fn cannot_spawn(name: &str, error: &io::Error) -> Fatal {
    let hint = match error.kind() {
        ErrorKind::NotFound
            if !name.contains(std::path::is_separator) && Path::new(name).is_file() =>
        {
            format!("; for the file in this folder, write ./{name}")
        }
        ErrorKind::NotFound if name.contains(' ') => {
            "; give each argument as a word of its own".into()
        }
        _ => String::new(),
    };
    Fatal::bad(format!("cannot start {name}: {error}{hint}"))
}

/// Fails if a run that ended with this `code` was only a shell or an interpreter that could not
/// find the program.
pub fn check_it_started(arguments: &[OsString], code: Option<i32>, stderr: &str) -> Outcome {
    let arguments: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).collect();
    // An argument may itself be a command line, as after `sh -c`.
    let missing: Vec<&str> = arguments
        .iter()
        .filter(|word| !Path::new(&***word).exists())
        .flat_map(|word| word.split_whitespace().filter(|part| part.contains('.')).chain([&**word]))
        .filter(|word| word.len() > 1 && !word.starts_with('-') && !Path::new(word).exists())
        .collect();
    let is_complaint = |line: &&str| {
        // The complaint must be about the command line itself, not about a file that the program wants.
        let names = |word: &&str| {
            line.match_indices(word).any(|(at, _)| {
                !line[at + word.len()..]
                    .starts_with(|next: char| next.is_alphanumeric() || next == '.')
            })
        };
        // Python says this only of the script that it was to run.
        (code == Some(2) && line.contains(": can't open file "))
            || SIGNS.iter().any(|sign| line.contains(sign))
                && (matches!(code, Some(126 | 127)) || missing.iter().any(names))
    };
    stderr
        .lines()
        .find(is_complaint)
        .map_or(Ok(()), |line| Err(Fatal::bad(format!("cannot start the program: {line}"))))
}
