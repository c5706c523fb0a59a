//! Lists the files under a folder.

use super::names;
use std::io;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

#[derive(Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    /// What could not be listed, and why.
    pub errors: Vec<(PathBuf, String)>,
}

/// Follows links, and does not enter hidden folders.
pub fn list(folder: &Path) -> Listing {
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_ignored(entry.path())
    };
    let mut listing = Listing::default();
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => listing.files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                // A link to nowhere, such as an editor's lock file, matters only if named as an input.
                let is_dangling =
                    error.io_error().is_some_and(|error| error.kind() == io::ErrorKind::NotFound);
                let is_unwanted = is_ignored(path)
                    || (is_dangling && !names::has_extension(path, &["in", "txt"]));
                if error.depth() == 0 || !is_unwanted {
                    let cause = error
                        .io_error()
                        .map_or("it is a symbolic link loop".into(), ToString::to_string);
                    listing.errors.push((path.into(), format!("cannot read: {cause}")));
                }
            }
        }
    }
    listing.errors.sort();
    listing
}

fn is_ignored(path: &Path) -> bool {
    path.file_name().is_some_and(|name| names::is_ignored(&name.to_string_lossy()))
}
