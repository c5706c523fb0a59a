//! Many boards at once, laid out so that a tiny board costs nanoseconds.

use super::instance::{Boards, Instance, Listed};
use super::judge::Judge;
use crate::base::failure::Failure;
use crate::spec::search::Search;

/// Valid boards for one judge, in input order.
///
/// ```
/// use puzzled_puzzles::{Batch, Detail, Judge, Limits, Solver};
///
/// let judge: Judge = "monkey".parse()?;
/// let batch = Batch::new(judge, &[judge.read(b"0\n2 1\n0 0\n")?])?;
/// let answers = Solver::new().solve_batch(&batch, 0..1, Detail::Steps, Limits::default());
/// assert_eq!(answers.iter().next().unwrap().unwrap().steps, Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    pub(crate) judge: Judge,
    pub(crate) boards: Boards,
    /// Empty unless the boards came from text.
    pub(crate) lines: Vec<u64>,
    /// What to add to each of `lines`.
    pub(crate) line_offset: u64,
    pub(crate) first_index: u64,
    /// For the first few boards, or none.
    pub(crate) noted_answers: Vec<Option<NotedAnswer>>,
}

/// Short enough, as a rule, to need no allocation.
pub(crate) type NotedAnswer = compact_str::CompactString;

impl Batch {
    /// A batch of the given boards, in their order.
    ///
    /// # Errors
    ///
    /// If a board is not of the judge's puzzle.
    pub fn new(judge: Judge, instances: &[Instance]) -> Result<Self, Failure> {
        with_puzzle!(judge.kind, P => {
            let boards = instances.iter().map(|instance| judge.board::<P>(instance).cloned());
            Ok(Self::of(judge, boards.collect::<Result<Vec<P>, _>>()?))
        })
    }

    pub(crate) fn of<P: Listed>(judge: Judge, boards: Vec<P>) -> Self {
        Self {
            judge,
            boards: P::into_boards(boards),
            lines: Vec::new(),
            line_offset: 0,
            first_index: 0,
            noted_answers: Vec::new(),
        }
    }

    /// A batch with room for boards and their lines.
    pub(crate) fn empty(judge: Judge, room: usize) -> Self {
        let batch = with_puzzle!(judge.kind, P => Self::of::<P>(judge, Vec::with_capacity(room)));
        Self { lines: Vec::with_capacity(room), ..batch }
    }

    /// Removes boards that came from text.
    pub(crate) fn remove(&mut self, positions: std::ops::Range<usize>) {
        self.lines.drain(positions.clone());
        with_puzzle!(self.judge.kind, P => {
            P::all_of_mut(&mut self.boards).map(|boards| boards.drain(positions));
        });
    }

    pub(crate) fn pop(&mut self) -> Option<Instance> {
        with_puzzle!(self.judge.kind, P => P::all_of_mut(&mut self.boards)?.pop().map(Into::into))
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
        self.lines.get(position).map(|line| line + self.line_offset)
    }

    /// The answer that was noted beside the board at `position`, with any route on a second line; see
    /// [`Reader::with_answer_notes`](crate::Reader::with_answer_notes).
    pub fn noted_answer(&self, position: usize) -> Option<&str> {
        self.noted_answers.get(position)?.as_deref().filter(|answer| !answer.is_empty())
    }

    /// A rough measure of the work that the boards may take, in cells. For scheduling.
    pub fn weight(&self) -> usize {
        self.weight_from(0)
    }

    pub(crate) fn weight_from(&self, first: usize) -> usize {
        with_puzzle!(self.judge.kind, P => {
            P::all_of(&self.boards)[first..].iter().map(Search::weight).sum()
        })
    }

    /// How many of the boards at `positions` make up `weight` (see [`Batch::weight`]); at least one.
    ///
    /// # Panics
    ///
    /// If `positions` reaches past the last board.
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
