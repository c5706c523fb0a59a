//! Snakes as text: counts, then a line of `from to` for each ladder and snake.

use super::{Board, Builder, FEW_JUMPS, Jumps, MOST_SQUARES, Table, USUAL_SQUARES, matrix};
use crate::base::failure::{Failure, check_size};
use crate::base::text::clean::{HEADER_BYTES, MOST_BLANK_LINES, Run};
use crate::base::text::fields::{Fields, expect_number};
use crate::base::text::grid::{Header, Style};
use crate::base::text::lines::{Halt, Line, Lines, NeedMore, Resume};
use crate::base::vector::Vector;
use crate::base::vector::tokens::{LINE_END, Tokens};
use crate::spec::parse::{Class, Likeness, Parse, Skimmed, reads};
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

    fn starts_with_lone_number(layout: Layout) -> bool {
        layout == Layout::HackerRank
    }

    fn classify(layout: Layout, line: Line) -> Class {
        if line.is_meant_as_numbers() || (layout == Layout::Matrix && matrix::is_meant(line)) {
            Class::Data
        } else {
            Class::Note
        }
    }

    fn likeness(layout: Layout, first: Line, rest: Lines) -> Result<Likeness, NeedMore> {
        let is_inline = |(counts, jumps): ([i64; 2], Fields)| {
            is_usual_header(counts) && jumps.count() as i64 == 2 * (counts[0] + counts[1])
        };
        Ok(match (layout, first.numbers::<2>()) {
            (Layout::Matrix, _) if matrix::starts_here(first, rest)? => Likeness::Certain,
            (Layout::Matrix, _) => Likeness::No,
            (_, Some(counts)) if counts[0].max(counts[1]) <= USUAL_SQUARES.into() => {
                Likeness::LikeRows { is_usual: is_usual_header(counts) }
            }
            (Layout::Boj, _) if first.leading_numbers().is_some_and(is_inline) => {
                Likeness::LikeRows { is_usual: false }
            }
            (Layout::HackerRank, _) if first.numbers::<1>().is_some() => {
                Likeness::LikeRows { is_usual: false }
            }
            _ => Likeness::No,
        })
    }

    fn read<'a>(layout: Layout, first: Line<'a>, rest: &mut Lines<'a>) -> Result<Self, Halt> {
        let mut jumps = JumpReader { builder: Builder::usual(), refused: None };
        match layout {
            Layout::Matrix => return matrix::read(first, rest),
            Layout::HackerRank if first.numbers::<1>().is_some() => {
                jumps.read_list(Header::first(first, rest, "the number of ladders")?, rest)?;
                jumps.read_list(Header::read(rest, first, "the number of snakes")?, rest)?;
            }
            Layout::HackerRank => {
                let header = Header::<2>::first(first, rest, "the number of ladders")?;
                for count in header.numbers {
                    jumps.read(&header, count, rest).map_err(|halt| lose_place(halt, rest))?;
                }
            }
            Layout::Boj => {
                let header = Header::first(first, rest, "the numbers of ladders and snakes, N M")?;
                let [ladders, snakes] = header.numbers;
                let count =
                    if ladders.min(snakes) < 0 { -1 } else { ladders.saturating_add(snakes) };
                let start = *rest;
                check_gaps(first, ladders, count, start)?;
                jumps.read(&header, count, rest)?;
                if let Some((line, failure)) = jumps.refused {
                    // A missing line looks like this too, unless a usual header comes next.
                    let is_at_end =
                        rest.peek()?.and_then(Line::numbers).is_some_and(is_usual_header);
                    return Err(line.halt(
                        failure,
                        if is_at_end { Resume::Here } else { start.resume_past(count as usize) },
                    ));
                }
            }
        }
        match jumps.refused {
            Some((line, failure)) => Err(line.halt(failure, Resume::Here)),
            None => Ok(jumps.builder.finish()),
        }
    }

    /// A header and a jump look alike, so the next line is a header only if it is a usual one or
    /// a whole board follows it.
    fn check_end(&self, layout: Layout, lines: u64, next: Line, rest: Lines) -> Result<(), Halt> {
        let Some(pair) = next.numbers::<2>().filter(|_| layout != Layout::Matrix) else {
            return Ok(());
        };
        let could_be_jump = pair.iter().all(|end| (1..=USUAL_SQUARES.into()).contains(end));
        // A blank line in this board, or after that header, hints at another split.
        let is_unbroken = rest.last_blank < next.number - lines
            && (!could_be_jump || rest.peek()?.is_none_or(|row| row.number == next.number + 1));
        let is_header = is_usual_header(pair) && is_unbroken && layout == Layout::Boj;
        if !could_be_jump || is_header || reads::<Self>(layout, next, rest)? {
            return Ok(());
        }
        let cause = format!(
            "the header on line {} disagrees with its jumps: this line is one more, or else the header of a broken board",
            next.number - lines
        );
        Err(next.halt(Failure::invalid(cause), rest.resume_unsure()))
    }

    #[inline(always)]
    fn skim<V: Vector>(
        vector: V,
        layout: Layout,
        text: &[u8],
        store: &mut Vec<u8>,
        found: &mut Skimmed<Self>,
    ) -> Run {
        const MOST: u8 = USUAL_COUNT as u8;
        if layout != Layout::Boj {
            return Run::default();
        }
        let scanned = Tokens::scan(vector, text, store);
        let (tokens, mut end) = (scanned.padded, 0);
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
            let fill = |board: &mut Self| match &mut board.jumps {
                Jumps::Few(table) => table.fill(USUAL_SQUARES as u8, rows),
                Jumps::Many(_) => false,
            };
            let empty = Self { squares: USUAL_SQUARES, jumps: Jumps::Few(Table::EMPTY) };
            let has_line_ends = rows.iter().fold(true, |so_far, row| so_far & (row[2] == LINE_END));
            if !has_line_ends || !found.push_if(empty, blank, count + 1, fill) {
                break;
            }
            end += blank + 3 * (count + 1);
        }
        let (used, wanted) = (scanned.offset_of(end), HEADER_BYTES + 10 * FEW_JUMPS);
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

