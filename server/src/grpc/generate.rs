//! `Generate`: the boards of `puzzle generate`, a few to a response.

use super::call::Call;
use super::status::from_failure;
use crate::engine::pipeline::{Progress, Sender, Task};
use crate::engine::quota::BytePermit;
use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use futures_util::stream;
use prost::Message;
use puzzled_puzzles::{Described, Failure, Generated, Generator, Judge, Request};
use puzzled_wire::v1::{self, GenerateRequest, GenerateResponse, GeneratedBoard, SolveResult};
use std::sync::Arc;
use std::time::Duration;
use tonic::Status;

/// A response is sent at this size, or after this much work.
const RESPONSE_BYTES: usize = 256 << 10;
const RESPONSE_TIME: Duration = Duration::from_millis(20);
/// What the generator keeps for each board, to make no duplicates.
const MEMORY_PER_BOARD: usize = 40;

pub async fn generate(
    call: &Call,
    message: GenerateRequest,
    sender: &Sender<Status>,
) -> Result<(), Status> {
    let judge: Judge = message.judge.parse().map_err(from_failure)?;
    let request = request_of(&message);
    let count = Generator::new(judge, request.clone()).map_err(from_failure)?.wanted();
    let most = call.engine.limits().max_instances;
    if count > most as u64 {
        return Err(Status::resource_exhausted(format!(
            "a call may generate at most {most} boards"
        )));
    }
    let _permit = call.quota.hold(count as usize * MEMORY_PER_BOARD)?;
    let has_moves = message.options.is_some_and(|options| options.moves);
    let set = Arc::new(Set { judge, request, has_moves, _permit });
    call.run_tasks(stream::iter([Ok(vec![Remainder { set, made: 0, generator: None }])]), sender)
        .await
}

fn request_of(message: &GenerateRequest) -> Request {
    let mut request = Request::new(Some(message.count).filter(|&count| count > 0), message.seed);
    request.size = message.size.map(|size| (size.rows as usize, size.columns as usize));
    request.largest_size = message.largest_size;
    request.steps = message.steps.map(|steps| steps.min..=steps.max.unwrap_or(u32::MAX));
    request.unsolvable = message.unsolvable;
    request.even = message.even;
    request.suite = message.suite;
    request.jumps = message.jumps.map(|jumps| jumps.min..=jumps.max.unwrap_or(jumps.min));
    request.split = match message.split() {
        v1::Split::Train => Some(puzzled_puzzles::Split::Train),
        v1::Split::Test => Some(puzzled_puzzles::Split::Test),
        _ => None,
    };
    request
}

/// The boards that one call asks for.
struct Set {
    judge: Judge,
    request: Request,
    has_moves: bool,
    _permit: BytePermit,
}

impl Set {
    fn describe(&self, generated: &Generated, worker: &Worker) -> Result<GeneratedBoard, Failure> {
        let (judge, board, index) = (self.judge, &generated.board, generated.index);
        let Described { id, input, mut solution, .. } =
            generated.describe(&mut || worker.checkpoint())?;
        solution.route.take_if(|_| !self.has_moves);
        let mut described = GeneratedBoard::default();
        described.text = input;
        described.id = id;
        described.instance =
            Some(v1::Instance::from(board).with_id(&described.id).with_judge(judge.name()));
        let mut result = SolveResult::from((judge, &solution));
        result.index = index;
        result.id.clone_from(&described.id);
        described.result = Some(result);
        Ok(described)
    }
}

/// The boards of a set that are still to be made.
struct Remainder {
    set: Arc<Set>,
    made: u64,
    /// The first job makes it, and each job passes it on to the next.
    generator: Option<Generator>,
}

impl Task for Remainder {
    type Error = Status;

    fn first_index(&self) -> u64 {
        self.made
    }

    /// A short job might be started twice. A generator cannot go back, so only the first job,
    /// which makes its own, may be short.
    fn class(&self) -> Class {
        if self.made == 0 { Class::Short } else { Class::Medium }
    }

    fn run(&mut self, worker: &Worker) -> Result<Progress<Self>, Status> {
        let set = self.set.clone();
        let mut generator = match self.generator.take() {
            Some(generator) => generator,
            None => Generator::new(set.judge, set.request.clone()).map_err(from_failure)?,
        };
        let mut response = GenerateResponse::default();
        response.generator_version = Generator::VERSION;
        let mut made = self.made;
        let mut bytes = 0;
        // Boards that have been found are not held back by a long search for the next.
        let is_due = |made| made > self.made && worker.run_time() > RESPONSE_TIME;
        while bytes < RESPONSE_BYTES
            && !is_due(made)
            && worker.checkpoint()
            && let Ok(Some(board)) =
                generator.next_while(&mut || worker.checkpoint() && !is_due(made))
        {
            let board = set.describe(&board, worker).map_err(from_failure)?;
            bytes += board.encoded_len();
            response.boards.push(board);
            made += 1;
        }
        if made == self.made {
            return Err(Status::failed_precondition(format!(
                "fell short: found only {made} of the {} distinct boards asked for",
                generator.wanted()
            )));
        }
        let is_unfinished = made < generator.wanted();
        let rest =
            Vec::from_iter(is_unfinished.then_some(Self { set, made, generator: Some(generator) }));
        Ok(Progress { answered: made - self.made, response: response.encode_to_vec(), rest })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::handle::Engine;

    #[test]
    fn only_the_first_job_is_short_and_it_can_start_again() {
        let engine = Engine::new(1, Default::default());
        let _permit = engine.quota().for_connection().for_call().count(0);
        let request = Request::new(1 << 16, 7);
        let set = Set { judge: "jelly".parse().unwrap(), request, has_moves: false, _permit };
        let mut first = Remainder { set: Arc::new(set), made: 0, generator: None };
        assert_eq!(first.class(), Class::Short);
        let [once, again] = [(); 2].map(|()| {
            let progress = engine.run_here(|worker| first.run(worker)).unwrap();
            assert_eq!(progress.rest[0].class(), Class::Medium);
            GenerateResponse::decode(&*progress.response).unwrap().boards.remove(0)
        });
        assert_eq!(once, again);
    }
}
