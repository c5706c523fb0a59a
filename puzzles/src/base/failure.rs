//! Why an instance got no answer.

/// The kind of a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum FailureCode {
    /// The instance breaks its puzzle's rules or cannot be read.
    Invalid,
    /// The instance is past a size limit.
    TooLarge,
    /// The search needed more memory than its budget, or than the system could give.
    OutOfMemory,
    /// The search was told to stop.
    OutOfTime,
    /// A fault in the solver.
    Internal,
}

impl FailureCode {
    /// The name used in JSON and in metrics.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether the instance itself is at fault, as opposed to a search that was stopped.
    pub fn is_bad_input(self) -> bool {
        matches!(self, Self::Invalid | Self::TooLarge)
    }
}

/// A refused instance or a stopped search. It never means "unsolvable".
///
/// ```
/// use puzzled_puzzles::{FailureCode, monkey};
///
/// let failure = monkey::Board::new(0, 2, 1, &[1, 0]).unwrap_err();
/// assert_eq!(failure.code, FailureCode::Invalid);
/// assert_eq!(failure.to_string(), "row 1, column 1: the start is blocked");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display, derive_more::Error)]
#[display("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// The kind of failure.
    pub code: FailureCode,
    /// The cause, for a person.
    pub message: String,
}

impl Failure {
    /// A failure of any kind.
    pub fn new(code: FailureCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    /// A failure with the code [`FailureCode::Invalid`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(FailureCode::Invalid, message)
    }
}

/// Checks that a size from a header is within `least..=most`, before any memory is taken for it.
pub(crate) fn check_size(
    name: &str,
    value: i64,
    least: i64,
    most: usize,
) -> Result<usize, Failure> {
    if value < least {
        Err(Failure::invalid(format!("{name} must be at least {least}")))
    } else if value as u64 > most as u64 {
        Err(Failure::new(FailureCode::TooLarge, format!("{name} is past the limit of {most}")))
    } else {
        Ok(value as usize)
    }
}

/// Checks that a row-major array fills its board exactly.
pub(crate) fn check_cell_count(found: usize, rows: usize, columns: usize) -> Result<(), Failure> {
    if found == rows * columns {
        return Ok(());
    }
    let needed = rows * columns;
    Err(Failure::invalid(format!("{rows} rows of {columns} need {needed} cells, not {found}")))
}

/// Adds the position of a cell in a row-major array to a cause.
pub(crate) fn at_cell(index: usize, columns: usize, cause: &str) -> Failure {
    let (row, column) = (index / columns + 1, index % columns + 1);
    Failure::invalid(format!("row {row}, column {column}: {cause}"))
}
