//! Snakes as a picture.

use super::matrix::square_at;
use super::{Board, Move};
use crate::base::budget::Budget;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Text, Tile, each_legal_move};

impl Draw for Board {
    const LEGEND: &str =
        "a>b is a ladder or a snake from a to b, and [a] is a square on the route.";
    const REACHABLE: &str = "the squares on which a turn can end";

    fn tiles(&self) -> usize {
        self.side() * self.side()
    }

    fn arrows(&self, moves: usize) -> usize {
        self.jumps().count() + 2 * moves
    }

    fn frame(&self, moves: &[Move], states: &[u32]) -> Frame {
        let tile_of = self.tile_of_each_square();
        let mut tiles = vec![Tile::new(Ground::Wall, Text::EMPTY); self.tiles()];
        for square in 1..=self.squares {
            let ground = if square == self.squares { Ground::Goal } else { Ground::Floor };
            tiles[tile_of[square as usize]] = Tile::new(ground, Text::number(square));
        }
        for (from, to) in self.jumps().filter(|(from, to)| from != to) {
            let tile = &mut tiles[tile_of[from as usize]];
            tile.text = tile.text.then(Text::of(b'>')).then(Text::number(to));
            tile.ink = Some(jump_ink(from, to));
        }
        let arrow = |from: u32, to: u32, ink, is_curved| Arrow {
            from: tile_of[from as usize],
            to: tile_of[to as usize],
            ink,
            is_curved,
            is_route: true,
        };
        let jump = |from: u32, to: u32| arrow(from, to, jump_ink(from, to), from > to);
        let mut arrows: Vec<Arrow> =
            self.jumps().map(|(from, to)| Arrow { is_route: false, ..jump(from, to) }).collect();
        let mut stops = Vec::new();
        for (&Move(pips), pair) in moves.iter().zip(states.windows(2)) {
            let rolled_to = pair[0] + u32::from(pips);
            arrows
                .extend([arrow(pair[0], rolled_to, Ink::Blue, pips > 1), jump(rolled_to, pair[1])]);
            stops.push(tile_of[rolled_to as usize]);
            for square in [pair[0], rolled_to, pair[1]] {
                tiles[tile_of[square as usize]].visit();
            }
        }
        let (columns, coloured) = (self.side(), "Ladders and snakes");
        Frame { columns, tiles, arrows, is_numbered: true, coloured, stops, ..Frame::default() }
    }

    fn reachable(&self, cap: u32, budget: &mut Budget) -> Option<Vec<bool>> {
        let tile_of = self.tile_of_each_square();
        let mut is_reached = vec![false; self.tiles()];
        is_reached[tile_of[1]] = true;
        each_legal_move(self, cap, budget, |_, to| is_reached[tile_of[to as usize]] = true)?;
        Some(is_reached)
    }
}

impl Board {
    /// The side of the smallest square grid that holds the track.
    fn side(&self) -> usize {
        (self.squares as usize - 1).isqrt() + 1
    }

    fn tile_of_each_square(&self) -> Vec<usize> {
        let side = self.side();
        let mut tiles = vec![0; side * side + 1];
        for row in 0..side {
            (0..side).for_each(|column| tiles[square_at(side, row, column)] = row * side + column);
        }
        tiles
    }
}

fn jump_ink(from: u32, to: u32) -> Ink {
    if from < to { Ink::Green } else { Ink::Red }
}
