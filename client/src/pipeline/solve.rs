//! Solves the boards of one task.

use super::backend::SolverHandle;
use super::chunk::{Boards, Chunk, Content};
use crate::exit::Outcome;
use puzzled_puzzles::{Answers, Batch, Detail, Judge};

/// Fills in the results.
pub(super) fn solve(
    chunks: &mut [Chunk],
    solver: &mut SolverHandle,
    detail_for: impl Fn(&Boards) -> Detail,
) -> Outcome {
    let is_remote = !matches!(solver, SolverHandle::Embedded(..));
    let mut groups: Vec<(Judge, Detail, Vec<&mut Boards>)> = Vec::new();
    for chunk in chunks {
        let Content::Boards(boards) = &mut chunk.content else { continue };
        let (judge, detail) = (boards.judge(), detail_for(boards));
        if !is_remote {
            boards.results = solver.solve(&boards.batch, 0..boards.batch.len(), detail)?;
        } else if let Some(group) =
            groups.iter_mut().find(|group| (group.0, group.1) == (judge, detail))
        {
            group.2.push(boards);
        } else {
            groups.push((judge, detail, vec![boards]));
        }
    }
    groups
        .into_iter()
        .try_for_each(|(judge, detail, group)| solve_together(judge, detail, group, solver))
}

/// One call to a daemon serves many small files, or the runs of boards between errors.
fn solve_together(
    judge: Judge,
    detail: Detail,
    mut group: Vec<&mut Boards>,
    solver: &mut SolverHandle,
) -> Outcome {
    if let [only] = &mut group[..] {
        only.results = solver.solve(&only.batch, 0..only.batch.len(), detail)?;
        return Ok(());
    }
    let instances: Vec<_> = group.iter().flat_map(|boards| boards.batch.instances()).collect();
    let all = solver.solve(&Batch::new(judge, &instances)?, 0..instances.len(), detail)?;
    let mut results = all.steps.iter().zip(all.iter());
    for boards in group {
        let mut own = Answers::default();
        for (&steps, result) in results.by_ref().take(boards.batch.len()) {
            own.steps.push(steps);
            match result {
                Ok(answer) => {
                    own.routes.extend(answer.route.into_iter().flat_map(|route| [route, "\n"]))
                }
                Err(failure) => own.failures.push(failure.clone()),
            }
        }
        boards.results = own;
    }
    Ok(())
}
