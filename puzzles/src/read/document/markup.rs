//! The text of Markdown and HTML, without fences and tags.

use super::passage::{Kind, Lines, Passage, SOFT_BREAK, hidden_breaks};
use regex::{Captures, Regex, Replacer, regex};
use std::borrow::Cow;

/// The tags that start a new line. Those of cells and of preformatted text start a new passage too.
const BLOCKS: &str = "article blockquote br dd details div dt figure footer h1 h2 h3 h4 h5 h6 \
                      header hr li p section summary tr";

/// Splits Markdown at its fences. Each part comes with the number of its first line, and the
/// language that the fence above it names.
pub(super) fn split_at_fences(text: &str, mut number: usize) -> Vec<(usize, &str, &str)> {
    let (mut parts, mut start, mut language) = (Vec::new(), 0, "");
    for fence in regex!(r"(?m)^[ \t>]*(?:```+|~~~)[^`\n]*$").find_iter(text) {
        let part = &text[start..fence.start()];
        parts.push((number, language, part));
        (start, number) = (fence.end(), number + part.matches('\n').count());
        language = fence.as_str().trim_matches([' ', '\t', '>', '`', '~']);
    }
    parts.push((number, language, &text[start..]));
    parts
}

/// A page without its scripts and style sheets. Markdown may name their tags in a sentence.
pub(super) fn without_scripts(page: &str) -> Cow<'_, str> {
    let script =
        regex!(r"(?s)<(?i-u:script|style)(?:\s[^<>]*[^<>/])?>.*?(?:</(?i-u:script|style)>?|\z)");
    script.replace_all(page, |script: &Captures| hidden_breaks(&script[0]) + "<br>")
}

/// The lines of boards and answers in the prose, and in each cell of a table.
pub(super) fn kept_lines(text: &str, number: usize) -> Lines {
    let tags = regex!(
        r#"(?x) <!-- | <[/!]? [[:alpha:]] [[:alnum:]:-]*
          # `i<n` may have a board between it and the next `>`.
          (?: [\ \t\n/] (?: ="[^"<]*" | ='[^'<]*' | [^<>"'\[\n] | \n[^<>"'\n0-9] )* \n? )? >"#
    );
    let as_html = |row: &Captures| row[0].replace('|', "<td>") + "</td>";
    // The last tag ends the last passage.
    let text = replace_if_marked(text, '|', regex!(r"(?m)^[ \t]*\|.*\|.*"), as_html) + "</td>";
    let mut passage = Passage { kind: Kind::Prose, number, text: String::new() };
    let (mut lines, mut copied) = (Lines::new(), 0);
    while let Some(tag) = text[copied..].find('<').and_then(|at| tags.find_at(&text, copied + at)) {
        passage.text.extend([&text[copied..tag.start()], &hidden_breaks(tag.as_str())]);
        copied = tag.end();
        let name = tag.as_str().split(|it: char| !it.is_alphanumeric()).find(|it| !it.is_empty());
        let name = name.unwrap_or_default().to_ascii_lowercase();
        passage.text.extend(BLOCKS.split(' ').any(|block| block == name).then_some(SOFT_BREAK));
        let kind = match &*name {
            "td" | "th" if tag.as_str().starts_with("</") => Kind::Prose,
            "td" | "th" => Kind::Remark,
            "pre" | "textarea" => passage.kind,
            _ => continue,
        };
        let number = passage.last_number();
        lines.extend(Passage { text: undecorated(&passage.text), ..passage }.kept_lines());
        passage = Passage { kind, number, text: String::new() };
    }
    lines
}

/// Replaces each match of a pattern that holds `mark`, which is far quicker to rule out.
fn replace_if_marked<'a>(
    text: &'a str,
    mark: char,
    old: &Regex,
    new: impl Replacer,
) -> Cow<'a, str> {
    if text.contains(mark) { old.replace_all(text, new) } else { text.into() }
}

/// The text without emphasis, escapes and entities, and without the empty lines that tags made.
fn undecorated(text: &str) -> String {
    let text = replace_if_marked(text, '\\', regex!(r"\\([#\[\]])"), "$1");
    let mut bare = String::with_capacity(text.len() + 1);
    for line in text.split('\n') {
        let pieces = line.split(SOFT_BREAK).map(str::trim).filter(|piece| !piece.is_empty());
        for (index, piece) in pieces.enumerate() {
            let piece = piece.trim_end_matches("-->").trim_end_matches('\\');
            let marks: &[char] = if piece.starts_with(['`', '*']) { &['`', '*'] } else { &[] };
            bare.extend((index > 0).then_some(SOFT_BREAK));
            match html_escape::decode_html_entities(piece.trim_matches(marks)) {
                Cow::Borrowed(plain) => bare += plain,
                Cow::Owned(decoded) => bare += &decoded.replace('\n', &SOFT_BREAK.to_string()),
            }
        }
        bare.push('\n');
    }
    bare.pop();
    bare
}
