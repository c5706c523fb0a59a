//! Monkey as a picture.

use super::{Board, Move};
use crate::base::budget::Budget;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Tile};
use crate::spec::rules::Rules;
use std::collections::VecDeque;

impl Draw for Board {
    const LEGEND: &str =
        "# is a wall and S the start. n is where move n ends, n* a jump, and G a goal not reached.";
    const REACHABLE: &str = "the cells that can be reached with K jumps";

    fn tiles(&self, _: usize) -> usize {
        self.free.rows() * self.free.columns()
    }

    fn frames(&self, moves: &[Move], states: &[(usize, usize, u32)]) -> Vec<Frame> {
        let columns = self.free.columns();
        let goal = self.tiles(0) - 1;
        let tile = |cell: u8| match cell {
            0 => Tile::new(Ground::Floor, "."),
            _ => Tile::new(Ground::Wall, "#"),
        };
        let mut tiles: Vec<Tile> = self.cells().into_iter().map(tile).collect();
        if tiles[goal].ground == Ground::Floor {
            tiles[goal] = Tile::labelled(Ground::Goal, "G");
        }
        tiles[0] = Tile::labelled(Ground::Start, "S");
        let mut arrows = Vec::new();
        for (index, (step, pair)) in moves.iter().zip(states.windows(2)).enumerate() {
            let [from, to] = [pair[0], pair[1]].map(|(row, column, _)| row * columns + column);
            let (ground, ink, mark) = if step.is_jump() {
                (Ground::Landing, Ink::Orange, "*")
            } else {
                (Ground::Route, Ink::Blue, "")
            };
            let number = index + 1;
            tiles[to] = Tile {
                label: number.to_string().into(),
                ..Tile::new(
                    if to == goal { Ground::Goal } else { ground },
                    format!("{number}{mark}"),
                )
            };
            arrows.push(Arrow { from, to, ink, is_curved: step.is_jump(), is_route: true });
        }
        vec![Frame { columns, tiles, arrows, ..Frame::default() }]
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

    /// 0-1 breadth-first search for the fewest jumps to each cell, so the work does not grow with K.
    fn reachable(&self, _: u32, budget: &mut Budget) -> Option<Vec<usize>> {
        let tile_of = |row: usize, column: usize| row * self.free.columns() + column;
        let mut fewest_jumps = vec![u32::MAX; self.tiles(0)];
        fewest_jumps[0] = 0;
        let mut queue = VecDeque::from([self.start()]);
        while let Some(state) = queue.pop_front() {
            budget.spend(Self::MOVES.len()).ok()?;
            for &(step, _) in Self::MOVES {
                let Ok(next @ (row, column, jumps)) = self.play(state, step) else { continue };
                if jumps < fewest_jumps[tile_of(row, column)] {
                    fewest_jumps[tile_of(row, column)] = jumps;
                    if step.is_jump() { queue.push_back(next) } else { queue.push_front(next) }
                }
            }
        }
        Some((0..fewest_jumps.len()).filter(|&at| fewest_jumps[at] < u32::MAX).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::Board;
    use crate::base::budget::{Budget, Limits};
    use crate::base::rng::Rng;
    use crate::spec::draw::{Draw, each_legal_move};
    use std::collections::BTreeSet;

    #[test]
    fn the_reachable_cells_are_those_of_a_search_over_all_states() {
        let mut rng = Rng::new(1, 0);
        let mut budget = Budget::new(Limits::default());
        for round in 0..300 {
            let width = 1 + round % 13;
            let height = 1 + round % 11;
            let mut cells: Vec<u8> =
                (0..width * height).map(|_| u8::from(rng.percent(60))).collect();
            cells[0] = 0;
            let board = Board::new(round % 5, width, height, &cells).unwrap();
            let mut expected = BTreeSet::from([0]);
            each_legal_move(&board, u32::MAX, &mut budget, |_, (row, column, _)| {
                expected.insert(row * width as usize + column);
            });
            assert_eq!(
                board.reachable(u32::MAX, &mut budget),
                Some(Vec::from_iter(expected)),
                "{board:?}"
            );
        }
    }
}
