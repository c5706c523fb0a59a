//! What a file turns out to hold, by its first bytes.

use super::answers::is_answer;
use super::archive::Format;
use super::file::{Input, Role};
use super::opened::Opened;
use super::{json, names};
use crate::message::Message;
use puzzled_puzzles::Judge;
use puzzled_puzzles::internal::{Document, decode, looks_like_data};
use std::io;

/// A document is stripped as a whole.
const LARGEST_DOCUMENT: u64 = 64 << 20;
const ARCHIVE_IN_SET: &str = "it is an archive; name it as a path, or unpack it";

pub enum Contents {
    /// Boards as text. A document has been stripped to them.
    Text(Opened),
    Records(json::Blocks),
}

/// Why a file gives no cases.
pub enum Unread {
    /// It is no part of the test set.
    Skipped,
    /// It looks like a part of the test set, but is no input, for this reason.
    LeftOut(&'static str),
    /// It is for this judge, and not for the one that was named.
    OtherPuzzle(Judge),
    Error(Message),
}

impl Contents {
    /// `is_document` says that the text is one, whatever its name.
    pub fn of(input: &Input, is_document: bool) -> Result<Self, Unread> {
        if input.role == Role::Other && names::is_archive(&input.file_name) {
            return Err(Unread::LeftOut(ARCHIVE_IN_SET));
        }
        let unreadable = |error: io::Error| match input.role {
            Role::Other if !input.is_named_as_answer => Unread::Skipped,
            _ => Unread::Error(input.unreadable(error)),
        };
        let document = Document::of_name(names::uncompressed(&input.file_name));
        let document = document.or(is_document.then_some(Document::Unknown));
        let mut opened = input.open().and_then(Opened::in_utf8).map_err(unreadable)?;
        let layout = loop {
            let layout = json::layout(&decode(opened.head()), document.is_none());
            if layout.is_some() || !opened.read_more().map_err(unreadable)? {
                break layout.flatten();
            }
        };
        // A post may well start with JSON of another kind.
        let layout =
            layout.filter(|_| document.is_none() || json::has_board(&decode(opened.head())));
        if let Some(document) = document.filter(|_| layout.is_none()) {
            let bytes = opened.into_bytes(LARGEST_DOCUMENT).map_err(unreadable)?;
            opened = document.strip(&decode(&bytes)).into_bytes().into();
        }
        account_for(input, &opened, layout.is_some())?;
        Ok(match layout {
            Some(layout) => Self::Records(json::Blocks::new(opened, layout)),
            None => Self::Text(opened),
        })
    }
}

/// Decides about a file whose name leaves a doubt.
fn account_for(input: &Input, opened: &Opened, is_json: bool) -> Result<(), Unread> {
    let is_archive = Format::of_head(opened.head()).is_some();
    if input.role == Role::Input {
        return if is_archive { Err(Unread::Error(input.error(ARCHIVE_IN_SET))) } else { Ok(()) };
    }
    let text = decode(opened.head());
    let has_board = || match is_json {
        true => json::has_board(&text),
        false => !Judge::detect(text.as_bytes(), opened.is_whole()).is_empty(),
    };
    // Some columns of answers also read as tiny boards.
    let holds_answers = || {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.next().is_some_and(is_answer) && (lines.all(is_answer) || !has_board())
    };
    let folder = input.folder_in_set().rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let is_among_answers = names::pattern(&folder, true).is_some() && input.answer_files.is_empty();
    let is_input = match input.role {
        // Many documents are zip archives, but those have an extension of their own.
        _ if is_archive && !input.file_name.contains('.') => {
            return Err(Unread::LeftOut(ARCHIVE_IN_SET));
        }
        _ if (input.is_named_as_answer || is_among_answers) && holds_answers() => {
            return Err(Unread::LeftOut("it holds answers, but no input goes with its name"));
        }
        Role::Other | Role::Text if text.contains('\0') && !input.file_name.ends_with("txt") => {
            false
        }
        Role::Other if has_board() => {
            return Err(Unread::LeftOut("it holds a board, but is not named *.in or *.txt"));
        }
        Role::Text if !input.answer_files.is_empty() => true,
        Role::Text if !is_json => looks_like_data(text.as_bytes()),
        // Only a `.json` may be a tool's settings, with an `input` of another kind.
        Role::Json if !input.file_name.ends_with(".json") && text.contains("\"input\"") => true,
        Role::Text | Role::Json => has_board(),
        _ => false,
    };
    if is_input { Ok(()) } else { Err(Unread::Skipped) }
}
