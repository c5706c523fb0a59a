//! One frame in SVG, from the back: the ground, the board's own arrows, the route, the labels.

use super::style::{CELL, GROUNDS, colour, fill};
use crate::draw::put::Piece;
use crate::spec::draw::{Arrow, Frame, Ground, Ink, MOST_LABELS, Text};

/// A frame that is scaled below this is a map: its cells have no gaps, and its route is one bold
/// line that keeps its width on the page.
const MAP_SCALE: f64 = 0.6;
const ARROW: &str = "<path class=\"arrow\" d=\"";

pub(super) fn write(out: &mut Vec<u8>, frame: &Frame, scale: f64) {
    let is_map = scale < MAP_SCALE;
    // The length of one pixel of the page, for what must not shrink with the map.
    let pixel = if is_map { 1.0 / scale } else { 1.0 };
    write_ground(out, frame, is_map);
    let (route, others): (Vec<&Arrow>, Vec<&Arrow>) = frame
        .arrows
        .iter()
        .filter(|arrow| arrow.from != arrow.to)
        .partition(|arrow| arrow.is_route);
    let weight = if route.is_empty() { r#"2.5" opacity="0.8"# } else { r#"1.5" opacity="0.25"# };
    others.iter().for_each(|arrow| write_arrow(out, frame, arrow, weight));
    write_line(out, frame, &route, !is_map, "#fff", if is_map { 8.0 * pixel } else { 7.0 });
    if is_map {
        for run in route.chunk_by(|first, next| first.ink == next.ink) {
            write_line(out, frame, run, false, colour(run[0].ink), 5.0 * pixel);
        }
    } else {
        route.iter().for_each(|arrow| write_arrow(out, frame, arrow, "3.5"));
    }
    write_labels(out, frame, is_map, pixel);
    // The number of each move, in the corner of the cell where it ends.
    for (index, &tile) in frame.stops.iter().enumerate().filter(|_| !is_map) {
        let (x, y) = centre(frame, tile);
        write_disc(out, (x + 13, y + 13), 7.5, Ink::Black);
        write_text(out, "stop", (x + 13, y as f64 + 16.5), index + 1);
    }
}

fn centre(frame: &Frame, tile: usize) -> (usize, usize) {
    (tile % frame.columns * CELL + CELL / 2, tile / frame.columns * CELL + CELL / 2)
}

/// One path for each kind of ground keeps a large board small. Cells are small squares, which a
/// stroke rounds. A map has one rectangle for each run of cells.
fn write_ground(out: &mut Vec<u8>, frame: &Frame, is_map: bool) {
    let inset = if is_map { 0 } else { 5 };
    let edge = |cells: usize| Text::number((cells * CELL + inset) as u32);
    let edges: Vec<_> = (0..=frame.columns).map(edge).collect();
    let mut paths = GROUNDS.map(|_| Vec::new());
    for (row, tiles) in frame.tiles.chunks(frame.columns).enumerate() {
        let (mut column, y) = (0, edge(row));
        for run in tiles.chunk_by(|left, right| is_map && left.ground == right.ground) {
            let (path, x) = (&mut paths[run[0].ground as usize], edges[column]);
            path.reserve(if path.is_empty() { 2048 } else { 0 });
            if is_map {
                put!(path, "M", x, " ", y, "h", edges[run.len()], "v40H", x, "z");
            } else {
                put!(path, "M", x, " ", y, "h30v30h-30z");
            }
            column += run.len();
        }
    }
    for ground in GROUNDS.into_iter().filter(|&ground| !paths[ground as usize].is_empty()) {
        let fill = fill(ground, is_map);
        put!(out, "<path d=\"");
        out.extend_from_slice(&paths[ground as usize]);
        put!(out, "\" fill=\"", fill);
        if is_map {
            put!(out, "\" shape-rendering=\"crispEdges\"/>\n");
        } else {
            put!(out, "\" stroke=\"", fill, "\" stroke-width=\"8\" stroke-linejoin=\"round\"/>\n");
        }
    }
}

/// The curve of an arrow. If it `is_inset`, each end stops short of the label in its cell.
fn write_curve(out: &mut Vec<u8>, frame: &Frame, arrow: &Arrow, is_inset: bool) {
    let distance = |x: f64, y: f64| (x * x + y * y).sqrt();
    let [from, to] =
        [arrow.from, arrow.to].map(|tile| centre(frame, tile)).map(|(x, y)| (x as f64, y as f64));
    let length = distance(to.0 - from.0, to.1 - from.1);
    let bend = if arrow.is_curved { 0.25f64.min(50.0 / length) } else { 0.0 };
    let control = (
        (from.0 + to.0) / 2.0 + (to.1 - from.1) * bend,
        (from.1 + to.1) / 2.0 - (to.0 - from.0) * bend,
    );
    let [from, to] = [(from, 11.0), (to, 16.0)].map(|((x, y), inset)| {
        let share = if is_inset { inset / distance(control.0 - x, control.1 - y) } else { 0.0 };
        (x + (control.0 - x) * share, y + (control.1 - y) * share)
    });
    put!(out, "M", from.0, " ", from.1, "Q", control.0, " ", control.1, " ", to.0, " ", to.1);
}

fn write_arrow(out: &mut Vec<u8>, frame: &Frame, arrow: &Arrow, weight: &str) {
    put!(out, ARROW);
    write_curve(out, frame, arrow, true);
    put!(out, "\" stroke=\"", colour(arrow.ink), "\" stroke-width=\"", weight);
    put!(out, "\" marker-end=\"url(#", arrow.ink.name(), ")\"/>\n");
}

/// The arrows as one path, with no heads.
fn write_line(
    out: &mut Vec<u8>,
    frame: &Frame,
    arrows: &[&Arrow],
    is_inset: bool,
    stroke: &str,
    width: f64,
) {
    if !arrows.is_empty() {
        put!(out, ARROW);
        arrows.iter().for_each(|arrow| write_curve(out, frame, arrow, is_inset));
        put!(out, "\" stroke=\"", stroke, "\" stroke-width=\"", width, "\"/>\n");
    }
}

fn write_labels(out: &mut Vec<u8>, frame: &Frame, is_map: bool, pixel: f64) {
    let has_all = frame.is_numbered && frame.tiles.len() <= MOST_LABELS;
    for (index, tile) in frame.tiles.iter().enumerate() {
        let is_on_route = tile.ground >= Ground::Route;
        if !(has_all || is_on_route || tile.is_piece) {
            continue;
        }
        let (x, y) = centre(frame, index);
        let disc = match tile.ground {
            _ if tile.is_piece => tile.ink,
            Ground::Start if is_map => Some(Ink::Blue),
            Ground::Goal if is_map => Some(Ink::Green),
            Ground::Route if is_map && frame.is_numbered => Some(Ink::Blue),
            _ => None,
        };
        if let Some(ink) = disc {
            write_disc(out, (x, y), (8.0 * pixel).max(13.0), ink);
        }
        let (label, at) = (tile.label(), (x, y + 5));
        if label == Text::EMPTY {
            continue;
        } else if disc.is_some() || is_map && is_on_route {
            write_text(out, "piece", at, label);
        } else {
            // An outline keeps a label readable where an arrow crosses it.
            if !is_map {
                write_text(out, "outline", at, label);
            }
            write_text(out, "label", at, label);
        }
    }
}

fn write_disc(out: &mut Vec<u8>, (x, y): (usize, usize), radius: f64, ink: Ink) {
    put!(out, "<circle cx=\"", x, "\" cy=\"", y, "\" r=\"", radius);
    put!(out, "\" fill=\"", colour(ink), "\"/>\n");
}

#[inline(always)]
pub(super) fn write_text(
    out: &mut Vec<u8>,
    class: &str,
    at: (usize, impl Piece),
    text: impl Piece,
) {
    put!(out, "<text class=\"", class, "\" x=\"", at.0, "\" y=\"", at.1, "\">", text, "</text>\n");
}
