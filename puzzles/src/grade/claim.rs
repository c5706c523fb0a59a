//! The rules for one board's answer and route.

use super::verdict::{Grade, Verdict};
use crate::base::budget::Limits;
use crate::base::failure::Failure;
use crate::base::text::encoding::MINUS_SIGNS;
use crate::base::text::error::excerpt;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::solve::Solver;
use crate::spec::route;
use crate::spec::search::Detail;

/// The lines of an output, without a byte-order mark and trailing white space.
pub fn significant_lines(output: &str) -> impl Iterator<Item = &str> {
    let output = output.strip_prefix('\u{FEFF}').unwrap_or(output);
    output.trim_ascii_end().lines().map(str::trim_ascii_end)
}

/// It fails only if a search that grading needs is stopped.
type Graded = Result<Grade, Failure>;

/// A board with the solver's result, to grade claims against.
pub(super) struct Solved<'a, P> {
    pub(super) judge: Judge,
    pub(super) board: &'a P,
    pub(super) fewest: Option<u32>,
}

impl<P: Listed> Solved<'_, P> {
    #[inline(always)]
    pub(super) fn grade(
        &self,
        as_judge: bool,
        answer: Option<&str>,
        moves: Option<&str>,
    ) -> Graded {
        let needs_route = as_judge && self.judge_wants_route();
        if !needs_route && moves.is_none() && answer.is_some_and(|text| self.is_answer(text)) {
            Ok(Grade::optimal())
        } else if as_judge {
            self.grade_as_judge(answer.unwrap_or_default(), moves)
        } else {
            self.grade_leniently(answer, moves)
        }
    }

    /// `moves` stands in for the route's line where the judge wants one. Any other route that comes
    /// with the output is still a claim, and is replayed.
    fn grade_as_judge(&self, output: &str, moves: Option<&str>) -> Graded {
        let mut moves = moves.filter(|moves| !moves.trim().is_empty());
        let lacks_route = self.judge_wants_route() && significant_lines(output).count() == 1;
        let mut lines = significant_lines(output).chain(moves.take_if(|_| lacks_route));
        match self.grade_lines(&mut lines)? {
            grade if !grade.is_optimal() => Ok(grade),
            _ if lines.next().is_some() => Ok(Grade::extra_output()),
            grade => moves.map_or(Ok(grade), |moves| self.grade_route(moves)),
        }
    }

    fn judge_wants_route(&self) -> bool {
        self.judge.prints_route() && self.fewest.is_some()
    }

    /// Whether `text` is exactly the judge's first line. It allocates nothing.
    #[inline(always)]
    fn is_answer(&self, text: &str) -> bool {
        match (self.judge.dialect.words, self.fewest) {
            (None, Some(0)) => text == "0",
            (None, Some(steps)) => !text.starts_with(['0', '+']) && text.parse() == Ok(steps),
            _ => text == self.judge.answer(self.fewest),
        }
    }

    /// Takes this board's lines from a program's output. A route is replayed; all else must be
    /// exact.
    pub(super) fn grade_lines<'t>(&self, lines: &mut impl Iterator<Item = &'t str>) -> Graded {
        let Some(answer) = lines.next() else {
            return Ok(Grade::new(Verdict::Unreadable, "no answer"));
        };
        if !self.is_answer(answer) {
            let verdict =
                if self.is_readable(answer) { Verdict::Wrong } else { Verdict::Unreadable };
            // A wrong claim to a solution has a route too, which is not the next case's answer.
            if self.judge.prints_route() && answer != self.judge.answer(None) {
                lines.next();
            }
            return Ok(Grade::new(verdict, "a different answer"));
        }
        if !self.judge_wants_route() {
            return Ok(Grade::optimal());
        }
        let Some(text) = lines.next() else {
            return Ok(Grade::new(Verdict::Unreadable, "no route"));
        };
        let grade = self.grade_route(text)?;
        if !grade.is_optimal() {
            return Ok(Grade { reason: format!("a wrong route: {}", grade.reason), ..grade });
        }
        let mut exact = String::new();
        route::write::<P>(&route::parse::<P>(text).unwrap_or_default(), &mut exact);
        if text == exact {
            Ok(grade)
        } else {
            Ok(Grade::new(Verdict::Unreadable, "the route is not written as the judge wants it"))
        }
    }

    fn grade_leniently(&self, answer: Option<&str>, moves: Option<&str>) -> Graded {
        let answer = answer.map(|text| text.trim_start_matches('\u{FEFF}').trim());
        let answer = answer.filter(|text| !text.is_empty());
        let (answer, later_lines) = match answer.and_then(|text| text.split_once(['\n', '\r'])) {
            Some((first, rest)) => (Some(first.trim_end()), Some(rest)),
            None => (answer, None),
        };
        // An empty route is a claim only beside an answer, or where it would be a solution.
        let is_claim = |moves: &&str| {
            !moves.trim().is_empty()
                || (self.fewest.is_some() && (answer.is_some() || self.starts_at_goal()))
        };
        let moves = moves.filter(is_claim).or(later_lines);
        let of_route = moves.map(|moves| self.grade_route(moves)).transpose()?;
        Ok(match (of_route, answer) {
            (Some(grade), _) if !grade.is_optimal() => grade,
            (_, Some(answer)) => self.grade_answer(answer),
            (Some(grade), None) => grade,
            (None, None) => Grade::new(Verdict::Unreadable, "there is no answer and no route"),
        })
    }

    fn starts_at_goal(&self) -> bool {
        self.board.is_goal(self.board.start())
    }

    /// Whether `answer` is one that the judge gives for some board.
    fn is_readable(&self, answer: &str) -> bool {
        match self.judge.dialect.words {
            Some(words) => words.contains(&answer),
            None => number(answer).is_some(),
        }
    }

    fn grade_answer(&self, answer: &str) -> Grade {
        let right = self.judge.answer(self.fewest);
        let value = number(answer);
        // A word processor may have replaced the minus sign.
        let is_same_number = answer.starts_with(|symbol: char| !symbol.is_ascii())
            && value.is_some()
            && value == number(&right);
        if answer == right || is_same_number {
            return Grade::optimal();
        }
        let shown = excerpt(answer.as_bytes());
        if self.is_readable(answer) {
            Grade::new(Verdict::Wrong, format!("the answer is {right}, not {shown}"))
        } else {
            let reason = format!("`{shown}` is not an answer of judge {}", self.judge);
            Grade::new(Verdict::Unreadable, reason)
        }
    }

    fn grade_route(&self, text: &str) -> Graded {
        let moves = match route::parse::<P>(text) {
            Ok(moves) => moves,
            Err(word) => {
                let reason = format!("`{}` is not a move", excerpt(word.as_bytes()));
                return Ok(Grade::new(Verdict::Unreadable, reason));
            }
        };
        let length = moves.len();
        let end = match route::replay(self.board, &moves) {
            Ok(end) => end,
            Err((index, why)) => return Ok(Grade::illegal(index, why)),
        };
        if !self.board.is_goal(end) {
            let reason = match length {
                0 => "the route is empty".into(),
                _ => format!("the goal is not reached by move {length}, the last"),
            };
            return Ok(Grade::new(Verdict::StopsShort, reason));
        }
        let cap = self.judge.cap() as usize;
        Ok(match self.exact_fewest()? {
            Some(fewest) if length > fewest as usize => {
                Grade::new(Verdict::Longer, format!("{length} moves, where {fewest} are enough"))
            }
            _ if length > cap => Grade::illegal(cap, &format!("the judge allows only {cap} moves")),
            _ => Grade::optimal(),
        })
    }

    /// At [`Detail::Answer`], 0 steps may mean no more than "solvable". The steps are then searched
    /// for.
    fn exact_fewest(&self) -> Result<Option<u32>, Failure> {
        if self.fewest != Some(0) || self.starts_at_goal() {
            return Ok(self.fewest);
        }
        let instance = self.board.clone().into();
        Ok(Solver::new().solve(self.judge, &instance, Detail::Steps, Limits::default())?.steps)
    }
}

fn number(text: &str) -> Option<i128> {
    text.parse().ok().or_else(|| text.replacen(MINUS_SIGNS, "-", 1).parse().ok())
}
