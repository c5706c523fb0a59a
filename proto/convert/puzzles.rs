//! Boards and routes. Only this file and the daemon's fast decoder name each puzzle.

use crate::v1::{self, instance, moves};
use puzzled_puzzles::{Failure, Instance, Judge, Route, jelly, marbles, monkey, snakes};

/// What `Snakes.squares` means: 100 when it is zero.
pub(crate) fn squares_or_usual(squares: u32) -> u32 {
    if squares == 0 { 100 } else { squares }
}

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
    ///
    /// # Errors
    ///
    /// If there is no board, the judge is unknown, or a text instance names none.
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
    ///
    /// # Errors
    ///
    /// As for [`Self::named_judge`], and if the board is invalid or too large.
    pub fn validate(&self) -> Result<(Judge, Instance), Failure> {
        let judge = self.named_judge()?;
        let board: Instance = match self.board()? {
            instance::Puzzle::Text(text) => judge.read(text.as_bytes())?,
            instance::Puzzle::Jelly(board) => jelly::Board::new(board.side, &board.cells)?.into(),
            instance::Puzzle::Monkey(board) => {
                monkey::Board::new(board.max_jumps, board.width, board.height, &board.cells)?.into()
            }
            instance::Puzzle::Snakes(board) => {
                let squares = squares_or_usual(board.squares);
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

/// The notation of each puzzle's moves, in the order of their numbers in the schema, from 1.
const JELLY_MOVES: &[&str] = &["R", "D"];
const MONKEY_MOVES: &[&str] =
    &["U", "D", "L", "R", "UUL", "UUR", "DDL", "DDR", "LLU", "LLD", "RRU", "RRD"];
const MARBLES_MOVES: &[&str] = &["L", "R", "U", "D"];

impl v1::Moves {
    /// The route in the notation of the board's puzzle. What is no move of it becomes a `?`.
    pub fn notation(&self, board: &Instance) -> String {
        self.notation_of(match board {
            Instance::Jelly(_) => "jelly",
            Instance::Monkey(_) => "monkey",
            Instance::Snakes(_) => "snakes",
            Instance::Marbles(_) => "marbles",
            _ => "",
        })
    }

    /// The same as [`Self::notation`], for any board of a judge. Typed marbles moves are written
    /// with no spaces, as judge 15644 requires.
    pub fn notation_for(&self, judge: Judge) -> String {
        let mut notation = self.notation_of(judge.puzzle());
        if let Some(moves::Puzzle::Marbles(_)) = self.puzzle {
            notation.retain(|symbol| symbol != ' ');
        }
        notation
    }

    fn notation_of(&self, puzzle: &str) -> String {
        match (&self.puzzle, puzzle) {
            (None, _) => self.text.clone(),
            (Some(moves::Puzzle::Jelly(route)), "jelly") => spell(&route.moves, JELLY_MOVES),
            (Some(moves::Puzzle::Monkey(route)), "monkey") => spell(&route.moves, MONKEY_MOVES),
            (Some(moves::Puzzle::Snakes(route)), "snakes") => route
                .rolls
                .iter()
                .flat_map(|&roll| [char::from_digit(roll, 10).unwrap_or('?'), ' '])
                .collect(),
            (Some(moves::Puzzle::Marbles(route)), "marbles") => spell(&route.moves, MARBLES_MOVES),
            _ => "?".into(),
        }
    }
}

fn spell(numbers: &[i32], names: &[&str]) -> String {
    let name = |number: i32| names.get((number as usize).wrapping_sub(1)).copied().unwrap_or("?");
    numbers.iter().flat_map(|&number| [name(number), " "]).collect()
}

/// Sets `numbers` to the schema's numbers for a route that a solver wrote, and returns the field of
/// `Moves` that holds them.
pub(crate) fn typed_moves(judge: Judge, route: &str, numbers: &mut Vec<u8>) -> Option<u8> {
    let number = |names: &[&str], word: &[u8]| {
        names.iter().position(|name| name.as_bytes().iter().eq(word)).map_or(0, |at| at as u8 + 1)
    };
    let letters = route.as_bytes().chunks(1).filter(|letter| letter != b" ");
    let words = route.split_ascii_whitespace().map(str::as_bytes);
    numbers.clear();
    match judge.puzzle() {
        "jelly" => {
            numbers.extend(letters.map(|letter| number(JELLY_MOVES, letter)));
            Some(4)
        }
        "monkey" => {
            numbers.extend(words.map(|word| number(MONKEY_MOVES, word)));
            Some(5)
        }
        "snakes" => {
            numbers.extend(letters.map(|digit| digit[0].wrapping_sub(b'0')));
            Some(6)
        }
        "marbles" => {
            numbers.extend(letters.map(|letter| number(MARBLES_MOVES, letter)));
            Some(7)
        }
        _ => None,
    }
}
