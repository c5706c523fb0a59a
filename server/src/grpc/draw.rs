//! `Draw`: a picture of one board.

use super::answer::{SliceBuilder, reserve_for_decoding};
use super::call::Call;
use super::status::{job_stopped, malformed};
use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use bytes::Bytes;
use prost::Message;
use puzzled_puzzles::{Batch, Detail, Failure, Picture, Supervisor};
use puzzled_wire::daemon::{DrawRequest, Run, decode_moves};
use puzzled_wire::v1::{self, DrawResponse, Options};
use tonic::{Response, Status};

/// About what one cell of a picture takes while it is drawn and encoded.
const MEMORY_PER_CELL: usize = 300;
/// The library draws no larger picture.
const MAX_CELLS: usize = 1 << 20;

pub async fn draw(call: &Call, request: Bytes) -> Result<Response<Bytes>, Status> {
    let _permit = call.take_request_permit();
    call.reply(call.run(Class::Short, move |worker| respond(worker, &request)).await?)
}

fn respond(worker: &Worker, request: &Bytes) -> Result<Vec<u8>, Status> {
    if !reserve_for_decoding(worker, request) {
        return Err(job_stopped());
    }
    let DrawRequest { board, moves, shortest_route } =
        DrawRequest::parse(request).map_err(malformed)?;
    if shortest_route && moves.is_some() {
        return Err(Status::invalid_argument("give `moves` or `shortest_route`, not both"));
    }
    let mut slice = SliceBuilder::new(worker, Options::default());
    slice.push_request(board);
    let picture: Result<Picture, v1::Failure> = match slice.finish().runs() {
        [Run::Boards(batch, options)] if shortest_route => {
            draw_solution(worker, batch, options.search_memory_bytes).map_err(Into::into)
        }
        [Run::Boards(batch, _)] => draw_moves(worker, batch, moves.as_deref()).map_err(Into::into),
        [Run::Refused(refused)] => Err(refused.failure.clone()),
        _ => return Err(Status::internal("one instance was decoded as several")),
    };
    let mut response = DrawResponse::default();
    match picture {
        Ok(picture) => {
            response.text = picture.to_string();
            response.svg = Picture::svg(&[picture]);
        }
        Err(failure) => response.failure = Some(failure),
    }
    Ok(response.encode_to_vec())
}

fn draw_moves(worker: &Worker, batch: &Batch, moves: Option<&[u8]>) -> Result<Picture, Failure> {
    let judge = batch.judge();
    let moves = moves.map(decode_moves).transpose()?.unwrap_or_default().notation_for(judge);
    judge.draw_board(&prepare(worker, batch, &moves)?, &moves)
}

fn draw_solution(worker: &Worker, batch: &Batch, memory: u64) -> Result<Picture, Failure> {
    let answers = worker.solve(batch, 0..1, Detail::Route, memory);
    let route =
        answers.iter().next().transpose().map_err(Clone::clone)?.and_then(|answer| answer.route);
    let board = prepare(worker, batch, route.unwrap_or_default())?;
    batch.judge().draw_solution(&board, route, worker.search_limits(memory))
}

/// Waits for the memory that the picture may take, and returns the board.
fn prepare(
    worker: &Worker,
    batch: &Batch,
    moves: &str,
) -> Result<puzzled_puzzles::Instance, Failure> {
    // A picture has at most a frame for each move.
    let cells = batch.weight().saturating_mul(moves.len() + 1).min(MAX_CELLS);
    let board = batch.instances().next().filter(|_| worker.may_hold(cells * MEMORY_PER_CELL));
    board.ok_or_else(|| Failure::invalid(job_stopped().message()))
}
