//! Snakes as text: counts, then a line of `from to` for each ladder and snake.

use super::{Board, Builder, FEW_JUMPS, Jumps, MOST_SQUARES, Table, USUAL_SQUARES, matrix};
use crate::base::failure::{Failure, check_size};
use crate::base::text::cursor::{Cursor, Line, Stop};
use crate::base::text::grid::{Cells, Grid, Style};
use crate::base::text::writing::write_small_numbers;
use crate::base::vector::Vector;
use crate::base::vector::tokens::LINE_END;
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

    fn read(layout: Layout, cursor: &mut Cursor) -> Result<Self, Stop> {
        let header = *cursor;
        let mut lists = Vec::new();
        match (layout, cursor.numbers()) {
            (Layout::Matrix, _) => return matrix::read(cursor),
            (Layout::Boj, _) => {
                let [ladders, snakes] = cursor.take_numbers().ok_or(Stop::NoHeader)?;
                let count =
                    if ladders.min(snakes) < 0 { -1 } else { ladders.saturating_add(snakes) };
                lists.push(read_list(header, cursor, count)?);
            }
            (Layout::HackerRank, Some(counts @ [_, _])) if has_lists_on_lines(header, counts) => {
                cursor.advance(3, 1);
                lists.extend([
                    read_list(header, cursor, counts[0])?,
                    read_list(header, cursor, counts[1])?,
                ]);
            }
            (Layout::HackerRank, _) => {
                let [ladders] =
                    cursor.numbers().and_then(|[_]| cursor.take_numbers()).ok_or(Stop::NoHeader)?;
                lists.push(read_list(header, cursor, ladders)?);
                cursor.skip_spacing();
                let second = *cursor;
                let [snakes] =
                    cursor.numbers().ok_or_else(|| second.lacks(header, "the number of snakes"))?;
                cursor.advance(2, 1);
                lists.push(read_list(second, cursor, snakes)?);
            }
        }
        let (mut builder, mut from) = (Builder::usual(), None);
        for (list, tokens, end) in lists {
            list.check_cells(&tokens, end, |_, square| match from.replace(square) {
                Some(start) => builder.push(start, square).inspect(|()| from = None),
                None => Ok(()),
            })?;
        }
        Ok(builder.finish())
    }

    #[inline(always)]
    fn read_regular<V: Vector>(
        vector: V,
        layout: Layout,
        cursor: &mut Cursor,
        boards: &mut Vec<Self>,
    ) -> Option<()> {
        match (layout, cursor.rest[1]) {
            (Layout::Matrix, _) => {
                let mut end = *cursor;
                boards.push(matrix::read(&mut end).ok()?);
                *cursor = end;
                Some(())
            }
            (Layout::Boj, _) => {
                let [ladders @ ..=FEW_JUMPS, snakes @ ..=FEW_JUMPS] = cursor.take_sizes()? else {
                    return None;
                };
                let jumps = cursor.take_rows(vector, ladders + snakes, 2)?;
                add_board(boards, [&jumps.as_chunks::<3>().0[..ladders + snakes]])
            }
            (Layout::HackerRank, LINE_END) => {
                let mut lists = [&[][..]; 2];
                for list in &mut lists {
                    let [count @ ..=FEW_JUMPS] = cursor.take_sizes()? else { return None };
                    *list = &cursor.take_rows(vector, count, 2)?.as_chunks::<3>().0[..count];
                }
                add_board(boards, lists)
            }
            (Layout::HackerRank, _) => {
                let counts @ [1..=FEW_JUMPS, 1..=FEW_JUMPS] = cursor.take_sizes()? else {
                    return None;
                };
                let mut lists = [&[][..]; 2];
                for (list, count) in lists.iter_mut().zip(counts) {
                    *list = &cursor.take_rows(vector, 1, 2 * count)?.as_chunks::<2>().0[..count];
                }
                add_board(boards, lists)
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
        let (mut ends, mut count) = ([[0; 2]; USUAL_SQUARES as usize], 0);
        let [ladders, all] = [true, false].map(|is_ladder| {
            self.jumps().filter(|(from, to)| (from < to) == is_ladder).for_each(|(from, to)| {
                ends[count] = [from as u8, to as u8];
                count += 1;
            });
            count
        });
        if layout == Layout::Boj {
            write_small_numbers(out, &[ladders as u8, (all - ladders) as u8], 2);
        }
        for list in [&ends[..ladders], &ends[ladders..all]] {
            if layout == Layout::HackerRank {
                write_small_numbers(out, &[list.len() as u8], 1);
            }
            write_small_numbers(out, list.as_flattened(), 2);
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

/// Takes `count` jumps. Returns their tokens, and where they end.
fn read_list<'a>(
    header: Cursor<'a>,
    cursor: &mut Cursor<'a>,
    count: i64,
) -> Result<(Grid<'a>, Vec<u8>, Cursor<'a>), Stop> {
    let rows = check_size("the number of jumps", count, 0, MOST_SQUARES)
        .map_err(|failure| header.bad_header(*cursor, failure))?;
    let list = Grid { header, start: *cursor, rows, columns: 2, style: &JUMPS };
    Ok((list, list.gather(cursor)?, *cursor))
}

/// Adds the board with these jumps, if they are few and sound.
#[inline(always)]
fn add_board<const N: usize, const LISTS: usize>(
    boards: &mut Vec<Board>,
    lists: [&[[u8; N]]; LISTS],
) -> Option<()> {
    // The table is filled where it will stay, since a copy would wait for each byte's store.
    boards.push(Board { squares: USUAL_SQUARES, jumps: Jumps::Few(Table::EMPTY) });
    let Jumps::Few(table) = &mut boards.last_mut()?.jumps else { return None };
    if table.fill(USUAL_SQUARES as u8, lists) {
        return Some(());
    }
    boards.pop();
    None
}
