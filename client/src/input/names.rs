//! What a file's name says: whether it is an input, and whose answers it holds.
//!
//! An input and its answers have names of one pattern, `BEFORE word AFTER`, and differ only in the
//! word. Case, and a last `.txt` or `.gz`, do not matter.
//!
//! | Input | Pattern | Answers |
//! |---|---|---|
//! | `1.in`, `1.in.txt`, `1.txt`, `1` | `1.*` | `1.out`, `1.ans.txt`, `1.a` |
//! | `input1.txt` | `*1` | `output1.txt`, `result1.txt` |
//! | `m.in.1` | `m.*.1` | `m.out.1` |

use puzzled_puzzles::internal::decode;
use std::ops::Range;
use std::path::{Path, PathBuf};

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
const ANSWER_WORDS: [&str; 9] =
    ["out", "output", "outputs", "ans", "answer", "answers", "expected", "result", "results"];
/// What stands for the word in a pattern. No name holds it.
const WORD: &str = "/";
/// How far above an input its `in` or `input` folder may be.
const FOLDER_LEVELS: usize = 2;
/// Where cph keeps its problems, under hidden names.
const CPH_FOLDER: &str = ".cph";

/// The file's name in lower case, as the functions here take it.
pub fn of(path: &Path) -> String {
    decode(path.file_name().unwrap_or_default().as_encoded_bytes()).to_ascii_lowercase()
}

pub fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn uncompressed(name: &str) -> &str {
    if matches!(extension(name), "gz" | "zst") { stem(name) } else { name }
}

pub fn is_archive(name: &str) -> bool {
    let known =
        ["zip", "tar", "tgz", "tzst", "txz", "tbz2", "xz", "bz2", "7z", "rar", "egg", "alz"];
    known.contains(&extension(uncompressed(name)))
}

/// Hidden files and folders, and the backups of editors and merge tools.
pub fn is_ignored(name: &str) -> bool {
    let is_backup = |name: &str| ["~", ".bak", ".orig"].iter().any(|end| name.ends_with(end));
    let is_cph = name == CPH_FOLDER || extension(name) == "prob";
    let is_hidden = (name.starts_with(['.', '~']) && name != ".." && !is_cph) || name == "__macosx";
    is_hidden || is_backup(name) || is_backup(stem(name))
}

/// The last whole word for an input or an answer, or else one that starts the name, as in `inputa`.
/// With it, whether it is an answer's.
fn word_in(name: &str) -> Option<(Range<usize>, bool)> {
    let mut end = name.len();
    for word in name.as_bytes().rsplit(|byte| !byte.is_ascii_alphabetic()) {
        let is_among = |words: &[&str]| words.iter().any(|known| known.as_bytes() == word);
        let is_answer = is_among(&ANSWER_WORDS) || (end == name.len() && extension(name) == "a");
        if is_answer || is_among(&INPUT_WORDS) {
            return Some((end - word.len()..end, is_answer));
        }
        end = end.saturating_sub(word.len() + 1);
    }
    let first = ["input", "output"].into_iter().find(|word| name.starts_with(word))?;
    Some((0..first.len(), first == "output"))
}

/// The pattern of a name that has a word for an answer or, if not `of_answer`, for an input.
pub fn pattern(name: &str, of_answer: bool) -> Option<String> {
    let name = uncompressed(name).trim_end_matches(".txt");
    let (place, _) = word_in(name).filter(|&(_, is_answer)| is_answer == of_answer)?;
    Some([&name[..place.start], WORD, &name[place.end..]].concat())
}

/// The pattern that any name has, with the word in place of its extension.
pub fn pattern_by_extension(name: &str) -> String {
    [stem(uncompressed(name)), ".", WORD].concat()
}

/// The folders that hold the answers to those in `folder`, such as `set/out` for `set/in`.
pub fn answer_folders(folder: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for above in folder.ancestors().take(FOLDER_LEVELS) {
        let Some(name) = above.file_name().and_then(|name| name.to_str()) else { break };
        let Some((place, false)) = word_in(&name.to_ascii_lowercase()) else { continue };
        let capitals = name[place.clone()].bytes().take_while(u8::is_ascii_uppercase).count();
        for word in ANSWER_WORDS {
            let (upper, lower) = word.split_at(if capitals > 1 { word.len() } else { capitals });
            let name = [&name[..place.start], &upper.to_uppercase(), lower, &name[place.end..]];
            let mut path = above.with_file_name(name.concat());
            path.extend(folder.strip_prefix(above).into_iter().flatten());
            folders.push(path);
        }
    }
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_pair(input: &str, answer: &str) -> bool {
        let [input, answer] = [input, answer].map(|name| of(Path::new(name)));
        let own = [pattern(&input, false), Some(pattern_by_extension(&input))];
        pattern(&answer, true).is_some_and(|pattern| own.contains(&Some(pattern)))
    }

    #[test]
    fn an_input_and_its_answers_share_a_pattern() {
        for (input, answer) in [
            ("1.in", "1.ans"),
            ("1.in", "1.ans.txt"),
            ("01", "01.a"),
            ("1.txt", "1.ans.txt"),
            ("1.in.txt", "1.out.txt"),
            ("in1.txt", "ans1.txt"),
            ("input1.txt", "result1.txt"),
            ("input1.txt", "input1.out"),
            ("InputA.txt", "OutputA.txt"),
            ("SAMPLE_IN_2.TXT", "SAMPLE_OUT_2.TXT"),
            ("m.in.1", "m.out.1"),
            ("예제in1.txt", "예제out1.txt"),
            ("big.in.gz", "big.out"),
            ("big.in.zst", "big.out.zst"),
        ] {
            assert!(is_pair(input, answer), "{input} {answer}");
        }
        for (input, other) in [
            ("main.txt", "maout.txt"),
            ("1.in", "output1.txt"),
            ("1.in", "11.out"),
            ("input.txt", "output.png"),
            ("way_in.in", "way_out.out"),
        ] {
            assert!(!is_pair(input, other), "{input} {other}");
        }
    }
}
