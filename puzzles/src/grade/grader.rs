//! The one grader, behind `check`, `test`, `solve --write` and the `Verify` call.

use super::claim::{Solved, significant_lines};
use super::verdict::Grade;
use crate::base::failure::Failure;
use crate::registry::batch::Batch;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;

/// Grades claims about boards whose fewest steps are known.
///
/// A route is replayed, so any shortest one is optimal. By default the grader is lenient about
/// form: a claim is an answer, a route or both, and a route's case and spacing are free.
/// [`Grader::as_judge`] holds a claim to the judge's output format.
///
/// ```
/// use puzzled_puzzles::{Grader, Judge, Verdict};
///
/// let judge: Judge = "15644".parse()?;
/// let board = judge.read(b"3 5\n#####\n#BRO#\n#####\n")?;
/// let grader = Grader::new(judge);
/// assert_eq!(grader.grade(&board, None, Some("1"), None)?.verdict, Verdict::Wrong);
///
/// let board = judge.read(b"4 5\n#####\n#R.O#\n#B###\n#####\n")?;
/// assert!(grader.grade(&board, Some(1), Some("1"), None)?.is_optimal());
/// // This judge wants the route as well.
/// let grader = grader.as_judge(true);
/// assert!(!grader.grade(&board, Some(1), Some("1"), None)?.is_optimal());
/// assert!(grader.grade(&board, Some(1), Some("1\nR\n"), None)?.is_optimal());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grader {
    judge: Judge,
    as_judge: bool,
}

impl Grader {
    /// A lenient grader for the boards of `judge`.
    pub fn new(judge: Judge) -> Self {
        Self { judge, as_judge: false }
    }

    /// Whether to grade an answer as a program's output. It must then be exactly the judge's, with
    /// a route where the judge wants one and nothing more. Only CRLF, a byte-order mark and
    /// trailing white space are free.
    #[must_use]
    pub fn as_judge(self, as_judge: bool) -> Self {
        Self { as_judge, ..self }
    }

    /// Grades a claim about one board.
    ///
    /// `fewest` is the solver's result, at any [`Detail`](crate::Detail). `answer` is output in the
    /// judge's format; lines after its first are a route, unless `moves` gives one.
    ///
    /// # Errors
    ///
    /// If the board is not of the judge's puzzle. Also if `fewest` says only that the board is
    /// solvable, and the search for the steps that a route is compared with is stopped.
    pub fn grade(
        self,
        instance: &Instance,
        fewest: Option<u32>,
        answer: Option<&str>,
        moves: Option<&str>,
    ) -> Result<Grade, Failure> {
        with_puzzle!(self.judge.kind, P => {
            let board = self.judge.board::<P>(instance)?;
            Solved { judge: self.judge, board, fewest }.grade(self.as_judge, answer, moves)
        })
    }

    /// Like [`Grader::grade`], for the board at `position` of a batch, which is not copied.
    ///
    /// # Errors
    ///
    /// As for [`Grader::grade`].
    ///
    /// # Panics
    ///
    /// If the batch has no such position.
    #[inline(always)]
    pub fn grade_in(
        self,
        batch: &Batch,
        position: usize,
        fewest: Option<u32>,
        answer: Option<&str>,
        moves: Option<&str>,
    ) -> Result<Grade, Failure> {
        if batch.judge.kind != self.judge.kind {
            return Err(self.judge.other_puzzle(batch.judge.kind));
        }
        with_puzzle!(self.judge.kind, P => {
            let board = &P::all_of(&batch.boards)[position];
            Solved { judge: self.judge, board, fewest }.grade(self.as_judge, answer, moves)
        })
    }

    /// Grades a program's whole output for an input of several cases, each given with its fewest
    /// steps. This is always done as the judge would do it. Returns one grade for each case; output
    /// that is left over counts against the last.
    ///
    /// # Errors
    ///
    /// As for [`Grader::grade`].
    pub fn grade_output<'a>(
        self,
        cases: impl IntoIterator<Item = (&'a Instance, Option<u32>)>,
        output: &str,
    ) -> Result<Vec<Grade>, Failure> {
        let mut lines = significant_lines(output);
        let mut grades = Vec::new();
        for (instance, fewest) in cases {
            grades.push(with_puzzle!(self.judge.kind, P => {
                let board = self.judge.board::<P>(instance)?;
                Solved { judge: self.judge, board, fewest }.grade_lines(&mut lines)?
            }));
        }
        if let Some(last) = grades.last_mut()
            && last.is_optimal()
            && lines.next().is_some()
        {
            *last = Grade::extra_output();
        }
        Ok(grades)
    }
}
