//! How each ground and each ink looks: as one of a terminal's 256 colours, and in SVG.

use crate::spec::draw::{Ground, Ink};

pub(super) type Colour = (u8, &'static str);

impl Ground {
    /// Its symbol on a map, and its colour.
    pub(super) fn look(self) -> (u8, Colour) {
        match self {
            Self::Wall => (b'#', (244, "#475569")),
            Self::Floor => (b'.', (255, "#eef2f7")),
            Self::Reachable => (b'+', (222, "#fde68a")),
            Self::Route => (b'*', (26, "#bfd7fe")),
            Self::Landing => (b'J', (166, "#fed7aa")),
            Self::Start => (b'S', (26, "#bfd7fe")),
            Self::Goal => (b'G', (28, "#bbf7d0")),
        }
    }
}

impl Ink {
    pub(super) fn colour(self) -> Colour {
        match self {
            Self::Blue => (26, "#2563eb"),
            Self::Orange => (166, "#ea580c"),
            Self::Green => (28, "#16a34a"),
            Self::Red => (160, "#dc2626"),
            Self::Black => (16, "#0f172a"),
        }
    }
}
