//! Jelly as a picture.

use super::{Board, Move};
use crate::base::budget::Budget;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Text, Tile};
use crate::spec::rules::Rules;

impl Draw for Board {
    const LEGEND: &str = "[n] is a cell on the route, and G is the goal.";
    const REACHABLE: &str = "the cells that can be reached";

    fn tiles(&self) -> usize {
        self.len() * self.len()
    }

    fn frame(&self, moves: &[Move], states: &[(usize, usize)]) -> Frame {
        let columns = self.len();
        let mut tiles = Vec::with_capacity(self.tiles());
        for row in 0..columns {
            let tile = |column| Tile::new(Ground::Floor, Text::number(self.jump(row, column)));
            tiles.extend((0..columns).map(tile));
        }
        tiles[self.tiles() - 1] = Tile::new(Ground::Goal, Text::of(b'G'));
        let route: Vec<usize> = states.iter().map(|(row, column)| row * columns + column).collect();
        if !moves.is_empty() {
            route.iter().for_each(|&at| tiles[at].visit());
        }
        let arrow = |pair: &[usize]| {
            let is_curved = ![1, columns].contains(&(pair[1] - pair[0]));
            Arrow { from: pair[0], to: pair[1], ink: Ink::Blue, is_curved, is_route: true }
        };
        let arrows = route.windows(2).map(arrow).collect();
        Frame { columns, tiles, arrows, is_numbered: true, ..Frame::default() }
    }

    /// Every move leads to a later cell, so one pass finds them all.
    fn reachable(&self, _: u32, _: &mut Budget) -> Option<Vec<bool>> {
        let side = self.len();
        let mut is_reached = vec![false; self.tiles()];
        is_reached[0] = true;
        for at in 0..is_reached.len() {
            if is_reached[at] {
                let play = |&(step, _)| self.play((at / side, at % side), step);
                for (row, column) in Self::MOVES.iter().flat_map(play) {
                    is_reached[row * side + column] = true;
                }
            }
        }
        Some(is_reached)
    }
}
