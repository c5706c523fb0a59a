//! The mistakes that jelly programs make.

use super::generate::blocked_goal;
use super::parse::Layout;
use super::{Board, Move};
use crate::base::rng::Rng;
use crate::spec::cells::Cells;
use crate::spec::dialect::Variant;
use crate::spec::generate::Property;
use crate::spec::mistakes::{Catalogue, CostMistake, Mistakes, Work, queue_entries};
use crate::spec::positions::search;
use crate::spec::rules::Rules;

impl Board {
    /// Whether a cell other than the goal can be reached whose number passes `test`.
    fn reaches(&self, test: impl Fn(u32) -> bool) -> bool {
        let is_sought = |at: (usize, usize)| !self.is_goal(at) && test(self.jump(at.0, at.1));
        search(self, is_sought, |at, queue| queue.push_successors(at)).is_some()
    }
}

/// A board of ones, with `longer_percent` of longer jumps, on which no route wins.
fn countless_losing_routes(
    rng: &mut Rng,
    judge: Variant<Layout>,
    longer_percent: usize,
) -> Option<Board> {
    let side = rng.within(28..=40).min(judge.largest_size().0);
    let mut jump = |_, _| if rng.percent(longer_percent) { rng.within(2..=9) as i64 } else { 1 };
    blocked_goal(Cells::from_fn((side, side), &mut jump))
}

impl Mistakes for Board {
    const FEATURES: &[(&str, Property<Self>)] = &[
        ("a cell that holds 0 can be reached", |board, _| board.reaches(|jump| jump == 0)),
        ("the start holds 0", |board, _| board.jump(0, 0) == 0),
        ("a number of two digits can be reached", |board, _| board.reaches(|jump| jump > 9)),
        ("a number too large for the board can be reached", |board, _| {
            board.reaches(|jump| jump as usize >= board.len())
        }),
    ];

    fn move_name(step: Move) -> String {
        format!("a jump {}", if step == Move::Right { "right" } else { "down" })
    }

    /// Every route needs both moves, so a program that lacks one is `always-unsolvable`.
    fn list_rule_mistakes(_: Variant<Layout>, known: &mut Catalogue<Self>) {
        known.always_unsolvable(2);
    }

    fn cost_mistakes(judge: Variant<Layout>) -> Vec<CostMistake<Self>> {
        let no_memo = CostMistake {
            name: "no-memo",
            marks_some_states: false,
            summary: "does not remember the cells that lead nowhere, and so follows every route",
            work: |board: &Self, steps| {
                let routes = queue_entries(board, None, |_, _, _| true);
                Work { least: if steps.is_some() { 0 } else { routes }, most: routes }
            },
            costly_board: |rng, judge| {
                let longer_percent = rng.pick(&[5, 10, 20]);
                countless_losing_routes(rng, judge, longer_percent)
            },
        };
        let loops_on_zero = CostMistake {
            name: "loops-on-zero",
            marks_some_states: false,
            summary: "jumps on the spot for ever when it reaches a 0",
            work: |board: &Self, steps| {
                let most = if board.reaches(|jump| jump == 0) { Work::ENDLESS } else { 0 };
                Work { least: if steps.is_some() { 0 } else { most }, most }
            },
            costly_board: |rng, judge| {
                let side = rng.within(2..=4).min(judge.largest_size().0);
                blocked_goal(Cells::from_fn((side, side), |_, _| rng.within(0..=2) as i64))
            },
        };
        let on_dequeue =
            CostMistake::marks_on_dequeue(|rng, judge| countless_losing_routes(rng, judge, 0));
        let has_zeros = judge.layout.least == 0;
        [no_memo, on_dequeue].into_iter().chain(has_zeros.then_some(loops_on_zero)).collect()
    }
}
