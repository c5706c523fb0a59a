//! Colours for a terminal, from the 256-colour palette. A background always comes with a
//! foreground, so that it reads on a dark theme and on a light one.

use crate::spec::draw::{Ground, Ink, Tile};

pub(super) const RESET: &str = "\x1b[0m";
pub(super) const BOLD: &str = "\x1b[1m";

const BLACK: u8 = 16;
const WHITE: u8 = 231;

pub(super) fn ground_colour(ground: Ground) -> u8 {
    match ground {
        Ground::Floor => 255,
        Ground::Wall => 244,
        Ground::Reachable => 222,
        Ground::Route | Ground::Start => 26,
        Ground::Landing => 166,
        Ground::Goal => 28,
    }
}

pub(super) fn ink_colour(ink: Ink) -> u8 {
    match ink {
        Ink::Blue => 26,
        Ink::Orange => 166,
        Ink::Green => 28,
        Ink::Red => 160,
        Ink::Black => BLACK,
    }
}

/// The shade of a block in which `walls` of `cells` are walls, between the floor's and the wall's.
pub(super) fn grey(walls: usize, cells: usize) -> u8 {
    let floor = ground_colour(Ground::Floor);
    let range = usize::from(floor - ground_colour(Ground::Wall));
    floor - (range * walls / cells) as u8
}

/// A tile's foreground and background.
pub(super) fn colours(tile: &Tile) -> (u8, u8) {
    let background = ground_colour(tile.ground);
    match (tile.ink, tile.ground) {
        (Some(ink), _) if tile.is_piece => (WHITE, ink_colour(ink)),
        (_, Ground::Wall) => (240, background),
        (ink, Ground::Floor | Ground::Reachable) => (ink.map_or(240, ink_colour), background),
        _ => (WHITE, background),
    }
}

/// The colours in use on a line. It writes a code only where they change.
#[derive(Default)]
pub(super) struct Pen(Option<(u8, u8)>);

impl Pen {
    #[inline]
    pub(super) fn switch(&mut self, out: &mut Vec<u8>, colours: Option<(u8, u8)>) {
        match colours {
            _ if colours == self.0 => return,
            Some((fore, back)) => {
                put!(out, "\x1b[38;5;", usize::from(fore), ";48;5;", usize::from(back), "m");
            }
            None => put!(out, RESET),
        }
        self.0 = colours;
    }
}
