//! Marbles as text: rows and columns, then the rows in `. # O R B`.

use super::{Board, Builder, Floor, LONGEST_SIDE, SMALL_SIDE, check_sides};
use crate::base::bitgrid::{BitGrid, Words, low_bits};
use crate::base::bytes::padded;
use crate::base::failure::Failure;
use crate::base::text::cursor::{Cursor, Line, Stop};
use crate::base::text::grid::{Cells, Grid, Style};
use crate::base::text::writing::write_line;
use crate::base::vector::tokens::{is_number, symbol};
use crate::base::vector::{Kernels, Portable, Vector};
use crate::spec::parse::{Outline, Parse};

const WALL: u8 = symbol(b'#');
const FLOOR: u8 = symbol(b'.');
const PIECES: [u8; 3] = [symbol(b'R'), symbol(b'B'), symbol(b'O')];

const ROWS: Style = Style {
    row: "row",
    cells: Cells::Symbols,
    is_row: |line| line.tokens.contains(&WALL),
    order: Some("marbles gives its rows first, then its columns"),
};

/// For each number of columns, where each cell of a small board's inside is among its tokens. A cell
/// that the board lacks is at a place past its end.
static INSIDE: [[u8; 128]; SMALL_SIDE + 3] = {
    let mut table = [[127; 128]; _];
    let mut at = 0;
    while at < table.len() * 64 {
        let (columns, row, column) = (at / 64, 1 + at / 8 % 8, 1 + at % 8);
        if column + 1 < columns {
            table[columns][at % 64] = (row * (columns + 1) + column) as u8;
        }
        at += 1;
    }
    table
};

impl Parse for Board {
    type Layout = ();

    fn outline((): ()) -> Outline {
        Outline {
            description: "a line with N M, then N lines of M cells, such as `3 5`, `#####`, `#ROB#`, `#####`",
            starts_with_one_number: false,
            has_distinct_headers: true,
        }
    }

    fn is_data((): (), line: Line) -> bool {
        let is_cell = |token: &&u8| [WALL, FLOOR].contains(token) || PIECES.contains(token);
        let strays = || line.tokens.len() - line.tokens.iter().filter(is_cell).count();
        // Frames that are drawn side by side are several long words.
        let is_one_row = || line.words().count() == 1 || line.words().all(|word| word.len() == 1);
        match line.tokens {
            [WALL, _, .., WALL] => strays() <= 1 && is_one_row(),
            [WALL, _, _, ..] | [_, _, .., WALL] if strays() == 0 => is_one_row(),
            _ => line.looks_like_numbers(),
        }
    }

    fn is_header((): (), line: Line) -> bool {
        match *line.tokens {
            [rows, columns, ref cells @ ..] if is_number(rows) && is_number(columns) => {
                cells.first() == Some(&WALL)
                    || cells.is_empty() && line.below().is_some_and(ROWS.is_row)
            }
            _ => false,
        }
    }

    fn read((): (), cursor: &mut Cursor) -> Result<Self, Stop> {
        let header = *cursor;
        let [rows, columns] = cursor.take_numbers().ok_or(Stop::NoHeader)?;
        let (rows, columns) =
            check_sides(rows, columns).map_err(|failure| header.bad_header(*cursor, failure))?;
        let grid = Grid { header, start: *cursor, rows, columns, style: &ROWS };
        let tokens = grid.gather(cursor)?;
        if let Some(board) = from_tokens(Portable, &tokens, rows, columns) {
            return Ok(board);
        }
        let mut builder = Builder::new(rows, columns);
        grid.check_cells(&tokens, *cursor, |index, cell| builder.push(index, cell as u8))?;
        builder.finish().map_err(|failure| header.refused(failure))
    }

    #[inline(always)]
    fn read_regular<V: Vector>(
        vector: V,
        (): (),
        cursor: &mut Cursor,
        boards: &mut Vec<Self>,
    ) -> Option<()> {
        let [rows @ 3..=LONGEST_SIDE, columns @ 3..=LONGEST_SIDE] = cursor.take_sizes()? else {
            return None;
        };
        let tokens = cursor.take_rows(vector, rows, columns)?;
        if rows.max(columns) <= SMALL_SIDE + 2 {
            boards.push(small_from_rows(vector, tokens, rows, columns, symbol)?);
        } else {
            boards.push(from_tokens(vector, tokens, rows, columns)?);
        }
        Some(())
    }

