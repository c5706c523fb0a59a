//! The mistakes that snakes programs make.

use super::generate::{Jump, NEEDS_JUMP, is_ladder, is_snake};
use super::parse::Layout;
use super::{Board, Move, USUAL_SQUARES};
use crate::base::rng::Rng;
use crate::spec::dialect::Variant;
use crate::spec::generate::{Property, Size};
use crate::spec::mistakes::{Catalogue, CostMistake, Mistakes, Prediction, Work, queue_entries};
use crate::spec::positions::{fewest_moves, fewest_moves_if, search};

impl Board {
    /// The fewest rolls to `goal`, if a roll that falls on a square could leave the player on any
    /// of its `landings`.
    #[inline(always)]
    fn fewest_rolls_to<Landings: IntoIterator<Item = u32>>(
        &self,
        goal: u32,
        mut landings: impl FnMut(u32) -> Landings,
    ) -> Option<u32> {
        // A square needs to be fallen on only once.
        let mut is_rolled = vec![false; self.squares as usize + 1];
        let is_goal = |square| square == goal;
        search(self, is_goal, |from, queue| {
            for square in from + 1..=self.squares.min(from + 6) {
                if !std::mem::replace(&mut is_rolled[square as usize], true) {
                    landings(square).into_iter().for_each(|to| _ = queue.push(to));
                }
            }
        })
    }

    /// The fewest rolls if only the jumps that pass `is_there` were on the board.
    fn fewest_rolls_with(&self, is_there: impl Fn(Jump) -> bool) -> Option<u32> {
        self.fewest_rolls_to(self.squares, |square| {
            let to = self.landing(square);
            [if is_there((square, to)) { to } else { square }]
        })
    }

    pub(super) fn fewest_rolls_avoiding_snakes(&self) -> Option<u32> {
        self.fewest_rolls_to(self.squares, |square| {
            Some(self.landing(square)).filter(|&to| to >= square)
        })
    }

    fn fewest_rolls_if_optional(&self, is_optional: fn(Jump) -> bool) -> Option<u32> {
        self.fewest_rolls_to(self.squares, |square| {
            let to = self.landing(square);
            [to, if is_optional((square, to)) { square } else { to }]
        })
    }

    /// Follows jumps to their end. In a cycle the program hangs, unless it finds the goal first or
    /// guards against cycles.
    fn outcome_of_following_jumps(&self, hangs: bool) -> Prediction {
        let mut meets_a_cycle = false;
        let rolls = self.fewest_rolls_to(self.squares, |square| {
            let chain = std::iter::successors(Some(square), |&square| Some(self.landing(square)));
            let end = chain.take(self.squares as usize).find(|&end| self.landing(end) == end);
            meets_a_cycle |= end.is_none();
            end
        });
        if meets_a_cycle && hangs { Prediction::NoAnswer } else { Prediction::Finds(rolls) }
    }

    fn fewest_rolls_by_sixes(&self, may_finish_short: bool) -> Option<u32> {
        fewest_moves_if(self, |from, Move(pips)| {
            let square = Some(from + u32::from(pips)).filter(|&square| square <= self.squares)?;
            let to = self.landing(square);
            (to != square || pips == 6 || may_finish_short && square == self.squares).then_some(to)
        })
    }

    /// The fewest rolls on a matrix of which some rows, counted from the bottom, are read from the
    /// wrong end. That can put a jump on the last square, which the program may or may not take.
    fn fewest_rolls_misnumbered(
        &self,
        is_reversed: impl Fn(u32) -> bool,
        stays_on_last: bool,
    ) -> Prediction {
        let side = self.squares.isqrt();
        Prediction::Finds(self.fewest_rolls_to(self.squares, |square| {
            let (row, column) = ((square - 1) / side, (square - 1) % side);
            let read = if is_reversed(row) { row * side + side - column } else { square };
            let stays = self.landing(read) == read || stays_on_last && square == self.squares;
            [if stays { square } else { self.landing(read) }]
        }))
    }

