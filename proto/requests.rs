//! Constructors for the requests, and short ways into a result. Messages may gain fields, so
//! other crates cannot write them as literals.

use crate::v1::instance::Puzzle;
use crate::v1::solve_result::Outcome;
use crate::v1::{
    BoardSize, DrawRequest, Failure, GenerateRequest, Instance, Jelly, Marbles, Monkey, Moves,
    Options, PlayRequest, Snakes, SnakesJump, SolveBatchRequest, SolveRequest, SolveResult,
    SolveStreamRequest, StepRange, VerifyRequest, VerifyStreamRequest,
};
use std::ops::RangeInclusive;

/// These constructors check nothing: the daemon does, and so does [`Instance::validate`].
///
/// ```
/// use puzzled_wire::v1::Instance;
///
/// let board = Instance::marbles(["#####", "#R.O#", "#B###", "#####"]).with_judge("15653");
/// let (judge, _validated) = board.with_id("first").validate()?;
/// assert_eq!(judge.name(), "15653");
/// # Ok::<(), puzzled_puzzles::Failure>(())
/// ```
impl Instance {
    /// A jelly board from its cells row by row. The last is the goal, and its value is ignored.
    pub fn jelly(side: u32, cells: impl IntoIterator<Item = i64>) -> Self {
        Self::holding(Puzzle::Jelly(Jelly { side, cells: cells.into_iter().collect() }))
    }

    /// A monkey board from its cells row by row, 0 for free and 1 for blocked.
    pub fn monkey(max_jumps: u32, width: u32, height: u32, cells: impl Into<Vec<u8>>) -> Self {
        let cells = cells.into().into();
        Self::holding(Puzzle::Monkey(Monkey { max_jumps, width, height, cells }))
    }

    /// A snakes board from its ladders and snakes, each as from and to.
    pub fn snakes(squares: u32, jumps: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let jumps = jumps.into_iter().map(|(from, to)| SnakesJump { from, to }).collect();
        Self::holding(Puzzle::Snakes(Snakes { squares, jumps }))
    }

    /// A marbles board from its rows of `. # O R B`. Rows of unequal length make an invalid board.
    pub fn marbles(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        // By the longest row, so that no short and long rows can add up to a whole board.
        let columns = rows.iter().map(|row| row.as_ref().len()).max().unwrap_or(0) as u32;
        let cells = rows.iter().map(AsRef::as_ref).collect();
        Self::holding(Puzzle::Marbles(Marbles { rows: rows.len() as u32, columns, cells }))
    }

    /// With a label, which is copied to the result.
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Under one judge's rules, such as `15653`, in place of the puzzle's default.
    pub fn with_judge(self, judge: impl Into<String>) -> Self {
        Self { judge: judge.into(), ..self }
    }

    fn holding(puzzle: Puzzle) -> Self {
        Self { puzzle: Some(puzzle), ..Self::default() }
    }
}

impl Moves {
    /// A route in its puzzle's notation, such as `R DDR RRU`.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self { text: text.into(), puzzle: None }
    }
}

/// ```
/// let options = puzzled_wire::v1::Options::new().with_moves().in_order();
/// assert!(options.moves && options.ordered);
/// ```
impl Options {
    /// No routes, results in any order, and the daemon's limit on memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks for a shortest route for each solved board.
    pub fn with_moves(self) -> Self {
        Self { moves: true, ..self }
    }

    /// Asks for the results in the order of the instances.
    pub fn in_order(self) -> Self {
        Self { ordered: true, ..self }
    }

    /// Lowers the daemon's limit on the memory of each search.
    pub fn with_search_memory(self, bytes: u64) -> Self {
        Self { search_memory_bytes: bytes, ..self }
    }
}

macro_rules! impl_with_options {
    ($($Request:ty),*) => {$(
        impl $Request {
            /// With these options in place of the defaults.
            pub fn with_options(self, options: Options) -> Self {
                Self { options: Some(options), ..self }
            }
        }
    )*};
}

impl_with_options!(
    SolveRequest,
    SolveBatchRequest,
    SolveStreamRequest,
    VerifyRequest,
    VerifyStreamRequest,
    GenerateRequest,
    DrawRequest,
    PlayRequest
);

macro_rules! impl_about_one_board {
    ($($Request:ty: $new:literal, $moves:literal;)*) => {$(
        impl $Request {
            #[doc = $new]
            pub fn new(instance: Instance) -> Self {
                Self { instance: Some(instance), ..Self::default() }
            }

            #[doc = concat!($moves, ", in the puzzle's notation.")]
            pub fn with_moves(self, moves: impl Into<String>) -> Self {
                Self { moves: Some(Moves::from_text(moves)), ..self }
            }
        }
    )*};
}

impl_about_one_board! {
    VerifyRequest: "A claim about a board. Add an answer, moves, or both.", "Claims a route";
    DrawRequest: "Asks for a picture that gives nothing away.", "Draws a route too";
    PlayRequest: "Asks how a game stands at its start.", "After these moves";
}

impl SolveRequest {
    /// Asks for one board's answer.
    pub fn new(instance: Instance) -> Self {
        Self { instance: Some(instance), options: None }
    }
}

