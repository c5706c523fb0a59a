//! Random encodings of random requests, read by the fast codec and by prost.

mod reference;

use super::fields::{Fields, Value, end_message, start_message};
use super::request::{Claim, List};
use fastrand::Rng;
use prost::Message;
use puzzled_puzzles::Judge;
use puzzled_wire::v1::{self, Instance, Options};
use reference::check_against_prost;

fn random_instance(rng: &mut Rng) -> Instance {
    let mut instance = match rng.u8(..4) {
        0 => {
            let side = rng.u32(1..7);
            let most = [3, 63, 100, 255, 256, 1 << 33][rng.usize(..6)];
            let cells: Vec<_> = (1..side * side).map(|_| rng.i64(0..=most)).collect();
            let goal = [-1, -1, 0, 300][rng.usize(..4)];
            Instance::jelly(side, cells.into_iter().chain([goal]))
        }
        1 => {
            let width = rng.u32(1..12);
            let height = rng.u32(1..12);
            let cells: Vec<_> = (0..width * height).map(|_| u8::from(rng.u8(..6) == 0)).collect();
            Instance::monkey(rng.u32(..4), width, height, cells)
        }
        2 => {
            let squares = [0, 30, 200, 400][rng.usize(..4)];
            let last = if squares == 0 { 100 } else { squares };
            let count = rng.u8(..9);
            Instance::snakes(squares, (0..count).map(|_| (rng.u32(2..last), rng.u32(2..last))))
        }
        _ => {
            let mut inside = *b"RBO......##.";
            rng.shuffle(&mut inside);
            let rows = inside.chunks(4).map(|row| format!("#{}#", str::from_utf8(row).unwrap()));
            Instance::marbles(["######".into()].into_iter().chain(rows).chain(["######".into()]))
        }
    };
    if let Ok((default, board)) = instance.validate() {
        let judges: Vec<_> =
            Judge::all().filter(|judge| judge.puzzle() == default.puzzle()).collect();
        let judge = judges[rng.usize(..judges.len())];
        match (rng.u8(..8), judge.input(&[board])) {
            (0..3, Ok(text)) => instance = Instance::from_text(judge.name(), text),
            (3, _) => instance.judge = judge.name().into(),
            (4, _) => instance.judge = ["JELLY", "15653", "chess"][rng.usize(..3)].into(),
            _ => {}
        }
    }
    instance.with_id(["", "", "a", "구슬", "an id that is far too long"][rng.usize(..5)])
}

fn delimited(field: u32, contents: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let start = start_message(&mut out, field as u8);
    out.extend(contents);
    end_message(&mut out, start);
    out
}

/// Another encoding of a message: fields in any order, unknown fields of every wire type, and
/// fields sent twice or in two parts. `depth` is 0 for a request, 1 for an instance, and so on.
fn encode_unusually(rng: &mut Rng, message: &[u8], depth: u32) -> Vec<u8> {
    const UNKNOWN: [&[u8]; 5] = [
        b"\x78\xFF\x01",
        b"\x79eight by",
        b"\xA2\x06\x02hi",
        b"\x7B\x08\x01\x73\x74\x7C",
        b"\x7Dfour",
    ];
    let mut encoded = Vec::new();
    let mut fields = Fields(message);
    while let before = fields.0
        && let Some((number, value)) = fields.next()
    {
        let is_message = matches!((depth, number), (0, 1) | (1, 4..=7) | (2, 2));
        match value {
            Value::Delimited(inner) if is_message && is_well_formed(inner) => {
                let inner = encode_unusually(rng, inner, depth + 1);
                let mut tail = Fields(&inner);
                if rng.u8(..8) == 0 && tail.next().is_some() {
                    encoded.push(delimited(number, &inner[..inner.len() - tail.0.len()]));
                    encoded.push(delimited(number, tail.0));
                } else {
                    encoded.push(delimited(number, &inner));
                }
            }
            _ => encoded.push(before[..before.len() - fields.0.len()].to_vec()),
        }
        if rng.u8(..30) == 0 {
            encoded.extend(encoded.last().cloned());
        }
    }
    if rng.u8(..4) == 0 {
        encoded.push(UNKNOWN[rng.usize(..UNKNOWN.len())].into());
    }
    if rng.bool() {
        rng.shuffle(&mut encoded);
    }
    encoded.concat()
}

fn is_well_formed(message: &[u8]) -> bool {
    v1::Unsolvable::decode(message).is_ok()
}

fn random_request(rng: &mut Rng) -> Vec<u8> {
    let options = if rng.bool() { Options::new().with_moves() } else { Options::new() };
    if rng.u8(..4) == 0 {
        let claim = v1::VerifyRequest::new(random_instance(rng)).with_program_output("3");
        return claim.with_moves("RD").with_options(options).encode_to_vec();
    }
    let count = if rng.u8(..20) == 0 { 70 } else { rng.u8(..5) };
    let instances = (0..count).map(|_| random_instance(rng));
    v1::SolveStreamRequest::new(instances).with_options(options).encode_to_vec()
}

/// Checks many requests after a change to their bytes, and returns the number of valid boards.
fn check_requests(seed: u64, mut change: impl FnMut(&mut Rng, Vec<u8>) -> Vec<u8>) -> usize {
    let rng = &mut Rng::with_seed(seed);
    let check = |_| {
        let request = random_request(rng);
        check_against_prost(&change(rng, request)).len()
    };
    (0..1500).map(check).sum()
}

#[test]
fn usual_encodings_agree() {
    assert!(check_requests(1, |_, request| request) > 2000);
}

#[test]
fn any_order_unknown_fields_and_split_messages_agree() {
    assert!(check_requests(2, |rng, request| encode_unusually(rng, &request, 0)) > 1500);
}

#[test]
fn damaged_encodings_agree() {
    let damage = |rng: &mut Rng, mut request: Vec<u8>| {
        for _ in 0..=request.len() / 100 {
            let at = rng.usize(..request.len());
            request[at] = if rng.bool() { rng.u8(..) } else { request[at] ^ 1 << rng.u8(..8) };
        }
        request
    };
    assert!(check_requests(3, damage) > 300);
}

#[test]
fn an_instance_in_two_parts_is_merged() {
    let board = Instance::jelly(1, [-1]);
    let parts = [board.clone(), Instance::default().with_id("late")];
    let request = parts.map(|part| v1::SolveRequest::new(part).encode_to_vec()).concat();
    let merged = Claim::parse(&request).unwrap().instance.unwrap();
    assert_eq!(Instance::decode(&*merged).unwrap(), board.with_id("late"));
}

#[test]
fn a_large_entry_gets_a_span_of_its_own() {
    let text = |size: usize| Instance::from_text("jelly", " ".repeat(size));
    let sizes = [1, 1, 300_000, 200_000, 200_000, 200_000, 1];
    let request = v1::SolveBatchRequest::new(sizes.map(text)).encode_to_vec();
    let span_ends = List::scan(&request, 7).unwrap().span_ends;
    assert_eq!(span_ends.iter().map(|end| end.1).collect::<Vec<_>>(), [2, 3, 6, 7]);
    assert_eq!(List::scan(&request, 2).unwrap().entries, 3);
    check_against_prost(&request);
}

#[test]
fn a_message_of_any_size_gets_its_length() {
    for length in [0, 1, 127, 128, 255, 256, 16_383, 16_384, 1 << 21] {
        let contents: Vec<u8> = (0..length).map(|at| at as u8).collect();
        assert_eq!(Vec::<u8>::decode(&*delimited(1, &contents)).unwrap(), contents);
    }
}
