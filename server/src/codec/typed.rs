//! The fast path from an encoded typed board to a validated one.
//!
//! It gives up, with `None`, on a board that is invalid, has numbers above a byte, or has a list
//! in several parts, and on any puzzle that it does not know. prost then decodes that board, and so
//! every error message has one source.

use super::fields::{Fields, Value};
use puzzled_puzzles::{Instance, jelly, marbles, monkey, snakes};
use puzzled_wire::internal::{PUZZLE_FIELDS, squares_or_usual};

/// Memory that is reused from board to board.
#[derive(Default)]
pub(super) struct Scratch {
    cells: Vec<u8>,
    jumps: Vec<[u8; 2]>,
}

/// The puzzle of a board that is in this field of an `Instance`.
#[inline(always)]
pub(super) fn puzzle_in(field: u32) -> Option<&'static str> {
    PUZZLE_FIELDS.iter().find(|known| u32::from(known.0) == field).map(|known| known.1)
}

/// The board in this field of an `Instance`.
#[inline(always)]
pub(super) fn board(field: u32, message: &[u8], scratch: &mut Scratch) -> Option<Instance> {
    Some(match field {
        4 => jelly_board(message, &mut scratch.cells)?.into(),
        5 => {
            let ([jumps, width, height], cells) = grid(message)?;
            monkey::Board::new(jumps, width, height, cells).ok()?.into()
        }
        6 => snakes_board(message, &mut scratch.jumps)?.into(),
        7 => {
            let ([rows, columns], cells) = grid(message)?;
            marbles::Board::new(rows, columns, cells).ok()?.into()
        }
        _ => return None,
    })
}

/// A message whose first `N` fields are numbers, and whose next holds the cells.
#[inline(always)]
fn grid<const N: usize>(message: &[u8]) -> Option<([u32; N], &[u8])> {
    let mut numbers = [0; N];
    let mut cells = None;
    for (number, value) in Fields(message) {
        let index = (number as usize).wrapping_sub(1);
        match value {
            Value::Varint(value) if index < N => numbers[index] = value as u32,
            Value::Delimited(bytes) if index == N && cells.is_none() => cells = Some(bytes),
            _ => return None,
        }
    }
    Some((numbers, cells?))
}

/// The cells are zigzag varints: `n` is sent as `2 * n`, and a negative number as an odd one.
#[inline(always)]
fn jelly_board(message: &[u8], cells: &mut Vec<u8>) -> Option<jelly::Board> {
    let ([side], encoded) = grid(message)?;
    // The goal may hold anything, and nearly always takes one byte.
    let (jumps, [..0x80]) = encoded.split_last_chunk()? else { return None };
    if let Ok(eight) = jumps.try_into().map(u64::from_le_bytes)
        && eight & u64::from_le_bytes([0x81; 8]) == 0
    {
        let mut cells = [0; 9];
        cells[..8].copy_from_slice(&(eight >> 1).to_le_bytes());
        return jelly::Board::from_bytes(side, &cells).ok();
    }
    decode_small_jumps(jumps, cells)?;
    cells.push(0);
    jelly::Board::from_bytes(side, cells).ok()
}

/// Decodes jumps that are all from 0 to 255, and so take one byte or two.
fn decode_small_jumps(encoded: &[u8], cells: &mut Vec<u8>) -> Option<()> {
    cells.clear();
    if encoded.iter().fold(0, |all, byte| all | byte) & 0x81 == 0 {
        cells.extend(encoded.iter().map(|byte| byte >> 1));
        return Some(());
    }
    // A first byte must be even, and a second below 4. These loops have no branches.
    let pairs = || encoded.iter().zip(&encoded[1..]);
    let bad_bits = |(&before, &byte): (&u8, &u8)| byte & if before < 0x80 { 1 } else { !3 };
    let last = *encoded.last()?;
    if pairs().map(bad_bits).fold(encoded[0] & 1 | last & 0x80, |all, bits| all | bits) != 0 {
        return None;
    }
    // First the number that ends at each byte, and then only those where one does end.
    cells.push(encoded[0] >> 1);
    cells.extend(pairs().map(|(&before, &byte)| {
        if before < 0x80 { byte >> 1 } else { (before & 0x7F) >> 1 | byte << 6 }
    }));
    let mut count = 0;
    let all = &mut cells[..encoded.len()];
    for (at, &byte) in encoded.iter().enumerate() {
        all[count] = all[at];
        count += usize::from(byte < 0x80);
    }
    cells.truncate(count);
    Some(())
}

#[inline]
fn snakes_board(message: &[u8], jumps: &mut Vec<[u8; 2]>) -> Option<snakes::Board> {
    // The usual jump is `12 04 08 FROM 10 TO`, with both squares below 128.
    const FIXED_BITS: u64 = u64::from_le_bytes([0xFF, 0xFF, 0xFF, 0x80, 0xFF, 0x80, 0, 0]);
    const USUAL_JUMP: u64 = u64::from_le_bytes([0x12, 0x04, 0x08, 0, 0x10, 0, 0, 0]);
    let is_usual = |&&[a, b, c, d, e, f]: &&[u8; 6]| {
        u64::from_le_bytes([a, b, c, d, e, f, 0, 0]) & FIXED_BITS == USUAL_JUMP
    };
    let mut squares = 0;
    let mut fields = Fields(message);
    jumps.clear();
    loop {
        let chunks = fields.0.as_chunks().0;
        let usual = chunks.iter().take_while(is_usual).count();
        jumps.extend(chunks[..usual].iter().map(|jump| [jump[3], jump[5]]));
        fields.0 = &fields.0[6 * usual..];
        match fields.next() {
            None => return snakes::Board::from_bytes(squares_or_usual(squares), jumps).ok(),
            Some((1, Value::Varint(value))) => squares = value as u32,
            Some(_) => return None,
        }
    }
}
