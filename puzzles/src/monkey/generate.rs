//! Monkey boards to test programs with.

use super::planted::{only_route, winding_corridor};
use super::{Board, Move};
use crate::base::rng::Rng;
use crate::spec::cells::Cells;
use crate::spec::dialect::Variant;
use crate::spec::generate::{Generate, Property, Size};
use crate::spec::rules::Rules;
use smallvec::SmallVec;
use std::ops::RangeInclusive;

/// The judge's largest K.
const MOST_JUMPS: u32 = 30;

impl Board {
    /// The board, with its start and goal cleared.
    pub(super) fn from_cells(most_jumps: u32, mut cells: Cells<u8>) -> Option<Self> {
        cells.set(0, 0, 0);
        cells.set(cells.rows - 1, cells.columns - 1, 0);
        Self::new(most_jumps, cells.columns as u32, cells.rows as u32, &cells.values).ok()
    }

    fn to_cells(&self) -> Cells<u8> {
        Cells { rows: self.free.rows(), columns: self.free.columns(), values: self.cells() }
    }

    pub(super) fn with_jumps(&self, most_jumps: u32) -> Self {
        Self { most_jumps, free: self.free.clone() }
    }
}

fn both_ways(most_jumps: u32, cells: Cells<u8>) -> [Option<Board>; 2] {
    [cells.transposed(), cells].map(|cells| Board::from_cells(most_jumps, cells))
}

pub(super) fn noise(rng: &mut Rng, size: Size, walls: usize) -> Cells<u8> {
    // One random number serves eight cells.
    let threshold = walls * 256 / 100;
    let mut values = Vec::with_capacity(size.0 * size.1 + 8);
    while values.len() < size.0 * size.1 {
        values.extend(rng.next().to_le_bytes().map(|byte| u8::from(usize::from(byte) < threshold)));
    }
    values.truncate(size.0 * size.1);
    Cells { rows: size.0, columns: size.1, values }
}

/// Corridors `gap` rows apart, between walls `thickness` rows thick that are open at alternate
/// ends.
pub(super) fn serpentine(size: Size, gap: usize, thickness: usize) -> Cells<u8> {
    let period = gap + thickness;
    Cells::from_fn(size, |row, column| {
        let opening = if (row / period).is_multiple_of(2) { size.1 - 1 } else { 0 };
        (row % period >= gap && row + 1 < size.0 && column != opening).into()
    })
}

/// A maze with one way between any two rooms, which lie on even rows and columns.
pub(super) fn maze(rng: &mut Rng, size: Size) -> Cells<u8> {
    let mut cells = Cells::from_fn(size, |row, column| {
        u8::from(row + 2 < size.0 || column + 2 < size.1 || (row % 2 == 0 && column % 2 == 0))
    });
    let mut path = vec![(0usize, 0usize)];
    while let Some(&(row, column)) = path.last() {
        cells.set(row, column, 0);
        let rooms = Move::STEPS.map(|step| step.after(step.after((row, column))));
        let is_new =
            |&(row, column): &Size| row < size.0 && column < size.1 && cells.at(row, column) == 1;
        let unvisited: SmallVec<[_; 4]> = rooms.into_iter().filter(is_new).collect();
        if unvisited.is_empty() {
            path.pop();
        } else {
            let next = rng.pick(&unvisited);
            cells.set((row + next.0) / 2, (column + next.1) / 2, 0);
            path.push(next);
        }
    }
    cells
}

/// Walls everywhere but on a short random walk, which may have to double back by any jump.
fn stepping_stones(rng: &mut Rng, size: Size) -> Option<Board> {
    let open = Board::from_cells(MOST_JUMPS, Cells::from_fn(size, |_, _| 0))?;
    let (mut cells, mut state) = (Cells::from_fn(size, |_, _| 1), open.start());
    for _ in 0..60 {
        let step = if rng.percent(70) { rng.pick(&Move::JUMPS) } else { rng.pick(&Move::STEPS) };
        let is_new = |to: &(usize, usize, u32)| cells.at(to.0, to.1) == 1 && to.0 + to.1 > 0;
        state = open.play(state, step).ok().filter(is_new).unwrap_or(state);
        cells.set(state.0, state.1, 0);
        if open.is_goal(state) {
            break;
        }
    }
    Board::from_cells(state.2, cells)
}

