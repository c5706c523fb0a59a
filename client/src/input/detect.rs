//! Finds an input's judge. Its content decides the puzzle, and hints choose among that puzzle's judges.

use super::hints::Hint;
use super::opened::Opened;
use puzzled_puzzles::{Item, Judge, Reader};
use std::fmt;

/// Why a text has no judge.
#[derive(Debug, PartialEq, Eq)]
pub enum Undetected {
    /// It has no line that could be part of a board.
    Prose,
    Unreadable,
    Ambiguous(Judge, Judge),
}

impl fmt::Display for Undetected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Prose => f.write_str("the input holds no board of any puzzle"),
            Self::Unreadable => f.write_str(
                "the input reads as none of the puzzles; name its puzzle to see what is wrong",
            ),
            Self::Ambiguous(first, second) => write!(
                f,
                "the input reads as both `{}` and `{}`; name the puzzle, or put the file in a \
                 folder that is named after it",
                first.puzzle(),
                second.puzzle()
            ),
        }
    }
}

/// The judge of an open input. On a pipe it waits for no more than the first board.
pub fn judge_of(opened: &mut Opened, hints: &[Hint]) -> Result<Judge, Undetected> {
    while !opened.has_full_head() {
        // The pipe has paused, and its writer may be waiting for an answer.
        let lines = complete_lines(opened.head());
        if let Some(Ok(judge)) = by_content(lines, true, hints)
            && Reading::of(judge, lines, true).bad_instances == 0
        {
            return Ok(judge);
        }
        opened.read_more();
    }
    judge_of_text(opened.head(), opened.is_whole(), hints)
}

/// The judge of a text, or of the start of one.
pub fn judge_of_text(text: &[u8], is_whole: bool, hints: &[Hint]) -> Result<Judge, Undetected> {
    by_content(text, is_whole, hints).unwrap_or_else(|| match hints.first() {
        _ if !has_data_line(text) => Err(Undetected::Prose),
        // The judge that the path names can at least say what is wrong.
        Some(hint) => Ok(named_judges(hints, hint.judge).next().unwrap_or(hint.judge)),
        None => Err(Undetected::Unreadable),
    })
}

pub fn complete_lines(head: &[u8]) -> &[u8] {
    &head[..memchr::memrchr(b'\n', head).map_or(0, |at| at + 1)]
}

/// `None` if the text reads as no puzzle.
fn by_content(text: &[u8], is_whole: bool, hints: &[Hint]) -> Option<Result<Judge, Undetected>> {
    let candidates = Judge::detect(text, is_whole);
    let of_puzzle = |judge: Judge| candidates.iter().find(|own| own.puzzle() == judge.puzzle());
    let found = match (hints.iter().find_map(|hint| of_puzzle(hint.judge)), &candidates[..]) {
        (Some(&found), _) | (None, &[found]) => found,
        (None, []) => return None,
        (None, &[first, second, ..]) => return Some(Err(Undetected::Ambiguous(first, second))),
    };
    // The path cannot choose a judge whose layout the text is not in.
    let reads_as_well = |&judge: &Judge| {
        let boards = |judge| Reading::of(judge, text, is_whole).boards;
        judge.reads_like(found) || boards(judge) >= boards(found)
    };
    Some(Ok(named_judges(hints, found).find(reads_as_well).unwrap_or(found)))
}

/// The judges of the same puzzle as `like` that the hints name.
fn named_judges(hints: &[Hint], like: Judge) -> impl Iterator<Item = Judge> {
    let is_named = move |hint: &&Hint| !hint.is_puzzle_only && hint.judge.puzzle() == like.puzzle();
    hints.iter().filter(is_named).map(|hint| hint.judge)
}

/// The judge that a text is for, if it is not for `named`.
pub fn other_judge(named: Judge, opened: &Opened) -> Option<Judge> {
    let (head, is_whole) = (opened.head(), opened.is_whole());
    let candidates = Judge::detect(head, is_whole);
    let &other = candidates.first()?;
    if candidates.iter().any(|judge| judge.reads_like(named)) {
        return None;
    }
    // A few numbers of any file may read as a small board, but only beside many errors.
    let own = Reading::of(named, head, is_whole);
    let is_own_puzzle = candidates.iter().any(|judge| judge.puzzle() == named.puzzle());
    let is_clean = || Reading::of(other, head, is_whole).bad_instances <= usize::from(!is_whole);
    (own.boards == 0 || (!is_own_puzzle && is_clean())).then_some(other)
}

/// What a judge makes of a text.
#[derive(Default)]
struct Reading {
    boards: usize,
    bad_instances: usize,
}

impl Reading {
    fn of(judge: Judge, text: &[u8], is_whole: bool) -> Self {
        let mut reading = Self::default();
        for item in Reader::new(judge, if is_whole { text } else { complete_lines(text) }) {
            match item {
                Item::Boards(batch) => reading.boards += batch.len(),
                Item::Invalid { .. } => reading.bad_instances += 1,
                _ => {}
            }
        }
        reading
    }
}

/// Whether the text has a row of numbers, of marbles or of a matrix, bare or in a comment.
fn has_data_line(text: &[u8]) -> bool {
    let is_of = |text: &[u8], symbols: &[u8]| text.iter().all(|byte| symbols.contains(byte));
    let is_numbers =
        |line: &[u8]| is_of(line, b"0123456789-,[] \t\0") && line.iter().any(u8::is_ascii_digit);
    let is_marbles =
        |word: &[u8]| is_of(word, b"#.RBO0\0") && word.contains(&b'#') && word.contains(&b'R');
    let mut is_below_numbers = false;
    let lines = text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    lines.filter(|line| !line.is_empty()).any(|line| {
        let marks = line.iter().take_while(|byte| b"/#*>".contains(byte)).count();
        let has_numbers = is_numbers(&line[marks..]);
        // One number after a mark may be a heading or an item of a list.
        let follows_numbers = std::mem::replace(&mut is_below_numbers, has_numbers);
        (has_numbers && (marks == 0 || follows_numbers))
            || line.split(u8::is_ascii_whitespace).any(is_marbles)
            || memchr::memmem::find(line, b"[[-1").is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_broken_board_is_no_prose() {
        let cause = |text: &str| judge_of_text(text.as_bytes(), true, &[]).unwrap_err();
        for text in [
            "// 1\r\n// 2 2\r\n// 0 0\r\n// 0 x\r\n",
            "2\r1 x\r1 -1\r",
            "board = [[-1,-1],[-1]]\n",
            "Input: 3 5 ##### #R0B# #####\n",
        ] {
            assert_eq!(cause(text), Undetected::Unreadable, "{text}");
        }
        assert_eq!(cause("# 2024\n\nOur tests.\n* 30\n"), Undetected::Prose);
    }
}
