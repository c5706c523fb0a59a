//! Solves the boards of one task.

use super::backend::SolverHandle;
use super::case::Part;
use super::options::Pipeline;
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
        let key = (batch.judge(), detail);
        match groups.iter_mut().find(|(own, _)| *own == key) {
            _ if pipeline.backend.calls_in_flight().is_none() => {
                cases.results = solver.solve(batch, detail)?
            }
            Some((_, group)) => group.push((batch, &mut cases.results)),
            None => groups.push((key, vec![(batch, &mut cases.results)])),
        }
    }
    // One call to a daemon serves many small files, or the runs of boards between errors.
    for ((judge, detail), mut group) in groups {
        if let [(batch, results)] = &mut group[..] {
            **results = solver.solve(batch, detail)?;
            continue;
        }
        let instances: Vec<_> = group.iter().flat_map(|(batch, _)| batch.instances()).collect();
        let all = solver.solve(&Batch::new(judge, &instances)?, detail)?;
        let mut results = all.steps.iter().zip(all.iter());
        for (batch, own) in group {
            for (&steps, result) in results.by_ref().take(batch.len()) {
                own.steps.push(steps);
                own.routes.extend(result.iter().flat_map(|it| it.route).flat_map(|it| [it, "\n"]));
                own.failures.extend(result.err().cloned());
            }
        }
    }
    Ok(())
}
