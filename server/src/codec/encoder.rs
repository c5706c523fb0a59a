//! Writes results and grades, byte for byte as prost would.

use super::fields::{end_message, put_bytes, put_number, start_message};
use prost::Message;
use puzzled_puzzles::internal::numbers_of_route;
use puzzled_puzzles::{Answer, Grade, Judge};
use puzzled_wire::internal::PUZZLE_FIELDS;
use puzzled_wire::v1;

const CACHE_SLOTS: usize = 64;
/// The longest ending that is cached. Only one with a route or a very long answer is longer.
const CACHED_BYTES: usize = 24;

/// What became of one instance.
pub type Outcome<'a> = Result<(Judge, Answer<'a>), &'a v1::Failure>;

/// What a response holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Reply {
    /// That of `Solve`, `SolveBatch` or `SolveStream`.
    Results,
    /// That of `VerifyStream`.
    Grades,
    /// That of `Verify`.
    OneGrade,
}

/// Builds a response.
///
/// The *ending* of a result is its fields after `index` and `id`. Without a route it depends only
/// on the judge and the steps, so it is encoded once and then copied.
pub struct Encoder {
    pub out: Vec<u8>,
    pub next_index: u64,
    reply: Reply,
    cache: [CachedEnding; CACHE_SLOTS],
    moves: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct CachedEnding {
    key: Option<(Judge, Option<u32>)>,
    length: u8,
    bytes: [u8; CACHED_BYTES],
}

impl Encoder {
    /// With room for about so many results.
    pub fn new(reply: Reply, next_index: u64, results: usize) -> Self {
        let out = Vec::with_capacity((results + 1) * CACHED_BYTES);
        let cache = [CachedEnding::default(); CACHE_SLOTS];
        Self { out, next_index, reply, cache, moves: Vec::new() }
    }

    #[inline(always)]
    pub fn push(&mut self, id: &[u8], outcome: Outcome, grade: Option<&Grade>) {
        let out = &mut self.out;
        let listed = (self.reply == Reply::Grades).then(|| start_message(out, 1));
        if let Some(grade) = grade {
            put_number(out, 1, v1::Verdict::from(grade.verdict) as u64);
            put_bytes(out, 2, grade.reason.as_bytes());
            put_number(out, 3, grade.illegal_move.unwrap_or(0) as u64);
        }
        let result = start_message(out, if self.reply == Reply::Results { 1 } else { 4 });
        put_number(out, 1, self.next_index);
        put_bytes(out, 2, id);
        match outcome {
            Ok((judge, answer)) => self.put_ending(judge, answer),
            Err(failure) => put_bytes(out, 6, &failure.encode_to_vec()),
        }
        end_message(&mut self.out, result);
        listed.inspect(|&start| end_message(&mut self.out, start));
        self.next_index += 1;
    }

    #[inline(always)]
    fn put_ending(&mut self, judge: Judge, Answer { steps, route, .. }: Answer) {
        let (key, start) = (Some((judge, steps)), self.out.len());
        let slot = steps.unwrap_or(u32::MAX) as usize % CACHE_SLOTS;
        let cached = &self.cache[slot];
        if route.is_none() && cached.key == key {
            // A copy of fixed size needs neither a call nor a branch.
            self.out.extend_from_slice(&cached.bytes);
            return self.out.truncate(start + usize::from(cached.length));
        }
        self.encode_ending(judge, steps, route);
        let (ending, cached) = (&self.out[start..], &mut self.cache[slot]);
        if route.is_none() && ending.len() <= CACHED_BYTES {
            cached.bytes[..ending.len()].copy_from_slice(ending);
            (cached.key, cached.length) = (key, ending.len() as u8);
        }
    }

    #[inline(never)]
    fn encode_ending(&mut self, judge: Judge, steps: Option<u32>, route: Option<&str>) {
        let out = &mut self.out;
        put_bytes(out, 3, judge.answer(steps).as_bytes());
        let outcome = start_message(out, if steps.is_some() { 4 } else { 5 });
        put_number(out, 1, steps.unwrap_or(0).into());
        if let Some(route) = route.filter(|_| steps.is_some()) {
            let moves = start_message(out, 2);
            put_bytes(out, 1, route.as_bytes());
            if let Some(&(field, _)) = PUZZLE_FIELDS.iter().find(|it| it.1 == judge.puzzle()) {
                self.moves.clear();
                numbers_of_route(judge, route, &mut self.moves);
                let typed = start_message(out, field);
                put_bytes(out, 1, &self.moves);
                end_message(out, typed);
            }
            end_message(out, moves);
        }
        end_message(out, outcome);
    }
}
