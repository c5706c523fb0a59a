//! The mistakes that marbles programs make.

use super::{Board, Cell, Move};
use crate::spec::dialect::Variant;
use crate::spec::generate::{Generate, Property};
use crate::spec::mistakes::{CostMistake, Mistakes, Prediction, RuleMistake};
use crate::spec::positions::{Positions, fewest_moves_if, fewest_moves_using, search};
use crate::spec::rules::Rules;
use std::cmp::Ordering;

const RED: usize = 0;
const BLUE: usize = 1;

impl Positions for Board {
    fn position_count(&self) -> usize {
        self.inner_cells().pow(2)
    }

    fn position(&self, [red, blue]: [Cell; 2]) -> usize {
        let number = |(row, column): Cell| {
            usize::from(row - 1) * usize::from(self.columns - 2) + usize::from(column - 1)
        };
        number(red) * self.inner_cells() + number(blue)
    }
}

/// The cell that is `count` cells on in the direction of a tilt.
fn ahead((row, column): Cell, step: Move, count: i8) -> Cell {
    match step {
        Move::Left => (row, column.wrapping_add_signed(-count)),
        Move::Right => (row, column.wrapping_add_signed(count)),
        Move::Up => (row.wrapping_add_signed(-count), column),
        Move::Down => (row.wrapping_add_signed(count), column),
    }
}

impl Board {
    fn inner_cells(&self) -> usize {
        usize::from(self.rows - 2) * usize::from(self.columns - 2)
    }

    fn fewest_tilts(&self) -> Option<u32> {
        fewest_moves_using(self, |_| true)
    }

    /// Which marble is nearer to the hole, and so drops first if both do.
    fn nearer_to_hole(&self, marbles: [Cell; 2]) -> usize {
        let distance =
            |(row, column): Cell| row.abs_diff(self.hole.0) + column.abs_diff(self.hole.1);
        if distance(marbles[RED]) < distance(marbles[BLUE]) { RED } else { BLUE }
    }

    /// The fewest tilts if `outcome` said where the marbles are after a tilt that drops both.
    fn fewest_tilts_if_both_drop(
        &self,
        outcome: impl Fn([Cell; 2], Move) -> Option<[Cell; 2]>,
    ) -> Option<u32> {
        fewest_moves_if(self, |marbles, step| match self.tilt(marbles, step) {
            [red, blue] if blue != self.hole => Some([red, blue]),
            [red, _] if red == self.hole => outcome(marbles, step),
            _ => None,
        })
    }

    /// The fewest tilts if red's drop won even with blue's.
    pub(super) fn fewest_tilts_if_both_may_drop(&self) -> Option<u32> {
        self.fewest_tilts_if_both_drop(|_, _| Some([self.hole; 2]))
    }

    fn fewest_tilts_if_blue_may_follow(&self) -> Option<u32> {
        self.fewest_tilts_if_both_drop(|marbles, _| {
            (self.nearer_to_hole(marbles) == RED).then_some([self.hole; 2])
        })
    }

    /// If blue is first, they stop too only with `in_either_order`.
    fn fewest_tilts_if_both_stop_at_hole(&self, in_either_order: bool) -> Option<u32> {
        self.fewest_tilts_if_both_drop(|marbles, step| {
            let mut stopped = [ahead(self.hole, step, -2); 2];
            stopped[self.nearer_to_hole(marbles)] = ahead(self.hole, step, -1);
            (in_either_order || self.nearer_to_hole(marbles) == RED).then_some(stopped)
        })
    }

    /// The fewest tilts if the marbles passed through each other.
    pub(super) fn fewest_tilts_without_collisions(&self) -> Option<u32> {
        fewest_moves_if(self, |marbles: [Cell; 2], step| {
            Some(marbles.map(|marble| self.tilt([marble, self.hole], step)[0]))
                .filter(|&[_, blue]| blue != self.hole)
        })
    }

    /// The fewest tilts if each marble were also stopped by the cells that `is_wall` names for it.
    fn fewest_tilts_with_walls(&self, is_wall: impl Fn(usize, Cell) -> bool) -> Option<u32> {
        fewest_moves_if(self, |mut marbles: [Cell; 2], step| {
            for which in [RED, BLUE, RED] {
                while let next = ahead(marbles[which], step, 1)
                    && marbles[which] != self.hole
                    && self.is_floor(next)
                    && !is_wall(which, next)
                    && (next != marbles[1 - which] || next == self.hole)
                {
                    marbles[which] = next;
                }
            }
            Some(marbles).filter(|&[_, blue]| blue != self.hole)
        })
    }

    /// The fewest tilts after which blue can have dropped.
    fn fewest_tilts_to_lose(&self) -> Option<u32> {
        search(
            self,
            |[_, blue]| blue == self.hole,
            |marbles, queue| {
                if !self.is_goal(marbles) {
                    Self::MOVES
                        .iter()
                        .for_each(|&(step, _)| _ = queue.push(self.tilt(marbles, step)));
                }
            },
        )
    }

