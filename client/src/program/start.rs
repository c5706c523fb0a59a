//! Tells a program that never started from one that failed. The first says nothing about any board.

use crate::exit::{Fatal, Outcome};
use regex::regex;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;

/// How shells and interpreters say that they cannot find or open a program.
const SIGNS: &str = "No such file|not found|Permission denied|Cannot find module|No module named|\
    Unable to access|cannot open|Could not find or load";

pub fn cannot_spawn(name: &str, error: &io::Error) -> Fatal {
    let hint = match error.kind() {
        ErrorKind::NotFound if Path::new(name).is_file() && !name.contains(['/', '\\']) => {
            &format!("; for the file in this folder, write ./{name}")
        }
        ErrorKind::NotFound if name.contains(' ') => "; give each argument as a word of its own",
        _ => "",
    };
    Fatal::bad(format!("cannot start {name}: {error}{hint}"))
}

/// Fails if a run that ended with this `code` was only a shell or an interpreter that could not
/// find the program.
pub fn check_it_started(arguments: &[OsString], code: Option<i32>, stderr: &str) -> Outcome {
    let is_missing = |word: &str| !Path::new(word).exists();
    // The complaint must be about the command line itself, not about a file that the program wants.
    let names = |line: &str, word: &str| {
        let mut ends = line.split(word).skip(1);
        let is_file = word.len() > 1 && !word.starts_with('-') && is_missing(word);
        is_file && ends.any(|after| !regex!(r"^[[:alnum:].]").is_match(after))
    };
    let is_about_command = |line: &str| {
        // An argument may itself be a command line, as after `sh -c`.
        arguments.iter().map(|word| word.to_string_lossy()).any(|word| {
            let parts = word.split_whitespace().filter(|part| part.contains('.'));
            is_missing(&word) && parts.chain([&*word]).any(|part| names(line, part))
        })
    };
    let complaint = stderr.lines().find(|line| {
        // Python says this only of the script that it was to run.
        code == Some(2) && line.contains(": can't open file ")
            || SIGNS.split('|').any(|sign| line.contains(sign))
                && (matches!(code, Some(126 | 127)) || is_about_command(line))
    });
    complaint.map_or(Ok(()), |line| Err(Fatal::bad(format!("cannot start the program: {line}"))))
}
