//! Gives each input its answer files.

use super::file::{Input, Role};
use super::{hints, names};
use foldhash::HashMap;
use std::ffi::OsString;
use std::path::Path;

/// The positions of the files in each folder.
type Folders = HashMap<OsString, Vec<usize>>;

/// Tells each file what its folder is like.
pub fn group(files: &mut [Input]) -> Folders {
    let mut folders = Folders::default();
    for (at, file) in files.iter().enumerate() {
        let Some(folder) = file.path().and_then(Path::parent) else { continue };
        folders.entry(folder.into()).or_default().push(at);
    }
    for (path, own) in &folders {
        let folder = (own.len(), hints::of_folder(path.as_ref()).into());
        own.iter().for_each(|&at| files[at].folder.clone_from(&folder));
    }
    folders
}

/// Answers are in an input's own folder, or in that folder's counterpart (`out` for `in`). Unless
/// `files` `are_all` those of their folders, the others are looked for on disk.
pub fn pair(files: &mut Vec<Input>, folders: &Folders, are_all: bool) {
    let (listed, mut paired) = (files.len(), Vec::new());
    for (folder, own) in folders {
        let mut answers: HashMap<String, Vec<usize>> = HashMap::default();
        let counterparts = names::answer_folders(folder.as_ref());
        for place in counterparts.iter().map(|path| path.as_os_str()).chain([&**folder]) {
            let found = match folders.get(place) {
                Some(found) if are_all => found.clone(),
                _ if files[own[0]].member.is_some() => continue,
                _ => add_from_disk(place.as_ref(), files),
            };
            for at in found {
                let Some(pattern) = answer_pattern(&files[at], place != folder) else { continue };
                answers.entry(pattern).or_default().push(at);
            }
        }
        for &at in own.iter().filter(|_| !answers.is_empty()) {
            let patterns = input_patterns(&files[at]);
            let found = patterns.iter().flatten().filter_map(|it| answers.get(it)).flatten();
            let mut found: Vec<_> = found.filter(|&&it| files[it].path != files[at].path).collect();
            found.sort_by_key(|&&answer| std::cmp::Reverse(&files[answer].path));
            found.dedup();
            files[at].answer_files = found.iter().map(|&&answer| files[answer].clone()).collect();
            paired.extend(found);
        }
    }
    paired.into_iter().for_each(|at: usize| files[at].role = Role::Answers);
    files.truncate(listed);
}

/// Adds the files of a folder that was not listed, and returns their positions.
fn add_from_disk(folder: &Path, files: &mut Vec<Input>) -> Vec<usize> {
    let start = files.len();
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    // To open a pipe or a device could take for ever.
    let is_wanted = |kind: std::fs::FileType| kind.is_file() || kind.is_symlink();
    let wanted = entries.filter(|entry| entry.file_type().is_ok_and(is_wanted));
    files.extend(wanted.map(|entry| Input::at(folder.join(entry.file_name()))));
    (start..files.len()).collect()
}

/// In a folder of answers, a name needs no word of its own.
fn answer_pattern(file: &Input, is_among_answers: bool) -> Option<String> {
    let name = &file.file_name;
    if file.role == Role::Ignored || name.ends_with(".in") {
        return None;
    }
    names::pattern(name, true)
        .or_else(|| is_among_answers.then(|| names::pattern_by_extension(name)))
}

fn input_patterns(file: &Input) -> [Option<String>; 2] {
    let name = &file.file_name;
    let (by_word, by_extension) = match file.role {
        Role::Input | Role::Text => (!name.ends_with(".in"), true),
        Role::Json => (false, true),
        Role::Other => (true, !name.contains('.')),
        Role::Ignored | Role::Answers => (false, false),
    };
    let by_word = by_word.then(|| names::pattern(name, false)).flatten();
    [by_word, by_extension.then(|| names::pattern_by_extension(name))]
}
