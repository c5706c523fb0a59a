//! Jelly boards to test programs with.

use super::Board;
use super::parse::Layout;
use crate::base::rng::Rng;
use crate::spec::cells::{Cells, cuts};
use crate::spec::dialect::Variant;
use crate::spec::generate::{Generate, Property, Size};
use crate::spec::positions::fewest_moves;
use std::ops::RangeInclusive;

impl Board {
    fn from_cells(cells: &Cells<i64>) -> Option<Self> {
        Self::new(cells.rows as u32, &cells.values).ok()
    }

    fn to_cells(&self) -> Cells<i64> {
        Cells { rows: self.len(), columns: self.len(), values: self.cells() }
    }

    /// Whether the board could be won if `change` were applied to every jump.
    fn is_solvable_with(&self, change: fn(i64) -> i64) -> bool {
        let jumps: Vec<_> = self.cells().into_iter().map(change).collect();
        Self::new(self.side(), &jumps).is_ok_and(|board| fewest_moves(&board).is_some())
    }

    /// The board less some rows and as many columns, with the jumps across them shortened.
    fn cut(&self, first_row: usize, first_column: usize, count: usize) -> Option<Self> {
        let mut cells = self.to_cells();
        for (at, jump) in cells.values.iter_mut().enumerate() {
            let crosses = |from: usize, first: usize| {
                from < first && from as i64 + *jump >= (first + count) as i64
            };
            if crosses(at / self.len(), first_row) || crosses(at % self.len(), first_column) {
                *jump -= count as i64;
            }
        }
        let [rows, columns] = [first_row, first_column].map(|first| first..first + count);
        Self::from_cells(&cells.without(rows, columns))
    }
}

/// The board of these cells, with each jump that would land on the goal changed so that it does
/// not.
pub(super) fn blocked_goal(mut cells: Cells<i64>) -> Option<Board> {
    let last = cells.rows - 1;
    for distance in 1..=last {
        for (row, column) in [(last, last - distance), (last - distance, last)] {
            if cells.at(row, column) == distance as i64 {
                cells.set(row, column, if distance == 1 { 2 } else { 1 });
            }
        }
    }
    Board::from_cells(&cells)
}

/// Writes a random route to the goal over the cells, of jumps up to `longest`.
fn plant_route(rng: &mut Rng, cells: &mut Cells<i64>, longest: usize) {
    let (last, mut at) = (cells.rows - 1, [0, 0]);
    while at != [last, last] {
        let axis = usize::from(at[0] == last || (at[1] < last && rng.percent(50)));
        let jump = rng.within(1..=longest.min(last - at[axis]));
        cells.set(at[0], at[1], jump as i64);
        at[axis] += jump;
    }
}

/// A route along the top row and down the last column, by jumps up to `longest`. The other cells
/// are dead ends or, where the judge has none, its longest jumps.
fn round_the_corner(judge: Variant<Layout>, side: usize, longest: i64) -> Cells<i64> {
    let Layout { least, most, .. } = judge.layout;
    Cells::from_fn((side, side), |row, column| match (row, column) {
        (0, _) if column < side - 1 => longest.min((side - 1 - column) as i64),
        _ if column == side - 1 => longest.min((side - 1 - row) as i64),
        _ => most * least,
    })
}

/// A board whose cells all hold `rest`, apart from the start.
fn uniform(side: usize, start: i64, rest: i64) -> Option<Board> {
    let jump = |row, column| if row + column == 0 { start } else { rest };
    Board::from_cells(&Cells::from_fn((side, side), jump))
}

fn both_ways(cells: Cells<i64>) -> [Option<Board>; 2] {
    [cells.transposed(), cells].each_ref().map(Board::from_cells)
}

impl Generate for Board {
    const SMALL_SIDES: RangeInclusive<usize> = 2..=6;
    const PROPERTIES: &[Property<Self>] = &[
        // A dead end, or a jump that is just too long, is all that stands in the way.
        |board, steps| steps.is_none() && board.is_solvable_with(|jump| jump.max(1)),
        |board, steps| steps.is_none() && board.is_solvable_with(|jump| (jump - 1).max(1)),
        // A dead end lies beside the way.
        |board, steps| {
            let first = board.jump(0, 0) as usize;
            let is_dead_end = || board.jump(0, first).min(board.jump(first, 0)) == 0;
            steps.is_some() && (1..board.len()).contains(&first) && is_dead_end()
        },
    ];

    fn size(&self, _: Variant<Layout>) -> Size {
        (self.len(), self.len())
    }

    fn grid(&self) -> Cells<u32> {
        self.to_cells().map(|jump| jump as u32)
    }

    fn prompt(&self) -> String {
        format!(include_str!("prompt.txt"), side = self.len(), grid = self.to_cells().to_text(" "))
    }

    fn possible_steps(judge: Variant<Layout>, (side, _): Size) -> Option<RangeInclusive<u32>> {
        let distance = side as u32 - 1;
        Some(2 * distance.div_ceil(judge.layout.most as u32)..=2 * distance)
    }

    fn check_legal(&self, judge: Variant<Layout>) -> Result<(), String> {
        let Layout { least, most, .. } = judge.layout;
        let is_legal = self.jump_bounds().iter().all(|&jump| (least..=most).contains(&jump.into()));
        if is_legal { Ok(()) } else { Err(format!("each cell must hold {least} to {most}")) }
    }

