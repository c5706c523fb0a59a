//! A picture, before it takes the form of any medium.

use crate::spec::draw::Frame;

/// A board and a route. It displays as plain text; see also [`Picture::for_terminal`] and
/// [`Picture::svg`].
///
/// ```
/// use puzzled_puzzles::{Judge, Picture};
///
/// let judge: Judge = "monkey".parse()?;
/// let board = judge.read(b"1\n3 2\n0 1 0\n0 1 0\n")?;
/// let picture = judge.draw_board(&board, "RRD")?;
/// assert!(picture.to_string().contains("K = 1"));
/// assert!(Picture::svg(&[picture]).starts_with("<svg"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    pub(super) title: String,
    /// Sentences for under the title.
    pub(super) notes: Vec<String>,
    /// At least one, and all of one size.
    pub(super) frames: Vec<Frame>,
    /// How to read the tiles' texts.
    pub(super) legend: &'static str,
    /// What the reachable tiles stand for, if any are marked.
    pub(super) shading: Option<String>,
    /// The moves, if they are to be written out too.
    pub(super) route: String,
}
