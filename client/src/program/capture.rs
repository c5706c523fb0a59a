//! One output of a program, kept in flat memory.

use encoding_rs::{EUC_KR, Encoding};

/// The most that a program may write to one output.
pub const LIMIT: usize = 64 << 20;
const KEPT_START: usize = 1 << 20;
const KEPT_END: usize = 4 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Start,
    End,
}

pub struct Capture {
    keep: Keep,
    kept: Vec<u8>,
    total: usize,
    /// Whether anything but white space was dropped after the start.
    has_dropped_text: bool,
}

impl Capture {
    pub fn new(keep: Keep) -> Self {
        Self { keep, kept: Vec::new(), total: 0, has_dropped_text: false }
    }

    pub fn is_past_limit(&self) -> bool {
        self.total > LIMIT
    }

    pub fn push(&mut self, block: &[u8]) {
        self.total += block.len();
        match self.keep {
            Keep::Start => {
                let (kept, dropped) = block.split_at(block.len().min(KEPT_START - self.kept.len()));
                self.kept.extend(kept);
                self.has_dropped_text |= !dropped.trim_ascii().is_empty();
            }
            Keep::End => {
                self.kept.extend(block);
                self.kept.drain(..self.kept.len().saturating_sub(KEPT_END));
            }
        }
    }

    pub fn text(&self) -> String {
        decode(&self.kept) + if self.has_dropped_text { "\n..." } else { "" }
    }
}

/// Text in UTF-8, in UTF-16 with a byte-order mark, or in CP949, as Korean Windows writes it.
pub fn decode(bytes: &[u8]) -> String {
    if let Some((encoding, mark)) = Encoding::for_bom(bytes)
        && bytes.len() > mark
    {
        return encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
    }
    let as_utf8 = String::from_utf8_lossy(bytes);
    let damage = |text: &str| text.matches('\u{FFFD}').count();
    if str::from_utf8(bytes).is_err() {
        // The web's EUC-KR is CP949. UTF-8 that was cut mid-character is still the better reading.
        let as_cp949 = EUC_KR.decode_without_bom_handling(bytes).0;
        if damage(&as_cp949) < damage(&as_utf8) {
            return as_cp949.into_owned();
        }
    }
    as_utf8.into_owned()
}
