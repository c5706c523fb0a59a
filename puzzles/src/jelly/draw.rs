//! Jelly as a picture.

use super::{Board, Move};
use crate::base::budget::Budget;
use crate::spec::cells::Cells;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Text, Tile};
use crate::spec::rules::Rules;

impl Draw for Board {
    const LEGEND: &str = "[n] is a cell on the route, and G is the goal.";
    const REACHABLE: &str = "the cells that can be reached";

    fn frame(&self, moves: &[Move], states: &[(usize, usize)]) -> Frame {
        let columns = self.len();
        let tile = |row, column| Tile::new(Ground::Floor, Text::number(self.jump(row, column)));
        let mut tiles = Cells::from_fn((columns, columns), tile).values;
        tiles[self.cell_count() - 1] = Tile::new(Ground::Goal, Text::of(b'G'));
        let route: Vec<usize> = states.iter().map(|&at| self.position(at)).collect();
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
        let (side, mut is_reached) = (self.len(), vec![false; self.cell_count()]);
        is_reached[0] = true;
        for at in 0..is_reached.len() {
            if is_reached[at] {
                let successors = self.successors((at / side, at % side));
                successors.for_each(|(_, (row, column))| is_reached[row * side + column] = true);
            }
        }
        Some(is_reached)
    }
}
