//! A game that is played turn by turn: where it stands, and what each move would lead to.

#[cfg(test)]
mod tests;

use crate::base::budget::{Budget, Limits, Stop};
use crate::base::failure::Failure;
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;
use crate::spec::game::Game;
use crate::spec::route;
use crate::spec::search::Search;

/// Where a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum PlayStatus {
    /// There is a move to make, even if the goal is out of reach.
    Playing,
    /// The goal is reached.
    Won,
    /// A move lost the game, no move is left, or the judge's cap on moves is used up.
    Lost,
    /// A move is against the rules, or unreadable.
    Illegal,
}

impl PlayStatus {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A move that a player may make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move in the puzzle's notation.
    pub name: &'static str,
    /// The fewest moves after it, or `None` if it puts the goal out of reach.
    pub steps_left: Option<u32>,
}

/// The result of [`Judge::play`]. After an illegal move, it describes the position before that
/// move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Play {
    /// Where the game stands.
    pub status: PlayStatus,
    /// The illegal move, counted from 1.
    pub illegal_move: Option<usize>,
    /// Why the game is lost or the move is illegal. Otherwise it is empty.
    pub reason: String,
    /// The moves that were made, in the puzzle's notation.
    pub moves: String,
    /// The fewest moves from here, or `None` if the goal is out of reach under the judge's rules.
    pub steps_left: Option<u32>,
    /// Each legal move, losing ones too. A game that is over has none.
    pub choices: Vec<Choice>,
}

impl Judge {
    /// Makes `moves` on a board, and rates each move that could come next.
    ///
    /// ```
    /// use puzzled_puzzles::{Judge, Limits, PlayStatus};
    ///
    /// let judge: Judge = "marbles".parse()?;
    /// let board = judge.read(b"4 5\n#####\n#R..#\n#B#O#\n#####\n")?;
    /// let play = judge.play(&board, "R", Limits::default())?;
    /// assert_eq!((play.status, play.steps_left), (PlayStatus::Playing, Some(1)));
    /// assert!(play.choices.iter().any(|choice| (choice.name, choice.steps_left) == ("D", Some(0))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the board is of another puzzle, or `limits` stop the search. A bad move is no error.
    pub fn play(self, instance: &Instance, moves: &str, limits: Limits) -> Result<Play, Failure> {
        with_puzzle!(self.kind, P => {
            let board = self.board::<P>(instance)?;
            assess(board, &Game::new(board, moves), self.cap(), limits)
                .map_err(|stop| stop.into_failure(limits))
        })
    }
}

fn assess<P: Search>(board: &P, game: &Game<P>, cap: u32, limits: Limits) -> Result<Play, Stop> {
    let (state, made) = (game.state(), game.moves.len());
    let is_won = game.loss.is_none() && board.is_goal(state) && made <= cap as usize;
    let moves_left = (cap as usize).saturating_sub(made);
    let is_over = is_won || game.loss.is_some() || moves_left == 0;
    let choices = if is_over { Vec::new() } else { rate_moves(board, state, moves_left, limits)? };
    let (status, reason) = match (game.refusal, game.loss) {
        (Some(why), _) => (PlayStatus::Illegal, why.into()),
        (_, Some(why)) => (PlayStatus::Lost, why.into()),
        _ if is_won => (PlayStatus::Won, String::new()),
        _ if moves_left == 0 => (PlayStatus::Lost, format!("the cap of {cap} moves is used up")),
        _ if choices.is_empty() => (PlayStatus::Lost, "no move is left".into()),
        _ => (PlayStatus::Playing, String::new()),
    };
    let best = choices.iter().filter_map(|choice| choice.steps_left).min();
    let steps_left = if is_won { Some(0) } else { best.map(|steps| steps + 1) };
    let mut moves = String::new();
    route::write::<P>(&game.moves, &mut moves);
    let illegal_move = game.refusal.map(|_| made + 1);
    Ok(Play { status, illegal_move, reason, moves, steps_left, choices })
}

/// The legal moves from `state`, where the cap allows `moves_left` more.
fn rate_moves<P: Search>(
    board: &P,
    state: P::State,
    moves_left: usize,
    limits: Limits,
) -> Result<Vec<Choice>, Stop> {
    let starts: Vec<_> = board.successors(state).map(|(_, next)| next).collect();
    let mut distances = board.distances(&starts, &mut Budget::new(limits))?.into_iter();
    let choice = |&(step, name)| {
        let steps_left = match board.play(state, step) {
            Ok(_) => distances.next()?.filter(|&steps| (steps as usize) < moves_left),
            Err(_) => board.after_losing(state, step).map(|_| None)?,
        };
        Some(Choice { name, steps_left })
    };
    Ok(P::MOVES.iter().filter_map(choice).collect())
}
