//! Marbles boards to test programs with.

use super::Board;
use crate::base::rng::Rng;
use crate::spec::cells::Cells;
use crate::spec::dialect::Variant;
use crate::spec::generate::{Generate, Property, Size};
use crate::spec::rules::Rules;
use std::ops::RangeInclusive;

impl Board {
    fn from_cells(cells: &Cells<u8>) -> Option<Self> {
        Self::new(cells.rows as u32, cells.columns as u32, &cells.values).ok()
    }

    fn to_cells(&self) -> Cells<u8> {
        Cells { rows: self.sides().0, columns: self.sides().1, values: self.cells().into() }
    }
}

fn inner_cell(rng: &mut Rng, (rows, columns): Size) -> usize {
    rng.within(1..=rows - 2) * columns + rng.within(1..=columns - 2)
}

fn is_border((rows, columns): Size, row: usize, column: usize) -> bool {
    row.is_multiple_of(rows - 1) || column.is_multiple_of(columns - 1)
}

fn walled(size: Size, mut inside: impl FnMut(usize, usize) -> u8) -> Cells<u8> {
    Cells::from_fn(size, |row, column| {
        if is_border(size, row, column) { b'#' } else { inside(row - 1, column - 1) }
    })
}

fn both_ways(cells: Cells<u8>) -> [Option<Board>; 2] {
    [cells.transposed(), cells].each_ref().map(Board::from_cells)
}

impl Generate for Board {
    const SMALL_SIDES: RangeInclusive<usize> = 3..=7;
    const PROPERTIES: &[Property<Self>] = &[
        // The marbles must meet to win.
        |board, steps| steps.is_some() && board.fewest_tilts_without_collisions() != steps,
    ];

    fn size(&self, _: Variant<()>) -> Size {
        self.sides()
    }

    fn grid(&self) -> Cells<u32> {
        self.to_cells().map(u32::from)
    }

    fn prompt(&self) -> String {
        format!(include_str!("prompt.txt"), grid = self.to_cells().map(char::from).to_text(""))
    }

    fn search_effort(&self) -> usize {
        self.cell_count() + self.cell_count().pow(2) / 128
    }

    fn possible_steps(_: Variant<()>, (rows, columns): Size) -> Option<RangeInclusive<u32>> {
        let inside = ((rows - 2) * (columns - 2)) as u32;
        (inside >= 3).then_some(1..=if rows.min(columns) == 3 { 1 } else { inside * inside })
    }

    fn check_legal(&self, _: Variant<()>) -> Result<(), String> {
        Ok(())
    }

    fn random(rng: &mut Rng, _: Variant<()>, size: Size) -> Option<Self> {
        let walls = rng.within(0..=45);
        let mut cells = walled(size, |_, _| if rng.percent(walls) { b'#' } else { b'.' });
        for piece in *b"RBO" {
            let mut places = (0..100).map(|_| inner_cell(rng, size));
            let at = places.find(|&at| !cells.values[at].is_ascii_uppercase())?;
            cells.values[at] = piece;
        }
        Self::from_cells(&cells)
    }

    fn tweak(&self, rng: &mut Rng, judge: Variant<()>) -> Option<Self> {
        let (mut cells, size) = (self.to_cells(), self.size(judge));
        let (at, other) = (inner_cell(rng, size), inner_cell(rng, size));
        match cells.values[at] {
            b'.' if rng.percent(60) => cells.values[at] = b'#',
            b'#' if rng.percent(60) => cells.values[at] = b'.',
            _ => cells.values.swap(at, other),
        }
        Self::from_cells(&cells)
    }

    /// Simulated annealing found this board, which takes 93 tilts. It comes turned or mirrored.
    fn longest(rng: &mut Rng, judge: Variant<()>) -> Vec<Option<Self>> {
        const INSIDE: [&[u8; 8]; 8] = [
            b"##...#.#",
            b"#..#..##",
            b"..#.#..#",
            b".##..#..",
            b"......#.",
            b"##O..#..",
            b"#......#",
            b"RB##.##.",
        ];
        let [row_flip, column_flip] = [(); 2].map(|()| rng.pick(&[0, 7]));
        let cells = walled(judge.largest_size(), |row, column| {
            INSIDE[row ^ row_flip][column ^ column_flip]
        });
        vec![Self::from_cells(&if rng.percent(50) { cells.transposed() } else { cells })]
    }

    fn edge_cases(_: Variant<()>) -> Vec<Option<Self>> {
        let lines =
            ["ROB", "RBO", "ORB", "OBR", "BRO", "BOR", "R#OB", "R.....OB", "O.....RB", "BO.....R"];
        let corridor = |line: &str| walled((3, line.len() + 2), |_, at| line.as_bytes()[at]);
        lines.map(corridor).map(both_ways).concat()
    }

    /// Each marble in turn must stop on the last cell inside the border.
    fn at_limits(judge: Variant<()>) -> Vec<Option<Self>> {
        let insides =
            [[b"BR......", b"#######.", b"O......."], [b"RB......", b"######..", b"######O."]];
        let board = |[first, middle, last]: [&[u8; 8]; 3]| {
            walled(judge.largest_size(), |row, column| match row {
                0 => first[column],
                7 => last[column],
                _ => middle[column],
            })
        };
        insides.into_iter().map(board).flat_map(both_ways).collect()
    }

    fn simpler(&self, _: Variant<()>) -> Vec<Option<Self>> {
        let cells = self.to_cells();
        let is_inside = |at| !is_border(self.sides(), at / cells.columns, at % cells.columns);
        let cleared =
            cells.plainer(|at, symbol| if symbol == b'#' && is_inside(at) { b'.' } else { symbol });
        cells.croppings(1).iter().chain(&cleared).map(Self::from_cells).collect()
    }
}
