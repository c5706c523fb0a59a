//! The mistakes that monkey programs make.

use super::generate::noise;
use super::{Board, Move};
use crate::base::rng::Rng;
use crate::spec::dialect::Variant;
use crate::spec::generate::{Property, Size};
use crate::spec::mistakes::{Catalogue, CostMistake, Mistakes, Prediction};
use crate::spec::positions::{fewest_moves, fewest_moves_if, fewest_moves_using, search};
use crate::spec::route::notation;
use crate::spec::rules::Rules;

/// How many orders of the moves stand for all of them, where the order matters.
const MOVE_ORDERS: usize = 96;

impl Board {
    /// The fewest moves if a cell could be entered only at the earliest time that it is reached.
    pub(super) fn fewest_moves_if_visited_ignores_jumps(&self) -> Option<u32> {
        let mut earliest = vec![u32::MAX; self.position_count()];
        let is_goal = |state| self.is_goal(state);
        search(self, is_goal, |state, queue| {
            for (_, next) in self.successors(state) {
                if queue.moves <= earliest[self.position(next)] {
                    earliest[self.position(next)] = queue.moves;
                    queue.push(next);
                }
            }
        })
    }

    /// The same if only the first arrival counts, with the moves in a shuffled order. The steps
    /// come before the jumps in every other one.
    fn fewest_moves_if_first_arrival_marks(&self, order: usize) -> Option<u32> {
        let mut moves = [Move::STEPS.as_slice(), &Move::JUMPS].concat();
        Rng::new(0, order as u64).shuffle(&mut moves);
        moves.sort_by_key(|step| step.is_jump() == order.is_multiple_of(2));
        let mut is_visited = vec![false; self.position_count()];
        let is_goal = |state| self.is_goal(state);
        search(self, is_goal, |state, queue| {
            for next in moves.iter().filter_map(|&step| self.play(state, step).ok()) {
                if !std::mem::replace(&mut is_visited[self.position(next)], true) {
                    queue.push(next);
                }
            }
        })
    }

    /// A program that reads W whole lines, and takes them for rows of H cells, has only the square
    /// that both shapes share. It crashes when it looks beyond it, or at the end of the input.
    fn outcome_with_lines_swapped(&self, crashes_at_end_of_input: bool) -> Prediction {
        let (rows, columns) = (self.free.rows(), self.free.columns());
        if rows == columns {
            return Prediction::Finds(fewest_moves(self));
        }
        let mut has_crashed = columns > rows && crashes_at_end_of_input;
        fewest_moves_if(self, |state @ (row, column, jumps), step| {
            let (row, column) = step.after((row, column));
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
        fewest_moves(&self.with_jumps(most_jumps?))
    }
}

impl Mistakes for Board {
    const FEATURES: &[(&str, Property<Self>)] = &[
        ("K = 0", |board, _| board.most_jumps == 0),
        ("K = 30", |board, _| board.most_jumps == 30),
        ("K is 2 or more", |board, _| board.most_jumps >= 2),
        ("K is 1 or more", |board, _| board.most_jumps >= 1),
        ("the board is 1x1", |board, _| board.cell_count() == 1),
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
        let (name, (down, right)) = (notation::<Self>(step), step.offset());
        let vertical = if down < 0 { "up" } else { "down" };
        let horizontal = if right < 0 { "left" } else { "right" };
        match (down.abs(), right.abs()) {
            (0, _) => format!("a step {horizontal}"),
            (_, 0) => format!("a step {vertical}"),
            (rows, columns) => {
                format!("the jump {name}, {rows} {vertical} and {columns} {horizontal}")
            }
        }
    }

    fn size_in_words(_: Variant<()>, (rows, columns): Size) -> String {
        format!("{columns} wide, {rows} high")
    }

    fn list_rule_mistakes(_: Variant<()>, known: &mut Catalogue<Self>) {
        known.always_unsolvable(0);

        let summary = "marks a cell as visited without regard to the jumps that are left";
        known.mistake("visited-ignores-jumps", summary);
        known.form_with_ties("", 11, 1 + MOVE_ORDERS, |board, order| match order {
            0 => Prediction::Finds(board.fewest_moves_if_visited_ignores_jumps()),
            _ => Prediction::Finds(board.fewest_moves_if_first_arrival_marks(order)),
        });

        known.mistake("sides-swapped", "reads H before W, but the width comes first");
        known.form("reading number by number", 0, |board| {
            let swapped =
                Self::new(board.most_jumps, board.height(), board.width(), &board.cells());
            fewest_moves(&swapped.ok()?)
        });
        known.form_with_ties("reading line by line", 0, 2, |board, choice| {
            board.outcome_with_lines_swapped(choice == 0)
        });

        let summary =
            "tests for the goal with W and H swapped, and so finds it only on a square board";
        known.mistake("goal-swapped", summary);
        known.form("", 0, |board| fewest_moves(board).filter(|_| board.width() == board.height()));

        let summary = "tests for the goal only after a move, and so fails on a 1x1 board";
        known.mistake("start-is-goal", summary);
        known.form("", 0, |board| fewest_moves(board).filter(|&steps| steps > 0));

        let summary = "makes no move at all when K = 0, as if its steps sat inside a loop over K";
        known.mistake("no-jumps-no-moves", summary);
        // It may or may not see that the start is the goal.
        known.form_with_ties("", 3, 2, |board, choice| {
            let is_found = |&steps: &u32| board.most_jumps > 0 || steps + choice as u32 == 0;
            Prediction::Finds(fewest_moves(board).filter(is_found))
        });

        known.mistake("jump-limit-off-by-one", "allows the wrong number of jumps");
        known.form("K + 1", 6, |board| board.fewest_moves_with(Some(board.most_jumps + 1)));
        known.form("K - 1", 1, |board| board.fewest_moves_with(Some(board.most_jumps.max(1) - 1)));
        known.form("K - 1, and no move when K = 0", 0, |board| {
            board.fewest_moves_with(board.most_jumps.checked_sub(1))
        });
        // Most turns go to the steps that lead away from the goal.
        known.missing_moves(&[0, 0, 7, 7, 2, 2, 1, 1, 2, 2, 2, 2]);
    }

    fn cost_mistakes(_: Variant<()>) -> Vec<CostMistake<Self>> {
        vec![CostMistake::marks_on_dequeue(|rng, _| {
            let size = (rng.within(26..=36), rng.within(26..=36));
            let walls = rng.below(4);
            Self::from_cells(0, noise(rng, size, walls))
        })]
    }
}
