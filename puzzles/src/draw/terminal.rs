//! A picture as text: in full for a file or a pipe, and fitted to its width for a terminal.

use super::ansi::{self, BOLD, Pen, RESET};
use super::overview;
use super::picture::Picture;
use super::put::into_string;
use crate::spec::draw::{Frame, Ground, Text, Tile};
use std::fmt;
use textwrap::{Options, WordSplitter, WrapAlgorithm};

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
        let digits = frame.tiles.iter().map(|tile| tile.label().len()).max().unwrap_or(0);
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

    /// What stands in a cell, and how many spaces come before it.
    #[inline(always)]
    fn cell(self, tile: &Tile) -> (Text, usize) {
        match self {
            Self::Full(cell) => (tile.text, cell.saturating_sub(tile.text.len()) / 2),
            Self::Numbers(cell) => {
                let is_marked = matches!(tile.ground, Ground::Route | Ground::Reachable);
                let mark = if is_marked { overview::glyph(tile) } else { Text::EMPTY };
                (tile.label().then(mark), cell - tile.label().len())
            }
            Self::Symbols | Self::Overview(_) => (overview::glyph(tile), 0),
        }
    }

    /// The line that starts at `row` of the frame, [`Self::width`] columns wide.
    fn line(self, out: &mut Vec<u8>, frame: &Frame, row: usize, has_colour: bool) {
        if let Self::Overview(scale) = self {
            return overview::line(out, frame, row, scale, has_colour);
        }
        let width = self.width(frame) / frame.columns;
        let mut pen = Pen::default();
        let tiles = &frame.tiles[row * frame.columns..][..frame.columns];
        for run in tiles.chunk_by(|a, b| !has_colour || ansi::colours(a) == ansi::colours(b)) {
            pen.switch(out, has_colour.then(|| ansi::colours(&run[0])));
            let mut end = out.len();
            out.resize(end + run.len() * width + 32, b' ');
            for tile in run {
                let (text, indent) = self.cell(tile);
                text.write_over_spaces(&mut out[end + indent..]);
                end += width;
            }
            out.truncate(end);
        }
        pen.switch(out, None);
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
            let key = overview::key(&self.frames[0], has_colour).join(BETWEEN_FRAMES);
            out += &wrap(&key, width).replace(overview::BOND, " ");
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
        let rows_in_line = match layout {
            Layout::Overview(scale) => scale * (1 + usize::from(has_colour)),
            _ => 1,
        };
        let rows = self.frames[0].rows();
        let out = &mut Vec::with_capacity(self.frames.len() * (rows / rows_in_line + 2) * pitch);
        let end_line = |out: &mut Vec<u8>, start: usize, most: usize| {
            out.truncate(start + out[start..].trim_ascii_end().len().min(most));
            out.push(b'\n');
        };
        for band in self.frames.chunks((width / pitch).max(1)) {
            out.push(b'\n');
            if !band[0].caption.is_empty() {
                let start = out.len();
                for (index, frame) in band.iter().enumerate() {
                    out.resize(start + index * pitch, b' ');
                    put!(out, &*frame.caption);
                }
                end_line(out, start, width);
            }
            for row in (0..rows).step_by(rows_in_line) {
                let start = out.len();
                for frame in band {
                    layout.line(out, frame, row, has_colour);
                    out.resize(out.len() + pitch - grid_width, b' ');
                }
                end_line(out, start, usize::MAX);
            }
        }
        into_string(std::mem::take(out))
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
                lines.push(list_of_coloured(frame));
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

/// The texts of the coloured tiles, in the order of their numbers.
fn list_of_coloured(frame: &Frame) -> String {
    let mut tiles: Vec<_> = frame.tiles.iter().filter(|tile| tile.ink.is_some()).collect();
    tiles.sort_by_key(|tile| (tile.label().len(), tile.label().bytes()));
    let mut texts = Vec::new();
    tiles.iter().for_each(|tile| put!(&mut texts, " ", tile.text));
    texts.retain(|letter| !b"[]()".contains(letter));
    if texts.is_empty() { String::new() } else { [frame.coloured, &into_string(texts)].join(":") }
}

/// `text` in lines of at most `width` characters, broken at spaces where it can be.
fn wrap(text: &str, width: usize) -> String {
    let options = Options::new(width).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(text, options.wrap_algorithm(WrapAlgorithm::FirstFit)) + "\n"
}
