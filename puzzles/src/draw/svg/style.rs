//! The colours, type and arrowheads of an SVG picture.

use crate::spec::draw::{Ground, Ink};

/// The side of a cell, before any scaling.
pub(super) const CELL: usize = 40;

const STYLE: &str = "text{font-family:system-ui,sans-serif;fill:#0f172a}\
.title{font-size:18px;font-weight:600}.caption{font-size:16px;fill:#475569}\
.label{font-size:14px;text-anchor:middle}\
.outline{font-size:14px;text-anchor:middle;fill:#fff;stroke:#fff;stroke-width:3px;stroke-linejoin:round}\
.piece{font-size:14px;font-weight:700;text-anchor:middle;fill:#fff}\
.stop{font-size:10px;font-weight:700;text-anchor:middle;fill:#fff}\
.arrow{fill:none;stroke-linecap:round;stroke-linejoin:round}";

pub(super) fn colour(ink: Ink) -> &'static str {
    match ink {
        Ink::Blue => "#2563eb",
        Ink::Orange => "#ea580c",
        Ink::Green => "#16a34a",
        Ink::Red => "#dc2626",
        Ink::Black => "#0f172a",
    }
}

/// Every ground, in the order in which they are painted.
pub(super) const GROUNDS: [Ground; 7] = {
    use Ground::*;
    [Floor, Wall, Reachable, Route, Landing, Start, Goal]
};

/// A map has paler walls, or they would drown the route.
pub(super) fn fill(ground: Ground, is_map: bool) -> &'static str {
    match ground {
        Ground::Floor => "#eef2f7",
        Ground::Wall if is_map => "#aab6c6",
        Ground::Wall => "#475569",
        Ground::Reachable => "#fde68a",
        Ground::Route | Ground::Start => "#bfd7fe",
        Ground::Landing => "#fed7aa",
        Ground::Goal => "#bbf7d0",
    }
}

pub(super) fn write_definitions(out: &mut Vec<u8>) {
    const MARKER: &str = r#"" viewBox="0 0 10 10" refX="6" refY="5" markerWidth="3.5" markerHeight="3.5" orient="auto"><path d="M0 0L10 5L0 10z" fill=""#;
    put!(out, "<style>", STYLE, "</style>\n<defs>\n");
    for ink in [Ink::Blue, Ink::Orange, Ink::Green, Ink::Red] {
        put!(out, "<marker id=\"", ink.name(), MARKER, colour(ink), "\"/></marker>\n");
    }
    put!(out, "</defs>\n");
}
