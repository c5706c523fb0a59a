//! Sets of distinct boards that meet a request, the same on every machine.

use super::climb::{HillClimber, Target};
use crate::base::failure::Failure;
use crate::base::rng::Rng;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::generate::Size;
use std::collections::{HashSet, VecDeque};
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;

/// The work without a new board after which a set is given up as short: up to ten seconds.
const MOST_FRUITLESS_WORK: usize = 300_000_000;
/// The least that a candidate counts for, so that a few tiny boards run out quickly.
const LEAST_WORK: usize = MOST_FRUITLESS_WORK / 100_000;

/// What a set of boards should be like.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The number of boards.
    pub count: u64,
    /// The seed that they follow from.
    pub seed: u64,
    /// The size of every board; see [`Judge::size_of`].
    pub size: Option<(usize, usize)>,
    /// The fewest moves of every solvable board.
    pub steps: Option<RangeInclusive<u32>>,
    /// How many of the boards are unsolvable. If unset, none are when `steps` is set, and
    /// otherwise any number.
    pub unsolvable: Option<u64>,
    /// The threads to use. The boards do not depend on it.
    pub threads: usize,
}

impl Request {
    /// Any `count` boards.
    pub fn new(count: u64, seed: u64) -> Self {
        Self { count, seed, size: None, steps: None, unsolvable: None, threads: 1 }
    }
}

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
    /// The sizes at which a board could take the steps that are asked for.
    fitting_sizes: Vec<Size>,
    next_candidate: u64,
    candidates: VecDeque<Candidate>,
    /// The boards made so far that were drawn as solvable, and as unsolvable.
    made: [u64; 2],
    seen: Seen,
    fruitless_work: usize,
}

struct Candidate {
    is_unsolvable: bool,
    board: Option<Instance>,
    work: usize,
}

/// Remembers boards in 16 bytes each.
#[derive(Default)]
pub(super) struct Seen {
    hashers: [RandomState; 2],
    hashes: HashSet<[u64; 2]>,
}

impl Seen {
    pub(super) fn is_new(&mut self, board: &Instance) -> bool {
        self.hashes.insert(self.hashers.each_ref().map(|hasher| hasher.hash_one(board)))
    }
}

impl Judge {
    /// The size of the judge's largest board.
    pub fn largest_size(self) -> (usize, usize) {
        (*self.dialect.sides.end(), *self.dialect.sides.end())
    }
}

impl Generator {
    /// The same request gives the same boards for as long as this number stays the same.
    pub const VERSION: u32 = 1;

    /// A generator of the boards that `request` asks for.
    ///
    /// # Errors
    ///
    /// If the judge's limits rule the request out.
    pub fn new(judge: Judge, mut request: Request) -> Result<Self, Failure> {
        request.unsolvable = request
            .unsolvable
            .or(request.steps.as_ref().map(|_| 0))
            .map(|count| count.min(request.count));
        let fitting_sizes = with_puzzle!(judge.kind, P => fitting_sizes::<P>(judge, &request))
            .map_err(Failure::invalid)?;
        Ok(Self {
            judge,
            request,
            fitting_sizes,
            next_candidate: 0,
            candidates: VecDeque::new(),
            made: [0; 2],
            seen: Seen::default(),
            fruitless_work: 0,
        })
    }

    fn is_wanted(&self, is_unsolvable: bool) -> bool {
        let unsolvable = self.request.unsolvable.unwrap_or(0);
        self.made[usize::from(is_unsolvable)]
            < if is_unsolvable { unsolvable } else { self.request.count - unsolvable }
    }

