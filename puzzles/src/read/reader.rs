//! The public reader: its options, and the advice that it adds to the first error.

use super::item::Item;
use super::scanner::{NO_INSTANCE, Scanner};
use super::window::Source;
use super::{detect, extract};
use crate::base::text::error::ReadError;
use crate::base::vector::Kernels;
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;
use std::fmt;
use std::io::{self, Read};

/// Reads instances from a source as it arrives, in bounded memory. An instance that is refused
/// costs no other its result.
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
pub struct Reader<'a> {
    pub(super) scanner: Scanner<'a>,
    pub(super) gives_advice: bool,
}

/// A source that is read without asking whether it has paused.
struct Blocking<R>(R);

impl<R: Read> Read for Blocking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R: Read + Send> Source for Blocking<R> {}

impl<'a> Reader<'a> {
    /// A reader of instances in the format of `judge`.
    pub fn new(judge: Judge, source: impl Source + 'a) -> Self {
        Self { scanner: Scanner::new(judge, Box::new(source)), gives_advice: true }
    }

    /// The same, over a file or any other [`Read`]. It waits until it has a whole batch of text;
    /// for prompt results from a pipe, implement [`Source`].
    pub fn from_read(judge: Judge, source: impl Read + Send + 'a) -> Self {
        Self::new(judge, Blocking(source))
    }

    /// Reads with these kernels or, given `None`, with the careful path alone. The instances and
    /// the errors are the same; only the speed and the batch sizes differ.
    pub fn with_kernels(mut self, kernels: Option<Kernels>) -> Self {
        self.scanner.kernels = kernels;
        self
    }

    /// Makes batches of about this much text. The default is 256 KiB.
    pub fn with_batch_bytes(mut self, bytes: usize) -> Self {
        self.scanner.window.chunk = bytes;
        self
    }

    /// Reports a note such as `ans: 4`, or a line under `Sample Output`, as an [`Item::Answer`].
    pub fn with_answer_notes(mut self) -> Self {
        self.scanner.splitter.wants_answers = true;
        self
    }

    /// Refuses whatever is outside the judge's limits or its exact layout.
    pub fn strict(mut self) -> Self {
        self.scanner.is_strict = true;
        self.scanner.window.extractor.turn_off();
        self.gives_advice = false;
        self
    }

    /// Whether every item has been taken. False if that is not yet known.
    pub fn is_finished(&self) -> bool {
        self.scanner.is_finished()
    }

    /// The next item, unless it starts at or after this offset of the source.
    pub(super) fn next_before(&mut self, limit: u64) -> Option<Item> {
        let mut item = self.scanner.next_before(limit)?;
        if let Item::Invalid { error, .. } | Item::Fault(error) = &mut item
            && std::mem::take(&mut self.gives_advice)
            && let Some(advice) = self.advice()
        {
            error.failure.message += &advice;
        }
        Some(item)
    }

    /// What the start of the source suggests as the cause of its first error.
    fn advice(&mut self) -> Option<String> {
        let judge = self.scanner.judge;
        let has_boards = self.scanner.board_bytes > 0;
        let has_instances = self.scanner.splitter.instances > 0;
        let (head, is_whole) = self.scanner.window.head()?;
        // A short text may start well by chance, but a long one does not.
        if has_boards && !is_whole {
            return None;
        }
        let mut advice = String::new();
        if !has_instances && let Some(line) = extract::first_array_literal(head) {
            advice = format!(
                ": line {line} holds an array literal, which is not read; write the board as {}",
                judge.describe_layout()
            );
        }
        if let Some(other) = detect::other_judge(judge, head, is_whole) {
            let name = if other.is_default() { other.puzzle() } else { other.name() };
            advice += &format!(" (the input reads as `{name}`: is that the puzzle you meant?)");
        }
        Some(advice)
    }
}

impl Iterator for Reader<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        self.next_before(u64::MAX)
    }
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("judge", &self.scanner.judge.name())
            .field("instances", &self.scanner.splitter.instances)
            .finish_non_exhaustive()
    }
}

impl Judge {
    /// Reads a text that holds exactly one instance.
    ///
    /// # Errors
    ///
    /// If the instance is invalid, or the text holds none or several.
    pub fn read(self, text: &[u8]) -> Result<Instance, ReadError> {
        let mut found = None;
        for item in Reader::new(self, text) {
            match item {
                Item::Boards(batch) if found.is_none() && batch.len() == 1 => {
                    found = batch.instances().next()
                }
                Item::Boards(_) => {
                    return Err(ReadError::general("the text holds more than one instance"));
                }
                Item::Invalid { error, .. } | Item::Fault(error) => return Err(error),
                Item::Notice(_) | Item::Answer { .. } => {}
            }
        }
        found.ok_or_else(|| ReadError::general(NO_INSTANCE))
    }
}
