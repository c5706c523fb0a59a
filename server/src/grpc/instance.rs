//! One instance, from its bytes to its result.

use crate::config::Limits;
use crate::engine::Worker;
use puzzled_puzzles::{Detail, Failure, FailureCode, Instance, Judge, Solution};
use puzzled_wire::daemon::{Parts, RawInstance, RawRequest, Refusal};
use puzzled_wire::v1::{Options, SolveResult};
use std::sync::Mutex;
use tonic::Status;

/// Decoding can take eight times an instance's bytes, so those above this size take turns.
const LARGE_INSTANCE: usize = 1 << 20;
static DECODING_LARGE: Mutex<()> = Mutex::new(());

pub fn split(request: &RawRequest, limits: &Limits) -> Result<Parts, Status> {
    request.split(limits.max_instances).map_err(|refusal| match refusal {
        Refusal::TooManyInstances => too_many_instances(limits),
        Refusal::Malformed(error) => Status::invalid_argument(error.to_string()),
    })
}

pub fn too_many_instances(limits: &Limits) -> Status {
    Status::resource_exhausted(format!(
        "a request may hold at most {} instances",
        limits.max_instances
    ))
}

/// An instance that has been decoded and validated, or refused.
pub struct Decoded {
    id: String,
    /// Known for most refused instances too, for the metrics.
    judge: Option<Judge>,
    board: Result<(Judge, Instance), Failure>,
}

impl Decoded {
    pub fn new(raw: &RawInstance, limits: &Limits) -> Self {
        let _turn = (raw.size() > LARGE_INSTANCE).then(|| DECODING_LARGE.lock());
        let (mut id, mut message) = raw.decode();
        let judge = message.as_ref().ok().and_then(|message| message.named_judge().ok());
        if id.len() > limits.max_id_bytes {
            id = String::new();
            message = Err(Failure::new(
                FailureCode::TooLarge,
                format!("the id is longer than {} bytes", limits.max_id_bytes),
            ));
        }
        Self { id, judge, board: message.and_then(|message| message.validate()) }
    }

    /// See [`Instance::weight`].
    pub fn weight(&self) -> usize {
        self.board.as_ref().map_or(0, |(_, board)| board.weight())
    }

    pub fn solve(self, worker: &Worker, index: u64, options: &Options) -> SolveResult {
        self.solve_and(worker, index, options, |_, _, _| Ok(())).0
    }

    /// Also returns what `then` makes of the solution, if there is one.
    pub fn solve_and<T>(
        self,
        worker: &Worker,
        index: u64,
        options: &Options,
        then: impl FnOnce(Judge, &Instance, &Solution) -> Result<T, Failure>,
    ) -> (SolveResult, Option<T>) {
        let detail = if options.moves { Detail::Route } else { Detail::Steps };
        let board = self.board.inspect_err(|failure| worker.count_refused(self.judge, failure));
        let outcome = board.and_then(|(judge, board)| {
            let solution = worker.solve(judge, &board, detail, options.search_memory_bytes)?;
            Ok((SolveResult::from((judge, &solution)), Some(then(judge, &board, &solution)?)))
        });
        let (mut result, extra) = outcome.unwrap_or_else(|failure| (failure.into(), None));
        (result.index, result.id) = (index, self.id);
        (result, extra)
    }
}
