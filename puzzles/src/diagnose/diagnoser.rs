//! Collects a program's runs, and tries each kind of diagnosis on them.

use super::evidence::{Evidence, RunProgram};
use super::finding::{Behaviour, Diagnosis};
use super::{cost, pattern, rule};
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::mistakes::Mistakes;

/// A size as [`Judge::size_of`] gives it, in the order of the judge's header.
pub fn size_in_words(judge: Judge, size: (usize, usize)) -> String {
    with_puzzle!(judge.kind, P => P::size_in_words(judge.variant::<P>(), size))
}

/// Finds out why a program fails, by running it on more boards.
///
/// ```
/// use puzzled_puzzles::{Behaviour, Diagnoser, Instance, Judge};
///
/// let judge: Judge = "jelly".parse()?;
/// // Stands for running a program that always prints `Hing`.
/// let run = |board: &Instance| match judge.canonical_solution(board).ok()?.steps {
///     Some(_) => Some(Behaviour::Printed("Hing".into())),
///     None => Some(Behaviour::Right),
/// };
/// let board = judge.read(b"2\n1 1\n1 -1\n")?;
/// let mut diagnoser = Diagnoser::new(judge, 1);
/// diagnoser.record(&board, Behaviour::Printed("Hing".into()));
/// assert_eq!(diagnoser.diagnose(run).unwrap().name, Some("always-unsolvable"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Diagnoser {
    judge: Judge,
    seed: u64,
    runs: Vec<(Instance, Behaviour)>,
}

impl Diagnoser {
    /// A diagnoser that knows of no runs. The boards that it tries follow from `seed`.
    pub fn new(judge: Judge, seed: u64) -> Self {
        Self { judge, seed, runs: Vec::new() }
    }

    /// Notes what the program did on a board. A board outside the judge's limits is ignored.
    pub fn record(&mut self, instance: &Instance, behaviour: Behaviour) {
        self.runs.push((instance.clone(), behaviour));
    }

    /// Explains the last failure that was recorded, if there is anything true to say.
    ///
    /// `run` runs the program on one board, up to a few hundred times. Once it gives `None`, as
    /// when time is up, it is not called again, and the diagnosis rests on the runs so far.
    pub fn diagnose(
        self,
        mut run: impl FnMut(&Instance) -> Option<Behaviour>,
    ) -> Option<Diagnosis> {
        with_puzzle!(self.judge.kind, P => self.diagnose_as::<P>(&mut run))
    }

    fn diagnose_as<P: Listed>(self, run: &mut RunProgram) -> Option<Diagnosis> {
        let mut evidence = Evidence::<P>::new(self.judge, self.seed, self.runs, run);
        let failure = evidence.failures().last()?.clone();
        rule::diagnose(&mut evidence).or_else(|| match failure.behaviour {
            Behaviour::Exhausted => Some(cost::diagnose(&mut evidence, &failure.found)),
            _ => pattern::diagnose(&mut evidence),
        })
    }
}
