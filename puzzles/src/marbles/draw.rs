//! Marbles as a picture: one frame for the start, and one after each tilt.

use super::{Board, Cell, Move};
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Tile};

impl Draw for Board {
    const LEGEND: &str =
        "# is a wall, O the hole, R the red marble and B the blue one. * is red in the hole.";

    fn tiles(&self, moves: usize) -> usize {
        self.sides().0 * self.sides().1 * (moves + 1)
    }

    fn frames(&self, moves: &[Move], states: &[[Cell; 2]]) -> Vec<Frame> {
        let columns = self.sides().1;
        let place = |(row, column): Cell| usize::from(row) * columns + usize::from(column);
        let tile = |symbol: char| {
            if symbol == '#' { Tile::new(Ground::Wall, "#") } else { Tile::new(Ground::Floor, ".") }
        };
        let mut empty: Vec<Tile> = self.cells().chars().map(tile).collect();
        empty[place(self.hole)] = Tile { disc: Some(Ink::Black), ..Tile::new(Ground::Goal, "O") };
        let frame = |(index, marbles): (usize, &[Cell; 2])| {
            let (mut tiles, mut arrows) = (empty.clone(), Vec::new());
            for (which, (name, ink)) in [("R", Ink::Red), ("B", Ink::Blue)].into_iter().enumerate()
            {
                let (from, to) =
                    (place(states[index.saturating_sub(1)][which]), place(marbles[which]));
                let text = if marbles[which] == self.hole { "*" } else { name };
                tiles[to] = Tile {
                    label: name.into(),
                    disc: Some(ink),
                    ..Tile::new(tiles[to].ground, text)
                };
                arrows.push(Arrow { from, to, ink, is_curved: false, is_faint: false });
            }
            let caption = index
                .checked_sub(1)
                .map_or("start".into(), |at| format!("{index}. {:?}", moves[at]).to_lowercase());
            Frame { caption, columns, tiles, arrows }
        };
        states.iter().enumerate().map(frame).collect()
    }
}