    fn write(&self, (): (), out: &mut Vec<u8>) -> Result<(), Failure> {
        let (rows, columns) = self.sides();
        write_line(out, [rows as i64, columns as i64]);
        let start = out.len();
        out.resize(start + rows * (columns + 1), b'#');
        for (row, cells) in out[start..].chunks_exact_mut(columns + 1).enumerate() {
            cells[columns] = b'\n';
            let floor = match &self.floor {
                _ if row == 0 || row == rows - 1 => continue,
                Floor::Small(bits) => &[bits >> (SMALL_SIDE * (row - 1))][..],
                Floor::Large(grid) => &grid.words()[(row - 1) * grid.words_per_row()..],
            };
            for (cells, word) in cells[1..columns - 1].chunks_mut(64).zip(floor) {
                cells
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(cell, bit)| *cell = [b'#', b'.'][(word >> bit) as usize & 1]);
            }
        }
        for ((row, column), piece) in [self.red, self.blue, self.hole].into_iter().zip(*b"RBO") {
            out[start + usize::from(row) * (columns + 1) + usize::from(column)] = piece;
        }
        Ok(())
    }
}

/// The board, if it is valid, small and in upper case.
pub(super) fn small_from_cells(rows: usize, columns: usize, cells: &[u8]) -> Option<Board> {
    if rows.max(columns) > SMALL_SIDE + 2 {
        return None;
    }
    let mut spaced = [0; 128];
    for row in 0..rows {
        // A copy of fixed size is quick. The next row overwrites the excess.
        let place = &mut spaced[row * (columns + 1)..][..SMALL_SIDE + 3];
        place[..SMALL_SIDE + 2]
            .copy_from_slice(&padded::<{ SMALL_SIDE + 2 }>(cells, row * columns));
        place[columns] = 0;
    }
    with_vector!(Kernels::default(), vector => small_from_rows(vector, &spaced, rows, columns, |cell| cell))
}

/// The board, if these are a valid one's rows, each with one byte after it. They fit in two blocks, and
/// have each character as `spelling` gives it.
#[inline(always)]
fn small_from_rows<V: Vector>(
    vector: V,
    bytes: &[u8],
    rows: usize,
    columns: usize,
    spelling: impl Fn(u8) -> u8,
) -> Option<Board> {
    let stride = columns + 1;
    let on_board = (1 << (rows * stride)) - 1;
    let walls = vector.equal_in_two(bytes, spelling(b'#')) & on_board;
    let empty = vector.equal_in_two(bytes, spelling(b'.')) & on_board;
    let pieces = [
        vector.equal_in_two(bytes, spelling(b'R')),
        vector.equal_in_two(bytes, spelling(b'B')),
        vector.equal_in_two(bytes, spelling(b'O')),
    ];
    let open = (empty | pieces[0] | pieces[1] | pieces[2]) & on_board;
    let floor = vector.gather_bits(open & on_board >> stride, &INSIDE[columns]) as u64;
    let is_walled = floor.count_ones() == open.count_ones();
    let is_known = (walls | open).count_ones() as usize == rows * columns;
    if !is_walled || !is_known || (open & !empty).count_ones() != 3 {
        return None;
    }
    let place = |piece: u128| {
        (piece.trailing_zeros() as u8 / stride as u8, piece.trailing_zeros() as u8 % stride as u8)
    };
    // A missing piece is put past the last row, where `assemble` refuses it.
    let places = [place(pieces[0]), place(pieces[1]), place(pieces[2])];
    Board::assemble((rows, columns), Floor::Small(floor), places)
}

/// The board, if these are the tokens of a valid one's rows.
#[inline(always)]
fn from_tokens<V: Vector>(vector: V, tokens: &[u8], rows: usize, columns: usize) -> Option<Board> {
    let (stride, inside) = (columns + 1, columns - 2);
    let is_wall = |row: usize| tokens[row * stride..][..columns].iter().all(|&token| token == WALL);
    let mut is_walled = is_wall(0) && is_wall(rows - 1);
    let mut floor = Words::with_capacity((rows - 2) * inside.div_ceil(64));
    // A missing piece stays on the border, where `assemble` refuses it.
    let mut places = [(0, 0); 3];
    for row in 1..rows - 1 {
        let cells = &tokens[row * stride..];
        is_walled &= cells[0] == WALL && cells[columns - 1] == WALL;
        for (word, block) in cells[1..].as_chunks().0[..inside.div_ceil(64)].iter().enumerate() {
            let open = !vector.equal(block, WALL) & low_bits((inside - 64 * word).min(64));
            floor.push(open);
            let mut others = open & !vector.equal(block, FLOOR);
            while others != 0 {
                let column = 1 + 64 * word + others.trailing_zeros() as usize;
                let place = &mut places[PIECES.iter().position(|&piece| piece == cells[column])?];
                if std::mem::replace(place, (row as u8, column as u8)) != (0, 0) {
                    return None;
                }
                others &= others - 1;
            }
        }
    }
    Board::assemble((rows, columns), BitGrid::from_words(rows - 2, inside, floor).into(), places)
        .filter(|_| is_walled)
}
