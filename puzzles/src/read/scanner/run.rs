//! What a scanner does at regular boards, which nearly all are: it takes them in one tight loop.

use super::Scanner;
use crate::base::text::cursor::Cursor;
use crate::base::vector::Vector;
use crate::read::strict::check_board;
use crate::registry::instance::Listed;

impl Scanner {
    /// Takes regular boards for as long as they follow one another, and a strict reader finds no fault.
    #[inline(never)]
    pub(super) fn read_boards<P: Listed>(&mut self, cursor: &mut Cursor, stop: usize) {
        let (judge, kernels, has_count) = (self.judge, self.kernels, self.count.is_some());
        if !self.is_strict {
            return with_vector!(kernels, vector => self.read_run::<P, _>(vector, cursor, stop));
        }
        while self.text_end == cursor.line
            && cursor.position() < stop
            && (self.instances() != self.count_due || cursor.numbers::<1>().is_none())
            && let (start, Some(boards)) = (*cursor, P::all_of_mut(&mut self.open.boards))
        {
            let is_exact = judge.read_regular(kernels, cursor, boards)
                && boards.last().is_some_and(|board| {
                    check_board(judge, board, start, cursor.line, has_count, &mut self.exact)
                        .is_ok()
                });
            if !is_exact {
                boards.truncate(self.open.lines.len());
                *cursor = start;
                return;
            }
            self.open.lines.push(start.line);
            (self.instance_end, self.text_end) = (cursor.line, cursor.line);
        }
    }

    #[inline(always)]
    fn read_run<P: Listed, V: Vector>(&mut self, vector: V, after: &mut Cursor, stop: usize) {
        let Some(open) = P::all_of_mut(&mut self.open.boards) else { return };
        // The compiler keeps these in registers only if they are local.
        let (mut boards, mut lines) = (std::mem::take(open), std::mem::take(&mut self.open.lines));
        let (text, mut rest, mut line) = (after.text, after.rest, after.line);
        let (layout, has_cases) = (self.judge.layout::<P>(), self.judge.most_cases().is_some());
        let (first, before, stop) =
            (self.open.first_index, lines.len(), text.tokens.len().saturating_sub(stop));
        loop {
            let (mut cursor, index) =
                (Cursor { text, rest, line, spacing: 0 }, first + lines.len() as u64);
            if cursor.skip_blank_lines() > 0 {
                self.block_start = index;
            }
            if cursor.rest.len() <= stop {
                break;
            }
            // Where a judge's own count is due, a number above a regular board is that count.
            let count = match (has_cases && index == self.count_due).then(|| cursor.numbers()) {
                Some(Some([cases @ 1..=i64::MAX])) => Some((cursor.line, cases)),
                _ => None,
            };
            if count.is_some() {
                cursor.advance(2, 1);
            }
            let (start, tokens) = (cursor.line, cursor.rest);
            if P::read_regular(vector, layout, &mut cursor, &mut boards).is_none() {
                break;
            }
            if let Some((line, cases)) = count {
                self.begin_cases(index, text.file_line(line), cases);
            }
            lines.push(start);
            let (length, height) =
                (tokens.len() - cursor.rest.len(), (cursor.line - start) as usize);
            let cases = if has_cases { self.count_due.wrapping_sub(index) } else { u64::MAX };
            let within = usize::try_from(cases.saturating_mul(length as u64)).unwrap_or(usize::MAX);
            let alike = P::read_alike(
                vector,
                &tokens[..within.min(tokens.len().saturating_sub(stop))],
                &mut boards,
            );
            if alike > 0 {
                lines.extend((1..alike + 1).map(move |later| start + (later * height) as u64));
                cursor.advance(alike * length, alike * height);
            }
            (rest, line) = (cursor.rest, cursor.line);
        }
        if lines.len() > before {
            (self.instance_end, self.text_end, after.rest, after.line) = (line, line, rest, line);
        }
        (self.open.boards, self.open.lines) = (P::into_boards(boards), lines);
    }
}
