//! The judges and puzzles that a path names, as in `boj15653/` or `13460. 구슬 탈출 2/`.

use puzzled_puzzles::Judge;
use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hint {
    pub judge: Judge,
    /// Whether only the puzzle is named. `judge` is then its default.
    pub is_puzzle_only: bool,
}

const SHORTEST_KEYWORD: usize = 3;

/// The words and numbers of the judges' names, such as `leetcode` and `909`, then the puzzles' names.
static KEYWORDS: LazyLock<Vec<(&str, Hint)>> = LazyLock::new(|| {
    let mut keywords = Vec::new();
    for judge in Judge::all() {
        let words = judge.name().split('-').filter(|&word| word != judge.puzzle());
        keywords.extend(words.map(|word| (word, Hint { judge, is_puzzle_only: false })));
    }
    for judge in Judge::all().filter(|judge| judge.puzzle().parse() == Ok(*judge)) {
        keywords.push((judge.puzzle(), Hint { judge, is_puzzle_only: true }));
    }
    keywords
});

/// Adds what one name says.
pub fn add_hints(name: &str, hints: &mut Vec<Hint>) {
    if is_generated(name) {
        return;
    }
    let numbers = name.as_bytes().split(|byte| !byte.is_ascii_digit());
    let numbers = numbers.filter(|number| number.len() >= SHORTEST_KEYWORD);
    for number in numbers {
        let named = KEYWORDS.iter().filter(|(keyword, _)| keyword.as_bytes() == number);
        hints.extend(named.map(|&(_, hint)| hint));
    }
    // Without what stands between them, so that `Jump_Game` is `jumpgame`.
    let letters = || name.chars().filter(char::is_ascii_alphabetic);
    if letters().count() >= SHORTEST_KEYWORD {
        let letters: String = letters().map(|letter| letter.to_ascii_lowercase()).collect();
        let named = KEYWORDS.iter().filter(|(keyword, _)| letters.contains(keyword));
        hints.extend(named.map(|&(_, hint)| hint));
    }
}

/// Whether the name holds a hash, as those of `generate -d` do. Its digits name no judge, and
/// neither does the running number beside it.
fn is_generated(name: &str) -> bool {
    name.as_bytes().split(|byte| !byte.is_ascii_hexdigit()).any(|digits| digits.len() >= 16)
}

/// The hints of a path, strongest first: its folders from the nearest up, then its file name.
pub fn of_path(path: Option<&Path>) -> Vec<Hint> {
    thread_local! {
        /// Most files are in the same folder as the one before.
        #[allow(clippy::missing_const_for_thread_local, reason = "misfires on GNU Windows")]
        static LAST_FOLDER: RefCell<Option<(PathBuf, Vec<Hint>)>> = const { RefCell::new(None) };
    }
    let Some((folder, name)) = path.and_then(|path| path.parent().zip(path.file_name())) else {
        return Vec::new();
    };
    let mut hints = LAST_FOLDER.with_borrow_mut(|last| {
        last.take_if(|(own, _)| own.as_os_str() != folder.as_os_str());
        last.get_or_insert_with(|| (folder.into(), of_folder(folder))).1.clone()
    });
    add_hints(&name.to_string_lossy(), &mut hints);
    hints
}

fn of_folder(folder: &Path) -> Vec<Hint> {
    let whole = std::env::current_dir().unwrap_or_default().join(folder);
    let mut names = Vec::new();
    for component in whole.components() {
        match component {
            Component::Normal(name) => names.push(name),
            Component::ParentDir => _ = names.pop(),
            _ => {}
        }
    }
    let mut hints = Vec::new();
    for name in names.into_iter().rev() {
        add_hints(&name.to_string_lossy(), &mut hints);
    }
    hints
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judges_in(name: &str) -> Vec<&'static str> {
        let mut hints = Vec::new();
        add_hints(name, &mut hints);
        hints.iter().filter(|hint| !hint.is_puzzle_only).map(|hint| hint.judge.name()).collect()
    }

    #[test]
    fn a_judge_is_named_by_a_whole_number_or_a_word() {
        assert_eq!(judges_in("boj15653"), ["15653"]);
        assert_eq!(judges_in("13460. 구슬 탈출 2"), ["13460"]);
        assert_eq!(judges_in("Jump_Game"), ["jumpgame"]);
        assert_eq!(judges_in("HackerRank"), ["hackerrank-snakes"]);
        for name in ["115653", "16000.in", "snakes", "13459-0a15653fe4b7c9d2.in"] {
            assert_eq!(judges_in(name), [""; 0], "{name}");
        }
    }
}
