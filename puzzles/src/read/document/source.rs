//! Splits a program into its comments, its strings and its code.

use super::passage::{Kind, Passage};

/// A family of languages that write comments and strings alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `//` and `/* */`; single quotes hold one character.
    C,
    /// The same, but strings may span lines.
    Rust,
    /// As C, with strings in single quotes and backticks too.
    JavaScript,
    /// `#`, and strings in either quote.
    Python,
    /// Block comments and every kind of string. Line comments are left in the code.
    Any,
}

/// A comment or a string.
struct Span<'a> {
    kind: Kind,
    inside: &'a str,
    length: usize,
    is_line_comment: bool,
}

impl Syntax {
    /// The comment or string that `text` starts with. `Err` gives the length of the code before the
    /// next place where one could start.
    fn span(self, text: &str) -> Result<Span<'_>, usize> {
        let line_length = || text.find('\n').unwrap_or(text.len());
        let line_comment = match self {
            Self::Python => Some("#"),
            Self::Any => None,
            _ => Some("//"),
        };
        if let Some(mark) = line_comment.filter(|&mark| text.starts_with(mark)) {
            let length = line_length();
            return Ok(Span {
                kind: Kind::Remark,
                inside: &text[mark.len()..length],
                length,
                is_line_comment: true,
            });
        }
        let has_backticks = matches!(self, Self::JavaScript | Self::Any);
        let (opening, closing, spans_lines) = match text.as_bytes() {
            [b'/', b'*', ..] if self != Self::Python => (2, "*/", true),
            [b'R', b'"', b'(', ..] => (3, ")\"", true),
            [b'r', b'#', b'"', ..] => (3, "\"#", true),
            [b'"', b'"', b'"', ..] => (3, "\"\"\"", true),
            [b'\'', b'\'', b'\'', ..] => (3, "'''", true),
            [b'`', b'`', b'`', ..] => return Err(3),
            [b'`', ..] if has_backticks => (1, "`", true),
            [b'"', ..] => (1, "\"", self == Self::Rust),
            [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => (1, "'", false),
            [b'\'', ..] if !matches!(self, Self::C | Self::Rust) => (1, "'", false),
            _ => return Err(text.chars().next().map_or(1, char::len_utf8)),
        };
        let kind = if closing == "*/" { Kind::Remark } else { Kind::Literal };
        let (bytes, mut at) = (text.as_bytes(), opening);
        while at < bytes.len() && !bytes[at..].starts_with(closing.as_bytes()) {
            match bytes[at] {
                b'\n' if !spans_lines => return Err(at),
                b'\\' if closing.len() != 2 => at += 2,
                _ => at += 1,
            }
        }
        let end = at.min(text.len());
        Ok(Span {
            kind,
            inside: &text[opening..end],
            length: (end + closing.len()).min(text.len()),
            is_line_comment: false,
        })
    }
}

/// The comments and strings of a program, and its code with each string as `"` and no comments.
pub(super) fn split(syntax: Syntax, text: &str, mut number: usize) -> (Vec<Passage>, String) {
    let (mut passages, mut code) = (Vec::<Passage>::new(), String::new());
    // Where the last comment or string ended in the code, and whether it was a line comment.
    let (mut last_end, mut follows_line_comment) = (0, false);
    let (mut last_was_one_line, mut rest) = (false, text);
    while !rest.is_empty() {
        let span = match syntax.span(rest) {
            Ok(span) => span,
            Err(length) => {
                let plain;
                (plain, rest) = rest.split_at(length);
                number += plain.matches('\n').count();
                code += plain;
                continue;
            }
        };
        let between = &code[last_end..];
        let is_only =
            |marks: &str| between.chars().all(|mark| mark.is_whitespace() || marks.contains(mark));
        let mut lines = match span.kind {
            Kind::Literal => unescaped(span.inside, number),
            kind => Passage::new(kind, span.inside, number).lines,
        };
        let is_one_line = lines.iter().skip(1).all(|(_, line)| line.is_empty());
        match passages.last_mut().filter(|last| last.kind == span.kind) {
            Some(last)
                if span.is_line_comment
                    && follows_line_comment
                    && is_only("")
                    && between.matches('\n').count() == 1 =>
            {
                last.lines.append(&mut lines)
            }
            // Strings are joined into one text, or are the items of a list of lines.
            Some(last)
                if span.kind == Kind::Literal
                    && (is_only("+\\<") || is_only(",") && last_was_one_line && is_one_line) =>
            {
                let (_, unfinished) = last
                    .lines
                    .pop_if(|(_, line)| line.is_empty() || !between.contains(','))
                    .unwrap_or_default();
                lines[0].1 = unfinished + &lines[0].1;
                last.lines.append(&mut lines);
            }
            _ => passages.push(Passage { kind: span.kind, lines }),
        }
        let breaks = rest[..span.length].matches('\n').count();
        code.push(if span.kind == Kind::Literal { '"' } else { ' ' });
        code.extend(std::iter::repeat_n('\n', breaks));
        (last_end, follows_line_comment, last_was_one_line) =
            (code.len(), span.is_line_comment, is_one_line);
        (number, rest) = (number + breaks, &rest[span.length..]);
    }
    (passages, code)
}

/// The lines of a string, each with the number of the source's line that it starts on.
fn unescaped(string: &str, mut number: usize) -> Vec<(usize, String)> {
    let (mut lines, mut line) = (Vec::new(), (number, String::new()));
    let mut characters = string.chars();
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        number += usize::from(escaped.unwrap_or(character) == '\n');
        match (character, escaped) {
            ('\n', _) | (_, Some('n')) => {
                lines.push(std::mem::replace(&mut line, (number, String::new())))
            }
            (_, Some('\n')) if line.1.trim().is_empty() => line.0 = number,
            (_, Some('\n' | 'r')) => {}
            (_, Some('t')) => line.1.push(' '),
            _ => line.1.push(escaped.unwrap_or(character)),
        }
    }
    lines.push(line);
    lines
}
