//! Snakes boards to test programs with.

use super::parse::Layout;
use super::{Board, Move, USUAL_SQUARES};
use crate::base::rng::Rng;
use crate::spec::cells::cuts;
use crate::spec::dialect::Variant;
use crate::spec::generate::{Generate, Property, Size};
use crate::spec::reference::{fewest_moves, fewest_moves_under};
use crate::spec::rules::Rules;
use std::ops::RangeInclusive;

type Jump = (u32, u32);

fn is_matrix(judge: Variant<Layout>) -> bool {
    judge.layout == Layout::Matrix
}

impl Board {
    /// The board with its jumps in the order that its text has, so that equal texts are equal boards.
    fn in_order(judge: Variant<Layout>, squares: u32, mut jumps: Vec<Jump>) -> Option<Self> {
        jumps.sort_by_key(|&(from, to)| if is_matrix(judge) { from } else { (from >= to).into() });
        Self::new(squares, jumps).ok()
    }

    /// The fewest rolls if `landing` said where a roll leaves the player, given where it falls.
    fn fewest_rolls_with(&self, landing: impl Fn(u32) -> Option<u32>) -> Option<u32> {
        fewest_moves_under(self, |square, Move(pips), _| {
            Some(square + u32::from(pips))
                .filter(|&square| square <= self.squares)
                .and_then(&landing)
        })
    }

    pub(super) fn fewest_rolls_avoiding_snakes(&self) -> Option<u32> {
        self.fewest_rolls_with(|square| Some(self.landing(square)).filter(|&to| to >= square))
    }

    fn fewest_rolls_without(&self, jump: Option<&Jump>) -> Option<u32> {
        self.fewest_rolls_with(|square| {
            Some(if jump.is_some_and(|jump| jump.0 == square) {
                square
            } else {
                self.landing(square)
            })
        })
    }

    /// Whether the answer depends on the first or the last jump in the text.
    fn needs_outer_jump(
        &self,
        steps: Option<u32>,
        pick: fn(&[Jump]) -> Option<&Jump>,
        kind: usize,
    ) -> bool {
        self.fewest_rolls_without(pick(&self.ladders_and_snakes()[kind])) != steps
    }
}

/// A ladder or a snake on unused squares. It often starts beside another, which builds barriers.
fn random_jump(
    rng: &mut Rng,
    judge: Variant<Layout>,
    squares: u32,
    others: &[Jump],
    goes_up: bool,
    cluster_percent: usize,
) -> Option<Jump> {
    let last = squares as usize;
    let ends = if judge.layout == Layout::Boj { 2..=last - 1 } else { 1..=last };
    let is_free = |square: u32, is_start: bool| {
        others.iter().all(|&(from, to)| {
            if is_matrix(judge) {
                !is_start || from != square
            } else {
                from != square && to != square
            }
        })
    };
    (0..100).find_map(|_| {
        let from = match others {
            [_, ..] if rng.percent(cluster_percent) => {
                let (from, to) = rng.pick(others);
                rng.pick(&[
                    from.saturating_sub(1),
                    from + 1,
                    from + 1,
                    to + 1,
                    to + 6,
                    to + 3 * u32::from(!is_matrix(judge)),
                ])
            }
            _ => rng.within(2..=last - 1) as u32,
        };
        let near = rng.within(from.saturating_sub(12) as usize..=from as usize + 12);
        let far = rng.within(ends.clone());
        let to = rng.pick(&[near, far, far, far, *ends.start(), *ends.end()]) as u32;
        let is_placed = (2..squares).contains(&from)
            && ends.contains(&(to as usize))
            && is_free(from, true)
            && is_free(to, false);
        (is_placed && from != to && (from < to) == goes_up).then_some((from, to))
    })
}

impl Generate for Board {
    const SMALL_SIDES: RangeInclusive<usize> = 1..=5;
    const PROPERTIES: &[Property<Self>] = &[
        // The best route needs a snake.
        |board, steps| board.fewest_rolls_avoiding_snakes() != steps,
        // A snake, or a ladder, is in the way.
        |board, steps| {
            board.fewest_rolls_with(|square| Some(board.landing(square).max(square)))
                < steps.or(Some(u32::MAX))
        },
        |board, steps| {
            board.ladders_and_snakes()[0]
                .iter()
                .any(|ladder| board.fewest_rolls_without(Some(ladder)) < steps)
        },
        // A jump ends where another starts.
        |board, steps| {
            board.fewest_rolls_with(|square| Some(board.landing(board.landing(square)))) != steps
        },
        |board, steps| board.needs_outer_jump(steps, <[Jump]>::last, 0),
        |board, steps| board.needs_outer_jump(steps, <[Jump]>::last, 1),
        |board, steps| board.needs_outer_jump(steps, <[Jump]>::first, 1),
    ];

