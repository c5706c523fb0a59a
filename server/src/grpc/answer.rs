//! From some encoded instances or claims to their encoded results.

use crate::codec::decoder::{Decoder, Segment, decode_bounded};
use crate::codec::encoder::Encoder;
use crate::codec::request::Claim;
use crate::engine::worker::Worker;
use crate::status::not_protobuf;
use puzzled_puzzles::{Batch, Detail, Failure, FailureCode, Grade, Grader, Verdict};
use puzzled_wire::v1::{self, Options};
use std::borrow::Cow;

/// Grading cannot be stopped, so a claim may take only this many bytes beyond [`BYTES_PER_CELL`] for
/// each cell of its board. No route that visits a cell only once comes near that.
const MAX_CLAIM_BYTES: usize = 1 << 20;
const BYTES_PER_CELL: usize = 3;
/// Decoding can take this many times the size of a message.
pub const DECODING_FACTOR: usize = 8;

/// Consecutive instances and, if they are to be graded, what is claimed of each.
pub struct Slice<'a> {
    worker: &'a Worker<'a>,
    pub decoder: Decoder<'a>,
    pub claims: Vec<Claim<'a>>,
}

impl<'a> Slice<'a> {
    pub fn new(worker: &'a Worker) -> Self {
        let decoder = Decoder::new(worker.engine.limits.max_id_bytes, worker);
        Self { worker, decoder, claims: Vec::new() }
    }

    /// Adds a claim, which may have options in place of the call's. A malformed one fails alone.
    #[inline]
    pub fn push_claim(&mut self, claim: Option<Claim<'a>>, options: &Options) {
        let Some(mut claim) = claim else {
            self.claims.push(Claim::default());
            return self.decoder.refuse(&[], None, not_protobuf().into());
        };
        let options = claim.options.as_ref().unwrap_or(options);
        match claim.instance.take().unwrap_or_default() {
            Cow::Borrowed(instance) => self.decoder.push(instance, options),
            Cow::Owned(merged) => self.decoder.push_with_prost(&merged, options),
        }
        self.claims.push(claim);
    }

    /// The sum of a measure over the valid boards.
    pub fn total(&mut self, measure: fn(&Batch) -> usize) -> usize {
        self.decoder.close_segment();
        let of = |it: &Segment| if let Segment::Boards(batch, _) = it { measure(batch) } else { 0 };
        self.decoder.segments.iter().map(of).sum()
    }

    /// Solves every instance, grades every claim, and writes the results.
    pub fn answer(mut self, out: &mut Encoder) {
        let (worker, bytes) = (self.worker, self.total(Batch::memory_bytes));
        let _boards = (self.decoder.count == 1).then(|| worker.quota.count(bytes));
        let (mut ids, mut claims) = (self.decoder.ids.iter(), self.claims.iter());
        let mut next = || (ids.next().map_or(&[][..], |id| id), claims.next());
        for segment in &self.decoder.segments {
            let (batch, options) = match segment {
                Segment::Boards(batch, options) => (batch, options),
                Segment::Refused(judge, failure) => {
                    let outcome = Failure::from(failure.clone()).code.name();
                    worker.count(*judge, ("outcome", outcome), 1);
                    out.push(next().0, Err(failure), None);
                    continue;
                }
            };
            let detail = if options.moves { Detail::Route } else { Detail::Steps };
            let answers = worker.solve(batch, 0..batch.len(), detail, options.search_memory_bytes);
            let judge = batch.judge();
            let mut verdicts = Vec::with_capacity(self.claims.len().min(batch.len()));
            for (at, answer) in answers.iter().enumerate() {
                match (answer, next()) {
                    (Err(failure), (id, _)) => out.push(id, Err(&failure.clone().into()), None),
                    (Ok(answer), (id, None)) => out.push(id, Ok((judge, answer)), None),
                    (Ok(answer), (id, Some(claim))) => {
                        match grade(claim, batch, at, answer.steps) {
                            Ok(grade) => {
                                verdicts.push(grade.verdict);
                                out.push(id, Ok((judge, answer)), Some(&grade));
                            }
                            Err(failure) => out.push(id, Err(&failure.into()), None),
                        }
                    }
                }
            }
            verdicts.sort_unstable_by_key(|&verdict| verdict as u8);
            for same in verdicts.chunk_by(PartialEq::eq) {
                worker.count(Some(judge), ("verdict", same[0].name()), same.len());
            }
        }
    }
}

#[inline]
fn grade(claim: &Claim, batch: &Batch, at: usize, fewest: Option<u32>) -> Result<Grade, Failure> {
    let bytes = claim.answer.map_or(0, str::len) + claim.moves.as_deref().map_or(0, <[u8]>::len);
    if bytes > MAX_CLAIM_BYTES && bytes - MAX_CLAIM_BYTES > BYTES_PER_CELL * batch.weight() {
        return Err(Failure::new(FailureCode::TooLarge, "the claim is far longer than any route"));
    }
    let grader = Grader::new(batch.judge()).as_judge(claim.as_judge);
    let grade = |moves: Option<&str>| grader.grade_in(batch, at, fewest, claim.answer, moves);
    match claim.moves.as_deref().map(decode_bounded::<v1::Moves>) {
        None => grade(None),
        Some(Ok(moves)) => grade(Some(&moves.notation_for(batch.judge()))),
        Some(Err(failure)) => Ok(Grade::new(Verdict::Unreadable, failure.message)),
    }
}
