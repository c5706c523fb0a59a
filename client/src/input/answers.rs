//! Reads stored answers as a stream, at any size.
//!
//! A file has a line for each case or, throughout, an answer and a route for each. Blank lines do
//! not count.

use super::file::Input;
use super::opened::Opened;
use puzzled_puzzles::Judge;
use puzzled_puzzles::internal::decode;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

const BLOCK_BYTES: u64 = 64 << 10;
/// Room for the route of the largest board.
const LONGEST_LINE: usize = 128 << 20;
/// Ctrl-Z, which ends old DOS files.
const DOS_END: char = '\x1A';
/// How an executable starts on Linux, macOS and Windows.
const PROGRAM_MAGIC: [&[u8]; 3] = [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"MZ"];

/// What `solve` prints with no route under it. A board that takes 0 moves has a blank one.
fn lacks_route(answer: &str) -> bool {
    matches!(answer, "0" | "error") || Judge::all().any(|judge| judge.answer(None) == answer)
}

/// Whether `line` has the form of some judge's answer.
pub fn is_answer(line: &str) -> bool {
    line.parse::<i64>().is_ok()
        || lacks_route(line)
        || Judge::all().any(|judge| judge.answer(Some(1)) == line)
}

/// Where the first line ends. A short one is measured with no branch on its length, which varies.
#[inline(always)]
fn first_line_end(text: &[u8]) -> usize {
    const EACH_BYTE: u128 = u128::MAX / 0xFF;
    let first = text.first_chunk().map_or(u128::MAX, |&first| u128::from_le_bytes(first));
    let controls = first.wrapping_sub(EACH_BYTE * u128::from(b' ')) & !first & (EACH_BYTE << 7);
    match controls.trailing_zeros() as usize / 8 {
        end @ ..16 if matches!(text[end], b'\n' | b'\r') => end,
        _ => memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()),
    }
}

#[derive(Default)]
pub struct AnswerStream {
    /// `None` once all has been read.
    source: Option<BufReader<Opened>>,
    /// Whole lines, of which those from `start` on have not been taken.
    lines: String,
    start: usize,
    has_routes: bool,
    /// The last answer, if it came with a route.
    with_route: String,
    /// Why the stream ended early.
    pub error: Option<io::Error>,
}

impl AnswerStream {
    /// `None` for a compiled program, which is often named `a.out`.
    pub fn open(file: &Input) -> Option<Self> {
        match file.open().and_then(Opened::in_utf8) {
            Err(error) => Some(Self { error: Some(error), ..Self::default() }),
            Ok(opened) if PROGRAM_MAGIC.iter().any(|magic| opened.head.starts_with(magic)) => None,
            Ok(opened) if opened.is_whole() => Some(Self::of_text(&decode(&opened.head))),
            Ok(opened) => {
                let mut stream = Self { source: Some(BufReader::new(opened)), ..Self::default() };
                stream.refill();
                Some(stream)
            }
        }
    }

    pub fn of_text(text: &str) -> Self {
        Self { lines: text.trim_end_matches(DOS_END).into(), ..Self::default() }
    }

    /// The first answer, before any is taken.
    pub fn first(&self) -> Option<&str> {
        self.lines.split_whitespace().next()
    }

    /// Decides, before any answer is taken, whether routes are among them. `cases` is the number
    /// of the input's, if that is known.
    pub fn expect(&mut self, cases: Option<usize>) {
        let mut lines = self.lines.split(['\n', '\r']).map(str::trim).filter(|it| !it.is_empty());
        let cases = cases.filter(|_| self.source.is_none());
        if cases.is_some_and(|cases| cases == lines.clone().count()) {
            return;
        }
        let mut has_clear_route = false;
        while let Some(answer) = lines.find(|line| !lacks_route(line)) {
            match lines.next() {
                Some(route) if !is_answer(route) => has_clear_route = true,
                // The route of one move may be a digit.
                Some(route) if answer == "1" && route.len() == 1 => {}
                None if has_clear_route => {}
                _ => return,
            }
        }
        self.has_routes = has_clear_route || cases.is_some();
    }

    /// The next answer, with its route on a second line.
    #[inline(always)]
    pub fn next(&mut self) -> Option<&str> {
        let line = self.next_line()?;
        if !self.has_routes || lacks_route(self.lines[line.clone()].trim_start()) {
            return Some(&self.lines[line]);
        }
        self.lines[line].clone_into(&mut self.with_route);
        if let Some(route) = self.next_line() {
            self.with_route.extend(["\n", &self.lines[route]]);
        }
        Some(&self.with_route)
    }

    /// Where the next line is that is not blank, without the white space at its end.
    #[inline(always)]
    fn next_line(&mut self) -> Option<Range<usize>> {
        while self.start < self.lines.len() || self.refill() {
            let (start, rest) = (self.start, &self.lines[self.start..]);
            let line = &rest[..first_line_end(rest.as_bytes())];
            self.start += line.len() + 1;
            let ends_plainly = line.as_bytes().last().is_some_and(u8::is_ascii_graphic);
            let length = if ends_plainly { line.len() } else { line.trim_end().len() };
            if length > 0 {
                return Some(start..start + length);
            }
        }
        None
    }

    #[cold]
    fn refill(&mut self) -> bool {
        let Some(mut source) = self.source.take() else { return false };
        let mut bytes = Vec::with_capacity(2 * BLOCK_BYTES as usize);
        let block = source.by_ref().take(BLOCK_BYTES).read_to_end(&mut bytes);
        let mut last_line = source.by_ref().take(LONGEST_LINE as u64);
        match block.and_then(|_| last_line.read_until(b'\n', &mut bytes)) {
            Ok(0) => {}
            Ok(LONGEST_LINE) => self.error = Some(io::Error::other("a line is over 128 MiB long")),
            Ok(_) => self.source = Some(source),
            Err(error) => self.error = Some(error),
        }
        (self.lines, self.start) = (decode(&bytes).trim_end_matches(DOS_END).into(), 0);
        !self.lines.is_empty()
    }
}
