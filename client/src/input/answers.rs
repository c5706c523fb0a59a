//! Answer files.

use super::Input;
use super::text::read_text;
use crate::exit::Exit;
use crate::message::Message;
use puzzled_puzzles::{Item, Judge, Reader};

/// The stored output for each instance of `input`, if it has an answer file.
pub fn stored(judge: Judge, input: &Input) -> Result<Option<Vec<String>>, Message> {
    let Some(path) = input.answer_file() else { return Ok(None) };
    let complain = |cause: String| {
        Message::error(Exit::Bad, cause).at(Input { path: Some(path.clone()) }.label(), None)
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
