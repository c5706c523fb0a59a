//! The tokens of a source, as large as an edit wants them.

use crate::program::Code;
use std::ops::Range;

const OPERATORS: &str =
    "<= >= == != && || ++ -- += -= *= /= %= |= &= ^= << >> -> :: // ** := <<= >>= >>> //=";
const KEYWORDS: &str = "and as assert auto bool boolean break case char cin class const continue \
    cout def del delete do double elif else endl except false False final float for global if \
    import in instanceof int is lambda long new None nonlocal not null nullptr or pass raise return \
    self short sizeof static std switch this throw true True try unsigned void while with yield";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|other| other == word)
}

#[derive(Clone)]
pub struct Token<'a> {
    pub text: &'a str,
    pub place: Range<usize>,
    /// Counted from 1.
    pub line: usize,
    /// For an opening bracket, the index of the one that closes it. Otherwise its own.
    pub last: usize,
    pub is_in_parentheses: bool,
}

impl Token<'_> {
    pub fn is(&self, words: &str) -> bool {
        is_among(words, self.text)
    }

    /// A keyword or a name.
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    pub fn is_name(&self) -> bool {
        self.is_word() && !self.is(KEYWORDS)
    }

    pub fn is_quoted(&self) -> bool {
        self.text.starts_with(['"', '\''])
    }

    pub fn number(&self) -> Option<i64> {
        self.text.parse::<i32>().ok().map(i64::from)
    }
}

/// An operator, a negative number, a literal, and a name with its type arguments are one token each.
/// An empty token comes last.
pub fn tokenise<'a>(source: &'a str, code: &Code) -> Vec<Token<'a>> {
    let places = code.tokens().into_iter().map(|(place, _)| place);
    let mut places: Vec<_> = places.chain(code.literals.iter().cloned()).collect();
    places.push(source.len()..source.len());
    places.sort_by_key(|place| place.start);
    let line_ends: Vec<_> = source.match_indices('\n').map(|(at, _)| at).collect();
    let (mut tokens, mut open) = (Vec::<Token>::new(), Vec::new());
    for (at, place) in places.iter().enumerate() {
        if let Some((last, earlier)) = tokens.split_last_mut() {
            let joined = &source[last.place.start..place.end];
            let follows_operand = earlier.last().is_some_and(|before| {
                before.is_name() || before.is(") ] ++ --") || before.number().is_some()
            });
            let end = if place.start < last.place.end {
                continue;
            } else if is_among(OPERATORS, joined)
                || last.is("-") && !follows_operand && joined.parse::<i32>().is_ok()
            {
                Some(place.end)
            } else {
                end_of_type_arguments(source, &places[at..]).filter(|_| last.is_name())
            };
            if let Some(end) = end {
                (last.place.end, last.text) = (end, &source[last.place.start..end]);
                continue;
            }
        }
        let (text, last) = (&source[place.clone()], tokens.len());
        match text {
            "(" | "[" | "{" => open.push(last),
            ")" | "]" | "}" => open.pop().into_iter().for_each(|opener| tokens[opener].last = last),
            _ => {}
        }
        let line = 1 + line_ends.partition_point(|&end| end < place.start);
        let is_in_parentheses =
            text == "(" || open.last().is_some_and(|&at| at < last && tokens[at].is("("));
        tokens.push(Token { text, place: place.clone(), line, last, is_in_parentheses });
    }
    tokens
}

fn end_of_type_arguments(source: &str, places: &[Range<usize>]) -> Option<usize> {
    const LONGEST: usize = 64;
    let mut depth = 0;
    for place in places.iter().take(LONGEST) {
        match &source[place.clone()] {
            "<" => depth += 1,
            ">" if depth == 1 => return Some(place.end),
            ">" if depth > 1 => depth -= 1,
            text if depth > 0
                && !is_among("and or if else", text)
                && (is_among(", . : [ ] *", text) || text.starts_with(char::is_alphanumeric)) => {}
            _ => break,
        }
    }
    None
}

/// The tokens of `range` that are in no brackets within it, opening brackets included.
pub fn outermost(tokens: &[Token], range: Range<usize>) -> impl Iterator<Item = usize> {
    let next = |&at: &usize| Some(tokens.get(at)?.last + 1);
    std::iter::successors(Some(range.start), next).take_while(move |&at| at < range.end)
}

/// The parts of `range` between its outermost `separator`s.
pub fn split(tokens: &[Token], range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
    let mut start = range.start;
    let ends = outermost(tokens, range.clone()).filter(|&at| tokens[at].is(separator));
    ends.chain([range.end]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
}