    fn top_left(&self) -> u32 {
        let side = self.squares.isqrt();
        if side.is_multiple_of(2) { self.squares } else { self.squares - side + 1 }
    }

    /// Numbering is right, but the search ends in the top-left cell: where the player stays, or
    /// already where the die falls.
    fn fewest_rolls_to_top_left(&self, ends_before_jump: bool) -> Option<u32> {
        let goal = self.top_left();
        self.fewest_rolls_to(goal, |square| {
            [if square == goal && ends_before_jump { goal } else { self.landing(square) }]
        })
    }

    /// Whether the answer changes without one jump.
    pub(super) fn depends_on(&self, steps: Option<u32>, jump: Option<Jump>) -> bool {
        jump.is_some_and(|jump| self.fewest_rolls_with(|other| other != jump) != steps)
    }
}

/// A board with as many of these snakes as the judge allows, and one ladder that hardly helps.
fn with_snakes(judge: Variant<Layout>, snakes: impl Iterator<Item = Jump>) -> Option<Board> {
    let (side, _) = judge.largest_size();
    let (squares, most_snakes) = match judge.layout {
        Layout::Matrix => ((side * side) as u32, usize::MAX),
        Layout::Boj | Layout::HackerRank => (USUAL_SQUARES, side),
    };
    let snakes = snakes.take_while(|&(head, _)| head < squares - 2).take(most_snakes);
    Board::in_order(judge, squares, snakes.chain([(squares - 2, squares - 1)]).collect())
}

/// Short snakes, each on the furthest square that a roll from the last could reach. Every
/// square before it is then reached in several ways.
fn short_snakes(first_head: u32, length: u32) -> impl Iterator<Item = Jump> {
    (first_head..).step_by(5).map(move |head| (head, head - length))
}

/// Snakes near the start whose tails all lead back to their heads.
fn snake_cycles(rng: &mut Rng, judge: Variant<Layout>) -> Option<Board> {
    let first = rng.within(7..=9) as u32;
    let cycles = (first..first + 5).map(|head| (head, head - 5));
    with_snakes(judge, cycles.chain(short_snakes(first + 11, 1)))
}

fn list_matrix_mistakes(known: &mut Catalogue<Board>) {
    let summary = "takes the top-left cell for the last square, which is so only for even n";
    known.mistake("top-left-is-goal", summary);
    known.form("stopping there", 1, |board| board.fewest_rolls_to_top_left(false));
    known.form("stopping there before a jump", 0, |board| board.fewest_rolls_to_top_left(true));
    known.form_with_ties("numbering from there", 0, 2, |board, choice| {
        board.fewest_rolls_misnumbered(|_| board.squares % 2 == 1, choice == 0)
    });
    known.form("giving up if it holds a jump", 0, |board| {
        fewest_moves(board).filter(|_| board.landing(board.top_left()) == board.top_left())
    });

    let summary = "numbers every row from left to right, but the numbering turns round on each row";
    known.mistake("rows-do-not-turn", summary);
    known.form_with_ties("", 1, 2, |board, choice| {
        board.fewest_rolls_misnumbered(|row| row % 2 == 1, choice == 0)
    });
}

impl Mistakes for Board {
    const FEATURES: &[(&str, Property<Self>)] = &[
        ("the best route needs a snake", |board, steps| {
            board.fewest_rolls_avoiding_snakes() != steps
        }),
        ("a snake is in the way", |board, steps| board.fewest_rolls_if_optional(is_snake) != steps),
        ("a ladder is in the way", |board, steps| {
            board.fewest_rolls_if_optional(is_ladder) != steps
        }),
        ("the answer depends on the last ladder listed", NEEDS_JUMP[0]),
        ("the answer depends on the last snake listed", NEEDS_JUMP[1]),
        ("the answer depends on the first snake listed", NEEDS_JUMP[2]),
        ("a jump ends on the last square", |board, _| {
            board.jumps().any(|(_, to)| to == board.squares)
        }),
        ("a jump ends on square 1", |board, _| board.jumps().any(|(_, to)| to == 1)),
        ("a jump ends where another starts", |board, _| {
            board.jumps().any(|(_, to)| board.landing(to) != to)
        }),
        ("n is odd", |board, _| board.squares % 2 == 1),
    ];

