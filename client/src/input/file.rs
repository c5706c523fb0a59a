//! One file: on disk, in an archive, or standard input.

use super::archive::Stored;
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

/// What a file is, as far as its name tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// A document, a backup or a hidden file.
    Ignored,
}

/// The default is standard input.
#[derive(Clone, Default)]
pub struct Input {
    /// A member's is its archive's path followed by its own.
    pub(super) path: Option<PathBuf>,
    pub(super) member: Option<Stored>,
    /// In bytes, as stored. `None` for a pipe, and for a file that has not been measured.
    pub(super) size: Option<u64>,
    /// The last part of the path, as [`names::of`] gives it.
    pub(super) file_name: String,
    pub(super) name_in_set: String,
    pub(super) role: Role,
    /// Whether its name or its folder's is that of an answer file.
    pub(super) is_named_as_answer: bool,
    /// How many files are known to be in its folder.
    pub(super) neighbours: usize,
    pub(super) answer_files: Vec<Input>,
}

impl Input {
    pub(super) fn at(path: PathBuf) -> Self {
        Self { file_name: names::of(&path), path: Some(path), ..Self::default() }
    }

    pub(super) fn measure(&mut self) {
        if self.size.is_none() {
            let metadata = self.path().and_then(|path| fs::metadata(path).ok());
            self.size = metadata.filter(fs::Metadata::is_file).map(|file| file.len());
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The size of the text, if that is known without opening the file.
    pub fn text_size(&self) -> Option<u64> {
        self.size.filter(|_| !self.is_compressed())
    }

    fn is_compressed(&self) -> bool {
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

    /// The path below its folder or archive, with `/`. It may hold `..`.
    pub fn name_in_set(&self) -> &str {
        &self.name_in_set
    }

    pub fn folder_in_set(&self) -> &str {
        self.name_in_set.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    pub fn answer_files(&self) -> &[Self] {
        &self.answer_files
    }

    /// Where `--write` saves this input's answers.
    pub fn output_path(&self) -> Option<PathBuf> {
        let path = self.path()?;
        let path = if self.is_compressed() { path.with_extension("") } else { path.into() };
        // In `m.in.1` the extension is the case's number.
        Some(match path.file_name()?.to_str().and_then(|name| name.rsplit_once(".in.")) {
            Some((stem, number)) if number.starts_with(char::is_numeric) => {
                path.with_file_name(format!("{stem}.out.{number}"))
            }
            _ => path.with_extension("out"),
        })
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
            (Some(member), _) => member.open()?,
            (None, Some(path)) => Opened::file(File::open(path)?, self.size)?,
            (None, None) => Opened::file(files::standard_input()?, None)?,
        };
        // A pipe has no name to go by, so its first bytes decide.
        let may_be_compressed = self.text_size().is_none() || names::is_archive(&self.file_name);
        if may_be_compressed { opened.decompressed() } else { Ok(opened) }
    }

    /// All the bytes, or an error if they are more than `limit`.
    pub fn read_bytes(&self, limit: u64) -> Result<Vec<u8>, Message> {
        let bytes = self.open().and_then(|opened| opened.into_bytes(limit));
        bytes.map_err(|error| self.unreadable(error))
    }
}
