//! Pictures as an SVG document: the page, on which `frame` draws each board.

mod frame;
mod style;

use super::picture::Picture;
use std::fmt::Write;
use style::{CELL, definitions, escape};

const MARGIN: f64 = 24.0;
const TEXT_LINE: f64 = 28.0;
/// Frames stand side by side up to this width.
const PAGE_WIDTH: f64 = 1560.0;
/// A frame with a longer side is scaled down to this, and the text around it is not.
const LARGEST_FRAME: f64 = 1200.0;
/// About the width of one ASCII character of a title, and of a note.
const TITLE_LETTER: f64 = 12.0;
const NOTE_LETTER: f64 = 9.0;

/// A document's body, laid out from the top down.
struct Page {
    body: String,
    width: f64,
    height: f64,
}

impl Picture {
    /// One document with the pictures under each other.
    pub fn svg(pictures: &[Self]) -> String {
        let mut page = Page { body: String::new(), width: 1.0, height: MARGIN };
        for picture in pictures {
            page.add_text("title", TITLE_LETTER, &picture.title);
            let shading = picture.shading.iter().map(|what| format!("Yellow marks {what}."));
            for note in picture.notes.iter().cloned().chain(shading) {
                page.add_text("caption", NOTE_LETTER, &note);
            }
            page.add_frames(picture);
        }
        let width = page.width.ceil();
        let height = page.height.ceil();
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}">
{}<rect width="100%" height="100%" rx="12" fill="#fff"/>
{}</svg>
"##,
            definitions(),
            page.body
        )
    }
}

impl Page {
    fn add_text(&mut self, class: &str, letter: f64, text: &str) {
        let baseline = self.height + 14.0;
        let escaped = escape(text);
        _ = writeln!(
            self.body,
            r#"<text class="{class}" x="{MARGIN}" y="{baseline}">{escaped}</text>"#
        );
        let letters: f64 =
            text.chars().map(|symbol| if symbol.is_ascii() { 1.0 } else { 2.0 }).sum();
        self.width = self.width.max(letters * letter + 2.0 * MARGIN);
        self.height += TEXT_LINE;
    }

    fn add_frames(&mut self, picture: &Picture) {
        let first = &picture.frames[0];
        let longest_side = (first.columns.max(first.rows()) * CELL) as f64;
        let scale = (LARGEST_FRAME / longest_side).min(1.0);
        let size_of = |cells: usize| ((cells * CELL) as f64 * scale).ceil();
        let pitch = size_of(first.columns) + MARGIN;
        for band in picture.frames.chunks((PAGE_WIDTH / pitch) as usize) {
            if !first.caption.is_empty() {
                self.height += TEXT_LINE;
            }
            for (index, frame) in band.iter().enumerate() {
                let left = MARGIN + index as f64 * pitch;
                let top = self.height;
                if !frame.caption.is_empty() {
                    let baseline = top - 8.0;
                    let caption = escape(&frame.caption);
                    _ = writeln!(
                        self.body,
                        r#"<text class="caption" x="{left}" y="{baseline}">{caption}</text>"#
                    );
                }
                _ = writeln!(
                    self.body,
                    r#"<g transform="translate({left} {top}) scale({scale})">"#
                );
                frame::write(&mut self.body, frame, scale);
                self.body += "</g>\n";
            }
            self.width = self.width.max(MARGIN + band.len() as f64 * pitch);
            self.height += size_of(first.rows()) + MARGIN;
        }
    }
}
