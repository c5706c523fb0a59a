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

use crate::base::budget::{Budget, Stop};

/// The labels that were reached in exactly `moves` moves.
pub(super) struct Checkpoint {
    pub(super) moves: u32,
    pub(super) front: Vec<u64>,
}

/// A stack of checkpoints, in the order of their moves.
#[derive(Default)]
pub(super) struct Checkpoints {
    pub(super) stack: Vec<Checkpoint>,
}

impl Checkpoints {
    /// Removes the last checkpoint, and returns its moves.
    pub(super) fn pop(&mut self, budget: &mut Budget) -> Option<u32> {
        let checkpoint = self.stack.pop()?;
        budget.give_back::<u64>(checkpoint.front.len());
        Some(checkpoint.moves)
    }

    /// Adds a checkpoint. Earlier ones are dropped until all of them hold at most `most_labels`,
    /// which only makes a later search longer.
    pub(super) fn push(
        &mut self,
        moves: u32,
        front: &[u64],
        most_labels: usize,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let mut labels: usize = self.stack.iter().map(|saved| saved.front.len()).sum();
        while labels + front.len() > most_labels
            && let Some(index) = self.least_missed(moves)
        {
            let dropped = self.stack.remove(index).front.len();
            budget.give_back::<u64>(dropped);
            labels -= dropped;
        }
        budget.take::<u64>(front.len())?;
        let mut copy = Vec::new();
        copy.try_reserve_exact(front.len())?;
        copy.extend_from_slice(front);
        self.stack.push(Checkpoint { moves, front: copy });
        Ok(())
    }

    /// The checkpoint whose neighbours are closest together, if the next is at `next_moves`.
    fn least_missed(&self, next_moves: u32) -> Option<usize> {
        (0..self.stack.len()).min_by_key(|&index| {
            let before = index.checked_sub(1).map_or(0, |before| self.stack[before].moves);
            let after = self.stack.get(index + 1).map_or(next_moves, |after| after.moves);
            after - before
        })
    }
}
