//! Reads one file on many threads, with the same items as on one.
//!
//! The file is cut at fixed offsets. A thread guesses where the first board after each of its two
//! cuts starts, and runs the fast parser between those guesses, with no lock held:
//!
//! ```text
//! cut             cut             cut
//!  |  guess        |    guess      | guess
//!  |..[= part 1 ===|====][= part 2 |=][= part 3 ...
//! ```
//!
//! Then the parts take turns, in order, at the one reader. If the reader stands exactly at a
//! part's guess, the guess was right: the part's boards get their lines and indices, and the reader
//! skips them. Whatever is left, the reader reads itself. So a wrong guess costs only time.

use super::item::Item;
use super::reader::Reader;
use super::speculate::{GUESS_SPAN, PartBuffer, PartText, ReadAt, Speculation};
use super::window::{HEAD, Source};
use crate::base::vector::Kernels;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use std::fmt;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// The text between a cut and its guess is read twice, so a part should hold several boards. With
/// many large ones, though, it would not stay in the processor's cache.
const BOARDS_PER_PART: usize = 5;
const LARGEST_PART: usize = 4 << 20;
const YIELDS_BEFORE_SLEEP: usize = 1000;

struct FileCursor {
    file: Arc<dyn ReadAt>,
    offset: u64,
}

impl Read for FileCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}

impl Source for FileCursor {}

/// The parts of a file, in order; see [`Reader::into_parts`].
pub struct Parts {
    shared: Arc<Shared>,
    next_number: u64,
    /// Where the next part starts, unless the last has been taken.
    next_cut: Option<u64>,
    last_margin: usize,
}

/// A stretch of a file. It may wait for the parts before it, so read or drop them in order, or on
/// separate threads. Once a part is dropped unread, those after it are empty.
pub struct Part {
    shared: Arc<Shared>,
    number: u64,
    cuts: Range<u64>,
    /// How far after each cut a guess is looked for.
    margins: [usize; 2],
    is_read: bool,
}

struct Shared {
    judge: Judge,
    kernels: Option<Kernels>,
    file: Arc<dyn ReadAt>,
    length: u64,
    batch_bytes: usize,
    /// The mean length of a board's text so far.
    board_bytes: AtomicUsize,
    /// The number of the part whose turn it is. It changes only while `turn` is locked.
    current: AtomicU64,
    turn: Mutex<Turn>,
    next_turn: Condvar,
}

struct Turn {
    first_dropped: u64,
    reader: Reader<'static>,
}

impl Reader<'_> {
    /// Reads `file`, of `length` bytes, in parts that threads can read side by side. In order, they
    /// hold the instances and messages of this reader, whose options apply and whose own source is
    /// not read.
    ///
    /// ```
    /// use puzzled_puzzles::{Item, PartBuffer, Reader};
    /// use std::sync::Arc;
    ///
    /// let file = Arc::new("2\n1 1\n1 -1\n".repeat(100_000).into_bytes());
    /// let length = file.len() as u64;
    /// let mut buffer = PartBuffer::default();
    /// let mut boards = 0;
    /// for part in Reader::new("jelly".parse()?, &b""[..]).into_parts(file, length) {
    ///     for item in part.read(&mut buffer) {
    ///         if let Item::Boards(batch) = item {
    ///             boards += batch.len();
    ///         }
    ///     }
    /// }
    /// assert_eq!(boards, 100_000);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn into_parts(self, file: Arc<dyn ReadAt>, length: u64) -> Parts {
        let options = self.scanner;
        let mut reader = Reader::new(options.judge, FileCursor { file: file.clone(), offset: 0 })
            .with_kernels(options.kernels)
            .with_batch_bytes(options.window.chunk);
        reader.scanner.splitter.wants_answers = options.splitter.wants_answers;
        if options.is_strict {
            reader = reader.strict();
        }
        let shared = Arc::new(Shared {
            judge: options.judge,
            kernels: options.kernels.filter(|_| !options.is_strict),
            file,
            length,
            batch_bytes: options.window.chunk.max(1),
            board_bytes: AtomicUsize::new(0),
            current: AtomicU64::new(0),
            turn: Mutex::new(Turn { first_dropped: u64::MAX, reader }),
            next_turn: Condvar::new(),
        });
        Parts { shared, next_number: 0, next_cut: Some(0), last_margin: 0 }
    }
}

impl Iterator for Parts {
    type Item = Part;

    fn next(&mut self) -> Option<Part> {
        let start = self.next_cut?;
        let board_bytes = self.shared.board_bytes.load(Ordering::Relaxed).min(LARGEST_PART);
        let size = match start {
            // The reader keeps the head of the file, and reads it alone.
            0 => HEAD,
            _ => (BOARDS_PER_PART * board_bytes).min(LARGEST_PART).max(self.shared.batch_bytes),
        };
        let cut = start.saturating_add(size as u64);
        self.next_cut = (cut < self.shared.length).then_some(cut);
        let margins = [self.last_margin, (4 * board_bytes).clamp(HEAD, LARGEST_PART)];
        self.last_margin = margins[1];
        self.next_number += 1;
        Some(Part {
            shared: self.shared.clone(),
            number: self.next_number - 1,
            cuts: start..self.next_cut.unwrap_or(u64::MAX),
            margins,
            is_read: false,
        })
    }
}