    fn move_name(Move(pips): Move) -> String {
        format!("a roll of {pips}")
    }

    fn size_in_words(judge: Variant<Layout>, (first, second): Size) -> String {
        match judge.layout {
            Layout::Matrix => format!("{first}x{second}"),
            Layout::Boj | Layout::HackerRank => format!("{first} + {second} ladders and snakes"),
        }
    }

    fn list_rule_mistakes(judge: Variant<Layout>, known: &mut Catalogue<Self>) {
        let is_matrix = judge.layout == Layout::Matrix;
        known.always_unsolvable(0);

        known.mistake("avoids-snakes", "never takes a snake, though one can be on the best route");
        known.form("never landing on one", 7, Self::fewest_rolls_avoiding_snakes);
        known.form("ignoring them", 0, |board| board.fewest_rolls_with(is_ladder));

        known.mistake("optional-jump", "may stay where a jump starts, but jumps are forced");
        known.form("on any jump", 0, |board| board.fewest_rolls_if_optional(|_| true));
        known.form("on a ladder", 3, |board| board.fewest_rolls_if_optional(is_ladder));
        known.form("on a snake", 8, |board| board.fewest_rolls_if_optional(is_snake));

        // Only a matrix may use a square twice, so no other judge's board exposes these.
        let summary = "takes another jump from the end of a jump, but one roll takes only one";
        known.mistake("chained-jumps", summary);
        known.form("two in a roll", if is_matrix { 2 } else { 0 }, |board| {
            board.fewest_rolls_to(board.squares, |square| [board.landing(board.landing(square))])
        });
        known.form_with_ties("any number in a roll", 0, 2, |board, choice| {
            board.outcome_of_following_jumps(choice == 1)
        });

        let summary = "reaches a square with no jump only by the largest roll";
        known.mistake("largest-roll-only", summary);
        known.form("the largest that fits", 1, |board| board.fewest_rolls_by_sixes(true));
        known.form("a 6", 0, |board| board.fewest_rolls_by_sixes(false));

        known.missing_moves(&[2, 3, 2, 3, 3, 6]);
        if is_matrix {
            list_matrix_mistakes(known);
        }
    }

    fn cost_mistakes(_: Variant<Layout>) -> Vec<CostMistake<Self>> {
        let marks_jump_end = CostMistake {
            name: "marks-only-jump-end",
            summary: "tests whether the square where the die lands is visited, but marks only the \
                      square where the jump ends",
            work: |board: &Self, steps: Option<u32>| {
                let mut starts = vec![false; board.squares as usize + 1];
                board.jumps().for_each(|(from, to)| starts[from as usize] = from != to);
                // The end of one jump may be the start of another, and then it does get marked.
                let mut unmarked = starts.clone();
                board.jumps().for_each(|(_, to)| unmarked[to as usize] = false);
                let entries = |last_level, passes: &[bool]| {
                    let passes = |from, Move(pips), _| passes[from as usize + usize::from(pips)];
                    queue_entries(board, last_level, passes)
                };
                Work {
                    least: entries(steps.map(|steps| steps - 1), &unmarked),
                    most: entries(steps.map(|steps| steps + 1), &starts),
                }
            },
            costly_board: snake_cycles,
            marks_some_states: true,
        };
        let on_dequeue = CostMistake::marks_on_dequeue(|rng, judge| {
            with_snakes(judge, short_snakes(rng.pick(&[7, 13]), rng.pick(&[1, 2, 3])))
        });
        vec![marks_jump_end, on_dequeue]
    }
}
