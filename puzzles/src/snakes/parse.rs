//! Snakes as text: counts, then a line of `from to` for each ladder and snake.

use super::{Board, Builder, FEW_JUMPS, Jumps, MOST_SQUARES, Table, USUAL_SQUARES, matrix};
use crate::base::failure::{Failure, check_size};
use crate::base::text::cursor::{Cursor, Line, Stop};
use crate::base::text::grid::{Cells, Grid, Style};
use crate::base::text::writing::write_line;
use crate::base::vector::Vector;
use crate::spec::parse::{Outline, Parse};

/// The most ladders, and the most snakes, in a judge's own header.
const USUAL_COUNT: u8 = 15;

const JUMPS: Style = Style {
    row: "jump",
    cells: Cells::Numbers,
    is_row: |line| line.tokens.len() > 1 && line.looks_like_numbers(),
    order: None,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Both counts on one line, then all the jumps.
    Boj,
    /// Each count above its own jumps; or, in older files, both counts and then a line of each kind.
    HackerRank,
    /// A JSON matrix of squares.
    Matrix,
}

impl Parse for Board {
    type Layout = Layout;

    fn outline(layout: Layout) -> Outline {
        Outline {
            description: match layout {
                Layout::Boj => "a line with N M, then a line `from to` for each ladder and snake",
                Layout::HackerRank => {
                    "the number of ladders, a line `from to` for each, then the same for the snakes"
                }
                Layout::Matrix => "a matrix such as [[-1,-1],[-1,3]]",
            },
            starts_with_one_number: layout == Layout::HackerRank,
            has_distinct_headers: layout == Layout::Matrix,
        }
    }

    fn is_data(layout: Layout, line: Line) -> bool {
        line.looks_like_numbers() || layout == Layout::Matrix && matrix::is_meant(line)
    }

    /// A jump looks like a header, so it takes the judge's counts, and jumps that point as they say.
    fn is_header(layout: Layout, line: Line) -> bool {
        match (layout, line.tokens) {
            (Layout::Matrix, _) => matrix::starts_on(line),
            (Layout::Boj, &[ladders @ ..=USUAL_COUNT, snakes @ ..=USUAL_COUNT]) => {
                // If the board lacks a line, its last is another board's header.
                let checked = usize::from(ladders + snakes).saturating_sub(1).max(1);
                let mut jumps = rows_under(line).take(checked).zip(0..).peekable();
                jumps.peek().is_some() && jumps.all(|(jump, at)| may_point(jump, at < ladders))
            }
            (Layout::HackerRank, &[ladders @ 1..=USUAL_COUNT]) => {
                let mut jumps = rows_under(line).take(ladders.into()).peekable();
                jumps.peek().is_some_and(|jump| jump.tokens.len() > 1)
                    && jumps.all(|jump| may_point(jump, true))
            }
            (Layout::HackerRank, &[ladders @ 2..=USUAL_COUNT, ..=USUAL_COUNT]) => {
                line.below().is_some_and(|list| list.tokens.len() == 2 * usize::from(ladders))
            }
            _ => false,
        }
    }

    #[inline(always)]
    fn read<V: Vector>(
        _: V,
        layout: Layout,
        cursor: &mut Cursor,
        boards: &mut Vec<Self>,
    ) -> Result<(), Stop> {
        let header = *cursor;
        match (layout, cursor.numbers()) {
            (Layout::Matrix, _) => matrix::read(cursor).map(|board| boards.push(board)),
            (Layout::Boj, _) => {
                let [ladders, snakes] = cursor.take_numbers().ok_or(Stop::NoHeader)?;
                let count =
                    if ladders.min(snakes) < 0 { -1 } else { ladders.saturating_add(snakes) };
                let list = list(header, *cursor, count)?;
                let mut spare = Vec::new();
                let jumps = &list.tokens(cursor, &mut spare)?.as_chunks().0[..list.rows];
                add_board(jumps, &[list], cursor, boards)
            }
            (Layout::HackerRank, older @ (Some([_, _]) | None)) => {
                let count = |cursor: &mut Cursor| {
                    cursor.numbers::<1>().and_then(|_| cursor.take_numbers().map(|[count]| count))
                };
                if older.is_some_and(|counts| !has_lists_on_lines(header, counts)) {
                    return Err(Stop::NoHeader);
                }
                let first = match older {
                    Some(_) => cursor.take_numbers::<2>().map(|[ladders, _]| ladders),
                    None => count(cursor),
                };
                let ladders = list(header, *cursor, first.ok_or(Stop::NoHeader)?)?;
                let mut jumps = [[0; 3]; 2 * FEW_JUMPS];
                copy_jumps(ladders, cursor, &mut jumps)?;
                let snakes = match older {
                    Some([_, snakes]) => list(header, *cursor, snakes)?,
                    None => {
                        cursor.skip_spacing();
                        let second = *cursor;
                        let count = count(cursor)
                            .ok_or_else(|| second.lacks(header, "the number of snakes"))?;
                        list(second, *cursor, count)?
                    }
                };
                copy_jumps(snakes, cursor, &mut jumps[ladders.rows.min(FEW_JUMPS)..])?;
                let count = (ladders.rows + snakes.rows).min(jumps.len());
                add_board(&jumps[..count], &[ladders, snakes], cursor, boards)
            }
        }
    }

