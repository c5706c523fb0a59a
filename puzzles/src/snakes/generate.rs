//! Snakes boards to test programs with.

use super::matrix::square_at;
use super::parse::Layout;
use super::{Board, USUAL_SQUARES};
use crate::base::rng::Rng;
use crate::spec::cells::{Cells, cuts};
use crate::spec::dialect::Variant;
use crate::spec::generate::{Generate, Property, Size};
use crate::spec::positions::fewest_moves;
use smallvec::{SmallVec, smallvec};
use std::ops::RangeInclusive;

/// From and to.
pub(super) type Jump = (u32, u32);

pub(super) fn is_ladder((from, to): Jump) -> bool {
    from < to
}

pub(super) fn is_snake((from, to): Jump) -> bool {
    from > to
}

/// The answer depends on a jump that a slip in reading the input would lose: the last ladder, the
/// last snake, or the first snake.
pub(super) const NEEDS_JUMP: [Property<Board>; 3] = [
    |board, steps| board.depends_on(steps, board.jumps().filter(|&jump| is_ladder(jump)).last()),
    |board, steps| board.depends_on(steps, board.jumps().filter(|&jump| is_snake(jump)).last()),
    |board, steps| board.depends_on(steps, board.jumps().find(|&jump| is_snake(jump))),
];

fn is_matrix(judge: Variant<Layout>) -> bool {
    judge.layout == Layout::Matrix
}

/// Snakes on these squares, and a ladder that does not help.
fn barrier(heads: RangeInclusive<u32>) -> Vec<Jump> {
    heads.map(|head| (head, head - 80)).chain([(2, 3)]).collect()
}

impl Board {
    /// The board with its jumps in the order that its text has, so that equal texts are equal
    /// boards.
    pub(super) fn in_order(
        judge: Variant<Layout>,
        squares: u32,
        mut jumps: Vec<Jump>,
    ) -> Option<Self> {
        jumps.sort_by_key(|&(from, to)| if is_matrix(judge) { from } else { (from >= to).into() });
        Self::new(squares, jumps).ok()
    }
}

/// Places ladders and snakes at random on the squares that the judge leaves free.
struct Placer {
    judge: Variant<Layout>,
    squares: u32,
    jumps: Vec<Jump>,
    /// For each square, whether a jump may no longer start there.
    is_taken: SmallVec<[bool; 128]>,
}

impl Placer {
    fn new(judge: Variant<Layout>, squares: u32, jumps: impl Iterator<Item = Jump>) -> Self {
        let is_taken = smallvec![false; squares as usize + 1];
        let mut placer = Self { judge, squares, jumps: Vec::with_capacity(32), is_taken };
        jumps.for_each(|jump| placer.insert(placer.jumps.len(), jump));
        placer
    }

    fn insert(&mut self, at: usize, (from, to): Jump) {
        self.jumps.insert(at, (from, to));
        self.is_taken[from as usize] = true;
        self.is_taken[to as usize] |= !is_matrix(self.judge);
    }

    /// A new ladder or snake. It often starts beside another, which builds barriers, or where a run
    /// of sixes falls.
    fn random_jump(&self, rng: &mut Rng, goes_up: bool, cluster_percent: usize) -> Option<Jump> {
        let last = self.squares as usize;
        let (lowest, highest) =
            if self.judge.layout == Layout::Boj { (2, last - 1) } else { (1, last) };
        (0..100).find_map(|_| {
            let from = if !self.jumps.is_empty() && rng.percent(cluster_percent) {
                let (from, to) = rng.pick(&self.jumps);
                // A matrix may have a jump where another ends.
                let one_roll_on = to + rng.within(2..=5) as u32;
                let at_end = if is_matrix(self.judge) { to } else { one_roll_on };
                rng.pick(&[from - 1, from + 1, from + 1, to + 1, to + 6, one_roll_on, at_end])
                    as usize
            } else if rng.percent(15) {
                7 + 6 * rng.below(3)
            } else {
                // Ladders tend to start low and snakes high, where they have room to matter.
                let [one, other] = [(); 2].map(|()| rng.within(2..=last - 1));
                if goes_up { one.min(other) } else { one.max(other) }
            };
            if !(2..last).contains(&from) || self.is_taken[from] {
                return None;
            }
            let room = if goes_up { highest - from } else { from - lowest };
            let length = match rng.below(8) {
                0 => room,
                // A snake that ends just before a ladder may be worth taking.
                1 | 2 if !goes_up && !self.jumps.is_empty() => {
                    let start = rng.pick(&self.jumps).0 as usize;
                    let length = (from + rng.within(1..=6)).checked_sub(start);
                    length.filter(|length| (1..=room).contains(length))?
                }
                3 | 4 => rng.within(1..=room.min(12)),
                _ => rng.within(1..=room),
            };
            let to = if goes_up { from + length } else { from - length };
            let is_placed = room > 0 && (is_matrix(self.judge) || !self.is_taken[to]);
            is_placed.then_some((from as u32, to as u32))
        })
    }

