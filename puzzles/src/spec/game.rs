//! A player's moves, made as far as the rules allow.

use super::route;
use super::rules::Rules;

pub(crate) struct Game<P: Rules> {
    /// The moves that were made.
    pub(crate) moves: Vec<P::Move>,
    /// The start, and the state after each move.
    pub(crate) states: Vec<P::State>,
    /// Why the last move lost the game, if it did.
    pub(crate) loss: Option<&'static str>,
    /// Why the move after these was not made, if there was one.
    pub(crate) refusal: Option<&'static str>,
}

impl<P: Rules> Game<P> {
    /// Makes the moves that are written in `text`.
    pub(crate) fn new(board: &P, text: &str) -> Self {
        let mut game =
            Self { moves: Vec::new(), states: vec![board.start()], loss: None, refusal: None };
        let moves = route::parse::<P>(text).unwrap_or_else(|word| {
            game.refusal = Some("it is not in the puzzle's notation");
            let readable = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
            route::parse::<P>(readable).unwrap_or_default()
        });
        if let Err(why) = moves.into_iter().try_for_each(|step| game.make(board, step)) {
            game.refusal = Some(why);
        }
        game
    }

    pub(crate) fn state(&self) -> P::State {
        self.states[self.moves.len()]
    }

    fn make(&mut self, board: &P, step: P::Move) -> Result<(), &'static str> {
        let state = self.state();
        if self.loss.is_some() {
            return Err("the game is already lost");
        } else if board.is_goal(state) {
            return Err(route::ALREADY_SOLVED);
        }
        let next = board.play(state, step).or_else(|why| {
            board.after_losing(state, step).inspect(|_| self.loss = Some(why)).ok_or(why)
        })?;
        self.moves.push(step);
        self.states.push(next);
        Ok(())
    }
}
