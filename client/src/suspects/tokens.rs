//! The tokens of a source, as large as an edit wants them.

use crate::program::Code;
use regex::regex;
use std::ops::Range;

const KEYWORDS: &str = "and as assert auto bool boolean break case char cin class const continue \
    cout def del delete do double elif else endl except false False final float for global if \
    import in instanceof int is lambda long new None nonlocal not null nullptr or pass raise return \
    self short sizeof static std switch this throw true True try unsigned void while with yield";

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
        words.split(' ').any(|word| word == self.text)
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

/// A negative number and a name with its type arguments are one token each. An empty token comes
/// last.
pub fn tokenise<'a>(source: &'a str, code: &Code) -> Vec<Token<'a>> {
    let (mut tokens, mut open) = (Vec::<Token>::new(), Vec::<usize>::new());
    let is_operand = |it: &Token| it.is_name() || it.is(") ] ++ --") || it.number().is_some();
    let end = source.len()..source.len();
    for place in code.tokens().map(|token| token.range()).chain([end]) {
        let (before, last) = (tokens.last(), tokens.len());
        let (Range { start, end }, line) =
            before.map_or((0..0, 1), |it| (it.place.clone(), it.line));
        if place.start < end {
            continue;
        }
        let line = line + source[start..place.start].matches('\n').count();
        let (text, rest) = (&source[place.clone()], &code.text[place.end..]);
        let mut token = Token { text, place, line, last, is_in_parentheses: text == "(" };
        if token.is_name() {
            token.place.end += length_of_type_arguments(rest).unwrap_or(0);
        } else if token.is("-") && !before.is_some_and(is_operand) {
            token.place.end += regex!(r"^[0-9]+\b").find(rest).map_or(0, |digits| digits.len());
        }
        token.text = &source[token.place.clone()];
        if token.is(") ] }") {
            open.pop().into_iter().for_each(|opener| tokens[opener].last = last);
        }
        token.is_in_parentheses |=
            !token.is("[ {") && open.last().is_some_and(|&at| tokens[at].is("("));
        open.extend(token.is("( [ {").then_some(last));
        tokens.push(token);
    }
    tokens
}

fn length_of_type_arguments(code: &str) -> Option<usize> {
    let (text, mut depth) = (regex!(r"^\s*<[^-+/%&|^=!?;(){}\x22]*").find(code)?.as_str(), 0);
    let end = text.find(|symbol| {
        depth += i32::from(symbol == '<') - i32::from(symbol == '>');
        symbol == '>' && depth == 0
    })?;
    (!regex!(r"\b(and|or|if|else)\b").is_match(&text[..end])).then_some(end + 1)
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
