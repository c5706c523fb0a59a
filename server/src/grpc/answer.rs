//! From some encoded instances or claims to their encoded results.

use crate::codec::decoder::{Decoded, Decoder, Segment, decode_bounded};
use crate::codec::encoder::{Outcome, ResultEncoder};
use crate::codec::fields::Malformed;
use crate::codec::request::Claim;
use crate::engine::worker::Worker;
use crate::status::job_stopped;
use puzzled_puzzles::{Batch, Detail, Failure, FailureCode, Grade, Grader, Supervisor, Verdict};
use puzzled_wire::v1::{self, Options};
use std::borrow::Cow;
use tonic::Status;

/// Grading cannot be stopped, so a claim may take only this many bytes beyond [`BYTES_PER_CELL`] for
/// each cell of its board. No route that visits a cell only once comes near that.
const MAX_CLAIM_BYTES: usize = 1 << 20;
const BYTES_PER_CELL: usize = 3;
/// Decoding can take this many times the size of a message.
const DECODING_FACTOR: usize = 8;

/// Waits until the worker may decode `message`. See [`Worker::may_hold`].
pub fn reserve_for_decoding(worker: &Worker, message: &[u8]) -> Result<(), Status> {
    worker.may_hold(DECODING_FACTOR * message.len()).then_some(()).ok_or_else(job_stopped)
}

/// Gathers instances, or claims, into a [`Slice`].
pub struct SliceBuilder<'a> {
    decoder: Decoder<'a>,
    claims: Vec<Claim<'a>>,
    /// The options of the call.
    options: Options,
}

impl<'a> SliceBuilder<'a> {
    pub fn new(worker: &'a Worker, options: Options) -> Self {
        Self {
            decoder: Decoder::new(worker.limits().max_id_bytes, worker),
            claims: Vec::new(),
            options,
        }
    }

    #[inline]
    pub fn push_instance(&mut self, instance: &'a [u8]) {
        self.decoder.push(instance, &self.options);
    }

    /// Adds a board that may have options of its own and, if it `is_graded`, what is claimed of it.
    #[inline]
    pub fn push_claim(&mut self, mut claim: Claim<'a>, is_graded: bool) {
        let options = claim.options.as_ref().unwrap_or(&self.options);
        match claim.instance.take().unwrap_or_default() {
            Cow::Borrowed(instance) => self.decoder.push(instance, options),
            Cow::Owned(merged) => self.decoder.push_with_prost(&merged, options),
        }
        self.claims.extend(is_graded.then_some(claim));
    }

    /// Adds a claim that cannot be decoded, so that it fails alone.
    pub fn push_malformed_claim(&mut self, error: Malformed) {
        self.decoder.push_failure(Failure::invalid(error.to_string()));
        self.claims.push(Claim::default());
    }

    pub fn finish(self) -> Slice<'a> {
        Slice { decoded: self.decoder.finish(), claims: self.claims }
    }
}

/// Consecutive instances that have been decoded, and if they are claims, what is claimed.
pub struct Slice<'a> {
    pub decoded: Decoded,
    claims: Vec<Claim<'a>>,
}

impl Slice<'_> {
    fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.decoded.segments.iter().filter_map(|segment| match segment {
            Segment::Boards(batch, _) => Some(batch),
            Segment::Refused(..) => None,
        })
    }

    pub fn weight(&self) -> usize {
        self.batches().map(Batch::weight).sum()
    }

    pub fn memory_bytes(&self) -> usize {
        self.batches().map(Batch::memory_bytes).sum()
    }

    /// Solves every instance, grades every claim, and writes the results. `is_listed` is false only
    /// for the response of `Verify`.
    pub fn answer(
        &self,
        worker: &Worker,
        first_index: u64,
        is_listed: bool,
        out: &mut ResultEncoder,
    ) {
        let mut writer = Writer { slice: self, first_index, is_listed, position: 0, out };
        for segment in &self.decoded.segments {
            match segment {
                Segment::Boards(batch, options) => writer.solve(worker, batch, options),
                Segment::Refused(judge, failure) => {
                    let code = Failure::from(failure.clone()).code;
                    worker.count_outcome(*judge, code.name(), 1);
                    writer.write_failure(failure);
                }
            }
        }
    }
}

struct Writer<'a> {
    slice: &'a Slice<'a>,
    first_index: u64,
    is_listed: bool,
    /// The place in the slice of the next result.
    position: usize,
    out: &'a mut ResultEncoder,
}

impl Writer<'_> {
    fn solve(&mut self, worker: &Worker, batch: &Batch, options: &Options) {
        let detail = if options.moves { Detail::Route } else { Detail::Steps };
        let answers = worker.solve(batch, 0..batch.len(), detail, options.search_memory_bytes);
        let judge = batch.judge();
        let mut verdicts = Vec::with_capacity(self.slice.claims.len().min(batch.len()));
        for (in_batch, answer) in answers.iter().enumerate() {
            match (answer, self.slice.claims.get(self.position)) {
                (Err(failure), _) => self.write_failure(&failure.clone().into()),
                (Ok(answer), None) => self.write(Outcome::Answer(judge, answer), None),
                (Ok(answer), Some(claim)) => match claim.grade(batch, in_batch, answer.steps) {
                    Ok(grade) => {
                        verdicts.push(grade.verdict);
                        self.write(Outcome::Answer(judge, answer), Some(&grade));
                    }
                    Err(failure) => self.write_failure(&failure.into()),
                },
            }
        }
        verdicts.sort_unstable_by_key(|&verdict| verdict as u8);
        for same in verdicts.chunk_by(PartialEq::eq) {
            worker.count_verdict(judge, same[0], same.len());
        }
    }

    #[cold]
    fn write_failure(&mut self, failure: &v1::Failure) {
        self.write(Outcome::Failure(failure), None);
    }

    #[inline(always)]
    fn write(&mut self, outcome: Outcome, grade: Option<&Grade>) {
        let index = self.first_index + self.position as u64;
        let id = self.slice.decoded.id(self.position);
        if self.slice.claims.is_empty() {
            self.out.push_result(index, id, outcome);
        } else {
            self.out.push_grade(index, id, outcome, grade, self.is_listed);
        }
        self.position += 1;
    }
}

impl Claim<'_> {
    #[inline]
    fn grade(&self, batch: &Batch, position: usize, fewest: Option<u32>) -> Result<Grade, Failure> {
        let bytes = self.answer.map_or(0, str::len) + self.moves.as_deref().map_or(0, <[u8]>::len);
        if bytes > MAX_CLAIM_BYTES && bytes - MAX_CLAIM_BYTES > BYTES_PER_CELL * batch.weight() {
            return Err(Failure::new(
                FailureCode::TooLarge,
                "the claim is far longer than any route",
            ));
        }
        let grader = Grader::new(batch.judge()).as_judge(self.as_judge);
        let grade =
            |moves: Option<&str>| grader.grade_in(batch, position, fewest, self.answer, moves);
        let Some(moves) = &self.moves else { return grade(None) };
        match decode_bounded::<v1::Moves>(moves) {
            Ok(moves) => grade(Some(&moves.notation_for(batch.judge()))),
            Err(failure) => Ok(Grade::new(Verdict::Unreadable, failure.message)),
        }
    }
}
