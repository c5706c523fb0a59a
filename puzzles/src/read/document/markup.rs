//! The text of Markdown and HTML, without fences and tags.

use super::passage::{Kind, Passage};
use regex::regex;

/// The tags that start a new line. Those of cells and of preformatted text start a new passage too.
const BLOCKS: &str = "article blockquote br dd details div dt figure footer h1 h2 h3 h4 h5 h6 \
                      header hr li p section summary tr";

/// Splits Markdown at its fences. Each part comes with the number of its first line, and the
/// language that the fence above it names.
pub(super) fn split_at_fences(text: &str) -> Vec<(usize, &str, &str)> {
    let (mut parts, mut start, mut number, mut language) = (Vec::new(), 0, 0, "");
    for fence in regex!(r"(?m)^[ \t>]*(?:```+|~~~)[^`\n]*$").find_iter(text) {
        let part = &text[start..fence.start()];
        parts.push((number, language, part));
        (start, number) = (fence.end(), number + part.matches('\n').count());
        language = fence.as_str().trim_matches([' ', '\t', '>', '`', '~']);
    }
    parts.push((number, language, &text[start..]));
    parts
}

/// The prose, and each cell of a table.
pub(super) fn passages(text: &str, number: usize, is_html: bool) -> Vec<Passage> {
    let marks = regex!(
        r#"(?mx) \n | \| | <!-- | ^ [\ \t>]* (?: ```+ | ~~~ ) [^`\n]* $
        | <[/!]? [[:alpha:]] [[:alnum:]:-]*
          # `i<n` may have a board between it and the next `>`.
          (?: [\ \t\n/] (?: ="[^"<]*" | ='[^'<]*' | [^<>"'\[\n] | \n[^<>"'\n0-9] )* \n? )? >"#
    );
    let is_table = |at| !is_html && text[at..].trim_start_matches([' ', '\t']).starts_with('|');
    let mut page = Page { number, ..Page::default() };
    let (mut copied, mut is_table_row, mut has_tags) = (0, is_table(0), false);
    for mark in marks.find_iter(text) {
        page.line += &text[copied..mark.start()];
        match mark.as_str() {
            "|" if is_table_row => page.begin(Kind::Remark),
            "|" => page.line.push('|'),
            "\n" => {
                page.end_line(!std::mem::take(&mut has_tags));
                if std::mem::replace(&mut is_table_row, is_table(mark.end())) {
                    page.begin(Kind::Prose);
                }
            }
            tag if tag.starts_with('<') => {
                page.take_tag(tag, is_html);
                has_tags = true;
            }
            _fence => {}
        }
        page.number += mark.as_str().matches('\n').count();
        copied = mark.end();
    }
    page.line += &text[copied..];
    page.begin(Kind::Prose);
    page.done
}

#[derive(Default)]
struct Page {
    done: Vec<Passage>,
    current: Passage,
    line: String,
    number: usize,
    /// Whether this is a script or a style sheet.
    hidden: bool,
}

impl Page {
    fn take_tag(&mut self, tag: &str, is_html: bool) {
        let name = regex!("[[:alnum:]]+").find(tag).map_or("", |name| name.as_str());
        let is_closing = tag.starts_with("</");
        match &*name.to_ascii_lowercase() {
            "td" | "th" => self.begin(if is_closing { Kind::Prose } else { Kind::Remark }),
            "pre" | "textarea" => self.begin(self.current.kind),
            // Markdown may name these in a sentence.
            "script" | "style" if is_html => {
                self.end_line(false);
                self.hidden = !is_closing && !tag.ends_with("/>");
            }
            name if BLOCKS.split(' ').any(|block| block == name) => self.end_line(false),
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
