//! One frame in SVG, from the back: the ground, the board's own arrows, the route, the labels.

use crate::draw::put::Piece;
use crate::spec::draw::{Arrow, Frame, Ground, Ink, MOST_LABELS, Text};

/// The side of a cell, before any scaling.
pub(super) const CELL: usize = 40;
/// A frame that is scaled below this is a map: its cells have no gaps, and its route is one bold
/// line that keeps its width on the page.
const MAP_SCALE: f64 = 0.6;
/// A map has paler walls, or they would drown the route.
const MAP_WALL: &str = "#aab6c6";

pub(super) fn write(out: &mut Vec<u8>, frame: &Frame, scale: f64) {
    let is_map = scale < MAP_SCALE;
    // The length of one pixel of the page, for what must not shrink with the map.
    let pixel = if is_map { 1.0 / scale } else { 1.0 };
    write_ground(out, frame, is_map);
    let arrows = frame.arrows.iter().filter(|arrow| arrow.from != arrow.to);
    let (route, others): (Vec<&Arrow>, Vec<&Arrow>) = arrows.partition(|arrow| arrow.is_route);
    // The board's own arrows fade behind a route, and a white halo lifts the route off them.
    let layers = [
        if route.is_empty() { (&others, "board", 2.5) } else { (&others, "faded", 1.5) },
        (&route, "halo", 7.5 * pixel),
        if is_map { (&route, "line", 5.0 * pixel) } else { (&route, "move", 3.5) },
    ];
    for (arrows, class, width) in layers {
        // A path has only one arrowhead.
        let is_headless = matches!(class, "halo" | "line");
        for run in arrows.chunk_by(|first, next| is_headless && first.ink == next.ink) {
            put!(out, "<path class=\"arrow ink", run[0].ink as usize, " ", class, "\" d=\"");
            run.iter().for_each(|arrow| write_curve(out, frame, arrow, !(is_map && is_headless)));
            put!(out, "\" stroke-width=\"", width, "\"/>\n");
        }
    }
    write_labels(out, frame, is_map, pixel);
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
    let mut paths = [const { (Ground::Floor, Vec::new()) }; Ground::Goal as usize + 1];
    for (row, tiles) in frame.tiles.chunks(frame.columns).enumerate() {
        let (mut column, y) = (0, edge(row));
        for run in tiles.chunk_by(|left, right| is_map && left.ground == right.ground) {
            let ((ground, path), x) = (&mut paths[run[0].ground as usize], edges[column]);
            if path.is_empty() {
                (*ground, *path) = (run[0].ground, Vec::with_capacity(2048));
            }
            if is_map {
                put!(path, "M", x, " ", y, "h", edges[run.len()], "v40H", x, "z");
            } else {
                put!(path, "M", x, " ", y, "h30v30h-30z");
            }
            column += run.len();
        }
    }
    let outline = if is_map { "class=\"map\"" } else { "stroke-width=\"8\"" };
    for (ground, path) in paths.iter().filter(|(_, path)| !path.is_empty()) {
        let fill = if is_map && *ground == Ground::Wall { MAP_WALL } else { ground.look().1.1 };
        put!(out, "<path fill=\"", fill, "\" stroke=\"", fill, "\" ", outline, " d=\"");
        out.extend_from_slice(path);
        put!(out, "\"/>\n");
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
            Ground::Goal if is_map => Some(Ink::Green),
            Ground::Start if is_map => Some(Ink::Blue),
            Ground::Route if is_map && frame.is_numbered => Some(Ink::Blue),
            _ => None,
        };
        if let Some(ink) = disc {
            put!(out, "<circle cx=\"", x, "\" cy=\"", y, "\" r=\"", (8.0 * pixel).max(13.0));
            put!(out, "\" fill=\"", ink.colour().1, "\"/>\n");
        }
        let (label, at) = (tile.text.first_word(), (x, y + 5));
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

#[inline(always)]
pub(super) fn write_text(out: &mut Vec<u8>, class: &str, at: (usize, usize), text: impl Piece) {
    put!(out, "<text class=\"", class, "\" x=\"", at.0, "\" y=\"", at.1, "\">", text, "</text>\n");
}
