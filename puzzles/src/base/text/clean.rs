//! Headers and line ends of cleanly typed text, for the fast parsers that work on bytes.

/// How far a fast parser got.
#[derive(Clone, Copy, Default)]
pub(crate) struct Run {
    /// The bytes up to the end of the last board found.
    pub(crate) used: usize,
    /// If the text was only too short for the next instance, enough bytes after `used` for it.
    pub(crate) wanted: Option<usize>,
}

/// Enough bytes for any cleanly typed header and the blank lines before it.
pub(crate) const HEADER_BYTES: usize = 64;
/// The most blank lines that a fast parser passes between instances.
pub(crate) const MOST_BLANK_LINES: usize = 8;

/// A cursor over cleanly typed text. Each method returns `None` for anything else.
#[derive(Clone, Copy)]
pub(crate) struct Clean<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) at: usize,
}

impl Clean<'_> {
    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    /// Passes blank lines, and returns their number.
    #[inline(always)]
    pub(crate) fn blank_lines(&mut self) -> usize {
        let mut count = 0;
        while self.byte() <= b' ' && count < MOST_BLANK_LINES && self.line_end().is_some() {
            count += 1;
        }
        count
    }

    /// Reads a line of `N` numbers of up to nine digits, with one space between them.
    #[inline(always)]
    pub(crate) fn header<const N: usize>(&mut self) -> Option<[usize; N]> {
        let mut numbers = [0; N];
        for (index, number) in numbers.iter_mut().enumerate() {
            if index > 0 {
                if self.byte() != b' ' {
                    return None;
                }
                self.at += 1;
            }
            let start = self.at;
            while self.byte().is_ascii_digit() && self.at - start < 9 {
                *number = *number * 10 + usize::from(self.byte() - b'0');
                self.at += 1;
            }
            if self.at == start {
                return None;
            }
        }
        self.line_end().map(|_| numbers)
    }

    /// Passes the end of a line.
    #[inline(always)]
    pub(crate) fn line_end(&mut self) -> Option<LineEnd> {
        let length = match self.text.get(self.at..)? {
            [b'\n', ..] => 1,
            [b'\r' | b' ', b'\n', ..] => 2,
            [b' ', b'\r', b'\n', ..] => 3,
            _ => return None,
        };
        let mask = u32::MAX >> (32 - 8 * length);
        let bytes = u32::from_le_bytes(crate::base::bytes::padded(self.text, self.at)) & mask;
        self.at += length;
        Some(LineEnd { length, mask, bytes })
    }

    /// The run that ends at `used`, where no whole instance was found. `body` is the most bytes
    /// that the instance's rows can take, or 0 if its header was not read.
    pub(crate) fn stop(text: &[u8], used: usize, body: usize) -> Run {
        let wanted = HEADER_BYTES + body;
        Run { used, wanted: (text.len() - used < wanted).then_some(wanted) }
    }
}

/// The way one line ends, for checking that others end alike.
#[derive(Clone, Copy)]
pub(crate) struct LineEnd {
    pub(crate) length: usize,
    mask: u32,
    bytes: u32,
}

impl LineEnd {
    /// The most bytes that a line end takes.
    pub(crate) const LONGEST: usize = 3;

    /// The bits in which the start of `text` differs from `last` followed by this line end.
    #[inline(always)]
    pub(crate) fn differences_after(self, last: u8, text: &[u8]) -> u32 {
        let expected = self.bytes << 8 | u32::from(last);
        (u32::from_le_bytes(text.as_chunks().0[0]) ^ expected) & (self.mask << 8 | 0xFF)
    }

    #[inline(always)]
    pub(crate) fn is_at(self, text: &[u8], at: usize) -> bool {
        u32::from_le_bytes(crate::base::bytes::padded(text, at)) & self.mask == self.bytes
    }
}