impl Part {
    /// The items of this part. It may be empty, if one board spans it.
    pub fn read(mut self, buffer: &mut PartBuffer) -> Vec<Item> {
        let (speculation, limit) =
            with_puzzle!(self.shared.judge.kind, P => self.speculate::<P>(buffer));
        let Some(mut turn) = self.shared.wait_for_turn(self.number) else { return Vec::new() };
        let reader = &mut turn.reader;
        let mut items = Vec::new();
        if let Some(speculation) = speculation {
            items.extend(std::iter::from_fn(|| reader.next_before(speculation.bytes.start)));
            items.extend(self.adopt(speculation, reader));
        }
        items.extend(std::iter::from_fn(|| reader.next_before(limit)));
        let scanner = &reader.scanner;
        let mean = scanner.board_bytes / scanner.splitter.instances.max(1);
        self.shared.board_bytes.store(mean as usize, Ordering::Relaxed);
        self.shared.current.store(self.number + 1, Ordering::Relaxed);
        drop(turn);
        self.is_read = true;
        self.shared.next_turn.notify_all();
        items
    }

    /// The boards between this part's guesses, and the offset at which the next part takes over.
    fn speculate<P: Listed>(&self, buffer: &mut PartBuffer) -> (Option<Speculation>, u64) {
        let Range { start: first_cut, end: last_cut } = self.cuts;
        // A board that is larger than a part would be read here in vain.
        let boards_fit = self.shared.board_bytes.load(Ordering::Relaxed) <= LARGEST_PART;
        let Some(kernels) = self.shared.kernels.filter(|_| boards_fit) else {
            return (None, last_cut);
        };
        // The first part has no boards to guess at, so it reads nothing before its last cut.
        let base = if self.number == 0 { last_cut.min(self.shared.length) } else { first_cut };
        let size = (last_cut.min(self.shared.length) - base) as usize;
        let mut text = PartText {
            judge: self.shared.judge,
            kernels,
            file: &*self.shared.file,
            buffer,
            base,
            filled: 0,
        };
        text.extend_to(size + 2 * GUESS_SPAN);
        let end = text.guess::<P>(size, self.margins[1]);
        let limit = end.map_or(last_cut, |end| base + end as u64);
        if self.number == 0 {
            return (None, limit);
        }
        let start = text.guess::<P>(0, self.margins[0]);
        (start.and_then(|start| text.parse::<P>(start, end)), limit)
    }

    /// Takes the boards of a guess that proved right, and moves the reader past them.
    fn adopt(&self, speculation: Speculation, reader: &mut Reader) -> Option<Item> {
        let Speculation { bytes, lines, mut batch } = speculation;
        let scanner = &mut reader.scanner;
        let is_right = scanner.window.is_verbatim() && scanner.window.position == bytes.start;
        if !is_right || scanner.fast_kernels().is_none() {
            return None;
        }
        batch.first_index = scanner.splitter.instances;
        batch.line_offset = scanner.line;
        scanner.splitter.add_instances(batch.len());
        scanner.line += lines;
        scanner.board_bytes += bytes.end - bytes.start;
        let rest = FileCursor { file: self.shared.file.clone(), offset: bytes.end };
        scanner.window.skip_to(bytes.end, Box::new(rest));
        Some(Item::Boards(batch))
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        if !self.is_read {
            let mut turn = self.shared.lock();
            turn.first_dropped = turn.first_dropped.min(self.number);
            self.shared.next_turn.notify_all();
        }
    }
}

impl Shared {
    /// `None` if the turn will never come.
    fn wait_for_turn(&self, number: u64) -> Option<MutexGuard<'_, Turn>> {
        let is_due = || self.current.load(Ordering::Relaxed) == number;
        // The part before is nearly done, and waking from sleep takes about as long as a whole part.
        for _ in (0..YIELDS_BEFORE_SLEEP).take_while(|_| !is_due()) {
            std::thread::yield_now();
        }
        let must_wait = |turn: &mut Turn| !is_due() && turn.first_dropped > number;
        let turn = self.next_turn.wait_while(self.lock(), must_wait);
        Some(turn.unwrap_or_else(PoisonError::into_inner)).filter(|_| is_due())
    }

    fn lock(&self) -> MutexGuard<'_, Turn> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parts").field("next_cut", &self.next_cut).finish_non_exhaustive()
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Part").field("bytes", &self.cuts).finish_non_exhaustive()
    }
}
