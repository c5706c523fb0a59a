//! A game that is played turn by turn: where it stands, and what each move would lead to.

mod distances;
#[cfg(test)]
mod tests;

use crate::base::budget::{Budget, Limits, Stop};
use crate::base::failure::Failure;
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;
use crate::spec::game::Game;
use crate::spec::route;
use crate::spec::rules::Rules;

/// Where a game stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        match self {
            Self::Playing => "playing",
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Illegal => "illegal",
        }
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

/// The result of [`Judge::play`]. After an illegal move, it describes the position before that move.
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

fn assess<P: Rules>(board: &P, game: &Game<P>, cap: u32, limits: Limits) -> Result<Play, Stop> {
    let (state, made) = (game.state(), game.moves.len());
    let is_won = game.loss.is_none() && board.is_goal(state) && made <= cap as usize;
    let mut choices = Vec::new();
    let loss = match game.loss {
        Some(why) => why.into(),
        None if is_won => String::new(),
        None if made >= cap as usize => format!("the cap of {cap} moves is used up"),
        None => {
            choices = rate_moves(board, state, cap - made as u32 - 1, limits)?;
            if choices.is_empty() { "no move is left".into() } else { String::new() }
        }
    };
    let (status, reason) = match game.refusal {
        Some(why) => (PlayStatus::Illegal, why.into()),
        None if is_won => (PlayStatus::Won, loss),
        None if loss.is_empty() => (PlayStatus::Playing, loss),
        None => (PlayStatus::Lost, loss),
    };
    let best = choices.iter().filter_map(|choice| choice.steps_left).min();
    let steps_left = if is_won { Some(0) } else { best.map(|steps| steps + 1) };
    let mut moves = String::new();
    route::write::<P>(&game.moves, &mut moves);
    let illegal_move = game.refusal.map(|_| made + 1);
    Ok(Play { status, illegal_move, reason, moves, steps_left, choices })
}

/// The legal moves from `state`. After one of them, at most `most_steps` more count.
fn rate_moves<P: Rules>(
    board: &P,
    state: P::State,
    most_steps: u32,
    limits: Limits,
) -> Result<Vec<Choice>, Stop> {
    let after = |step| board.play(state, step).ok();
    let starts: Vec<_> = P::MOVES.iter().filter_map(|&(step, _)| after(step)).collect();
    let mut distances = distances::to_goal(board, &starts, &mut Budget::new(limits))?.into_iter();
    let choice = |&(step, name)| {
        let steps_left = match after(step) {
            Some(_) => distances.next()?.filter(|&steps| steps <= most_steps),
            None => board.after_losing(state, step).map(|_| None)?,
        };
        Some(Choice { name, steps_left })
    };
    Ok(P::MOVES.iter().filter_map(choice).collect())
}
