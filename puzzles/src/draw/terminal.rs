//! A picture as text: in full for a file or a pipe, and fitted to its width for a terminal.

use super::picture::Picture;
use super::put::into_string;
use crate::spec::cells::Cells;
use crate::spec::draw::{Frame, Ground, Text, Tile};
use std::fmt;
use textwrap::{Options, WordSplitter};

/// In plain text, frames stand side by side up to this width.
const PAGE_WIDTH: usize = 80;
const BETWEEN_FRAMES: usize = 3;
const MAP_LEGEND: &str = "# is a wall, S the start, G the goal, * the route and J a jump's end.";
const WHITE: u8 = 231;
const GREY: u8 = 240;

impl Picture {
    /// The picture for a terminal of `width` columns, with ANSI colours if it `has_colour`. No line
    /// is wider: a board that does not fit loses first its details, and then its scale.
    pub fn for_terminal(&self, width: usize, has_colour: bool) -> String {
        let (width, columns) = (width.max(1), self.frames[0].columns);
        let fitted = |picture: &Self| {
            let cell = cell_width(&picture.frames[0]);
            (columns * cell <= width).then(|| picture.to_text(cell, Some(width), has_colour))
        };
        let numbers = || self.frames[0].is_numbered.then(|| self.with_bare_numbers());
        fitted(self).or_else(|| fitted(&numbers()?)).unwrap_or_else(|| {
            let cell = if 2 * columns <= width { 2 } else { 1 };
            self.as_map(columns.div_ceil(width)).to_text(cell, Some(width), has_colour)
        })
    }

    /// The picture with just a number and a mark in each cell, and a note of those that held more.
    fn with_bare_numbers(&self) -> Self {
        let mut picture = Self { legend: "* marks the route.", ..self.clone() };
        let (frame, mut in_full) = (&mut picture.frames[0], Vec::new());
        frame.is_numbered = false;
        for Tile { ground, text, ink, .. } in &mut frame.tiles {
            if ink.is_some() {
                put!(&mut in_full, " ", *text);
            }
            let is_marked = matches!(ground, Ground::Route | Ground::Reachable);
            *text = text.first_word().then(Text::of(if is_marked { ground.look().0 } else { 0 }));
        }
        let jumps = Some(into_string(in_full)).filter(|jumps| !jumps.is_empty());
        picture.notes.extend(jumps.map(|jumps| format!("Jumps:{jumps}")));
        picture
    }

    fn as_map(&self, scale: usize) -> Self {
        let has_pieces = self.frames[0].tiles.iter().any(|tile| tile.is_piece);
        let legend = if has_pieces { self.legend } else { MAP_LEGEND };
        let frames = self.frames.iter().map(|frame| map(frame, scale)).collect();
        let mut picture = Self { frames, legend, ..self.clone() };
        picture.notes.extend((scale > 1).then(|| format!("Each mark is {scale}x{scale} cells.")));
        picture
    }

    /// Each tile takes `cell` columns. Sentences are wrapped only if there is a `width`.
    fn to_text(&self, cell: usize, width: Option<usize>, has_colour: bool) -> String {
        let write_line = |out: &mut Vec<u8>, text: &str| match width.map(Options::new) {
            Some(options) => {
                let options = options.word_splitter(WordSplitter::NoHyphenation);
                put!(out, &*textwrap::fill(text, options), "\n");
            }
            None => put!(out, text, "\n"),
        };
        let tiles = self.frames.len() * self.frames[0].tiles.len();
        let mut out = Vec::with_capacity(2 * tiles * cell + 256);
        write_line(&mut out, &self.title);
        self.notes.iter().for_each(|note| write_line(&mut out, note));
        write_frames(&mut out, &self.frames, cell, width.unwrap_or(PAGE_WIDTH), has_colour);
        out.push(b'\n');
        write_line(&mut out, self.legend);
        if let Some(what) = &self.shading {
            let mark = if self.frames[0].is_numbered { "(n)" } else { "+" };
            write_line(&mut out, &[mark, " marks ", what, "."].concat());
        }
        if !self.route.is_empty() {
            write_line(&mut out, &["Route: ", &self.route].concat());
        }
        into_string(out)
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_text(cell_width(&self.frames[0]), None, false))
    }
}

