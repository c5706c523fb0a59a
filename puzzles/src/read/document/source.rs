//! Splits a program into its comments, its strings and its code.

use super::passage::{Kind, Passage};
use std::borrow::Cow;

/// C++ allows no more between a raw string's quote and its parenthesis.
const LONGEST_DELIMITER: usize = 16;

/// A family of languages that write comments and strings alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// `//` and `/* */`; single quotes hold one character.
    C,
    /// The same, but comments nest.
    Kotlin,
    /// As Kotlin, but strings may span lines.
    Rust,
    /// As C, with strings in single quotes and backticks too.
    JavaScript,
    /// As C, with raw strings in backticks.
    Go,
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
    /// If `text` starts with a string in which a backslash escapes nothing: the length of its opening,
    /// and its closing.
    fn raw_string(self, text: &str) -> Option<(usize, Cow<'static, str>)> {
        match (self, text.as_bytes()) {
            (Self::Go, [b'`', ..]) => Some((1, "`".into())),
            (Self::C | Self::Any, [b'@', b'"', ..]) => Some((2, "\"".into())),
            (Self::C | Self::Any, [b'R', b'"', rest @ ..]) => {
                let length = rest
                    .iter()
                    .take(LONGEST_DELIMITER + 1)
                    .position(|byte| b"(\" ".contains(byte))?;
                (rest[length] == b'(')
                    .then(|| (length + 3, format!("){}\"", &text[2..2 + length]).into()))
            }
            (Self::Rust | Self::Any, [b'r', rest @ ..]) => {
                let hashes = rest.iter().take(u8::MAX.into()).position(|&byte| byte != b'#')?;
                (rest[hashes] == b'"' && (hashes > 0 || self == Self::Rust))
                    .then(|| (hashes + 2, format!("\"{}", "#".repeat(hashes)).into()))
            }
            _ => None,
        }
    }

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
        let raw = self.raw_string(text);
        let (opening, closing, spans_lines) = match (&raw, text.as_bytes()) {
            (Some((opening, closing)), _) => (*opening, &**closing, true),
            // Neither the path `tests/*` nor the pattern `/\/*/` opens a comment.
            (_, [b'\\', b'/' | b'`', ..]) => return Err(2),
            (_, [word, b'/', b'*', ..]) if self == Self::Any && word.is_ascii_alphanumeric() => {
                return Err(3);
            }
            (_, [b'/', b'*', ..]) if self != Self::Python => (2, "*/", true),
            (_, [b'"', b'"', b'"', ..]) => (3, "\"\"\"", true),
            (_, [b'\'', b'\'', b'\'', ..]) => (3, "'''", true),
            (_, [b'`', b'`', b'`', ..]) => return Err(3),
            (_, [b'`', ..]) if has_backticks => (1, "`", true),
            (_, [b'"', ..]) => (1, "\"", self == Self::Rust),
            (_, [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..]) => (1, "'", false),
            (_, [b'\'', ..]) if !matches!(self, Self::C | Self::Kotlin | Self::Rust) => {
                (1, "'", false)
            }
            _ => return Err(text.chars().next().map_or(1, char::len_utf8)),
        };
        let kind = if closing == "*/" { Kind::Remark } else { Kind::Literal };
        let nests = kind == Kind::Remark && matches!(self, Self::Kotlin | Self::Rust);
        let (bytes, mut at, mut depth) = (text.as_bytes(), opening, 0);
        while at < bytes.len() && (depth > 0 || !bytes[at..].starts_with(closing.as_bytes())) {
            match bytes[at..] {
                [b'\n', ..] if !spans_lines => return Err(at),
                [b'\\', ..] if kind == Kind::Literal && raw.is_none() => at += 2,
                [b'/', b'*', ..] if nests => (at, depth) = (at + 2, depth + 1),
                [b'*', b'/', ..] if nests => (at, depth) = (at + 2, depth - 1),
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

/// The last comment, or the last string.
#[derive(Default)]
struct Last {
    passage: Option<usize>,
    /// Where it ends in the code.
    end: usize,
    /// Whether it is a line comment, or a string of one line.
    is_one_line: bool,
    /// The code before it, if it is the first of its kind on its line.
    lead: Option<String>,
}

/// The comments and strings of a program, and its code with each string as `"` and no comments.
pub(super) fn split(syntax: Syntax, text: &str, mut number: usize) -> (Vec<Passage>, String) {
    let (mut passages, mut code) = (Vec::<Passage>::new(), String::new());
    let (mut last_comment, mut last_string, mut rest) = (Last::default(), Last::default(), text);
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
        let is_string = span.kind == Kind::Literal;
        let (last, mut lines) = match is_string {
            true => (&mut last_string, unescaped(span.inside, number)),
            false => (&mut last_comment, Passage::new(span.kind, span.inside, number).lines),
        };
        let is_one_line = span.is_line_comment
            || is_string && lines.iter().skip(1).all(|(_, line)| line.is_empty());
        let between = &code[last.end..];
        let is_only = |text: &str, marks: &str| {
            text.chars().all(|mark| mark.is_whitespace() || marks.contains(mark))
        };
        let (tail, lead) = between.rsplit_once('\n').unzip();
        let lead = lead.or((last.end == 0).then_some(between)).map(|lead| lead.trim().to_owned());
        let is_on_next_line = tail.is_some_and(|tail| !tail.contains('\n'));
        // Lines are the items of a list, or are added by one statement after another.
        let is_next_line = last.is_one_line
            && is_one_line
            && match is_string {
                true => {
                    between.contains(',') && is_only(between, ",")
                        || is_on_next_line
                            && lead == last.lead
                            && !is_only(between, "+\\<")
                            && tail.is_some_and(|tail| is_only(tail, ");"))
                }
                false => is_on_next_line && is_only(between, ""),
            };
        match last.passage.map(|index| &mut passages[index].lines) {
            Some(above) if is_next_line || is_string && is_only(between, "+\\<") => {
                let (_, unfinished) = above
                    .pop_if(|(_, line)| is_string && (line.is_empty() || !is_next_line))
                    .unwrap_or_default();
                lines[0].1 = unfinished + &lines[0].1;
                above.append(&mut lines);
            }
            _ => {
                last.passage = Some(passages.len());
                passages.push(Passage { kind: span.kind, lines });
            }
        }
        let breaks = rest[..span.length].matches('\n').count();
        code.push(if is_string { '"' } else { ' ' });
        code.extend(std::iter::repeat_n('\n', breaks));
        *last = Last { end: code.len(), is_one_line, lead, ..*last };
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
