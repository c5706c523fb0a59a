//! Every file of a folder or an archive, so that both give the same.

use super::file::Input;
use super::{archive, names};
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
        let mut listing = Self::of_set(path).unwrap_or_else(|| {
            let error = Input::at(path.into()).error("this is no folder, zip or tar");
            Self { errors: vec![error], ..Self::default() }
        });
        finish(&mut listing.files);
        listing
    }

    /// `None` unless `path` is a folder or an archive.
    pub(super) fn of_set(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(|it| it.is_file() || it.is_dir())?;
        if metadata.is_dir() {
            return Some(Self::of_folder(path));
        }
        let (members, outcome) = archive::list(path, metadata.len())?;
        let is_entered = |name: &str| !name.to_ascii_lowercase().split('/').any(names::is_ignored);
        let files = members.files.into_iter().map(|(name_in_set, (size, member))| {
            let mut path = path.as_os_str().to_owned();
            path.extend(["/".as_ref(), std::ffi::OsStr::new(&name_in_set)]);
            Input { member: Some(member), size: Some(size), name_in_set, ..Input::at(path.into()) }
        });
        Some(Self {
            files: files.filter(|file| is_entered(file.folder_in_set())).collect(),
            folders: members.folders.into_iter().filter(|folder| is_entered(folder)).collect(),
            errors: Vec::from_iter(outcome.err().map(|it| Input::at(path.into()).unreadable(it))),
        })
    }

    fn of_folder(folder: &Path) -> Self {
        let is_ignored = |path: &Path| names::is_ignored(&names::of(path));
        let is_wanted = |entry: &DirEntry| {
            entry.depth() == 0 || !entry.file_type().is_dir() || !is_ignored(entry.path())
        };
        let name_of = |path: &Path| {
            let below = &path.as_os_str().as_encoded_bytes()[folder.as_os_str().len()..];
            decode(below).trim_start_matches(MAIN_SEPARATOR).replace(MAIN_SEPARATOR, "/")
        };
        let file = |path: &Path| Input { name_in_set: name_of(path), ..Input::at(path.into()) };
        let Self { mut files, mut folders, mut errors } = Self::default();
        for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => files.push(file(entry.path())),
                Ok(entry) if entry.file_type().is_dir() => folders.push(name_of(entry.path())),
                // To open a pipe or a device could take for ever.
                Ok(entry) if names::of(entry.path()).ends_with(".in") => errors
                    .push(file(entry.path()).error("it is no regular file; name it as a path")),
                Ok(_) => {}
                Err(error) => {
                    let path = &error.path().unwrap_or(folder).to_owned();
                    let link_loop = || io::Error::other("it is a symbolic link loop");
                    let error = error.into_io_error().unwrap_or_else(link_loop);
                    // A link to nowhere is listed, since it matters only if it is to be read.
                    if error.kind() == io::ErrorKind::NotFound && path.is_symlink() {
                        files.push(file(path));
                    } else if !is_ignored(path) {
                        errors.push(file(path).unreadable(error));
                    }
                }
            }
        }
        errors.sort_by(|first, second| first.place.cmp(&second.place));
        Self { files, folders, errors }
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
    let are_digits = |first: &u8, second: &u8| first.is_ascii_digit() && second.is_ascii_digit();
    for name in path.split('/') {
        for run in name.to_lowercase().as_bytes().chunk_by(are_digits) {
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
