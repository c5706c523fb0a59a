//! Jelly as a picture.

use super::{Board, Move};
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
}
