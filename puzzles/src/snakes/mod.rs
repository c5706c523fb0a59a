//! Snakes and ladders, with every roll chosen.

mod draw;
mod generate;
mod matrix;
mod mistakes;
mod pack;
mod parse;
mod solve;
#[cfg(test)]
mod tests;

use crate::base::failure::{Failure, check_size};
use crate::spec::dialect::Dialect;
use crate::spec::puzzle::Puzzle;
use crate::spec::rules::Rules;
use parse::Layout;
use std::collections::HashMap;

const MOST_SQUARES: usize = 1_000_000;
/// The squares of a board, unless its judge says otherwise.
const USUAL_SQUARES: u32 = 100;
/// Boards with up to this many squares and jumps need no allocation.
const SMALL_SQUARES: u32 = 127;
const FEW_JUMPS: usize = 32;

/// A track of squares numbered from 1, with ladders and snakes.
///
/// ```
/// use puzzled_puzzles::{Detail, Limits, Solver, snakes};
///
/// // The best route takes a ladder, the snake, and the other ladder.
/// let board = snakes::Board::new(100, [(2, 60), (51, 98), (61, 50)])?.into();
/// let solution = Solver::new().solve("snakes".parse()?, &board, Detail::Steps, Limits::default())?;
/// assert_eq!(solution.steps, Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    squares: u32,
    jumps: Jumps,
}

