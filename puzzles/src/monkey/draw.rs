//! Monkey as a picture.

use super::solve::reached_cells;
use super::{Board, Move};
use crate::base::budget::Budget;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Text, Tile};
use crate::spec::rules::Rules;

impl Draw for Board {
    const LEGEND: &str =
        "# is a wall and S the start. n is where move n ends, n* a jump, and G a goal not reached.";
    const REACHABLE: &str = "the cells that can be reached with K jumps";

    fn frame(&self, moves: &[Move], states: &[(usize, usize, u32)]) -> Frame {
        let columns = self.free.columns();
        let goal = self.cell_count() - 1;
        let mut tiles = Vec::with_capacity(self.cell_count());
        for words in self.free.words().chunks(self.free.words_per_row()) {
            let is_free = |at: usize| words[at / 64] >> (at % 64) & 1;
            tiles.extend((0..columns).map(|at| [Tile::WALL, Tile::FLOOR][is_free(at) as usize]));
        }
        if tiles[goal].ground == Ground::Floor {
            tiles[goal] = Tile::new(Ground::Goal, Text::of(b'G'));
        }
        tiles[0] = Tile::new(Ground::Start, Text::of(b'S'));
        let mut arrows = Vec::with_capacity(moves.len());
        for ((number, step), pair) in (1..).zip(moves).zip(states.windows(2)) {
            let [from, to] = [pair[0], pair[1]].map(|state| self.position(state));
            let (ground, ink, mark) = if step.is_jump() {
                (Ground::Landing, Ink::Orange, Text::of(b'*'))
            } else {
                (Ground::Route, Ink::Blue, Text::EMPTY)
            };
            let ground = if to == goal { Ground::Goal } else { ground };
            tiles[to] = Tile::new(ground, Text::number(number).then(mark));
            arrows.push(Arrow { from, to, ink, is_curved: step.is_jump(), is_route: true });
        }
        Frame { columns, tiles, arrows, ..Frame::default() }
    }

    fn note(&self, moves: &[Move]) -> Option<String> {
        let mut note = format!("K = {} (the most jumps allowed)", self.most_jumps);
        if !moves.is_empty() {
            let jumps = moves.iter().filter(|step| step.is_jump()).count();
            note += &format!(", and the route uses {jumps}");
        }
        note.push('.');
        if !self.free.get(self.free.rows() - 1, self.free.columns() - 1) {
            note += " The goal is a wall.";
        }
        Some(note)
    }

    /// The work of a flood fill does not grow with K. No judge of this puzzle has a cap.
    fn reachable(&self, _: u32, budget: &mut Budget) -> Option<Vec<bool>> {
        reached_cells(self, budget).ok()
    }
}