/// An open board crossed by `count` thin walls, each of which takes a jump.
fn hurdles(size: Size, count: usize) -> Cells<u8> {
    Cells::from_fn(size, |row, _| (row % 2 == 1 && row / 2 < count).into())
}

/// A corridor three cells wide along the top and down the right side. Its `count` hurdles come
/// last, after room enough to waste every jump.
fn run_up_and_hurdles(size: Size, count: usize) -> Cells<u8> {
    Cells::from_fn(size, |row, column| {
        let rows_left = size.0 - 1 - row;
        (row >= 3 && column + 3 < size.1 || rows_left % 2 == 1 && rows_left / 2 < count).into()
    })
}

impl Generate for Board {
    const SMALL_SIDES: RangeInclusive<usize> = 1..=6;
    const PROPERTIES: &[Property<Self>] = &[];
    const QUICK_EFFORT: usize = 36_000;
    // Every move changes the colour of the cell on a chessboard.
    const STEPS_APART: u32 = 2;
    const MOST_JUMPS: Option<u32> = Some(MOST_JUMPS);

    fn size(&self, _: Variant<()>) -> Size {
        (self.free.rows(), self.free.columns())
    }

    fn grid(&self) -> Cells<u32> {
        self.to_cells().map(u32::from)
    }

    fn prompt(&self) -> String {
        let (grid, k) = (self.to_cells().to_text(" "), self.most_jumps);
        format!(include_str!("prompt.txt"), self.height(), self.width(), grid = grid, jumps = k)
    }

    fn possible_steps(_: Variant<()>, (rows, columns): Size) -> Option<RangeInclusive<u32>> {
        let distance = (rows + columns - 2) as u32;
        let third = distance.div_ceil(3);
        Some(if rows.min(columns) == 1 {
            distance..=distance
        } else {
            third + (distance - third) % 2..=(rows * columns - 1) as u32
        })
    }

    fn least_steps_with((rows, columns): Size, jumps: u32) -> u32 {
        ((rows + columns - 2) as u32).saturating_sub(2 * jumps)
    }

    fn check_legal(&self, _: Variant<()>) -> Result<(), String> {
        if self.most_jumps > MOST_JUMPS {
            Err(format!("K must be at most {MOST_JUMPS}"))
        } else if !self.free.get(self.free.rows() - 1, self.free.columns() - 1) {
            Err("the goal must be free".into())
        } else {
            Ok(())
        }
    }

    fn random(rng: &mut Rng, _: Variant<()>, size: Size) -> Option<Self> {
        let any = rng.within(0..=MOST_JUMPS as usize) as u32;
        let most_jumps = rng.pick(&[0, 1, 1, 1, 2, 2, 3, 5, any, any, MOST_JUMPS]);
        let (gap, thickness, walls) = (rng.within(1..=3), rng.within(1..=2), rng.within(0..=70));
        let cells = match rng.below(10) {
            0 => serpentine(size, gap, thickness),
            1 => serpentine((size.1, size.0), gap, thickness).transposed(),
            2 => maze(rng, size),
            3 | 4 if size.0 * size.1 <= 100 => return stepping_stones(rng, size),
            _ => noise(rng, size, walls),
        };
        Self::from_cells(most_jumps, cells)
    }

    fn tweak(&self, rng: &mut Rng, _: Variant<()>) -> Option<Self> {
        if rng.percent(if self.cell_count() > 400 { 50 } else { 10 }) {
            let jumps = self.most_jumps.checked_add_signed(rng.pick(&[-3, -1, 1, 3]))?;
            return Some(self.with_jumps(jumps));
        }
        let mut cells = self.to_cells();
        let at = rng.below(cells.values.len());
        cells.values[at] ^= 1;
        Self::from_cells(self.most_jumps, cells)
    }

    fn with_jumps_within(mut self, rng: &mut Rng, jumps: &RangeInclusive<u32>) -> Self {
        if !jumps.contains(&self.most_jumps) {
            self.most_jumps = rng.within(*jumps.start() as usize..=*jumps.end() as usize) as u32;
        }
        self
    }

