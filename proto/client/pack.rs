//! Validated boards as `SolvePack` calls. Each pack is a call of its own, so that a balancer can
//! spread them.

use super::bulk::{largest_payload, too_large};
use super::calls::Client;
use super::error::Error;
use crate::v1::{Options, SolvePackRequest, SolvePackResponse};
use puzzled_puzzles::{Answers, Batch, Detail};
use std::ops::Range;
use std::time::Duration;

/// A live daemon answers a pack every second, if only with nothing. A proxy answers pings for one
/// that hangs, so this is how long a call may be silent.
const SILENCE: Duration = Duration::from_secs(12);

impl Client {
    /// Solves the boards of `batch` at `positions`, as [`Solver::solve_batch`] would. This is the
    /// fastest way for many small boards. `search_memory` lowers the daemon's limit on the bytes
    /// of one search.
    ///
    /// [`Solver::solve_batch`]: puzzled_puzzles::Solver::solve_batch
    ///
    /// # Errors
    /// If the daemon refuses a call, or stays away for the retry time.
    ///
    /// # Panics
    /// If `positions` reaches past the batch.
    pub async fn solve_pack(
        &self,
        batch: &Batch,
        positions: Range<usize>,
        detail: Detail,
        search_memory: Option<usize>,
    ) -> Result<Answers, Error> {
        assert!(positions.end <= batch.len(), "the positions reach past the batch");
        let limits = self.info().limits.unwrap_or_default();
        let largest = largest_payload(&limits);
        let (moves, memory) = (detail == Detail::Route, search_memory.unwrap_or(0) as u64);
        let options = Options { moves, ..Options::new().with_search_memory(memory) };
        let (mut answers, mut retry) = (Answers::default(), self.retry("SolvePack"));
        while answers.steps.len() < positions.len() {
            let start = positions.start + answers.steps.len();
            let most_boards = (positions.end - start).min(limits.max_instances as usize);
            let most_bytes = largest.min(limits.max_pack_bytes as usize);
            let (boards, count) = batch.pack(start, most_boards, most_bytes);
            if boards.len() > largest {
                answers.steps.push(Answers::FAILED);
                answers.failures.push(too_large());
                continue;
            }
            // Every other call may be sending as much, over a line of a megabyte a second.
            let sending = Duration::from_micros((boards.len() * self.concurrency()) as u64);
            retry.patience = (SILENCE + sending, SILENCE);
            let request = SolvePackRequest {
                judge: batch.judge().name().into(),
                count: count as u32,
                boards: boards.into(),
                options: Some(options),
                answers_only: detail == Detail::Answer,
            };
            let end = answers.steps.len() + count;
            let take = |response: SolvePackResponse| {
                let (results, next) = (response.steps.len(), Answers::from(response));
                let fits = answers.steps.len() + results <= end && next.is_whole(moves);
                fits.then(|| answers.append(next)).map(|()| results)
            };
            retry.attempt(request, count, take).await?;
        }
        Ok(answers)
    }
}
