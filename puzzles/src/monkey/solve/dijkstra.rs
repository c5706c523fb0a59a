//! Dijkstra's algorithm with two queues, for the relaxed problem: jumps are unlimited, a step costs
//! 1, and a jump costs `1 + penalty`. It runs from the goal, so it finds each cell's cost to go.
//!
//! With only two costs of move there is no need for a heap. The cells in the order of their cost
//! are the queue for both kinds of move, read at two places:
//!
//! ```text
//! queue:  . . . . . . . . . . . . . . . . . . . . . . . . . . .
//!                 ^ jump from here               ^ step from here
//!                   (cost c - 1 - penalty)         (cost c - 1)      both reach cost c
//! ```

use super::padded::{Grid, Padded};
use crate::base::budget::{Budget, Stop};
use crate::base::buffer::Buffer;
use crate::monkey::{Board, Move};

/// The cost of a wall, and of a cell that costs more than the start.
pub(super) const UNREACHED: u32 = u32::MAX;

/// The jumps to the goal in the high half, and the cell's offset from the start in the low half.
type Entry = u64;
const ONE_JUMP: Entry = 1 << 32;

/// The cells that are visited between two checks of the limits.
const CHUNK: usize = 4096;

/// A cheapest route of the relaxed problem.
#[derive(Clone, Copy)]
pub(super) struct RelaxedSolution {
    pub(super) penalty: i64,
    pub(super) cost: i64,
    pub(super) jumps: i64,
    /// The cells that the search visited.
    pub(super) visited: usize,
}

impl RelaxedSolution {
    pub(super) fn moves(self) -> i64 {
        self.cost - self.penalty * self.jumps
    }

    /// What the same route costs at another penalty.
    pub(super) fn cost_at(self, penalty: i64) -> i64 {
        self.moves() + penalty * self.jumps
    }
}

/// The memory of the search, for any number of penalties. It is reused from board to board.
#[derive(Default)]
pub(super) struct Dijkstra {
    /// 1 for each cell that is free and has not been queued, and otherwise 0.
    is_open: Buffer<u8>,
    /// For each cell that was reached, the jumps on one of its cheapest routes to the goal.
    pub(super) jumps: Buffer<u32>,
    queue: Buffer<Entry>,
}

impl Dijkstra {
    /// Takes the memory for a board, and for any other that lacks some of its free cells.
    pub(super) fn begin(&mut self, board: &Board, budget: &mut Budget) -> Result<(), Stop> {
        budget.buffer(&mut self.is_open, Padded::of(board).len)?;
        budget.buffer(&mut self.jumps, Padded::of(board).len)?;
        // Each move writes an entry, whether or not it is kept.
        budget.buffer(&mut self.queue, board.free.count_ones() + 8).map(drop)
    }

    /// Fills in `costs` for every cell that costs no more than the start. Returns `None` if the
    /// start costs more than `most_cost`, which must leave room for one more jump in 32 bits.
    #[inline(never)]
    pub(super) fn search(
        &mut self,
        board: &Board,
        penalty: u32,
        most_cost: u32,
        costs: &mut [u32],
        budget: &mut Budget,
    ) -> Result<Option<RelaxedSolution>, Stop> {
        let padded = Padded::of(board);
        let is_open = &mut self.is_open[..padded.len];
        padded.write_rows(board, 0..board.free.rows(), is_open, |bits| BITS[usize::from(bits)]);
        costs[..padded.len].fill(UNREACHED);
        is_open[padded.goal] = 0;
        let queue = &mut *self.queue;
        queue[0] = (padded.goal - padded.start) as Entry;
        // From here on, a cell is its offset from the start.
        let grid = Grid::new(padded, is_open);
        let costs = &mut costs[padded.start..][..grid.len()];
        let jumps = &mut self.jumps[padded.start..][..grid.len()];
        let steps = FourMoves::<0>::new(padded);
        let forward_jumps = FourMoves::<1>::new(padded);
        let backward_jumps = FourMoves::<2>::new(padded);
        let mut step_head = 0;
        let mut jump_head = 0;
        let mut tail = 1;
        let mut cost = 0;
        let mut next_check = 0;
        loop {
            let level_end = tail;
            while step_head < level_end {
                let entry = queue[step_head];
                let cell = entry as u32 as usize;
                costs[cell] = cost;
                jumps[cell] = (entry >> 32) as u32;
                tail += steps.enqueue(&grid, entry, &mut queue[tail..tail + 4]);
                step_head += 1;
            }
            if costs[0] != UNREACHED {
                let (penalty, cost, jumps) = (penalty.into(), cost.into(), jumps[0].into());
                return Ok(Some(RelaxedSolution { penalty, cost, jumps, visited: level_end }));
            }
            if tail == level_end {
                // No step leads on, so skip to the cost that the next jump reaches.
                if jump_head == level_end {
                    return Ok(None);
                }
                cost = costs[queue[jump_head] as u32 as usize] + penalty;
            }
            if cost >= most_cost {
                return Ok(None);
            }
            if let Some(cost_before_jump) = cost.checked_sub(penalty) {
                while jump_head < level_end {
                    let entry = queue[jump_head];
                    let cell = entry as u32 as usize;
                    if costs[cell] != cost_before_jump {
                        break;
                    }
                    // Steps have usually reached all eight cells first.
                    let is_open = |any: u8, step: Move| any | grid.after(cell, step).get();
                    if Move::JUMPS.into_iter().fold(0, is_open) != 0 {
                        let entry = entry + ONE_JUMP;
                        tail += forward_jumps.enqueue(&grid, entry, &mut queue[tail..tail + 4]);
                        tail += backward_jumps.enqueue(&grid, entry, &mut queue[tail..tail + 4]);
                    }
                    jump_head += 1;
                }
            }
            cost += 1;
            if step_head >= next_check {
                budget.spend(step_head + CHUNK - next_check)?;
                next_check = step_head + CHUNK;
            }
        }
    }

