//! Jelly as a picture.

use super::{Board, Move};
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Tile};

impl Draw for Board {
    const LEGEND: &str = "[n] is a cell on the route, and G is the goal.";

    fn tiles(&self, _: usize) -> usize {
        self.len() * self.len()
    }

    fn frames(&self, moves: &[Move], states: &[(usize, usize)]) -> Vec<Frame> {
        let tile = |jump: i64| {
            let (ground, label) = if jump < 0 {
                (Ground::Goal, "G".into())
            } else {
                (Ground::Floor, jump.to_string())
            };
            Tile { label: label.clone(), ..Tile::new(ground, label) }
        };
        let mut tiles: Vec<Tile> = self.cells().into_iter().map(tile).collect();
        let visited: Vec<usize> =
            states.iter().map(|(row, column)| row * self.len() + column).collect();
        for &at in visited.iter().filter(|_| !moves.is_empty()) {
            tiles[at].text = format!("[{}]", tiles[at].text);
            if tiles[at].ground == Ground::Floor {
                tiles[at].ground = Ground::Visited;
            }
        }
        let arrow = |pair: &[usize]| {
            let is_curved = ![1, self.len()].contains(&(pair[1] - pair[0]));
            Arrow { from: pair[0], to: pair[1], ink: Ink::Blue, is_curved, is_faint: false }
        };
        vec![Frame {
            caption: String::new(),
            columns: self.len(),
            tiles,
            arrows: visited.windows(2).map(arrow).collect(),
        }]
    }
}
