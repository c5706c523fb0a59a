//! A frame as a map, for a terminal too narrow for its numbers. Each character stands for a square
//! block of cells and shows the most important of them, so that no part of the route is lost.

use super::ansi::{self, Line};
use crate::spec::draw::{Frame, Ground, Tile};

/// Each ground's character, and what the legend calls it.
pub(super) fn symbol(ground: Ground) -> (&'static str, &'static str) {
    match ground {
        Ground::Wall => ("#", "wall"),
        Ground::Floor => (".", "free"),
        Ground::Reachable => ("+", "reachable"),
        Ground::Route => ("*", "route"),
        Ground::Landing => ("J", "end of a jump"),
        Ground::Start => ("S", "start"),
        Ground::Goal => ("G", "goal"),
    }
}

/// The tile in one character.
pub(super) fn glyph(tile: &Tile) -> &str {
    if tile.is_piece { &tile.text } else { symbol(tile.ground).0 }
}

struct Block<'a> {
    top: &'a Tile,
    walls: usize,
    cells: usize,
}

impl<'a> Block<'a> {
    fn new(frame: &'a Frame, scale: usize, row: usize, column: usize) -> Self {
        let first = &frame.tiles[row * frame.columns + column];
        let mut block = Self { top: first, walls: 0, cells: 0 };
        for tiles in frame.tiles.chunks(frame.columns).skip(row).take(scale) {
            for tile in tiles.iter().skip(column).take(scale) {
                if (tile.is_piece, tile.ground) > (block.top.is_piece, block.top.ground) {
                    block.top = tile;
                }
                block.walls += usize::from(tile.ground == Ground::Wall);
                block.cells += 1;
            }
        }
        block
    }

    fn is_background(&self) -> bool {
        !self.top.is_piece && self.top.ground <= Ground::Floor
    }

    fn glyph(&self) -> &'a str {
        if self.is_background() && 2 * self.walls >= self.cells { "#" } else { glyph(self.top) }
    }

    fn colour(&self) -> u8 {
        if self.is_background() {
            ansi::grey(self.walls, self.cells)
        } else {
            ansi::colours(self.top).1
        }
    }
}

/// The lines of a map with `scale` by `scale` cells in a block. In colour a character holds two
/// blocks, one above the other, which makes them square.
pub(super) fn lines(frame: &Frame, scale: usize, has_colour: bool) -> Vec<String> {
    let line = |row: usize| {
        let mut line = Line::default();
        for column in (0..frame.columns).step_by(scale) {
            let upper = Block::new(frame, scale, row, column);
            if !has_colour {
                line.push(upper.glyph(), None);
            } else if row + scale < frame.rows() {
                let lower = Block::new(frame, scale, row + scale, column);
                line.push("▀", Some((upper.colour(), lower.colour())));
            } else {
                line.push(" ", Some((upper.colour(), upper.colour())));
            }
        }
        line.finish()
    };
    (0..frame.rows()).step_by(if has_colour { 2 * scale } else { scale }).map(line).collect()
}

/// The key to a map of `frame`: a character or a swatch for each kind of cell that it has.
pub(super) fn key(frame: &Frame, has_colour: bool) -> Vec<(String, &'static str)> {
    let mut samples: Vec<&Tile> = Vec::new();
    for tile in &frame.tiles {
        if !samples.iter().any(|sample| glyph(sample) == glyph(tile)) {
            samples.push(tile);
        }
    }
    samples.sort_by_key(|tile| (tile.is_piece, tile.ground));
    let entry = |tile: &Tile| {
        let mut sample = Line::default();
        sample.push(glyph(tile), has_colour.then(|| ansi::colours(tile)));
        let name = match tile.ink {
            Some(ink) if tile.is_piece && tile.ground != Ground::Goal => ink.name(),
            _ => symbol(tile.ground).1,
        };
        (sample.finish(), name)
    };
    samples.into_iter().map(entry).collect()
}
