//! Marbles as a picture: one frame for the start, and one after each tilt.

use super::{Board, Cell, Move};
use crate::base::budget::Budget;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Tile, each_legal_move};

impl Draw for Board {
    const LEGEND: &str =
        "# is a wall, O the hole, R the red marble and B the blue one. * is red in the hole.";
    const REACHABLE: &str = "where the red marble can roll";
    const MOVE_NAME: &str = "tilt";

    fn tiles(&self, moves: usize) -> usize {
        self.sides().0 * self.sides().1 * (moves + 1)
    }

    fn frames(&self, moves: &[Move], states: &[[Cell; 2]]) -> Vec<Frame> {
        let tile = |symbol: char| match symbol {
            '#' => Tile::new(Ground::Wall, "#"),
            _ => Tile::new(Ground::Floor, "."),
        };
        let piece = |ink: Ink, tile: Tile| Tile { ink: Some(ink), is_piece: true, ..tile };
        let mut empty: Vec<Tile> = self.cells().chars().map(tile).collect();
        empty[self.tile_of(self.hole)] = piece(Ink::Black, Tile::new(Ground::Goal, "O"));

        let frame = |(index, marbles): (usize, &[Cell; 2])| {
            let mut tiles = empty.clone();
            let mut arrows = Vec::new();
            for (which, name, ink) in [(0, "R", Ink::Red), (1, "B", Ink::Blue)] {
                let from = self.tile_of(states[index.saturating_sub(1)][which]);
                let to = self.tile_of(marbles[which]);
                let text = if marbles[which] == self.hole { "*" } else { name };
                tiles[to] =
                    piece(ink, Tile { label: name.into(), ..Tile::new(tiles[to].ground, text) });
                arrows.push(Arrow { from, to, ink, is_curved: false, is_route: true });
            }
            let caption = match index {
                0 => "start".into(),
                _ => format!("{index}. {:?}", moves[index - 1]).to_lowercase(),
            };
            Frame { caption, columns: self.sides().1, tiles, arrows, ..Frame::default() }
        };
        states.iter().enumerate().map(frame).collect()
    }

    fn reachable(&self, cap: u32, budget: &mut Budget) -> Option<Vec<usize>> {
        let mut is_reached = vec![false; self.tiles(0)];
        each_legal_move(self, cap, budget, |[before, _], [after, _]| {
            for row in before.0.min(after.0)..=before.0.max(after.0) {
                for column in before.1.min(after.1)..=before.1.max(after.1) {
                    is_reached[self.tile_of((row, column))] = true;
                }
            }
        })?;
        is_reached[self.tile_of(self.red)] = true;
        Some((0..is_reached.len()).filter(|&at| is_reached[at]).collect())
    }
}

impl Board {
    fn tile_of(&self, (row, column): Cell) -> usize {
        usize::from(row) * self.sides().1 + usize::from(column)
    }
}
