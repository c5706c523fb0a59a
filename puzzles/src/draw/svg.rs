//! Pictures as an SVG document.

use super::Picture;
use crate::spec::draw::{Arrow, Frame, Ground, Ink};
use std::fmt::Write;

const CELL: usize = 40;
const MARGIN: usize = 24;
const TEXT_LINE: usize = 28;
/// Frames stand side by side up to this width, and a wider document is shown scaled down to it.
const PAGE_WIDTH: usize = 1560;
/// About the width of one character of a title.
const LETTER: usize = 12;

const INKS: [(Ink, &str); 5] = [
    (Ink::Blue, "#2563eb"),
    (Ink::Orange, "#ea580c"),
    (Ink::Green, "#16a34a"),
    (Ink::Red, "#dc2626"),
    (Ink::Black, "#0f172a"),
];

const STYLE: &str = "text{font-family:system-ui,sans-serif;fill:#0f172a}\
.title{font-size:18px;font-weight:600}.caption{font-size:16px;fill:#475569}\
.label{font-size:14px;text-anchor:middle;paint-order:stroke;stroke:#fff;stroke-width:3px;stroke-linejoin:round}\
.piece{font-size:14px;font-weight:700;text-anchor:middle;fill:#fff}\
.arrow{fill:none;stroke-width:3;stroke-linecap:round}";

fn colour(ink: Ink) -> &'static str {
    INKS.iter().find(|(known, _)| *known == ink).map_or("", |(_, colour)| colour)
}

/// Text that stays text in XML.
fn escape(text: &str) -> String {
    let is_forbidden =
        |symbol: char| symbol.is_control() || matches!(symbol, '\u{FFFE}' | '\u{FFFF}');
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(is_forbidden, "\u{FFFD}")
}

impl Picture {
    /// One document with the pictures under each other.
    pub fn svg(pictures: &[Self]) -> String {
        let (mut body, mut width, mut top) = (String::new(), 0, MARGIN);
        for picture in pictures {
            _ = writeln!(
                body,
                r#"<text class="title" x="{MARGIN}" y="{}">{}</text>"#,
                top + 14,
                escape(&picture.title)
            );
            let title_width: usize = picture
                .title
                .chars()
                .map(|symbol| if symbol.is_ascii() { LETTER } else { 2 * LETTER })
                .sum();
            (width, top) = (width.max(title_width + 2 * MARGIN), top + TEXT_LINE);
            let Some(first) = picture.frames.first() else { continue };
            let across = first.columns * CELL + MARGIN;
            let caption = if first.caption.is_empty() { 0 } else { TEXT_LINE };
            for band in picture.frames.chunks((PAGE_WIDTH / across).max(1)) {
                for (index, frame) in band.iter().enumerate() {
                    _ = writeln!(
                        body,
                        r#"<g transform="translate({} {})">"#,
                        MARGIN + index * across,
                        top + caption
                    );
                    write_frame(&mut body, frame);
                    body.push_str("</g>\n");
                }
                width = width.max(MARGIN + band.len() * across);
                top += caption + first.tiles.len() / first.columns * CELL + MARGIN;
            }
        }
        let shown = width.clamp(1, PAGE_WIDTH + MARGIN);
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {top}" width="{shown}" height="{}">"#,
            top * shown / width.max(1)
        );
        _ = writeln!(svg, "\n<style>{STYLE}</style>\n<defs>");
        for (ink, colour) in INKS {
            _ = writeln!(
                svg,
                r#"<marker id="{ink:?}" viewBox="0 0 10 10" refX="6" refY="5" markerWidth="4" markerHeight="4" orient="auto"><path d="M0 0L10 5L0 10z" fill="{colour}"/></marker>"#
            );
        }
        svg + "</defs>\n<rect width=\"100%\" height=\"100%\" rx=\"12\" fill=\"#fff\"/>\n"
            + &body
            + "</svg>\n"
    }
}

fn write_frame(out: &mut String, frame: &Frame) {
    let corner = |index: usize| (index % frame.columns * CELL, index / frame.columns * CELL);
    if !frame.caption.is_empty() {
        _ = writeln!(out, r#"<text class="caption" y="-8">{}</text>"#, escape(&frame.caption));
    }
    for (ground, fill) in [
        (Ground::Floor, "#eef2f7"),
        (Ground::Wall, "#475569"),
        (Ground::Visited, "#cfe0fd"),
        (Ground::Goal, "#bbf7d0"),
    ] {
        // One path for each kind of ground keeps a large board small. Its stroke rounds the corners.
        let tiles = frame.tiles.iter().enumerate().filter(|(_, tile)| tile.ground == ground);
        let squares: String = tiles
            .map(|(index, _)| corner(index))
            .map(|(x, y)| format!("M{} {}h30v30h-30z", x + 5, y + 5))
            .collect();
        if !squares.is_empty() {
            _ = writeln!(
                out,
                r#"<path d="{squares}" fill="{fill}" stroke="{fill}" stroke-width="8" stroke-linejoin="round"/>"#
            );
        }
    }
    frame
        .arrows
        .iter()
        .for_each(|arrow| write_arrow(out, arrow, corner(arrow.from), corner(arrow.to)));
    for (index, tile) in frame.tiles.iter().enumerate() {
        let (x, y) = (corner(index).0 + CELL / 2, corner(index).1 + CELL / 2);
        if let Some(ink) = tile.disc {
            _ = writeln!(out, r#"<circle cx="{x}" cy="{y}" r="13" fill="{}"/>"#, colour(ink));
        }
        if !tile.label.is_empty() {
            let class = if tile.disc.is_some() { "piece" } else { "label" };
            _ = writeln!(
                out,
                r#"<text class="{class}" x="{x}" y="{}">{}</text>"#,
                y + 5,
                escape(&tile.label)
            );
        }
    }
}

fn write_arrow(out: &mut String, arrow: &Arrow, from: (usize, usize), to: (usize, usize)) {
    let centre = |(x, y): (usize, usize)| ((x + CELL / 2) as f64, (y + CELL / 2) as f64);
    let (from, to) = (centre(from), centre(to));
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    if length == 0.0 {
        return;
    }
    let bend = if arrow.is_curved { 0.25f64.min(50.0 / length) } else { 0.0 };
    let bow = (
        (from.0 + to.0) / 2.0 + (to.1 - from.1) * bend,
        (from.1 + to.1) / 2.0 - (to.0 - from.0) * bend,
    );
    // Each end stops short of the centre, where the label is.
    let inset = |end: (f64, f64), by: f64| {
        let share = by / (bow.0 - end.0).hypot(bow.1 - end.1);
        format!("{:.1} {:.1}", end.0 + (bow.0 - end.0) * share, end.1 + (bow.1 - end.1) * share)
    };
    let (ink, opacity) = (arrow.ink, if arrow.is_faint { 0.3 } else { 1.0 });
    let path = format!("M{}Q{:.1} {:.1} {}", inset(from, 11.0), bow.0, bow.1, inset(to, 16.0));
    _ = writeln!(
        out,
        r#"<path class="arrow" d="{path}" stroke="{}" opacity="{opacity}" marker-end="url(#{ink:?})"/>"#,
        colour(ink)
    );
}
