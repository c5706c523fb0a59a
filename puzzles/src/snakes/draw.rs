//! Snakes as a picture.

use super::{Board, Move};
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Text, Tile};
use crate::spec::rules::Rules;

impl Draw for Board {
    const LEGEND: &str =
        "a>b is a ladder or a snake from a to b, and [a] is a square on the route.";
    const REACHABLE: &str = "the squares on which a turn can end";

    fn arrows(&self, moves: usize) -> usize {
        self.jumps().count() + 2 * moves
    }

    fn frame(&self, moves: &[Move], states: &[u32]) -> Frame {
        let tile_of = self.tile_finder();
        let mut tiles = vec![Tile::new(Ground::Wall, Text::EMPTY); self.cell_count()];
        for square in 1..=self.squares {
            let ground = if square == self.squares { Ground::Goal } else { Ground::Floor };
            tiles[tile_of(square)] = Tile::new(ground, Text::number(square));
        }
        for (from, to) in self.jumps().filter(|(from, to)| from != to) {
            let tile = &mut tiles[tile_of(from)];
            tile.text = tile.text.then(Text::of(b'>')).then(Text::number(to));
            tile.ink = Some(jump_ink(from, to));
        }
        let arrow = |from, to, ink, is_curved| {
            let (from, to) = (tile_of(from), tile_of(to));
            Arrow { from, to, ink, is_curved, is_route: true }
        };
        let jump = |from: u32, to: u32| arrow(from, to, jump_ink(from, to), from > to);
        let mut arrows: Vec<Arrow> =
            self.jumps().map(|(from, to)| Arrow { is_route: false, ..jump(from, to) }).collect();
        for (&Move(pips), pair) in moves.iter().zip(states.windows(2)) {
            let rolled_to = pair[0] + u32::from(pips);
            arrows
                .extend([arrow(pair[0], rolled_to, Ink::Blue, pips > 1), jump(rolled_to, pair[1])]);
            for square in [pair[0], rolled_to, pair[1]] {
                tiles[tile_of(square)].visit();
            }
        }
        Frame { columns: self.side(), tiles, arrows, is_numbered: true, ..Frame::default() }
    }

    fn tiles_reached(&self, _: u32, to: u32) -> impl Iterator<Item = usize> {
        std::iter::once(self.tile_finder()(to))
    }
}

impl Board {
    /// Gives the tile of a square. The track starts at the bottom left, and turns on each row.
    fn tile_finder(&self) -> impl Fn(u32) -> usize {
        let side = self.side() as u32;
        move |square| {
            let (row, along) = ((square - 1) / side, (square - 1) % side);
            ((side - 1 - row) * side + if row % 2 == 0 { along } else { side - 1 - along }) as usize
        }
    }
}

fn jump_ink(from: u32, to: u32) -> Ink {
    if from < to { Ink::Green } else { Ink::Red }
}
