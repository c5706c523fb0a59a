//! Turns the paths on a command line into a list of inputs.

use super::Opened;
use crate::exit::Exit;
use crate::message::Message;
use crate::sys::files;
use crate::wording::printable;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A file, or standard input.
#[derive(Clone)]
pub struct Input {
    pub path: Option<PathBuf>,
}

impl Input {
    /// The name in JSON.
    pub fn name(&self) -> String {
        self.path.as_ref().map_or("-".into(), |path| path.to_string_lossy().into_owned())
    }

    /// The name for a person.
    pub fn label(&self) -> String {
        self.path.as_ref().map_or("<stdin>".into(), |path| printable(&path.to_string_lossy()))
    }

    pub fn open(&self) -> Result<Opened, Message> {
        let file = match &self.path {
            Some(path) => File::open(path),
            None => files::standard_input(),
        };
        file.and_then(Opened::new).map_err(|error| {
            Message::error(Exit::Bad, format!("cannot read: {error}")).at(self.label(), None)
        })
    }

    /// The whole text, if it is under 1 MiB and can be read again.
    pub fn small_text(&self) -> Option<String> {
        let path = self.path.as_ref()?;
        path.metadata().ok().filter(|file| file.is_file() && file.len() < 1 << 20)?;
        super::text::read_text(path).ok()
    }

    /// The file that holds this input's answers, if there is one.
    pub fn answer_file(&self) -> Option<PathBuf> {
        let path = self.path.as_ref()?;
        let by_extension =
            ["out", "ans", "OUT", "ANS"].map(|extension| path.with_extension(extension));
        let name = path.file_name()?.to_string_lossy();
        let by_name = [("input", "output"), ("Input", "Output"), ("INPUT", "OUTPUT")]
            .into_iter()
            .filter(|_| has_extension(path, "txt"))
            .filter_map(|(input, output)| {
                Some(path.with_file_name(format!("{output}{}", name.strip_prefix(input)?)))
            });
        by_extension.into_iter().chain(by_name).find(|answer| answer != path && answer.is_file())
    }
}

/// What some paths stand for.
pub struct Inputs {
    pub list: Vec<Input>,
    /// Whether results need their input's name in front.
    pub are_several: bool,
    /// What could not be listed.
    pub errors: Vec<Message>,
}

impl Inputs {
    pub fn find(paths: &[PathBuf]) -> Self {
        let mut errors = Vec::new();
        let (mut inputs, mut are_several) = (Vec::new(), paths.len() > 1);
        for path in paths {
            if path.as_os_str() == "-" {
                inputs.push(Input { path: None });
            } else if path.is_dir() {
                are_several = true;
                let before = inputs.len();
                find_in(path, &mut inputs, &mut errors);
                if inputs.len() == before {
                    errors
                        .push(complaint(path, "the folder holds no input (*.in or *.txt)".into()));
                }
            } else {
                inputs.push(Input { path: Some(path.clone()) });
            }
        }
        if paths.is_empty() {
            inputs.push(Input { path: None });
        }
        Self { list: inputs, are_several, errors }
    }
}

fn find_in(folder: &Path, inputs: &mut Vec<Input>, errors: &mut Vec<Message>) {
    let walk = WalkDir::new(folder).follow_links(true).sort_by(|a, b| {
        let (a, b) = (a.file_name(), b.file_name());
        natord::compare_ignore_case(&a.to_string_lossy(), &b.to_string_lossy()).then(a.cmp(b))
    });
    for entry in
        walk.into_iter().filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry.file_name()))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_input(entry.path()) => {
                inputs.push(Input { path: Some(entry.into_path()) })
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                // A link to nowhere, such as an editor's lock file, matters only if named as an input.
                let is_dangling =
                    error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound);
                let is_unwanted =
                    path.file_name().is_some_and(is_skipped) || (is_dangling && !is_input(path));
                if error.depth() == 0 || !is_unwanted {
                    let cause = error
                        .io_error()
                        .map_or("it is a symbolic link loop".into(), ToString::to_string);
                    errors.push(complaint(path, format!("cannot read: {cause}")));
                }
            }
        }
    }
}

fn complaint(path: &Path, cause: String) -> Message {
    Message::error(Exit::Bad, cause).at(Input { path: Some(path.into()) }.label(), None)
}

/// Hidden files, and the backups of editors and merge tools.
fn is_skipped(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_lowercase();
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    name.starts_with(['.', '~'])
        || [&*name, stem]
            .iter()
            .any(|name| ["~", ".bak", ".orig"].iter().any(|end| name.ends_with(end)))
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

fn is_text_named(path: &Path, prefix: &str) -> bool {
    has_extension(path, "txt")
        && path
            .file_name()
            .is_some_and(|name| name.to_string_lossy().to_ascii_lowercase().starts_with(prefix))
}

fn is_input(path: &Path) -> bool {
    let is_beside_input = || {
        let mut siblings = path
            .parent()
            .and_then(|folder| fs::read_dir(folder).ok())
            .into_iter()
            .flatten()
            .flatten();
        siblings.any(|sibling| is_text_named(&sibling.path(), "input"))
    };
    has_extension(path, "in")
        || (has_extension(path, "txt") && !(is_text_named(path, "output") && is_beside_input()))
}
