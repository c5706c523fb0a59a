//! Gives each input its answer files.

use super::file::{Input, Role};
use super::listing::Listing;
use super::names;
use foldhash::HashMap;
use std::ffi::OsString;
use std::path::Path;

/// Where the files to be paired are from, which says where else answers may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Archive,
    Folder,
    /// The user named each, so the rest of their folders is unknown.
    Named,
}

/// Answers are in an input's own folder, or in that folder's counterpart (`out` for `in`).
/// Unless it `wants_answers`, an input that needs none to be one is not given its files.
/// Returns, for each file, whether it is another's answer file.
pub fn pair(files: &mut Vec<Input>, origin: Origin, wants_answers: bool) -> Vec<bool> {
    let listed = files.len();
    let mut is_answer = vec![false; listed];
    let mut folders: HashMap<OsString, Vec<usize>> = HashMap::default();
    for (at, file) in files.iter().enumerate() {
        let Some(folder) = file.path().and_then(Path::parent) else { continue };
        folders.entry(folder.into()).or_default().push(at);
    }
    for (folder, own) in &folders {
        let mut answers: HashMap<String, Vec<usize>> = HashMap::default();
        let counterparts = names::answer_folders(folder.as_ref());
        for place in counterparts.iter().map(|path| path.as_os_str()).chain([&**folder]) {
            let found = match (folders.get(place), origin) {
                (Some(found), Origin::Folder | Origin::Archive) => found.clone(),
                (None, Origin::Archive) => continue,
                _ => add_from_disk(place.as_ref(), files),
            };
            for at in found {
                if let Some(pattern) = answer_pattern(&files[at], place != folder) {
                    files[at].is_named_as_answer = true;
                    answers.entry(pattern).or_default().push(at);
                }
            }
        }
        for &at in own {
            files[at].neighbours = own.len();
            let patterns = input_patterns(&files[at]);
            let found = patterns.iter().filter_map(|pattern| answers.get(pattern)).flatten();
            let mut answer_files: Vec<Input> = Vec::new();
            for &answer in found.filter(|&&answer| files[answer].path != files[at].path) {
                is_answer.get_mut(answer).into_iter().for_each(|is_answer| *is_answer = true);
                if wants_answers || files[at].role != Role::Input {
                    answer_files.push(files[answer].clone());
                }
            }
            answer_files.sort_by(|first, second| second.path.cmp(&first.path));
            files[at].answer_files = answer_files;
        }
    }
    files.truncate(listed);
    is_answer
}

/// Adds the files of a folder that was not listed, and returns their positions.
fn add_from_disk(folder: &Path, files: &mut Vec<Input>) -> Vec<usize> {
    let start = files.len();
    let listed = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let found = Listing::of_folder(listed, 1).files;
    let names = found.iter().filter_map(|file| file.path()?.file_name());
    files.extend(names.map(|name| Input::at(folder.join(name))));
    (start..files.len()).collect()
}

/// In a folder of answers, a name needs no word of its own.
fn answer_pattern(file: &Input, is_among_answers: bool) -> Option<String> {
    let name = &file.file_name;
    if file.role == Role::Ignored || names::extension(name) == "in" {
        return None;
    }
    names::pattern(name, true)
        .or_else(|| is_among_answers.then(|| names::pattern_by_extension(name)))
}

fn input_patterns(file: &Input) -> Vec<String> {
    let name = &file.file_name;
    let (by_word, by_extension) = match file.role {
        Role::Input => (!name.ends_with(".in"), true),
        Role::Text => (!file.is_named_as_answer, true),
        _ if file.is_named_as_answer => (false, false),
        Role::Json => (false, true),
        Role::Other => (true, !name.contains('.')),
        Role::Ignored => (false, false),
    };
    let by_word = by_word.then(|| names::pattern(name, false)).flatten();
    let by_extension = by_extension.then(|| names::pattern_by_extension(name));
    let mut patterns: Vec<_> = by_word.into_iter().chain(by_extension).collect();
    patterns.dedup();
    patterns
}
