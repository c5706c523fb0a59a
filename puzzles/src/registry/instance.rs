//! The list of puzzles, and the enums that hide which one a value belongs to.

use crate::spec::puzzle::Puzzle;
use crate::spec::route;
use crate::spec::rules::Rules;
use crate::spec::search::Search;
use std::fmt;

/// Declares the enums over all puzzles. `$d` is a dollar sign, for the nested macro.
macro_rules! puzzles {
    ($d:tt $($Name:ident in $module:ident,)*) => {
        /// A validated board of any puzzle.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Instance {
            $(#[doc = concat!("A ", stringify!($module), " board.")]
            $Name(crate::$module::Board),)*
        }

        /// The moves of a route, in its puzzle's own type. It displays in the puzzle's notation.
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Route {
            $(#[doc = concat!("Moves on a ", stringify!($module), " board.")]
            $Name(Vec<crate::$module::Move>),)*
        }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Kind { $($Name,)* }

        impl Kind {
            pub(crate) const ALL: &[Kind] = &[$(Kind::$Name,)*];
        }

        /// Boards of one puzzle, unwrapped so that loops over them dispatch once.
        #[derive(Clone, Debug)]
        pub(crate) enum Boards { $($Name(Vec<crate::$module::Board>),)* }

        impl Boards {
            /// Adds a board, or returns its puzzle if that is another.
            #[inline]
            pub(crate) fn push(&mut self, instance: Instance) -> Result<(), Kind> {
                match (self, instance) {
                    $((Self::$Name(boards), Instance::$Name(board)) => boards.push(board),)*
                    (_, other) => return Err(other.kind()),
                }
                Ok(())
            }
        }

        #[derive(Default)]
        pub(crate) struct Scratches { $($module: <crate::$module::Board as Search>::Scratch,)* }

        impl Instance {
            pub(crate) fn kind(&self) -> Kind {
                match self { $(Self::$Name(_) => Kind::$Name,)* }
            }
        }

        impl Route {
            fn kind(&self) -> Kind {
                match self { $(Self::$Name(_) => Kind::$Name,)* }
            }
        }

        $(impl From<crate::$module::Board> for Instance {
            fn from(board: crate::$module::Board) -> Self { Self::$Name(board) }
        }

        impl Listed for crate::$module::Board {
            fn of(instance: &Instance) -> Option<&Self> {
                if let Instance::$Name(board) = instance { Some(board) } else { None }
            }
            fn all_of(boards: &Boards) -> &[Self] {
                if let Boards::$Name(boards) = boards { boards } else { &[] }
            }
            fn all_of_mut(boards: &mut Boards) -> Option<&mut Vec<Self>> {
                if let Boards::$Name(boards) = boards { Some(boards) } else { None }
            }
            fn moves_of(route: &Route) -> &[Self::Move] {
                if let Route::$Name(moves) = route { moves } else { &[] }
            }
            fn into_boards(boards: Vec<Self>) -> Boards { Boards::$Name(boards) }
            fn into_route(moves: Vec<Self::Move>) -> Route { Route::$Name(moves) }
            fn scratch(all: &mut Scratches) -> &mut Self::Scratch { &mut all.$module }
        })*

        /// Evaluates an expression with `$P` bound to the board type of a [`Kind`].
        macro_rules! with_puzzle {
            ($d kind:expr, $d P:ident => $d body:expr) => {
                match $d kind {
                    $(crate::registry::instance::Kind::$Name => {
                        type $d P = crate::$module::Board;
                        $d body
                    })*
                }
            };
        }

        /// Calls a macro of another crate with the list of puzzles.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! with_puzzle_list {
            ($d callback:ident) => { $d callback! { $($Name in $module,)* } };
        }

        /// Evaluates an expression with `$board` bound to the board in an [`Instance`].
        macro_rules! with_board {
            ($d instance:expr, $d board:ident => $d body:expr) => {
                match $d instance { $(crate::registry::instance::Instance::$Name($d board) => $d body,)* }
            };
        }
    };
}

puzzles! { $
    Jelly in jelly,
    Monkey in monkey,
    Snakes in snakes,
    Marbles in marbles,
}

/// Moves a puzzle's values into and out of the enums.
pub(crate) trait Listed: Puzzle + Into<Instance> {
    fn of(instance: &Instance) -> Option<&Self>;
    fn all_of(boards: &Boards) -> &[Self];
    fn all_of_mut(boards: &mut Boards) -> Option<&mut Vec<Self>>;
    fn moves_of(route: &Route) -> &[<Self as Rules>::Move];
    fn into_boards(boards: Vec<Self>) -> Boards;
    fn into_route(moves: Vec<<Self as Rules>::Move>) -> Route;
    fn scratch(all: &mut Scratches) -> &mut <Self as Search>::Scratch;
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        with_puzzle!(self.kind(), P => route::write::<P>(P::moves_of(self), &mut text));
        f.write_str(&text)
    }
}
