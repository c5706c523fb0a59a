//! Pictures of a board and a route. A puzzle describes its picture once, for every medium.

mod ansi;
mod overview;
mod picture;
mod svg;
mod terminal;

pub use picture::Picture;

use crate::base::budget::{Budget, Limits};
use crate::base::failure::{Failure, FailureCode};
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;
use crate::solve::solver::Solver;
use crate::spec::draw::{Draw, Frame, Ground, MOST_TILES};
use crate::spec::route;
use crate::spec::search::Detail;

impl Judge {
    /// Draws a board under `title`, with a route in the puzzle's notation, which may be empty.
    ///
    /// # Errors
    /// If the board is of another puzzle, a move is unreadable or illegal, or the picture would
    /// have more than 1,048,576 cells.
    pub fn draw(self, instance: &Instance, moves: &str, title: &str) -> Result<Picture, Failure> {
        with_puzzle!(self.kind, P => {
            draw(self.board::<P>(instance)?, &parse::<P>(moves)?, title.into())
        })
    }

    /// Draws a board with any legal moves, which need not reach the goal. With no moves it poses
    /// the board, and gives nothing away.
    ///
    /// # Errors
    /// As for [`Judge::draw`], and if the moves go on past the goal.
    pub fn draw_board(self, instance: &Instance, moves: &str) -> Result<Picture, Failure> {
        with_puzzle!(self.kind, P => {
            let board = self.board::<P>(instance)?;
            let moves = parse::<P>(moves)?;
            route::replay(board, &moves).map_err(|illegal| {
                Failure::invalid(format!("move {}: {}", illegal.index + 1, illegal.why))
            })?;
            let mut picture = draw(board, &moves, format!("{} ({self})", self.puzzle()))?;
            route::write::<P>(&moves, &mut picture.route);
            Ok(picture)
        })
    }

    /// Draws a board that has been solved, with the judge's answer. `route` is a shortest route,
    /// or `None` if the board is unsolvable. Such a board has what is reachable shaded, and a note
    /// if only the judge's cap on moves is in the way; either is left out if it would pass `limits`.
    ///
    /// # Errors
    /// As for [`Judge::draw_board`].
    pub fn draw_solution(
        self,
        instance: &Instance,
        route: Option<&str>,
        limits: Limits,
    ) -> Result<Picture, Failure> {
        let mut picture = self.draw_board(instance, route.unwrap_or_default())?;
        with_puzzle!(self.kind, P => {
            let steps = route.map(parse::<P>).transpose()?.map(|moves| moves.len() as u32);
            let result = match steps {
                None => "no solution".into(),
                Some(1) => "1 move".into(),
                Some(steps) => format!("{steps} moves"),
            };
            picture.title += &format!(": {result}, answer {}", self.answer(steps));
            if steps.is_none() {
                self.explain(self.board::<P>(instance)?, instance, limits, &mut picture);
            }
        });
        Ok(picture)
    }

    /// Adds what shows why a board is unsolvable.
    fn explain<P: Draw>(
        self,
        board: &P,
        instance: &Instance,
        limits: Limits,
        picture: &mut Picture,
    ) {
        let name = P::MOVE_NAME;
        let mut cap = self.cap();
        let mut meaning = P::REACHABLE.to_owned();
        match self.steps_without_cap(instance, limits) {
            Some(Ok(None)) => {
                picture.notes.push(format!("No number of {name}s solves this board."));
                cap = u32::MAX;
            }
            Some(outcome) => {
                if let Ok(Some(steps)) = outcome {
                    picture.notes.push(format!(
                        "Only the cap of {cap} {name}s makes this board unsolvable: it takes {steps}."
                    ));
                }
                meaning += &format!(" within {cap} {name}s");
            }
            None => {}
        }
        match board.reachable(cap, &mut Budget::new(limits)) {
            Some(tiles) => {
                shade(&mut picture.frames[0], &tiles);
                picture.shading = Some(meaning);
            }
            None => {
                picture.notes.push("There are too many positions to shade those reached.".into())
            }
        }
    }

    /// `None` unless this judge has a cap.
    fn steps_without_cap(
        self,
        instance: &Instance,
        limits: Limits,
    ) -> Option<Result<Option<u32>, Failure>> {
        self.dialect.cap?;
        let uncapped =
            Self::all().find(|judge| judge.kind == self.kind && judge.dialect.cap.is_none())?;
        Some(
            Solver::new().solve(uncapped, instance, Detail::Steps, limits).map(|found| found.steps),
        )
    }
}

fn parse<P: Draw>(moves: &str) -> Result<Vec<P::Move>, Failure> {
    route::parse::<P>(moves).map_err(|_| Failure::invalid("the route is unreadable"))
}

fn draw<P: Draw>(board: &P, moves: &[P::Move], title: String) -> Result<Picture, Failure> {
    // A route may circle for ever on a small board, and each move is an arrow.
    if board.tiles(moves.len()).max(moves.len()) > MOST_TILES {
        let cause = format!("the picture is past the limit of {MOST_TILES} cells");
        return Err(Failure::new(FailureCode::TooLarge, cause));
    }
    let mut states = vec![board.start()];
    for &step in moves {
        states.push(board.play(states[states.len() - 1], step).map_err(Failure::invalid)?);
    }
    Ok(Picture {
        title,
        notes: board.note(moves).into_iter().collect(),
        frames: board.frames(moves, &states),
        legend: P::LEGEND,
        shading: None,
        route: String::new(),
    })
}

fn shade(frame: &mut Frame, reachable: &[usize]) {
    for &at in reachable {
        let tile = &mut frame.tiles[at];
        if tile.ground != Ground::Floor {
            continue;
        }
        tile.ground = Ground::Reachable;
        if frame.is_numbered {
            tile.text = format!("({})", tile.text).into();
        } else if !tile.is_piece {
            tile.text = "+".into();
        }
    }
}
