//! The text of Markdown and HTML, without fences and tags.

use super::passage::{Kind, Passage};

/// The tags that start a new line. Those of cells and of preformatted text start a new passage too.
const BLOCKS: &str = "article blockquote br dd details div dt figure footer h1 h2 h3 h4 h5 h6 header hr li p section summary tr";

/// Splits Markdown around each fenced block whose language is `known`. Each part comes with the number
/// of its first line.
pub(super) fn split_at_fences<T>(
    text: &str,
    known: impl Fn(&str) -> Option<T>,
) -> Vec<(usize, Option<T>, &str)> {
    let mut parts = Vec::new();
    let (mut start, mut first_line, mut language, mut offset) = (0, 0, None, 0);
    for (number, line) in text.split_inclusive('\n').enumerate() {
        offset += line.len();
        if let Some(name) = fence(line)
            && let next = known(&name.to_ascii_lowercase())
            && (next.is_some() || language.is_some())
        {
            parts.push((
                first_line,
                std::mem::replace(&mut language, next),
                &text[start..offset - line.len()],
            ));
            (start, first_line) = (offset, number + 1);
        }
    }
    parts.push((first_line, language, &text[start..]));
    parts
}

/// The name of the language, if the line is a fence.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start_matches([' ', '\t', '>']);
    let name = line
        .strip_prefix("```")
        .or(line.strip_prefix("~~~"))?
        .trim_start_matches(['`', '~'])
        .trim();
    Some(name).filter(|name| !name.contains('`'))
}

/// The prose, and each cell of a table.
pub(super) fn passages(text: &str, first_line: usize, is_html: bool) -> Vec<Passage> {
    let mut page = Page {
        done: Vec::new(),
        current: Passage { kind: Kind::Prose, lines: Vec::new() },
        line: String::new(),
        number: first_line,
        hidden: false,
    };
    let (mut rest, mut is_table_row, mut starts_line, mut has_tags) = (text, false, true, false);
    while !rest.is_empty() {
        if std::mem::take(&mut starts_line) {
            let line = rest.split('\n').next().unwrap_or("");
            is_table_row = !is_html && line.trim_start().starts_with('|');
            rest = if fence(line).is_some() { &rest[line.len()..] } else { rest };
        }
        let (plain, marked) = rest.split_at(rest.find(['<', '\n', '|']).unwrap_or(rest.len()));
        page.line += plain;
        let mut length = marked.len().min(1);
        if let Some(tag) = tag(marked) {
            page.take_tag(tag);
            page.number += tag.matches('\n').count();
            (length, has_tags) = (tag.len(), true);
        } else if marked.starts_with('|') && is_table_row {
            page.begin(Kind::Remark);
        } else if marked.starts_with('\n') {
            page.end_line(!std::mem::take(&mut has_tags));
            if is_table_row {
                page.begin(Kind::Prose);
            }
            (page.number, starts_line) = (page.number + 1, true);
        } else {
            page.line += &marked[..length];
        }
        rest = &marked[length..];
    }
    page.begin(Kind::Prose);
    page.done
}

/// The tag that `text` starts with, or the opening of a comment.
fn tag(text: &str) -> Option<&str> {
    if text.starts_with("<!--") {
        return Some(&text[..4]);
    }
    let name = text.strip_prefix('<')?.trim_start_matches(['/', '!']);
    let is_in_name =
        |character: char| character.is_ascii_alphanumeric() || "-:".contains(character);
    if !name.starts_with(|first: char| first.is_ascii_alphabetic())
        || !name.trim_start_matches(is_in_name).starts_with([' ', '\t', '\n', '/', '>'])
    {
        return None;
    }
    let mut quote = None;
    for at in 1..text.len() {
        match (quote, &text.as_bytes()[at..]) {
            (None, [b'>', ..]) => return Some(&text[..=at]),
            (None, [mark @ (b'"' | b'\''), ..]) if text[..at].ends_with('=') => quote = Some(mark),
            // `i<n` may have a board between it and the next `>`.
            (None, [b'<' | b'"' | b'\'' | b'[', ..] | [b'\n', b'\n' | b'0'..=b'9', ..]) => break,
            (Some(opening), [mark, ..]) if mark == opening => quote = None,
            _ => {}
        }
    }
    None
}

struct Page {
    done: Vec<Passage>,
    current: Passage,
    line: String,
    number: usize,
    /// Whether this is a script or a style sheet.
    hidden: bool,
}

impl Page {
    fn take_tag(&mut self, tag: &str) {
        let name = tag
            .split(|character: char| !character.is_ascii_alphanumeric())
            .find(|word| !word.is_empty())
            .unwrap_or("")
            .to_ascii_lowercase();
        let is_closing = tag.starts_with("</");
        match &*name {
            "td" | "th" => self.begin(if is_closing { Kind::Prose } else { Kind::Remark }),
            "pre" | "textarea" => self.begin(self.current.kind),
            // Markdown may quote these in a sentence.
            "script" | "style" if !self.line.ends_with('`') => {
                self.end_line(false);
                self.hidden = !is_closing && !tag.ends_with("/>");
            }
            _ if BLOCKS.split(' ').any(|block| block == name) => self.end_line(false),
            _ => {}
        }
    }

    fn end_line(&mut self, keeps_blank: bool) {
        let line = std::mem::take(&mut self.line);
        if !self.hidden && (keeps_blank || !line.trim().is_empty()) {
            let mut line = line.trim().trim_end_matches("-->").trim_end_matches('\\');
            if line.starts_with(['`', '*']) {
                line = line.trim_matches(['`', '*']);
            }
            let line = line.replace("\\#", "#").replace("\\[", "[").replace("\\]", "]");
            self.current.lines.push((self.number, html_escape::decode_html_entities(&line).into()));
        }
    }

    fn begin(&mut self, kind: Kind) {
        self.end_line(false);
        self.done.push(std::mem::replace(&mut self.current, Passage { kind, lines: Vec::new() }));
    }
}
