//! Monkey as a picture.

use super::{Board, Move};
use crate::base::budget::Budget;
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Text, Tile};

impl Draw for Board {
    const LEGEND: &str =
        "# is a wall and S the start. n is where move n ends, n* a jump, and G a goal not reached.";
    const REACHABLE: &str = "the cells that can be reached with K jumps";

    fn tiles(&self) -> usize {
        self.free.rows() * self.free.columns()
    }

    fn frame(&self, moves: &[Move], states: &[(usize, usize, u32)]) -> Frame {
        let columns = self.free.columns();
        let goal = self.tiles() - 1;
        let mut tiles = Vec::with_capacity(self.tiles());
        for row in 0..self.free.rows() {
            let tile = |column| [Tile::WALL, Tile::FLOOR][usize::from(self.free.get(row, column))];
            tiles.extend((0..columns).map(tile));
        }
        if tiles[goal].ground == Ground::Floor {
            tiles[goal] = Tile::new(Ground::Goal, Text::of(b'G'));
        }
        tiles[0] = Tile::new(Ground::Start, Text::of(b'S'));
        let mut arrows = Vec::with_capacity(moves.len());
        for ((number, step), pair) in (1..).zip(moves).zip(states.windows(2)) {
            let [from, to] = [pair[0], pair[1]].map(|(row, column, _)| row * columns + column);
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

    /// A flood by steps and then one round of jumps, in turn, so the work does not grow with K.
    fn reachable(&self, _: u32, budget: &mut Budget) -> Option<Vec<bool>> {
        // Two blocked cells on every side make up for the tests of the edges.
        let (rows, columns) = (self.free.rows(), self.free.columns());
        let cells = || (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let place = |(row, column): (usize, usize)| (row + 2) * (columns + 4) + column + 2;
        let mut is_new = vec![false; (rows + 4) * (columns + 4)];
        cells().skip(1).for_each(|cell| is_new[place(cell)] = self.free.get(cell.0, cell.1));
        let mut expand = |queue: &mut Vec<usize>, next: usize, moves: &[Move]| {
            for (down, right) in moves.iter().map(|step| step.offset()) {
                let to = queue[next].wrapping_add_signed(down * (columns as isize + 4) + right);
                if std::mem::take(&mut is_new[to]) {
                    queue.push(to);
                }
            }
        };
        let mut queue = vec![place((0, 0))];
        let (mut flooded, mut jumps) = (0, 0);
        while flooded < queue.len() {
            let first = flooded;
            while flooded < queue.len() {
                budget.spend(1).ok()?;
                expand(&mut queue, flooded, &Move::STEPS);
                flooded += 1;
            }
            if jumps < self.most_jumps {
                (first..flooded).for_each(|next| expand(&mut queue, next, &Move::JUMPS));
                jumps += 1;
            }
        }
        let mut is_reached = Vec::with_capacity(self.tiles());
        cells().for_each(|at| is_reached.push(self.free.get(at.0, at.1) & !is_new[place(at)]));
        Some(is_reached)
    }
}

#[cfg(test)]
mod tests {
    use super::Board;
    use crate::base::budget::{Budget, Limits};
    use crate::base::rng::Rng;
    use crate::spec::draw::{Draw, each_legal_move};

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
            let mut expected = vec![false; board.tiles()];
            expected[0] = true;
            each_legal_move(&board, u32::MAX, &mut budget, |_, (row, column, _)| {
                expected[row * width as usize + column] = true;
            });
            assert_eq!(board.reachable(u32::MAX, &mut budget), Some(expected), "{board:?}");
        }
    }
}
