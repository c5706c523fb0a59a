//! Saved fronts of the label search, from which it can search again.
//!
//! A route is traced back through the labels, and a hard board has billions. So the search keeps
//! only the labels since its last checkpoint. It traces the end of the route through those, then
//! searches again from the checkpoint before to the label where the trace ended, and so on.
//!
//! ```text
//! start          checkpoint     checkpoint          goal
//!   |----------------|--------------|================|     = labels in memory
//!   |----------------|==============|<-- traced -----|
//!   |================|<------------- traced ---------|
//! ```

use super::{Label, LabelSearch, Progress, cell_of, jumps_of};
use crate::base::budget::{Budget, Stop};
use crate::monkey::solve::padded::Padded;

/// A number of moves, and the labels that were reached in exactly so many.
pub(super) type Checkpoint = (u32, Vec<Label>);

impl LabelSearch {
    /// Removes the last checkpoint, and returns its moves.
    pub(super) fn pop_checkpoint(&mut self, budget: &mut Budget) -> Option<u32> {
        let (moves, front) = self.checkpoints.pop()?;
        budget.give_back::<Label>(front.len());
        Some(moves)
    }

    /// Between two levels, saves the front and drops the labels before it. Earlier checkpoints are
    /// dropped until all of them fit, which only makes a later search longer.
    #[cold]
    pub(super) fn save_checkpoint(
        &mut self,
        padded: Padded,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let Progress { head, tail, moves, .. } = self.progress;
        let mut front = Vec::new();
        front.try_reserve_exact(tail - head)?;
        // Of a cell's labels in one level, the last dominates the others.
        let is_last = |&label: &Label| jumps_of(label) == self.fewest_jumps[cell_of(label, padded)];
        front.extend(self.queue[head..tail].iter().copied().filter(is_last));
        front.shrink_to_fit();
        self.queue[..front.len()].copy_from_slice(&front);
        self.progress = Progress { head: 0, tail: front.len(), level_end: 0, ..self.progress };
        budget.take::<Label>(front.len())?;
        let saved = &mut self.checkpoints;
        saved.push((moves, front));
        while saved.iter().map(|(_, front)| front.len()).sum::<usize>() > self.kept_labels {
            // The one that is missed least has its neighbours closest together. The last one stays.
            let gap = |&at: &usize| saved[at + 1].0 - saved[..at].last().map_or(0, |it| it.0);
            let Some(least_missed) = (0..saved.len() - 1).min_by_key(gap) else { break };
            budget.give_back::<Label>(saved.remove(least_missed).1.len());
        }
        Ok(())
    }
}
