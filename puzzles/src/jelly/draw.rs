//! Jelly as a picture.

use super::{Board, Move};
use crate::base::budget::Budget;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Tile, each_legal_move};

impl Draw for Board {
    const LEGEND: &str = "[n] is a cell on the route, and G is the goal.";
    const REACHABLE: &str = "the cells that can be reached";

    fn tiles(&self, _: usize) -> usize {
        self.len() * self.len()
    }

    fn frames(&self, moves: &[Move], states: &[(usize, usize)]) -> Vec<Frame> {
        let columns = self.len();
        let tile = |jump: i64| match jump {
            ..0 => Tile::labelled(Ground::Goal, "G"),
            _ => Tile::labelled(Ground::Floor, jump.to_string()),
        };
        let mut tiles: Vec<Tile> = self.cells().into_iter().map(tile).collect();
        let route: Vec<usize> = states.iter().map(|(row, column)| row * columns + column).collect();
        if !moves.is_empty() {
            route.iter().for_each(|&at| tiles[at].visit());
        }
        let arrow = |pair: &[usize]| {
            let is_curved = ![1, columns].contains(&(pair[1] - pair[0]));
            Arrow { from: pair[0], to: pair[1], ink: Ink::Blue, is_curved, is_route: true }
        };
        let arrows = route.windows(2).map(arrow).collect();
        vec![Frame { columns, tiles, arrows, is_numbered: true, ..Frame::default() }]
    }

    fn reachable(&self, cap: u32, budget: &mut Budget) -> Option<Vec<usize>> {
        let mut tiles = vec![0];
        each_legal_move(self, cap, budget, |_, (row, column)| {
            tiles.push(row * self.len() + column);
        })?;
        Some(tiles)
    }
}
