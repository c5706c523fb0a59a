//! Marbles as a picture: one frame for the start, and one after each tilt.

use super::{Board, Cell, Move};
use crate::spec::cells::Cells;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Text, Tile};

impl Draw for Board {
    const LEGEND: &str =
        "# is a wall, O the hole, R the red marble and B the blue one. * is red in the hole.";
    const REACHABLE: &str = "where the red marble can roll";
    const MOVE_NAME: &str = "tilt";
    const HAS_FRAME_FOR_EACH_MOVE: bool = true;

    fn arrows(&self, _: usize) -> usize {
        2
    }

    fn frame(&self, moves: &[Move], states: &[[Cell; 2]]) -> Frame {
        let is_floor = |row, column| usize::from(self.is_floor((row as u8, column as u8)));
        let tile = |row, column| [Tile::WALL, Tile::FLOOR][is_floor(row, column)];
        let mut tiles = Cells::from_fn(self.sides(), tile).values;
        let mut place = |cell: Cell, letter: u8, ink: Ink| {
            let ground = if cell == self.hole { Ground::Goal } else { Ground::Floor };
            tiles[self.index_of(cell)] =
                Tile { ground, text: Text::of(letter), ink: Some(ink), is_piece: true };
        };
        place(self.hole, b'O', Ink::Black);
        let (before, after) = (states[moves.len().saturating_sub(1)], states[moves.len()]);
        place(after[0], if after[0] == self.hole { b'*' } else { b'R' }, Ink::Red);
        place(after[1], b'B', Ink::Blue);
        let arrow = |(which, ink): (usize, Ink)| {
            let (from, to) = (self.index_of(before[which]), self.index_of(after[which]));
            Arrow { from, to, ink, is_curved: false, is_route: true }
        };
        let caption = moves.last().map_or("start".into(), |&step| {
            let name = ["left", "right", "up", "down"][step as usize - 1];
            [itoa::Buffer::new().format(moves.len()), ". ", name].concat()
        });
        let arrows = [(0, Ink::Red), (1, Ink::Blue)].map(arrow).into();
        Frame { caption, columns: self.sides().1, tiles, arrows, ..Frame::default() }
    }

    fn tiles_reached(
        &self,
        [from, _]: [Cell; 2],
        [to, _]: [Cell; 2],
    ) -> impl Iterator<Item = usize> {
        let step = if from.0 == to.0 { 1 } else { self.sides().1 };
        (self.index_of(from.min(to))..self.index_of(from.max(to)) + 1).step_by(step)
    }
}
