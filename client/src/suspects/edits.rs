//! The kinds of small edit, for every language. Each undoes a slip that people make.

use super::names::Names;
use super::outline::{Outline, Role};
use super::tokens::Token;
use crate::program::Kind;
use itertools::Itertools;
use std::collections::BTreeSet;
use std::ops::Range;

/// For each rank, the families of tokens that are mistaken for each other.
const FAMILIES: [(u8, &str); 5] = [
    (1, "< <=, > >=, == !=, + -, += -=, ++ --, && ||, and or, true false, True False"),
    (1, "break continue, min max, pop popleft, append appendleft, front back, first second"),
    (2, "< >, <= >=, push_back push_front, poll pollFirst pollLast pop removeLast peek"),
    (3, "add addFirst addLast push, if elif while, = += -="),
    (4, "< <= > >= == !=, + - * / %"),
];
/// What a table of moves holds, and what else the puzzles count to.
const OFFSETS: Range<i64> = -2..3;
const COUNTS: [i64; 9] = [0, 1, 4, 6, 8, 10, 12, 30, 100];
/// Enough for an array that lacks a whole dimension's worth, such as one for each number of jumps.
const MUCH_LARGER: i64 = 32;

#[derive(Clone)]
pub struct Edit {
    /// The lower, the likelier the slip.
    pub rank: u8,
    /// The index of the first token that changes.
    pub token: usize,
    pub line: usize,
    /// The bytes that `text` replaces.
    pub place: Range<usize>,
    pub text: String,
}

impl Edit {
    /// These bytes of the source, as edited.
    pub fn applied_to(&self, source: &str, Range { start, end }: Range<usize>) -> String {
        [&source[start..self.place.start], &self.text, &source[self.place.end..end]].concat()
    }

    /// In words, given what follows from it. The edited line shows which of its tokens is meant.
    pub fn describe(&self, source: &str, effect: &str) -> String {
        let Range { start, end } = self.place;
        let line = source[..start].rfind('\n').map_or(0, |at| at + 1)
            ..source[end..].find('\n').map_or(source.len(), |at| end + at);
        let edited = self.applied_to(source, line);
        match (source[start..end].trim(), self.text.trim()) {
            ("", _) => format!("with an indentation of {}, {effect}", self.text.len()),
            (old, "" | "pass") => format!("without `{old}`, {effect}"),
            (old, new) => format!("with `{new}` for `{old}`, {effect}: `{:.200}`", edited.trim()),
        }
    }
}

/// Every edit, the likeliest first. `words` are texts that a literal may have been meant to hold.
pub fn edits(outline: &Outline, words: &BTreeSet<&str>) -> Vec<Edit> {
    let (source, tokens, names) = (outline.source, outline.tokens, Names::new(outline));
    let is_python = outline.kind == Kind::Python;
    let numbers: BTreeSet<i64> =
        tokens.iter().filter_map(Token::number).chain(COUNTS).chain(OFFSETS).collect();
    let mut edits = Vec::new();
    let mut add = |token: usize, place: Range<usize>, rank, text: &str| {
        edits.push(Edit { rank, token, line: tokens[token].line, place, text: text.into() })
    };
    for (at, (before, token, after)) in (1..).zip(tokens.iter().tuple_windows()) {
        let mut replace = |rank, text: &str| add(at, token.place.clone(), rank, text);
        for (rank, families) in FAMILIES {
            let families = families.split(", ").filter(|family| token.is(family));
            families.flat_map(str::split_whitespace).for_each(|other| replace(rank, other));
        }
        names.others_for(at).for_each(|(rank, name)| replace(rank, name));
        match token.text {
            "=" if token.is_in_parentheses => replace(1, "=="),
            "==" if !token.is_in_parentheses => replace(2, "="),
            "/" | "%" if is_python => replace(2, "//"),
            "!" | "not" => replace(1, ""),
            _ => {}
        }
        if let Some(number) = token.number() {
            let near = [(1, number + 1), (1, number - 1), (2, -number), (3, 0)];
            let larger = (after.is("]") && number > 2).then_some((2, number + MUCH_LARGER));
            let is_alike = |other: &&i64| OFFSETS.contains(&number) == OFFSETS.contains(other);
            let others = numbers.iter().filter(is_alike).map(|&other| (3, other));
            // `x-1` must not become `x--1`.
            let gap = if before.is("-") { " " } else { "" };
            for (rank, other) in near.into_iter().chain(larger).chain(others) {
                replace(rank, &format!("{}{other}", if other < 0 { gap } else { "" }));
            }
        } else if token.is_quoted() {
            let (quote, length) = (&token.text[..1], token.text.len());
            let words =
                words.iter().filter(|word| length > 2 && (word.len() == 1) == (length == 3));
            words.for_each(|word| replace(2, &format!("{quote}{word}{quote}")));
        }
        let keyword = if before.is("(") && at > 1 { &tokens[at - 2] } else { before };
        if token.is_name() && keyword.is("if elif while and or && ||") {
            replace(2, &format!("{}{}", if is_python { "not " } else { "!" }, token.text));
        }
        let ends_value = after.is(") ] } , ; : ? < <= > >= == != << and or && ||")
            || is_python && after.line > token.line;
        if ends_value && (token.is_name() || token.is("]")) && !before.is("++ --") {
            ["+", "-"].iter().for_each(|sign| replace(3, &format!("{} {sign} 1", token.text)));
        }
        // Two neighbours in the wrong order, as in `w, h` or `[x][y]`.
        let next = at + if after.is("]") { 3 } else { 2 };
        if outline.part_at(at).is_some_and(|part| part.tokens.contains(&next))
            && let other = &tokens[next]
            && token.is_name()
            && other.is_name()
            && tokens[next - 1].is(", >> [")
            && !after.is("[")
        {
            let text = [other.text, &source[token.place.end..other.place.start], token.text];
            add(at, token.place.start..other.place.end, 2, &text.concat());
        }
    }
    // A statement too many, one that leaves too much, or one in the wrong block.
    let margin = |at: usize| {
        let start = tokens[at].place.start;
        source[..start].trim_end_matches([' ', '\t']).len()..start
    };
    let margins = outline.parts.iter().map(|part| &source[margin(part.tokens.start)]);
    let margins: BTreeSet<_> = margins.filter(|_| is_python).collect();
    for part in outline.parts.iter().filter(|part| part.role == Role::Statement) {
        let Range { start, end } = part.tokens;
        let nothing = if is_python { "pass" } else { "" };
        let text = if tokens[start].is("return throw") { "continue" } else { nothing };
        add(start, tokens[start].place.start..tokens[end - 1].place.end, 3, text);
        margins.iter().for_each(|text| add(start, margin(start), 3, text));
    }
    edits.sort_by_key(|edit| edit.rank);
    edits.retain(|edit| edit.text != source[edit.place.clone()]);
    edits.into_iter().unique_by(|edit| (edit.place.clone(), edit.text.clone())).collect()
}