    /// Writes a cheapest route of the last search that has at most `jumps` jumps, which must be no
    /// fewer than the solution's. It jumps whenever it can, since each jump makes it shorter.
    pub(super) fn write_route(
        &self,
        padded: Padded,
        solution: RelaxedSolution,
        costs: &[u32],
        mut jumps: u32,
        route: &mut Vec<Move>,
    ) -> Result<(), Stop> {
        let with_offset = |step: Move| (step, padded.offset(step));
        let jump_offsets = Move::JUMPS.map(with_offset);
        let step_offsets = Move::STEPS.map(with_offset);
        let jumps_to_go = &self.jumps[..costs.len()];
        route.clear();
        route.try_reserve(solution.moves() as usize)?;
        let mut cell = padded.start;
        while cell != padded.goal {
            let next = |offsets: &[(Move, usize)], cost: u32, jumps_used: u32| {
                let cost_after = costs[cell].checked_sub(cost)?;
                let jumps_after = jumps.checked_sub(jumps_used)?;
                offsets.iter().copied().find(|&(_, offset)| {
                    let next = cell.wrapping_add(offset);
                    costs[next] == cost_after && jumps_to_go[next] <= jumps_after
                })
            };
            let (step, offset) = next(&jump_offsets, 1 + solution.penalty as u32, 1)
                .or_else(|| next(&step_offsets, 1, 0))
                .ok_or(Stop::Fault)?;
            cell = cell.wrapping_add(offset);
            jumps -= u32::from(step.is_jump());
            route.push(step);
        }
        Ok(())
    }
}

/// Makes four moves from a cell with no branch, because in a maze the processor could not predict
/// one. `GROUP` 0 is the steps, and 1 and 2 are the jumps.
struct FourMoves<const GROUP: usize> {
    /// For each subset of the moves, their offsets, and then zeros.
    offsets: [[Entry; 4]; 16],
}

impl<const GROUP: usize> FourMoves<GROUP> {
    const MOVES: [Move; 4] = {
        let [a, b, c, d, e, f, g, h] = Move::JUMPS;
        [Move::STEPS, [a, b, c, d], [e, f, g, h]][GROUP]
    };

    fn new(padded: Padded) -> Self {
        let mut offsets = [[0; 4]; 16];
        for subset in 1..16usize {
            let first = padded.offset(Self::MOVES[subset.trailing_zeros() as usize]);
            let [a, b, c, _] = offsets[subset & (subset - 1)];
            offsets[subset] = [first as isize as Entry, a, b, c];
        }
        Self { offsets }
    }

    /// Closes the open cells that the moves lead to, writes their entries to the front of `slots`,
    /// and returns their number.
    #[inline(always)]
    fn enqueue(&self, grid: &Grid<u8>, from: Entry, slots: &mut [Entry]) -> usize {
        // Written out, because `array::map` is not always inlined.
        let cell = from as u32 as usize;
        let cells = [
            grid.after(cell, Self::MOVES[0]),
            grid.after(cell, Self::MOVES[1]),
            grid.after(cell, Self::MOVES[2]),
            grid.after(cell, Self::MOVES[3]),
        ];
        let a = usize::from(cells[0].get());
        let b = usize::from(cells[1].get());
        let c = usize::from(cells[2].get());
        let d = usize::from(cells[3].get());
        for is_open in cells {
            is_open.set(0);
        }
        let offsets = self.offsets[(a + 2 * b + 4 * (c + 2 * d)) % 16];
        for (slot, offset) in slots[..4].iter_mut().zip(offsets) {
            *slot = from.wrapping_add(offset);
        }
        a + b + c + d
    }
}

/// The bits of each byte, lowest first.
static BITS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        table[at / 8][at % 8] = ((at / 8) >> (at % 8)) as u8 & 1;
        at += 1;
    }
    table
};
