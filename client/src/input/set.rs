//! Turns the paths on a command line into the files to be opened, and counts the others.

use super::file::{Input, Role};
use super::listing::{self, Listing};
use super::names;
use super::pairing::{group, pair};
use crate::message::Message;
use foldhash::HashSet;
use puzzled_puzzles::internal::Document;
use std::cell::LazyCell;
use std::path::{Path, PathBuf};

/// What some paths stand for.
#[derive(Default)]
pub struct Inputs {
    /// The inputs, and the files of which only their contents can tell whether they are.
    pub list: Vec<Input>,
    /// Whether results need their input's name in front.
    pub are_several: bool,
    /// What could not be listed.
    pub errors: Vec<Message>,
    /// How many files are documents, backups or hidden.
    pub ignored: usize,
    /// How many files of folders and archives hold an input's answers.
    pub answer_files: usize,
}

impl Inputs {
    /// No path, or `-`, is standard input. Unless it `wants_answers`, a file that is named itself
    /// gets none, which saves listing its folder.
    pub fn find(paths: &[PathBuf], wants_answers: bool) -> Self {
        let mut inputs = Self { are_several: paths.len() > 1, ..Self::default() };
        let mut named = Vec::from_iter(paths.is_empty().then(Input::default));
        for path in paths {
            if path.as_os_str() == "-" {
                named.push(Input::default());
            } else if let Some(listing) = Listing::of_set(path) {
                inputs.add_named(std::mem::take(&mut named), wants_answers);
                inputs.add_set(path, listing);
            } else {
                named.push(Input::at(path.clone()));
            }
        }
        inputs.add_named(named, wants_answers);
        inputs
    }

    fn add_named(&mut self, mut files: Vec<Input>, wants_answers: bool) {
        files.iter_mut().for_each(Input::measure);
        let folders = group(&mut files);
        if wants_answers {
            pair(&mut files, &folders, false);
        }
        self.list.append(&mut files);
    }

    fn add_set(&mut self, path: &Path, Listing { mut files, errors, .. }: Listing) {
        let roles = roles_of(&files);
        files.iter_mut().zip(roles).for_each(|(file, role)| file.role = role);
        let folders = group(&mut files);
        pair(&mut files, &folders, true);
        // To open every answer file here would be slow, and compilers choose only this name.
        let is_program = |file: &&mut Input| {
            file.role == Role::Answers && file.file_name == "a.out" && file.is_program()
        };
        files.iter_mut().filter(is_program).for_each(|file| file.role = Role::Ignored);
        self.answer_files += files.extract_if(.., |file| file.role == Role::Answers).count();
        self.ignored += files.extract_if(.., |file| file.role == Role::Ignored).count();
        let is_other = |file: &Input| file.role == Role::Other && file.answer_files.is_empty();
        if errors.is_empty() && files.iter().all(is_other) {
            self.errors.push(Input::at(path.into()).error("it holds no input (*.in or *.txt)"));
        }
        listing::finish(&mut files);
        self.list.append(&mut files);
        self.errors.extend(errors);
        self.are_several = true;
    }
}

fn roles_of(files: &[Input]) -> Vec<Role> {
    // Few sets have compressed files, so the names are gathered only for those.
    let present = LazyCell::new(|| HashSet::from_iter(files.iter().map(|it| &*it.name_in_set)));
    let role = |file: &Input| {
        let plain = names::uncompressed(&file.file_name);
        let is_copy = file.is_compressed() && present.contains(names::stem(&file.name_in_set));
        match names::extension(plain) {
            _ if is_copy || names::is_ignored(&file.file_name) => Role::Ignored,
            "in" => Role::Input,
            "txt" => Role::Text,
            "json" | "jsonl" | "ndjson" | "prob" => Role::Json,
            _ if plain.bytes().all(|byte| byte.is_ascii_digit()) => Role::Text,
            _ if Document::of_name(plain).is_some() => Role::Ignored,
            _ => Role::Other,
        }
    };
    files.iter().map(role).collect()
}
