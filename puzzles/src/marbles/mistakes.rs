//! The mistakes that marbles programs make.

use super::{Board, Cell, Move, ahead};
use crate::spec::dialect::Variant;
use crate::spec::generate::{Generate, Property};
use crate::spec::mistakes::{Catalogue, CostMistake, Mistakes, Prediction};
use crate::spec::positions::{fewest_moves, fewest_moves_if, search};
use crate::spec::rules::Rules;

const RED: usize = 0;
const BLUE: usize = 1;

impl Board {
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
        let is_floor = |which, cell| self.is_floor(cell) && !is_wall(which, cell);
        fewest_moves_if(self, |marbles, step| {
            Some(self.tilt_over(is_floor, marbles, step)).filter(|&[_, blue]| blue != self.hole)
        })
    }

    /// The fewest tilts after which blue can have dropped.
    fn fewest_tilts_to_lose(&self) -> Option<u32> {
        let is_lost = |[_, blue]: [Cell; 2]| blue == self.hole;
        search(self, is_lost, |marbles, queue| {
            for &(step, _) in Self::MOVES.iter().filter(|_| !self.is_goal(marbles)) {
                queue.push(self.tilt(marbles, step));
            }
        })
    }

    /// The search ends at the first drop that it notices. One that is tested when its state leaves
    /// the queue is noticed a tilt later than one that is tested on entering, so each has a delay.
    fn outcome_if_blue_ends_search(&self, delays: [u32; 2], wins_ties: bool) -> Prediction {
        let is_first = |&win: &u32| {
            let loss = self.fewest_tilts_to_lose();
            loss.is_none_or(|loss| win + delays[RED] < loss + delays[BLUE] + u32::from(wins_ties))
        };
        Prediction::Finds(fewest_moves(self).filter(is_first))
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

    fn list_rule_mistakes(judge: Variant<()>, known: &mut Catalogue<Self>) {
        known.always_unsolvable(0);

        let summary = "counts a win when red drops, though blue drops in the same tilt";
        known.mistake("red-then-blue-wins", summary);
        known.form("if red is first", 2, Self::fewest_tilts_if_blue_may_follow);
        known.form("in either order", 0, Self::fewest_tilts_if_both_may_drop);

        let summary = "gives up altogether when blue drops, but that ends only one line of play";
        known.mistake("blue-ends-search", summary);
        for (form, turns, delays) in [
            ("testing both marbles together", 1, [0, 0]),
            ("testing blue first", 0, [1, 0]),
            ("testing red first", 1, [0, 1]),
        ] {
            known.form_with_ties(form, turns, 2, move |board, choice| {
                board.outcome_if_blue_ends_search(delays, choice == 0)
            });
        }

        let summary = "stops both marbles at the edge of the hole where both would drop";
        known.mistake("stops-at-hole", summary);
        known.form("in either order", 2, |board| board.fewest_tilts_if_both_stop_at_hole(true));
        known.form("if red is first", 0, |board| board.fewest_tilts_if_both_stop_at_hole(false));

        known.mistake("shared-cell", "lets both marbles stop on one cell");
        known.form("", 2, Self::fewest_tilts_without_collisions);

        let summary = "lets the cells where the marbles started go on blocking them";
        known.mistake("starts-are-walls", summary);
        known.form("each blocks both", 1, |board| {
            board.fewest_tilts_with_walls(|_, cell| board.start().contains(&cell))
        });
        known.form("each blocks the other marble", 0, |board| {
            board.fewest_tilts_with_walls(|which, cell| cell == board.start()[1 - which])
        });

        known.mistake("wrong-cap", "has the wrong cap on tilts");
        for cap in (9..=11).filter(|&cap| judge.dialect.cap != Some(cap)) {
            known.form(&format!("at most {cap}"), 0, fewest_moves).cap = Some(cap);
        }
        known.missing_moves(&[1; 4]);
    }

    fn cost_mistakes(_: Variant<()>) -> Vec<CostMistake<Self>> {
        vec![CostMistake::marks_on_dequeue(|rng, judge| {
            Self::random(rng, judge, judge.largest_size())
        })]
    }
}
