//! Reads one file on many threads, with the same items as on one.
//!
//! The file is cut at fixed offsets, and the parts take turns, in order, at one reader. A part whose
//! turn has not come guesses where the first board after its cut starts, and reads boards from there
//! to the first one after its end. If the reader then stands exactly at the guess, it takes those
//! boards over. Whatever is left it reads itself, so a wrong guess costs only time.

use super::item::Item;
use super::reader::Reader;
use super::scanner::Scanner;
use super::window::{PartBuffer, Window};
use crate::base::text::cursor::Cursor;
use crate::base::text::tokenised::{End, Place};
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::io::{self, Read};
use std::mem;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The text between a cut and its guess is read twice, so a part should hold several boards.
const BOARDS_PER_PART: u64 = 8;
const LARGEST_PART: u64 = 8 << 20;
const GUESSING_BYTES: usize = 8 << 10;
const YIELDS_BEFORE_SLEEP: usize = 1000;

/// A file that several threads can read at once.
pub trait ReadAt: Send + Sync {
    /// Reads into `buffer` from `offset`, and returns the number of bytes read: 0 at the end.
    ///
    /// # Errors
    ///
    /// As for [`Read::read`].
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
}

impl ReadAt for Vec<u8> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let start = usize::try_from(offset).ok();
        start.and_then(|start| self.get(start..)).unwrap_or_default().read(buffer)
    }
}

struct FileCursor(Arc<dyn ReadAt>, u64);

impl Read for FileCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(buffer, self.1).inspect(|&count| self.1 += count as u64)
    }
}

/// The parts of a file, in order; see [`Reader::into_parts`].
#[derive(Debug)]
pub struct Parts {
    shared: Arc<Shared>,
    length: u64,
    next_cut: u64,
}

/// A stretch of a file. It may wait for the parts before it, so read or drop them in order, or on
/// separate threads. Once a part is dropped unread, those after it are empty.
#[derive(Debug)]
pub struct Part {
    shared: Arc<Shared>,
    cuts: Range<u64>,
}

#[derive(derive_more::Debug)]
#[debug("..")]
struct Shared {
    file: Arc<dyn ReadAt>,
    /// What every part's own scanner is made from.
    template: Scanner,
    batch_bytes: usize,
    /// The mean length of an instance's text so far.
    instance_bytes: AtomicU64,
    /// The cut of the part whose turn it is, and of the first that was dropped unread. They change
    /// only while the reader is locked.
    current: AtomicU64,
    first_dropped: AtomicU64,
    reader: Mutex<Reader<'static>>,
    next_turn: Condvar,
}

impl Reader<'_> {
    /// Reads `file`, of `length` bytes of UTF-8, in parts that threads can read side by side. In order,
    /// they hold the instances and messages of this reader, whose options apply and whose own text is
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
        let Self { scanner, batch_bytes, .. } = self;
        let shared = Shared {
            template: scanner.ahead(),
            reader: Reader::of(Window::new(FileCursor(file.clone(), 0)), scanner)
                .with_batch_bytes(batch_bytes)
                .into(),
            file,
            batch_bytes,
            instance_bytes: 0.into(),
            current: 0.into(),
            first_dropped: u64::MAX.into(),
            next_turn: Condvar::new(),
        };
        Parts { shared: Arc::new(shared), length, next_cut: 0 }
    }
}

impl Iterator for Parts {
    type Item = Part;

    fn next(&mut self) -> Option<Part> {
        let start = Some(self.next_cut).filter(|&cut| cut < u64::MAX)?;
        let size = (BOARDS_PER_PART * self.shared.instance_bytes.load(Ordering::Relaxed))
            .min(LARGEST_PART);
        let end = start + size.max(self.shared.batch_bytes as u64);
        self.next_cut = if end < self.length { end } else { u64::MAX };
        Some(Part { shared: self.shared.clone(), cuts: start..self.next_cut })
    }
}

