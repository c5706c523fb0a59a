//! Monkey as a picture.

use super::{Board, Move};
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Tile};

impl Draw for Board {
    const LEGEND: &str =
        "# is a wall and S the start. n is where move n ends, n* a jump, and G a goal not reached.";

    fn tiles(&self, _: usize) -> usize {
        self.free.rows() * self.free.columns()
    }

    fn frames(&self, moves: &[Move], states: &[(usize, usize, u32)]) -> Vec<Frame> {
        let (columns, goal) = (self.free.columns(), self.tiles(0) - 1);
        let tile = |cell: u8| {
            if cell == 0 { Tile::new(Ground::Floor, ".") } else { Tile::new(Ground::Wall, "#") }
        };
        let labelled = |ground: Ground, label: String| Tile {
            label: label.clone(),
            ..Tile::new(ground, label)
        };
        let mut tiles: Vec<Tile> = self.cells().into_iter().map(tile).collect();
        if tiles[goal].ground == Ground::Floor {
            tiles[goal] = labelled(Ground::Goal, "G".into());
        }
        tiles[0] = labelled(Ground::Visited, "S".into());
        let mut arrows = Vec::new();
        for (index, (step, pair)) in moves.iter().zip(states.windows(2)).enumerate() {
            let [from, to] = [pair[0], pair[1]].map(|(row, column, _)| row * columns + column);
            tiles[to] = labelled(
                if to == goal { Ground::Goal } else { Ground::Visited },
                (index + 1).to_string(),
            );
            tiles[to].text.extend(step.is_jump().then_some('*'));
            let ink = if step.is_jump() { Ink::Orange } else { Ink::Blue };
            arrows.push(Arrow { from, to, ink, is_curved: step.is_jump(), is_faint: false });
        }
        vec![Frame { caption: String::new(), columns, tiles, arrows }]
    }
}
