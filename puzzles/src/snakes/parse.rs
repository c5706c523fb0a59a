//! Snakes as text: counts, then a line of `from to` for each ladder and snake.

use super::{Board, Builder, FEW_JUMPS, Jumps, MOST_SQUARES, Table, USUAL_SQUARES, matrix};
use crate::base::failure::{Failure, check_size};
use crate::base::text::clean::{HEADER_BYTES, MOST_BLANK_LINES, Run};
use crate::base::text::fields::expect_number;
use crate::base::text::grid::{Header, Style};
use crate::base::text::lines::{Line, Lines, NeedMore, ParseStop};
use crate::base::vector::Vector;
use crate::base::vector::tokens::{LINE_END, Tokens};
use crate::spec::parse::{Class, Confidence, Parse, Parsed, Promise};
use std::fmt::Write;

/// The most ladders, and the most snakes, in a judge's own header.
const USUAL_COUNT: i64 = 15;

const JUMPS: Style = Style { row: "jump", ..Style::NUMBERS };

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Both counts on one line, then all the jumps.
    Boj,
    /// Each count above its own jumps; or, in older files, both counts and then a line of each kind.
    HackerRank,
    /// A JSON matrix of squares.
    Matrix,
}

fn is_usual_header(counts: [i64; 2]) -> bool {
    counts.iter().all(|count| (0..=USUAL_COUNT).contains(count))
}

impl Parse for Board {
    type Layout = Layout;

    const ROWS: &str = "jumps";

