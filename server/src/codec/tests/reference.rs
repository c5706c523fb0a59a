//! Compares the fast codec with prost, for the tests and the fuzzer.

use crate::codec::decoder::{Decoder, Segment, decode_bounded};
use crate::codec::encoder::{Encoder, Reply};
use crate::codec::fields::Fields;
use crate::codec::request::{Claim, List, next_entry};
use prost::Message;
use prost::bytes::Bytes;
use puzzled_puzzles::internal::SearchMemory;
use puzzled_puzzles::{Batch, Detail, Instance, Judge, Limits, Solver};
use puzzled_wire::v1::{self, Options};

const MAX_ID_BYTES: usize = 16;
/// Small enough that no board takes long.
const SEARCH_MEMORY: usize = 1 << 18;

/// A list request, as prost reads it when the entries are left encoded.
#[derive(Message)]
struct EncodedList {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    entries: Vec<Bytes>,
    #[prost(message, optional, tag = "2")]
    options: Option<Options>,
}

/// Reads `request` as each kind of request, and encodes the results. Returns the valid boards.
///
/// # Panics
///
/// If the fast codec and prost differ.
pub fn check_against_prost(request: &[u8]) -> Vec<(Judge, Instance)> {
    check_claim(request);
    let list = List::scan(request, usize::MAX);
    let Ok(expected) = EncodedList::decode(request) else {
        assert!(list.is_none(), "only prost refuses the list");
        return Vec::new();
    };
    let list = list.expect("only the fast decoder refuses the list");
    assert_eq!(list.options, expected.options.unwrap_or_default());
    let mut entries = Vec::new();
    let mut start = 0;
    for (end, count) in list.span_ends {
        let mut span = Fields(&request[start..end]);
        entries.extend(std::iter::from_fn(|| next_entry(&mut span)));
        assert_eq!(entries.len(), count);
        start = end;
    }
    assert_eq!(entries, expected.entries);
    check_instances(&entries, &list.options)
}

fn check_claim(request: &[u8]) {
    let claim = Claim::parse(request).and_then(|parsed| {
        let mut claim = v1::VerifyRequest::default();
        claim.instance = parsed.instance.as_deref().map(decode_bounded).transpose().ok()?;
        claim.options = parsed.options;
        claim.answer = parsed.answer.map(Into::into);
        claim.moves = parsed.moves.as_deref().map(decode_bounded).transpose().ok()?;
        claim.as_judge = parsed.as_judge;
        Some(claim)
    });
    check_same(claim, request);
}

fn check_same<M: Message + Default + PartialEq + std::fmt::Debug>(found: Option<M>, bytes: &[u8]) {
    match M::decode(bytes) {
        // The two count the depth of nested groups from different levels.
        Err(error) if error.to_string().contains("recursion limit") => {}
        expected => assert_eq!(found, expected.ok()),
    }
}

fn check_instances(entries: &[&[u8]], options: &Options) -> Vec<(Judge, Instance)> {
    let memory = SearchMemory::fitting(SEARCH_MEMORY);
    let supervisor = memory.share();
    let mut decoder = Decoder::new(MAX_ID_BYTES, &supervisor);
    entries.iter().for_each(|entry| decoder.push(entry, options));
    decoder.close_segment();
    let mut found = Vec::new();
    for segment in &decoder.segments {
        match segment {
            Segment::Boards(batch, _) => {
                found.extend(batch.instances().map(|board| Ok((batch.judge(), board))));
            }
            Segment::Refused(_, failure) => found.push(Err(failure.clone())),
        }
    }
    assert_eq!(found.len(), entries.len());

    let mut encoder = Encoder::new(Reply::Results, 0, 0);
    let mut expected = v1::SolveStreamResponse::default();
    for (position, (entry, found)) in entries.iter().zip(&found).enumerate() {
        let id = decoder.ids.get(position).map_or(&[][..], |id| id);
        match v1::Instance::decode(*entry) {
            Ok(message) if message.id.len() <= MAX_ID_BYTES => {
                assert_eq!(id, message.id.as_bytes());
                let valid = message.validate().and_then(|(judge, board)| {
                    Batch::new(judge, std::slice::from_ref(&board)).map(|_| (judge, board))
                });
                assert_eq!(found.clone().map_err(Into::into), valid);
            }
            _ => assert!(found.is_err(), "only prost refuses an instance"),
        }
        // Indices of every length.
        let index = (1 << (position % 64)) - 1;
        let id = String::from_utf8(id.into()).expect("an id is not UTF-8");
        encoder.next_index = index;
        let mut result = push_result(&mut encoder, &id, found, options);
        (result.index, result.id) = (index, id);
        expected.results.push(result);
    }
    assert_eq!(encoder.out, expected.encode_to_vec());
    found.into_iter().flatten().collect()
}

/// Adds a board's result to `encoder`, and returns the same result as a message object.
fn push_result(
    encoder: &mut Encoder,
    id: &str,
    board: &Result<(Judge, Instance), v1::Failure>,
    options: &Options,
) -> v1::SolveResult {
    let detail = if options.moves { Detail::Route } else { Detail::Steps };
    let limits = Limits::memory(SEARCH_MEMORY);
    let mut solver = Solver::new();
    let solved = board.as_ref().map_err(Clone::clone).and_then(|(judge, board)| {
        let solution = solver.solve(*judge, board, detail, limits)?;
        Ok((Batch::new(*judge, std::slice::from_ref(board))?, solution))
    });
    match solved {
        Ok((batch, solution)) => {
            for answer in solver.solve_batch(&batch, 0..1, detail, limits).iter().flatten() {
                encoder.push(id.as_bytes(), Ok((batch.judge(), answer)), None);
            }
            (batch.judge(), &solution).into()
        }
        Err(failure) => {
            encoder.push(id.as_bytes(), Err(&failure), None);
            let mut result = v1::SolveResult::default();
            result.outcome = Some(v1::solve_result::Outcome::Failure(failure));
            result
        }
    }
}
