//! A frame as a map, for a terminal too narrow for its numbers. Each character stands for a square
//! block of cells and shows the most important of them, so that no part of the route is lost.

use super::ansi::{self, Pen};
use super::put::into_string;
use crate::spec::draw::{Frame, Ground, Text, Tile};

/// Stands for the spaces within an entry of the key, at which no line may break.
pub(super) const BOND: &str = "_";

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

/// The character and the colour for the block whose first cell is at `row` and `column`.
fn block(frame: &Frame, scale: usize, row: usize, column: usize) -> (Text, u8) {
    let rows = frame.tiles.chunks(frame.columns).skip(row).take(scale);
    let tiles = rows.flat_map(|tiles| tiles.iter().skip(column).take(scale));
    let top = tiles.clone().rev().max_by_key(|tile| (tile.is_piece, tile.ground));
    let Some(top) = top.filter(|top| top.is_piece || top.ground > Ground::Floor) else {
        let walls = tiles.clone().filter(|tile| tile.ground == Ground::Wall).count();
        let cells = tiles.count();
        let shown = if 2 * walls >= cells { Tile::WALL } else { Tile::FLOOR };
        return (glyph(&shown), ansi::grey(walls, cells));
    };
    (glyph(top), ansi::colours(top).1)
}

/// The line that starts at `row`, of a map with `scale` by `scale` cells in a block. In colour a
/// character holds two blocks, one above the other, which makes them square.
pub(super) fn line(out: &mut Vec<u8>, frame: &Frame, row: usize, scale: usize, has_colour: bool) {
    let mut pen = Pen::default();
    for column in (0..frame.columns).step_by(scale) {
        let (glyph, upper) = block(frame, scale, row, column);
        if has_colour {
            let is_last = row + scale >= frame.rows();
            let lower = if is_last { upper } else { block(frame, scale, row + scale, column).1 };
            pen.switch(out, Some((upper, lower)));
            put!(out, if is_last { " " } else { "▀" });
        } else {
            put!(out, glyph);
        }
    }
    pen.switch(out, None);
}

/// The key to a map of `frame`: a character or a swatch for each kind of cell that it has.
pub(super) fn key(frame: &Frame, has_colour: bool) -> Vec<String> {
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
        into_string(sample) + BOND + &name.replace(' ', BOND)
    };
    samples.into_iter().map(entry).collect()
}
