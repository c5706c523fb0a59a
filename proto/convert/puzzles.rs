//! Boards and routes. This is the one place on the wire's side that names each puzzle.

use crate::v1::{self, instance, moves};
use puzzled_puzzles::{Failure, Instance, Judge, Route, jelly, marbles, monkey, snakes};

/// What `Snakes.squares` means when it is zero.
const USUAL_SQUARES: u32 = 100;

impl v1::Instance {
    /// An instance given as a file would hold it.
    pub fn from_text(judge: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            judge: judge.into(),
            puzzle: Some(instance::Puzzle::Text(text.into())),
            ..Self::default()
        }
    }

    /// The judge that `judge` names or, if that is empty, the one that the board's type implies.
    pub fn named_judge(&self) -> Result<Judge, Failure> {
        match self.board()? {
            _ if !self.judge.is_empty() => &self.judge,
            instance::Puzzle::Text(_) => {
                return Err(Failure::invalid("a text instance needs a judge"));
            }
            instance::Puzzle::Jelly(_) => "jelly",
            instance::Puzzle::Monkey(_) => "monkey",
            instance::Puzzle::Snakes(_) => "snakes",
            instance::Puzzle::Marbles(_) => "marbles",
        }
        .parse()
    }

    /// The judge and the validated board.
    pub fn validate(&self) -> Result<(Judge, Instance), Failure> {
        let judge = self.named_judge()?;
        let board: Instance = match self.board()? {
            instance::Puzzle::Text(text) => judge.read(text.as_bytes())?,
            instance::Puzzle::Jelly(board) => jelly::Board::new(board.side, &board.cells)?.into(),
            instance::Puzzle::Monkey(board) => {
                monkey::Board::new(board.max_jumps, board.width, board.height, &board.cells)?.into()
            }
            instance::Puzzle::Snakes(board) => {
                let squares = if board.squares == 0 { USUAL_SQUARES } else { board.squares };
                snakes::Board::new(squares, board.jumps.iter().map(|jump| (jump.from, jump.to)))?
                    .into()
            }
            instance::Puzzle::Marbles(board) => {
                marbles::Board::new(board.rows, board.columns, board.cells.as_bytes())?.into()
            }
        };
        Ok((judge, board))
    }

    fn board(&self) -> Result<&instance::Puzzle, Failure> {
        self.puzzle.as_ref().ok_or_else(|| Failure::invalid("the instance holds no board"))
    }
}

impl From<&Instance> for v1::Instance {
    /// The typed form, with no `id` and no `judge`.
    fn from(board: &Instance) -> Self {
        let puzzle = match board {
            Instance::Jelly(board) => {
                instance::Puzzle::Jelly(v1::Jelly { side: board.side(), cells: board.cells() })
            }
            Instance::Monkey(board) => instance::Puzzle::Monkey(v1::Monkey {
                max_jumps: board.most_jumps(),
                width: board.width(),
                height: board.height(),
                cells: board.cells().into(),
            }),
            Instance::Snakes(board) => instance::Puzzle::Snakes(v1::Snakes {
                squares: board.squares(),
                jumps: board.jumps().map(|(from, to)| v1::SnakesJump { from, to }).collect(),
            }),
            Instance::Marbles(board) => instance::Puzzle::Marbles(v1::Marbles {
                rows: board.rows(),
                columns: board.columns(),
                cells: board.cells(),
            }),
            _ => return Self::default(),
        };
        Self { puzzle: Some(puzzle), ..Self::default() }
    }
}

impl From<&Route> for v1::Moves {
    fn from(route: &Route) -> Self {
        // The moves' discriminants are their numbers in the schema.
        let puzzle = match route {
            Route::Jelly(moves) => Some(moves::Puzzle::Jelly(v1::JellyMoves {
                moves: moves.iter().map(|&step| step as i32).collect(),
            })),
            Route::Monkey(moves) => Some(moves::Puzzle::Monkey(v1::MonkeyMoves {
                moves: moves.iter().map(|&step| step as i32).collect(),
            })),
            Route::Snakes(moves) => Some(moves::Puzzle::Snakes(v1::SnakesMoves {
                rolls: moves.iter().map(|roll| roll.pips().into()).collect(),
            })),
            Route::Marbles(moves) => Some(moves::Puzzle::Marbles(v1::MarblesMoves {
                moves: moves.iter().map(|&step| step as i32).collect(),
            })),
            _ => None,
        };
        Self { text: route.to_string(), puzzle }
    }
}

impl v1::Moves {
    /// The route in the notation of the board's puzzle. What is no move of it becomes a `?`.
    pub fn notation(&self, board: &Instance) -> String {
        match (&self.puzzle, board) {
            (None, _) => self.text.clone(),
            (Some(moves::Puzzle::Jelly(route)), Instance::Jelly(_)) => {
                initials(&route.moves, v1::JellyMove::as_str_name)
            }
            (Some(moves::Puzzle::Monkey(route)), Instance::Monkey(_)) => {
                initials(&route.moves, v1::MonkeyMove::as_str_name)
            }
            (Some(moves::Puzzle::Snakes(route)), Instance::Snakes(_)) => route
                .rolls
                .iter()
                .flat_map(|&roll| [char::from_digit(roll, 10).unwrap_or('?'), ' '])
                .collect(),
            (Some(moves::Puzzle::Marbles(route)), Instance::Marbles(_)) => {
                initials(&route.moves, v1::MarblesMove::as_str_name)
            }
            _ => "?".into(),
        }
    }
}

/// Spells each move by its initials: `MONKEY_MOVE_UP_UP_LEFT` is `UUL`.
fn initials<M: TryFrom<i32>>(moves: &[i32], name: fn(&M) -> &'static str) -> String {
    let mut text = String::new();
    for &number in moves {
        match M::try_from(number) {
            Ok(step) if number != 0 => {
                text.extend(name(&step).split('_').skip(2).map(|word| &word[..1]))
            }
            _ => text.push('?'),
        }
        text.push(' ');
    }
    text
}