    fn size(&self, judge: Variant<Layout>) -> Size {
        let (side, ladders) =
            (self.squares.isqrt() as usize, self.jumps().filter(|(from, to)| from < to).count());
        if is_matrix(judge) { (side, side) } else { (ladders, self.jumps().count() - ladders) }
    }

    fn is_square(judge: Variant<Layout>) -> bool {
        is_matrix(judge)
    }

    fn search_effort(&self) -> usize {
        self.squares as usize
    }

    fn possible_steps(judge: Variant<Layout>, (side, _): Size) -> Option<RangeInclusive<u32>> {
        Some(match judge.layout {
            Layout::Boj => 2..=USUAL_SQUARES - 1,
            Layout::HackerRank => 1..=USUAL_SQUARES - 1,
            Layout::Matrix => 1..=(side * side - 1) as u32,
        })
    }

    fn may_be_unsolvable(judge: Variant<Layout>) -> bool {
        judge.layout != Layout::Boj
    }

    fn check_legal(&self, judge: Variant<Layout>) -> Result<(), String> {
        let is_end = |square: u32| square == self.start() || square == self.squares;
        let mut squares: Vec<u32> = self.jumps().flat_map(|(from, to)| [from, to]).collect();
        squares.sort_unstable();
        let broken = match judge.layout {
            _ if self.jumps().any(|(from, _)| is_end(from)) => {
                "no jump may start on the first or the last square"
            }
            Layout::Matrix => return Ok(()),
            _ if squares.windows(2).any(|pair| pair[0] == pair[1]) => "no square may be used twice",
            Layout::Boj if squares.iter().any(|&square| is_end(square)) => {
                "no jump may end on the first or the last square"
            }
            // It takes six starts in a row to bar the way.
            Layout::Boj if squares.len() >= 12 && fewest_moves(self).is_none() => {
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
        let (cluster_percent, mut jumps) = (rng.pick(&[0, 50, 90]), Vec::new());
        for index in 0..ladders + snakes {
            jumps.extend(random_jump(
                rng,
                judge,
                squares,
                &jumps,
                index >= snakes,
                cluster_percent,
            ));
        }
        Self::in_order(judge, squares, jumps).filter(|board| board.size(judge) == size)
    }

    fn tweak(&self, rng: &mut Rng, judge: Variant<Layout>) -> Option<Self> {
        let mut jumps: Vec<Jump> = self.jumps().collect();
        let at = (!jumps.is_empty()).then(|| rng.below(jumps.len()))?;
        let (from, to) = jumps.remove(at);
        jumps.insert(at, random_jump(rng, judge, self.squares, &jumps, from < to, 50)?);
        Self::in_order(judge, self.squares, jumps)
    }

    fn edge_cases(judge: Variant<Layout>) -> Vec<Option<Self>> {
        let barrier = |heads: RangeInclusive<u32>| {
            heads.map(|head| (head, head - 80)).chain([(2, 3)]).collect()
        };
        // The most jumps of each kind, of which only the last ones count.
        let crowded = |ladders: &[Jump], snake: Jump| {
            let idle_ladders = (0..15 - ladders.len() as u32).map(|at| (10 + 2 * at, 11 + 2 * at));
            let idle_snakes = (0..14).map(|at| (71 + 2 * at, 70 + 2 * at));
            idle_ladders.chain(ladders.iter().copied()).chain(idle_snakes).chain([snake]).collect()
        };
        let boards: [(u32, Vec<Jump>); 13] = [
            (4, vec![]),
            (4, vec![(2, 3), (3, 1)]),
            (9, vec![(2, 9)]),
            (100, vec![(2, 99), (4, 3)]),
            (100, vec![(7, 94), (99, 2)]),
            (100, vec![(8, 93), (99, 98)]),
            (100, vec![(98, 99), (3, 2)]),
            (100, vec![(2, 100), (99, 1)]),
            (100, vec![(2, 60), (51, 98), (61, 50)]),
            (100, barrier(95..=99)),
            (100, barrier(94..=99)),
            (100, crowded(&[(2, 60), (51, 98)], (61, 50))),
            (400, vec![]),
        ];
        boards
            .into_iter()
            .filter(|(squares, _)| is_matrix(judge) || *squares == USUAL_SQUARES)
            .map(|(squares, jumps)| Self::in_order(judge, squares, jumps))
            .collect()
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
