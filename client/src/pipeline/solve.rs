//! Solves the boards of one task.

use super::backend::SolverHandle;
use super::options::Pipeline;
use super::part::Part;
use crate::exit::Outcome;
use puzzled_puzzles::{Answers, Batch, Detail, Judge};

/// Batches, each with the place for its results.
type Group<'a> = Vec<(&'a Batch, &'a mut Answers)>;

/// Fills in the results.
pub(super) fn solve(parts: &mut [Part], pipeline: &Pipeline, solver: &mut SolverHandle) -> Outcome {
    let mut groups: Vec<((Judge, Detail), Group)> = Vec::new();
    for cases in parts.iter_mut().flat_map(Part::cases_mut) {
        let Some(batch) = &cases.batch else { continue };
        let detail = pipeline.detail.max(match pipeline.purpose.is_grading() {
            false if batch.judge().prints_route() => Detail::Route,
            // A stored route is compared with the fewest steps.
            true if !cases.moves.is_empty() => Detail::Steps,
            _ => Detail::Answer,
        });
        let (key, member) = ((batch.judge(), detail), (batch, &mut cases.results));
        if !pipeline.backend.is_remote() {
            *member.1 = solver.solve(batch, 0..batch.len(), detail)?;
        } else if let Some((_, group)) = groups.iter_mut().find(|(own, _)| *own == key) {
            group.push(member);
        } else {
            groups.push((key, vec![member]));
        }
    }
    groups.into_iter().try_for_each(|(key, group)| solve_together(key, group, solver))
}

/// One call to a daemon serves many small files, or the runs of boards between errors.
fn solve_together(
    (judge, detail): (Judge, Detail),
    mut group: Group,
    solver: &mut SolverHandle,
) -> Outcome {
    if let [(batch, results)] = &mut group[..] {
        **results = solver.solve(batch, 0..batch.len(), detail)?;
        return Ok(());
    }
    let instances: Vec<_> = group.iter().flat_map(|(batch, _)| batch.instances()).collect();
    let all = solver.solve(&Batch::new(judge, &instances)?, 0..instances.len(), detail)?;
    let mut results = all.steps.iter().zip(all.iter());
    for (batch, results_of_batch) in group {
        let mut own = Answers::default();
        for (&steps, result) in results.by_ref().take(batch.len()) {
            own.steps.push(steps);
            match result {
                Ok(answer) => {
                    own.routes.extend(answer.route.into_iter().flat_map(|route| [route, "\n"]))
                }
                Err(failure) => own.failures.push(failure.clone()),
            }
        }
        *results_of_batch = own;
    }
    Ok(())
}
