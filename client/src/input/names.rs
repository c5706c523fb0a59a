//! What a file's name says: whether it is an input, and where its answers may be.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};

const COMPRESSED: [&str; 2] = ["gz", "zst"];
const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
const ANSWER_WORDS: [&str; 7] =
    ["out", "output", "outputs", "ans", "answer", "answers", "expected"];
/// How far above an input its `in` or `input` folder may be.
const FOLDER_LEVELS: usize = 2;

/// How sure we are that a file is an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The user named it, or its name leaves no doubt.
    Input,
    /// Text that a walk found. It may be prose, such as a licence.
    Text,
    /// JSON that a walk found. It may be configuration.
    Json,
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

pub fn is_compressed(path: &Path) -> bool {
    has_extension(path, &COMPRESSED)
}

/// The path without its `.gz` or `.zst`.
pub fn uncompressed(path: &Path) -> PathBuf {
    if is_compressed(path) { path.with_extension("") } else { path.into() }
}

/// What a walk makes of a file by its name alone.
pub fn kind_of(path: &Path) -> Option<Kind> {
    let is_number = |name: &OsStr| name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
    if has_extension(path, &["in"]) {
        Some(Kind::Input)
    } else if has_extension(path, &["txt"]) || path.file_name().is_some_and(is_number) {
        Some(Kind::Text)
    } else if has_extension(path, &["json", "jsonl", "ndjson", "prob"]) {
        Some(Kind::Json)
    } else if is_compressed(path) {
        kind_of(&uncompressed(path))
    } else {
        None
    }
}

pub fn has_answer_extension(path: &Path) -> bool {
    has_extension(&uncompressed(path), &["out", "ans", "a"])
}

/// Hidden files and folders, and the backups of editors and merge tools.
pub fn is_ignored(name: &str) -> bool {
    let ends_with = |text: &str, end: &str| {
        let start = text.len().checked_sub(end.len());
        start.is_some_and(|start| text.as_bytes()[start..].eq_ignore_ascii_case(end.as_bytes()))
    };
    let is_backup = |text: &str| ["~", ".bak", ".orig"].iter().any(|end| ends_with(text, end));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    name != ".." && (name.starts_with(['.', '~']) || is_backup(name) || is_backup(stem))
}

/// Whether this is a `.txt` file whose name starts with `prefix`, in any case.
pub fn is_text_named(path: &Path, prefix: &str) -> bool {
    let start = path.file_name().and_then(|name| name.as_encoded_bytes().get(..prefix.len()));
    has_extension(path, &["txt"])
        && start.is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// Where the answers to `input` may be, the preferred place first.
pub fn answer_paths(input: &Path) -> Vec<PathBuf> {
    let plain = uncompressed(input);
    let names = answer_names(&plain);
    let mut paths: Vec<PathBuf> = names.iter().map(|name| plain.with_file_name(name)).collect();
    for folder in answer_folders(&plain) {
        paths.extend(names.iter().map(|name| folder.join(name)));
        if !has_extension(&plain, &["in"]) {
            paths.extend(plain.file_name().map(|name| folder.join(name)));
        }
    }
    if let Some(suffix) = input.extension().filter(|_| is_compressed(input)) {
        let compressed = |path: &PathBuf| {
            let mut name = path.clone().into_os_string();
            name.extend([OsStr::new("."), suffix]);
            PathBuf::from(name)
        };
        paths.extend(paths.iter().map(compressed).collect::<Vec<_>>());
    }
    paths.retain(|path| path != input);
    paths
}

/// The names that an answer file beside `input` may have.
fn answer_names(input: &Path) -> Vec<PathBuf> {
    let Some(name) = input.file_name().map(Path::new) else { return Vec::new() };
    let mut names: Vec<PathBuf> =
        ["out", "ans", "OUT", "ANS"].iter().map(|end| name.with_extension(end)).collect();
    if name.extension().is_none() {
        names.push(name.with_extension("a"));
    }
    if has_extension(name, &["txt"]) {
        names.extend(["out.txt", "ans.txt"].iter().map(|end| name.with_extension(end)));
    }
    if !has_extension(name, &["in"]) {
        names.extend(with_answer_words(&name.to_string_lossy()).map(PathBuf::from));
    }
    names
}

/// The folders that correspond to the input's own, such as `set/out` to `set/in`.
fn answer_folders(input: &Path) -> Vec<PathBuf> {
    let Some(parent) = input.parent() else { return Vec::new() };
    let mut folders = Vec::new();
    for folder in parent.ancestors().take(FOLDER_LEVELS) {
        let Some(name) = folder.file_name().and_then(OsStr::to_str) else { break };
        let below = parent.strip_prefix(folder).unwrap_or(Path::new(""));
        folders.extend(with_answer_words(name).map(|name| folder.with_file_name(name).join(below)));
    }
    folders
}

/// `name` with its word for an input replaced by each word for an answer, in the same case.
fn with_answer_words(name: &str) -> impl Iterator<Item = String> {
    input_word_in(name).into_iter().flat_map(move |place| {
        let old = &name[place.clone()];
        ANSWER_WORDS.iter().map(move |word| {
            let capitals = old.bytes().take_while(u8::is_ascii_uppercase).count();
            let (upper, lower) = word.split_at(if capitals > 1 { word.len() } else { capitals });
            let upper = upper.to_ascii_uppercase();
            format!("{}{upper}{lower}{}", &name[..place.start], &name[place.end..])
        })
    })
}

/// The last whole word such as `in` or `input`, or else `input` as a prefix, as in `inputA.txt`.
fn input_word_in(name: &str) -> Option<Range<usize>> {
    let mut found = None;
    let mut start = 0;
    for word in name.as_bytes().split(|byte| !byte.is_ascii_alphabetic()) {
        if INPUT_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes())) {
            found = Some(start..start + word.len());
        }
        start += word.len() + 1;
    }
    let prefix = 0.."input".len();
    let has_prefix = name.get(prefix.clone()).is_some_and(|own| own.eq_ignore_ascii_case("input"));
    found.or(has_prefix.then_some(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_pairs_an_input_with_its_answers() {
        for (input, answer) in [
            ("a/1.in", "a/1.ans"),
            ("tests/01", "tests/01.a"),
            ("1.txt", "1.ans.txt"),
            ("in1.txt", "ans1.txt"),
            ("InputA.txt", "OutputA.txt"),
            ("SAMPLE_IN_2.TXT", "SAMPLE_OUT_2.TXT"),
            ("s/input/input00.txt", "s/output/output00.txt"),
            ("s/in/1.txt", "s/out/1.txt"),
            ("s/in/easy/1.in", "s/out/easy/1.out"),
            ("예제in1.txt", "예제out1.txt"),
            ("big.in.gz", "big.out"),
            ("big.in.zst", "big.out.zst"),
        ] {
            let paths = answer_paths(Path::new(input));
            assert!(paths.contains(&answer.into()), "{input}: {paths:?}");
        }
        assert!(!answer_paths(Path::new("main.txt")).contains(&"maout.txt".into()));
    }
}
