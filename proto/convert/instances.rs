//! Boards and routes of any puzzle.

use super::puzzles::WireBoard;
use crate::v1::{self, instance, moves};
use prost::Message;
use puzzled_puzzles::internal::{numbers_of_route, route_of_numbers};
use puzzled_puzzles::{Failure, Instance, Judge, Route};

/// Takes the library's list of puzzles. So this does not compile while a puzzle lacks its messages
/// or its [`WireBoard`], or the schema has one that the library lacks.
macro_rules! dispatch {
    ($($Name:ident in $module:ident,)*) => {
        /// Each puzzle's field in `Instance` and `Moves`, and its name.
        pub const PUZZLE_FIELDS: &[(u8, &str)] = &[$((v1::$Name::FIELD, stringify!($module)),)*];

        impl instance::Puzzle {
            fn name(&self) -> Result<&'static str, Failure> {
                match self {
                    Self::Text(_) => Err(Failure::invalid("a text instance needs a judge")),
                    $(Self::$Name(_) => Ok(stringify!($module)),)*
                }
            }

            fn validate(&self, judge: Judge) -> Result<Instance, Failure> {
                match self {
                    Self::Text(text) => Ok(judge.read(text.as_bytes())?),
                    $(Self::$Name(board) => Ok(board.validate()?.into()),)*
                }
            }
        }

        impl From<&Instance> for v1::Instance {
            /// The typed form, with no `id` and no `judge`.
            fn from(board: &Instance) -> Self {
                let mut message = Self::default();
                $(if let Instance::$Name(board) = board {
                    message.puzzle = Some(instance::Puzzle::$Name(WireBoard::of(board)));
                })*
                message
            }
        }

        impl From<&Route> for v1::Moves {
            fn from(route: &Route) -> Self {
                let mut message = Self::from_text(route.to_string());
                $(if let Route::$Name(_) = route {
                    let typed = typed_route(stringify!($module), &message.text);
                    message.puzzle = typed.map(moves::Puzzle::$Name);
                })*
                message
            }
        }

        impl v1::Moves {
            /// The route in the notation of the judge's puzzle. What is no move of it becomes a `?`.
            pub fn notation_for(&self, judge: Judge) -> String {
                match &self.puzzle {
                    None => self.text.clone(),
                    $(Some(moves::Puzzle::$Name(it)) if judge.puzzle() == stringify!($module) => {
                        route_of_numbers(judge, v1::$Name::numbers(it))
                    })*
                    Some(_) => "?".into(),
                }
            }
        }
    };
}

puzzled_puzzles::with_puzzle_list!(dispatch);

/// Small numbers are encoded as bytes are, whatever the type of their list.
fn typed_route<M: Message + Default>(puzzle: &str, route: &str) -> Option<M> {
    let mut numbers = Vec::new();
    numbers_of_route(puzzle.parse().ok()?, route, &mut numbers);
    M::decode(&*numbers.encode_to_vec()).ok()
}

impl v1::Instance {
    /// An instance given as a file would hold it.
    pub fn from_text(judge: impl Into<String>, text: impl Into<String>) -> Self {
        let puzzle = Some(instance::Puzzle::Text(text.into()));
        Self { judge: judge.into(), puzzle, ..Self::default() }
    }

    /// The judge that `judge` names or, if that is empty, the one that the board's type implies.
    ///
    /// # Errors
    ///
    /// If there is no board, the judge is unknown, or a text instance names none.
    pub fn named_judge(&self) -> Result<Judge, Failure> {
        let board = self.board()?;
        if self.judge.is_empty() { board.name()? } else { &self.judge }.parse()
    }

    /// The judge and the validated board.
    ///
    /// # Errors
    ///
    /// As for [`Self::named_judge`], and if the board is invalid or too large.
    pub fn validate(&self) -> Result<(Judge, Instance), Failure> {
        let judge = self.named_judge()?;
        Ok((judge, self.board()?.validate(judge)?))
    }

    fn board(&self) -> Result<&instance::Puzzle, Failure> {
        self.puzzle.as_ref().ok_or_else(|| Failure::invalid("the instance holds no board"))
    }
}
