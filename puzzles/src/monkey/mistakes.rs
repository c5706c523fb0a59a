//! The mistakes that monkey programs make.

use super::generate::noise;
use super::{Board, Move};
use crate::base::rng::Rng;
use crate::spec::dialect::Variant;
use crate::spec::generate::{Property, Size};
use crate::spec::mistakes::{CostMistake, Mistakes, Prediction, RuleMistake};
use crate::spec::positions::{Positions, fewest_moves_if, fewest_moves_using, search};
use crate::spec::route::notation;
use crate::spec::rules::Rules;

/// How many orders of the moves stand for all of them, where the order matters.
const MOVE_ORDERS: usize = 96;

impl Positions for Board {
    fn position_count(&self) -> usize {
        self.free.rows() * self.free.columns()
    }

    fn position(&self, (row, column, _): Self::State) -> usize {
        row * self.free.columns() + column
    }

    fn resource_used((_, _, jumps): Self::State) -> u32 {
        jumps
    }
}

impl Board {
    fn fewest_moves(&self) -> Option<u32> {
        fewest_moves_using(self, |_| true)
    }

    /// The fewest moves if a cell could be entered only at the earliest time that it is reached.
    pub(super) fn fewest_moves_if_visited_ignores_jumps(&self) -> Option<u32> {
        let mut earliest = vec![u32::MAX; self.position_count()];
        search(
            self,
            |state| self.is_goal(state),
            |state, queue| {
                for &(step, _) in Self::MOVES {
                    if let Ok(next) = self.play(state, step)
                        && queue.moves <= earliest[self.position(next)]
                    {
                        earliest[self.position(next)] = queue.moves;
                        queue.push(next);
                    }
                }
            },
        )
    }

    /// The same if only the first arrival counts, with the moves in a shuffled order. The steps
    /// come before the jumps in every other one.
    fn fewest_moves_if_first_arrival_marks(&self, order: usize) -> Option<u32> {
        let mut moves = [Move::STEPS.as_slice(), &Move::JUMPS].concat();
        Rng::new(0, order as u64).shuffle(&mut moves);
        moves.sort_by_key(|step| step.is_jump() == order.is_multiple_of(2));
        let mut is_visited = vec![false; self.position_count()];
        search(
            self,
            |state| self.is_goal(state),
            |state, queue| {
                for next in moves.iter().filter_map(|&step| self.play(state, step).ok()) {
                    if !std::mem::replace(&mut is_visited[self.position(next)], true) {
                        queue.push(next);
                    }
                }
            },
        )
    }

    /// The same numbers in rows of H cells.
    fn fewest_moves_with_sides_swapped(&self) -> Option<u32> {
        Self::new(self.most_jumps, self.height(), self.width(), &self.cells()).ok()?.fewest_moves()
    }

    /// A program that reads W whole lines, and takes them for rows of H cells, has only the square
    /// that both shapes share. It crashes when it looks beyond it, or at the end of the input.
    fn outcome_with_lines_swapped(&self, crashes_at_end_of_input: bool) -> Prediction {
        let (rows, columns) = (self.free.rows(), self.free.columns());
        if rows == columns {
            return Prediction::Finds(self.fewest_moves());
        }
        let mut has_crashed = columns > rows && crashes_at_end_of_input;
        fewest_moves_if(self, |state @ (row, column, jumps), step| {
            let (down, right) = step.offset();
            let (row, column) = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
            if row.max(column) < rows.min(columns) {
                return self.play(state, step).ok();
            }
            let is_tried = !step.is_jump() || jumps < self.most_jumps;
            has_crashed |= is_tried && row < columns && column < rows;
            None
        });
        if has_crashed { Prediction::NoAnswer } else { Prediction::Finds(None) }
    }

    fn needs(&self, steps: Option<u32>, is_needed: impl Fn(Move) -> bool) -> bool {
        steps.is_some() && fewest_moves_using(self, |step| !is_needed(step)) != steps
    }

    /// The fewest moves if K were `most_jumps`, or none for a K below 0.
    fn fewest_moves_with(&self, most_jumps: Option<u32>) -> Option<u32> {
        self.with_jumps(most_jumps?).fewest_moves()
    }
}

