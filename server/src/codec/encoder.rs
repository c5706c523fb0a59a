//! Writes results and grades, byte for byte as prost would.

use super::fields::{bytes_size, message_size, number_size, put_bytes, put_number, start_message};
use prost::Message;
use puzzled_puzzles::internal::numbers_of_route;
use puzzled_puzzles::{Answer, Grade, Judge};
use puzzled_wire::internal::PUZZLE_FIELDS;
use puzzled_wire::v1;

const CACHE_SLOTS: usize = 64;
/// The longest ending that is cached. Only one with a route or a very long answer is longer.
const CACHED_BYTES: usize = 24;

/// What became of one instance.
#[derive(Clone, Copy, Debug)]
pub enum Outcome<'a> {
    Answer(Judge, Answer<'a>),
    Failure(&'a v1::Failure),
}

/// Builds a response of `Solve`, `SolveBatch`, `SolveStream`, `Verify` or `VerifyStream`.
///
/// The *ending* of a result is its fields after `index` and `id`. Without a route it depends only
/// on the judge and the steps, so it is encoded once and then copied.
#[derive(Debug)]
pub struct ResultEncoder {
    out: Vec<u8>,
    cached_judge: Option<Judge>,
    cache: [CachedEnding; CACHE_SLOTS],
    /// The last ending that was not in the cache.
    ending: Vec<u8>,
    moves: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default)]
struct CachedEnding {
    steps: Option<u32>,
    /// Zero in an unused slot.
    length: u8,
    bytes: [u8; CACHED_BYTES],
}

/// Where an ending is.
#[derive(Clone, Copy)]
struct Ending {
    slot: Option<usize>,
    length: usize,
}

impl ResultEncoder {
    pub fn with_capacity(results: usize) -> Self {
        Self {
            out: Vec::with_capacity(results * CACHED_BYTES),
            cached_judge: None,
            cache: [CachedEnding::default(); CACHE_SLOTS],
            ending: Vec::new(),
            moves: Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.out.len()
    }

    pub fn finish(self) -> Vec<u8> {
        self.out
    }

    /// Adds a `SolveResult` as field 1.
    #[inline(always)]
    pub fn push_result(&mut self, index: u64, id: &[u8], outcome: Outcome) {
        let ending = self.ending_of(outcome);
        self.put_result(1, index, id, ending);
    }

    /// Adds a `VerifyResponse`: as field 1 if `is_listed`, and otherwise as the whole message.
    #[inline(always)]
    pub fn push_grade(
        &mut self,
        index: u64,
        id: &[u8],
        outcome: Outcome,
        grade: Option<&Grade>,
        is_listed: bool,
    ) {
        let ending = self.ending_of(outcome);
        let verdict = grade.map_or(0, |grade| v1::Verdict::from(grade.verdict) as u64);
        let reason = grade.map_or("", |grade| &grade.reason).as_bytes();
        let illegal_move = grade.and_then(|grade| grade.illegal_move).unwrap_or(0) as u64;
        if is_listed {
            let grade_size = number_size(verdict) + bytes_size(reason) + number_size(illegal_move);
            let size = grade_size + message_size(result_size(index, id, ending));
            start_message(&mut self.out, 1, size);
        }
        put_number(&mut self.out, 1, verdict);
        put_bytes(&mut self.out, 2, reason);
        put_number(&mut self.out, 3, illegal_move);
        self.put_result(4, index, id, ending);
    }

    #[inline(always)]
    fn put_result(&mut self, field: u8, index: u64, id: &[u8], ending: Ending) {
        start_message(&mut self.out, field, result_size(index, id, ending));
        put_number(&mut self.out, 1, index);
        put_bytes(&mut self.out, 2, id);
        match ending.slot {
            Some(slot) => {
                // A copy of fixed size needs neither a call nor a branch.
                let end = self.out.len() + ending.length;
                self.out.extend_from_slice(&self.cache[slot].bytes);
                self.out.truncate(end);
            }
            None => self.out.extend_from_slice(&self.ending),
        }
    }

    #[inline(always)]
    fn ending_of(&mut self, outcome: Outcome) -> Ending {
        if let Outcome::Answer(judge, Answer { steps, route: None, .. }) = outcome {
            let slot = slot_of(steps);
            let cached = &self.cache[slot];
            if cached.length > 0 && cached.steps == steps && self.cached_judge == Some(judge) {
                return Ending { slot: Some(slot), length: cached.length.into() };
            }
        }
        self.encode_ending(outcome);
        Ending { slot: None, length: self.ending.len() }
    }

    #[inline(never)]
    fn encode_ending(&mut self, outcome: Outcome) {
        let out = &mut self.ending;
        out.clear();
        let (judge, Answer { steps, route, .. }) = match outcome {
            Outcome::Answer(judge, answer) => (judge, answer),
            Outcome::Failure(failure) => {
                let failure = failure.encode_to_vec();
                start_message(out, 6, failure.len());
                out.extend(failure);
                return;
            }
        };
        put_bytes(out, 3, judge.answer(steps).as_bytes());
        match (steps.map(u64::from), route) {
            (None, _) => start_message(out, 5, 0),
            (Some(steps), None) => {
                start_message(out, 4, number_size(steps));
                put_number(out, 1, steps);
            }
            (Some(steps), Some(route)) => {
                let field = PUZZLE_FIELDS.iter().find(|it| it.1 == judge.puzzle()).map(|it| it.0);
                self.moves.clear();
                numbers_of_route(judge, route, &mut self.moves);
                let list_size = bytes_size(&self.moves);
                let moves_size =
                    bytes_size(route.as_bytes()) + field.map_or(0, |_| message_size(list_size));
                start_message(out, 4, number_size(steps) + message_size(moves_size));
                put_number(out, 1, steps);
                start_message(out, 2, moves_size);
                put_bytes(out, 1, route.as_bytes());
                if let Some(field) = field {
                    start_message(out, field, list_size);
                    put_bytes(out, 1, &self.moves);
                }
                return;
            }
        }
        self.cache_ending(judge, steps);
    }

    fn cache_ending(&mut self, judge: Judge, steps: Option<u32>) {
        if self.cached_judge.replace(judge).is_some_and(|earlier| earlier != judge) {
            self.cache.iter_mut().for_each(|cached| cached.length = 0);
        }
        let cached = &mut self.cache[slot_of(steps)];
        if let Some(bytes) = cached.bytes.get_mut(..self.ending.len()) {
            bytes.copy_from_slice(&self.ending);
            cached.length = self.ending.len() as u8;
            cached.steps = steps;
        }
    }
}

#[inline(always)]
fn slot_of(steps: Option<u32>) -> usize {
    steps.unwrap_or(u32::MAX) as usize % CACHE_SLOTS
}

#[inline(always)]
fn result_size(index: u64, id: &[u8], ending: Ending) -> usize {
    number_size(index) + bytes_size(id) + ending.length
}
