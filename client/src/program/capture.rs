//! One output of a program, kept in flat memory.

use puzzled_puzzles::internal::decode;

/// The most that a program may write to one output, or to its files.
pub const LIMIT: usize = 64 << 20;
const KEPT_START: usize = 1 << 20;
const KEPT_END: usize = 4 << 10;

#[derive(Default)]
pub struct Capture {
    start: Vec<u8>,
    end: Vec<u8>,
    total: usize,
    /// Whether anything but white space was dropped after the start.
    has_dropped_text: bool,
}

impl Capture {
    pub fn of(bytes: &[u8]) -> Self {
        let mut capture = Self::default();
        capture.push(bytes);
        capture
    }

    pub fn is_past_limit(&self) -> bool {
        self.total > LIMIT
    }

    pub fn push(&mut self, block: &[u8]) {
        self.total += block.len();
        let (kept, dropped) = block.split_at(block.len().min(KEPT_START - self.start.len()));
        self.start.extend(kept);
        self.has_dropped_text |= !dropped.trim_ascii().is_empty();
        self.end.extend(&block[block.len().saturating_sub(KEPT_END)..]);
        self.end.drain(..self.end.len().saturating_sub(KEPT_END));
    }

    pub fn start(&self) -> String {
        if !self.has_dropped_text {
            return decode(&self.start).into();
        }
        // A cut within a character would pass for another encoding.
        let whole = self.start.iter().rposition(u8::is_ascii_whitespace).unwrap_or(KEPT_START);
        decode(&self.start[..whole]).into_owned() + "\n..."
    }

    pub fn end(&self) -> String {
        let cut = self.end.iter().position(u8::is_ascii).filter(|_| self.total > KEPT_END);
        decode(&self.end[cut.unwrap_or(0)..]).into()
    }
}
