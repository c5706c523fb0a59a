//! The public reader, which passes a source through a window to a scanner.

use super::detect::{other_judge, suggestion};
use super::item::Item;
use super::scanner::Scanner;
use super::window::Window;
use crate::base::failure::{Failure, FailureCode};
use crate::base::text::encoding::utf8_reader;
use crate::base::text::error::ReadError;
use crate::base::vector::Kernels;
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;
use std::io::Read;

const BATCH_BYTES: usize = 256 << 10;
/// Enough to see whether a board starts at some place.
const LOOKAHEAD_BYTES: usize = 1 << 10;
/// No more is read in one go, so that a caller can stop a reader in the middle of a large board.
const LARGEST_READ: usize = 8 << 20;

/// Reads instances from a source as it arrives, in bounded memory. An instance that is refused
/// costs no other its result, if blank lines set it apart.
///
/// ```
/// use puzzled_puzzles::{Item, Reader};
///
/// let file = std::io::Cursor::new("2\n1 1\n1 -1\n\n2\n1 x\n1 -1\n");
/// let items: Vec<Item> = Reader::from_read("jelly".parse()?, file).collect();
/// assert!(matches!(&items[0], Item::Boards(batch) if batch.len() == 1));
/// assert!(matches!(&items[1], Item::Invalid { error, .. } if error.line == Some(6)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(derive_more::Debug)]
#[debug("Reader({})", scanner.judge)]
pub struct Reader<'a> {
    pub(super) window: Window<'a>,
    pub(super) scanner: Scanner,
    pub(super) batch_bytes: usize,
    /// How far past a limit to read at once: about to the end of the board that spans it.
    pub(super) overshoot: usize,
    /// Whether the last scan ended for lack of text.
    is_starved: bool,
}

impl<'a> Reader<'a> {
    /// A reader of the instances in `text`, which is UTF-8 and in the format of `judge`.
    pub fn new(judge: Judge, text: &'a [u8]) -> Self {
        Self::of(Window::new(text), Scanner::new(judge))
    }

    /// A reader of a file or any other stream, which may also be UTF-16.
    ///
    /// It waits until it has a whole batch of text. For prompt results from a pipe, let one read fail
    /// with [`std::io::ErrorKind::WouldBlock`] each time that the pipe runs dry.
    pub fn from_read(judge: Judge, source: impl Read + Send + 'a) -> Self {
        Self::of(Window::new(utf8_reader(source)), Scanner::new(judge))
    }

    pub(super) fn of(mut window: Window<'a>, scanner: Scanner) -> Self {
        window.is_verbatim = scanner.is_strict;
        Self { window, scanner, batch_bytes: BATCH_BYTES, overshoot: 0, is_starved: true }
    }

    /// Reads with these kernels. Only the speed differs.
    pub fn with_kernels(mut self, kernels: Kernels) -> Self {
        self.scanner.kernels = kernels;
        self
    }

    /// Makes batches of about this much text. The default is 256 KiB.
    pub fn with_batch_bytes(mut self, bytes: usize) -> Self {
        self.batch_bytes = bytes.clamp(1, LARGEST_READ);
        self
    }

    /// Gives each board the answer that a note such as `ans: 4`, or a line under `Sample Output`,
    /// holds for it; see [`Batch::noted_answer`](crate::Batch::noted_answer).
    pub fn with_answer_notes(mut self) -> Self {
        self.scanner.output.wants_answers = true;
        self
    }

    /// Refuses whatever is outside the judge's limits or its exact layout.
    pub fn strict(mut self) -> Self {
        (self.scanner.is_strict, self.window.is_verbatim) = (true, true);
        self
    }

    /// Whether every item has been taken. False if that is not yet known.
    pub fn is_finished(&self) -> bool {
        self.scanner.output.is_closed && self.scanner.output.is_empty()
    }

    /// Reads and scans one more batch of text, but no instance that starts at or after the offset
    /// `limit`. Returns whether there is nothing more before that.
    pub(super) fn advance(&mut self, limit: u64) -> bool {
        let Self { window, scanner, .. } = self;
        if scanner.output.is_closed || limit <= window.start() {
            return true;
        }
        let to_limit = limit
            .saturating_add((LOOKAHEAD_BYTES + self.overshoot) as u64)
            .saturating_sub(window.offset + window.filled as u64);
        // Growing by a share of what is pending keeps the work on a large board linear.
        let least = (window.filled / 4).clamp(LOOKAHEAD_BYTES.min(self.batch_bytes), LARGEST_READ);
        let wanted = to_limit.min((self.batch_bytes + self.overshoot) as u64) as usize;
        window.fill(scanner.kernels, if self.is_starved { wanted.max(least) } else { wanted });

        let (stop, failure, lacks_last_newline) =
            (limit - window.offset, window.failure.clone(), window.lacks_last_newline);
        let text = window.text();
        let stop = if stop <= text.bytes.len() as u64 {
            text.position_at(stop as usize)
        } else {
            usize::MAX
        };
        let (next, has_stopped) = scanner.scan(&text, stop, failure.as_ref());
        if scanner.output.is_closed && scanner.is_strict && lacks_last_newline && failure.is_none()
        {
            let cause = "the judge's last line ends in LF, but this one has no newline";
            scanner.fault(&text, next.file_line() - 1, cause);
        }
        let (kept, next) = (next.context().place(), next.place());
        window.consume(kept, next);
        self.is_starved = !has_stopped;
        has_stopped || scanner.output.is_closed
    }
}

impl Iterator for Reader<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        loop {
            match self.scanner.output.pop() {
                None if !self.scanner.output.is_closed => self.advance(u64::MAX),
                item => return item,
            };
        }
    }
}

/// [`Judge::read`], which asks `may_continue` between batches of text.
///
/// # Errors
///
/// As for that, and if it is told to stop.
pub fn read_while(
    judge: Judge,
    text: &[u8],
    may_continue: &mut dyn FnMut() -> bool,
) -> Result<Instance, ReadError> {
    let mut reader = Reader::from_read(judge, text);
    let mut found = None;
    while !reader.is_finished() {
        match reader.scanner.output.pop() {
            Some(Item::Boards(mut batch)) if found.is_none() && batch.len() == 1 => {
                found = batch.pop()
            }
            Some(Item::Boards(_)) => {
                return Err(ReadError::general("the text holds more than one instance"));
            }
            Some(Item::Invalid { mut error, .. } | Item::Fault(mut error)) => {
                if let Some(other) = other_judge(judge, text, true) {
                    error.failure.message += &format!(" ({})", suggestion(other));
                }
                return Err(error);
            }
            Some(Item::Notice(_)) => {}
            None if !may_continue() => {
                let failure = Failure::new(FailureCode::OutOfTime, "reading was stopped");
                return Err(ReadError { failure, line: None, excerpt: None });
            }
            None => _ = reader.advance(u64::MAX),
        }
    }
    found.ok_or_else(|| ReadError::general("the input holds no instance"))
}
