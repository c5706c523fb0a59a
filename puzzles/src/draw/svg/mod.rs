//! Pictures as an SVG document: the page, on which `frame` draws each board. All of its text is our
//! own ASCII, with no `<` or `&`.

mod frame;
mod style;

use super::picture::Picture;
use super::put::into_string;
use frame::write_text;
use style::{CELL, write_definitions};

const MARGIN: usize = 24;
const TEXT_LINE: usize = 28;
/// Frames stand side by side up to this width.
const PAGE_WIDTH: usize = 1560;
/// A frame with a longer side is scaled down to this, and the text around it is not.
const LARGEST_FRAME: f64 = 1200.0;
/// About the width of one character of a title, and of a note.
const TITLE_LETTER: usize = 12;
const NOTE_LETTER: usize = 9;

/// A document's body, laid out from the top down.
struct Page {
    body: Vec<u8>,
    width: usize,
    height: usize,
}

impl Picture {
    /// One document with the pictures under each other.
    pub fn svg(pictures: &[Self]) -> String {
        let mut page = Page { body: Vec::new(), width: 1, height: MARGIN };
        write_definitions(&mut page.body);
        put!(&mut page.body, "<rect width=\"100%\" height=\"100%\" rx=\"12\" fill=\"#fff\"/>\n");
        for picture in pictures {
            page.add_line("title", TITLE_LETTER, &picture.title);
            let shading = picture.shading.as_ref().map(|what| format!("Yellow marks {what}."));
            for note in picture.notes.iter().chain(&shading) {
                page.add_line("caption", NOTE_LETTER, note);
            }
            page.add_frames(picture);
        }
        let Page { mut body, width, height } = page;
        put!(&mut body, "</svg>\n");
        let size = format!(r#"viewBox="0 0 {width} {height}" width="{width}" height="{height}""#);
        body.splice(..0, format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size}>\n").bytes());
        into_string(body)
    }
}

impl Page {
    fn add_line(&mut self, class: &str, letter: usize, text: &str) {
        write_text(&mut self.body, class, (MARGIN, self.height + 14), text);
        self.width = self.width.max(text.len() * letter + 2 * MARGIN);
        self.height += TEXT_LINE;
    }

    fn add_frames(&mut self, picture: &Picture) {
        let first = &picture.frames[0];
        let scale = (LARGEST_FRAME / (first.columns.max(first.rows()) * CELL) as f64).min(1.0);
        let scaling = format!(") scale({scale})\">\n");
        let size_of = |cells: usize| ((cells * CELL) as f64 * scale).ceil() as usize;
        let pitch = size_of(first.columns) + MARGIN;
        for band in picture.frames.chunks(PAGE_WIDTH / pitch) {
            if !first.caption.is_empty() {
                self.height += TEXT_LINE;
            }
            for (index, frame) in band.iter().enumerate() {
                let (out, left, top) = (&mut self.body, MARGIN + index * pitch, self.height);
                if !frame.caption.is_empty() {
                    write_text(out, "caption", (left, top - 8), &*frame.caption);
                }
                put!(out, "<g transform=\"translate(", left, " ", top, &*scaling);
                frame::write(out, frame, scale);
                put!(out, "</g>\n");
            }
            self.width = self.width.max(MARGIN + band.len() * pitch);
            self.height += size_of(first.rows()) + MARGIN;
        }
    }
}
