//! A picture as plain text, which needs no colour.

use super::Picture;
use crate::spec::draw::Frame;
use std::fmt;

const PAGE_WIDTH: usize = 80;
const BETWEEN_FRAMES: &str = "   ";

/// A frame's lines, all of one width, with the caption first if it has one.
fn lines(frame: &Frame) -> Vec<String> {
    let cell = frame.tiles.iter().map(|tile| tile.text.len()).max().unwrap_or(0);
    let rows = frame.tiles.chunks(frame.columns).map(|row| {
        row.iter().map(|tile| format!("{:^cell$}", tile.text)).collect::<Vec<_>>().join(" ")
    });
    let caption = (!frame.caption.is_empty()).then(|| frame.caption.clone());
    let width = frame.caption.len().max(frame.columns * (cell + 1) - 1);
    caption
        .into_iter()
        .chain(rows)
        .map(|line| line.clone() + &" ".repeat(width - line.len()))
        .collect()
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        let frames: Vec<_> = self.frames.iter().map(lines).collect();
        let widest = frames.iter().map(|lines| lines[0].len()).max().unwrap_or(0);
        for band in frames.chunks((PAGE_WIDTH / (widest + BETWEEN_FRAMES.len())).max(1)) {
            writeln!(f)?;
            for line in 0..band[0].len() {
                let parts: Vec<_> =
                    band.iter().map(|lines| format!("{:widest$}", lines[line])).collect();
                writeln!(f, "{}", parts.join(BETWEEN_FRAMES).trim_end())?;
            }
        }
        writeln!(f, "\n{}", self.legend)
    }
}
