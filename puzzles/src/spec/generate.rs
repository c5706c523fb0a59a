//! What a puzzle brings to the generator.

use super::cells::Cells;
pub(crate) use super::cells::Size;
use super::dialect::Variant;
use super::parse::Parse;
use super::rules::Rules;
use crate::base::rng::Rng;
use std::ops::RangeInclusive;

/// A property of a board, given its fewest moves under no cap.
pub(crate) type Property<P> = fn(&P, Option<u32>) -> bool;

/// What a puzzle tells the generator. A board that is not legal is dropped, as is a `None` for
/// one that could not be built, so only [`Self::check_legal`] must be exact.
pub(crate) trait Generate: Rules + Parse {
    /// The sides of a board that a person can take in at a glance.
    const SMALL_SIDES: RangeInclusive<usize>;
    /// What is worth aiming at, beyond the known mistakes and each length of route.
    const PROPERTIES: &'static [Property<Self>];
    /// The work that a large set spends on aiming one board, in the units of
    /// [`Self::search_effort`].
    const QUICK_EFFORT: usize = 400_000;
    /// The fewest moves of two boards of one size differ by a multiple of this.
    const STEPS_APART: u32 = 1;
    /// The judge's largest K, if the puzzle limits the jumps of a route.
    const MOST_JUMPS: Option<u32> = None;

    fn size(&self, judge: Variant<Self::Layout>) -> Size;
    /// What is on each cell or square, for telling a board's split. It must never change.
    fn grid(&self) -> Cells<u32>;
    /// The rules, the board and the notation of a route, in English.
    fn prompt(&self) -> String;
    /// What one search of this board counts for in the generator's effort, in cells. Generated
    /// boards depend on it, so it must not follow the tuning of a solver.
    fn search_effort(&self) -> usize {
        self.cell_count()
    }
    /// Bounds on the fewest moves at this size, or `None` if no board has this size.
    fn possible_steps(judge: Variant<Self::Layout>, size: Size) -> Option<RangeInclusive<u32>>;
    /// What the fewest moves at this size are at least, with at most `jumps` jumps.
    fn least_steps_with(_size: Size, _jumps: u32) -> u32 {
        0
    }
    /// Holds a board to what the judge promises, apart from its size.
    fn check_legal(&self, judge: Variant<Self::Layout>) -> Result<(), String>;

    fn random(rng: &mut Rng, judge: Variant<Self::Layout>, size: Size) -> Option<Self>;
    /// The board with one small change, at the same size.
    fn tweak(&self, rng: &mut Rng, judge: Variant<Self::Layout>) -> Option<Self>;
    /// The board with its limit on jumps in this range.
    fn with_jumps_within(self, _rng: &mut Rng, _jumps: &RangeInclusive<u32>) -> Self {
        self
    }
    /// The board with a little more in it.
    fn grown(&self, _rng: &mut Rng, _judge: Variant<Self::Layout>) -> Option<Self> {
        None
    }
    /// A board built to take this many moves, where chance and tweaking would not find one.
    fn with_steps(
        _rng: &mut Rng,
        _judge: Variant<Self::Layout>,
        _size: Size,
        _steps: u32,
    ) -> Option<Self> {
        None
    }
    /// A board built to need this move, likewise.
    fn needing_move(_rng: &mut Rng, _size: Size, _needed: Self::Move) -> Option<Self> {
        None
    }
    /// Boards with the longest answers known, unless they are among the hardest.
    fn longest(_rng: &mut Rng, _judge: Variant<Self::Layout>) -> Vec<Option<Self>> {
        Vec::new()
    }
    /// The smallest and oddest boards, smallest first.
    fn edge_cases(judge: Variant<Self::Layout>) -> Vec<Option<Self>>;
    /// Boards whose answer changes if any of the judge's limits is taken to be one less.
    fn at_limits(judge: Variant<Self::Layout>) -> Vec<Option<Self>>;
    /// Boards of the largest size that strain a program's time or memory, the hardest first.
    fn hardest(_rng: &mut Rng, _judge: Variant<Self::Layout>) -> Vec<Option<Self>> {
        Vec::new()
    }
    /// Boards that are strictly smaller or plainer, the boldest change first.
    fn simpler(&self, judge: Variant<Self::Layout>) -> Vec<Option<Self>>;
}

/// Holds a board to its judge's limits.
pub(crate) fn check_limits<P: Generate>(
    judge: Variant<P::Layout>,
    board: &P,
) -> Result<(), String> {
    let ((rows, columns), (least, most)) =
        (board.size(judge), judge.dialect.sides.clone().into_inner());
    if rows.min(columns) < least || rows.max(columns) > most {
        return Err(format!("its size is {rows}x{columns}, but each must be {least} to {most}"));
    }
    board.check_legal(judge)
}