    /// Makes the next candidates. Each depends only on the request and its index.
    fn draw_candidates(&mut self) {
        let missing = self.request.count - self.made[0] - self.made[1];
        let threads = (self.request.threads as u64).clamp(1, missing);
        let (first, each) = (self.next_candidate, (missing / threads).clamp(1, 32));
        let draw = |thread: u64| -> Vec<Candidate> {
            let indices = first + thread * each..first + (thread + 1) * each;
            with_puzzle!(self.judge.kind, P => {
                let mut climber = HillClimber::<P>::new(self.judge);
                indices.map(|index| self.candidate(&mut climber, index)).collect()
            })
        };
        let drawn: Vec<_> = std::thread::scope(|scope| {
            let others: Vec<_> =
                (1..threads).map(|thread| scope.spawn(move || draw(thread))).collect();
            let join = |other: std::thread::ScopedJoinHandle<_>| {
                other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            draw(0).into_iter().chain(others.into_iter().flat_map(join)).collect()
        });
        self.next_candidate += threads * each;
        self.candidates.extend(drawn);
    }

    fn candidate<P: Listed>(&self, climber: &mut HillClimber<P>, index: u64) -> Candidate {
        let (Self { judge, request, .. }, rng) = (self, &mut Rng::new(self.request.seed, index));
        let is_unsolvable =
            request.unsolvable.is_some_and(|count| rng.next() % request.count < count);
        if !self.is_wanted(is_unsolvable) {
            return Candidate { is_unsolvable, board: None, work: 0 };
        }
        let steps = wanted_steps(*judge, request);
        let sides = match rng.below(8) {
            0 => judge.dialect.sides.clone(),
            1 if request.steps.is_some() => 1..=4 * P::SMALL_SIDES.end(),
            _ => P::SMALL_SIDES.end() - 1..=2 * P::SMALL_SIDES.end(),
        };
        let mut size = request.size.unwrap_or_else(|| climber.size_within(rng, sides));
        let target = match (is_unsolvable, &request.steps) {
            (true, _) => Target::Unsolvable,
            (false, Some(_)) => {
                if !can_take::<P>(*judge, size, &steps) {
                    size = rng.pick(&self.fitting_sizes);
                }
                Target::Steps(steps.clone())
            }
            (false, None) => Target::in_turn(*judge, rng.below(1 << 16)),
        };
        let before = climber.work;
        let board = climber.climb(rng, size, &target).filter(|found| {
            match found.steps.filter(|&steps| steps <= judge.cap()) {
                _ if request.unsolvable.is_none() => true,
                Some(fewest) => !is_unsolvable && steps.contains(&fewest),
                None => is_unsolvable,
            }
        });
        Candidate {
            is_unsolvable,
            board: board.map(|found| found.board.into()),
            work: climber.work - before,
        }
    }
}

impl fmt::Debug for Generator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Generator")
            .field("judge", &self.judge)
            .field("request", &self.request)
            .finish_non_exhaustive()
    }
}

impl Iterator for Generator {
    type Item = Instance;

    fn next(&mut self) -> Option<Instance> {
        while self.made[0] + self.made[1] < self.request.count
            && self.fruitless_work < MOST_FRUITLESS_WORK
        {
            let Some(Candidate { is_unsolvable, board, work }) = self.candidates.pop_front() else {
                self.draw_candidates();
                continue;
            };
            if self.is_wanted(is_unsolvable) {
                self.fruitless_work += work.max(LEAST_WORK);
                if let Some(board) = board.filter(|board| self.seen.is_new(board)) {
                    self.made[usize::from(is_unsolvable)] += 1;
                    self.fruitless_work = 0;
                    return Some(board);
                }
            }
        }
        None
    }
}

fn wanted_steps(judge: Judge, request: &Request) -> RangeInclusive<u32> {
    request
        .steps
        .as_ref()
        .map_or(0..=judge.cap(), |steps| *steps.start()..=judge.cap().min(*steps.end()))
}

fn can_take<P: Listed>(judge: Judge, size: Size, steps: &RangeInclusive<u32>) -> bool {
    P::possible_steps(judge.variant::<P>(), size).is_some_and(|possible| {
        possible.start().max(steps.start()) <= possible.end().min(steps.end())
    })
}

/// The sizes at which a board could take the steps that are asked for, or why the request cannot be met.
fn fitting_sizes<P: Listed>(judge: Judge, request: &Request) -> Result<Vec<Size>, String> {
    let sides = &judge.dialect.sides;
    let is_possible = |&(rows, columns): &Size| {
        (rows == columns || !P::is_square(judge.variant::<P>()))
            && P::possible_steps(judge.variant::<P>(), (rows, columns)).is_some()
    };
    let all_sizes =
        sides.clone().flat_map(|rows| sides.clone().map(move |columns| (rows, columns)));
    let sizes: Vec<Size> = all_sizes
        .filter(|size| request.size.is_none_or(|wanted| wanted == *size))
        .filter(is_possible)
        .collect();
    let unsolvable = request.unsolvable.unwrap_or(0);
    let steps = wanted_steps(judge, request);
    let fitting: Vec<_> =
        sizes.iter().copied().filter(|&size| can_take::<P>(judge, size, &steps)).collect();
    if let Some((rows, columns)) = request.size.filter(|_| sizes.is_empty()) {
        let shape = if P::is_square(judge.variant::<P>()) { "its boards are square, " } else { "" };
        Err(format!(
            "judge {judge} has no board of {rows}x{columns}: {shape}each side is {} to {}, and the pieces must fit",
            sides.start(),
            sides.end()
        ))
    } else if unsolvable > 0 && !P::may_be_unsolvable(judge.variant::<P>()) {
        Err(format!("judge {judge} has no unsolvable boards"))
    } else if unsolvable < request.count && fitting.is_empty() {
        let cap = judge
            .dialect
            .cap
            .map_or(String::new(), |cap| format!(", and it counts more than {cap} as unsolvable"));
        let size = if request.size.is_some() { " of that size" } else { "" };
        Err(format!("no board{size} of judge {judge} takes that number of steps{cap}"))
    } else {
        Ok(fitting)
    }
}
