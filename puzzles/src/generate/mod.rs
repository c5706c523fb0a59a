//! Makes legal boards, aimed at what programs get wrong.

mod aim;
mod cells;
mod rng;
mod set;
mod trials;

pub(crate) use cells::{Cells, cuts};
pub(crate) use rng::Rng;
pub use set::{Generator, Request};
pub use trials::Trials;

use crate::puzzle::{Puzzle, Rules};
use crate::{Instance, Judge};
use std::ops::RangeInclusive;

/// Rows and columns, or whichever two numbers measure a puzzle's board.
pub(crate) type Size = (usize, usize);

/// A property of a board, given its fewest moves under no cap.
pub(crate) type Property<P> = fn(&P, Option<u32>) -> bool;

/// What a puzzle tells the generator. A board that is not legal is dropped, as is a `None` for
/// one that could not be built, so only [`Self::check_legal`] must be exact.
pub(crate) trait Generate: Rules {
    /// The sides of a board that a person can take in at a glance.
    const SMALL_SIDES: RangeInclusive<usize>;
    /// What is worth aiming at, beyond each kind of move and each length of route.
    const AIMS: &'static [Property<Self>];

    fn size(&self, judge: Judge) -> Size;
    /// Whether the two numbers of a size are always equal.
    fn is_square(_judge: Judge) -> bool {
        false
    }
    /// Bounds on the fewest moves at this size, or `None` if no board has this size.
    fn possible_steps(judge: Judge, size: Size) -> Option<RangeInclusive<u32>>;
    /// False if the judge promises a route.
    fn may_be_unsolvable(_judge: Judge) -> bool {
        true
    }
    /// Holds a board to what the judge promises, apart from its size.
    fn check_legal(&self, judge: Judge) -> Result<(), String>;

    fn random(rng: &mut Rng, judge: Judge, size: Size) -> Option<Self>;
    /// The board with one small change, at the same size.
    fn tweak(&self, rng: &mut Rng, judge: Judge) -> Option<Self>;
    /// Boards at the ends of the judge's limits, smallest first.
    fn edge_cases(judge: Judge) -> Vec<Option<Self>>;
    /// Boards of the largest size that strain a program's time or memory.
    fn hardest(_rng: &mut Rng, _judge: Judge) -> Vec<Option<Self>> {
        Vec::new()
    }
    /// Boards that are strictly smaller or plainer, the boldest change first.
    fn simpler(&self, judge: Judge) -> Vec<Option<Self>>;
}

/// Holds a board to its judge's limits.
pub(crate) fn check_limits<P: Puzzle>(judge: Judge, board: &P) -> Result<(), String> {
    let ((rows, columns), sides) = (board.size(judge), &judge.dialect.sides);
    if !sides.contains(&rows) || !sides.contains(&columns) {
        return Err(format!(
            "its size is {rows}x{columns}, but each must be {} to {}",
            sides.start(),
            sides.end()
        ));
    }
    board.check_legal(judge)
}

fn legal<P: Puzzle>(judge: Judge, board: Option<P>) -> Option<P> {
    board.filter(|board| check_limits(judge, board).is_ok())
}

impl Judge {
    /// The two numbers that measure a board, as in `--size`.
    pub fn size_of(self, instance: &Instance) -> (usize, usize) {
        with_board!(instance, board => board.size(self))
    }

    /// Legal boards that are each one step smaller or plainer than `instance`, boldest first.
    /// Taking any of them again and again comes to an end.
    pub fn simpler(self, instance: &Instance) -> Vec<Instance> {
        with_board!(instance, board => {
            board.simpler(self).into_iter().filter_map(|board| legal(self, board)).map(Into::into).collect()
        })
    }
}
