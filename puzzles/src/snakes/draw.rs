//! Snakes as a picture.

use super::matrix::square_at;
use super::{Board, Move};
use crate::spec::draw::{Arrow, Draw, Frame, Ground, Ink, Tile};

impl Draw for Board {
    const LEGEND: &str =
        "a>b is a ladder or a snake from a to b, and [a] is a square on the route.";

    fn tiles(&self, _: usize) -> usize {
        self.squares as usize
    }

    fn frames(&self, moves: &[Move], states: &[u32]) -> Vec<Frame> {
        let side = (self.squares as usize - 1).isqrt() + 1;
        let mut places = vec![0; side * side + 1];
        let mut tiles = Vec::new();
        for at in 0..side * side {
            let square = square_at(side, at / side, at % side) as u32;
            places[square as usize] = at;
            tiles.push(match square {
                _ if square > self.squares => Tile::new(Ground::Wall, ""),
                _ => {
                    let jump = Some(self.landing(square))
                        .filter(|&to| to != square)
                        .map_or(String::new(), |to| format!(">{to}"));
                    let ground = if square == self.squares { Ground::Goal } else { Ground::Floor };
                    Tile {
                        label: square.to_string(),
                        ..Tile::new(ground, format!("{square}{jump}"))
                    }
                }
            });
        }
        let arrow = |from: u32, to: u32, ink, is_curved, is_faint| Arrow {
            from: places[from as usize],
            to: places[to as usize],
            ink,
            is_curved,
            is_faint,
        };
        let jump = |from: u32, to: u32, is_faint| {
            arrow(from, to, if from < to { Ink::Green } else { Ink::Red }, from > to, is_faint)
        };
        let mut arrows: Vec<Arrow> = self.jumps().map(|(from, to)| jump(from, to, true)).collect();
        for (&Move(pips), pair) in moves.iter().zip(states.windows(2)) {
            let fall = pair[0] + u32::from(pips);
            arrows.extend([
                arrow(pair[0], fall, Ink::Blue, pips > 1, false),
                jump(fall, pair[1], false),
            ]);
            for square in [pair[0], fall, pair[1]] {
                let tile = &mut tiles[places[square as usize]];
                if !tile.text.starts_with('[') {
                    tile.text = format!("[{}]", tile.text);
                }
                if tile.ground == Ground::Floor {
                    tile.ground = Ground::Visited;
                }
            }
        }
        vec![Frame { caption: String::new(), columns: side, tiles, arrows }]
    }
}
