//! One input: a file, a member of an archive, or standard input.

use super::archive::Archive;
use super::names::{self, Kind};
use super::opened::Opened;
use super::text::read_text;
use crate::exit::Exit;
use crate::message::Message;
use crate::sys::files;
use crate::wording::printable;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

#[derive(Clone)]
pub struct Input {
    /// `None` for standard input. A member's is its archive's path followed by its own.
    path: Option<PathBuf>,
    member: Option<(Arc<Archive>, usize)>,
    /// In bytes, as stored. `None` for a pipe, which can be read only once.
    size: Option<u64>,
    kind: Kind,
    name_in_set: String,
}

impl Input {
    pub(super) fn standard() -> Self {
        Self { path: None, member: None, size: None, kind: Kind::Input, name_in_set: String::new() }
    }

    pub(super) fn on_disk(path: PathBuf, size: Option<u64>, kind: Kind) -> Self {
        Self { path: Some(path), member: None, size, kind, name_in_set: String::new() }
    }

    /// A file that was found under the folder or archive `set`.
    pub(super) fn within(mut self, set: &Path) -> Self {
        let below = self.path().and_then(|path| path.strip_prefix(set).ok());
        let parts = below.into_iter().flatten().map(|part| part.to_string_lossy());
        self.name_in_set = parts.collect::<Vec<_>>().join("/");
        self
    }

    /// The path below its folder or archive, with `/`.
    #[allow(dead_code, reason = "for `grade`")]
    pub fn name_in_set(&self) -> &str {
        &self.name_in_set
    }

    pub fn folder_in_set(&self) -> &str {
        self.name_in_set.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    #[allow(dead_code, reason = "for `grade`")]
    pub fn read_bytes(&self, limit: u64) -> Result<Vec<u8>, Message> {
        let mut bytes = Vec::new();
        let read =
            io::Read::read_to_end(&mut io::Read::take(self.open(None)?, limit + 1), &mut bytes);
        match read.map_err(|error| self.unreadable(&error))? as u64 {
            length if length > limit => Err(self.error(format!("it is over {limit} bytes long"))),
            _ => Ok(bytes),
        }
    }

    pub(super) fn member(archive: Arc<Archive>, index: usize, kind: Kind) -> Self {
        Self {
            path: Some(archive.path_of(index)),
            size: Some(archive.size_of(index)),
            member: Some((archive, index)),
            kind,
            name_in_set: String::new(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The size of the text, if that is known without opening the input.
    pub fn text_size(&self) -> Option<u64> {
        self.size.filter(|_| !self.path().is_some_and(names::is_compressed))
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn can_be_read_again(&self) -> bool {
        self.size.is_some()
    }

    /// The name in JSON.
    pub fn name(&self) -> String {
        self.path().map_or("-".into(), |path| path.to_string_lossy().into_owned())
    }

    /// The name for a person.
    pub fn label(&self) -> String {
        self.path().map_or("<stdin>".into(), |path| printable(&path.to_string_lossy()))
    }

    /// An error of this input as a whole.
    pub fn error(&self, cause: impl Into<String>) -> Message {
        Message::error(Exit::Bad, cause).at(self.label(), None)
    }

    /// Opens the text, which is decompressed if need be. `progress` counts the bytes read, in the
    /// terms of [`Input::size`].
    pub fn open(&self, progress: Option<Arc<AtomicU64>>) -> Result<Opened, Message> {
        self.try_open(progress).map_err(|error| self.unreadable(&error))
    }

    fn try_open(&self, progress: Option<Arc<AtomicU64>>) -> io::Result<Opened> {
        let opened = match (&self.member, &self.path) {
            (Some((archive, index)), _) => archive.open(*index, progress)?,
            (None, Some(path)) => Opened::file(File::open(path)?, self.size, progress)?,
            (None, None) => Opened::file(files::standard_input()?, None, progress)?,
        };
        // A pipe has no name to go by, so its first bytes decide.
        let may_be_compressed = self.text_size().is_none();
        if may_be_compressed { opened.decompressed()?.undamaged() } else { opened.undamaged() }
    }

    pub fn unreadable(&self, error: &io::Error) -> Message {
        self.error(format!("cannot read: {error}"))
    }

    pub fn read_text(&self) -> Result<String, Message> {
        read_text(self.open(None)?).map_err(|error| self.unreadable(&error))
    }

    /// The whole text, if it is under 1 MiB and can be read again.
    pub fn small_text(&self) -> Option<String> {
        const LARGEST: u64 = 1 << 20;
        let mut opened =
            self.size.filter(|&size| size < LARGEST).and_then(|_| self.open(None).ok())?;
        opened.read_ahead(LARGEST as usize);
        opened.is_whole().then(|| read_text(opened).ok()).flatten()
    }

    /// The files that hold this input's answers, the preferred one first.
    pub fn answer_files(&self) -> Vec<Self> {
        if let Some((archive, index)) = &self.member {
            let member = |at| Self::member(archive.clone(), at, Kind::Input);
            return archive.answers_to(*index).map(member).collect();
        }
        let existing = |path: PathBuf| {
            let size = fs::metadata(&path).ok().filter(|file| file.is_file())?.len();
            Some(Self::on_disk(path, Some(size), Kind::Input))
        };
        self.path().into_iter().flat_map(names::answer_paths).filter_map(existing).collect()
    }

    /// Where `--write` saves this input's answers.
    pub fn output_path(&self) -> Option<PathBuf> {
        Some(names::uncompressed(self.path()?).with_extension("out"))
    }
}
