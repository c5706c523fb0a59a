//! Grades the stored answers of solved cases.

use super::backend::SolverHandle;
use super::case::{Cases, Stored};
use super::options::Purpose;
use super::part::{Objection, Part};
use crate::exit::Outcome;
use crate::input::is_answer;
use crate::wording::printable;
use puzzled_puzzles::{Batch, Detail, Failure, Grade, Grader, Judge, Verdict};

pub(super) fn grade(part: &mut Part, purpose: Purpose, solver: &mut SolverHandle) -> Outcome {
    let as_judge = match purpose {
        Purpose::Solve => return Ok(()),
        Purpose::Write => true,
        Purpose::Test => false,
        Purpose::Check { as_judge } => as_judge,
    };
    let (input, mut objection) = (part.input.clone(), None);
    let is_provisional = part.is_provisional;
    for cases in part.cases_mut() {
        cases.stored = cases.grades(as_judge)?;
        for (position, cause) in cases.right_for_siblings(as_judge, solver)? {
            if is_provisional && objection.is_none() {
                let line = cases.iter().nth(position).map(|case| case.line);
                objection =
                    Some(Objection::OtherJudge(input.error(&cause).at(input.label(), line)));
            }
            cases.stored[position] = Stored::Disputed(Failure::invalid(cause).into());
        }
    }
    part.receipt.objection = objection.or(part.receipt.objection.take());
    Ok(())
}

fn first_line(answer: &str) -> &str {
    answer.trim_start().lines().next().unwrap_or_default().trim_end()
}

impl Cases {
    /// The stored answer at `position`, with its route if any source has one.
    #[inline]
    fn answer(&self, position: usize) -> Result<Option<&str>, Failure> {
        let noted = self.batch.as_ref().and_then(|batch| batch.noted_answer(position));
        let mut found = noted.map(|answer| ("the note", answer));
        for (name, column) in &self.answers {
            let Some(answer) = column.get(position) else { continue };
            match found {
                Some((other_name, other)) if first_line(other) != first_line(answer) => {
                    let [other, answer] = [other, answer].map(|text| printable(first_line(text)));
                    return Err(Failure::invalid(format!(
                        "the stored answers disagree: {other_name} says `{other:.40}`, but {name} \
                         says `{answer:.40}`"
                    )));
                }
                Some((_, other)) if other.trim().len() >= answer.trim().len() => {}
                _ => found = Some((name, answer)),
            }
        }
        Ok(found.map(|(_, answer)| answer))
    }

    fn grades(&self, as_judge: bool) -> Outcome<Vec<Stored>> {
        let Some(batch) = &self.batch else {
            let no_board =
                Grade::new(Verdict::Unreadable, "the line holds no board to grade against");
            return Ok(vec![if self.are_replies {
                Stored::Bad(no_board.into())
            } else {
                Stored::Missing
            }]);
        };
        let grader = Grader::new(batch.judge()).as_judge(as_judge);
        let mut grades = Vec::with_capacity(batch.len());
        for (position, result) in self.results.iter().enumerate() {
            let moves = self.moves.get(position);
            grades.push(match (result, self.answer(position)) {
                (Ok(_), Err(dispute)) => Stored::Disputed(dispute.into()),
                (Ok(result), Ok(answer)) if self.are_replies || answer.or(moves).is_some() => {
                    match grader.grade_in(batch, position, result.steps, answer, moves)? {
                        grade if grade.is_optimal() => Stored::Optimal,
                        grade => match answer.and_then(|text| text.trim().split_once('\n')) {
                            Some((_, second)) if is_answer(second) && !self.are_replies => {
                                let cause =
                                    format!("`{second}` is a wrong route, or one answer too many");
                                Stored::Disputed(Failure::invalid(cause).into())
                            }
                            _ => Stored::Bad(grade.into()),
                        },
                    }
                }
                _ => Stored::Missing,
            });
        }
        Ok(grades)
    }

    /// The positions of the answers that are wrong for a guessed judge but right for a sibling,
    /// each with a message.
    fn right_for_siblings(
        &self,
        as_judge: bool,
        solver: &mut SolverHandle,
    ) -> Outcome<Vec<(usize, String)>> {
        let is_bad = |stored: &Stored| matches!(stored, Stored::Bad(_));
        let is_doubtful = self.is_judge_guessed && self.stored.iter().any(is_bad);
        let Some(batch) = self.batch.as_ref().filter(|_| is_doubtful) else {
            return Ok(Vec::new());
        };
        let bad =
            batch.instances().enumerate().filter(|&(position, _)| is_bad(&self.stored[position]));
        let (positions, boards): (Vec<_>, Vec<_>) = bad.unzip();
        let judge = batch.judge();
        let mut right_for = vec![Vec::new(); boards.len()];
        for sibling in Judge::all().filter(|&other| other != judge && other.reads_like(judge)) {
            let batch = Batch::new(sibling, &boards)?;
            let grader = Grader::new(sibling).as_judge(as_judge);
            let results = solver.solve(&batch, 0..boards.len(), Detail::Steps)?;
            for (at, result) in results.iter().enumerate() {
                let (Ok(result), Ok(answer)) = (result, self.answer(positions[at])) else {
                    continue;
                };
                let moves = self.moves.get(positions[at]);
                if grader.grade_in(&batch, at, result.steps, answer, moves)?.is_optimal() {
                    right_for[at].push(sibling.name());
                }
            }
        }
        let found = positions.into_iter().zip(right_for).filter(|(_, names)| !names.is_empty());
        let cause = |names: Vec<&str>| {
            format!(
                "the stored answer is wrong for judge {judge}, but right for {}; give the judge as \
                 the first argument",
                names.join(" and ")
            )
        };
        Ok(found.map(|(position, names)| (position, cause(names))).collect())
    }
}
