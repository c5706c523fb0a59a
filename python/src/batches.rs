//! Solves and grades many boards, in this process or on daemons.

use crate::arguments::{Job, texts_of};
use crate::chunks::{CHUNK_BYTES, in_chunks};
use crate::outcome::{Object, Outcome, failed, to_object, unread};
use puzzled_puzzles::{Answer, Batch, BatchBuilder, Detail, Failure, Grade, Grader};
use pyo3::prelude::*;
use pyo3::types::PyString;

/// The text that goes into one call to a daemon.
const REMOTE_CHUNK_BYTES: usize = 1 << 20;
/// Solutions of fewer steps than this, with no route, are made once for each call and shared.
const SHARED_STEPS: usize = 1 << 10;

#[pyfunction]
pub fn solve<'py>(class: &Object<'py>, job: Job, has_moves: bool) -> PyResult<Vec<Object<'py>>> {
    let detail = if has_moves { Detail::Route } else { Detail::Steps };
    let keep = |_, _: &_, _, answer: Answer| Ok((answer.steps, answer.route.map(Box::<str>::from)));
    let fields = |(steps, route): (_, Option<Box<str>>)| {
        (status(steps), job.judge.answer(steps), steps, route.map(String::from))
    };
    let mut shared = vec![None; if job.texts.len() > 1 { SHARED_STEPS } else { 0 }];
    let mut solutions = Vec::with_capacity(job.texts.len());
    for outcome in solve_each(&job, detail, keep)?.into_iter().flatten() {
        let slot = match outcome {
            Ok((steps, None)) => shared.get_mut(steps.map_or(0, |steps| steps as usize + 1)),
            _ => None,
        };
        solutions.push(match slot {
            Some(Some(made)) => Object::clone(made),
            Some(slot) => slot.insert(to_object(class, outcome.map(fields))?).clone(),
            None => to_object(class, outcome.map(fields))?,
        });
    }
    Ok(solutions)
}

/// An answer and a route.
type Claim<'py> = [Option<Bound<'py, PyString>>; 2];

#[pyfunction]
pub fn verify<'py>(
    class: &Object<'py>,
    job: Job,
    claims: Vec<Claim>,
    as_judge: bool,
) -> PyResult<Vec<Object<'py>>> {
    let (judge, grader) = (job.judge, Grader::new(job.judge).as_judge(as_judge));
    let claims: Vec<_> = claims
        .iter()
        .map(|claim| claim.each_ref().map(|it| Some(it.as_ref()?.to_string_lossy())))
        .collect();
    let grade = |at: usize, batch: &_, position, Answer { steps, .. }: Answer| {
        let [answer, moves] = claims[at].each_ref().map(Option::as_deref);
        let Grade { verdict, reason, illegal_move, .. } =
            grader.grade_in(batch, position, steps, answer, moves)?;
        Ok((status(steps), judge.answer(steps), steps, verdict.name(), reason, illegal_move))
    };
    let outcomes = solve_each(&job, Detail::Steps, grade)?.into_iter().flatten();
    outcomes.map(|outcome| to_object(class, outcome)).collect()
}

fn status(steps: Option<u32>) -> &'static str {
    if steps.is_some() { "solved" } else { "unsolvable" }
}

/// Reads and solves the texts. `finish` gets each text's place, its board and the board's answer.
fn solve_each<T: Send>(
    job: &Job,
    detail: Detail,
    finish: impl Fn(usize, &Batch, usize, Answer) -> Result<T, Failure> + Sync,
) -> PyResult<Vec<Vec<Outcome<T>>>> {
    let (judge, texts) = (job.judge, texts_of(&job.texts)?);
    let daemon = job.daemon.as_ref().map(Bound::get);
    let chunk_bytes = if daemon.is_some() { REMOTE_CHUNK_BYTES } else { CHUNK_BYTES };
    let threads = job.threads.or(daemon.map(|daemon| daemon.client.concurrency()));
    in_chunks(job.texts.py(), &texts, chunk_bytes, threads, |range, solver, watch| {
        let mut builder = BatchBuilder::new(judge);
        let refusal = |at: usize| Some((at, unread(builder.push_text(&texts[at]).err()?)));
        let mut refusals = Vec::from_iter(range.clone().filter_map(refusal)).into_iter().peekable();
        let batch = builder.finish();
        let all = 0..batch.len();
        let answers = match daemon {
            Some(daemon) => {
                daemon.wait(daemon.client.solve_pack(&batch, all, detail, None), watch)?
            }
            None => solver.solve_batch(&batch, all, detail, watch.limits()),
        };
        let mut answers = answers.iter().enumerate();
        let outcome = |at| {
            refusals.next_if(|(place, _)| *place == at).map_or(Ok(()), |(_, fault)| Err(fault))?;
            let (position, answer) = answers.next().expect("each board has an answer");
            finish(at, &batch, position, answer.map_err(|why| failed(why.clone()))?).map_err(failed)
        };
        Ok(range.map(outcome).collect())
    })
}
