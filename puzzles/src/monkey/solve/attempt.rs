//! The result of one method.

/// What one method found out about a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Attempt {
    /// The fewest moves, or `None` if there is no route.
    Answered(Option<u32>),
    /// Another method must answer.
    GaveUp,
}