    fn finish(self) -> Option<Board> {
        Board::in_order(self.judge, self.squares, self.jumps)
    }
}

impl Generate for Board {
    const SMALL_SIDES: RangeInclusive<usize> = 1..=5;
    const PROPERTIES: &[Property<Self>] = &NEEDS_JUMP;
    const QUICK_EFFORT: usize = 300_000;

    fn size(&self, judge: Variant<Layout>) -> Size {
        if is_matrix(judge) {
            return (self.squares.isqrt() as usize, self.squares.isqrt() as usize);
        }
        self.jumps().fold((0, 0), |(ladders, snakes), (from, to)| {
            (ladders + usize::from(from < to), snakes + usize::from(from >= to))
        })
    }

    /// The squares as LeetCode lays them out, each with where its jump leads, or 0.
    fn grid(&self) -> Cells<u32> {
        let side = self.squares.isqrt() as usize;
        Cells::from_fn((side, side), |row, column| {
            let square = square_at(side, row, column) as u32;
            Some(self.landing(square)).filter(|&to| to != square).unwrap_or(0)
        })
    }

    fn prompt(&self) -> String {
        let [ladders, snakes] = self.ladders_and_snakes().map(|jumps| {
            let listed: Vec<_> = jumps.iter().map(|(from, to)| format!("{from} to {to}")).collect();
            if listed.is_empty() { "none".into() } else { listed.join(", ") }
        });
        format!(include_str!("prompt.txt"), self.squares, ladders = ladders, snakes = snakes)
    }

    fn possible_steps(judge: Variant<Layout>, (side, _): Size) -> Option<RangeInclusive<u32>> {
        Some(match judge.layout {
            Layout::Boj => 2..=USUAL_SQUARES - 1,
            Layout::HackerRank => 1..=USUAL_SQUARES - 1,
            // A route visits no square twice, and only one of the six before the last.
            Layout::Matrix => 1..=(side * side).saturating_sub(6).max(1) as u32,
        })
    }

    fn check_legal(&self, judge: Variant<Layout>) -> Result<(), String> {
        const NO_START_ON_END: &str = "no jump may start on the first or the last square";
        if is_matrix(judge) {
            let starts_on_end = self.jumps().any(|(from, _)| from == 1 || from == self.squares);
            return if starts_on_end { Err(NO_START_ON_END.into()) } else { Ok(()) };
        }
        // A start counts 1 and an end 2, and no square has two starts.
        let mut uses = [0_u8; 128 + 6];
        self.jumps().for_each(|(from, to)| {
            uses[from as usize % 128] |= 1;
            uses[to as usize % 128] = uses[to as usize % 128].saturating_add(2);
        });
        let ends = uses[1] | uses[self.squares as usize % 128];
        // It takes six starts in a row to bar the way.
        let is_barrier = |(from, _): Jump| uses[from as usize % 128..][..6] == [1; 6];
        let broken = match judge.layout {
            _ if ends & 1 == 1 => NO_START_ON_END,
            _ if uses.iter().fold(0, |most, &count| count.max(most)) > 2 => {
                "no square may be used twice"
            }
            Layout::Boj if ends > 0 => "no jump may end on the first or the last square",
            Layout::Boj if self.jumps().any(is_barrier) && fewest_moves(self).is_none() => {
                "the last square must be reachable"
            }
            _ => return Ok(()),
        };
        Err(broken.into())
    }

    fn random(rng: &mut Rng, judge: Variant<Layout>, size: Size) -> Option<Self> {
        let squares = if is_matrix(judge) { (size.0 * size.0) as u32 } else { USUAL_SQUARES };
        let most = rng.pick(&[size.0 / 2, size.0, size.0 * size.0 / 3]);
        let (ladders, snakes) =
            if is_matrix(judge) { (rng.within(0..=most), rng.within(0..=most)) } else { size };
        let cluster_percent = rng.pick(&[0, 50, 90]);
        let mut placer = Placer::new(judge, squares, std::iter::empty());
        for index in 0..ladders + snakes {
            if let Some(jump) = placer.random_jump(rng, index < ladders, cluster_percent) {
                placer.insert(placer.jumps.len(), jump);
            }
        }
        placer.finish().filter(|board| board.size(judge) == size)
    }

    fn tweak(&self, rng: &mut Rng, judge: Variant<Layout>) -> Option<Self> {
        let at = rng.below(self.jumps().count());
        let old = self.jumps().nth(at)?;
        let mut placer = Placer::new(judge, self.squares, self.jumps().filter(|&jump| jump != old));
        placer.insert(at, placer.random_jump(rng, is_ladder(old), 50)?);
        placer.finish()
    }