impl Mistakes for Board {
    const FEATURES: &[(&str, Property<Self>)] = &[
        ("K = 0", |board, _| board.most_jumps == 0),
        ("K = 30", |board, _| board.most_jumps == 30),
        ("K is 2 or more", |board, _| board.most_jumps >= 2),
        ("K is 1 or more", |board, _| board.most_jumps >= 1),
        ("the board is 1x1", |board, _| board.position_count() == 1),
        ("the board has one row or one column", |board, _| board.width().min(board.height()) == 1),
        ("W is more than H", |board, _| board.width() > board.height()),
        ("H is more than W", |board, _| board.height() > board.width()),
        ("W and H differ", |board, _| board.width() != board.height()),
        ("the best route needs a jump", |board, steps| board.needs(steps, Move::is_jump)),
        ("the best route needs a step", |board, steps| board.needs(steps, |step| !step.is_jump())),
        ("the best route needs a step up or left", |board, steps| {
            board.needs(steps, |step| matches!(step, Move::Up | Move::Left))
        }),
        ("the best route needs a jump that goes up or left", |board, steps| {
            board.needs(steps, |step| step.is_jump() && step.offset().0.min(step.offset().1) < 0)
        }),
        ("the best route needs all K jumps", |board, steps| {
            board.most_jumps > 0 && board.fewest_moves_with(Some(board.most_jumps - 1)) != steps
        }),
        ("one jump more than K would help", |board, steps| {
            board.fewest_moves_with(Some(board.most_jumps + 1)) != steps
        }),
        ("the best route comes late to a cell, to save a jump", |board, steps| {
            board.fewest_moves_if_visited_ignores_jumps() != steps
        }),
    ];

    fn move_name(step: Move) -> String {
        let (down, right) = step.offset();
        let vertical = if down < 0 { "up" } else { "down" };
        let horizontal = if right < 0 { "left" } else { "right" };
        match (down.abs(), right.abs()) {
            (0, _) => format!("a step {horizontal}"),
            (_, 0) => format!("a step {vertical}"),
            (rows, columns) => format!(
                "the jump {}, {rows} {vertical} and {columns} {horizontal}",
                notation::<Self>(step)
            ),
        }
    }

    fn size_in_words(_: Variant<()>, (rows, columns): Size) -> String {
        format!("{columns} wide, {rows} high")
    }

    fn rule_mistakes(_: Variant<()>) -> Vec<RuleMistake<Self>> {
        const SWAPPED: &str = "reads H before W, but the width comes first";
        let off_by_one = |form: &str, limit: fn(u32) -> Option<u32>| {
            let solve = move |board: &Self| board.fewest_moves_with(limit(board.most_jumps));
            RuleMistake::new("jump-limit-off-by-one", "allows the wrong number of jumps", solve)
                .form(form)
        };
        let mut mistakes = vec![
            RuleMistake::always_unsolvable(),
            RuleMistake::with_tie_breaks(
                "visited-ignores-jumps",
                "marks a cell as visited without regard to the jumps that are left",
                1 + MOVE_ORDERS,
                |board: &Self, order| {
                    Prediction::Finds(match order {
                        0 => board.fewest_moves_if_visited_ignores_jumps(),
                        _ => board.fewest_moves_if_first_arrival_marks(order),
                    })
                },
            )
            .turns(11),
            RuleMistake::new("sides-swapped", SWAPPED, Self::fewest_moves_with_sides_swapped)
                .form("reading number by number"),
            RuleMistake::with_tie_breaks("sides-swapped", SWAPPED, 2, |board: &Self, choice| {
                board.outcome_with_lines_swapped(choice == 0)
            })
            .form("reading line by line"),
            RuleMistake::new(
                "goal-swapped",
                "tests for the goal with W and H swapped, and so finds it only on a square board",
                |board: &Self| board.fewest_moves().filter(|_| board.width() == board.height()),
            ),
            RuleMistake::new(
                "start-is-goal",
                "tests for the goal only after a move, and so fails on a 1x1 board",
                |board: &Self| board.fewest_moves().filter(|&steps| steps > 0),
            ),
            RuleMistake::with_tie_breaks(
                "no-jumps-no-moves",
                "makes no move at all when K = 0, as if its steps sat inside a loop over K",
                2,
                // It may or may not see that the start is the goal.
                |board: &Self, choice| {
                    let is_found =
                        |&steps: &u32| board.most_jumps > 0 || steps + choice as u32 == 0;
                    Prediction::Finds(board.fewest_moves().filter(is_found))
                },
            )
            .turns(3),
            off_by_one("K + 1", |limit| Some(limit + 1)).turns(6),
            off_by_one("K - 1", |limit| Some(limit.saturating_sub(1))).turns(1),
            off_by_one("K - 1, and no move when K = 0", |limit| limit.checked_sub(1)),
        ];
        mistakes.extend(RuleMistake::missing_moves(|step| match step {
            Move::Right | Move::Down => 0,
            Move::RightRightUp | Move::DownDownLeft => 1,
            Move::Left | Move::Up => 7,
            _ => 2,
        }));
        mistakes
    }

    fn cost_mistakes(_: Variant<()>) -> Vec<CostMistake<Self>> {
        vec![CostMistake::marks_on_dequeue(|rng, _| {
            let size = (rng.within(26..=36), rng.within(26..=36));
            let walls = rng.below(4);
            Self::from_cells(0, noise(rng, size, walls))
        })]
    }
}
