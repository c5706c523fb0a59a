//! Poses a board to a language model, and scores its reply.

use super::reply;
use crate::base::budget::Limits;
use crate::base::failure::Failure;
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;
use crate::solve::Solver;
use crate::spec::generate::Generate;
use crate::spec::route;
use crate::spec::search::Detail;

/// What a route earns if it is barely longer than the shortest.
const MOST_FOR_LONGER: f64 = 0.5;

impl Judge {
    /// A question in English: the rules, the board and the form of a reply.
    ///
    /// # Errors
    ///
    /// If the board is of another puzzle.
    pub fn prompt(self, instance: &Instance) -> Result<String, Failure> {
        let puzzle = with_puzzle!(self.kind, P => self.board::<P>(instance)?.prompt());
        let cap = self
            .dialect
            .cap
            .map_or(String::new(), |cap| format!(" It may have at most {cap} moves."));
        Ok(format!(
            "{puzzle}\nFind a route with the fewest moves.{cap} End your reply with the route between \
             <answer> and </answer>. If there is no such route, put the word impossible there."
        ))
    }

    /// Scores the last answer that a reply marks: with `<answer>`, with `\boxed{}`, or else by its
    /// last line. A shortest route earns 1, as does a true claim that there is none. A longer route
    /// earns half of the fewest moves divided by its own. Anything else earns 0.
    ///
    /// ```
    /// use puzzled_puzzles::{Judge, Limits, Solver};
    ///
    /// let judge: Judge = "marbles".parse()?;
    /// let board = judge.read(b"4 5\n#####\n#R..#\n#B#O#\n#####\n")?;
    /// let reward = |reply| judge.reward(&mut Solver::new(), &board, reply, Limits::default());
    /// assert_eq!(reward("Let me see.\n**right, down**")?, 1.0);
    /// assert_eq!(reward("<answer>LLRD</answer>")?, 0.25);
    /// assert_eq!(reward("2")?, 0.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Solver::solve`].
    pub fn reward(
        self,
        solver: &mut Solver,
        instance: &Instance,
        reply: &str,
        limits: Limits,
    ) -> Result<f64, Failure> {
        let claimed = with_puzzle!(self.kind, P => {
            let board = self.board::<P>(instance)?;
            let wins = |it: &[_]| it.len() <= self.cap() as usize && route::solves(board, it);
            match reply::read::<P>(reply, &self.answer(None)) {
                Some(claim) if claim.as_deref().is_none_or(wins) => claim.map(|it| it.len() as u32),
                _ => return Ok(0.0),
            }
        });
        Ok(match (solver.solve(self, instance, Detail::Steps, limits)?.steps, claimed) {
            (fewest, _) if fewest == claimed => 1.0,
            (Some(fewest), Some(length)) => MOST_FOR_LONGER * f64::from(fewest) / f64::from(length),
            _ => 0.0,
        })
    }
}
