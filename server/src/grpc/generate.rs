//! `Generate`: the boards of `puzzle generate`, a few to a response.

use super::call::Call;
use crate::engine::pipeline::{Sender, Task, Yield};
use crate::engine::quota::BytePermit;
use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use crate::status::{from_failure, job_stopped};
use futures_util::stream;
use prost::Message;
use puzzled_puzzles::{
    Failure, FailureCode, Generated, Generator, Judge, Request, Split, Supervisor,
};
use puzzled_wire::v1::{self, GenerateRequest, GenerateResponse, GeneratedBoard, SolveResult};
use std::sync::Arc;
use std::time::Duration;
use tonic::Status;

/// A job ends at this size of response, or after its turn, so that waiting calls get its thread.
const RESPONSE_BYTES: usize = 256 << 10;
const FIRST_TURN: Duration = Duration::from_millis(20);
/// What the generator keeps for each board, to make no duplicates.
const MEMORY_PER_BOARD: usize = 40;

pub async fn generate(
    call: Arc<Call>,
    message: GenerateRequest,
    sender: Sender,
) -> Result<(), Status> {
    let judge: Judge = message.judge.parse().map_err(from_failure)?;
    let generator = Generator::new(judge, request_of(&message)?).map_err(from_failure)?;
    let limits = call.engine.limits();
    if generator.wanted() > limits.max_instances as u64 {
        let cause = format!("a call may generate at most {} boards", limits.max_instances);
        return Err(Status::resource_exhausted(cause));
    } else if generator.memory() > limits.search_memory {
        return Err(Status::resource_exhausted(
            "such boards need more memory than a search may take",
        ));
    }
    let _permit = call.quota.hold(generator.wanted() as usize * MEMORY_PER_BOARD)?;
    let has_moves = message.options.is_some_and(|options| options.moves);
    let set = Some(Set { judge, generator, has_moves, _permit });
    call.run_tasks(stream::iter([Ok(vec![Remainder { set, made: 0, turn: FIRST_TURN }])]), &sender)
        .await
}

fn request_of(message: &GenerateRequest) -> Result<Request, Status> {
    let mut request = Request::new(Some(message.count).filter(|&count| count > 0), message.seed);
    request.size = message.size.map(|size| (size.rows as usize, size.columns as usize));
    request.largest_size = message.largest_size;
    request.steps = message.steps.map(|steps| steps.min..=steps.max.unwrap_or(u32::MAX));
    request.jumps = message.jumps.map(|jumps| jumps.min..=jumps.max.unwrap_or(jumps.min));
    request.unsolvable = message.unsolvable;
    request.even = message.even;
    request.suite = message.suite;
    request.split = match message.split.try_into() {
        Ok(v1::Split::Unspecified) => None,
        Ok(v1::Split::Train) => Some(Split::Train),
        Ok(v1::Split::Test) => Some(Split::Test),
        _ => return Err(Status::invalid_argument("`split` must be SPLIT_TRAIN or SPLIT_TEST")),
    };
    Ok(request)
}

/// The boards that one call asks for.
struct Set {
    judge: Judge,
    generator: Generator,
    has_moves: bool,
    _permit: BytePermit,
}

impl Set {
    fn describe(&self, generated: &Generated, worker: &Worker) -> Result<GeneratedBoard, Failure> {
        let mut described = generated.describe(&mut || worker.checkpoint())?;
        described.solution.route.take_if(|_| !self.has_moves);
        let mut result = SolveResult::from((self.judge, &described.solution));
        (result.index, result.id) = (generated.index, described.id.clone());
        let typed = v1::Instance::from(&generated.board).with_judge(self.judge.name());
        let mut board = GeneratedBoard::default();
        board.instance = Some(typed.with_id(&described.id));
        (board.id, board.text, board.result) = (described.id, described.input, Some(result));
        board.group = generated.group.unwrap_or_default().into();
        Ok(board)
    }
}

/// The boards of a set that are still to be made.
struct Remainder {
    /// Each job passes it on to the next.
    set: Option<Set>,
    made: u64,
    /// A generator that is stopped may lose some work, so this doubles while no board is found.
    turn: Duration,
}

impl Task for Remainder {
    fn first_index(&self) -> u64 {
        self.made
    }

    /// A request may take seconds to fall short, and no search should wait behind many of those.
    /// A short job might also be started twice, and a generator cannot go back.
    fn class(&self) -> Class {
        Class::Long
    }

    fn run(&mut self, worker: &Worker) -> Result<Yield<Self>, Status> {
        let set = self.set.take().filter(|set| worker.may_hold(set.generator.memory()));
        let mut set = set.ok_or_else(job_stopped)?;
        let mut response = GenerateResponse::default();
        response.generator_version = Generator::VERSION;
        let mut may_continue = || worker.checkpoint() && worker.run_time() < self.turn;
        let mut bytes = 0;
        while bytes < RESPONSE_BYTES && may_continue() {
            match set.generator.next_while(&mut may_continue) {
                Ok(Some(generated)) => {
                    let board = set.describe(&generated, worker).map_err(from_failure)?;
                    bytes += board.encoded_len();
                    response.boards.push(board);
                }
                // The boards that were found go first, and the next job meets the same failure.
                Err(failure) if failure.code != FailureCode::OutOfTime && bytes == 0 => {
                    return Err(Status::failed_precondition(failure.message));
                }
                Ok(None) | Err(_) => break,
            }
        }
        let answered = response.boards.len() as u64;
        let made = self.made + answered;
        let turn = if answered == 0 { 2 * self.turn } else { FIRST_TURN };
        let rest = (made < set.generator.wanted()).then(|| Self { set: Some(set), made, turn });
        Ok(Yield { answered, response: response.encode_to_vec(), rest: Vec::from_iter(rest) })
    }
}
