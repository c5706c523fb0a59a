//! A picture as text: in full for a file or a pipe, and fitted to its width for a terminal.

use super::ansi::{self, BOLD, Line, RESET};
use super::overview;
use super::picture::Picture;
use crate::spec::draw::{Frame, Ground, Tile};
use std::fmt;

/// In plain text, frames stand side by side up to this width.
const PAGE_WIDTH: usize = 80;
const BETWEEN_FRAMES: &str = "   ";

/// How much is shown of each cell, from most to least.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Each tile's text, in cells of this width.
    Full(usize),
    /// Each tile's number, in cells of this width, and a mark after it.
    Numbers(usize),
    /// One character and a space.
    Symbols,
    /// One character for a square block with this side.
    Overview(usize),
}

impl Layout {
    fn full(frame: &Frame) -> Self {
        Self::Full(frame.tiles.iter().map(|tile| tile.text.len()).max().unwrap_or(0))
    }

    fn fitting(frame: &Frame, width: usize) -> Self {
        let digits = frame.tiles.iter().map(|tile| tile.label.len()).max().unwrap_or(0);
        let numbers = frame.is_numbered.then_some(Self::Numbers(digits));
        [Some(Self::full(frame)), numbers, Some(Self::Symbols)]
            .into_iter()
            .flatten()
            .find(|layout| layout.width(frame) <= width)
            .unwrap_or(Self::Overview(frame.columns.div_ceil(width)))
    }

    fn width(self, frame: &Frame) -> usize {
        match self {
            Self::Full(cell) | Self::Numbers(cell) => frame.columns * (cell + 1),
            Self::Symbols => 2 * frame.columns,
            Self::Overview(scale) => frame.columns.div_ceil(scale),
        }
    }

    fn cell(self, tile: &Tile) -> String {
        match self {
            Self::Full(cell) => format!("{:^cell$} ", tile.text),
            Self::Numbers(cell) => {
                let is_marked = matches!(tile.ground, Ground::Route | Ground::Reachable);
                let mark = if is_marked { overview::glyph(tile) } else { " " };
                format!("{:>cell$}{mark}", tile.label)
            }
            Self::Symbols | Self::Overview(_) => format!("{} ", overview::glyph(tile)),
        }
    }

    /// The frame's lines, each [`Self::width`] columns wide.
    fn lines(self, frame: &Frame, has_colour: bool) -> Vec<String> {
        if let Self::Overview(scale) = self {
            return overview::lines(frame, scale, has_colour);
        }
        let line = |tiles: &[Tile]| {
            let mut line = Line::default();
            for tile in tiles {
                line.push(&self.cell(tile), has_colour.then(|| ansi::colours(tile)));
            }
            line.finish()
        };
        frame.tiles.chunks(frame.columns).map(line).collect()
    }
}

impl Picture {
    /// The picture for a terminal of `width` columns, with ANSI colours if it `has_colour`. No line
    /// is wider: a board that does not fit loses first its details, and then its scale.
    pub fn for_terminal(&self, width: usize, has_colour: bool) -> String {
        let width = width.max(1);
        let layout = Layout::fitting(&self.frames[0], width);
        let mut out = wrap(&self.title, width);
        if has_colour {
            out = format!("{BOLD}{}{RESET}\n", out.trim_end());
        }
        out.extend(self.notes.iter().map(|note| wrap(note, width)));
        out += &self.grids(layout, width, has_colour);
        out.push('\n');
        if matches!(layout, Layout::Symbols | Layout::Overview(_)) {
            out += &wrap_key(&overview::key(&self.frames[0], has_colour), width);
        }
        out.extend(self.closing_lines(layout).iter().map(|line| wrap(line, width)));
        out
    }

    /// The frames in bands up to `width` wide, each band after an empty line.
    fn grids(&self, layout: Layout, width: usize, has_colour: bool) -> String {
        let grid_width = layout.width(&self.frames[0]);
        // Plain cells end in a space, which serves as the start of the gap after the frame.
        let overhang = usize::from(matches!(layout, Layout::Full(_)) && !has_colour);
        let captions = self.frames.iter().map(|frame| frame.caption.len());
        let frame_width = captions.fold(grid_width - overhang, usize::max);
        let pitch = frame_width + BETWEEN_FRAMES.len();
        let gap = " ".repeat(pitch - grid_width);
        let mut out = String::new();
        for band in self.frames.chunks((width / pitch).max(1)) {
            out.push('\n');
            if !band[0].caption.is_empty() {
                let captions: String =
                    band.iter().map(|frame| format!("{:pitch$}", frame.caption)).collect();
                out.extend(captions.trim_end().chars().take(width));
                out.push('\n');
            }
            let grids: Vec<_> = band.iter().map(|frame| layout.lines(frame, has_colour)).collect();
            for row in 0..grids[0].len() {
                let parts: Vec<_> = grids.iter().map(|lines| lines[row].as_str()).collect();
                out += parts.join(&gap).trim_end();
                out.push('\n');
            }
        }
        out
    }

    /// The legend for `layout`, and the route.
    fn closing_lines(&self, layout: Layout) -> Vec<String> {
        let frame = &self.frames[0];
        let mut lines = Vec::new();
        let mut reachable_mark = "+";
        match layout {
            Layout::Full(_) => {
                lines.push(self.legend.into());
                if frame.is_numbered {
                    reachable_mark = "(n)";
                }
            }
            Layout::Numbers(_) => {
                lines.push("n* is on the route.".into());
                lines.push(frame.footnote.clone());
                reachable_mark = "n+";
            }
            Layout::Symbols | Layout::Overview(1) => {}
            Layout::Overview(scale) => {
                lines.push(format!("Scaled to fit: each mark is {scale}x{scale} cells."));
            }
        }
        lines.extend(self.shading.iter().map(|what| format!("{reachable_mark} marks {what}.")));
        if !self.route.is_empty() {
            lines.push(format!("Route: {}", self.route));
        }
        lines.retain(|line| !line.is_empty());
        lines
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layout = Layout::full(&self.frames[0]);
        writeln!(f, "{}", self.title)?;
        self.notes.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        writeln!(f, "{}", self.grids(layout, PAGE_WIDTH, false))?;
        self.closing_lines(layout).iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// `text` in lines of at most `width` characters, broken at spaces where it can be.
fn wrap(text: &str, width: usize) -> String {
    let words = text.split(' ').flat_map(|word| {
        let letters: Vec<char> = word.chars().collect();
        let pieces = letters.chunks(width).map(|piece| (piece.iter().collect(), piece.len()));
        pieces.collect::<Vec<(String, usize)>>()
    });
    fill(words, " ", width)
}

fn wrap_key(key: &[(String, &str)], width: usize) -> String {
    let entries = key.iter().map(|(sample, name)| {
        let name = &name[..name.len().min(width.saturating_sub(2))];
        (format!("{sample} {name}").trim_end().to_owned(), name.len() + 2)
    });
    fill(entries, BETWEEN_FRAMES, width)
}

/// Joins pieces, each given with its width, into as few lines as it can.
fn fill(pieces: impl Iterator<Item = (String, usize)>, separator: &str, width: usize) -> String {
    let mut out = String::new();
    let mut used = 0;
    for (piece, piece_width) in pieces {
        if used > 0 && used + separator.len() + piece_width > width {
            out.push('\n');
            used = 0;
        } else if used > 0 {
            out += separator;
            used += separator.len();
        }
        out += &piece;
        used += piece_width;
    }
    out + "\n"
}