    fn random(rng: &mut Rng, judge: Variant<Layout>, size: Size) -> Option<Self> {
        let Layout { least, most, .. } = judge.layout;
        let longest =
            rng.pick(&[1, 2, 3, 5, size.0 - 1, size.0, 12, most as usize]).min(most as usize);
        let (dead_ends, far_jumps) = (rng.pick(&[0, 5, 25]), rng.pick(&[0, 5, 40]));
        let mut cells = Cells::from_fn(size, |_, _| {
            if rng.percent(dead_ends) {
                least
            } else if rng.percent(far_jumps) {
                rng.within(size.0.min(most as usize)..=most as usize + 20).min(most as usize) as i64
            } else {
                rng.within(1..=longest) as i64
            }
        });
        if rng.percent(50) {
            plant_route(rng, &mut cells, longest);
        }
        Self::from_cells(&cells)
    }

    fn tweak(&self, rng: &mut Rng, judge: Variant<Layout>) -> Option<Self> {
        let (Layout { least, most, .. }, mut cells) = (judge.layout, self.to_cells());
        let longest = rng.pick(&[2, self.len()]).min(most as usize);
        let at = rng.below(cells.values.len());
        cells.values[at] = rng.within(least as usize..=longest) as i64;
        Self::from_cells(&cells)
    }

    fn grown(&self, rng: &mut Rng, _: Variant<Layout>) -> Option<Self> {
        let mut copied = || Some(rng.below(self.len() - 1));
        Self::from_cells(&self.to_cells().with_copies(copied(), copied()))
    }

    /// A route of that many jumps across cells that lead off the board or nowhere.
    fn with_steps(rng: &mut Rng, judge: Variant<Layout>, size: Size, steps: u32) -> Option<Self> {
        let most = judge.layout.most as usize;
        let distance = size.0 - 1;
        let least_jumps = distance.div_ceil(most);
        let steps = steps as usize;
        let least_down = least_jumps.max(steps.saturating_sub(distance));
        let down = rng.within(least_down..=distance.min(steps - least_jumps));
        let mut jumps = Vec::new();
        for (axis, count) in [down, steps - down].into_iter().enumerate() {
            let mut left = distance;
            for after in (0..count).rev() {
                let longest = most.min(left - after).min(2 * left.div_ceil(after + 1));
                let jump = rng.within(left.saturating_sub(after * most).max(1)..=longest);
                jumps.push((axis, jump));
                left -= jump;
            }
        }
        rng.shuffle(&mut jumps);
        let mut cells = Cells::from_fn(size, |_, _| rng.within(most / 2..=most) as i64);
        let mut at = [0, 0];
        for (axis, jump) in jumps {
            cells.set(at[0], at[1], jump as i64);
            at[axis] += jump;
        }
        Self::from_cells(&cells)
    }

    fn edge_cases(judge: Variant<Layout>) -> Vec<Option<Self>> {
        let Layout { least, most, .. } = judge.layout;
        let fills = [(1, 1), (least, 1), (1, least), (2, 2), (1, 2), (most, 1), (1, most), (3, 1)];
        let tiny = [2, 3].map(|side| fills.map(|(start, rest)| uniform(side, start, rest)));
        // The second has jumps of two digits.
        let corners = [3, 11].map(|side| both_ways(round_the_corner(judge, side, most)));
        [tiny.concat(), corners.concat()].concat()
    }

    fn at_limits(judge: Variant<Layout>) -> Vec<Option<Self>> {
        let (side, most) = (judge.largest_size().0, judge.layout.most);
        let [by_longest, by_ones] = [most, 1].map(|longest| round_the_corner(judge, side, longest));
        // One jump past the end; and the largest number, which wins if it is cut to fewer digits.
        let others = [blocked_goal(by_ones.clone()), uniform(side.min(11), most, 1)];
        [both_ways(by_longest), both_ways(by_ones), others].concat()
    }

    fn hardest(rng: &mut Rng, judge: Variant<Layout>) -> Vec<Option<Self>> {
        let (size, most) = (judge.largest_size(), judge.layout.most);
        let is_near_goal =
            |row: usize, column: usize, reach: usize| row + column + reach >= 2 * (size.0 - 1);
        // Countless routes, which all overshoot at the last moment.
        let ones =
            Cells::from_fn(size, |row, column| if is_near_goal(row, column, 1) { 2 } else { 1 });
        let mixed = Cells::from_fn(size, |row, column| {
            if is_near_goal(row, column, 2) { 3 } else { rng.within(1..=2) as i64 }
        });
        let [ones, mixed] = [&ones, &mixed].map(Self::from_cells);
        vec![ones, mixed, uniform(size.0, 1, 1), uniform(size.0, most, most)]
    }

    fn simpler(&self, judge: Variant<Layout>) -> Vec<Option<Self>> {
        let (side, cells, least) = (self.len(), self.to_cells(), judge.layout.least);
        let mut boards = Vec::new();
        for cut in cuts(side - 1) {
            let firsts = [cut.start, 0, side - 1 - cut.len()];
            boards.extend(firsts.map(|first| self.cut(cut.start, first, cut.len())));
            boards.extend(firsts.map(|first| self.cut(first, cut.start, cut.len())));
        }
        boards.dedup();
        // Dead ends are left as they are, since adding one could change what a program does wrong.
        for longest in [least.max(1), side as i64] {
            boards.extend(cells.plainer(|_, jump| jump.min(longest)).iter().map(Self::from_cells));
        }
        boards
    }
}
