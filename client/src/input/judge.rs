//! Decides an input's judge. The first of these that tells it wins: the command line, a layout or a
//! wording that only one judge has, the path, and the default of the puzzle that the text reads as.

use super::file::Input;
use super::hints::{Hint, Hints};
use super::opened::Opened;
use puzzled_puzzles::internal::looks_like_data;
use puzzled_puzzles::{Item, Judge, Reader};

/// What the command line names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Nothing,
    /// A puzzle's bare name, which stands for this judge.
    Puzzle(Judge),
    Judge(Judge),
}

/// What a judge was chosen by.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Basis {
    #[default]
    Certain,
    Path,
    /// Stored answers may be a sibling's.
    Guess,
}

/// The judge of an open input. On a pipe it waits for no more than the first board. `answer` is the
/// first of its answer file.
pub fn of_opened(
    named: Named,
    input: &Input,
    opened: &mut Opened,
    answer: Option<&str>,
) -> Result<(Judge, Basis), String> {
    if let Named::Judge(judge) = named {
        return Ok((judge, Basis::Certain));
    }
    let hints = &input.hints();
    if let Named::Puzzle(judge) = named {
        // Our own files keep their judge. Those that do not say it may have had another, and so may
        // a file whose path names one.
        let is_sibling = |hint: &Hint| hint.judge != judge && hint.judge.reads_like(judge);
        return Ok(match hints.generated_for {
            Some(own) if own.puzzle() == judge.puzzle() => (own, Basis::Path),
            _ if hints.is_doubtful || hints.list.iter().any(is_sibling) => (judge, Basis::Guess),
            _ => (judge, Basis::Certain),
        });
    }
    while opened.has_paused() {
        let lines = complete_lines(&opened.head);
        match by_text(hints, lines, true, answer) {
            Ok((judge, basis)) if !has_error(judge, lines) => return Ok((judge, basis)),
            _ => opened.read_more().map_err(|error| format!("cannot read: {error}"))?,
        };
    }
    by_text(hints, &opened.head, opened.is_whole(), answer)
}

/// The judge of a text, or of its start, where the command line names none.
pub fn by_text(
    hints: &Hints,
    text: &[u8],
    is_whole: bool,
    answer: Option<&str>,
) -> Result<(Judge, Basis), String> {
    let found = match Judge::detect(text, is_whole)[..] {
        [only] => only,
        [] if !looks_like_data(text) => {
            return Err("the input holds no board of any puzzle; a source file or a post whose \
                        name does not say so needs --document"
                .into());
        }
        // The judge that the path names can at least say what is wrong.
        [] => nearest(hints, |_| true, Judge::puzzle)?.ok_or(
            "the input reads as none of the puzzles; name its puzzle to see what is wrong",
        )?,
        ref all @ [first, second, ..] => {
            let like = |judge: Judge| all.iter().find(|own| own.puzzle() == judge.puzzle());
            let named = nearest(hints, |hint| like(hint.judge).is_some(), Judge::puzzle)?;
            let (first, second) = (first.puzzle(), second.puzzle());
            *named.and_then(like).ok_or(format!(
                "the input reads as both `{first}` and `{second}`; name the puzzle, or put the \
                 file in a folder that is named after it"
            ))?
        }
    };
    if !found.is_default() {
        return Ok((found, Basis::Certain));
    } else if let Some(judge) = by_wording(found, text, answer) {
        return Ok((judge, Basis::Certain));
    }
    let boards = |judge| -> usize {
        let count = |item| if let Item::Boards(batch) = item { batch.len() } else { 0 };
        Reader::new(judge, if is_whole { text } else { complete_lines(text) }).map(count).sum()
    };
    let is_possible = |&Hint { judge, is_puzzle_only, .. }: &Hint| {
        let reads_it = || judge.reads_like(found) || boards(judge) >= boards(found);
        !is_puzzle_only && judge.puzzle() == found.puzzle() && reads_it()
    };
    Ok(match nearest(hints, is_possible, Judge::name)? {
        Some(judge) if !hints.is_doubtful => (judge, Basis::Path),
        judge => (judge.unwrap_or(found), Basis::Guess),
    })
}

/// The judge of the nearest hint that counts. The file's name and the nearest folder with such a
/// hint must agree on `meaning`, and so must all within one name.
fn nearest(
    hints: &Hints,
    counts: impl Fn(&Hint) -> bool,
    meaning: fn(Judge) -> &'static str,
) -> Result<Option<Judge>, String> {
    let all: Vec<&Hint> = hints.list.iter().filter(|hint| counts(hint)).collect();
    let folder = all.iter().map(|hint| hint.level).find(|&level| level > 0).unwrap_or(0);
    let mut near = all.iter().filter(|hint| hint.level <= folder).map(|hint| hint.judge);
    let Some(first) = near.next() else { return Ok(None) };
    match (meaning(first), near.map(meaning).find(|&other| other != meaning(first))) {
        (_, None) => Ok(Some(first)),
        (one, Some(other)) => Err(format!(
            "the path names both {one} and {other} (the current folder counts); give the judge as \
             the first argument"
        )),
    }
}

/// The sibling of the default judge `found` whose own word is the stored answer, or ends a line of the text.
fn by_wording(found: Judge, text: &[u8], answer: Option<&str>) -> Option<Judge> {
    let is_stored = |word: &str| match answer {
        Some(answer) => answer == word,
        None => memchr::memmem::find_iter(text, word).any(|at| {
            !text[..at].last().is_some_and(u8::is_ascii_alphanumeric)
                && matches!(text.get(at + word.len()), None | Some(b'\r' | b'\n'))
        }),
    };
    Judge::all().filter(|judge| judge.puzzle() == found.puzzle()).find(|judge| {
        let no = judge.answer(None);
        let has_own_words = no.starts_with(char::is_alphabetic) && no != found.answer(None);
        has_own_words && (is_stored(&no) || is_stored(&judge.answer(Some(1))))
    })
}

pub fn complete_lines(head: &[u8]) -> &[u8] {
    &head[..memchr::memrchr(b'\n', head).map_or(0, |at| at + 1)]
}

pub fn has_error(judge: Judge, text: &[u8]) -> bool {
    Reader::new(judge, text).any(|item| matches!(item, Item::Invalid { .. }))
}