impl Part {
    /// The items of this part. It may have none, if one board spans it.
    pub fn read(self, buffer: &mut PartBuffer) -> Vec<Item> {
        let shared = &*self.shared;
        let instance_bytes = shared.instance_bytes.load(Ordering::Relaxed);
        let boards_fit = instance_bytes < LARGEST_PART / 2;
        // The line that the byte before the cut is in belongs to the part before.
        let offset = self.cuts.start.saturating_sub(1);
        let window = Window::at(FileCursor(shared.file.clone(), offset), offset, mem::take(buffer));
        let mut ahead =
            Reader::of(window, shared.template.ahead()).with_batch_bytes(shared.batch_bytes);
        ahead.overshoot = instance_bytes.min(shared.batch_bytes as u64) as usize;
        let guess = (!self.is_due() && boards_fit).then(|| self.guess(&mut ahead)).flatten();
        while guess.is_some() && !ahead.advance(self.cuts.end) {}
        let is_numbered_plainly = ahead.window.text().unnumbered.is_empty();

        let Some(mut reader) = self.wait_for_turn() else { return Vec::new() };
        if let Some(start) =
            guess.filter(|&start| start < ahead.window.start() && is_numbered_plainly)
        {
            while !reader.advance(start) {}
            let text = reader.window.text();
            let (line, file_line) = (text.start.line, text.file_line(text.start.line));
            if reader.window.start() == start
                && reader.scanner.adopt(ahead.scanner, line, file_line)
            {
                reader.window.jump(&mut ahead.window);
            }
        }
        (*buffer, reader.overshoot) = (ahead.window.buffer, ahead.overshoot);
        while !reader.advance(self.cuts.end) {}
        shared
            .instance_bytes
            .store(reader.window.start() / reader.scanner.instances().max(1), Ordering::Relaxed);
        shared.current.store(self.cuts.end, Ordering::Relaxed);
        std::iter::from_fn(|| reader.scanner.output.pop()).collect()
    }

    /// Moves `ahead` to the first place in this part where a valid board clearly starts, as line 1.
    fn guess(&self, ahead: &mut Reader) -> Option<u64> {
        let Reader { window, scanner, .. } = ahead;
        while window.offset < self.cuts.end && window.end == End::Open && window.failure.is_none() {
            window.fill(
                scanner.kernels,
                GUESSING_BYTES.min(self.shared.batch_bytes / 8 + 1).max(window.filled / 2),
            );
            let text = window.text();
            let mut cursor = Cursor::new(&text);
            let mut is_found = false;
            while let Some(line) = cursor.peek() {
                is_found = cursor.line > 1
                    && scanner.judge.is_header(line)
                    && scanner.judge.starts_valid_board(line);
                if is_found || text.is_starved.get() {
                    break;
                }
                cursor = line.after();
            }
            let place = cursor.place();
            window.consume(place, Place { line: if is_found { 1 } else { place.line }, ..place });
            if is_found {
                return Some(window.offset).filter(|&start| start < self.cuts.end);
            }
        }
        None
    }

    fn is_due(&self) -> bool {
        self.shared.current.load(Ordering::Relaxed) == self.cuts.start
    }

    /// `None` if the turn will never come.
    fn wait_for_turn(&self) -> Option<MutexGuard<'_, Reader<'static>>> {
        // The part before is nearly done, and waking from sleep takes about as long as a whole part.
        (0..YIELDS_BEFORE_SLEEP)
            .take_while(|_| !self.is_due())
            .for_each(|_| std::thread::yield_now());
        let mut reader = self.shared.reader.lock();
        let may_come = || self.shared.first_dropped.load(Ordering::Relaxed) > self.cuts.start;
        self.shared.next_turn.wait_while(&mut reader, |_| !self.is_due() && may_come());
        Some(reader).filter(|_| self.is_due())
    }
}

impl Drop for Part {
    fn drop(&mut self) {
        if self.shared.current.load(Ordering::Relaxed) <= self.cuts.start {
            let _reader = self.shared.reader.lock();
            self.shared.first_dropped.fetch_min(self.cuts.start, Ordering::Relaxed);
        }
        self.shared.next_turn.notify_all();
    }
}
