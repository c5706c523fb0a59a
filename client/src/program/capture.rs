//! One output of a program, kept in flat memory.

use puzzled_puzzles::internal::decode;

/// The most that a program may write to one output, or to its files.
pub const LIMIT: usize = 64 << 20;
const KEPT_START: usize = 1 << 20;
pub const KEPT_END: usize = 4 << 10;

#[derive(Default)]
pub struct Capture {
    /// The start and the end.
    pub bytes: Vec<u8>,
    pub total: usize,
    /// Whether anything but white space was dropped between them.
    has_dropped_text: bool,
}

impl Capture {
    pub fn push(&mut self, block: &[u8]) {
        self.total += block.len();
        self.bytes.extend(block);
        let middle = KEPT_START..self.bytes.len().saturating_sub(KEPT_END);
        if !middle.is_empty() {
            self.has_dropped_text |= !self.bytes.drain(middle).as_slice().trim_ascii().is_empty();
        }
    }

    pub fn text(&self) -> String {
        if !self.has_dropped_text {
            return decode(&self.bytes).into();
        }
        // A cut within a character would pass for another encoding.
        let (start, end) = self.bytes.split_at(KEPT_START);
        let start = &start[..start.iter().rposition(u8::is_ascii_whitespace).unwrap_or(KEPT_START)];
        let end = &end[end.iter().position(u8::is_ascii).unwrap_or(0)..];
        format!("{}\n...\n{}", decode(start), decode(end))
    }
}
