//! Pictures of a board and a route. A puzzle describes its picture once, for every medium.

#[macro_use]
mod put;

mod palette;
mod picture;
mod svg;
mod terminal;

pub use picture::Picture;

use crate::base::budget::{Budget, Limits};
use crate::base::failure::{Failure, FailureCode};
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::solve::solver::Solver;
use crate::spec::draw::{Draw, Frame, Ground, MOST_LABELS, MOST_TILES, Text};
use crate::spec::game::Game;
use crate::spec::route;
use crate::spec::search::Detail;

/// The most bytes that each part of a picture adds to its text and its SVG together.
const BYTES_PER_TILE: usize = 52;
const BYTES_PER_ARROW: usize = 480;
const BYTES_PER_FRAME: usize = 1200;
const BYTES_PER_LABEL: usize = 128;
const BYTES_PER_PICTURE: usize = 4096;

/// What a picture shows of a game.
#[derive(Clone, Copy, PartialEq)]
enum View {
    /// Every move, which must all be legal.
    Route,
    /// Every move that could be made.
    Game,
    /// Only the position after those.
    Position,
}

/// A bound on the bytes of a picture as text and as SVG together, if `moves` moves are drawn.
pub fn picture_bytes(instance: &Instance, moves: usize) -> usize {
    fn of<P: Draw>(board: &P, moves: usize) -> usize {
        let tiles = board.cell_count();
        let frame = BYTES_PER_TILE * tiles + BYTES_PER_ARROW * board.arrows(moves);
        let labels = if tiles <= MOST_LABELS { BYTES_PER_LABEL * tiles } else { 0 };
        (frame + BYTES_PER_FRAME).saturating_mul(frames::<P>(moves)).saturating_add(labels)
    }
    with_board!(instance, board => of(board, moves)).saturating_add(BYTES_PER_PICTURE)
}

fn frames<P: Draw>(moves: usize) -> usize {
    if P::HAS_FRAME_FOR_EACH_MOVE { moves + 1 } else { 1 }
}

impl Judge {
    /// Draws a board with any legal moves, which need not reach the goal. With no moves it poses
    /// the board, and gives nothing away.
    ///
    /// # Errors
    /// If the board is of another puzzle, a move is unreadable or illegal, or the picture would
    /// have more than 1,048,576 cells or moves.
    pub fn draw_board(self, instance: &Instance, moves: &str) -> Result<Picture, Failure> {
        Ok(self.draw(instance, moves, View::Route)?.0)
    }

    /// Draws a player's moves, as far as [`Judge::play`] makes them: the last may lose the game.
    ///
    /// # Errors
    /// If the board is of another puzzle, or the picture is too large.
    pub fn draw_game(self, instance: &Instance, moves: &str) -> Result<Picture, Failure> {
        Ok(self.draw(instance, moves, View::Game)?.0)
    }

    /// Draws only the last frame of [`Judge::draw_game`].
    ///
    /// # Errors
    /// As for [`Judge::draw_game`].
    pub fn draw_position(self, instance: &Instance, moves: &str) -> Result<Picture, Failure> {
        Ok(self.draw(instance, moves, View::Position)?.0)
    }

    /// The picture, and the number of moves in it.
    fn draw(self, instance: &Instance, moves: &str, view: View) -> Result<(Picture, u32), Failure> {
        let title = [self.puzzle(), " (", self.name(), ")"].concat();
        with_puzzle!(self.kind, P => draw(self.board::<P>(instance)?, moves, view, title))
    }

    /// Draws a board that has been solved, with the judge's answer. `route` is a shortest route,
    /// or `None` if the board is unsolvable. Such a board has what is reachable shaded, and a note
    /// if only the judge's cap on moves is in the way; either is left out if it would pass
    /// `limits`.
    ///
    /// # Errors
    /// As for [`Judge::draw_board`].
    pub fn draw_solution(
        self,
        instance: &Instance,
        route: Option<&str>,
        limits: Limits,
    ) -> Result<Picture, Failure> {
        let (mut picture, moves) = self.draw(instance, route.unwrap_or_default(), View::Route)?;
        let steps = route.map(|_| moves);
        let mut digits = itoa::Buffer::new();
        let [count, noun] = match steps {
            None => ["no", " solution"],
            Some(1) => ["1", " move"],
            Some(steps) => [digits.format(steps), " moves"],
        };
        picture.title.extend([": ", count, noun, ", answer ", &self.answer(steps)]);
        if steps.is_none() {
            with_board!(instance, board => self.explain(board, limits, &mut picture));
        }
        Ok(picture)
    }

    /// Adds what shows why a board is unsolvable.
    fn explain<P: Listed>(self, board: &P, limits: Limits, picture: &mut Picture) {
        let (name, mut cap) = (P::MOVE_NAME, self.cap());
        let is_uncapped = |judge: &Self| judge.kind == self.kind && judge.dialect.cap.is_none();
        if let Some(uncapped) = self.dialect.cap.and_then(|_| Self::all().find(is_uncapped))
            && let Ok(found) =
                Solver::new().solve(uncapped, &board.clone().into(), Detail::Steps, limits)
        {
            picture.notes.push(match found.steps {
                Some(steps) => format!(
                    "Only the cap of {cap} {name}s makes this board unsolvable: it takes {steps}."
                ),
                None => format!("No number of {name}s solves this board."),
            });
            cap = found.steps.map_or(u32::MAX, |_| cap);
        }
        let Some(is_reached) = board.reachable(cap, &mut Budget::new(limits)) else {
            return picture.notes.push("There are too many positions to shade.".into());
        };
        shade(&mut picture.frames[0], &is_reached);
        let within = if cap == u32::MAX { String::new() } else { format!(" within {cap} {name}s") };
        picture.shading = Some([P::REACHABLE, &within].concat());
    }
}

fn draw<P: Draw>(
    board: &P,
    moves: &str,
    view: View,
    title: String,
) -> Result<(Picture, u32), Failure> {
    let Game { moves, states, loss, refusal } = Game::new(board, moves);
    let made = moves.len();
    let fault = loss.map(|why| (made, why)).or(refusal.map(|why| (made + 1, why)));
    if let (View::Route, Some((number, why))) = (view, fault) {
        return Err(Failure::invalid(format!("move {number}: {why}")));
    }
    let frames = if view == View::Position { 1 } else { frames::<P>(made) };
    // A route may circle for ever on a small board, and each move is an arrow.
    if board.cell_count().saturating_mul(frames).max(made) > MOST_TILES {
        let cause = format!("the picture is past the limit of {MOST_TILES} cells");
        return Err(Failure::new(FailureCode::TooLarge, cause));
    }
    let frame = |end: usize| board.frame(&moves[..end], &states[..=end]);
    let mut picture = Picture {
        title,
        notes: board.note(&moves).into_iter().collect(),
        frames: (made + 1 - frames..=made).map(frame).collect(),
        legend: P::LEGEND,
        shading: None,
        route: String::new(),
    };
    route::write::<P>(&moves, &mut picture.route);
    Ok((picture, made as u32))
}

fn shade(frame: &mut Frame, is_reached: &[bool]) {
    for (tile, &is_reached) in frame.tiles.iter_mut().zip(is_reached) {
        if is_reached && tile.ground == Ground::Floor {
            tile.ground = Ground::Reachable;
            if frame.is_numbered {
                tile.text = tile.text.between(*b"()");
            } else if !tile.is_piece {
                tile.text = Text::of(b'+');
            }
        }
    }
}
