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
        for words in self.rows_of_words() {
            tiles.extend(
                (0..columns).map(|at| [Tile::WALL, Tile::FLOOR][usize::from(bit(words, at))]),
            );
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
        let row_start = |row: usize| (row + 2) * (columns + 4) + 2;
        let mut is_new = vec![false; (rows + 4) * (columns + 4)];
        for (row, words) in self.rows_of_words().enumerate() {
            let cells = is_new[row_start(row)..][..columns].iter_mut();
            cells.enumerate().for_each(|(at, is_new)| *is_new = bit(words, at));
        }
        let is_free = is_new.clone();
        is_new[row_start(0)] = false;
        let offset = |step: Move| step.offset().0 * (columns as isize + 4) + step.offset().1;
        let (steps, leaps) = (Move::STEPS.map(offset), Move::JUMPS.map(offset));
        let mut queue = vec![0; self.tiles() + 1];
        queue[0] = row_start(0) as u32;
        // Each cell is written to the queue, but kept only if it is new: a branch would be a guess.
        let mut expand = |next: usize, end: &mut usize, offsets: &[isize]| {
            let from = queue[next] as usize;
            for &offset in offsets {
                let to = from.wrapping_add_signed(offset);
                queue[*end] = to as u32;
                *end += usize::from(std::mem::take(&mut is_new[to]));
            }
        };
        let (mut flooded, mut end, mut jumps) = (0, 1, 0);
        while flooded < end {
            let first = flooded;
            while flooded < end {
                budget.spend(1).ok()?;
                expand(flooded, &mut end, &steps);
                flooded += 1;
            }
            if jumps < self.most_jumps {
                (first..flooded).for_each(|next| expand(next, &mut end, &leaps));
                jumps += 1;
            }
        }
        let mut is_reached = Vec::with_capacity(self.tiles());
        for row in (0..rows).map(|row| row_start(row)..row_start(row) + columns) {
            let cells = is_free[row.clone()].iter().zip(&is_new[row]);
            is_reached.extend(cells.map(|(&is_free, &is_new)| is_free & !is_new));
        }
        Some(is_reached)
    }
}

impl Board {
    fn rows_of_words(&self) -> impl Iterator<Item = &[u64]> {
        self.free.words().chunks(self.free.columns().div_ceil(64))
    }
}

#[inline(always)]
fn bit(words: &[u64], column: usize) -> bool {
    words[column / 64] >> (column % 64) & 1 == 1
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
