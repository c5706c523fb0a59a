//! The judges and puzzles that a path names, as in `boj15653/` or `13460. 구슬 탈출 2/`.

use super::file::Input;
use puzzled_puzzles::Judge;
use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Component, Path};
use std::sync::LazyLock;

/// How many hexadecimal digits make a hash, whose digits name nothing.
const HASH_DIGITS: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Hint {
    pub judge: Judge,
    /// Whether only the puzzle is named. `judge` is then its default.
    pub is_puzzle_only: bool,
    /// How many folders up the name is: 0 for the file's own.
    pub level: usize,
    pub name: String,
}

/// What an input's path says, the nearest name first.
#[derive(Clone, Default)]
pub struct Hints {
    pub(super) list: Vec<Hint>,
    /// Whether `generate` or `stress` named the file.
    pub(super) is_generated: bool,
    /// The judge in such a name, if it has one for certain.
    pub(super) generated_for: Option<Judge>,
}

/// The puzzles' names, and the other words and numbers of the judges' names, such as `leetcode`.
static KEYWORDS: LazyLock<Vec<(&str, Judge, bool)>> = LazyLock::new(|| {
    let mut keywords = Vec::new();
    for judge in Judge::all() {
        let words = judge.name().split('-').filter(|&word| word != judge.puzzle());
        keywords.extend(words.map(|word| (word, judge, false)));
        keywords
            .extend((judge.puzzle().parse() == Ok(judge)).then(|| (judge.puzzle(), judge, true)));
    }
    keywords
});

impl Hints {
    /// If the judge `is_named`, only a generated name counts.
    pub fn of(input: &Input, is_named: bool) -> Self {
        let Some((folder, name)) =
            input.path().and_then(|path| path.parent().zip(path.file_name()))
        else {
            return Self::default();
        };
        let name = name.to_string_lossy();
        let is_hash = |word: &str| {
            word.len() >= HASH_DIGITS && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let before_hash = name.split(['-', '_', '.']).find(|word| is_hash(word));
        let before_hash = before_hash.and_then(|hash| name.split(hash).next());
        let own = before_hash.unwrap_or(&name).trim_end_matches('-');
        // `generate` writes JUDGE-INDEX-HASH. Before a hash, a number alone may be either.
        let generated_for = before_hash.and_then(|_| own.rsplit_once('-')?.0.parse::<Judge>().ok());
        let is_generated = before_hash.is_some();
        if is_named {
            return Self { list: Vec::new(), is_generated, generated_for };
        }
        let mut list = named_in(generated_for.map_or(own, |judge| judge.name()), &name, 0);
        // A lone number that the folder's files could count up to is a running number.
        let mut numbers = words(own).filter_map(|word| word.parse::<usize>().ok());
        if let (Some(number), None) = (numbers.next(), numbers.next())
            && number <= input.neighbours
        {
            list.retain(|hint| !hint.judge.name().ends_with(&number.to_string()));
        }
        list.extend(of_folder(folder));
        Self { list, is_generated, generated_for }
    }

    /// These, and what a record's `puzzle` or `url` says.
    pub fn with_origin(&self, origin: &str) -> Self {
        Self { list: [named_in(origin, origin, 0), self.list.clone()].concat(), ..*self }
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
fn named_in(text: &str, name: &str, level: usize) -> Vec<Hint> {
    let mut hints = Vec::new();
    let mut previous = "";
    for word in words(text) {
        let is_joinable = !previous.is_empty() && word.starts_with(char::is_alphabetic);
        for &(keyword, judge, is_puzzle_only) in KEYWORDS.iter() {
            let is_joined = |(start, end): (&str, &str)| {
                start.eq_ignore_ascii_case(previous) && end.eq_ignore_ascii_case(word)
            };
            if keyword.eq_ignore_ascii_case(word)
                || (is_joinable && keyword.split_at_checked(previous.len()).is_some_and(is_joined))
            {
                hints.push(Hint { judge, is_puzzle_only, level, name: name.into() });
            }
        }
        previous = word;
    }
    hints
}

/// The hints of a folder and of those above it, the current one included.
fn of_folder(folder: &Path) -> Vec<Hint> {
    thread_local! {
        /// Most files are in the same folder as the one before.
        #[allow(clippy::missing_const_for_thread_local, reason = "misfires on GNU Windows")]
        static LAST: RefCell<Option<(OsString, Vec<Hint>)>> = const { RefCell::new(None) };
    }
    let find = || {
        let whole = std::env::current_dir().unwrap_or_default().join(folder);
        let mut names = Vec::new();
        for component in whole.components() {
            match component {
                Component::Normal(name) => names.push(name.to_string_lossy()),
                Component::ParentDir => _ = names.pop(),
                _ => {}
            }
        }
        (1..)
            .zip(names.iter().rev())
            .flat_map(|(level, name)| named_in(name, name, level))
            .collect()
    };
    LAST.with_borrow_mut(|last| {
        last.take_if(|(own, _)| own != folder.as_os_str());
        last.get_or_insert_with(|| (folder.into(), find())).1.clone()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named_by(name: &str, neighbours: usize) -> Vec<&'static str> {
        let hints = Hints::of(&Input { neighbours, ..Input::at(name.into()) }, false).list;
        let own = hints.iter().filter(|hint| hint.level == 0);
        own.map(|hint| if hint.is_puzzle_only { hint.judge.puzzle() } else { hint.judge.name() })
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
