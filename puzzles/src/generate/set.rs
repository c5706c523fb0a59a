//! Sets of distinct boards that meet a request, the same on every machine.

use super::climb::HillClimber;
use super::generated::{Generated, stopped};
use super::quota::{Class, Quota, leave_out_unfound, quotas};
use super::request::Request;
use super::seen::Seen;
use super::split::Split;
use super::suite;
use super::target::Target;
use crate::base::failure::Failure;
use crate::base::rng::Rng;
use crate::base::threads::{MayContinue, on_threads};
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::generate::{Generate, Size};
use std::collections::VecDeque;

/// The work without a new board after which a set is given up: a few seconds at most.
const MOST_FRUITLESS_WORK: usize = 300_000_000;
/// The least that a candidate counts for, so that a few tiny boards run out quickly.
const LEAST_WORK: usize = 3000;
/// The most candidates that a thread makes at a time.
const LARGEST_BATCH: u64 = 256;

/// Yields the boards of a [`Request`], or fewer if it cannot find enough.
///
/// ```
/// use puzzled_puzzles::{Generator, Judge, Request};
///
/// let judge: Judge = "marbles".parse()?;
/// let mut request = Request::new(5, 2024);
/// request.size = Some((6, 7));
/// let boards: Vec<_> = Generator::new(judge, request)?.collect();
/// assert_eq!(boards.len(), 5);
/// assert!(boards.iter().all(|board| judge.size_of(board) == (6, 7)));
/// # Ok::<(), puzzled_puzzles::Failure>(())
/// ```
#[derive(Debug)]
pub struct Generator {
    judge: Judge,
    request: Request,
    sizes: Vec<Size>,
    quotas: Vec<Quota>,
    left_out: Option<String>,
    made: u64,
    /// The boards of a suite that are still to come, once they have been chosen.
    plan: Option<std::vec::IntoIter<Generated>>,
    /// The number of the first of `candidates`.
    next_candidate: u64,
    candidates: VecDeque<Candidate>,
    seen: Seen,
    /// The work since the last board.
    fruitless_work: usize,
}

/// An attempt at a board for one quota.
#[derive(Debug, Default)]
struct Candidate {
    quota: usize,
    board: Option<Instance>,
    work: usize,
}

impl Generator {
    /// The same request gives the same boards for as long as this number stays the same.
    pub const VERSION: u32 = 3;

    /// A generator of the boards that `request` asks for.
    ///
    /// # Errors
    ///
    /// If the request contradicts itself, or no such board can exist.
    pub fn new(judge: Judge, mut request: Request) -> Result<Self, Failure> {
        request.size = request.largest_size.then(|| judge.largest_size()).or(request.size);
        let (sizes, quotas) = with_puzzle!(judge.kind, P => {
            request.check::<P>(judge).map_err(Failure::invalid)?;
            let sizes = request.sizes::<P>(judge).map_err(Failure::invalid)?;
            let quotas = quotas::<P>(&request, judge, &sizes).map_err(Failure::invalid)?;
            (sizes, quotas)
        });
        Ok(Self {
            judge,
            request,
            sizes,
            quotas,
            left_out: None,
            made: 0,
            plan: None,
            next_candidate: 0,
            candidates: VecDeque::new(),
            seen: Seen::default(),
            fruitless_work: 0,
        })
    }

    /// The number of boards in the whole set.
    pub fn wanted(&self) -> u64 {
        self.request.wanted()
    }

    /// Roughly the most bytes that making and describing the set takes on one thread.
    pub fn memory(&self) -> usize {
        let states = with_puzzle!(self.judge.kind, P => self.request.most_states::<P>(self.judge));
        (self.wanted() as usize).saturating_mul(40).saturating_add(16 * states + (4 << 20))
    }

    /// Whether the request's size or K is larger than the judge allows.
    pub fn is_past_limits(&self) -> bool {
        let (rows, columns) = self.request.size.unwrap_or_default();
        let jumps = self.request.jumps.as_ref().map(|jumps| *jumps.end());
        rows.max(columns) > self.judge.largest_size().0
            || jumps > with_puzzle!(self.judge.kind, P => P::MOST_JUMPS)
    }

    /// A note that names the lengths for which no board was found, if an even spread has so far had
    /// to leave any out.
    pub fn left_out(&self) -> Option<String> {
        self.left_out.clone()
    }

    /// The next board, or none when the set is complete. It can take seconds, during which
    /// `may_continue` is asked every few milliseconds.
    ///
    /// # Errors
    ///
    /// [`OutOfTime`](crate::FailureCode::OutOfTime) if `may_continue` says no; a later call goes on
    /// unchanged. [`Invalid`](crate::FailureCode::Invalid) if no further board can be found.
    pub fn next_while(
        &mut self,
        may_continue: &mut MayContinue,
    ) -> Result<Option<Generated>, Failure> {
        let (judge, wanted, index) = (self.judge, self.wanted(), self.made);
        if index == wanted {
            return Ok(None);
        }
        if self.request.suite && self.plan.is_none() {
            let plan = with_puzzle!(judge.kind, P => suite::plan::<P>);
            self.plan = Some(plan(judge, self.request.seed, wanted, may_continue)?.into_iter());
        }
        let generated = match self.plan.as_mut().and_then(Iterator::next) {
            Some(planned) => {
                self.seen.is_new(&planned.board);
                planned
            }
            None => {
                let group = self.request.suite.then_some(suite::EDGE_CASES);
                let board = self.find(may_continue)?;
                Generated { index, board, group, judge, earlier_cases: Vec::new() }
            }
        };
        self.made += 1;
        Ok(Some(generated))
    }

