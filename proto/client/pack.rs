//! Validated boards as `SolvePack` calls. Each pack is a call of its own, so that a balancer can
//! spread them.

use super::bulk::{largest_payload, too_large};
use super::calls::Client;
use super::error::Error;
use super::retry::{Retry, ended_early, mismatch, within};
use crate::v1::{Options, SolvePackRequest};
use puzzled_puzzles::{Answers, Batch, Detail};
use std::ops::Range;
use std::time::Duration;
use tonic::Status;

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
        let limits = self.limits();
        let largest = largest_payload(&limits);
        let options = Options {
            moves: detail == Detail::Route,
            search_memory_bytes: search_memory.unwrap_or(0) as u64,
            ..Options::default()
        };
        let mut answers = Answers::default();
        let mut retry = self.retry();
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
            let request = SolvePackRequest {
                judge: batch.judge().name().into(),
                count: count as u32,
                boards: boards.into(),
                options: Some(options),
                answers_only: detail == Detail::Answer,
            };
            if let Err(status) = self.send_pack(request, &mut retry, &mut answers).await {
                retry.pause_after(status).await?;
            }
        }
        Ok(answers)
    }

    /// One attempt. It adds each response to `answers` as it arrives.
    async fn send_pack(
        &self,
        request: SolvePackRequest,
        retry: &mut Retry<'_>,
        answers: &mut Answers,
    ) -> Result<(), Status> {
        let mut missing = request.count as usize;
        let has_routes = request.options.is_some_and(|options| options.moves);
        // Every other call may be sending as much, over a line of a megabyte a second.
        let sending = Duration::from_micros((request.boards.len() * self.concurrency()) as u64);
        let mut stub = retry.stub();
        let mut responses = within(SILENCE + sending, stub.solve_pack(request)).await?.into_inner();
        retry.accepted();
        while let Some(response) = within(SILENCE, responses.message()).await? {
            let next = Answers::from(response);
            if next.steps.len() > missing || !next.is_whole(has_routes) {
                return Err(mismatch());
            }
            if !next.steps.is_empty() {
                retry.progressed();
            }
            missing -= next.steps.len();
            answers.append(next);
        }
        if missing == 0 { Ok(()) } else { Err(ended_early()) }
    }
}