/// A board always takes the first form that fits it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Jumps {
    Few(Table),
    /// Each jump as from and to, sorted.
    Many(Box<[(u32, u32)]>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
struct Table {
    /// Where a roll that lands on each square leaves the player.
    landing: [u8; 128],
    /// The squares that jumps start on, in the order given, and then zeros.
    starts: [u8; FEW_JUMPS],
}

impl Table {
    const EMPTY: Self = {
        let mut table = Self { landing: [0; 128], starts: [0; FEW_JUMPS] };
        let mut square = 0;
        while square < 128 {
            table.landing[square] = square as u8;
            square += 1;
        }
        table
    };

    /// Fills an empty table from lists of jumps, whose first two bytes are from and to. Returns false if a
    /// jump leaves the board, ends where it starts, or starts where another does; a [`Builder`] must
    /// then take the board.
    #[inline(always)]
    fn fill<const N: usize, const LISTS: usize>(
        &mut self,
        squares: u8,
        lists: [&[[u8; N]]; LISTS],
    ) -> bool {
        for jumps in lists {
            jumps.iter().for_each(|jump| self.landing[usize::from(jump[0] % 128)] = jump[1]);
        }
        // Any of those faults leaves fewer squares that lead elsewhere, and vectors count them.
        let is_square = |square: u8| square.wrapping_sub(1) < squares;
        let leads_on =
            |(&to, &from): (&u8, &u8)| u8::from((to != from) & is_square(from) & is_square(to));
        let leading: u8 = self.landing.iter().zip(&Self::EMPTY.landing).map(leads_on).sum();
        let (mut count, mut all_starts) = (0, 0);
        for jumps in lists {
            for (start, jump) in self.starts[count.min(FEW_JUMPS)..].iter_mut().zip(jumps) {
                *start = jump[0];
                all_starts |= jump[0];
            }
            count += jumps.len();
        }
        usize::from(leading) == count && count <= FEW_JUMPS && all_starts < 128
    }

    fn jumps(&self) -> impl Iterator<Item = [u8; 2]> + Clone {
        let starts = self.starts.iter().take_while(|&&from| from > 0);
        starts.map(|&from| [from, self.landing[usize::from(from % 128)]])
    }
}

/// A roll of the die.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(u8);

impl Move {
    /// The number rolled, 1 to 6.
    pub fn pips(self) -> u8 {
        self.0
    }
}

impl Board {
    /// A board with these ladders and snakes, each as from and to.
    ///
    /// # Errors
    ///
    /// If the number of squares is not within 1..=1,000,000, a jump leaves the board, or two jumps
    /// start on one square and end on different ones.
    pub fn new(squares: u32, jumps: impl IntoIterator<Item = (u32, u32)>) -> Result<Self, Failure> {
        let mut builder = Builder::new(squares.into())?;
        jumps.into_iter().try_for_each(|(from, to)| builder.push(from.into(), to.into()))?;
        Ok(builder.finish())
    }

    /// The same as [`Self::new`], and much faster, for jumps whose ends each fit a byte.
    ///
    /// # Errors
    ///
    /// If the number of squares is out of range, a jump leaves the board, or two different jumps
    /// start on one square.
    #[inline]
    pub fn from_bytes(squares: u32, jumps: &[[u8; 2]]) -> Result<Self, Failure> {
        let mut table = Table::EMPTY;
        let is_small = (1..=SMALL_SQUARES).contains(&squares) && jumps.len() <= FEW_JUMPS;
        if is_small && table.fill(squares as u8, [jumps]) {
            return Ok(Self { squares, jumps: Jumps::Few(table) });
        }
        Self::new(squares, jumps.iter().map(|&[from, to]| (from.into(), to.into())))
    }

    /// The number of the last square.
    pub fn squares(&self) -> u32 {
        self.squares
    }

    /// Each ladder and snake once, as from and to.
    pub fn jumps(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        let (few, many): (&Table, &[(u32, u32)]) = match &self.jumps {
            Jumps::Few(table) => (table, &[]),
            Jumps::Many(jumps) => (&Table::EMPTY, jumps),
        };
        few.jumps().map(|[from, to]| (from.into(), to.into())).chain(many.iter().copied())
    }

    /// The side of the smallest square grid that holds the track.
    fn side(&self) -> usize {
        (self.squares as usize - 1).isqrt() + 1
    }

    /// The ladders, and then the snakes.
    fn ladders_and_snakes(&self) -> [Vec<(u32, u32)>; 2] {
        let (ladders, snakes) = self.jumps().partition(|(from, to)| from < to);
        [ladders, snakes]
    }

    /// Where a roll that lands on `square` leaves the player.
    fn landing(&self, square: u32) -> u32 {
        match &self.jumps {
            Jumps::Few(table) => table.landing[square as usize].into(),
            Jumps::Many(jumps) => jumps
                .binary_search_by_key(&square, |&(from, _)| from)
                .map_or(square, |at| jumps[at].1),
        }
    }
}

/// Validates jumps one at a time.
struct Builder {
    squares: u32,
    jumps: Vec<(u32, u32)>,
    /// The end of each jump after the first [`FEW_JUMPS`], by its start. A scan finds those faster.
    leads_to: HashMap<u32, u32>,
}

impl Builder {
    fn new(squares: i64) -> Result<Self, Failure> {
        let squares = check_size("the number of squares", squares, 1, MOST_SQUARES)? as u32;
        Ok(Self { squares, ..Self::usual() })
    }

    fn usual() -> Self {
        Self { squares: USUAL_SQUARES, jumps: Vec::new(), leads_to: HashMap::new() }
    }

    #[inline]
    fn check_ends(&self, from: i64, to: i64) -> Result<(u32, u32), Failure> {
        if [from, to].iter().any(|end| !(1..=self.squares.into()).contains(end)) {
            return Err(Failure::invalid(format!(
                "a jump leaves the board's squares, 1 to {}",
                self.squares
            )));
        }
        Ok((from as u32, to as u32))
    }

    fn push(&mut self, from: i64, to: i64) -> Result<(), Failure> {
        let (from, to) = self.check_ends(from, to)?;
        let among_first =
            self.jumps.iter().take(FEW_JUMPS).find(|jump| jump.0 == from).map(|jump| jump.1);
        match among_first.or_else(|| self.leads_to.get(&from).copied()) {
            None => {
                if self.jumps.len() >= FEW_JUMPS {
                    self.leads_to.insert(from, to);
                }
                self.jumps.push((from, to));
            }
            Some(known) if known == to => {}
            Some(known) => {
                let cause = format!(
                    "two jumps start on square {from}: one ends on {known}, the other on {to}"
                );
                return Err(Failure::invalid(cause));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Board {
        if self.squares > SMALL_SQUARES || self.jumps.len() > FEW_JUMPS {
            self.jumps.sort_unstable();
            return Board { squares: self.squares, jumps: Jumps::Many(self.jumps.into()) };
        }
        let mut table = Table::EMPTY;
        for (start, (from, to)) in table.starts.iter_mut().zip(self.jumps) {
            *start = from as u8;
            table.landing[from as usize] = to as u8;
        }
        Board { squares: self.squares, jumps: Jumps::Few(table) }
    }
}

impl Rules for Board {
    /// The player's square.
    type State = u32;
    type Move = Move;

    const MOVES: &[(Move, &str)] = &[
        (Move(1), "1"),
        (Move(2), "2"),
        (Move(3), "3"),
        (Move(4), "4"),
        (Move(5), "5"),
        (Move(6), "6"),
    ];
    const SEPARATOR: &str = " ";

    fn number(step: Move) -> u8 {
        step.0
    }

    fn start(&self) -> u32 {
        1
    }

    fn is_goal(&self, square: u32) -> bool {
        square == self.squares
    }

    fn play(&self, square: u32, Move(pips): Move) -> Result<u32, &'static str> {
        let square = square + u32::from(pips);
        if square > self.squares {
            Err("the roll passes the last square")
        } else {
            Ok(self.landing(square))
        }
    }

    fn cell_count(&self) -> usize {
        self.side().pow(2)
    }

    fn position(&self, square: u32) -> usize {
        square as usize - 1
    }
}

/// Twenty ladders and twenty snakes use four in five of the squares.
const LISTED: Dialect = Dialect { largest_requested: 20, ..Dialect::new("16928", 1..=15) };
const MATRIX: Dialect = Dialect { is_square: true, ..Dialect::new("leetcode-909", 2..=20) };

impl Puzzle for Board {
    const NAME: &str = "snakes";
    const JUDGES: &[(Dialect, Layout)] = &[
        (Dialect { has_unsolvable: false, ..LISTED }.allowing(1, 512), Layout::Boj),
        (Dialect { name: "hackerrank-snakes", cases: Some(10), ..LISTED }, Layout::HackerRank),
        (Dialect { largest_requested: 64, ..MATRIX }, Layout::Matrix),
    ];
}