impl From<Instance> for SolveRequest {
    fn from(instance: Instance) -> Self {
        Self::new(instance)
    }
}

impl SolveBatchRequest {
    /// Asks for the answers of boards of any mix of puzzles.
    pub fn new(instances: impl IntoIterator<Item = Instance>) -> Self {
        Self { instances: instances.into_iter().collect(), options: None }
    }
}

impl SolveStreamRequest {
    /// The next boards of a stream. A few thousand in each message is far faster than one.
    pub fn new(instances: impl IntoIterator<Item = Instance>) -> Self {
        Self { instances: instances.into_iter().collect(), options: None }
    }
}

/// ```
/// use puzzled_wire::v1::{Instance, VerifyRequest};
///
/// let claim = VerifyRequest::new(Instance::snakes(100, [(2, 99)])).with_answer("2");
/// assert_eq!(claim.with_moves("1 1").answer(), "2");
/// ```
impl VerifyRequest {
    /// Claims the first line of the judge's output. Any later lines claim a route.
    pub fn with_answer(self, answer: impl Into<String>) -> Self {
        Self { answer: Some(answer.into()), ..self }
    }

    /// Claims a program's whole output, to be graded as the judge would.
    pub fn with_program_output(self, output: impl Into<String>) -> Self {
        Self { as_judge: true, ..self.with_answer(output) }
    }
}

impl VerifyStreamRequest {
    /// The next claims of a stream.
    pub fn new(claims: impl IntoIterator<Item = VerifyRequest>) -> Self {
        Self { claims: claims.into_iter().collect(), options: None }
    }
}

/// ```
/// use puzzled_wire::v1::GenerateRequest;
///
/// let request = GenerateRequest::new("marbles", 20).with_seed(7).with_steps(8..=10);
/// assert_eq!(request.with_unsolvable(0.25).count, 20);
/// ```
impl GenerateRequest {
    /// Asks for `count` boards of a puzzle or judge, from seed 0.
    pub fn new(judge: impl Into<String>, count: u64) -> Self {
        Self { judge: judge.into(), count, ..Self::default() }
    }

    /// Asks for a test set that wrong programs fail. It takes no filters.
    pub fn suite(judge: impl Into<String>) -> Self {
        Self { suite: true, ..Self::new(judge, 0) }
    }

    /// From this seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Every board of this size. For snakes it is ladders and snakes.
    pub fn with_size(self, rows: u32, columns: u32) -> Self {
        Self { size: Some(BoardSize { rows, columns }), ..self }
    }

    /// Every solvable board with its fewest moves in this range.
    pub fn with_steps(self, steps: RangeInclusive<u32>) -> Self {
        Self { steps: Some(StepRange { min: *steps.start(), max: Some(*steps.end()) }), ..self }
    }

    /// With this share of unsolvable boards, from 0 to 1.
    pub fn with_unsolvable(self, share: f64) -> Self {
        Self { unsolvable: Some(share), ..self }
    }
}

impl DrawRequest {
    /// Solves the board, and draws a shortest route and the answer.
    pub fn with_shortest_route(self) -> Self {
        Self { shortest_route: true, ..self }
    }
}

impl SolveResult {
    /// The fewest moves, if the board was solved.
    pub fn steps(&self) -> Option<u32> {
        match &self.outcome {
            Some(Outcome::Solved(solved)) => Some(solved.steps),
            _ => None,
        }
    }

    /// A shortest route in the puzzle's notation, if there is one and it was asked for.
    pub fn moves(&self) -> Option<&str> {
        match &self.outcome {
            Some(Outcome::Solved(solved)) => Some(&solved.moves.as_ref()?.text),
            _ => None,
        }
    }

    /// Whether the board is proved to have no solution. A failure proves nothing.
    pub fn is_unsolvable(&self) -> bool {
        matches!(self.outcome, Some(Outcome::Unsolvable(_)))
    }

    /// Why the instance was refused or its search was stopped, if it was.
    pub fn failure(&self) -> Option<&Failure> {
        match &self.outcome {
            Some(Outcome::Failure(failure)) => Some(failure),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::v1::Instance;

    #[test]
    fn typed_boards_equal_their_text() {
        for (typed, judge, text) in [
            (Instance::jelly(2, [1, 0, 1, -1]), "jelly", "2\n1 0\n1 -1\n"),
            (Instance::monkey(1, 3, 2, [0, 1, 0, 0, 1, 0]), "monkey", "1\n3 2\n0 1 0\n0 1 0\n"),
            (Instance::snakes(100, [(2, 60), (61, 50)]), "snakes", "1 1\n2 60\n61 50\n"),
            (
                Instance::marbles(["#####", "#RBO#", "#####"]),
                "marbles",
                "3 5\n#####\n#RBO#\n#####\n",
            ),
        ] {
            let from_text = Instance::from_text(judge, text);
            assert_eq!(typed.validate().unwrap(), from_text.validate().unwrap());
        }
    }

    #[test]
    fn marbles_rows_of_unequal_length_are_invalid() {
        assert!(Instance::marbles(["#####", "#RBO##", "####"]).validate().is_err());
    }
}
