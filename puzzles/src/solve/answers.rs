//! The results of many boards, laid out so that a tiny board costs nanoseconds.

use crate::base::failure::Failure;
use crate::spec::search::UNSOLVABLE;

/// The results of consecutive boards, by column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answers {
    /// For each board, its fewest steps, [`Self::UNSOLVABLE`] or [`Self::FAILED`].
    pub steps: Vec<i32>,
    /// If routes were asked for, a line for each solved board, in the puzzle's notation.
    pub routes: String,
    /// The cause for each failed board.
    pub failures: Vec<Failure>,
}

/// One board's share of [`Answers`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer<'a> {
    /// The fewest steps, or `None` for an unsolvable board.
    pub steps: Option<u32>,
    /// A shortest route in the puzzle's notation, if there is one and it was asked for.
    pub route: Option<&'a str>,
}

impl Answers {
    /// In [`Self::steps`], a board with no solution.
    pub const UNSOLVABLE: i32 = UNSOLVABLE;
    /// In [`Self::steps`], a board whose search was stopped.
    pub const FAILED: i32 = -2;

    /// Each board's result, in order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Result<Answer<'_>, &Failure>> {
        let mut rest = self.routes.as_str();
        let mut next_route = move || {
            // Most batches have no routes, and should not pay for a search.
            let end = (!rest.is_empty()).then(|| memchr::memchr(b'\n', rest.as_bytes()))??;
            let route = &rest[..end];
            rest = &rest[end + 1..];
            Some(route)
        };
        let mut failures = self.failures.iter();
        self.steps.iter().map_while(move |&steps| match u32::try_from(steps) {
            Ok(steps) => Some(Ok(Answer { steps: Some(steps), route: next_route() })),
            Err(_) if steps == Self::UNSOLVABLE => Some(Ok(Answer { steps: None, route: None })),
            Err(_) => failures.next().map(Err),
        })
    }

    /// Whether the columns agree with each other, as they must before [`Self::iter`] is trusted
    /// with answers from elsewhere.
    pub fn is_whole(&self, has_routes: bool) -> bool {
        let count = |is_counted: fn(i32) -> bool| {
            self.steps.iter().filter(|&&steps| is_counted(steps)).count()
        };
        let routes = memchr::memchr_iter(b'\n', self.routes.as_bytes()).count();
        count(|steps| steps < Self::UNSOLVABLE) == self.failures.len()
            && routes == if has_routes { count(|steps| steps >= 0) } else { 0 }
    }

    /// Adds the results of the boards that come next.
    pub fn append(&mut self, mut next: Self) {
        if self.steps.is_empty() {
            *self = next;
        } else {
            self.steps.append(&mut next.steps);
            self.routes.push_str(&next.routes);
            self.failures.append(&mut next.failures);
        }
    }
}
