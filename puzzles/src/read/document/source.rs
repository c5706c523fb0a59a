//! Splits a program into its comments, its strings and its code.

use super::passage::{Kind, Passage};
use regex::Regex;
use std::sync::OnceLock;
use strum::EnumCount;

// The group of each pattern is what stands inside the comment or the string. One with no group is
// code that holds the mark of one. What may span lines matches up to the end if it is never closed,
// so that no text is searched twice.
const SLASHES: &str = r"//(.*)";
const HASH: &str = r"#(.*)";
const BLOCK: &str = r"(?s:/\*(.*?)(?:\*/|\z))";
const NESTING_BLOCK: &str = r"(?s:/\*((?:/\*(?:/\*.*?\*/|.)*?\*/|.)*?)(?:\*/|\z))";
const TRIPLE: &str = r#"(?s:"""((?:\\.|.)*?)(?:"""|\z)|'{3}((?:\\.|.)*?)(?:'{3}|\z))"#;
const DOUBLE: &str = r#""((?:\\(?s:.)|[^"\\\n])*)""#;
const LONG_DOUBLE: &str = r#"(?s:"((?:\\.|[^"])*)"?)"#;
const SINGLE: &str = r"'((?:\\(?s:.)|[^'\\\n])*)'";
const CHARACTER: &str = r"'(\\.[[:word:]{}]*|.)'";
const TEMPLATE: &str = r"(?s:```|`((?:\\.|[^`])*)`?)";
const RAW_C: &str = r#"(?s:R"[[:word:]]*\((.*?)(?:\)[[:word:]]*"|\z)|@"([^"]*)"?)"#;
const RAW_GO: &str = r"`([^`]*)`?";
const RAW_RUST: &str = r##"(?s:r#+"(.*?)(?:"#+|\z))"##;
const SHORT_RAW_RUST: &str = r#"r"([^"]*)"?"#;
/// A shell's strings span lines, but the quotes of prose may have no partner.
const QUOTED_ROWS: &str = r#"["']([-0-9 \t\n,#.ORB]+)["']"#;
const PATH_PATTERN: &str = r"[[:alnum:]]/\*";
const REGULAR_EXPRESSION: &str = r"[(=,:] */(?:\\.|[^*/\\\n])(?:\\.|[^/\\\n])*/";
const ESCAPE: &str = r"\\.";

/// A family of languages that write comments and strings alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount)]
pub enum Syntax {
    C,
    Kotlin,
    Rust,
    JavaScript,
    Go,
    Python,
    /// Block comments and every kind of string. Line comments are left in the code.
    Any,
}

impl Syntax {
    /// Matches each comment and string.
    fn pattern(self) -> &'static Regex {
        static COMPILED: [OnceLock<Regex>; Syntax::COUNT] = [const { OnceLock::new() }; _];
        let own: &[&str] = match self {
            Self::C => &[SLASHES, BLOCK, RAW_C, CHARACTER],
            Self::Kotlin => &[SLASHES, NESTING_BLOCK, CHARACTER],
            Self::Rust => {
                &[SLASHES, NESTING_BLOCK, RAW_RUST, SHORT_RAW_RUST, LONG_DOUBLE, CHARACTER]
            }
            Self::JavaScript => &[SLASHES, BLOCK, REGULAR_EXPRESSION, TEMPLATE, SINGLE],
            Self::Go => &[SLASHES, BLOCK, RAW_GO, SINGLE],
            Self::Python => &[HASH, SINGLE],
            Self::Any => &[PATH_PATTERN, BLOCK, RAW_C, RAW_RUST, TEMPLATE, SINGLE, QUOTED_ROWS],
        };
        COMPILED[self as usize].get_or_init(|| {
            Regex::new(&[&[TRIPLE], own, &[DOUBLE, ESCAPE]].concat().join("|"))
                .expect("it is valid")
        })
    }
}

/// The comments and strings of a program, and its code with each string as `"` and no comments.
pub(super) fn split(syntax: Syntax, text: &str, mut number: usize) -> (Vec<Passage>, String) {
    let (mut passages, mut code, mut copied) = (Vec::<Passage>::new(), String::new(), 0);
    // Of the last comment and the last string: its passage, its end in the code, and whether it is
    // a line comment or a string of one line.
    let mut lasts = [None; 2];
    for found in syntax.pattern().captures_iter(text) {
        let Some(inside) = found.iter().skip(1).flatten().next() else { continue };
        let whole = found.get_match();
        let (before, written) = (&text[copied..whole.start()], whole.as_str());
        code += before;
        number += before.matches('\n').count();
        let is_string = !written.starts_with(['/', '#']);
        let mut passage = match is_string {
            true => Passage { kind: Kind::Literal, lines: unescaped(inside.as_str(), number) },
            false => Passage::new(Kind::Remark, inside.as_str(), number),
        };
        let is_one_line =
            !written.starts_with("/*") && passage.lines[1..].iter().all(|(_, it)| it.is_empty());
        let last = &mut lasts[usize::from(is_string)];
        let continued = last.and_then(|(index, end, was_one_line)| {
            let (above, between) = code.split_at(end);
            let is_joined = is_string && is_only(between, "+\\<");
            let is_next = was_one_line && is_one_line && parts_lines(above, between, is_string);
            (is_joined || is_next).then_some((index, is_joined))
        });
        if let Some((index, is_joined)) = continued {
            let above: &mut Passage = &mut passages[index];
            let unfinished = above.lines.pop_if(|(_, it)| is_joined || is_string && it.is_empty());
            passage.lines[0].1 = unfinished.unwrap_or_default().1 + &passage.lines[0].1;
            above.lines.append(&mut passage.lines);
        } else {
            passages.push(passage);
        }
        let breaks = written.matches('\n').count();
        code.push(if is_string { '"' } else { ' ' });
        code += &"\n".repeat(breaks);
        let index = continued.map_or(passages.len() - 1, |(index, _)| index);
        *last = Some((index, code.len(), is_one_line));
        (number, copied) = (number + breaks, whole.end());
    }
    (passages, code + &text[copied..])
}

fn is_only(code: &str, marks: &str) -> bool {
    code.chars().all(|mark| mark.is_whitespace() || marks.contains(mark))
}

/// Whether the code `between` two comments or strings makes them lines of one text: as the items of
/// a list, or by the same statement as on the line `above`.
fn parts_lines(above: &str, between: &str, are_strings: bool) -> bool {
    let next_line = between.split_once('\n').filter(|(_, lead)| !lead.contains('\n'));
    if !are_strings {
        return next_line.is_some() && is_only(between, "");
    }
    let is_repeated = |(tail, lead): (&str, &str)| {
        let start = above.strip_suffix('"').and_then(|above| above.strip_suffix(lead));
        is_only(tail, ");") && start.is_some_and(|it| it.is_empty() || it.ends_with('\n'))
    };
    is_only(between, ",") || next_line.is_some_and(is_repeated)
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
