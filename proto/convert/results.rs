//! Solutions, failures and verdicts.

use crate::v1::{self, solve_result::Outcome};
use puzzled_puzzles::{
    Answers, Choice, Failure, FailureCode, Judge, Play, ReadError, Solution, Verdict,
};

const FAILURE_CODES: [(FailureCode, v1::FailureCode); 5] = [
    (FailureCode::Invalid, v1::FailureCode::Invalid),
    (FailureCode::TooLarge, v1::FailureCode::TooLarge),
    (FailureCode::OutOfMemory, v1::FailureCode::OutOfMemory),
    (FailureCode::OutOfTime, v1::FailureCode::OutOfTime),
    (FailureCode::Internal, v1::FailureCode::Internal),
];

impl From<Failure> for v1::Failure {
    fn from(failure: Failure) -> Self {
        let known = FAILURE_CODES.into_iter().find(|&(code, _)| code == failure.code);
        let code = known.map_or(v1::FailureCode::Internal, |(_, code)| code).into();
        Self { code, message: failure.message, line: 0 }
    }
}

impl From<ReadError> for v1::Failure {
    fn from(error: ReadError) -> Self {
        Self { line: error.line.unwrap_or(0), ..Failure::from(error).into() }
    }
}

impl From<v1::Failure> for Failure {
    fn from(failure: v1::Failure) -> Self {
        let known = FAILURE_CODES.into_iter().find(|&(_, code)| code == failure.code());
        Self::new(known.map_or(FailureCode::Internal, |(code, _)| code), failure.message)
    }
}

impl From<Failure> for v1::SolveResult {
    /// With no `index` and no `id`.
    fn from(failure: Failure) -> Self {
        Self { outcome: Some(Outcome::Failure(failure.into())), ..Self::default() }
    }
}

impl From<(Judge, &Solution)> for v1::SolveResult {
    /// With no `index` and no `id`.
    fn from((judge, solution): (Judge, &Solution)) -> Self {
        let moves = solution.route.as_ref().map(Into::into);
        let solved = solution.steps.map(|steps| Outcome::Solved(v1::Solved { steps, moves }));
        let outcome = solved.or(Some(Outcome::Unsolvable(v1::Unsolvable {})));
        Self { answer: judge.answer(solution.steps).into_owned(), outcome, ..Self::default() }
    }
}

impl From<Answers> for v1::SolvePackResponse {
    fn from(answers: Answers) -> Self {
        let failures = answers.failures.into_iter().map(Into::into).collect();
        Self { steps: answers.steps, routes: answers.routes, failures }
    }
}

impl From<v1::SolvePackResponse> for Answers {
    fn from(response: v1::SolvePackResponse) -> Self {
        let mut answers = Self::default();
        (answers.steps, answers.routes) = (response.steps, response.routes);
        answers.failures = response.failures.into_iter().map(Into::into).collect();
        answers
    }
}

impl From<Verdict> for v1::Verdict {
    #[inline]
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Optimal => Self::Optimal,
            Verdict::Longer => Self::Longer,
            Verdict::Illegal => Self::Illegal,
            Verdict::StopsShort => Self::StopsShort,
            Verdict::Wrong => Self::Wrong,
            Verdict::Unreadable => Self::Unreadable,
            _ => Self::Unspecified,
        }
    }
}

impl From<Play> for v1::PlayResponse {
    /// With no `text`.
    fn from(play: Play) -> Self {
        let status = format!("PLAY_STATUS_{}", play.status.name().to_uppercase());
        let choice = |it: &Choice| v1::Choice { r#move: it.name.into(), steps_left: it.steps_left };
        Self {
            status: v1::PlayStatus::from_str_name(&status).unwrap_or_default().into(),
            illegal_move: play.illegal_move.unwrap_or(0) as u64,
            reason: play.reason,
            steps_left: play.steps_left,
            choices: play.choices.iter().map(choice).collect(),
            ..Self::default()
        }
    }
}
