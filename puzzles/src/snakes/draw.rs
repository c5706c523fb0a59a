//! Snakes as a picture.

use super::matrix::square_at;
use super::{Board, Move};
use crate::base::budget::Budget;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Tile, each_legal_move};

impl Draw for Board {
    const LEGEND: &str =
        "a>b is a ladder or a snake from a to b, and [a] is a square on the route.";
    const REACHABLE: &str = "the squares on which a turn can end";

    fn tiles(&self, _: usize) -> usize {
        self.squares as usize
    }

    fn frames(&self, moves: &[Move], states: &[u32]) -> Vec<Frame> {
        let side = self.side();
        let tile_of = self.tile_of_each_square();
        let mut tiles: Vec<Tile> = (0..side * side)
            .map(|at| self.tile(square_at(side, at / side, at % side) as u32))
            .collect();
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
        let footnote = self.list_of_jumps();
        vec![Frame {
            columns: side,
            tiles,
            arrows,
            is_numbered: true,
            footnote,
            stops,
            ..Frame::default()
        }]
    }

    fn reachable(&self, cap: u32, budget: &mut Budget) -> Option<Vec<usize>> {
        let mut is_reached = vec![false; self.squares as usize + 1];
        is_reached[1] = true;
        each_legal_move(self, cap, budget, |_, square| is_reached[square as usize] = true)?;
        let tiles = self.tile_of_each_square().into_iter().zip(is_reached);
        Some(tiles.filter(|&(_, is_reached)| is_reached).map(|(tile, _)| tile).collect())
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
        for at in 0..side * side {
            tiles[square_at(side, at / side, at % side)] = at;
        }
        tiles
    }

    fn tile(&self, square: u32) -> Tile {
        if square > self.squares {
            return Tile::new(Ground::Wall, "");
        }
        let ground = if square == self.squares { Ground::Goal } else { Ground::Floor };
        let plain = Tile::labelled(ground, square.to_string());
        match self.landing(square) {
            to if to == square => plain,
            to => Tile {
                text: format!("{square}>{to}").into(),
                ink: Some(jump_ink(square, to)),
                ..plain
            },
        }
    }

    fn list_of_jumps(&self) -> String {
        let mut jumps: Vec<_> = self.jumps().collect();
        if jumps.is_empty() {
            return String::new();
        }
        jumps.sort_unstable();
        let words: Vec<_> = jumps.iter().map(|(from, to)| format!("{from}>{to}")).collect();
        format!("Ladders and snakes: {}", words.join(" "))
    }
}

fn jump_ink(from: u32, to: u32) -> Ink {
    if from < to { Ink::Green } else { Ink::Red }
}
