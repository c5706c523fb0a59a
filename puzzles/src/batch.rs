//! Many boards at once, and their results, laid out so that a tiny board costs nanoseconds.

use crate::instance::{Boards, Listed};
use crate::puzzle::Search;
use crate::{Failure, Instance, Judge};

/// Valid boards for one judge, in input order.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(crate) judge: Judge,
    pub(crate) boards: Boards,
    /// Empty unless the boards came from text.
    pub(crate) lines: Vec<u64>,
    pub(crate) first_index: u64,
}

impl Batch {
    /// A batch of the given boards, which must be of the judge's puzzle.
    pub fn new(judge: Judge, instances: &[Instance]) -> Result<Self, Failure> {
        with_puzzle!(judge.kind, P => {
            let boards = instances.iter().map(|instance| judge.board::<P>(instance).cloned());
            Ok(Self::of(judge, boards.collect::<Result<Vec<P>, _>>()?))
        })
    }

    pub(crate) fn of<P: Listed>(judge: Judge, boards: Vec<P>) -> Self {
        Self { judge, boards: P::into_boards(boards), lines: Vec::new(), first_index: 0 }
    }

    /// The judge that the boards are for.
    pub fn judge(&self) -> Judge {
        self.judge
    }

    /// The number of boards.
    pub fn len(&self) -> usize {
        with_puzzle!(self.judge.kind, P => P::all_of(&self.boards).len())
    }

    /// Whether there are no boards.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A copy of each board.
    pub fn instances(&self) -> impl Iterator<Item = Instance> {
        (0..self.len()).map(
            |at| with_puzzle!(self.judge.kind, P => P::all_of(&self.boards)[at].clone().into()),
        )
    }

    /// The index of the first board among all instances of its source, counted from 0.
    pub fn first_index(&self) -> u64 {
        self.first_index
    }

    /// The line on which the board at `position` starts, if it came from text.
    pub fn line(&self, position: usize) -> Option<u64> {
        self.lines.get(position).copied()
    }

    /// How many of the boards at `positions` make up `weight` (see [`Instance::weight`]); at least one.
    pub fn count_within(&self, positions: std::ops::Range<usize>, weight: usize) -> usize {
        with_puzzle!(self.judge.kind, P => {
            let mut total = 0;
            let fits = |board: &&P| {
                total += board.weight();
                total <= weight
            };
            P::all_of(&self.boards)[positions].iter().take_while(fits).count().max(1)
        })
    }
}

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
    pub const UNSOLVABLE: i32 = -1;
    /// In [`Self::steps`], a board whose search was stopped.
    pub const FAILED: i32 = -2;

    /// Each board's result, in order.
    pub fn iter(&self) -> impl Iterator<Item = Result<Answer<'_>, &Failure>> {
        let mut routes = self.routes.split_terminator('\n');
        let mut failures = self.failures.iter();
        self.steps.iter().map_while(move |&steps| match u32::try_from(steps) {
            Ok(steps) => Some(Ok(Answer { steps: Some(steps), route: routes.next() })),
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
