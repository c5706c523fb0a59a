//! Monkey boards that are built round a chosen route.

use super::{Board, Move};
use crate::base::rng::Rng;
use crate::spec::cells::Cells;
use crate::spec::generate::Size;
use crate::spec::rules::Rules;
use smallvec::SmallVec;

/// On a larger board a random walk would use more jumps than the judge allows.
const MOST_WALKED_CELLS: usize = 400;

/// Walls, into which free cells are cut one at a time. Each cell holds the number of free cells
/// that are one move away, plus [`FREE`] if it is free itself.
struct Walls(Cells<u8>);

const FREE: u8 = 100;

impl Walls {
    /// Whether this is a wall, and freeing it would add no second route between any two cells.
    fn may_free(&self, (row, column): Size) -> bool {
        self.0.at(row, column) <= 1
    }

    fn free(&mut self, at: Size) {
        let Self(cells) = self;
        cells.set(at.0, at.1, cells.at(at.0, at.1) + FREE);
        for (_, (row, column)) in neighbours((cells.rows, cells.columns), at) {
            cells.set(row, column, cells.at(row, column) + 1);
        }
    }
}

/// The moves from a cell that stay on a board of this size, and where they end.
fn neighbours(size: Size, at: Size) -> impl Iterator<Item = (Move, Size)> {
    let ends = Board::MOVES.iter().map(move |&(step, _)| (step, step.after(at)));
    ends.filter(move |&(_, (row, column))| row < size.0 && column < size.1)
}

/// A board with just one route, which makes the `needed` move: a random walk that never comes
/// within a move of its earlier cells (an induced path), and dead ends beside it.
pub(super) fn only_route(rng: &mut Rng, size: Size, needed: Move) -> Option<Board> {
    if size.0 * size.1 > MOST_WALKED_CELLS {
        return None;
    }
    let goal = (size.0 - 1, size.1 - 1);
    let mut walls = Walls(Cells::from_fn(size, |_, _| 0));
    let beside_goal: SmallVec<[Size; 12]> = neighbours(size, goal).map(|(_, to)| to).collect();
    let (mut at, mut jumps, mut is_made) = ((0, 0), 0, false);
    walls.free(at);
    while at != goal {
        let is_choice = |&(step, to): &(Move, Size)| {
            walls.may_free(to) && (is_made || step == needed || !beside_goal.contains(&to))
        };
        let choices: SmallVec<[_; 12]> = neighbours(size, at).filter(is_choice).collect();
        let mut is_urgent = |step, to| to == goal || !is_made && step == needed && rng.percent(50);
        let urgent = choices.iter().find(|&&(step, to)| is_urgent(step, to));
        // Of two random moves it takes the one that ends nearer to the goal.
        let mut any = || choices.get(rng.below(choices.len()));
        let nearer = [any(), any()].into_iter().flatten().max_by_key(|(_, to)| to.0 + to.1);
        let &(step, to) = urgent.or(nearer)?;
        is_made |= step == needed;
        jumps += u32::from(step.is_jump());
        at = to;
        walls.free(at);
    }
    for _ in 0..size.0 * size.1 / 2 {
        let cell = (rng.below(size.0), rng.below(size.1));
        if walls.may_free(cell) {
            walls.free(cell);
        }
    }
    Board::from_cells(jumps + rng.pick(&[0, 0, 1, 3]), walls.0.map(|cell| u8::from(cell < FREE)))
}

/// A board with no jumps, whose one corridor winds down it and takes `steps` moves, if the size
/// allows. Each pair of rows that it crosses from right to left and back adds twice its width.
pub(super) fn winding_corridor(rng: &mut Rng, size: Size, steps: usize) -> Option<Board> {
    let (rows, columns) = size;
    let mut detour =
        steps.checked_sub(rows + columns - 2).filter(|extra| extra.is_multiple_of(2))? / 2;
    let mut cells = Cells::from_fn(size, |row, column| u8::from(row > 0 && column + 1 < columns));
    let mut row = 2;
    while detour > 0 {
        let turns_left = rows.checked_sub(row + 3)? / 4 + 1;
        let least = detour.saturating_sub((turns_left - 1) * (columns - 1)).max(1);
        let width =
            Some(rng.within(least..=detour.min(columns - 1))).filter(|&width| width < columns)?;
        let turn = columns - 1 - width;
        for column in turn..columns {
            cells.set(row, column, 0);
            cells.set(row + 1, column, u8::from(column != turn));
            cells.set(row + 2, column, 0);
        }
        detour -= width;
        row += 4;
    }
    Board::from_cells(0, cells)
}
