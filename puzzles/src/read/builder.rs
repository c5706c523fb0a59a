//! Gathers boards that arrive one at a time, as values or as text, into a batch.

use super::reader::read_while;
use crate::base::failure::Failure;
use crate::base::text::cursor::{Cursor, Line};
use crate::base::text::error::ReadError;
use crate::base::text::tokenised::{End, Tokens};
use crate::base::vector::Kernels;
use crate::registry::batch::Batch;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use std::cell::RefCell;

/// Setting up a reader costs next to nothing beside a text of this length.
const LONG_TEXT: usize = 256 << 10;

/// The tokens of a short text, and a copy of it with a newline added.
type Spare = (Tokens, Vec<u8>);

thread_local! {
    static SPARE: RefCell<Spare> = RefCell::default();
}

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
}

impl BatchBuilder {
    /// A builder with no boards yet.
    pub fn new(judge: Judge) -> Self {
        Self { batch: Batch::empty(judge, 0), kernels: Kernels::default() }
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
        if self.push_plain(text) {
            return Ok(());
        }
        self.push(read_while(self.batch.judge, text, &mut || true)?)
            .map_err(|failure| ReadError::general(failure.message))
    }

    /// Adds the board if `text` is short and holds nothing else, not even a note. Tells if it did.
    #[doc(hidden)]
    pub fn push_plain(&mut self, text: &[u8]) -> bool {
        text.len() < LONG_TEXT
            && with_puzzle!(self.batch.judge.kind, P => {
                SPARE.with_borrow_mut(|spare| self.push_lone_board::<P>(text, spare))
            })
    }

    /// Adds the board if the text is nothing else but a count of 1, and tells whether it did.
    fn push_lone_board<P: Listed>(&mut self, text: &[u8], (tokens, copy): &mut Spare) -> bool {
        let judge = self.batch.judge;
        let lines = if text.ends_with(b"\n") {
            text
        } else {
            copy.clear();
            copy.extend(text);
            copy.push(b'\n');
            copy
        };
        tokens.clear();
        let Some(boards) =
            P::all_of_mut(&mut self.batch.boards).filter(|_| tokens.add_plain(self.kernels, lines))
        else {
            return false;
        };
        let text = tokens.text(lines, End::Closed);
        let mut cursor = Cursor::new(&text);
        let is_under_count = |line: Line| line.below().is_some_and(|below| judge.is_header(below));
        if cursor.numbers() == Some([1])
            && judge.most_cases().is_some()
            && cursor.peek().is_some_and(is_under_count)
        {
            cursor.advance(2, 1);
        }
        let before = boards.len();
        let is_read = judge.read_regular(self.kernels, &mut cursor, boards);
        cursor.skip_blank_lines();
        let is_alone = is_read && cursor.is_at_end();
        boards.truncate(before + usize::from(is_alone));
        is_alone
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

impl Judge {
    /// Reads a text that holds exactly one instance.
    ///
    /// # Errors
    ///
    /// If the instance is invalid, or the text holds none or several.
    pub fn read(self, text: &[u8]) -> Result<Instance, ReadError> {
        let mut builder = BatchBuilder::new(self);
        builder.push_text(text)?;
        Ok(builder.batch.pop().expect("a board was just added"))
    }
}