/// Refuses a list of `count` jumps if a whole board stands between blank lines inside it: more
/// likely the list is short, and its header would swallow that board. A list of just the ladders
/// and snakes that its header calls for is taken at its word.
fn check_gaps(header: Line, ladders: i64, count: i64, start: Lines) -> Result<(), Halt> {
    let (mut lines, mut previous) = (start, header.number);
    for found in 0..count.min(2 * USUAL_COUNT) {
        let Some(line) = lines.look()? else { break };
        let counts =
            line.numbers().filter(|&counts| line.number > previous + 1 && is_usual_header(counts));
        if let Some(counts) = counts.filter(|&counts| counts != [0, 0])
            && is_block_of(counts[0] + counts[1], lines)
                .or_else(|more| start.unless_stalled(more, false))?
            && !is_orderly(ladders, count, start)
                .or_else(|more| start.unless_stalled(more, false))?
        {
            let cause = format!(
                "jumps are missing: the header says {count}, but {found} follow before what reads as a new board on line {}",
                line.number
            );
            return Err(header.halt(Failure::invalid(cause), start.resume_past(found as usize)));
        }
        previous = line.number;
    }
    Ok(())
}

/// Whether `count` jumps come next, of which just the first `ladders` lead up.
fn is_orderly(ladders: i64, count: i64, mut lines: Lines) -> Result<bool, NeedMore> {
    for index in 0..count {
        let jump = lines.look()?.and_then(Line::numbers);
        if jump.is_none_or(|[from, to]| (from < to) != (index < ladders)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether exactly `count` lines of jumps come next, with no blank line among them.
fn is_block_of(count: i64, mut lines: Lines) -> Result<bool, NeedMore> {
    for index in 0..=count {
        let expected = lines.number();
        let is_jump = lines
            .look()?
            .is_some_and(|line| line.number == expected && line.numbers::<2>().is_some());
        if is_jump != (index < count) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Reads lists of jumps into one board. After a refused jump it goes on, to find the end.
struct JumpReader<'a> {
    builder: Builder,
    refused: Option<(Line<'a>, Failure)>,
}

impl<'a> JumpReader<'a> {
    fn read_list(&mut self, header: Header<'a, 1>, rest: &mut Lines<'a>) -> Result<(), Halt> {
        self.read(&header, header.numbers[0], rest).map_err(|halt| lose_place(halt, rest))
    }

    fn read<const N: usize>(
        &mut self,
        header: &Header<'a, N>,
        count: i64,
        rest: &mut Lines<'a>,
    ) -> Result<(), Halt> {
        let rows = check_size("the number of jumps", count, 0, MOST_SQUARES)
            .map_err(|failure| header.refuse(failure, rest, count))?;
        let mut from = 0;
        let refused = header.grid(rows, 2, &JUMPS).read_all(rest, |index, field| {
            let square = expect_number(field).map_err(Failure::invalid)?;
            if index % 2 == 0 {
                from = square;
                return Ok(());
            }
            self.builder.push(from, square)
        })?;
        self.refused = self.refused.take().or(refused);
        Ok(())
    }
}

/// After a list of the wrong shape, a count of snakes cannot be told from a count of ladders.
fn lose_place(halt: Halt, rest: &Lines) -> Halt {
    match halt {
        Halt::Bad(error, Resume::Seek { .. }) => Halt::Bad(error, rest.resume_unsure()),
        other => other,
    }
}
