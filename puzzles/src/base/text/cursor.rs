//! A cursor over tokens, and the lines that it finds. Copy it to look ahead.

use super::error::{ReadError, excerpt};
use super::lines::start_of_last_lines;
use super::tokenised::{End, PADDING, Place, Text};
use crate::base::failure::Failure;
use crate::base::vector::Vector;
use crate::base::vector::tokens::{
    LARGEST_NUMBER, LINE_END, MINUS_ONE, ODD, WIDE, is_number, symbol,
};

/// For each length of row, a bit for the last token of each row.
static ROW_ENDS: [u128; 128] = {
    let mut table = [0; 128];
    let mut at = 128;
    while at < 128 * 128 {
        let (length, token) = (at / 128, at % 128);
        table[length] |= (((token + 1) % length == 0) as u128) << token;
        at += 1;
    }
    table
};

/// Why a grammar returned no board.
pub(crate) enum Stop {
    /// No board starts on this line.
    NoHeader,
    /// The lines do not have the shape that the header calls for.
    Malformed(Box<ReadError>),
    /// All the lines of the board were read, but it breaks a rule of the puzzle.
    Refused(Box<ReadError>),
}

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub(crate) text: &'a Text<'a>,
    /// The tokens from here on, and the padding.
    pub(crate) rest: &'a [u8],
    pub(crate) line: u64,
    /// The most blank lines that [`Self::next_line`] passes.
    pub(crate) spacing: u32,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a Text<'a>) -> Self {
        Self { text, rest: &text.tokens[text.start.position..], line: text.start.line, spacing: 0 }
    }

    pub(crate) fn place(self) -> Place {
        let position = self.position();
        Place { offset: self.text.offset_at(position, self.line), position, line: self.line }
    }

    /// The start of all that a rule may look back at from here: two lines that are not blank.
    pub(crate) fn context(self) -> Self {
        let above = |cursor: Self| {
            let gap = cursor.gap_above();
            let lines = if cursor.position() > gap { gap + 1 } else { gap };
            cursor.back_to(cursor.line - lines as u64)
        };
        above(above(self))
    }

    #[inline(always)]
    pub(crate) fn position(self) -> usize {
        self.text.tokens.len() - self.rest.len()
    }

    #[inline(always)]
    pub(crate) fn advance(&mut self, tokens: usize, lines: usize) {
        self.rest = &self.rest[tokens..];
        self.line += lines as u64;
    }

    /// The start of this or an earlier line.
    pub(crate) fn back_to(self, line: u64) -> Self {
        let before = &self.text.tokens[..self.position()];
        let position = start_of_last_lines(LINE_END, before, self.line - line);
        Self { rest: &self.text.tokens[position..], line, ..self }
    }

    #[inline(always)]
    pub(crate) fn starts_line(self) -> bool {
        self.position().checked_sub(1).is_none_or(|before| self.text.tokens[before] == LINE_END)
    }

    pub(crate) fn is_at_end(self) -> bool {
        self.rest.len() == PADDING
    }

    /// The blank lines directly above.
    pub(crate) fn gap_above(self) -> usize {
        let before = self.text.tokens[..self.position()].iter().rev();
        before.take_while(|&&token| token == LINE_END).count().saturating_sub(1)
    }

    #[inline(always)]
    pub(crate) fn skip_blank_lines(&mut self) -> usize {
        let mut count = 0;
        while let [LINE_END, rest @ ..] = self.rest {
            (self.rest, count) = (rest, count + 1);
        }
        self.line += count as u64;
        count
    }

    /// Passes blank lines, unless they are more than its spacing.
    #[inline(always)]
    pub(crate) fn skip_spacing(&mut self) {
        let mut next = *self;
        if next.skip_blank_lines() <= self.spacing as usize {
            *self = next;
        }
    }

    /// Whether fewer than `count` tokens are at hand and more are on their way.
    pub(crate) fn must_wait_for(self, count: usize) -> bool {
        let must_wait = self.text.end == End::Open && self.rest.len() < count + PADDING;
        self.text.is_starved.update(|is_starved| is_starved || must_wait);
        must_wait
    }

    /// The line from here on, which may be blank. `None` at the end of the text.
    #[inline]
    pub(crate) fn peek(self) -> Option<Line<'a>> {
        let near = self.rest[..16].iter().position(|&token| token == LINE_END);
        let Some(length) = near.or_else(|| memchr::memchr(LINE_END, self.rest)) else {
            self.text.is_starved.update(|is_starved| is_starved || self.text.end != End::Closed);
            return None;
        };
        Some(Line { start: self, tokens: &self.rest[..length] })
    }

    /// Takes the next line that is not blank. It stays put at a gap that is wider than its spacing.
    #[inline]
    pub(crate) fn next_line(&mut self) -> Option<Line<'a>> {
        let mut next = *self;
        if next.skip_blank_lines() > self.spacing as usize {
            return None;
        }
        let line = next.peek()?;
        *self = line.after();
        Some(line)
    }

    /// The next line that is not blank, however far down it is.
    pub(crate) fn next_filled(mut self) -> Option<Line<'a>> {
        self.skip_blank_lines();
        self.for_board().peek()
    }

    /// The same place, for reading a board that starts here. In a file that has blank lines between
    /// all its lines, those do not end the board.
    pub(crate) fn for_board(self) -> Self {
        /// The most tokens of a header that stands on its own line.
        const HEADER: usize = 3;
        let mut cursor = Self { spacing: 0, ..self };
        let first = &self.rest[..HEADER + 2];
        if let Some(length) = first[..=HEADER].iter().position(|&token| token == LINE_END)
            && (first[length + 1] == LINE_END || self.rest.len() == length + 1 + PADDING)
        {
            cursor.spacing = self.narrower_of_two_gaps(length);
        }
        cursor
    }

    fn narrower_of_two_gaps(mut self, first_line: usize) -> u32 {
        self.advance(first_line + 1, 1);
        let first = self.skip_blank_lines();
        let Some(mut after) = self.peek().map(Line::after) else { return 0 };
        let second = after.skip_blank_lines();
        let is_last = second < first && after.peek().is_none();
        (if is_last { first } else { first.min(second) }) as u32
    }

    /// The value of the token that lies `ahead` of here, if it is a number.
    #[inline(always)]
    pub(crate) fn number(self, ahead: usize) -> Option<i64> {
        match self.rest[ahead] {
            small @ ..=LARGEST_NUMBER => Some(small.into()),
            MINUS_ONE => Some(-1),
            WIDE => self.text.wide_from(self.position() + ahead).first().map(|&(_, value)| value),
            _ => None,
        }
    }

    /// The values of the [`WIDE`] tokens from here on.
    #[inline(always)]
    pub(crate) fn wide_numbers(self) -> impl Iterator<Item = i64> {
        self.text.wide_from(self.position()).iter().map(|&(_, value)| value)
    }

    /// Takes `N` numbers, and the line's end if it follows them.
    #[inline(always)]
    pub(crate) fn take_numbers<const N: usize>(&mut self) -> Option<[i64; N]> {
        let mut numbers = [0; N];
        for (ahead, number) in numbers.iter_mut().enumerate() {
            *number = self.number(ahead)?;
        }
        if self.rest[N] == LINE_END {
            self.advance(N + 1, 1);
        } else {
            self.advance(N, 0);
        }
        Some(numbers)
    }

    /// The numbers from here to the line's end, if they are exactly `N`.
    #[inline(always)]
    pub(crate) fn numbers<const N: usize>(mut self) -> Option<[i64; N]> {
        if self.rest[N] == LINE_END { self.take_numbers() } else { None }
    }

    /// Takes a line of exactly `N` numbers, none of them negative.
    #[inline(always)]
    pub(crate) fn take_sizes<const N: usize>(&mut self) -> Option<[usize; N]> {
        let mut sizes = [0; N];
        for (ahead, size) in sizes.iter_mut().enumerate() {
            *size = usize::try_from(self.number(ahead)?).ok()?;
        }
        (self.rest[N] == LINE_END).then(|| self.advance(N + 1, 1))?;
        Some(sizes)
    }

    /// Takes `rows` lines that seem to have `columns` tokens each, and returns them and all that follows.
    /// The cells are not checked, and in a large grid one may even be a line end.
    #[inline(always)]
    pub(crate) fn take_rows<V: Vector>(
        &mut self,
        vector: V,
        rows: usize,
        columns: usize,
    ) -> Option<&'a [u8]> {
        let (all, stride) = (self.rest, columns + 1);
        let tokens = all.get(..rows * stride + PADDING)?.split_at(rows * stride).0;
        let is_line = |row: &[u8]| memchr::memchr(LINE_END, row) == Some(columns);
        let has_line_ends = match tokens.len() {
            ..128 => {
                (vector.equal_in_two(all, LINE_END) ^ ROW_ENDS[stride % 128])
                    & ((1 << tokens.len()) - 1)
                    == 0
            }
            128..512 => (0..rows)
                .fold(true, |so_far, row| so_far & (tokens[row * stride + columns] == LINE_END)),
            // Short lines that fell on the right places would let each of many false headers cost a
            // whole board's work, so here they are searched for.
            512..0x10000 => {
                is_line(tokens) && tokens.chunks_exact(stride).all(|row| row[columns] == LINE_END)
            }
            _ => tokens.chunks_exact(stride).all(is_line),
        };
        has_line_ends.then(|| self.advance(tokens.len(), rows))?;
        Some(all)
    }

    /// The whole of this line as it is written, without its end.
    pub(crate) fn written(self) -> &'a [u8] {
        let bytes = &self.text.bytes[self.text.offset_of(self.line)..];
        &bytes[..memchr::memchr(b'\n', bytes).unwrap_or(0)]
    }

    pub(crate) fn file_line(self) -> u64 {
        self.text.file_line(self.line)
    }

    /// An error that blames this line.
    pub(crate) fn error(self, failure: Failure) -> ReadError {
        ReadError { failure, line: Some(self.file_line()), excerpt: Some(excerpt(self.written())) }
    }

    #[cold]
    pub(crate) fn malformed(self, failure: Failure) -> Stop {
        Stop::Malformed(Box::new(self.error(failure)))
    }

    /// The error for numbers from here to `end` that the puzzle does not allow. With more on their
    /// line they may be no header at all.
    #[cold]
    pub(crate) fn bad_header(self, end: Self, failure: Failure) -> Stop {
        if end.starts_line() { self.malformed(failure) } else { Stop::NoHeader }
    }

    /// The error for a board that starts at `first`, and lacks the line with `what` here.
    #[cold]
    pub(crate) fn lacks(self, first: Self, what: &str) -> Stop {
        match self.peek() {
            _ if !self.starts_line() => Stop::NoHeader,
            Some(line) if !line.tokens.is_empty() => {
                self.malformed(Failure::invalid(format!("expected a line with just {what}")))
            }
            _ => first
                .malformed(Failure::invalid(format!("the board ends where {what} should follow"))),
        }
    }

    #[cold]
    pub(crate) fn refused(self, failure: Failure) -> Stop {
        Stop::Refused(Box::new(self.error(failure)))
    }
}

