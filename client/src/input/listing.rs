//! Every file of a folder or an archive, so that both give the same.

use super::archive::Format;
use super::file::Input;
use super::names;
use crate::message::Message;
use puzzled_puzzles::internal::decode;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};
use walkdir::{DirEntry, WalkDir};

/// Hidden folders are left out.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<Input>,
    /// Named as files are in a set. An archive need not list a folder that holds a file.
    pub folders: Vec<String>,
    /// What could not be listed.
    pub errors: Vec<Message>,
}

impl Listing {
    /// The files in natural order, with their sizes.
    pub fn of(path: &Path) -> Self {
        let mut listing = match path.is_file().then(|| Format::of(path)).flatten() {
            Some(format) => Self::of_archive(path, format),
            _ if path.is_dir() => Self::of_folder(path, usize::MAX),
            _ => {
                let error = Input::at(path.into()).error("this is no folder and no archive");
                Self { errors: vec![error], ..Self::default() }
            }
        };
        finish(&mut listing.files);
        listing
    }

    /// Follows links, down to `depth` levels.
    pub(super) fn of_folder(folder: &Path, depth: usize) -> Self {
        let is_ignored = |path: &Path| names::is_ignored(&names::of(path));
        let is_wanted = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || !is_ignored(entry.path())
        };
        let name_of = |path: &Path| {
            let below = &path.as_os_str().as_encoded_bytes()[folder.as_os_str().len()..];
            decode(below).trim_start_matches(MAIN_SEPARATOR).replace(MAIN_SEPARATOR, "/")
        };
        let mut listing = Self::default();
        let walk = WalkDir::new(folder).max_depth(depth).follow_links(true);
        for entry in walk.into_iter().filter_entry(is_wanted) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_file() => entry.into_path(),
                Ok(entry) if entry.file_type().is_dir() => {
                    listing.folders.push(name_of(entry.path()));
                    continue;
                }
                // To open a pipe or a device could take for ever.
                Ok(entry) => {
                    let input = Input::at(entry.into_path());
                    if names::extension(&input.file_name) == "in" {
                        listing
                            .errors
                            .push(input.error("it is no regular file; name it as a path"));
                    }
                    continue;
                }
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    let error = error
                        .into_io_error()
                        .unwrap_or_else(|| io::Error::other("it is a symbolic link loop"));
                    // A link to nowhere is listed, since it matters only if it is to be read.
                    if error.kind() != io::ErrorKind::NotFound || !path.is_symlink() {
                        let error = Input::at(path.clone()).unreadable(error);
                        listing.errors.extend(Some(error).filter(|_| !is_ignored(&path)));
                        continue;
                    }
                    path
                }
            };
            listing.files.push(Input { name_in_set: name_of(&path), ..Input::at(path) });
        }
        listing.errors.sort_by(|first, second| first.place.cmp(&second.place));
        listing
    }

    pub(super) fn of_archive(path: &Path, format: Format) -> Self {
        let (members, mut folders, fault) = format.list(path);
        let mut files = Vec::with_capacity(members.len());
        for member in members {
            let mut folders = member.name.rsplit('/').skip(1);
            if !folders.any(|name| names::is_ignored(&name.to_ascii_lowercase())) {
                let mut path = path.as_os_str().to_owned();
                path.extend(["/".as_ref(), std::ffi::OsStr::new(&member.name)]);
                files.push(Input {
                    member: Some(member.stored),
                    size: Some(member.size),
                    name_in_set: member.name,
                    ..Input::at(path.into())
                });
            }
        }
        let errors = fault.map(|error| Input::at(path.into()).unreadable(error));
        folders.retain(|folder| !folder.to_ascii_lowercase().split('/').any(names::is_ignored));
        Self { files, folders, errors: errors.into_iter().collect() }
    }
}

/// Measures files of one listing, and puts them in natural order.
pub(super) fn finish(files: &mut [Input]) {
    files.iter_mut().for_each(Input::measure);
    files.sort_by_cached_key(|file| natural_key(&file.name_in_set));
}

/// Sorts paths folder by folder, ignoring case and spaces, with 2 before 10 and 02 before both.
fn natural_key(path: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(2 * path.len() + 8);
    for name in path.split('/') {
        let lower = name.to_lowercase();
        let are_digits =
            |first: &u8, second: &u8| first.is_ascii_digit() && second.is_ascii_digit();
        for run in lower.as_bytes().chunk_by(are_digits) {
            match run[0] {
                b'0' => key.extend(run.iter().chain(&[0])),
                b'1'..=b'9' => key.extend([b'1', run.len().min(255) as u8].iter().chain(run)),
                byte => key.extend(Some(byte).filter(|_| byte != b' ')),
            }
        }
        key.extend([&[0], name.as_bytes(), &[0]].into_iter().flatten());
    }
    key
}

#[cfg(test)]
mod tests {
    #[test]
    fn paths_sort_in_natural_order() {
        let sorted = [
            "01", "010", "02", "2", "10", "A/2", "A/10", "a/1", "a 1", "a2.in", "a10.in", "B",
            "예제 3",
        ];
        let mut paths = sorted;
        paths.reverse();
        paths.sort_by_key(|path| super::natural_key(path));
        assert_eq!(paths, sorted);
    }
}
