//! Grades a claimed answer or route against the fewest steps.

use crate::base::failure::Failure;
use crate::base::text::error::excerpt;
use crate::base::text::fields::number;
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;
use crate::spec::route;
use crate::spec::rules::Rules;

/// The grade of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        match self {
            Self::Optimal => "optimal",
            Self::Longer => "longer",
            Self::Illegal => "illegal",
            Self::StopsShort => "stops_short",
            Self::Wrong => "wrong",
            Self::Unreadable => "unreadable",
        }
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

    fn illegal(index: usize, why: &str) -> Self {
        Self {
            illegal_move: Some(index + 1),
            ..Self::new(Verdict::Illegal, format!("move {}: {why}", index + 1))
        }
    }
}

impl Judge {
    /// Grades a claim about a board whose `fewest` steps are known.
    ///
    /// `answer` is output in the judge's format; lines after its first are a route, unless
    /// `moves` gives one. A route is replayed, so any shortest one is optimal.
    pub fn grade(
        self,
        instance: &Instance,
        fewest: Option<u32>,
        answer: Option<&str>,
        moves: Option<&str>,
    ) -> Result<Grade, Failure> {
        let answer = answer
            .map(|text| text.trim_start_matches('\u{FEFF}').trim())
            .filter(|text| !text.is_empty());
        let (answer, later_lines) = match answer.and_then(|text| text.split_once(['\n', '\r'])) {
            Some((first, rest)) => (Some(first.trim_end()), Some(rest)),
            None => (answer, None),
        };
        // An empty route is a claim only beside an answer, or where it would be a solution.
        let is_claim = |moves: &&str| {
            !moves.trim().is_empty() || fewest.is_some_and(|steps| steps == 0 || answer.is_some())
        };
        let moves = moves.filter(is_claim).or(later_lines);
        let of_route = with_puzzle!(self.kind, P => {
            let board = self.board::<P>(instance)?;
            moves.map(|moves| self.grade_route(board, fewest, moves))
        });
        Ok(match (of_route, answer) {
            (Some(grade), _) if grade.verdict != Verdict::Optimal => grade,
            (_, Some(answer)) => self.grade_answer(fewest, answer),
            (Some(grade), None) => grade,
            (None, None) => Grade::new(Verdict::Unreadable, "there is no answer and no route"),
        })
    }

    fn grade_answer(self, fewest: Option<u32>, answer: &str) -> Grade {
        let (right, shown) = (self.answer(fewest), excerpt(answer.as_bytes()));
        let value = number(answer.as_bytes());
        let is_readable =
            self.dialect.words.map_or(value.is_some(), |words| words.contains(&answer));
        if answer == right
            || (answer.starts_with(|c: char| !c.is_ascii())
                && value.is_some()
                && value == number(right.as_bytes()))
        {
            Grade::new(Verdict::Optimal, "")
        } else if is_readable {
            Grade::new(Verdict::Wrong, format!("the answer is {right}, not {shown}"))
        } else {
            Grade::new(Verdict::Unreadable, format!("`{shown}` is not an answer of judge {self}"))
        }
    }

    fn grade_route<P: Rules>(self, board: &P, fewest: Option<u32>, text: &str) -> Grade {
        let moves = match route::parse::<P>(text) {
            Ok(moves) => moves,
            Err(word) => {
                return Grade::new(
                    Verdict::Unreadable,
                    format!("`{}` is not a move", excerpt(word.as_bytes())),
                );
            }
        };
        let (length, cap) = (moves.len(), self.cap() as usize);
        match (route::replay(board, &moves), fewest) {
            (Err(illegal), _) => Grade::illegal(illegal.index, illegal.why),
            (Ok(end), _) if length == 0 && !board.is_goal(end) => {
                Grade::new(Verdict::StopsShort, "the route is empty")
            }
            (Ok(end), _) if !board.is_goal(end) => Grade::new(
                Verdict::StopsShort,
                format!("the goal is not reached by move {length}, the last"),
            ),
            (Ok(_), Some(fewest)) if length > fewest as usize => {
                Grade::new(Verdict::Longer, format!("{length} moves, where {fewest} are enough"))
            }
            (Ok(_), _) if length > cap => {
                Grade::illegal(cap, &format!("the judge allows only {cap} moves"))
            }
            (Ok(_), _) => Grade::new(Verdict::Optimal, ""),
        }
    }
}