/// The longest text of a tile, and a space.
fn cell_width(frame: &Frame) -> usize {
    frame.tiles.iter().map(|tile| tile.text.len()).max().unwrap_or(0) + 1
}

/// The frame with one symbol for each square block of `scale` by `scale` cells. It shows the most
/// important of them, so that no part of the route is lost.
fn map(frame: &Frame, scale: usize) -> Frame {
    let size = (frame.rows().div_ceil(scale), frame.columns.div_ceil(scale));
    let blocks = Cells::from_fn(size, |row, column| {
        let rows = frame.tiles.chunks(frame.columns).skip(row * scale).take(scale);
        let tiles = rows.flat_map(|tiles| tiles.iter().skip(column * scale).take(scale));
        let walls = tiles.clone().filter(|tile| tile.ground == Ground::Wall).count();
        match tiles.clone().max_by_key(|tile| (tile.is_piece, tile.ground)) {
            Some(&top) if top.is_piece => top,
            Some(&Tile { ground, .. }) if ground > Ground::Floor || 2 * walls < tiles.count() => {
                Tile::new(ground, Text::of(ground.look().0))
            }
            _ => Tile::WALL,
        }
    });
    let caption = frame.caption.clone();
    Frame { caption, columns: blocks.columns, tiles: blocks.values, ..Frame::default() }
}

/// The frames in bands up to `width` wide, each band after an empty line.
fn write_frames(out: &mut Vec<u8>, frames: &[Frame], cell: usize, width: usize, has_colour: bool) {
    let (columns, rows) = (frames[0].columns, frames[0].rows());
    // The space that ends a row is part of the gap after it.
    let captions = frames.iter().map(|frame| frame.caption.len());
    let pitch = captions.fold(columns * cell - 1, usize::max) + BETWEEN_FRAMES;
    let end_line = |out: &mut Vec<u8>, start: usize, most: usize| {
        out.truncate(start + out[start..].trim_ascii_end().len().min(most));
        out.push(b'\n');
    };
    for band in frames.chunks((width / pitch).max(1)) {
        out.push(b'\n');
        if !band[0].caption.is_empty() {
            let start = out.len();
            for (index, frame) in band.iter().enumerate() {
                out.resize(start + index * pitch, b' ');
                put!(out, &*frame.caption);
            }
            end_line(out, start, width);
        }
        for row in 0..rows {
            let start = out.len();
            for frame in band {
                write_row(out, &frame.tiles[row * columns..][..columns], cell, has_colour);
                out.resize(out.len() + pitch - columns * cell, b' ');
            }
            end_line(out, start, usize::MAX);
        }
    }
}

fn write_row(out: &mut Vec<u8>, tiles: &[Tile], cell: usize, has_colour: bool) {
    for run in tiles.chunk_by(|left, right| !has_colour || colours(left) == colours(right)) {
        if has_colour {
            let [foreground, background] = colours(&run[0]).map(usize::from);
            put!(out, "\x1b[38;5;", foreground, ";48;5;", background, "m");
        }
        let mut end = out.len();
        out.resize(end + run.len() * cell + 32, b' ');
        for Tile { text, .. } in run {
            text.write_over_spaces(&mut out[end + cell.saturating_sub(text.len() + 1) / 2..]);
            end += cell;
        }
        out.truncate(end);
    }
    if has_colour {
        put!(out, "\x1b[0m");
    }
}

/// A tile's foreground and background. With both set, it reads on a dark theme and on a light one.
fn colours(tile: &Tile) -> [u8; 2] {
    let (ink, (_, (background, _))) = (tile.ink.map(|ink| ink.colour().0), tile.ground.look());
    match ink {
        Some(ink) if tile.is_piece => [WHITE, ink],
        _ if tile.ground >= Ground::Route => [WHITE, background],
        _ => [ink.unwrap_or(GREY), background],
    }
}