    fn describe(layout: Layout) -> &'static str {
        match layout {
            Layout::Boj => "a line with N M, then a line `from to` for each ladder and snake",
            Layout::HackerRank => {
                "the number of ladders, a line `from to` for each, then the same for the snakes"
            }
            Layout::Matrix => "a matrix such as [[-1,-1],[-1,3]]",
        }
    }

    fn is_array(layout: Layout) -> bool {
        layout == Layout::Matrix
    }

    fn starts_with_single_number(layout: Layout) -> bool {
        layout == Layout::HackerRank
    }

    fn classify(layout: Layout, line: Line) -> Class {
        if line.is_meant_as_numbers() || (layout == Layout::Matrix && matrix::is_meant(line)) {
            Class::Data
        } else {
            Class::Note
        }
    }

    fn header(layout: Layout, first: Line, rest: Lines) -> Result<Option<Promise>, NeedMore> {
        let unsized_header = |confidence| Promise { confidence, lines: None };
        if layout == Layout::Matrix {
            let starts = matrix::starts_here(first, rest)?;
            return Ok(starts.then(|| unsized_header(Confidence::Certain)));
        }
        if layout == Layout::HackerRank && first.numbers::<1>().is_some() {
            let has_jump = rest.peek()?.is_some_and(|next| next.numbers::<2>().is_some());
            let confidence = if has_jump { Confidence::Usual } else { Confidence::Possible };
            return Ok(Some(unsized_header(confidence)));
        }
        let Some((counts @ [ladders, snakes], cells)) = first.leading_numbers() else {
            return Ok(None);
        };
        let jumps = ladders.saturating_add(snakes);
        let is_usual = layout == Layout::Boj && is_usual_header(counts);
        Ok(match cells.count() as i64 {
            0 if is_usual => Some(Promise::of(Confidence::Usual, jumps)),
            0 if layout == Layout::Boj => Some(Promise::of(Confidence::Possible, jumps)),
            0 => Some(unsized_header(Confidence::Possible)),
            cells if is_usual && cells == 2 * jumps => Some(Promise::of(Confidence::Usual, 0)),
            _ => None,
        })
    }

    fn read<'a>(layout: Layout, first: Line<'a>, rest: &mut Lines<'a>) -> Result<Self, ParseStop> {
        let mut jumps = JumpLists { builder: Builder::usual(), refused: None };
        match layout {
            Layout::Matrix => return matrix::read(first, rest),
            Layout::HackerRank if first.numbers::<1>().is_some() => {
                let ladders = Header::<1>::of(first, "the number of ladders")?;
                jumps.read(&ladders, ladders.numbers[0], rest)?;
                let snakes = Header::<1>::read(rest, first, "the number of snakes")?;
                jumps.read(&snakes, snakes.numbers[0], rest)?;
            }
            Layout::HackerRank => {
                let header = Header::<2>::of(first, "the number of ladders")?;
                for count in header.numbers {
                    jumps.read(&header, count, rest)?;
                }
            }
            Layout::Boj => {
                let header = Header::of(first, "the numbers of ladders and snakes, N M")?;
                let [ladders, snakes] = header.numbers;
                let is_negative = ladders < 0 || snakes < 0;
                let count = if is_negative { -1 } else { ladders.saturating_add(snakes) };
                jumps.read(&header, count, rest)?;
            }
        }
        match jumps.refused {
            Some(refusal) => Err(refusal),
            None => Ok(jumps.builder.finish()),
        }
    }

    fn surplus_row(&self, layout: Layout, first_line: u64, next: Line) -> Option<String> {
        let is_square = |end: &i64| (1..=USUAL_SQUARES.into()).contains(end);
        let is_jump = next.numbers::<2>().is_some_and(|ends| ends.iter().all(is_square));
        (is_jump && layout != Layout::Matrix).then(|| {
            format!(
                "the header on line {first_line} disagrees with its jumps: this line is one more, \
                 or else the header of a broken board"
            )
        })
    }

    #[inline(always)]
    fn read_fast<V: Vector>(
        vector: V,
        layout: Layout,
        text: &[u8],
        store: &mut Vec<u8>,
        found: &mut Parsed<Self>,
    ) -> Run {
        const MOST: u8 = USUAL_COUNT as u8;
        if layout != Layout::Boj {
            return Run::default();
        }
        let scanned = Tokens::scan(vector, text, store);
        let tokens = scanned.padded;
        let mut end = 0;
        loop {
            let blank = tokens[end..][..MOST_BLANK_LINES]
                .iter()
                .take_while(|&&token| token == LINE_END)
                .count();
            let [ladders @ ..=MOST, snakes @ ..=MOST, LINE_END, ref rest @ ..] =
                tokens[end + blank..]
            else {
                break;
            };
            let count = usize::from(ladders + snakes);
            let Some(rows) = rest.as_chunks::<3>().0.get(..count) else { break };
            // The table is filled where it will stay, since a copy would wait for each byte's store.
            let fill = std::convert::identity(
                #[inline(always)]
                |board: &mut Self| match &mut board.jumps {
                    Jumps::Few(table) => table.fill(USUAL_SQUARES as u8, rows),
                    Jumps::Many(_) => false,
                },
            );
            let empty = Self { squares: USUAL_SQUARES, jumps: Jumps::Few(Table::EMPTY) };
            let has_line_ends = rows.iter().fold(true, |so_far, row| so_far & (row[2] == LINE_END));
            if !has_line_ends || !found.push_if(empty, blank, count + 1, fill) {
                break;
            }
            end += blank + 3 * (count + 1);
        }
        let used = scanned.offset_of(end);
        let wanted = HEADER_BYTES + 10 * FEW_JUMPS;
        Run { used, wanted: (text.len() - used < wanted).then_some(wanted) }
    }

    fn write(&self, layout: Layout, out: &mut String) -> Result<(), Failure> {
        if layout == Layout::Matrix {
            return matrix::write(self, out);
        }
        if self.squares != USUAL_SQUARES {
            return Err(Failure::invalid(format!(
                "this judge's board has {USUAL_SQUARES} squares"
            )));
        }
        let lists = self.ladders_and_snakes();
        if layout == Layout::Boj {
            _ = writeln!(out, "{} {}", lists[0].len(), lists[1].len());
        }
        for list in lists {
            if layout == Layout::HackerRank {
                _ = writeln!(out, "{}", list.len());
            }
            list.iter().for_each(|(from, to)| _ = writeln!(out, "{from} {to}"));
        }
        Ok(())
    }

    fn write_otherwise(&self, layout: Layout) -> Option<String> {
        let [ladders, snakes] = self.ladders_and_snakes();
        let line = |list: &[(u32, u32)]| {
            list.iter().map(|(from, to)| format!("{from},{to}")).collect::<Vec<_>>().join(" ")
        };
        match layout {
            Layout::Boj => None,
            Layout::HackerRank => Some(format!(
                "{},{}\n{}\n{}\n",
                ladders.len(),
                snakes.len(),
                line(&ladders),
                line(&snakes)
            )),
            Layout::Matrix => {
                let mut text = String::from("board = ");
                matrix::write(self, &mut text).ok().map(|()| text)
            }
        }
    }
}

/// Reads lists of jumps into one board. After a refused jump it goes on, to find the end.
struct JumpLists {
    builder: Builder,
    refused: Option<ParseStop>,
}

impl JumpLists {
    fn read<'a, const N: usize>(
        &mut self,
        header: &Header<'a, N>,
        count: i64,
        rest: &mut Lines<'a>,
    ) -> Result<(), ParseStop> {
        let rows = check_size("the number of jumps", count, 0, MOST_SQUARES)
            .map_err(|failure| header.error(failure))?;
        let mut from = 0;
        let outcome = header.grid(rows, 2, &JUMPS).read(rest, |index, field| {
            let square = expect_number(field).map_err(Failure::invalid)?;
            if index % 2 == 0 {
                from = square;
                return Ok(());
            }
            self.builder.push(from, square)
        });
        if let Err(refusal @ ParseStop::Refused(_)) = outcome {
            self.refused.get_or_insert(refusal);
            return Ok(());
        }
        outcome
    }
}
