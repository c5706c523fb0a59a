//! Turns the paths on a command line into a list of inputs.

use super::archive::{self, Archive};
use super::file::Input;
use super::names::Kind;
use super::{folder, tree};
use crate::exit::Exit;
use crate::message::Message;
use crate::wording::{counted, printable};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What some paths stand for.
#[derive(Default)]
pub struct Inputs {
    pub list: Vec<Input>,
    /// Whether results need their input's name in front.
    pub are_several: bool,
    /// What could not be listed.
    pub errors: Vec<Message>,
    /// The files in folders and archives that are neither inputs nor answers.
    pub skipped: u64,
    /// The paths that are archives.
    pub archives: Vec<PathBuf>,
}

impl Inputs {
    /// No path, or `-`, is standard input.
    pub fn find(paths: &[PathBuf]) -> Self {
        let mut inputs = Self { are_several: paths.len() > 1, ..Self::default() };
        let mut cache_left = archive::CACHE_BYTES;
        for path in paths {
            if path.as_os_str() == "-" {
                inputs.list.push(Input::standard());
                continue;
            }
            let metadata = fs::metadata(path).ok();
            let size = metadata.as_ref().filter(|file| file.is_file()).map(fs::Metadata::len);
            if metadata.is_some_and(|file| file.is_dir()) {
                inputs.add_folder(path);
            } else if let Some(format) = size.and_then(|_| archive::Format::of(path)) {
                inputs.add_archive(path, format, &mut cache_left);
            } else {
                inputs.list.push(Input::on_disk(path.clone(), size, Kind::Input));
            }
        }
        if paths.is_empty() {
            inputs.list.push(Input::standard());
        }
        inputs
    }

    fn add_folder(&mut self, path: &Path) {
        let listing = folder::list(path);
        for (path, cause) in listing.errors {
            self.add_error(&path, cause);
        }
        let files: Vec<&Path> = listing.files.iter().map(PathBuf::as_path).collect();
        let selection = tree::select(&files);
        self.add_selection(path, "folder", &selection, |at, kind| {
            let size = fs::metadata(files[at]).ok().map(|file| file.len());
            Input::on_disk(files[at].into(), size, kind)
        });
    }

    fn add_archive(&mut self, path: &Path, format: archive::Format, cache_left: &mut u64) {
        self.are_several = true;
        self.archives.push(path.into());
        let (mut archive, fault) = Archive::list(path, format, cache_left);
        let selection = tree::select(&archive.names());
        if let Some(error) = fault {
            self.add_error(path, format!("cannot read: {error}"));
            if selection.inputs.is_empty() {
                return;
            }
        }
        archive.plan_reading(selection.inputs.iter().map(|&(at, _)| at));
        let archive = Arc::new(archive);
        self.add_selection(path, "archive", &selection, |at, kind| {
            Input::member(archive.clone(), at, kind)
        });
    }

    fn add_selection(
        &mut self,
        path: &Path,
        noun: &str,
        selection: &tree::Selection,
        input: impl Fn(usize, Kind) -> Input,
    ) {
        self.are_several = true;
        self.skipped += selection.skipped;
        self.list.extend(selection.inputs.iter().map(|&(at, kind)| input(at, kind).within(path)));
        if selection.inputs.is_empty() {
            let others = match selection.skipped {
                0 => String::new(),
                count => format!(", only {}", counted(count, "other file")),
            };
            self.add_error(path, format!("the {noun} holds no input (*.in or *.txt){others}"));
        }
    }

    fn add_error(&mut self, path: &Path, cause: String) {
        let place = printable(&path.to_string_lossy());
        self.errors.push(Message::error(Exit::Bad, cause).at(place, None));
    }
}

/// Every file of a folder or an archive, in natural order.
#[allow(dead_code, reason = "for `grade`")]
pub struct Listing {
    pub files: Vec<Input>,
    pub errors: Vec<Message>,
}

impl Listing {
    #[allow(dead_code, reason = "for `grade`")]
    pub fn of(path: &Path) -> Self {
        let mut all = Inputs::default();
        if path.is_dir() {
            let listing = folder::list(path);
            listing.errors.into_iter().for_each(|(path, cause)| all.add_error(&path, cause));
            for file in listing.files {
                let size = fs::metadata(&file).ok().map(|file| file.len());
                all.list.push(Input::on_disk(file, size, Kind::Input).within(path));
            }
        } else if let Some(format) = archive::Format::of(path) {
            let (archive, fault) = Archive::list(path, format, &mut { archive::CACHE_BYTES });
            fault
                .into_iter()
                .for_each(|error| all.add_error(path, format!("cannot read: {error}")));
            let archive = Arc::new(archive);
            let member = |at| Input::member(archive.clone(), at, Kind::Input).within(path);
            all.list.extend((0..archive.names().len()).map(member));
        } else {
            all.add_error(path, "this is no folder and no archive".into());
        }
        all.list.sort_by(|first, second| {
            tree::natural_order(first.name_in_set(), second.name_in_set())
        });
        Self { files: all.list, errors: all.errors }
    }
}
