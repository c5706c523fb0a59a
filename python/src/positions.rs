//! Plays and draws moves on one board.

use crate::arguments::{Job, texts_of};
use crate::chunks::{Watch, in_chunks};
use crate::outcome::{Object, Outcome, failed, to_object, unread};
use puzzled_puzzles::{Instance, Picture};
use puzzled_wire::v1::{self, PlayRequest, PlayResponse};
use pyo3::prelude::*;

#[pyfunction]
pub fn play<'py>(class: &Object<'py>, job: Job, moves: &str) -> PyResult<Object<'py>> {
    let (judge, daemon) = (job.judge, job.daemon.as_ref().map(Bound::get));
    let outcome = on_board(&job, |board, watch| {
        let Some(daemon) = daemon else {
            return Ok(judge.play(board, moves, watch.limits()).map_err(failed).map(|play| {
                let mut play = PlayResponse::from(play);
                play.text.extend(judge.draw_position(board, moves).map(|it| it.to_string()));
                play
            }));
        };
        let request = PlayRequest::new(v1::Instance::from(board).with_judge(judge.name()));
        let mut play = daemon.wait(daemon.client.play(request.with_moves(moves)), watch)?;
        Ok(play.failure.take().map_or(Ok(play), |failure| Err(failed(failure))))
    })?;
    let fields = |play: PlayResponse| {
        let status = play.status().as_str_name().trim_start_matches("PLAY_STATUS_").to_lowercase();
        let choices = Vec::from_iter(play.choices.into_iter().map(|it| (it.r#move, it.steps_left)));
        let illegal_move = Some(play.illegal_move).filter(|&number| number > 0);
        (status, play.steps_left, choices, illegal_move, play.reason, play.text)
    };
    to_object(class, outcome.map(fields))
}

#[pyfunction]
pub fn draw<'py>(class: &Object<'py>, job: Job, moves: &str) -> PyResult<Object<'py>> {
    let judge = job.judge;
    let fields = |picture: Picture| ("drawn", picture.to_string(), Picture::svg(&[picture]));
    let draw =
        |board: &_, _: &Watch| Ok(judge.draw_board(board, moves).map(fields).map_err(failed));
    to_object(class, on_board(&job, draw)?)
}

/// The outcome of `work` on the job's one board.
fn on_board<T: Send>(
    job: &Job,
    work: impl Fn(&Instance, &Watch) -> PyResult<Outcome<T>> + Sync,
) -> PyResult<Outcome<T>> {
    let (judge, texts) = (job.judge, texts_of(&job.texts)?);
    let mut outcomes = in_chunks(job.texts.py(), &texts, 0, None, |_, _, watch| {
        judge.read(&texts[0]).map_or_else(|error| Ok(Err(unread(error))), |it| work(&it, watch))
    })?;
    Ok(outcomes.remove(0))
}
