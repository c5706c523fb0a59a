//! The outcome of grading.

/// The grade of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The answer is right, and the route, if any, is a shortest one.
    Optimal,
    /// The route reaches the goal, in more moves than needed.
    Longer,
    /// The route breaks a rule.
    Illegal,
    /// The route is legal, but ends before the goal.
    StopsShort,
    /// The answer is not the right one.
    Wrong,
    /// The claim is missing, or is not in the puzzle's notation.
    Unreadable,
}

impl Verdict {
    /// The name used in output, such as `stops_short`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A verdict and its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Grade {
    /// The verdict.
    pub verdict: Verdict,
    /// Why, for a person. Empty for [`Verdict::Optimal`].
    pub reason: String,
    /// For [`Verdict::Illegal`], the move at fault, counted from 1.
    pub illegal_move: Option<usize>,
}

impl Grade {
    /// A grade that names no move.
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { verdict, reason: reason.into(), illegal_move: None }
    }

    /// Whether the claim is right.
    pub fn is_optimal(&self) -> bool {
        self.verdict == Verdict::Optimal
    }

    pub(super) fn optimal() -> Self {
        Self::new(Verdict::Optimal, String::new())
    }

    pub(super) fn extra_output() -> Self {
        Self::new(Verdict::Wrong, "more output after the answer")
    }

    pub(super) fn illegal(index: usize, why: &str) -> Self {
        let reason = format!("move {}: {why}", index + 1);
        Self { verdict: Verdict::Illegal, reason, illegal_move: Some(index + 1) }
    }
}
