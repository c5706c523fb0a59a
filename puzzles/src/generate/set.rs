//! Sets of distinct boards that meet a request, the same on every machine.

use super::climb::HillClimber;
use super::request::{Class, Quota, Request, steps_at};
use super::seen::Seen;
use super::suite;
use super::target::Target;
use crate::base::failure::Failure;
use crate::base::rng::Rng;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::generate::Size;
use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;

/// The work without a new board after which a set is given up as short: up to ten seconds.
const MOST_FRUITLESS_WORK: usize = 300_000_000;
/// The least that a candidate counts for, so that a few tiny boards run out quickly.
const LEAST_WORK: usize = MOST_FRUITLESS_WORK / 100_000;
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
pub struct Generator {
    judge: Judge,
    request: Request,
    sizes: Vec<Size>,
    quotas: Vec<Quota>,
    /// The sum of what the quotas still miss.
    missing: u64,
    /// Whether this is a suite whose own boards have yet to be chosen.
    needs_plan: bool,
    next_candidate: u64,
    candidates: VecDeque<Candidate>,
    seen: Seen,
    fruitless_work: usize,
}

/// An attempt at a board for one quota.
struct Candidate {
    quota: usize,
    board: Option<Instance>,
    work: usize,
}

impl Generator {
    /// The same request gives the same boards for as long as this number stays the same.
    pub const VERSION: u32 = 2;

    /// A generator of the boards that `request` asks for.
    ///
    /// # Errors
    ///
    /// If the request contradicts itself, or the judge's limits rule it out.
    pub fn new(judge: Judge, request: Request) -> Result<Self, Failure> {
        with_puzzle!(judge.kind, P => {
            let sizes = request.sizes::<P>(judge).map_err(Failure::invalid)?;
            let quotas = request.quotas::<P>(judge, &sizes).map_err(Failure::invalid)?;
            Ok(Self {
                judge,
                sizes,
                quotas,
                missing: request.count,
                needs_plan: request.suite,
                request,
                next_candidate: 0,
                candidates: VecDeque::new(),
                seen: Seen::default(),
                fruitless_work: 0,
            })
        })
    }

    /// The next board, as from [`Iterator::next`], which can take seconds. `may_continue` is asked
    /// between attempts, and if it says no there is no board; a later call goes on unchanged.
    pub fn next_while(&mut self, may_continue: &mut dyn FnMut() -> bool) -> Option<Instance> {
        if self.needs_plan {
            let Request { seed, count, .. } = self.request;
            let boards = with_puzzle!(self.judge.kind, P => suite::plan::<P>(self.judge, seed, count, may_continue))?;
            let candidate = |board| Candidate { quota: 0, board: Some(board), work: 0 };
            self.candidates = boards.into_iter().map(candidate).collect();
            self.needs_plan = false;
        }
        while self.missing > 0 && self.fruitless_work < MOST_FRUITLESS_WORK {
            let Some(Candidate { quota, board, work }) = self.candidates.pop_front() else {
                self.draw_candidates(may_continue)?;
                continue;
            };
            if self.quotas[quota].missing > 0 {
                self.fruitless_work += work.max(LEAST_WORK);
                if let Some(board) = board.filter(|board| self.seen.is_new(board)) {
                    self.quotas[quota].missing -= 1;
                    self.missing -= 1;
                    self.fruitless_work = 0;
                    return Some(board);
                }
            }
        }
        None
    }

    /// Makes the next candidates, unless told to stop. Each depends only on the request and its
    /// index, so the threads change nothing.
    fn draw_candidates(&mut self, may_continue: &mut dyn FnMut() -> bool) -> Option<()> {
        // Candidates for a full quota cost nothing, so each round must hold some for the others.
        let wanted = self.missing.max(self.quotas.len() as u64);
        let threads = (self.request.threads as u64).clamp(1, self.missing);
        // The first rounds are short, so that the first boards come soon.
        let each = (wanted / threads).clamp(1, LARGEST_BATCH.min(8 + self.next_candidate));
        let first = self.next_candidate;
        let share = |thread: u64| first + thread * each..first + (thread + 1) * each;
        let drawn = std::thread::scope(|scope| {
            let this = &*self;
            let others: Vec<_> = (1..threads)
                .map(|thread| scope.spawn(move || this.draw(share(thread), &mut || true)))
                .collect();
            let mut drawn = this.draw(share(0), may_continue)?;
            for other in others {
                drawn
                    .extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Some(drawn)
        })?;
        self.next_candidate += threads * each;
        self.candidates.extend(drawn);
        Some(())
    }

    fn draw(
        &self,
        indices: Range<u64>,
        may_continue: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<Candidate>> {
        with_puzzle!(self.judge.kind, P => {
            let mut climber = HillClimber::<P>::quick(self.judge);
            let rotation = Target::rotation(self.judge);
            indices
                .map(|index| may_continue().then(|| self.candidate(&mut climber, &rotation, index)))
                .collect()
        })
    }

    fn candidate<P: Listed>(
        &self,
        climber: &mut HillClimber<P>,
        rotation: &[Target<P>],
        index: u64,
    ) -> Candidate {
        let Self { judge, request, .. } = self;
        let rng = &mut Rng::new(request.seed, index);
        let quota = self.choose_quota(rng);
        let Quota { class, missing } = &self.quotas[quota];
        if *missing == 0 {
            return Candidate { quota, board: None, work: 0 };
        }
        let small = *P::SMALL_SIDES.end();
        let sides = match rng.below(8) {
            0 => judge.dialect.sides.clone(),
            1 if request.steps.is_some() => 1..=4 * small,
            _ => small - 1..=2 * small,
        };
        let mut size = request.size.unwrap_or_else(|| climber.size_within(rng, sides));
        let before = climber.work;
        let found = match class {
            Class::Any => {
                let target = &rotation[rng.below(rotation.len())];
                climber.climb(rng, size, target)
            }
            Class::Unsolvable => climber.hit(rng, size, &Target::Unsolvable),
            Class::Steps(steps) => {
                let fits = |size: &Size| steps_at::<P>(*judge, *size, steps).is_some();
                if !fits(&size) {
                    let fitting: Vec<Size> = self.sizes.iter().copied().filter(fits).collect();
                    size = fitting.get(rng.below(fitting.len())).copied().unwrap_or(size);
                }
                climber.hit(rng, size, &Target::Steps(steps.clone()))
            }
        };
        Candidate {
            quota,
            board: found.map(|found| found.board.into()),
            work: climber.work - before,
        }
    }

    /// Unsolvable boards are drawn in proportion to their share, so that they are mixed in.
    fn choose_quota(&self, rng: &mut Rng) -> usize {
        let unsolvable = self.request.unsolvable.unwrap_or(0);
        let first_solvable = usize::from(unsolvable > 0);
        if rng.next() % self.request.count < unsolvable {
            0
        } else {
            first_solvable + rng.below(self.quotas.len() - first_solvable)
        }
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator")
            .field("judge", &self.judge)
            .field("request", &self.request)
            .field("missing", &self.missing)
            .finish_non_exhaustive()
    }
}

impl Iterator for Generator {
    type Item = Instance;

    fn next(&mut self) -> Option<Instance> {
        self.next_while(&mut || true)
    }
}
