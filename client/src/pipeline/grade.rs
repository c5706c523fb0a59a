//! Grades the stored answers of solved cases.

use super::backend::SolverHandle;
use super::case::{Cases, Entry, Part, Stored};
use super::options::Purpose;
use crate::exit::Outcome;
use crate::input::is_answer;
use crate::input::judge::Basis;
use crate::wording::printable;
use puzzled_puzzles::{Batch, Detail, Failure, Grade, Grader, Judge, Verdict};

pub(super) fn grade(part: &mut Part, purpose: Purpose, solver: &mut SolverHandle) -> Outcome {
    if purpose == Purpose::Solve {
        return Ok(());
    }
    let as_judge = matches!(purpose, Purpose::Write | Purpose::Check { as_judge: true });
    let (input, mut doubt) = (part.input.clone(), None);
    for cases in part.cases_mut() {
        cases.stored = cases.grades(as_judge)?;
        if cases.basis == Basis::Guess && cases.dispute_by_siblings(as_judge, solver)? {
            doubt = doubt.or(cases.iter().find_map(|case| match case.stored() {
                Stored::Disputed(failure) => Some(case.error(&input, failure)),
                _ => None,
            }));
        }
    }
    match doubt {
        // An error keeps the answers from being replaced, even by force.
        Some(error) if purpose == Purpose::Write => part.entries.push(Entry::Message(error)),
        Some(error) if part.is_provisional => part.objection = Some(error),
        _ => {}
    }
    Ok(())
}

/// Whether they are one answer, and have one route if both have any.
fn agree(one: &str, other: &str) -> bool {
    let [mut one, mut other] = [one, other].map(|text| text.trim().lines().map(str::trim));
    one.next() == other.next() && one.zip(other).all(|(one, other)| one == other)
}

/// Each answer comes with the name of its source.
#[cold]
fn disagreement(answers: [(&str, &str); 2]) -> String {
    let [one, other] =
        answers.map(|(name, answer)| format!("{name} says `{:.40}`", printable(answer.trim())));
    format!("the stored answers disagree: {one}, but {other}")
}

fn disputed(cause: String) -> Stored {
    Stored::Disputed(Failure::invalid(cause).into())
}

impl Cases {
    /// The stored answer at `position`, with its route if any source has one, and the moves.
    #[inline(always)]
    fn claim(&self, position: usize) -> Result<(Option<&str>, Option<&str>), String> {
        let noted = self.batch.as_ref().and_then(|batch| batch.noted_answer(position));
        let mut found = noted.map(|answer| ("the note", answer));
        for (name, column) in &self.answers {
            let Some(answer) = column.get(position) else { continue };
            match found {
                Some(other) if !agree(other.1, answer) => {
                    return Err(disagreement([other, (name, answer)]));
                }
                Some((_, other)) if other.trim().len() >= answer.trim().len() => {}
                _ => found = Some((name, answer)),
            }
        }
        Ok((found.map(|(_, answer)| answer), self.moves.get(position)))
    }

    fn grades(&self, as_judge: bool) -> Outcome<Vec<Stored>> {
        let Some(batch) = &self.batch else {
            let grade = Grade::new(Verdict::Unreadable, "the line holds no board to grade against");
            return Ok(Vec::from_iter(self.are_replies.then(|| Stored::Bad(grade.into()))));
        };
        let grader = Grader::new(batch.judge()).as_judge(as_judge);
        let mut grades = Vec::with_capacity(batch.len());
        for (position, result) in self.results.iter().enumerate() {
            grades.push(match (result, self.claim(position)) {
                (Err(_), _) => Stored::Missing,
                (_, Err(cause)) => disputed(cause),
                (_, Ok((None, None))) if !self.are_replies => Stored::Missing,
                (Ok(result), Ok((answer, moves))) => {
                    match grader.grade_in(batch, position, result.steps, answer, moves)? {
                        grade if grade.is_optimal() => Stored::Optimal,
                        grade => match answer.and_then(|text| text.trim().split_once('\n')) {
                            Some((_, next)) if is_answer(next) && !self.are_replies => disputed(
                                format!("`{next}` is a wrong route, or one answer too many"),
                            ),
                            _ => Stored::Bad(grade.into()),
                        },
                    }
                }
            });
        }
        Ok(grades)
    }

    /// Disputes the bad answers that are right for a sibling of the judge. Tells if there were any.
    fn dispute_by_siblings(&mut self, as_judge: bool, solver: &mut SolverHandle) -> Outcome<bool> {
        let is_bad = |stored: &Stored| matches!(stored, Stored::Bad(_));
        let Some(batch) = self.batch.as_ref().filter(|_| self.stored.iter().any(is_bad)) else {
            return Ok(false);
        };
        let bad = batch.instances().enumerate().filter(|&(at, _)| is_bad(&self.stored[at]));
        let (positions, boards): (Vec<_>, Vec<_>) = bad.unzip();
        let judge = batch.judge();
        for sibling in Judge::all().filter(|&other| other != judge && other.reads_like(judge)) {
            let grader = Grader::new(sibling).as_judge(as_judge);
            let results = solver.solve(&Batch::new(sibling, &boards)?, Detail::Steps)?;
            for ((&at, board), result) in positions.iter().zip(&boards).zip(results.iter()) {
                if let (Ok(result), Ok((answer, moves))) = (result, self.claim(at))
                    && grader.grade(board, result.steps, answer, moves)?.is_optimal()
                {
                    self.stored[at] = disputed(format!(
                        "the stored answer is wrong for judge {judge}, but right for {sibling}; \
                         give the judge as the first argument"
                    ));
                }
            }
        }
        Ok(positions.iter().any(|&at| !is_bad(&self.stored[at])))
    }
}
