//! Makes legal boards, aimed at what programs get wrong.

mod climb;
mod set;
mod trials;

pub use set::{Generator, Request};
pub use trials::Trials;

use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::generate::{Generate, check_limits};

fn legal<P: Listed>(judge: Judge, board: Option<P>) -> Option<P> {
    board.filter(|board| check_limits(judge.variant::<P>(), board).is_ok())
}

impl Judge {
    /// The two numbers that measure a board, as in `--size`. They are 0 for another puzzle's board.
    pub fn size_of(self, instance: &Instance) -> (usize, usize) {
        with_puzzle!(self.kind, P => P::of(instance).map_or((0, 0), |board| board.size(self.variant::<P>())))
    }

    /// Legal boards that are each one step smaller or plainer than `instance`, boldest first.
    /// Taking any of them again and again comes to an end. Another puzzle's board has none.
    pub fn simpler(self, instance: &Instance) -> Vec<Instance> {
        with_puzzle!(self.kind, P => {
            let boards = P::of(instance).map(|board| board.simpler(self.variant::<P>()));
            boards.into_iter().flatten().filter_map(|board| legal(self, board)).map(Into::into).collect()
        })
    }
}
