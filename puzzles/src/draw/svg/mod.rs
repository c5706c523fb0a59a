//! Pictures as an SVG document: the page, on which `frame` draws each board. All of its text is our
//! own ASCII, with no `<` or `&`.

mod frame;

use super::picture::Picture;
use super::put::into_string;
use crate::spec::draw::Ink;
use frame::{CELL, write_text};

const MARGIN: usize = 24;
const TEXT_LINE: usize = 28;
/// Frames stand side by side up to this width.
const PAGE_WIDTH: usize = 1560;
/// A frame with a longer side is scaled down to this, and the text around it is not.
const LARGEST_FRAME: f64 = 1200.0;
/// About the width of one character of a title, and of a note.
const TITLE_LETTER: usize = 12;
const NOTE_LETTER: usize = 9;

const STYLE: &str = "<style>text{font-family:system-ui,sans-serif;fill:#0f172a}\
.title{font-size:18px;font-weight:600}.caption{font-size:16px;fill:#475569}\
.label,.outline,.piece{font-size:14px;text-anchor:middle}.piece{fill:#fff;font-weight:700}\
.outline{stroke:#fff;stroke-width:3px}.outline,path{stroke-linejoin:round}\
.map{stroke:none;shape-rendering:crispEdges}.arrow{fill:none;stroke-linecap:round}\
.board{opacity:.8}.faded{opacity:.25}path.halo{stroke:#fff}path.halo,path.line{marker-end:none}</style>\n";
const ARROWHEAD: &str = r#"" viewBox="0 0 10 10" refX="6" refY="5" markerWidth="3.5" markerHeight="3.5" orient="auto"><path d="M0 0L10 5L0 10z" fill=""#;

impl Picture {
    /// One document with the pictures under each other.
    pub fn svg(pictures: &[Self]) -> String {
        let (out, mut width, mut height) = (&mut Vec::from(STYLE), 1, MARGIN);
        for ink in [Ink::Blue, Ink::Orange, Ink::Green, Ink::Red] {
            let (number, (_, colour)) = (ink as usize, ink.colour());
            put!(out, "<marker id=\"head", number, ARROWHEAD, colour, "\"/></marker><style>.ink");
            put!(out, number, "{stroke:", colour, ";marker-end:url(#head", number, ")}</style>\n");
        }
        put!(out, "<rect width=\"100%\" height=\"100%\" rx=\"12\" fill=\"#fff\"/>\n");
        for Self { title, notes, frames, shading, .. } in pictures {
            let shading = shading.as_ref().map(|what| format!("Yellow marks {what}."));
            let notes = notes.iter().chain(&shading).map(|note| ("caption", NOTE_LETTER, note));
            for (class, letter, text) in [("title", TITLE_LETTER, title)].into_iter().chain(notes) {
                write_text(out, class, (MARGIN, height + 14), &**text);
                width = width.max(text.len() * letter + 2 * MARGIN);
                height += TEXT_LINE;
            }
            let (rows, columns) = (frames[0].rows(), frames[0].columns);
            let scale = (LARGEST_FRAME / (rows.max(columns) * CELL) as f64).min(1.0);
            let scaling = format!(") scale({scale})\">\n");
            let pitch = |cells: usize| ((cells * CELL) as f64 * scale).ceil() as usize + MARGIN;
            for band in frames.chunks(PAGE_WIDTH / pitch(columns)) {
                height += if band[0].caption.is_empty() { 0 } else { TEXT_LINE };
                for (left, frame) in (MARGIN..).step_by(pitch(columns)).zip(band) {
                    if !frame.caption.is_empty() {
                        write_text(out, "caption", (left, height - 8), &*frame.caption);
                    }
                    put!(out, "<g transform=\"translate(", left, " ", height, &*scaling);
                    frame::write(out, frame, scale);
                    put!(out, "</g>\n");
                }
                width = width.max(MARGIN + band.len() * pitch(columns));
                height += pitch(rows);
            }
        }
        put!(out, "</svg>\n");
        let size = format!(r#"viewBox="0 0 {width} {height}" width="{width}" height="{height}""#);
        out.splice(..0, format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size}>\n").bytes());
        into_string(std::mem::take(out))
    }
}