    fn grown(&self, rng: &mut Rng, _: Variant<()>) -> Option<Self> {
        let mut copied = |count: usize| rng.percent(70).then(|| rng.below(count));
        let cells =
            self.to_cells().with_copies(copied(self.free.rows()), copied(self.free.columns()));
        Self::from_cells(self.most_jumps, cells)
    }

    fn with_steps(rng: &mut Rng, _: Variant<()>, size: Size, steps: u32) -> Option<Self> {
        winding_corridor(rng, size, steps as usize)
    }

    fn needing_move(rng: &mut Rng, size: Size, needed: Move) -> Option<Self> {
        // Mazes need every step, and expose more besides.
        let attempts = if needed.is_jump() { 16 } else { 0 };
        (0..attempts).find_map(|_| only_route(rng, size, needed))
    }

    fn edge_cases(judge: Variant<()>) -> Vec<Option<Self>> {
        let (longest, most) = (judge.largest_size().0, MOST_JUMPS as usize);
        let plain = |size: Size, wall: u8| Cells::from_fn(size, |_, _| wall);
        let only = |size: Size, free: &[Size]| {
            Cells::from_fn(size, |row, column| (!free.contains(&(row, column))).into())
        };
        let shapes = [
            (0, plain((1, 1), 0)),
            (MOST_JUMPS, plain((1, 1), 0)),
            (0, plain((1, 2), 0)),
            (1, plain((1, 3), 1)),
            (1, plain((2, 2), 1)),
            (0, plain((2, 3), 1)),
            (1, plain((2, 3), 1)),
            (MOST_JUMPS, plain((3, 3), 1)),
            (MOST_JUMPS, plain((3, 3), 0)),
            // These need a jump away from the goal, which chance seldom fits on a small board.
            (3, only((3, 4), &[(0, 2), (2, 1)])),
            (6, only((8, 3), &[(0, 2), (1, 0), (2, 1), (3, 0), (4, 2), (5, 1)])),
            (MOST_JUMPS, hurdles((2 * most + 1, 2), most)),
            (MOST_JUMPS, hurdles((2 * most + 3, 2), most + 1)),
            (MOST_JUMPS, plain((1, longest), 0)),
            (MOST_JUMPS, plain((2, longest), 0)),
        ];
        shapes.into_iter().flat_map(|(jumps, cells)| both_ways(jumps, cells)).collect()
    }

    /// An array that is one too short for K puts a state with every jump used in the place of the
    /// next cell's state with none used. Only the run-up makes that change the answer.
    fn at_limits(judge: Variant<()>) -> Vec<Option<Self>> {
        let (side, most) = (judge.largest_size().0, MOST_JUMPS as usize);
        let needing_all = [(side, 3), (side, side)]
            .into_iter()
            .flat_map(|size| both_ways(MOST_JUMPS, run_up_and_hurdles(size, most)));
        let one_short = Self::from_cells(MOST_JUMPS, run_up_and_hurdles((side, 3), most + 1));
        needing_all.chain([one_short]).collect()
    }

    fn hardest(rng: &mut Rng, judge: Variant<()>) -> Vec<Option<Self>> {
        let size = judge.largest_size();
        let sealed =
            Cells::from_fn(size, |row, column| (row + 3 >= size.0 && column + 3 >= size.1).into());
        [
            (MOST_JUMPS, sealed),
            (0, serpentine(size, 1, 1)),
            (3, maze(rng, size)),
            (MOST_JUMPS, noise(rng, size, 0)),
            (0, noise(rng, size, 0)),
            (MOST_JUMPS, serpentine(size, 1, 2).transposed()),
        ]
        .map(|(jumps, cells)| Self::from_cells(jumps, cells))
        .into()
    }

    fn simpler(&self, _: Variant<()>) -> Vec<Option<Self>> {
        let (cells, jumps) = (self.to_cells(), self.most_jumps);
        let fewer = [0, 1, jumps / 2, jumps.saturating_sub(1)].into_iter().filter(|&it| it < jumps);
        let board = |cells| Self::from_cells(jumps, cells);
        let mut boards: Vec<_> = cells.croppings(0).into_iter().map(board).collect();
        boards.extend(fewer.map(|fewer| Some(self.with_jumps(fewer))));
        boards.extend(cells.plainer(|_, _| 0).into_iter().map(board));
        boards.dedup();
        boards
    }
}
