//! `Draw` and `Play`: one board, some moves, and a picture.

use super::answer::DECODING_FACTOR;
use crate::codec::decoder::validate;
use crate::engine::worker::Worker;
use crate::status::malformed;
use bytes::Bytes;
use prost::Message;
use puzzled_puzzles::internal::picture_bytes;
use puzzled_puzzles::{Batch, Detail, Failure, FailureCode, Instance, Judge, Picture, Supervisor};
use puzzled_wire::v1::{self, DrawRequest, DrawResponse, PlayRequest, PlayResponse};
use tonic::Status;

/// prost cannot be stopped, so it gets no more than this. The largest picture's board takes 11 MiB.
const MAX_REQUEST: usize = 20 << 20;
/// Nor can a replay be stopped, and a tilt of a large board takes most of a microsecond.
const MAX_ROUTE_BYTES: usize = 128 << 10;
/// The most that a picture may take as text and SVG together, by the library's bound.
const MAX_PICTURE_BYTES: usize = 64 << 20;

type Outcome<T> = Result<T, v1::Failure>;

pub fn draw(worker: &Worker, request: &Bytes) -> Result<Vec<u8>, Status> {
    let request = decode::<DrawRequest>(worker, request)?;
    if request.as_ref().is_ok_and(|it| it.shortest_route && it.moves.is_some()) {
        return Err(Status::invalid_argument("give `moves` or `shortest_route`, not both"));
    }
    let mut response = DrawResponse::default();
    response.failure = request.and_then(|it| draw_into(&mut response, worker, it)).err();
    Ok(response.encode_to_vec())
}

pub fn play(worker: &Worker, request: &Bytes) -> Result<Vec<u8>, Status> {
    let (request, mut response) = (decode(worker, request)?, PlayResponse::default());
    response.failure = request.and_then(|it| play_into(&mut response, worker, it)).err();
    Ok(response.encode_to_vec())
}

fn draw_into(response: &mut DrawResponse, worker: &Worker, request: DrawRequest) -> Outcome<()> {
    let (judge, board, moves) = board_and_moves(worker, request.instance, request.moves)?;
    // No move is written in less than one letter.
    let count = |moves: &str| moves.bytes().filter(u8::is_ascii_alphanumeric).count();
    reserve_for_picture(worker, &board, count(&moves))?;
    let picture = if request.shortest_route {
        let memory = request.options.unwrap_or_default().search_memory_bytes;
        let batch = Batch::new(judge, std::slice::from_ref(&board))?;
        let answers = worker.solve(&batch, 0..1, Detail::Route, memory);
        let answer = answers.iter().next().transpose().map_err(Clone::clone)?;
        reserve_for_picture(worker, &board, answer.and_then(|it| it.steps).unwrap_or(0) as usize)?;
        judge.draw_solution(&board, answer.and_then(|it| it.route), worker.search_limits(memory))?
    } else {
        judge.draw_board(&board, &moves)?
    };
    // Each of the three stages takes some tens of milliseconds at most.
    if worker.checkpoint() {
        response.text = picture.to_string();
    }
    if worker.checkpoint() {
        response.svg = Picture::svg(&[picture]);
    }
    Ok(())
}

fn play_into(response: &mut PlayResponse, worker: &Worker, request: PlayRequest) -> Outcome<()> {
    let (judge, board, moves) = board_and_moves(worker, request.instance, request.moves)?;
    let memory = request.options.unwrap_or_default().search_memory_bytes;
    *response = judge.play(&board, &moves, worker.search_limits(memory))?.into();
    if reserve_for_picture(worker, &board, 0).is_ok()
        && let Ok(picture) = judge.draw_position(&board, &moves)
        && worker.checkpoint()
    {
        response.text = picture.to_string();
    }
    Ok(())
}

/// A request that is too large fails as its instance would.
fn decode<M: Message + Default>(worker: &Worker, request: &Bytes) -> Result<Outcome<M>, Status> {
    if request.len() > MAX_REQUEST {
        return Ok(Err(too_large("the request", MAX_REQUEST)));
    }
    worker.reserve(DECODING_FACTOR * request.len())?;
    M::decode(request.clone()).map(Ok).map_err(malformed)
}

fn board_and_moves(
    worker: &Worker,
    instance: Option<v1::Instance>,
    moves: Option<v1::Moves>,
) -> Outcome<(Judge, Instance, String)> {
    let (judge, board) = validate(&instance.unwrap_or_default(), worker)?;
    let moves = moves.unwrap_or_default();
    if moves.encoded_len() > MAX_ROUTE_BYTES {
        return Err(too_large("the route", MAX_ROUTE_BYTES));
    }
    Ok((judge, board, moves.notation_for(judge)))
}

/// Refuses a picture that may pass the bound, or else waits for its memory.
fn reserve_for_picture(worker: &Worker, board: &Instance, moves: usize) -> Outcome<()> {
    let bytes = picture_bytes(board, moves);
    if bytes > MAX_PICTURE_BYTES {
        return Err(too_large("the picture", MAX_PICTURE_BYTES));
    }
    // Its tiles, its two forms, and their copy in the response.
    let is_wanted = worker.checkpoint() && worker.may_hold(3 * bytes);
    if is_wanted { Ok(()) } else { Err(Failure::new(FailureCode::OutOfTime, "stopped").into()) }
}

fn too_large(what: &str, limit: usize) -> v1::Failure {
    let cause = format!("{what} is past the limit of {limit} bytes");
    Failure::new(FailureCode::TooLarge, cause).into()
}
