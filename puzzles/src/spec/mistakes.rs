//! What a puzzle brings to diagnosis: the mistakes that programs make, each with a small solver
//! that makes it too, and the features by which failures can be described.

use super::dialect::{Dialect, Variant};
use super::generate::{Property, Size};
use super::parse::Parse;
use super::positions::fewest_moves_using;
use super::rules::Rules;
use crate::base::rng::Rng;
use foldhash::HashMap;
use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;

pub(crate) trait Mistakes: Rules + Parse {
    /// What may be true of a board, worded to follow "only when".
    const FEATURES: &'static [(&'static str, Property<Self>)];

    /// A move as a noun, such as "a roll of 6".
    fn move_name(step: Self::Move) -> String;
    /// A size, with its two numbers in the order of the judge's header.
    fn size_in_words(_: Variant<Self::Layout>, (rows, columns): Size) -> String {
        format!("{rows}x{columns}")
    }
    /// Lists the mistakes of rule. Generated sets depend on their order and their turns.
    fn list_rule_mistakes(judge: Variant<Self::Layout>, known: &mut Catalogue<Self>);
    fn cost_mistakes(judge: Variant<Self::Layout>) -> Vec<CostMistake<Self>>;

    fn rule_mistakes(judge: Variant<Self::Layout>) -> Vec<Arc<RuleMistake<Self>>> {
        let mut known = Catalogue { dialect: judge.dialect, current: ("", ""), forms: Vec::new() };
        Self::list_rule_mistakes(judge, &mut known);
        known.forms.into_iter().map(Arc::new).collect()
    }
}

/// What a mistaken program does on a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Prediction {
    /// It finds these fewest moves, before any cap.
    Finds(Option<u32>),
    /// It crashes or never ends.
    NoAnswer,
}

type Solve<P> = dyn Fn(&P, usize) -> Prediction + Send + Sync;

/// One form of a mistake of rule. A program has the same form on every board.
pub(crate) struct RuleMistake<P: Rules> {
    pub(crate) name: &'static str,
    /// What the program does, worded to follow "it".
    pub(crate) summary: &'static str,
    /// What sets this form apart from the others of its name, if there are any.
    pub(crate) form: String,
    /// The output may also depend on details that are no part of the mistake, such as the order of
    /// the moves. The solver takes a number below this one, which settles them.
    tie_breaks: usize,
    solve: Box<Solve<P>>,
    dialect: &'static Dialect,
    /// The cap on moves that the program uses in place of the judge's.
    pub(crate) cap: Option<u32>,
    pub(crate) missing_move: Option<P::Move>,
    /// How many of the generator's turns aim at it. It needs none if ordinary boards expose it.
    pub(crate) turns: usize,
}

pub(crate) const ALWAYS_UNSOLVABLE: &str = "always-unsolvable";

/// Collects a judge's mistakes of rule: each is named, and then its forms are added.
pub(crate) struct Catalogue<P: Rules> {
    dialect: &'static Dialect,
    /// The name and the summary.
    current: (&'static str, &'static str),
    forms: Vec<RuleMistake<P>>,
}

impl<P: Mistakes> Catalogue<P> {
    pub(crate) fn mistake(&mut self, name: &'static str, summary: &'static str) {
        self.current = (name, summary);
    }

    /// Adds a form, with the generator's turns for it and a solver that makes it.
    pub(crate) fn form(
        &mut self,
        form: &str,
        turns: usize,
        solve: impl Fn(&P) -> Option<u32> + Send + Sync + 'static,
    ) -> &mut RuleMistake<P> {
        self.form_with_ties(form, turns, 1, move |board, _| Prediction::Finds(solve(board)))
    }

    pub(crate) fn form_with_ties(
        &mut self,
        form: &str,
        turns: usize,
        tie_breaks: usize,
        solve: impl Fn(&P, usize) -> Prediction + Send + Sync + 'static,
    ) -> &mut RuleMistake<P> {
        let ((name, summary), at) = (self.current, self.forms.len());
        self.forms.push(RuleMistake {
            name,
            summary,
            form: form.into(),
            tie_breaks,
            solve: Box::new(solve),
            dialect: self.dialect,
            cap: None,
            missing_move: None,
            turns,
        });
        &mut self.forms[at]
    }

    pub(crate) fn always_unsolvable(&mut self, turns: usize) {
        self.mistake(ALWAYS_UNSOLVABLE, "never finds a route");
        self.form("", turns, |_| None);
    }

    /// One form for each move, with the turns in the order of the moves.
    pub(crate) fn missing_moves(&mut self, turns: &[usize]) {
        self.mistake("missing-move", "lacks one of the moves");
        for (&(missing, _), &turns) in P::MOVES.iter().zip(turns) {
            let solve = move |board: &P| fewest_moves_using(board, |step| step != missing);
            self.form(&P::move_name(missing), turns, solve).missing_move = Some(missing);
        }
    }
}

impl<P: Rules> RuleMistake<P> {
    /// The name, and the form if it has one.
    pub(crate) fn label(&self) -> String {
        let Self { name, form, .. } = self;
        if form.is_empty() { name.to_string() } else { format!("{name} ({form})") }
    }

