//! Compares the fast codec with prost, for the tests and the fuzzer.

use super::decoder::{Decoder, Run, decode_moves};
use super::encoder::{Outcome, ResultEncoder};
use super::request::{Claim, DrawRequest, Entries, SolveRequest, scan_list};
use crate::v1::{self, Options};
use prost::Message;
use prost::bytes::Bytes;
use puzzled_puzzles::{Batch, Detail, Instance, Judge, Limits, Solver};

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
    check_single_requests(request);
    let list = scan_list(request, usize::MAX);
    let Ok(expected) = EncodedList::decode(request) else {
        assert!(list.is_err(), "only prost refuses the list");
        return Vec::new();
    };
    let list = list.expect("only the fast decoder refuses the list");
    assert_eq!(list.options, expected.options.unwrap_or_default());
    let mut entries = Vec::new();
    for span in list.spans {
        assert_eq!(Entries::new(&request[span.bytes.clone()]).count(), span.entries);
        entries.extend(Entries::new(&request[span.bytes]));
    }
    assert_eq!(entries, expected.entries);
    check_instances(&entries, &list.options)
}

fn check_single_requests(request: &[u8]) {
    fn message<M: Message + Default>(encoded: Option<&[u8]>) -> Option<Option<M>> {
        encoded.map(M::decode).transpose().ok()
    }
    let solve = SolveRequest::parse(request).ok().and_then(|parsed| {
        let instance = message(parsed.instance.as_deref())?;
        Some(v1::SolveRequest { instance, options: parsed.options })
    });
    let verify = Claim::parse(request).ok().and_then(|parsed| {
        Some(v1::VerifyRequest {
            instance: message(parsed.board.instance.as_deref())?,
            options: parsed.board.options,
            answer: parsed.answer.map(Into::into),
            moves: parsed.moves.as_deref().map(decode_moves).transpose().ok()?,
            as_judge: parsed.as_judge,
        })
    });
    let draw = DrawRequest::parse(request).ok().and_then(|parsed| {
        Some(v1::DrawRequest {
            instance: message(parsed.board.instance.as_deref())?,
            options: parsed.board.options,
            moves: message(parsed.moves.as_deref())?,
            shortest_route: parsed.shortest_route,
        })
    });
    check_same(solve, request);
    check_same(verify, request);
    check_same(draw, request);
}

fn check_same<M: Message + Default + PartialEq + std::fmt::Debug>(found: Option<M>, bytes: &[u8]) {
    match M::decode(bytes) {
        // The two count the depth of nested groups from different levels.
        Err(error) if error.to_string().contains("recursion limit") => {}
        expected => assert_eq!(found, expected.ok()),
    }
}

fn check_instances(entries: &[&[u8]], options: &Options) -> Vec<(Judge, Instance)> {
    let mut decoder = Decoder::new(MAX_ID_BYTES);
    entries.iter().for_each(|entry| decoder.push(entry, options));
    let decoded = decoder.take();
    let mut found = Vec::new();
    for run in &decoded.runs {
        match run {
            Run::Boards(batch, _) => {
                found.extend(batch.instances().map(|board| Ok((batch.judge(), board))));
            }
            Run::Refused(refused) => found.push(Err(refused.failure.clone())),
        }
    }
    assert_eq!(found.len(), entries.len());

    let mut encoder = ResultEncoder::with_capacity(0);
    let mut expected = v1::SolveStreamResponse::default();
    for (position, (entry, found)) in entries.iter().zip(&found).enumerate() {
        match v1::Instance::decode(*entry) {
            Ok(message) if message.id.len() <= MAX_ID_BYTES => {
                assert_eq!(decoded.id(position), message.id.as_bytes());
                let valid = message.validate().and_then(|(judge, board)| {
                    Batch::new(judge, std::slice::from_ref(&board)).map(|_| (judge, board))
                });
                assert_eq!(found.clone().map_err(Into::into), valid);
            }
            _ => assert!(found.is_err(), "only prost refuses an instance"),
        }
        // Indices of every length.
        let index = (1 << (position % 64)) - 1;
        let id = String::from_utf8(decoded.id(position).into()).expect("an id is not UTF-8");
        let result = push_result(&mut encoder, index, &id, found, options);
        expected.results.push(v1::SolveResult { index, id, ..result });
    }
    assert_eq!(encoder.finish(), expected.encode_to_vec());
    found.into_iter().flatten().collect()
}

/// Adds a board's result to `encoder`, and returns the same result as a message object.
fn push_result(
    encoder: &mut ResultEncoder,
    index: u64,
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
                encoder.push_result(index, id.as_bytes(), Outcome::Answer(batch.judge(), answer));
            }
            (batch.judge(), &solution).into()
        }
        Err(failure) => {
            encoder.push_result(index, id.as_bytes(), Outcome::Failure(&failure));
            let outcome = Some(v1::solve_result::Outcome::Failure(failure));
            v1::SolveResult { outcome, ..Default::default() }
        }
    }
}
