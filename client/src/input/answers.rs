//! Reads stored answers as a stream, at any size.
//!
//! A file has a line for each case or, throughout, an answer and a route for each. Blank lines do
//! not count.

use super::file::Input;
use puzzled_puzzles::Judge;
use puzzled_puzzles::internal::decode;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::sync::LazyLock;

const BLOCK_BYTES: u64 = 64 << 10;
/// Room for the route of the largest board.
const LONGEST_LINE: usize = 128 << 20;
/// How an executable starts on Linux, macOS and Windows.
const PROGRAM_MAGIC: [&[u8]; 3] = [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"MZ"];

/// What `solve` prints with no route under it. A board that takes 0 moves has a blank one.
static WITHOUT_ROUTE: LazyLock<Vec<String>> = LazyLock::new(|| {
    let unsolvable = Judge::all().map(|judge| judge.answer(None).into());
    unsolvable.chain(["0".into(), "error".into()]).collect()
});

/// Whether `line` has the form of some judge's answer.
pub fn is_answer(line: &str) -> bool {
    line.parse::<i64>().is_ok()
        || WITHOUT_ROUTE.iter().any(|word| word == line)
        || Judge::all().any(|judge| judge.answer(Some(1)) == line)
}

pub struct AnswerStream {
    /// `None` once all has been read.
    source: Option<BufReader<Box<dyn Read + Send>>>,
    /// Whole lines, of which those from `start` on have not been taken.
    lines: String,
    start: usize,
    has_routes: bool,
}

impl AnswerStream {
    /// `None` for a compiled program, which is often named `a.out`.
    pub fn open(file: &Input) -> io::Result<Option<Self>> {
        let opened = file.open()?.in_utf8()?;
        if PROGRAM_MAGIC.iter().any(|magic| opened.head().starts_with(magic)) {
            return Ok(None);
        }
        if opened.is_whole() {
            return Ok(Some(Self::of_text(decode(opened.head()).into())));
        }
        let mut stream = Self {
            source: Some(BufReader::new(opened.into_read())),
            ..Self::of_text(String::new())
        };
        stream.refill().map(|_| Some(stream))
    }

    pub fn of_text(lines: String) -> Self {
        Self { source: None, lines, start: 0, has_routes: false }
    }

    /// The first answer, before any is taken.
    pub fn first(&self) -> Option<&str> {
        self.lines.split_whitespace().next()
    }

    /// Decides, before any answer is taken, whether routes are among them. `cases` is the number
    /// of the input's, if that is known.
    pub fn expect(&mut self, cases: Option<usize>) {
        let lines =
            || self.lines.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        let cases = cases.filter(|_| self.source.is_none());
        if cases.is_some_and(|cases| cases == lines().count()) {
            return;
        }
        let mut lines = lines();
        let mut has_routes = cases.is_some();
        while let Some(answer) = lines.find(|line| !WITHOUT_ROUTE.iter().any(|word| word == line)) {
            match lines.next() {
                Some(route) if !is_answer(route) => has_routes = true,
                // The route of one move may be a digit.
                Some(route) if answer == "1" && route.len() == 1 => {}
                Some(_) => return,
                None => {}
            }
        }
        self.has_routes = has_routes;
    }

    /// Adds the next answer to `out`, with its route on a second line. False at the end.
    #[inline]
    pub fn take(&mut self, out: &mut String) -> io::Result<bool> {
        let Some(line) = self.next_line()? else { return Ok(false) };
        let answer = &self.lines[line];
        out.push_str(answer);
        if self.has_routes
            && !WITHOUT_ROUTE.iter().any(|word| word == answer.trim_start())
            && let Some(route) = self.next_line()?
        {
            out.extend(["\n", &self.lines[route]]);
        }
        Ok(true)
    }

    /// The next line that is not blank, without the white space at its end.
    #[inline]
    fn next_line(&mut self) -> io::Result<Option<Range<usize>>> {
        while self.start < self.lines.len() || self.refill()? {
            let (start, rest) = (self.start, &self.lines[self.start..]);
            let length = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
            let line = &rest[..length.unwrap_or(rest.len())];
            self.start += line.len() + 1;
            if let length @ 1.. = line.trim_end().len() {
                return Ok(Some(start..start + length));
            }
        }
        Ok(None)
    }

    fn refill(&mut self) -> io::Result<bool> {
        let Some(source) = &mut self.source else { return Ok(false) };
        let mut bytes = Vec::with_capacity(2 * BLOCK_BYTES as usize);
        source.take(BLOCK_BYTES).read_to_end(&mut bytes)?;
        match source.take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes)? {
            0 => self.source = None,
            LONGEST_LINE => return Err(io::Error::other("a line is longer than 128 MiB")),
            _ => {}
        }
        (self.lines, self.start) = (decode(&bytes).into(), 0);
        Ok(!self.lines.is_empty())
    }
}
