//! The runs of a program so far, and the boards to run it on next.

use super::finding::Behaviour;
use crate::generate::climb::{Found, HillClimber, legal};
use crate::generate::seen::Seen;
use crate::generate::target::Target;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::generate::Size;

/// Each run that is out of time is a long wait, so the diagnosis ends after this many.
const MOST_EXHAUSTED: usize = 10;
/// Any program is quick on a board with no more cells than this.
const FEW_CELLS: usize = 2500;

pub(super) type RunProgram<'a> = dyn FnMut(&Instance) -> Option<Behaviour> + 'a;

#[derive(Clone)]
pub(super) struct Observation<P> {
    pub(super) found: Found<P>,
    pub(super) behaviour: Behaviour,
    /// False for a board that was made from a failing one, with which it shares much by chance.
    pub(super) is_independent: bool,
}

impl<P> Observation<P> {
    pub(super) fn has_failed(&self) -> bool {
        self.behaviour != Behaviour::Right
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.behaviour == Behaviour::Exhausted
    }
}

pub(super) struct Evidence<'a, 'b, P: Listed> {
    pub(super) judge: Judge,
    pub(super) climber: HillClimber<P>,
    pub(super) runs: Vec<Observation<P>>,
    pub(super) is_stopped: bool,
    run_program: &'a mut RunProgram<'b>,
    seen: Seen,
    /// What varied boards are aimed at in turn, and the next turn.
    targets: Vec<Target<P>>,
    turn: usize,
    edge_cases: std::vec::IntoIter<Option<P>>,
}

impl<'a, 'b, P: Listed> Evidence<'a, 'b, P> {
    pub(super) fn new(
        judge: Judge,
        seed: u64,
        recorded: Vec<(Instance, Behaviour)>,
        run_program: &'a mut RunProgram<'b>,
    ) -> Self {
        let mut climber = HillClimber::new(judge, seed, u64::MAX - 3);
        let mut seen = Seen::default();
        let mut runs: Vec<Observation<P>> = Vec::new();
        for (instance, behaviour) in recorded {
            seen.is_new(&instance);
            let board = judge.legal_board::<P>(&instance).ok();
            // A second failure is as a rule the first one, shrunk.
            let is_independent =
                behaviour == Behaviour::Right || !runs.iter().any(Observation::has_failed);
            let found = board.and_then(|board| climber.solve(board.clone()));
            runs.extend(found.map(|found| Observation { found, behaviour, is_independent }));
        }
        let mut targets = Target::rotation(judge, 1);
        // These tell each wrong cap from the next, and from none.
        for cap in P::rule_mistakes(judge.variant::<P>()).iter().filter_map(|mistake| mistake.cap) {
            targets.extend([cap, cap + 1].map(|steps| Target::Steps(steps..=steps)));
        }
        Self {
            judge,
            climber,
            runs,
            is_stopped: false,
            run_program,
            seen,
            targets,
            turn: 0,
            edge_cases: P::edge_cases(judge.variant::<P>()).into_iter(),
        }
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = &Observation<P>> {
        self.runs.iter().filter(|run| run.has_failed())
    }

    /// Runs the program on a board, unless it has been already or the diagnosis is over.
    pub(super) fn try_board(&mut self, found: Found<P>) -> Option<&mut Observation<P>> {
        let instance = found.board.clone().into();
        if self.is_stopped || !self.seen.is_new(&instance) {
            return None;
        }
        let behaviour = (self.run_program)(&instance);
        let exhausted = self.failures().filter(|run| run.is_exhausted()).count();
        self.is_stopped = behaviour.is_none() || exhausted >= MOST_EXHAUSTED;
        self.runs.push(Observation { found, behaviour: behaviour?, is_independent: true });
        self.runs.last_mut()
    }

    /// The next of a series of small boards that goes round all that a program can get wrong.
    pub(super) fn varied_board(&mut self) -> Option<Found<P>> {
        if self.climber.rng.percent(25)
            && let Some(edge_case) = self.edge_cases.next()
        {
            return self.climber.solve(legal(self.judge, edge_case)?);
        }
        let size = self.small_size();
        self.turn += 1;
        self.climber.climb(size, &self.targets[self.turn % self.targets.len()])
    }

    /// How many varied boards go once round their targets.
    pub(super) fn round_length(&self) -> usize {
        self.targets.len() * 4 / 3
    }

    /// A board that meets the target, of a small size or of one up to that of a failure.
    pub(super) fn aimed_board(&mut self, target: &Target<P>) -> Option<Found<P>> {
        let variant = self.judge.variant::<P>();
        let size = match self.any_failure().map(|found| found.board.size(variant)) {
            Some(size) if self.climber.rng.percent(25) => size,
            Some((rows, columns)) if self.climber.rng.percent(25) => {
                self.climber.size_within(1..=rows.max(columns))
            }
            _ => self.small_size(),
        };
        self.climber.hit(size, target)
    }

    /// Runs the program on a board that is near one on which it has failed.
    pub(super) fn try_near_a_failure(&mut self) -> Option<()> {
        let board = self.any_failure()?.board.into();
        let mutated = self.judge.mutated(&board, self.climber.rng.next())?;
        let found = self.climber.solve(P::of(&mutated)?.clone())?;
        self.try_board(found)?.is_independent = false;
        Some(())
    }

    /// A failing board: if possible, not so large that runs on others like it would be slow.
    pub(super) fn any_failure(&mut self) -> Option<Found<P>> {
        let failing = self.runs.iter().filter(|run| run.has_failed()).map(|run| &run.found);
        let (small, large): (Vec<_>, _) =
            failing.partition(|it| it.board.cell_count() <= FEW_CELLS);
        let boards = if small.is_empty() { large } else { small };
        boards.get(self.climber.rng.below(boards.len())).copied().cloned()
    }

    fn small_size(&mut self) -> Size {
        let small = *P::SMALL_SIDES.end();
        let least = if self.climber.rng.percent(25) { *P::SMALL_SIDES.start() } else { small - 1 };
        self.climber.size_within(least..=2 * small)
    }
}
