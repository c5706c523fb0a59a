//! Answer files, and the rule by which two outputs are the same.

use super::Input;
use crate::exit::Exit;
use crate::output::Message;
use encoding_rs_io::DecodeReaderBytesBuilder;
use puzzled_puzzles::{Item, Judge, Reader};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const LARGEST_FILE: u64 = 256 << 20;

/// Reads UTF-16 as UTF-8, and drops a byte-order mark.
pub fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if decoded(File::open(path)?).take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64
        > LARGEST_FILE
    {
        return Err(io::Error::other(format!(
            "the file is past the limit of {} MiB",
            LARGEST_FILE >> 20
        )));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The lines of an output, without a byte-order mark and trailing white space.
pub fn significant_lines(output: &str) -> impl Iterator<Item = &str> {
    output
        .strip_prefix('\u{FEFF}')
        .unwrap_or(output)
        .trim_ascii_end()
        .lines()
        .map(str::trim_ascii_end)
}

/// The stored output for each instance of `input`, if it has an answer file.
pub fn stored(judge: Judge, input: &Input) -> Result<Option<Vec<String>>, Message> {
    let Some(path) = input.answer_file() else { return Ok(None) };
    let complain = |cause: String| {
        Message::error(Exit::Bad, cause).at(&Input { path: Some(path.clone()) }, None)
    };
    let text = read_text(&path).map_err(|error| complain(format!("cannot read: {error}")))?;
    let count_of = |item: Item| match item {
        Item::Boards(batch) => batch.len(),
        other => matches!(other, Item::Invalid { .. }).into(),
    };
    let instances: usize = Reader::new(judge, input.open()?).map(count_of).sum();
    if instances <= 1 {
        return Ok(Some(vec![text]));
    }
    let lines = || text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let (mut rest, mut with_routes) = (lines(), Vec::new());
    while let Some(answer) = rest.next() {
        // The route of a board that is solved where it starts is a blank line.
        let has_route = answer != judge.answer(None) && answer != "0" && answer != "error";
        with_routes.push(
            [answer]
                .into_iter()
                .chain(rest.by_ref().take(has_route.into()))
                .collect::<Vec<_>>()
                .join("\n"),
        );
    }
    match lines().count() {
        _ if with_routes.len() == instances => Ok(Some(with_routes)),
        count if count == instances => Ok(Some(lines().map(Into::into).collect())),
        count => Err(complain(format!(
            "its {count} lines are not the answers to the {instances} instances of {}",
            input.label()
        ))),
    }
}