/// A line, or the rest of one.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) start: Cursor<'a>,
    /// Without the line's end.
    pub(crate) tokens: &'a [u8],
}

impl<'a> Line<'a> {
    #[inline]
    pub(crate) fn after(mut self) -> Cursor<'a> {
        self.start.advance(self.tokens.len() + 1, 1);
        self.start
    }

    /// The line that follows within the cursor's spacing.
    #[inline]
    pub(crate) fn below(self) -> Option<Self> {
        self.after().next_line()
    }

    /// The line directly above, if it is at hand.
    pub(crate) fn above(self) -> Option<Self> {
        let start = self.start;
        (start.position() > 0 && start.starts_line())
            .then(|| start.back_to(start.line - 1).peek())?
    }

    /// Whether the two lines could be rows of one board.
    pub(crate) fn has_shape_of(self, other: Self) -> bool {
        self.tokens.len() == other.tokens.len() && self.is_numbers() == other.is_numbers()
    }

    pub(crate) fn words(self) -> impl Iterator<Item = &'a [u8]> + Clone {
        let is_separator = |byte: &u8| *byte <= b' ' || matches!(byte, b',' | b';');
        self.start.written().split(is_separator).filter(|word| !word.is_empty())
    }

    pub(crate) fn count_numbers(self) -> usize {
        self.tokens.iter().filter(|&&token| is_number(token)).count()
    }

    pub(crate) fn is_numbers(self) -> bool {
        self.count_numbers() == self.tokens.len()
    }

    /// Whether the line has too many numbers for a title, or starts with one.
    pub(crate) fn may_be_row(self) -> bool {
        self.count_numbers() > 1 || self.start.number(0).is_some()
    }

    /// Whether the line is numbers, perhaps with a slip of one character, a remark after them, or
    /// brackets or quotes around them. A title such as `Test 2`, `#1` or `1.` is not.
    pub(crate) fn looks_like_numbers(self) -> bool {
        let numbers = self.count_numbers();
        match (self.tokens, self.tokens.len() - numbers) {
            (_, 0) => true,
            ([first, second, ..], _) if is_number(*first) && is_number(*second) => true,
            (_, 1) if numbers > 1 => !self.is_comment(),
            (&[first, second], 1) => {
                (is_letter(first) || is_letter(second)) && self.words().count() == 2
            }
            _ => numbers > 1 && (self.is_enclosed() || self.words().all(is_decimal)),
        }
    }

    /// Whether it has only numbers, brackets, bars and quotes. Three quotes open a comment.
    fn is_enclosed(self) -> bool {
        let (quotes, brackets) = (b"\"'`".map(symbol), b"[]()|".map(symbol));
        let is_known =
            |token: &u8| is_number(*token) || quotes.contains(token) || brackets.contains(token);
        self.tokens.iter().all(is_known)
            && !quotes.iter().any(|&quote| self.tokens.windows(3).any(|three| three == [quote; 3]))
    }

    /// Whether the line starts with the mark of a comment or a quotation.
    pub(crate) fn is_comment(self) -> bool {
        let is_mark =
            |first: u8| first == ODD || b"#/*>%".iter().any(|&mark| symbol(mark) == first);
        let marks = ["#", "//", "/*", "* ", "--", ">", "%"];
        self.tokens.first().is_some_and(|&first| is_mark(first)) && {
            let written = self.start.written().trim_ascii_start();
            marks.iter().any(|mark| written.starts_with(mark.as_bytes()))
        }
    }
}

/// Whether the word is a number as a spreadsheet may write it, such as `2.0` or `+2`.
fn is_decimal(word: &[u8]) -> bool {
    word.last().is_some_and(u8::is_ascii_digit)
        && str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok())
}

/// Whether the token is a letter of the Latin alphabet.
pub(crate) fn is_letter(token: u8) -> bool {
    (symbol(b'a')..=symbol(b'z')).contains(&token)
}