    /// The search ends at the first drop that it notices. One that is tested when its state leaves
    /// the queue is noticed a tilt later than one that is tested on entering, so each has a delay.
    fn outcome_if_blue_ends_search(&self, delays: [u32; 2], wins_ties: bool) -> Prediction {
        let is_first = |&win: &u32| {
            self.fewest_tilts_to_lose().is_none_or(|loss| {
                match (win + delays[RED]).cmp(&(loss + delays[BLUE])) {
                    Ordering::Less => true,
                    Ordering::Equal => wins_ties,
                    Ordering::Greater => false,
                }
            })
        };
        Prediction::Finds(self.fewest_tilts().filter(is_first))
    }
}

impl Mistakes for Board {
    const FEATURES: &[(&str, Property<Self>)] = &[
        ("the answer depends on one marble stopping the other", |board, steps| {
            board.fewest_tilts_without_collisions() != steps
        }),
        ("a tilt that drops both marbles comes before any win", |board, steps| {
            board.fewest_tilts_if_both_may_drop() != steps
        }),
        ("blue can drop before red can", |board, steps| {
            board.fewest_tilts_to_lose().is_some_and(|loss| steps.is_none_or(|win| loss <= win))
        }),
        ("the marbles start in one row or column", |board, _| {
            board.red.0 == board.blue.0 || board.red.1 == board.blue.1
        }),
        ("N is more than M", |board, _| board.rows > board.columns),
        ("M is more than N", |board, _| board.columns > board.rows),
        ("N and M differ", |board, _| board.rows != board.columns),
    ];

    fn move_name(step: Move) -> String {
        format!("a tilt {step:?}").to_lowercase()
    }

    fn rule_mistakes(judge: Variant<()>) -> Vec<RuleMistake<Self>> {
        const FOLLOWS: &str = "counts a win when red drops, though blue drops in the same tilt";
        const STOPS: &str = "stops both marbles at the edge of the hole where both would drop";
        const STARTS: &str = "lets the cells where the marbles started go on blocking them";
        let blue_ends_search = |form: &str, delays: [u32; 2]| {
            RuleMistake::with_tie_breaks(
                "blue-ends-search",
                "gives up altogether when blue drops, but that ends only one line of play",
                2,
                move |board: &Self, choice| board.outcome_if_blue_ends_search(delays, choice == 0),
            )
            .form(form)
        };
        let stops_at_hole = |form: &str, in_either_order: bool| {
            let solve =
                move |board: &Self| board.fewest_tilts_if_both_stop_at_hole(in_either_order);
            RuleMistake::new("stops-at-hole", STOPS, solve).form(form)
        };
        let mut mistakes = vec![
            RuleMistake::always_unsolvable(),
            RuleMistake::new("red-then-blue-wins", FOLLOWS, Self::fewest_tilts_if_blue_may_follow)
                .form("if red is first")
                .turns(2),
            RuleMistake::new("red-then-blue-wins", FOLLOWS, Self::fewest_tilts_if_both_may_drop)
                .form("in either order"),
            blue_ends_search("testing both marbles together", [0, 0]).turns(1),
            blue_ends_search("testing blue first", [1, 0]),
            blue_ends_search("testing red first", [0, 1]).turns(1),
            stops_at_hole("in either order", true).turns(2),
            stops_at_hole("if red is first", false),
            RuleMistake::new(
                "shared-cell",
                "lets both marbles stop on one cell",
                Self::fewest_tilts_without_collisions,
            )
            .turns(2),
            RuleMistake::new("starts-are-walls", STARTS, |board: &Self| {
                board.fewest_tilts_with_walls(|_, cell| board.start().contains(&cell))
            })
            .form("each blocks both")
            .turns(1),
            RuleMistake::new("starts-are-walls", STARTS, |board: &Self| {
                board.fewest_tilts_with_walls(|which, cell| cell == board.start()[1 - which])
            })
            .form("each blocks the other marble"),
        ];
        let wrong_caps = (9..=11).filter(|&cap| judge.dialect.cap != Some(cap)).map(|cap| {
            RuleMistake::new("wrong-cap", "has the wrong cap on tilts", Self::fewest_tilts)
                .form(format!("at most {cap}"))
                .cap(cap)
        });
        mistakes.extend(wrong_caps.chain(RuleMistake::missing_moves(|_| 1)));
        mistakes
    }

    fn cost_mistakes(_: Variant<()>) -> Vec<CostMistake<Self>> {
        vec![CostMistake::marks_on_dequeue(|rng, judge| {
            Self::random(rng, judge, judge.largest_size())
        })]
    }
}
