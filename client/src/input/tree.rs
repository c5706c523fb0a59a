//! Picks the inputs from the files of a folder or an archive, so that both give the same.

use super::names::{self, Kind};
use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The inputs among some files.
pub struct Selection {
    /// Each input's position among the files, in natural order.
    pub inputs: Vec<(usize, Kind)>,
    /// The files that are neither inputs nor answers.
    pub skipped: u64,
}

/// `files` holds nothing from inside a hidden folder.
pub fn select(files: &[&Path]) -> Selection {
    let is_ignored = |path: &Path| {
        path.file_name().is_some_and(|name| names::is_ignored(&name.to_string_lossy()))
    };
    let mut kinds: Vec<Option<Kind>> =
        files.iter().map(|path| names::kind_of(path).filter(|_| !is_ignored(path))).collect();
    let mut is_answer = vec![false; files.len()];
    // Most sets are of `.in` and `.out` alone, and need no pairing to tell them apart.
    let is_plain = |path: &&Path| names::has_extension(path, &["in", "out", "ans"]);
    if !files.iter().all(is_plain) {
        settle_doubtful(files, &mut kinds, &mut is_answer);
    }
    let is_skipped = |&at: &usize| {
        kinds[at].is_none()
            && !is_answer[at]
            && (is_ignored(files[at]) || !names::has_answer_extension(files[at]))
    };
    let skipped = (0..files.len()).filter(is_skipped).count() as u64;
    let mut inputs: Vec<_> = (0..files.len())
        .filter_map(|at| Some((kinds[at]?, at)))
        .map(|(kind, at)| (files[at].to_string_lossy(), at, kind))
        .collect();
    inputs.sort_by(|(first, ..), (second, ..)| natural_order(first, second));
    Selection { inputs: inputs.into_iter().map(|(_, at, kind)| (at, kind)).collect(), skipped }
}

/// Decides about the files whose role depends on what is beside them.
fn settle_doubtful(files: &[&Path], kinds: &mut [Option<Kind>], is_answer: &mut [bool]) {
    let present: HashSet<&Path> = files.iter().copied().collect();
    let mut answers: HashSet<PathBuf> = HashSet::new();
    for (path, kind) in files.iter().zip(kinds.iter_mut()) {
        let is_hidden = path.file_name().is_none_or(|name| name.as_encoded_bytes()[0] == b'.');
        if path.extension().is_none() && !is_hidden && present.contains(&*path.with_extension("a"))
        {
            *kind = Some(Kind::Input);
        }
        if names::is_compressed(path) && present.contains(&*names::uncompressed(path)) {
            *kind = None;
        }
        if kind.is_some() && !names::has_extension(path, &["in"]) {
            let paths = names::answer_paths(path).into_iter();
            let before = answers.len();
            answers.extend(paths.filter(|path| present.contains(&**path)));
            if answers.len() > before && *kind == Some(Kind::Text) {
                *kind = Some(Kind::Input);
            }
        }
    }
    let folders_of = |is_wanted: &dyn Fn(usize) -> bool| -> HashSet<&Path> {
        (0..files.len()).filter(|&at| is_wanted(at)).filter_map(|at| files[at].parent()).collect()
    };
    let with_input_texts = folders_of(&|at| names::is_text_named(files[at], "input"));
    let with_boards = folders_of(&|at| kinds[at] == Some(Kind::Input));
    for (at, path) in files.iter().enumerate() {
        let is_in =
            |folders: &HashSet<&Path>| path.parent().is_some_and(|own| folders.contains(own));
        is_answer[at] = answers.contains(*path)
            || (names::is_text_named(path, "output") && is_in(&with_input_texts));
        // JSON beside ordinary inputs is most often a list of the same boards, or a report on them.
        if is_answer[at] || (kinds[at] == Some(Kind::Json) && is_in(&with_boards)) {
            kinds[at] = None;
        }
    }
}

/// Compares paths folder by folder, ignoring case, with 2 before 10.
pub fn natural_order(first: &str, second: &str) -> Ordering {
    let shared = first.bytes().zip(second.bytes()).take_while(|(a, b)| a == b).count();
    let is_separator = |&byte: &u8| std::path::is_separator(byte.into());
    let start = first.as_bytes()[..shared].iter().rposition(is_separator).map_or(0, |at| at + 1);
    let [first, second] = [first, second].map(|path| {
        let rest = &path[start..];
        &rest[..rest.as_bytes().iter().position(is_separator).unwrap_or(rest.len())]
    });
    compare_names(first, second).then(first.cmp(second))
}

fn compare_names(first: &str, second: &str) -> Ordering {
    if !(first.is_ascii() && second.is_ascii()) {
        return natord::compare_ignore_case(first, second);
    }
    // The same order, without Unicode's case tables, which are slow for a folder of many files.
    let [first, second] =
        [first, second].map(|name| name.bytes().map(|byte| char::from(byte.to_ascii_lowercase())));
    let digit = |symbol: &char| symbol.to_digit(10).map(|digit| digit as isize);
    natord::compare_iter(first, second, |symbol| symbol.is_whitespace(), char::cmp, digit)
}
