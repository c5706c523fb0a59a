//! The judges and puzzles that a path names, as in `boj15653/` or `13460. 구슬 탈출 2/`.

use puzzled_puzzles::Judge;
use std::path::Path;
use std::sync::LazyLock;

/// How many hexadecimal digits make a hash, whose digits name nothing.
const HASH_DIGITS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Hint {
    pub judge: Judge,
    /// Whether only the puzzle is named. `judge` is then its default.
    pub is_puzzle_only: bool,
    /// How many folders up the name is: 0 for the file's own.
    pub level: usize,
}

/// What an input's path says, the nearest name first.
#[derive(Default)]
pub struct Hints {
    pub(super) list: Vec<Hint>,
    /// The judge in a name that `generate` gave.
    pub(super) generated_for: Option<Judge>,
    /// Whether `generate` or `stress` named the file, but no judge is in the name for certain.
    pub(super) is_doubtful: bool,
}

/// The puzzles' names, and the other words and numbers of the judges' names, such as `leetcode`.
static KEYWORDS: LazyLock<Vec<(&str, Judge)>> = LazyLock::new(|| {
    let keywords = |judge: Judge| {
        let own = judge.name().split('-').filter(move |&word| word != judge.puzzle());
        own.chain(judge.is_default().then(|| judge.puzzle())).map(move |word| (word, judge))
    };
    Judge::all().flat_map(keywords).collect()
});

impl Hints {
    /// Those of a file's `name`, in a folder with so many `files` and these hints.
    pub(super) fn of(name: &str, files: usize, of_folder: &[Hint]) -> Self {
        let is_hash = |word: &&str| {
            word.len() >= HASH_DIGITS && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let hash = name.split(['-', '_', '.']).find(is_hash);
        let own = hash.and_then(|hash| name.split(hash).next()).unwrap_or(name);
        // `generate` writes JUDGE-INDEX-HASH. Before a hash, a number alone may be either.
        let before_index = hash.and_then(|_| own.trim_end_matches('-').rsplit_once('-'));
        let generated_for = before_index.and_then(|(judge, _)| judge.parse::<Judge>().ok());
        let mut list = named_in(generated_for.map_or(own, |judge| judge.name()), 0);
        // A lone number that the folder's files could count up to is a running number.
        let mut numbers = words(own).filter_map(|word| word.parse::<usize>().ok());
        if let (Some(number), None) = (numbers.next().filter(|&it| it <= files), numbers.next()) {
            list.retain(|it| it.is_puzzle_only || !it.judge.name().ends_with(&number.to_string()));
        }
        list.extend(of_folder);
        Self { list, generated_for, is_doubtful: hash.is_some() && generated_for.is_none() }
    }

    /// These, and what a record's `puzzle` or `url` says.
    pub fn with_origin(&self, origin: &str) -> Self {
        Self { list: [&named_in(origin, 0)[..], &self.list].concat(), ..*self }
    }
}

/// Runs of digits, and runs of letters, which a capital after a small letter ends.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_same_word = |first: &u8, second: &u8| {
        (first.is_ascii_digit() && second.is_ascii_digit())
            || (first.is_ascii_alphabetic() && second.is_ascii_lowercase())
            || (first.is_ascii_uppercase() && second.is_ascii_uppercase())
    };
    let runs = text.as_bytes().chunk_by(is_same_word).filter(|run| run[0].is_ascii_alphanumeric());
    runs.filter_map(|run| str::from_utf8(run).ok())
}

/// What the whole words of `text` name. Two words may make one, as in `Jump_Game`.
fn named_in(text: &str, level: usize) -> Vec<Hint> {
    let (mut hints, mut joined) = (Vec::new(), String::new());
    for word in words(text) {
        joined.push_str(if word.starts_with(char::is_alphabetic) { word } else { " " });
        for &(keyword, judge) in KEYWORDS.iter() {
            if keyword.eq_ignore_ascii_case(word) || keyword.eq_ignore_ascii_case(&joined) {
                hints.push(Hint { judge, is_puzzle_only: keyword == judge.puzzle(), level });
            }
        }
        word.clone_into(&mut joined);
    }
    hints
}

/// The hints of a folder and of those above it, the current one included.
pub(super) fn of_folder(folder: &Path) -> Vec<Hint> {
    let whole = path_clean::clean(std::env::current_dir().unwrap_or_default().join(folder));
    let names = whole.iter().rev().zip(1..);
    names.flat_map(|(name, level)| named_in(&name.to_string_lossy(), level)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named_by(name: &str, neighbours: usize) -> Vec<&'static str> {
        Hints::of(name, neighbours, &[])
            .list
            .iter()
            .map(|hint| if hint.is_puzzle_only { hint.judge.puzzle() } else { hint.judge.name() })
            .collect()
    }

    #[test]
    fn a_judge_is_named_by_a_whole_number_or_a_whole_word() {
        for (name, judge) in [
            ("boj15653", "15653"),
            ("13460. 구슬 탈출 2", "13460"),
            ("Jump_Game", "jumpgame"),
            ("HackerRank", "hackerrank-snakes"),
            ("SnakesAndLadders.txt", "snakes"),
            ("13459-0a15653fe4b7c9d2.in", "13459"),
            ("15653-13459-0a15653fe4b7c9d2.in", "15653"),
        ] {
            assert_eq!(named_by(name, 1), [judge], "{name}");
        }
        for name in
            ["115653", "16000.in", "common-keys", "monkeys", "16-00", "0001-0a15653fe4b7c9d2"]
        {
            assert_eq!(named_by(name, 1), [""; 0], "{name}");
        }
    }

    #[test]
    fn a_running_number_names_no_judge() {
        assert_eq!(named_by("13459-0a15653fe4b7c9d2.in", 28_000), [""; 0]);
        assert_eq!(named_by("case15653.in", 28_000), [""; 0]);
        assert_eq!(named_by("15653-0007-0a15653fe4b7c9d2.in", 28_000), ["15653"]);
    }
}