    /// What the program does under each tie-break, in the form that [`as_answered`] gives.
    pub(crate) fn predictions(&self, board: &P) -> impl Iterator<Item = Prediction> {
        (0..self.tie_breaks).map(move |tie_break| match (self.solve)(board, tie_break) {
            Prediction::Finds(steps) => {
                answered(self.dialect, self.cap.or(self.dialect.cap), steps)
            }
            Prediction::NoAnswer => Prediction::NoAnswer,
        })
    }

    /// Whether the program fails under each of the first `tie_breaks`, on a board with these fewest
    /// moves.
    pub(crate) fn is_exposed(&self, board: &P, steps: Option<u32>, tie_breaks: usize) -> bool {
        let right = as_answered(self.dialect, steps);
        let is_beyond_help = self.missing_move.is_some() && right == Prediction::Finds(None);
        !is_beyond_help && self.predictions(board).take(tie_breaks).all(|found| found != right)
    }
}

/// As much of the fewest moves as the judge's answer tells: none past its cap, and 0 for a yes.
pub(crate) fn as_answered(dialect: &Dialect, steps: Option<u32>) -> Prediction {
    answered(dialect, dialect.cap, steps)
}

fn answered(dialect: &Dialect, cap: Option<u32>, steps: Option<u32>) -> Prediction {
    let steps = steps.filter(|&steps| cap.is_none_or(|cap| steps <= cap));
    Prediction::Finds(steps.map(|steps| if dialect.words.is_some() { 0 } else { steps }))
}

/// Bounds on the number of states that a program visits, over all orders of its moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Work {
    pub(crate) least: u64,
    pub(crate) most: u64,
}

impl Work {
    /// Counting stops here, since no program gets so far.
    pub(crate) const ENDLESS: u64 = 1_000_000_000_000;
    /// From here on a program takes seconds, or gigabytes for its queue.
    pub(crate) const HEAVY: u64 = 100_000_000;
}

/// Builds a board that is likely to make one mistake costly.
pub(crate) type CostlyBoard<P> = fn(&mut Rng, Variant<<P as Parse>::Layout>) -> Option<P>;

/// A mistake that leaves the answers right, but makes the work explode on some boards.
pub(crate) struct CostMistake<P: Parse> {
    pub(crate) name: &'static str,
    /// What the program does, worded to follow "it".
    pub(crate) summary: &'static str,
    /// The work on a board, given its fewest moves.
    pub(crate) work: fn(&P, Option<u32>) -> Work,
    pub(crate) costly_board: CostlyBoard<P>,
    /// Whether the program does far better than one that marks no state as visited.
    pub(crate) marks_some_states: bool,
}

impl<P: Mistakes> CostMistake<P> {
    pub(crate) fn marks_on_dequeue(costly_board: CostlyBoard<P>) -> Self {
        Self {
            name: "marks-on-dequeue",
            summary: "goes on from a state once for each shortest route to it, and so walks every equally short route",
            // A state is queued again from the level before it, and in some orders from its own.
            work: |board, steps| {
                let [before, after] = [steps.map(|at| at.max(1) - 1), steps.map(|at| at + 1)];
                let least = queue_entries(board, before, |_, _, age| age == 0);
                Work { least, most: queue_entries(board, after, |_, _, age| age <= 1) }
            },
            costly_board,
            marks_some_states: true,
        }
    }
}

/// How many entries a breadth-first search makes in its queue, up to `last_level`, if it marks too
/// little. `is_unmarked` tells whether a move from a state gets past the marks, given how many
/// levels ago its end was first queued. Equal entries are counted together, so this is quick.
pub(crate) fn queue_entries<P: Rules>(
    board: &P,
    last_level: Option<u32>,
    is_unmarked: impl Fn(P::State, P::Move, u32) -> bool,
) -> u64 {
    // For each state, its first level, and its entries in the two levels at hand, by their parity.
    let mut queued = HashMap::from_iter([(board.start(), (0, [1, 0]))]);
    let mut queue = VecDeque::from([(board.start(), 0)]);
    let mut total = 1;
    while let Some((state, level)) = queue.pop_front().filter(|entry| Some(entry.1) != last_level) {
        if total >= Work::ENDLESS || last_level.is_none() && level as usize > 2 * queued.len() {
            return Work::ENDLESS;
        }
        let parity = level as usize % 2;
        let copies = queued.get_mut(&state).map_or(0, |(_, copies)| take(&mut copies[parity]));
        for (step, next) in board.successors(state) {
            let is_new = !queued.contains_key(&next);
            let (first_level, entries) = queued.entry(next).or_insert((level + 1, [0; 2]));
            let is_unmarked = is_unmarked(state, step, level + 1 - *first_level);
            let added = if is_unmarked { copies } else { is_new.into() };
            if added > 0 && entries[1 - parity] == 0 {
                queue.push_back((next, level + 1));
            }
            entries[1 - parity] += added;
            total += added;
        }
    }
    total.min(Work::ENDLESS)
}
