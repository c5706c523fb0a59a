//! One file: on disk, in an archive, or standard input.

use super::archive::Member;
use super::hints::{Hint, Hints};
use super::names;
use super::opened::Opened;
use crate::exit::Exit;
use crate::message::Message;
use crate::sys::files;
use crate::wording::printable;
use puzzled_puzzles::internal::decode;
use std::borrow::Cow;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What a file is, as far as names tell.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// The user named it, or its name leaves no doubt.
    #[default]
    Input,
    /// An input, unless it is prose.
    Text,
    /// An input, unless it is some other JSON.
    Json,
    /// No input. If it holds a board, that must be said.
    Other,
    /// The answers to another file.
    Answers,
    /// A document, a backup or a hidden file.
    Ignored,
}

/// The default is standard input.
#[derive(Clone, Default)]
pub struct Input {
    /// A member's is its archive's path followed by its own.
    pub(super) path: Option<PathBuf>,
    pub member: Option<Member>,
    /// In bytes, as stored. `None` for a pipe, and for a file that has not been measured.
    pub size: Option<u64>,
    /// The last part of the path, as [`names::of`] gives it.
    pub(super) file_name: String,
    /// The path below its folder or archive, with `/`. It may hold `..`.
    pub name_in_set: String,
    pub(super) role: Role,
    /// How many files are known to be in its folder, and what that folder's path names.
    pub(super) folder: (usize, Arc<[Hint]>),
    pub answer_files: Vec<Input>,
}

impl Input {
    pub fn at(path: PathBuf) -> Self {
        Self { file_name: names::of(&path), path: Some(path), ..Self::default() }
    }

    pub(super) fn measure(&mut self) {
        let metadata = self.path().filter(|_| self.member.is_none()).map(fs::metadata);
        if let Some(Ok(metadata)) = metadata {
            self.size = metadata.is_file().then_some(metadata.len());
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Whether its name says so.
    pub fn is_compressed(&self) -> bool {
        names::uncompressed(&self.file_name) != self.file_name
    }

    /// The name in JSON.
    pub fn name(&self) -> Cow<'_, str> {
        self.path().map_or("-".into(), |path| decode(path.as_os_str().as_encoded_bytes()))
    }

    /// The name for a person.
    pub fn label(&self) -> String {
        if self.path.is_some() { printable(&self.name()) } else { "<stdin>".into() }
    }

    pub fn folder_in_set(&self) -> &str {
        self.name_in_set.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn hints(&self) -> Hints {
        let name = self.path().and_then(Path::file_name).unwrap_or_default();
        Hints::of(&name.to_string_lossy(), self.folder.0, &self.folder.1)
    }

    /// An error of this file as a whole.
    pub fn error(&self, cause: impl Into<String>) -> Message {
        Message::error(Exit::Bad, cause).at(self.label(), None)
    }

    pub fn unreadable(&self, error: io::Error) -> Message {
        self.error(format!("cannot read: {error}"))
    }

    /// Opens the bytes, which are decompressed if need be.
    pub(super) fn open(&self) -> io::Result<Opened> {
        let opened = match (&self.member, &self.path) {
            (Some(open), _) => open(),
            (None, Some(path)) => Opened::file(File::open(path)?, self.size),
            (None, None) => Opened::file(files::standard_input()?, None),
        };
        // A pipe has no name to go by, so its first bytes decide.
        let may_be_compressed =
            self.size.is_none() || self.is_compressed() || names::is_archive(&self.file_name);
        if may_be_compressed { opened?.decompressed(0) } else { opened }
    }

    /// All the bytes, or an error if they are more than `limit`.
    pub fn read_bytes(&self, limit: u64) -> Result<Vec<u8>, Message> {
        let bytes = self.open().and_then(|opened| opened.into_bytes(limit));
        bytes.map_err(|error| self.unreadable(error))
    }
}
