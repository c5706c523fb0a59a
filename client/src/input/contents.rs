//! What a file turns out to hold, by its first bytes.

use super::answers::{AnswerStream, is_answer};
use super::file::{Input, Role};
use super::opened::Opened;
use super::{archive, json, names};
use crate::message::Message;
use puzzled_puzzles::Judge;
use puzzled_puzzles::internal::{Document, decode, looks_like_data};

/// A document is stripped as a whole.
const LARGEST_DOCUMENT: u64 = 64 << 20;
const ARCHIVE_IN_SET: &str = "it is an archive; name it as a path, or unpack it";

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

impl Input {
    /// The text, with its layout if it is JSON. A document is stripped to its boards, and
    /// `is_document` says that this is one, whatever its name.
    pub fn contents(&self, is_document: bool) -> Result<(Opened, Option<json::Layout>), Unread> {
        let is_other = self.role == Role::Other && self.answer_files.is_empty();
        if is_other && names::is_archive(&self.file_name) {
            return Err(Unread::LeftOut(ARCHIVE_IN_SET));
        }
        let unreadable = |error| match is_other && !self.is_named_as_answers() {
            true => Unread::Skipped,
            false => Unread::Error(self.unreadable(error)),
        };
        let document = Document::of_name(names::uncompressed(&self.file_name));
        let document = document.or(is_document.then_some(Document::Unknown));
        let mut opened = self.open().and_then(Opened::in_utf8).map_err(unreadable)?;
        let mut layout = loop {
            let layout = json::layout(&decode(&opened.head), document.is_none());
            if layout.is_some() || !opened.read_more().map_err(unreadable)? {
                break layout.flatten();
            }
        };
        // A post may well start with JSON of another kind.
        layout.take_if(|_| document.is_some() && !json::has_board(&decode(&opened.head)));
        if let Some(document) = document.filter(|_| layout.is_none()) {
            let bytes = opened.into_bytes(LARGEST_DOCUMENT).map_err(unreadable)?;
            opened = Opened::whole(document.strip(&decode(&bytes)).into_bytes());
        }
        // Many documents are zip archives, but those have an extension of their own.
        match (self.role, archive::format_of(&opened.head)) {
            (Role::Input, None) => Ok((opened, layout)),
            (Role::Input, Some(_)) => Err(Unread::Error(self.error(ARCHIVE_IN_SET))),
            (_, Some(_)) if !self.file_name.contains('.') => Err(Unread::LeftOut(ARCHIVE_IN_SET)),
            _ => self.account_for(&opened, layout.is_some()).map(|()| (opened, layout)),
        }
    }

    /// A compiled program may have the name of an answer file.
    pub fn is_program(&self) -> bool {
        AnswerStream::open(self).is_none()
    }

    /// Whether its name, or that of its folder, has a word for answers, and is no log's.
    fn is_named_as_answers(&self) -> bool {
        let folder = names::of(self.folder_in_set().as_ref());
        let mut names = [&self.file_name, &folder].into_iter();
        let is_log = names::extension(&self.file_name) == "log" || self.file_name == "nohup.out";
        self.answer_files.is_empty()
            && !is_log
            && names.any(|name| names::pattern(name, true).is_some())
    }

    /// Decides about a file whose name leaves a doubt.
    fn account_for(&self, opened: &Opened, is_json: bool) -> Result<(), Unread> {
        let text = decode(&opened.head);
        let has_board = || match is_json {
            true => json::has_board(&text),
            false => !Judge::detect(text.as_bytes(), opened.is_whole()).is_empty(),
        };
        let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
        let first = lines().next().unwrap_or_default();
        // Some columns of answers also read as tiny boards. Others have labels: `Case 1: 4`.
        let holds_answers = || {
            let last_word = first.rsplit([' ', ':']).next().unwrap_or(first);
            match first {
                // With no number in its name, it is a place for a program's output.
                "" => self.file_name.contains(char::is_numeric),
                _ => lines().all(is_answer) || resembles_answer(last_word) && !has_board(),
            }
        };
        // Other tables of numbers have words for a heading.
        let starts_as_board = || {
            (first.contains(char::is_numeric) || first.contains("###"))
                && (lines().take(3).any(|line| looks_like_data(line.as_bytes()))
                    || lines().count() > 1 && lines().all(is_answer))
        };
        let is_input = match self.role {
            // A program may have a problem's number for its name.
            _ if text.contains('\0') => self.role != Role::Other && self.file_name.contains('.'),
            _ if self.is_named_as_answers() && holds_answers() => {
                return Err(Unread::LeftOut("it holds answers, but no input goes with its name"));
            }
            // Only a `.json` may be a tool's settings, with an `input` of another kind.
            Role::Json if !self.file_name.ends_with(".json") && text.contains("\"input\"") => true,
            Role::Json => has_board(),
            _ if !self.answer_files.is_empty() => true,
            Role::Text if is_json => has_board(),
            Role::Text => looks_like_data(text.as_bytes()) || starts_as_board(),
            _ if has_board() || starts_as_board() => {
                return Err(Unread::LeftOut("it holds a board, but is not named *.in or *.txt"));
            }
            _ => false,
        };
        if is_input { Ok(()) } else { Err(Unread::Skipped) }
    }
}

/// Whether the word is an answer in any case of letters, or a route.
fn resembles_answer(word: &str) -> bool {
    let mut answers = Judge::all().flat_map(|judge| [judge.answer(None), judge.answer(Some(1))]);
    let is_route = !word.is_empty() && word.chars().all(|step| "LRUD".contains(step));
    is_answer(word) || is_route || answers.any(|answer| answer.eq_ignore_ascii_case(word))
}
