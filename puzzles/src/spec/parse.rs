//! A puzzle's grammar: how one board is written. Where the next one starts is for the reader to decide.

use crate::base::failure::Failure;
use crate::base::text::cursor::{Cursor, Line, Stop};
use crate::base::vector::Vector;

/// What the reader must know of a layout.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    /// The layout in a few words, for a person who wrote another.
    pub(crate) description: &'static str,
    /// Whether a board can start with a number alone on its line, as an answer or a count would be.
    pub(crate) starts_with_one_number: bool,
    /// Whether no row can pass for a header, so that reading can go on at one after an error.
    pub(crate) has_distinct_headers: bool,
}

pub(crate) trait Parse: Sized {
    /// How the judges of this puzzle differ in their input.
    type Layout: Copy + PartialEq + 'static;

    fn outline(layout: Self::Layout) -> Outline;

    /// Whether the line is part of a board, or meant to be. Any other is a note.
    fn is_data(_layout: Self::Layout, line: Line) -> bool {
        line.looks_like_numbers()
    }

    /// Whether a board, valid or not, clearly starts on this line. It looks at a few lines only.
    fn is_header(layout: Self::Layout, line: Line) -> bool;

    /// Whether the tokens of some valid boards are as this layout's own judge writes them.
    fn is_typical(_layout: Self::Layout, _tokens: &[u8]) -> bool {
        true
    }

    /// Takes the board at `cursor`. After an error, the cursor is where reading stopped.
    fn read(layout: Self::Layout, cursor: &mut Cursor) -> Result<Self, Stop>;

    /// Adds the board at `cursor` to `boards` if it is valid and its lines are the judge's own, however
    /// they are spaced. Nearly all boards are, so this must be quick: it calls nothing with the cursor.
    fn read_regular<V: Vector>(
        _vector: V,
        _layout: Self::Layout,
        _cursor: &mut Cursor,
        _boards: &mut Vec<Self>,
    ) -> Option<()> {
        None
    }

    /// `tokens` start with the last of `boards`. Adds the boards after it that take as many lines and
    /// tokens, if there is a quicker way than one by one. Returns their number.
    fn read_alike<V: Vector>(_vector: V, _tokens: &[u8], _boards: &mut Vec<Self>) -> usize {
        0
    }

    /// Appends the board in the judge's exact layout.
    fn write(&self, layout: Self::Layout, out: &mut Vec<u8>) -> Result<(), Failure>;

    /// The board in a second layout that the judge also uses.
    fn write_otherwise(&self, _layout: Self::Layout) -> Option<Vec<u8>> {
        None
    }
}