    fn write(&self, layout: Layout, out: &mut Vec<u8>) -> Result<(), Failure> {
        if layout == Layout::Matrix {
            return matrix::write(self, out);
        }
        if self.squares != USUAL_SQUARES {
            return Err(Failure::invalid(format!(
                "this judge's board has {USUAL_SQUARES} squares"
            )));
        }
        let lists =
            [true, false].map(|is_up| self.jumps().filter(move |(from, to)| (from < to) == is_up));
        let counts = lists.clone().map(|list| list.count() as i64);
        if layout == Layout::Boj {
            write_line(out, counts);
        }
        for (list, count) in lists.into_iter().zip(counts) {
            if layout == Layout::HackerRank {
                write_line(out, [count]);
            }
            list.for_each(|(from, to)| write_line(out, [from.into(), to.into()]));
        }
        Ok(())
    }

    fn write_otherwise(&self, layout: Layout) -> Option<Vec<u8>> {
        let [ladders, snakes] = self.ladders_and_snakes();
        let line = |list: &[(u32, u32)]| {
            list.iter().map(|(from, to)| format!("{from},{to}")).collect::<Vec<_>>().join(" ")
        };
        match layout {
            Layout::Boj => None,
            Layout::HackerRank => Some(
                format!(
                    "{},{}\n{}\n{}\n",
                    ladders.len(),
                    snakes.len(),
                    line(&ladders),
                    line(&snakes)
                )
                .into(),
            ),
            Layout::Matrix => {
                let mut text = b"board = ".to_vec();
                matrix::write(self, &mut text).ok().map(|()| text)
            }
        }
    }
}

fn rows_under(header: Line) -> impl Iterator<Item = Line> {
    std::iter::successors(header.below(), |line| line.below())
        .take_while(|line| line.looks_like_numbers())
}

/// Whether each list of the older layout is on one line, which tells its header from a ladder.
fn has_lists_on_lines(header: Cursor, counts: [i64; 2]) -> bool {
    let mut lists = Cursor { spacing: header.spacing.max(1), ..header };
    lists.next_line();
    let first = counts.into_iter().find(|&count| count != 0);
    first.is_none_or(|count| {
        lists.next_line().is_some_and(|list| list.tokens.len() as i64 / 2 == count)
    })
}

/// False only for a whole jump on the board that points the other way.
fn may_point(jump: Line, is_up: bool) -> bool {
    match *jump.tokens {
        [from @ 1..=100, to @ 1..=100] => (from < to) == is_up,
        _ => true,
    }
}

/// The `count` jumps from `start` on.
#[inline(always)]
fn list<'a>(header: Cursor<'a>, start: Cursor<'a>, count: i64) -> Result<Grid<'a>, Stop> {
    let rows = check_size("the number of jumps", count, 0, MOST_SQUARES)
        .map_err(|failure| header.bad_header(start, failure))?;
    Ok(Grid { header, start, rows, columns: 2, style: &JUMPS })
}

/// Moves past a list, and copies its first [`FEW_JUMPS`] rows, or whatever stands in their place.
#[inline(always)]
fn copy_jumps<'a>(
    list: Grid<'a>,
    cursor: &mut Cursor<'a>,
    out: &mut [[u8; 3]],
) -> Result<(), Stop> {
    out[..FEW_JUMPS]
        .copy_from_slice(&list.tokens(cursor, &mut Vec::new())?.as_chunks().0[..FEW_JUMPS]);
    Ok(())
}

/// Adds the board of `lists`, whose rows are `jumps` if they are few.
#[inline(always)]
fn add_board<'a>(
    jumps: &[[u8; 3]],
    lists: &[Grid<'a>],
    end: &mut Cursor<'a>,
    boards: &mut Vec<Board>,
) -> Result<(), Stop> {
    // The table is filled where it will stay, since a copy would wait for each byte's store.
    boards.push(Board { squares: USUAL_SQUARES, jumps: Jumps::Few(Table::EMPTY) });
    if let Some(Board { jumps: Jumps::Few(table), .. }) = boards.last_mut()
        && jumps.len() <= FEW_JUMPS
        && table.fill(USUAL_SQUARES as u8, jumps)
    {
        return Ok(());
    }
    boards.pop();
    let (mut builder, mut from) = (Builder::usual(), 0);
    for list in lists {
        let mut after = list.start;
        let outcome = list.read_cells(&mut after, |index, square| {
            if index % 2 == 1 {
                builder.push(from, square)
            } else {
                from = square;
                Ok(())
            }
        });
        // Blank lines can pass for a row, until the cells are looked at.
        if matches!(outcome, Err(Stop::Malformed(_))) || after.line > end.line {
            *end = after;
        }
        outcome?;
    }
    boards.push(builder.finish());
    Ok(())
}
