//! Snakes and ladders, with every roll chosen.

mod matrix;
mod pack;
mod solve;
mod text;

use crate::Failure;
use crate::failure::check_size;
use crate::judge::Dialect;
use crate::puzzle::{Puzzle, Rules};
use text::Layout;

const MOST_SQUARES: usize = 1_000_000;
/// The squares of a board, unless its judge says otherwise.
const USUAL_SQUARES: u32 = 100;
/// Boards with up to this many squares and jumps need no allocation.
const SMALL_SQUARES: u32 = 127;
const FEW_JUMPS: usize = 32;

/// A track of squares numbered from 1, with ladders and snakes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    squares: u32,
    jumps: Jumps,
}

/// Each jump as from and to. A board always takes the first form that fits it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Jumps {
    /// In the order given, and then zeros.
    Few { count: u8, jumps: [[u8; 2]; FEW_JUMPS] },
    /// Sorted.
    Many(Box<[(u32, u32)]>),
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
    pub fn new(squares: u32, jumps: impl IntoIterator<Item = (u32, u32)>) -> Result<Self, Failure> {
        let mut builder = Builder::new(squares.into())?;
        jumps.into_iter().try_for_each(|(from, to)| builder.push(from.into(), to.into()))?;
        Ok(builder.finish())
    }

    /// The number of the last square.
    pub fn squares(&self) -> u32 {
        self.squares
    }

    /// Each ladder and snake once, as from and to.
    pub fn jumps(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        let (few, many): (&[[u8; 2]], &[(u32, u32)]) = match &self.jumps {
            Jumps::Few { count, jumps } => (&jumps[..usize::from(*count)], &[]),
            Jumps::Many(jumps) => (&[], jumps),
        };
        few.iter().map(|&[from, to]| (from.into(), to.into())).chain(many.iter().copied())
    }

    /// The ladders, and then the snakes.
    fn ladders_and_snakes(&self) -> [Vec<(u32, u32)>; 2] {
        <(_, _)>::into(self.jumps().partition(|(from, to)| from < to))
    }

    /// Where a roll that lands on `square` leaves the player.
    fn landing(&self, square: u32) -> u32 {
        match &self.jumps {
            Jumps::Few { .. } => self.jumps().find(|&(from, _)| from == square).map_or(square, |(_, to)| to),
            Jumps::Many(jumps) => jumps.binary_search_by_key(&square, |&(from, _)| from).map_or(square, |at| jumps[at].1),
        }
    }

    /// A board of few jumps that start on different squares, or `None` if it is anything else.
    #[inline(always)]
    fn small(squares: u32, pairs: impl ExactSizeIterator<Item = [u8; 2]>) -> Option<Self> {
        let (count, mut jumps) = (pairs.len(), [[0; 2]; FEW_JUMPS]);
        let mut is_start = [0u8; 256];
        for (slot, pair) in jumps.iter_mut().zip(pairs) {
            *slot = pair;
            is_start[usize::from(pair[0])] = 1;
        }
        // A jump that starts off the board, or where another does, goes uncounted here.
        let starts: u8 = is_start[1..=SMALL_SQUARES as usize + 1].iter().sum();
        let ends = jumps.as_flattened();
        let nonzero: u8 = ends.iter().map(|&end| u8::from(end > 0)).sum();
        let is_valid = (1..=SMALL_SQUARES).contains(&squares)
            && usize::from(starts) == count
            && usize::from(nonzero) == 2 * count
            && u32::from(ends.iter().copied().fold(0, u8::max)) <= squares;
        is_valid.then_some(Self { squares, jumps: Jumps::Few { count: count as u8, jumps } })
    }
}

/// Validates jumps one at a time.
struct Builder {
    squares: u32,
    jumps: Vec<(u32, u32)>,
    /// Where each square leads, or 0. It grows only as far as the jumps do.
    leads_to: Vec<u32>,
}

impl Builder {
    fn new(squares: i64) -> Result<Self, Failure> {
        let squares = check_size("the number of squares", squares, 1, MOST_SQUARES)? as u32;
        Ok(Self { squares, jumps: Vec::new(), leads_to: Vec::new() })
    }

    fn push(&mut self, from: i64, to: i64) -> Result<(), Failure> {
        if [from, to].iter().any(|end| !(1..=self.squares.into()).contains(end)) {
            return Err(Failure::invalid(format!("a jump leaves the board's squares, 1 to {}", self.squares)));
        }
        if self.leads_to.len() <= from as usize {
            self.leads_to.resize((from as usize + 1).max(128), 0);
        }
        match std::mem::replace(&mut self.leads_to[from as usize], to as u32) {
            0 => self.jumps.push((from as u32, to as u32)),
            known if i64::from(known) == to => {}
            known => {
                let cause = format!("two jumps start on square {from}: one ends on {known}, the other on {to}");
                return Err(Failure::invalid(cause));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Board {
        let pairs = self.jumps.iter().map(|&(from, to)| [from as u8, to as u8]);
        Board::small(self.squares, pairs).unwrap_or_else(|| {
            self.jumps.sort_unstable();
            Board { squares: self.squares, jumps: Jumps::Many(self.jumps.into()) }
        })
    }
}

impl Rules for Board {
    /// The player's square.
    type State = u32;
    type Move = Move;

    const MOVES: &[(Move, &str)] =
        &[(Move(1), "1"), (Move(2), "2"), (Move(3), "3"), (Move(4), "4"), (Move(5), "5"), (Move(6), "6")];
    const SEPARATOR: &str = " ";

    fn start(&self) -> u32 {
        1
    }

    fn is_goal(&self, square: u32) -> bool {
        square == self.squares
    }

    fn play(&self, square: u32, Move(pips): Move) -> Result<u32, &'static str> {
        let square = square + u32::from(pips);
        if square > self.squares { Err("the roll passes the last square") } else { Ok(self.landing(square)) }
    }
}

impl Puzzle for Board {
    const NAME: &str = "snakes";
    const JUDGES: &[(Dialect, Layout)] = &[
        (Dialect { seconds: Some(1), ..Dialect::new("16928", 1..=15) }, Layout::Boj),
        (Dialect { cases: Some(10), ..Dialect::new("hackerrank-snakes", 1..=15) }, Layout::HackerRank),
        (Dialect::new("leetcode-909", 2..=20), Layout::Matrix),
    ];
}
