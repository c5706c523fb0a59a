//! Decides an input's judge. The first of these that tells it wins: the command line, a layout or a
//! wording that only one judge has, the path, and the default of the puzzle that the text reads as.

use super::hints::{Hint, Hints};
use super::opened::Opened;
use puzzled_puzzles::internal::looks_like_data;
use puzzled_puzzles::{Item, Judge, Reader};
use std::borrow::Cow;
use std::sync::LazyLock;

/// What the command line names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Nothing,
    /// A puzzle's bare name, which stands for this judge.
    Puzzle(Judge),
    Judge(Judge),
}

impl From<Judge> for Named {
    fn from(judge: Judge) -> Self {
        Self::Judge(judge)
    }
}

impl Named {
    pub fn judge(self) -> Option<Judge> {
        match self {
            Self::Nothing => None,
            Self::Puzzle(judge) | Self::Judge(judge) => Some(judge),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Decision {
    pub judge: Judge,
    /// Whether nothing tells the judge for certain, so that stored answers may be a sibling's.
    pub is_guess: bool,
    /// Whether the path chose it over the default.
    pub is_from_path: bool,
}

impl From<Judge> for Decision {
    fn from(judge: Judge) -> Self {
        Self { judge, is_guess: false, is_from_path: false }
    }
}

/// The start of an input, or all of it.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub text: &'a [u8],
    pub is_whole: bool,
}

/// The judge of an open input. On a pipe it waits for no more than the first board. `answer` is the
/// first of its answer file.
pub fn of_opened(
    named: Named,
    hints: &Hints,
    opened: &mut Opened,
    answer: Option<&str>,
) -> Result<Decision, String> {
    while named == Named::Nothing && opened.has_paused() {
        let sample = Sample { text: complete_lines(opened.head()), is_whole: true };
        let decision = by_text(hints, sample, answer);
        if decision.as_ref().is_ok_and(|decision| sample.read_as(decision.judge).1 == 0) {
            return decision;
        }
        opened.read_more().map_err(|error| format!("cannot read: {error}"))?;
    }
    let is_from_path = |judge| Some(judge) != named.judge();
    match (named, hints.generated_for) {
        (Named::Nothing, _) => {
            by_text(hints, Sample { text: opened.head(), is_whole: opened.is_whole() }, answer)
        }
        // Our own files keep their judge. Those that do not say it may have had another, and so may
        // a file whose path names one.
        (Named::Puzzle(default), Some(judge)) if judge.puzzle() == default.puzzle() => {
            Ok(Decision { is_from_path: is_from_path(judge), ..judge.into() })
        }
        (Named::Puzzle(judge), _) => {
            let is_sibling = |hint: &Hint| hint.judge != judge && hint.judge.reads_like(judge);
            let is_guess = hints.is_generated || hints.list.iter().any(is_sibling);
            Ok(Decision { is_guess, ..judge.into() })
        }
        (Named::Judge(judge), _) => Ok(judge.into()),
    }
}

/// The judge of a text where the command line names none.
pub fn by_text(hints: &Hints, sample: Sample, answer: Option<&str>) -> Result<Decision, String> {
    let candidates = Judge::detect(sample.text, sample.is_whole);
    if candidates.is_empty() && !looks_like_data(sample.text) {
        return Err("the input holds no board of any puzzle; a source file or a post whose name does not say so needs --document".into());
    }
    let of_puzzle =
        |like: Judge| candidates.iter().copied().find(|own| own.puzzle() == like.puzzle());
    let found = match candidates[..] {
        [only] => only,
        _ => {
            let is_possible =
                |hint: &Hint| candidates.is_empty() || of_puzzle(hint.judge).is_some();
            match (nearest(hints, is_possible, Judge::puzzle)?, &candidates[..]) {
                // With no candidate, the judge that the path names can at least say what is wrong.
                (Some(judge), _) => of_puzzle(judge).unwrap_or(judge),
                (None, [first, second, ..]) => {
                    return Err(format!(
                        "the input reads as both `{}` and `{}`; name the puzzle, or put the file \
                         in a folder that is named after it",
                        first.puzzle(),
                        second.puzzle()
                    ));
                }
                (None, _) => {
                    return Err("the input reads as none of the puzzles; name its puzzle to see \
                                what is wrong"
                        .into());
                }
            }
        }
    };
    if let Some(judge) = by_wording(found, sample, answer) {
        return Ok(judge.into());
    }
    if !is_default(found) {
        return Ok(found.into());
    }
    let reads_it = |judge: Judge| {
        judge.reads_like(found) || sample.read_as(judge).0 >= sample.read_as(found).0
    };
    let is_possible = |hint: &Hint| {
        !hint.is_puzzle_only && hint.judge.puzzle() == found.puzzle() && reads_it(hint.judge)
    };
    Ok(match nearest(hints, is_possible, Judge::name)? {
        Some(judge) => {
            let is_guess = hints.is_generated && hints.generated_for.is_none();
            Decision { judge, is_guess, is_from_path: judge != found }
        }
        None => Decision { is_guess: true, ..found.into() },
    })
}

fn is_default(judge: Judge) -> bool {
    Judge::all().find(|first| first.puzzle() == judge.puzzle()) == Some(judge)
}

/// The judge of the nearest hint that counts. The file's name and the nearest folder with such a
/// hint must agree on `meaning`, and so must all within one name.
fn nearest(
    hints: &Hints,
    counts: impl Fn(&Hint) -> bool,
    meaning: fn(Judge) -> &'static str,
) -> Result<Option<Judge>, String> {
    let all: Vec<&Hint> = hints.list.iter().filter(|hint| counts(hint)).collect();
    let Some(first) = all.first() else { return Ok(None) };
    let folder = all.iter().map(|hint| hint.level).find(|&level| level > 0).unwrap_or(0);
    let differs =
        |hint: &&&Hint| hint.level <= folder && meaning(hint.judge) != meaning(first.judge);
    let Some(other) = all.iter().find(differs) else { return Ok(Some(first.judge)) };
    let [one, another] =
        [first, other].map(|hint| format!("{} (in `{}`)", meaning(hint.judge), hint.name));
    Err(format!("the path names both {one} and {another}; give the judge as the first argument"))
}

/// The sibling of `found` whose own word is the stored answer, or ends a line of the text.
fn by_wording(found: Judge, sample: Sample, answer: Option<&str>) -> Option<Judge> {
    /// The words that differ from those of the puzzle's default judge.
    static OWN_WORDS: LazyLock<Vec<(Judge, Cow<str>)>> = LazyLock::new(|| {
        let both = |judge: Judge| [None, Some(1)].map(|steps| (judge, steps));
        let is_own = |&(judge, steps): &(Judge, _)| {
            judge
                .puzzle()
                .parse()
                .is_ok_and(|default: Judge| default.answer(steps) != judge.answer(steps))
        };
        let words = Judge::all()
            .flat_map(both)
            .filter(is_own)
            .map(|(judge, steps)| (judge, judge.answer(steps)));
        words.filter(|(_, word)| word.starts_with(char::is_alphabetic)).collect()
    });
    let is_stored = |word: &str| match answer {
        Some(answer) => answer == word,
        None => memchr::memmem::find_iter(sample.text, word).any(|at| {
            let (before, after) = (sample.text[..at].last(), sample.text.get(at + word.len()));
            !before.is_some_and(u8::is_ascii_alphanumeric)
                && matches!(after, None | Some(b'\r' | b'\n'))
        }),
    };
    let own =
        OWN_WORDS.iter().find(|(judge, word)| judge.puzzle() == found.puzzle() && is_stored(word));
    own.map(|&(judge, _)| judge)
}

fn complete_lines(head: &[u8]) -> &[u8] {
    &head[..memchr::memrchr(b'\n', head).map_or(0, |at| at + 1)]
}

impl Sample<'_> {
    /// How many valid boards `judge` finds, and how many others.
    fn read_as(self, judge: Judge) -> (usize, usize) {
        let text = if self.is_whole { self.text } else { complete_lines(self.text) };
        Reader::new(judge, text).fold((0, 0), |(valid, invalid), item| match item {
            Item::Boards(batch) => (valid + batch.len(), invalid),
            other => (valid, invalid + usize::from(matches!(other, Item::Invalid { .. }))),
        })
    }
}