    fn find(&mut self, may_continue: &mut MayContinue) -> Result<Instance, Failure> {
        loop {
            if self.fruitless_work > MOST_FRUITLESS_WORK {
                let (made, wanted) = (self.made, self.wanted());
                let cause = format!("found only {made} of the {wanted} distinct boards asked for");
                let note = leave_out_unfound(&mut self.quotas);
                self.left_out = Some(note.ok_or(Failure::invalid(format!("fell short: {cause}")))?);
                self.fruitless_work = 0;
                self.candidates.clear();
            }
            let Some(Candidate { quota, board, work }) = self.candidates.pop_front() else {
                with_puzzle!(self.judge.kind, P => self.draw_candidates::<P>(may_continue))?;
                continue;
            };
            self.next_candidate += 1;
            let quota = &mut self.quotas[quota];
            if quota.missing > 0 {
                self.fruitless_work += work.max(LEAST_WORK);
                if let Some(board) = board.filter(|board| self.seen.is_new(board)) {
                    quota.missing -= 1;
                    quota.made += 1;
                    self.fruitless_work = 0;
                    return Ok(board);
                }
            }
        }
    }

    /// Each candidate depends only on the request and its number, so the threads change nothing.
    fn draw_candidates<P: Listed>(
        &mut self,
        may_continue: &mut MayContinue,
    ) -> Result<(), Failure> {
        let (first, missing) = (self.next_candidate, self.wanted() - self.made);
        let threads = (self.request.threads as u64).clamp(1, missing);
        // Candidates for a full quota cost nothing, so each round must hold some for the others.
        let each = missing.max(self.quotas.len() as u64) / threads;
        // The first rounds are short, so that the first boards come soon.
        let each = each.min(LARGEST_BATCH).min(8 + first);
        let drawn = on_threads(threads as usize, may_continue, |thread, may_continue| {
            let mut climber =
                HillClimber::<P, _>::stoppable(self.judge, Rng::new(0, 0), may_continue);
            (climber.is_quick, climber.jumps) = (true, self.request.jumps.clone());
            let rotation = Target::rotation(self.judge, usize::MAX);
            let numbers = (first + thread as u64 * each..).take(each as usize);
            Vec::from_iter(numbers.map(|number| self.candidate(&mut climber, &rotation, number)))
        });
        self.candidates.extend(drawn.into_iter().flatten().map_while(|candidate| candidate));
        if self.candidates.len() as u64 == threads * each { Ok(()) } else { Err(stopped()) }
    }

    /// There is none if the climber was stopped.
    fn candidate<P: Listed>(
        &self,
        climber: &mut HillClimber<P, &mut MayContinue>,
        rotation: &[Target<P>],
        number: u64,
    ) -> Option<Candidate> {
        let Self { judge, request, .. } = self;
        climber.rng = Rng::new(request.seed, number);
        let quota = self.choose_quota(&mut climber.rng);
        let Quota { class, missing, .. } = &self.quotas[quota];
        if *missing == 0 || climber.is_stopped {
            return climber.is_running().then(|| Candidate { quota, ..Candidate::default() });
        }
        let small = *P::SMALL_SIDES.end();
        let sides = match climber.rng.below(8) {
            0 => judge.dialect.sides.clone(),
            1 if request.steps.is_some() => 1..=4 * small,
            _ => small - 1..=2 * small,
        };
        let fits = |size: &Size| match class {
            Class::Steps(steps) => request.steps_at::<P>(*judge, *size, steps).is_some(),
            Class::Any | Class::Unsolvable => true,
        };
        let any_size = |_| request.size.unwrap_or_else(|| climber.size_within(sides.clone()));
        let size = (0..8).map(any_size).find(fits).or_else(|| {
            let fitting: Vec<Size> = self.sizes.iter().copied().filter(fits).collect();
            fitting.get(climber.rng.below(fitting.len())).copied()
        });
        let before = climber.work;
        let found = size.and_then(|size| match class {
            Class::Any => {
                let target = &rotation[climber.rng.below(rotation.len())];
                climber.climb(size, target)
            }
            Class::Unsolvable => climber.hit(size, &Target::Unsolvable),
            Class::Steps(steps) => climber.hit(size, &Target::Steps(steps.clone())),
        });
        let board = found.map(|found| found.board.into());
        let board = board.filter(|board| request.split.is_none_or(|it| it == Split::of(board)));
        let work = climber.work - before;
        climber.is_running().then_some(Candidate { quota, board, work })
    }

    /// Unsolvable boards are drawn in proportion to their share, so that they are mixed in.
    fn choose_quota(&self, rng: &mut Rng) -> usize {
        let unsolvable = self.request.unsolvable_count();
        let first = usize::from(unsolvable > 0);
        let is_solvable = rng.next() % self.wanted() >= unsolvable;
        if is_solvable { first + rng.below(self.quotas.len() - first) } else { 0 }
    }
}

impl Iterator for Generator {
    type Item = Instance;

    fn next(&mut self) -> Option<Instance> {
        self.next_while(&mut || true).ok()?.map(|generated| generated.board)
    }
}

impl Judge {
    /// The tests of the usual suite for this seed, smallest first; see [`Request::suite`].
    pub fn suite(self, seed: u64) -> Vec<Generated> {
        let request = Request { suite: true, ..Request::new(None, seed) };
        let mut generator = Generator::new(self, request).ok();
        std::iter::from_fn(|| generator.as_mut()?.next_while(&mut || true).ok()?).collect()
    }
}
