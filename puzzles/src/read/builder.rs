//! Gathers boards that arrive one at a time, as values or as text, into a batch.

use crate::base::failure::Failure;
use crate::base::text::error::ReadError;
use crate::base::vector::Kernels;
use crate::registry::batch::Batch;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::parse::{Parsed, read_fast};
use std::mem;

/// Builds a [`Batch`] from separate boards, such as those of a request.
///
/// ```
/// use puzzled_puzzles::BatchBuilder;
///
/// let mut builder = BatchBuilder::new("monkey".parse()?);
/// builder.push_text(b"0\n2 1\n0 0\n")?;
/// assert!(builder.push_text(b"0\n2 1\n0\n").is_err());
/// assert_eq!(builder.finish().len(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct BatchBuilder {
    batch: Batch,
    kernels: Kernels,
    tokens: Vec<u8>,
    lines: Vec<u64>,
    /// A copy of a text whose last line has no newline, with one added.
    completed: Vec<u8>,
}

impl BatchBuilder {
    /// A builder with no boards yet.
    pub fn new(judge: Judge) -> Self {
        Self {
            batch: with_puzzle!(judge.kind, P => Batch::of::<P>(judge, Vec::new())),
            kernels: Kernels::default(),
            tokens: Vec::new(),
            lines: Vec::new(),
            completed: Vec::new(),
        }
    }

    /// Adds a board.
    ///
    /// # Errors
    ///
    /// If the board is not of the judge's puzzle.
    #[inline]
    pub fn push(&mut self, instance: Instance) -> Result<(), Failure> {
        self.batch.boards.push(instance).map_err(|kind| self.batch.judge.other_puzzle(kind))
    }

    /// Adds the one board in `text`, which is read as by [`Judge::read`].
    ///
    /// # Errors
    ///
    /// If the text does not hold exactly one valid board. Nothing is added then.
    pub fn push_text(&mut self, text: &[u8]) -> Result<(), ReadError> {
        let judge = self.batch.judge;
        if with_puzzle!(judge.kind, P => self.push_clean_text::<P>(text)) {
            return Ok(());
        }
        self.push(judge.read(text)?).map_err(|failure| ReadError::general(failure.message))
    }

    /// Adds the board if the fast parser takes the whole of `text` for one, and tells whether it did.
    fn push_clean_text<P: Listed>(&mut self, text: &[u8]) -> bool {
        let judge = self.batch.judge;
        let Some(boards) = P::all_of_mut(&mut self.batch.boards) else { return false };
        // Only the careful reader can tell a case count from a header.
        if judge.most_cases().is_some() {
            return false;
        }
        let text = if text.ends_with(b"\n") {
            text
        } else {
            self.completed.clear();
            self.completed.extend(text);
            self.completed.push(b'\n');
            &self.completed
        };
        let before = boards.len();
        self.lines.clear();
        let lines = mem::take(&mut self.lines);
        let mut found = Parsed { boards: mem::take(boards), lines, next_line: 1, last_gap: 0 };
        let layout = judge.layout::<P>();
        let run = read_fast(self.kernels, layout, text, &mut self.tokens, &mut found);
        let is_one_board = run.used == text.len() && found.boards.len() == before + 1;
        if !is_one_board {
            found.boards.truncate(before);
        }
        *boards = found.boards;
        self.lines = found.lines;
        is_one_board
    }

    /// The number of boards so far.
    pub fn len(&self) -> usize {
        self.batch.len()
    }

    /// Whether there are no boards yet.
    pub fn is_empty(&self) -> bool {
        self.batch.is_empty()
    }

    /// The boards, in the order in which they were added.
    pub fn finish(self) -> Batch {
        self.batch
    }
}
