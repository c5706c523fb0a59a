//! Marbles as a picture: one frame for the start, and one after each tilt.

use super::{Board, Cell, Move};
use crate::base::budget::Budget;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Text, Tile, each_legal_move};

impl Draw for Board {
    const LEGEND: &str =
        "# is a wall, O the hole, R the red marble and B the blue one. * is red in the hole.";
    const REACHABLE: &str = "where the red marble can roll";
    const MOVE_NAME: &str = "tilt";
    const HAS_FRAME_FOR_EACH_MOVE: bool = true;

    fn tiles(&self) -> usize {
        self.sides().0 * self.sides().1
    }

    fn arrows(&self, _: usize) -> usize {
        2
    }

    fn frame(&self, moves: &[Move], states: &[[Cell; 2]]) -> Frame {
        let mut tiles = vec![Tile::WALL; self.tiles()];
        for row in 1..self.rows - 1 {
            for cell in (1..self.columns - 1).map(|column| (row, column)) {
                let tile = [Tile::WALL, Tile::FLOOR][usize::from(self.is_floor(cell))];
                tiles[self.tile_of(cell)] = tile;
            }
        }
        let mut place = |cell: Cell, letter: u8, ink: Ink| {
            let ground = if cell == self.hole { Ground::Goal } else { Ground::Floor };
            tiles[self.tile_of(cell)] =
                Tile { ground, text: Text::of(letter), ink: Some(ink), is_piece: true };
        };
        place(self.hole, b'O', Ink::Black);
        let (before, after) = (states[moves.len().saturating_sub(1)], states[moves.len()]);
        place(after[0], if after[0] == self.hole { b'*' } else { b'R' }, Ink::Red);
        place(after[1], b'B', Ink::Blue);
        let arrow = |(which, ink): (usize, Ink)| {
            let (from, to) = (self.tile_of(before[which]), self.tile_of(after[which]));
            Arrow { from, to, ink, is_curved: false, is_route: true }
        };
        let caption = moves.last().map_or("start".into(), |&step| {
            let name = ["left", "right", "up", "down"][step as usize - 1];
            [itoa::Buffer::new().format(moves.len()), ". ", name].concat()
        });
        let arrows = [(0, Ink::Red), (1, Ink::Blue)].map(arrow).into();
        Frame { caption, columns: self.sides().1, tiles, arrows, ..Frame::default() }
    }

    fn reachable(&self, cap: u32, budget: &mut Budget) -> Option<Vec<bool>> {
        let mut is_reached = vec![false; self.tiles()];
        is_reached[self.tile_of(self.red)] = true;
        each_legal_move(self, cap, budget, |[before, _], [after, _]| {
            for row in before.0.min(after.0)..before.0.max(after.0) + 1 {
                for column in before.1.min(after.1)..before.1.max(after.1) + 1 {
                    is_reached[self.tile_of((row, column))] = true;
                }
            }
        })?;
        Some(is_reached)
    }
}

impl Board {
    fn tile_of(&self, (row, column): Cell) -> usize {
        usize::from(row) * self.sides().1 + usize::from(column)
    }
}
