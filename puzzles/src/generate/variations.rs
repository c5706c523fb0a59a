//! What the generator can say about one board, and the boards that are near it.

use super::climb::{legal, only_legal};
use crate::base::failure::Failure;
use crate::base::rng::Rng;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::generate::{Generate, check_limits};
use crate::spec::rules::Rules;

impl Judge {
    /// The two numbers that measure a board, as in `--size`. They are 0 for another puzzle's board.
    pub fn size_of(self, instance: &Instance) -> (usize, usize) {
        with_puzzle!(self.kind, P => {
            P::of(instance).map_or((0, 0), |board| board.size(self.variant::<P>()))
        })
    }

    /// The cells or squares of a board, or 0 for another puzzle's.
    pub fn cell_count(self, instance: &Instance) -> usize {
        with_puzzle!(self.kind, P => P::of(instance).map_or(0, P::cell_count))
    }

    /// The size of the judge's largest board.
    pub fn largest_size(self) -> (usize, usize) {
        (*self.dialect.sides.end(), *self.dialect.sides.end())
    }

    /// Legal boards that are each one step smaller or plainer than `instance`, boldest first.
    /// Taking any of them again and again comes to an end. Another puzzle's board has none.
    pub fn simpler(self, instance: &Instance) -> Vec<Instance> {
        with_puzzle!(self.kind, P => {
            let boards = P::of(instance).map(|board| board.simpler(self.variant::<P>()));
            only_legal(self, boards.unwrap_or_default()).map(Into::into).collect()
        })
    }

    /// A legal board that differs from `instance` by a few random changes, or is a little larger.
    /// There may be none, as for a board that is not legal itself.
    pub fn mutated(self, instance: &Instance, seed: u64) -> Option<Instance> {
        with_puzzle!(self.kind, P => {
            let (board, rng) = (self.legal_board::<P>(instance).ok()?, &mut Rng::new(seed, 0));
            (0..100).find_map(|_| {
                let mut changed = board.clone();
                if rng.percent(30) {
                    changed = changed.grown(rng, self.variant::<P>())?;
                } else {
                    for _ in 0..rng.pick(&[1, 1, 2, 4]) {
                        changed = changed.tweak(rng, self.variant::<P>())?;
                    }
                }
                legal(self, Some(changed)).filter(|changed| changed != board).map(Into::into)
            })
        })
    }

    /// Whether the board is of this judge's puzzle, and within its limits.
    pub fn allows(self, instance: &Instance) -> bool {
        with_puzzle!(self.kind, P => self.legal_board::<P>(instance).is_ok())
    }

    pub(crate) fn legal_board<P: Listed>(self, instance: &Instance) -> Result<&P, Failure> {
        let board = self.board::<P>(instance)?;
        check_limits(self.variant::<P>(), board).map_err(Failure::invalid)?;
        Ok(board)
    }
}
