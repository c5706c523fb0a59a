//! A frame as a map, for a terminal too narrow for its numbers. Each character stands for a square
//! block of cells and shows the most important of them, so that no part of the route is lost.

use super::ansi::{self, Pen};
use super::put::into_string;
use crate::spec::draw::{Frame, Ground, Text, Tile};

/// Each ground's character, and what the legend calls it.
fn symbol(ground: Ground) -> (u8, &'static str) {
    match ground {
        Ground::Wall => (b'#', "wall"),
        Ground::Floor => (b'.', "free"),
        Ground::Reachable => (b'+', "reachable"),
        Ground::Route => (b'*', "route"),
        Ground::Landing => (b'J', "end of a jump"),
        Ground::Start => (b'S', "start"),
        Ground::Goal => (b'G', "goal"),
    }
}

/// The tile in one character.
pub(super) fn glyph(tile: &Tile) -> Text {
    if tile.is_piece { tile.text } else { Text::of(symbol(tile.ground).0) }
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

    fn glyph(&self) -> Text {
        let is_mostly_wall = self.is_background() && 2 * self.walls >= self.cells;
        glyph(if is_mostly_wall { &Tile::WALL } else { self.top })
    }

    fn colour(&self) -> u8 {
        if self.is_background() {
            ansi::grey(self.walls, self.cells)
        } else {
            ansi::colours(self.top).1
        }
    }
}

/// The line that starts at `row`, of a map with `scale` by `scale` cells in a block. In colour a
/// character holds two blocks, one above the other, which makes them square.
pub(super) fn line(out: &mut Vec<u8>, frame: &Frame, row: usize, scale: usize, has_colour: bool) {
    let mut pen = Pen::default();
    for column in (0..frame.columns).step_by(scale) {
        let upper = Block::new(frame, scale, row, column);
        if !has_colour {
            put!(out, upper.glyph());
        } else if row + scale < frame.rows() {
            let lower = Block::new(frame, scale, row + scale, column);
            pen.switch(out, Some((upper.colour(), lower.colour())));
            put!(out, "▀");
        } else {
            pen.switch(out, Some((upper.colour(), upper.colour())));
            put!(out, " ");
        }
    }
    pen.switch(out, None);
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
        let (mut sample, mut pen) = (Vec::new(), Pen::default());
        pen.switch(&mut sample, has_colour.then(|| ansi::colours(tile)));
        put!(&mut sample, glyph(tile));
        pen.switch(&mut sample, None);
        let name = match tile.ink {
            Some(ink) if tile.is_piece && tile.ground != Ground::Goal => ink.name(),
            _ => symbol(tile.ground).1,
        };
        (into_string(sample), name)
    };
    samples.into_iter().map(entry).collect()
}
