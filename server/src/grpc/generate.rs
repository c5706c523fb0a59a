//! `Generate`: the boards of `puzzle generate`, a few to a response.

use super::call::{Call, Sender};
use crate::engine::quota::Room;
use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use crate::status::{check_size, from_failure};
use parking_lot::Mutex;
use prost::Message;
use puzzled_puzzles::{Failure, FailureCode, Generated, Generator, Judge, Request, Split};
use puzzled_wire::v1::{self, GenerateRequest, GenerateResponse, GeneratedBoard, SolveResult};
use std::sync::Arc;
use std::time::Duration;
use tonic::Status;

/// A job ends at this size of response, or after its turn, so that waiting calls get its thread.
const RESPONSE_BYTES: usize = 256 << 10;
const FIRST_TURN: Duration = Duration::from_millis(20);
/// What the generator keeps for each board, to make no duplicates.
const MEMORY_PER_BOARD: usize = 40;

pub async fn generate(call: Arc<Call>, set: GenerateRequest, sender: Sender) -> Result<(), Status> {
    let judge: Judge = set.judge.parse().map_err(from_failure)?;
    let generator = Generator::new(judge, request_of(&set)?).map_err(from_failure)?;
    let mut missing = generator.wanted().try_into().unwrap_or(usize::MAX);
    let limits = &call.engine.limits;
    check_size("boards", missing, limits.max_instances)?;
    check_size("bytes of memory for making a board", generator.memory(), limits.search_memory)?;
    let _permit = call.quota.hold(missing * MEMORY_PER_BOARD, Room::ForResult)?;
    let has_moves = set.options.is_some_and(|options| options.moves);
    let (set, mut turn) = (Arc::new(Mutex::new(Set { judge, generator, has_moves })), FIRST_TURN);
    while missing > 0 {
        // A request may take seconds to fall short, and no search should wait behind many of those.
        // A short job might also be started twice, and a generator cannot go back.
        let set = set.clone();
        let job = call.run(Some(Class::Long), move |worker| set.lock().next_boards(worker, turn));
        let (count, response) = job.await?;
        missing -= count;
        // A generator that is stopped may lose some work, so the turn doubles while it finds nothing.
        turn = if count == 0 { 2 * turn } else { FIRST_TURN };
        if count > 0 {
            call.send(&sender, call.quota.hold_result(response)?).await?;
        }
    }
    Ok(())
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

    /// The number of boards that one turn makes, and their response.
    fn next_boards(&mut self, worker: &Worker, turn: Duration) -> Result<(usize, Vec<u8>), Status> {
        worker.reserve(self.generator.memory())?;
        let (mut response, mut bytes) = (GenerateResponse::default(), 0);
        let mut may_continue = || worker.checkpoint() && worker.run_time() < turn;
        while bytes < RESPONSE_BYTES && may_continue() {
            match self.generator.next_while(&mut may_continue) {
                Ok(Some(generated)) => {
                    let board = self.describe(&generated, worker).map_err(from_failure)?;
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
        response.generator_version = Generator::VERSION;
        response.note = self.generator.left_out().unwrap_or_default();
        Ok((response.boards.len(), response.encode_to_vec()))
    }
}
