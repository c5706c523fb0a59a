//! From some encoded instances or claims to their encoded results.

use crate::engine::worker::Worker;
use bytes::Bytes;
use puzzled_puzzles::{Batch, Detail, Failure, Grade, Grader, Supervisor, Verdict};
use puzzled_wire::daemon::{
    Claim, Decoded, Decoder, Malformed, Outcome, ResultEncoder, Run, SolveRequest, decode_moves,
};
use puzzled_wire::v1::{self, Options};
use std::borrow::Cow;

/// Decoding can take this many times the size of a message.
const DECODING_FACTOR: usize = 8;

/// Waits until the worker may decode `message`. See [`Worker::may_hold`].
pub fn reserve_for_decoding(worker: &Worker, message: &Bytes) -> bool {
    worker.may_hold(DECODING_FACTOR * message.len())
}

/// What a `VerifyRequest` says about its board.
struct Claimed<'a> {
    answer: Option<&'a str>,
    moves: Option<Cow<'a, [u8]>>,
    as_judge: bool,
}

/// Gathers instances, or claims, into a [`Slice`].
pub struct SliceBuilder<'a> {
    decoder: Decoder<'a>,
    claims: Vec<Claimed<'a>>,
    /// The options of the call.
    options: Options,
}

impl<'a> SliceBuilder<'a> {
    pub fn new(worker: &Worker, options: Options) -> Self {
        Self { decoder: Decoder::new(worker.limits().max_id_bytes), claims: Vec::new(), options }
    }

    #[inline]
    pub fn push_instance(&mut self, instance: &'a [u8]) {
        self.decoder.push(instance, &self.options);
    }

    /// Adds the board of a request that may have options of its own.
    #[inline]
    pub fn push_request(&mut self, request: SolveRequest<'a>) {
        let options = request.options.as_ref().unwrap_or(&self.options);
        match request.instance.unwrap_or_default() {
            Cow::Borrowed(instance) => self.decoder.push(instance, options),
            Cow::Owned(merged) => self.decoder.push_with_prost(&merged, options),
        }
    }

    /// Adds a claim. On an error nothing is added.
    #[inline]
    pub fn push_claim(&mut self, claim: &'a [u8]) -> Result<(), Malformed> {
        let Claim { board, answer, moves, as_judge } = Claim::parse(claim)?;
        self.push_request(board);
        self.claims.push(Claimed { answer, moves, as_judge });
        Ok(())
    }

    /// Adds a claim that cannot be decoded, so that it fails alone.
    pub fn push_malformed_claim(&mut self, error: Malformed) {
        self.decoder.push_failure(Failure::invalid(error.to_string()));
        self.claims.push(Claimed { answer: None, moves: None, as_judge: false });
    }

    pub fn finish(mut self) -> Slice<'a> {
        Slice { decoded: self.decoder.take(), claims: self.claims }
    }
}

/// Consecutive instances that have been decoded, and if they are claims, what is claimed.
pub struct Slice<'a> {
    decoded: Decoded,
    claims: Vec<Claimed<'a>>,
}

impl Slice<'_> {
    pub fn runs(&self) -> &[Run] {
        &self.decoded.runs
    }

    fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.runs().iter().filter_map(|run| match run {
            Run::Boards(batch, _) => Some(batch),
            Run::Refused(_) => None,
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
        for run in self.runs() {
            match run {
                Run::Boards(batch, options) => writer.solve(worker, batch, options),
                Run::Refused(refused) => {
                    worker
                        .count_failure(refused.judge, Failure::from(refused.failure.clone()).code);
                    writer.write_failure(&refused.failure);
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
        for (in_batch, answer) in answers.iter().enumerate() {
            match (answer, self.slice.claims.get(self.position)) {
                (Err(failure), _) => self.write_failure(&failure.clone().into()),
                (Ok(answer), None) => self.write(Outcome::Answer(judge, answer), None),
                (Ok(answer), Some(claim)) => match claim.grade(batch, in_batch, answer.steps) {
                    Ok(grade) => self.write(Outcome::Answer(judge, answer), Some(&grade)),
                    Err(failure) => self.write_failure(&failure.into()),
                },
            }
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

impl Claimed<'_> {
    #[inline]
    fn grade(&self, batch: &Batch, position: usize, fewest: Option<u32>) -> Result<Grade, Failure> {
        let grader = Grader::new(batch.judge()).as_judge(self.as_judge);
        let grade =
            |moves: Option<&str>| grader.grade_in(batch, position, fewest, self.answer, moves);
        let Some(moves) = &self.moves else { return grade(None) };
        match decode_moves(moves) {
            Ok(moves) => grade(Some(&moves.notation_for(batch.judge()))),
            Err(failure) => Ok(Grade::new(Verdict::Unreadable, failure.message)),
        }
    }
}
