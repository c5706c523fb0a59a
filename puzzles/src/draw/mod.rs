//! Pictures of a board and a route. A puzzle describes its picture once, for every medium.

mod svg;
mod terminal;

use crate::base::failure::{Failure, FailureCode};
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;
use crate::spec::draw::{Draw, Frame};
use crate::spec::route;
use crate::spec::rules::Rules;

/// The most cells in a picture, over all its frames.
const MOST_TILES: usize = 1 << 20;

/// A board and a route. It displays as plain text.
#[derive(Clone, Debug)]
pub struct Picture {
    title: String,
    legend: &'static str,
    frames: Vec<Frame>,
}

impl Judge {
    /// Draws a board under `title`, with a route in the puzzle's notation, which may be empty.
    pub fn draw(self, instance: &Instance, moves: &str, title: &str) -> Result<Picture, Failure> {
        with_puzzle!(self.kind, P => {
            let board = self.board::<P>(instance)?;
            let moves = route::parse::<P>(moves).map_err(|_| Failure::invalid("the route is unreadable"))?;
            if board.tiles(moves.len()) > MOST_TILES {
                return Err(Failure::new(FailureCode::TooLarge, format!("the picture is past the limit of {MOST_TILES} cells")));
            }
            let mut states = vec![board.start()];
            for &step in &moves {
                states.push(board.play(states[states.len() - 1], step).map_err(Failure::invalid)?);
            }
            Ok(Picture { title: title.into(), legend: P::LEGEND, frames: board.frames(&moves, &states) })
        })
    }
}