    fn grown(&self, rng: &mut Rng, judge: Variant<Layout>) -> Option<Self> {
        let mut placer = Placer::new(judge, self.squares, self.jumps());
        let goes_up = rng.percent(25);
        placer.insert(placer.jumps.len(), placer.random_jump(rng, goes_up, 70)?);
        placer.finish()
    }

    /// Only a matrix may have enough snakes to hold the player back at will. Each roll is given the
    /// furthest square that it may reach, and every square beyond that gets a snake.
    fn with_steps(
        rng: &mut Rng,
        judge: Variant<Layout>,
        (side, _): Size,
        steps: u32,
    ) -> Option<Self> {
        if !is_matrix(judge) {
            return None;
        }
        let squares = side * side;
        // The square from which the last roll is made.
        let last_stop = squares.checked_sub(6)?;
        let (mut furthest, mut rolled) = (1, 1);
        let mut jumps = Vec::new();
        for rolls_after in (0..steps as usize - 1).rev() {
            let left = last_stop.checked_sub(furthest).filter(|&left| left > rolls_after)?;
            let mean = left.div_ceil(rolls_after + 1);
            let least = left.saturating_sub(6 * rolls_after).max(1);
            let next = furthest + rng.within(least..=(left - rolls_after).min(2 * mean - 1).min(6));
            let newest = furthest + 6;
            if next != newest {
                jumps.push((newest, next));
            }
            for square in rolled.max(next) + 1..newest {
                jumps.push((square, rng.within(next.saturating_sub(8).max(1)..=next)));
            }
            (furthest, rolled) = (next, newest);
        }
        let jumps = jumps.into_iter().map(|(from, to)| (from as u32, to as u32)).collect();
        Self::in_order(judge, squares as u32, jumps)
    }

    fn longest(rng: &mut Rng, judge: Variant<Layout>) -> Vec<Option<Self>> {
        let size = judge.largest_size();
        let most = Self::possible_steps(judge, size).map_or(1, |steps| *steps.end());
        let any = rng.within(most as usize / 4..=most as usize) as u32;
        [most, any].map(|steps| Self::with_steps(rng, judge, size, steps)).into()
    }

    fn edge_cases(judge: Variant<Layout>) -> Vec<Option<Self>> {
        let boards: [(u32, Vec<Jump>); 9] = [
            (4, vec![]),
            (4, vec![(2, 3), (3, 1)]),
            (9, vec![(2, 9)]),
            (100, vec![(7, 94), (99, 2)]),
            (100, vec![(8, 93), (99, 98)]),
            (100, vec![(98, 99), (3, 2)]),
            (100, vec![(2, 60), (51, 98), (61, 50)]),
            (100, barrier(95..=99)),
            (100, barrier(94..=99)),
        ];
        let fitting = boards.into_iter().filter(|it| is_matrix(judge) || it.0 == USUAL_SQUARES);
        fitting.map(|(squares, jumps)| Self::in_order(judge, squares, jumps)).collect()
    }

    fn at_limits(judge: Variant<Layout>) -> Vec<Option<Self>> {
        let last =
            if is_matrix(judge) { judge.largest_size().0.pow(2) as u32 } else { USUAL_SQUARES };
        // The most jumps of each kind, of which only the last ones count.
        let idle_ladders = (0..13).map(|at| (10 + 2 * at, 11 + 2 * at));
        let idle_snakes = (0..14).map(|at| (71 + 2 * at, 70 + 2 * at));
        let crowded =
            idle_ladders.chain([(2, 60), (51, last - 1)]).chain(idle_snakes).chain([(61, 50)]);
        [
            crowded.collect(),
            vec![(2, last - 1), (4, 3)],
            vec![(2, last), (last - 1, 1)],
            barrier(last - 6..=last - 1),
            vec![],
        ]
        .map(|jumps| Self::in_order(judge, last, jumps))
        .into()
    }

    fn simpler(&self, judge: Variant<Layout>) -> Vec<Option<Self>> {
        let jumps: Vec<Jump> = self.jumps().collect();
        let mut boards = Vec::new();
        if is_matrix(judge) {
            // The squares that go are the last ones, or the first.
            let squares = (self.squares.isqrt() - 1).pow(2);
            for shift in [0, self.squares - squares] {
                let moved = |square: u32| {
                    square.checked_sub(shift).filter(|square| (1..=squares).contains(square))
                };
                let kept =
                    jumps.iter().filter_map(|&(from, to)| moved(from).zip(moved(to))).collect();
                boards.push(Self::in_order(judge, squares, kept));
            }
        }
        boards.extend(cuts(jumps.len()).into_iter().map(|cut| {
            Self::in_order(judge, self.squares, [&jumps[..cut.start], &jumps[cut.end..]].concat())
        }));
        boards
    }
}
