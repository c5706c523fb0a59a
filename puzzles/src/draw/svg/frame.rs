//! One frame in SVG, from the back: the ground, the board's own arrows, the route, the labels.

use super::style::{CELL, colour, escape, fills};
use crate::spec::draw::{Arrow, Frame, Ground, Ink};
use std::fmt::Write;

/// A frame that is scaled below this is a map: its cells have no gaps, and its route is one bold
/// line that keeps its width on the page.
const MAP_SCALE: f64 = 0.6;
/// In a frame with more cells, only those on the route are labelled. No viewer copes with more.
const MOST_LABELS: usize = 1 << 16;

type Point = (f64, f64);

pub(super) fn write(out: &mut String, frame: &Frame, scale: f64) {
    let is_map = scale < MAP_SCALE;
    // The length of one pixel of the page, for what must not shrink with the map.
    let pixel = if is_map { 1.0 / scale } else { 1.0 };
    write_ground(out, frame, is_map);

    let (route, others): (Vec<&Arrow>, Vec<&Arrow>) = frame
        .arrows
        .iter()
        .filter(|arrow| arrow.from != arrow.to)
        .partition(|arrow| arrow.is_route);
    let (width, opacity) = if route.is_empty() { (2.5, 0.8) } else { (1.5, 0.25) };
    for arrow in others {
        write_arrow(out, frame, arrow, &format!(r#"stroke-width="{width}" opacity="{opacity}""#));
    }
    if is_map {
        write_bold_route(out, frame, &route, pixel);
    } else {
        let outline: String = route.iter().map(|arrow| path(frame, arrow, true)).collect();
        write_line(out, &outline, "#fff", 7.0);
        route.iter().for_each(|arrow| write_arrow(out, frame, arrow, r#"stroke-width="3.5""#));
    }
    write_labels(out, frame, is_map, pixel);
    if !is_map {
        write_stops(out, frame);
    }
}

fn centre(frame: &Frame, tile: usize) -> Point {
    let middle = |cells: usize| (cells * CELL + CELL / 2) as f64;
    (middle(tile % frame.columns), middle(tile / frame.columns))
}

/// One path for each kind of ground keeps a large board small.
fn write_ground(out: &mut String, frame: &Frame, is_map: bool) {
    for (ground, fill) in fills(is_map) {
        let mut shapes = String::new();
        for (row, tiles) in frame.tiles.chunks(frame.columns).enumerate() {
            let mut x = 0;
            for run in tiles.chunk_by(|left, right| is_map && left.ground == right.ground) {
                let y = row * CELL;
                let length = run.len() * CELL;
                if run[0].ground == ground && is_map {
                    _ = write!(shapes, "M{x} {y}h{length}v{CELL}H{x}z");
                } else if run[0].ground == ground {
                    _ = write!(shapes, "M{} {}h30v30h-30z", x + 5, y + 5);
                }
                x += length;
            }
        }
        if shapes.is_empty() {
            continue;
        }
        // The stroke rounds a cell's corners.
        let edge = if is_map {
            r#"shape-rendering="crispEdges""#.into()
        } else {
            format!(r#"stroke="{fill}" stroke-width="8" stroke-linejoin="round""#)
        };
        _ = writeln!(out, r#"<path d="{shapes}" fill="{fill}" {edge}/>"#);
    }
}

/// The curve of an arrow. If it `is_inset`, each end stops short of the label in its cell.
fn path(frame: &Frame, arrow: &Arrow, is_inset: bool) -> String {
    let from = centre(frame, arrow.from);
    let to = centre(frame, arrow.to);
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    let bend = if arrow.is_curved { 0.25f64.min(50.0 / length) } else { 0.0 };
    let control = (
        (from.0 + to.0) / 2.0 + (to.1 - from.1) * bend,
        (from.1 + to.1) / 2.0 - (to.0 - from.0) * bend,
    );
    let end = |(x, y): Point, inset: f64| {
        let share = if is_inset { inset / (control.0 - x).hypot(control.1 - y) } else { 0.0 };
        format!("{:.1} {:.1}", x + (control.0 - x) * share, y + (control.1 - y) * share)
    };
    format!("M{}Q{:.1} {:.1} {}", end(from, 11.0), control.0, control.1, end(to, 16.0))
}

fn write_arrow(out: &mut String, frame: &Frame, arrow: &Arrow, weight: &str) {
    _ = writeln!(
        out,
        r#"<path class="arrow" d="{}" stroke="{}" {weight} marker-end="url(#{})"/>"#,
        path(frame, arrow, true),
        colour(arrow.ink),
        arrow.ink.name()
    );
}

fn write_line(out: &mut String, path: &str, stroke: &str, width: f64) {
    if !path.is_empty() {
        _ = writeln!(
            out,
            r#"<path class="arrow" d="{path}" stroke="{stroke}" stroke-width="{width:.1}"/>"#
        );
    }
}

fn write_bold_route(out: &mut String, frame: &Frame, route: &[&Arrow], pixel: f64) {
    let paths = |arrows: &[&Arrow]| -> String {
        arrows.iter().map(|arrow| path(frame, arrow, false)).collect()
    };
    write_line(out, &paths(route), "#fff", 8.0 * pixel);
    for run in route.chunk_by(|first, next| first.ink == next.ink) {
        write_line(out, &paths(run), colour(run[0].ink), 5.0 * pixel);
    }
}

fn write_labels(out: &mut String, frame: &Frame, is_map: bool, pixel: f64) {
    let is_crowded = frame.tiles.len() > MOST_LABELS;
    for (index, tile) in frame.tiles.iter().enumerate() {
        let (x, y) = centre(frame, index);
        let disc = match tile.ground {
            _ if tile.is_piece => tile.ink,
            Ground::Start if is_map => Some(Ink::Blue),
            Ground::Goal if is_map => Some(Ink::Green),
            Ground::Route if is_map && frame.is_numbered => Some(Ink::Blue),
            _ => None,
        };
        if let Some(ink) = disc {
            let radius = (8.0 * pixel).max(13.0);
            _ = writeln!(
                out,
                r#"<circle cx="{x}" cy="{y}" r="{radius:.1}" fill="{}"/>"#,
                colour(ink)
            );
        }
        let is_on_route = tile.ground >= Ground::Route;
        if tile.label.is_empty() || (is_crowded && !is_on_route) {
            continue;
        }
        let label = escape(&tile.label);
        let baseline = y + 5.0;
        // An outline keeps a label readable where an arrow crosses it.
        let classes: &[&str] = match disc {
            Some(_) => &["piece"],
            None if is_map && is_on_route => &["piece"],
            None if is_map => &["label"],
            None => &["outline", "label"],
        };
        for class in classes {
            _ = writeln!(out, r#"<text class="{class}" x="{x}" y="{baseline}">{label}</text>"#);
        }
    }
}

/// The number of each move, in the corner of the cell where it ends.
fn write_stops(out: &mut String, frame: &Frame) {
    for (index, &tile) in frame.stops.iter().enumerate() {
        let (x, y) = centre(frame, tile);
        _ = writeln!(
            out,
            r#"<circle cx="{0}" cy="{1}" r="7.5" fill="{2}"/><text class="stop" x="{0}" y="{3}">{4}</text>"#,
            x + 13.0,
            y + 13.0,
            colour(Ink::Black),
            y + 16.5,
            index + 1
        );
    }
}
