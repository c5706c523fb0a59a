//! Turns the paths on a command line into the files to be opened, and counts the others.

use super::archive::Format;
use super::file::{Input, Role};
use super::listing::{self, Listing};
use super::names;
use super::pairing::{Origin, pair};
use crate::message::Message;
use crate::wording::counted;
use foldhash::HashSet;
use puzzled_puzzles::internal::Document;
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
    pub ignored: u64,
    /// How many files of folders and archives hold an input's answers.
    pub answer_files: u64,
    /// The paths that are archives.
    pub archives: Vec<PathBuf>,
}

impl Inputs {
    /// No path, or `-`, is standard input.
    pub fn find(paths: &[PathBuf]) -> Self {
        Self::find_with(paths, true)
    }

    /// Unless it `wants_answers`, it finds only those that tell whether a file is an input.
    pub fn find_with(paths: &[PathBuf], wants_answers: bool) -> Self {
        let mut inputs = Self { are_several: paths.len() > 1, ..Self::default() };
        let mut named: Vec<Input> = paths.is_empty().then(Input::default).into_iter().collect();
        let add_named = |list: &mut Vec<Input>, named: &mut Vec<Input>| {
            let count = named.len();
            named.iter_mut().for_each(|input| input.neighbours = count);
            if wants_answers {
                pair(named, Origin::Named, true);
            }
            list.append(named);
        };
        for path in paths {
            let mut input =
                if path.as_os_str() == "-" { Input::default() } else { Input::at(path.clone()) };
            input.measure();
            let (listing, origin) = match input.size.map(|_| Format::of(path)) {
                Some(Some(format)) => (Listing::of_archive(path, format), Origin::Archive),
                None if input.path.is_some() && path.is_dir() => {
                    (Listing::of_folder(path, usize::MAX), Origin::Folder)
                }
                _ => {
                    named.push(input);
                    continue;
                }
            };
            add_named(&mut inputs.list, &mut named);
            inputs.add_set(path, listing, origin, wants_answers);
        }
        add_named(&mut inputs.list, &mut named);
        inputs
    }

    fn add_set(&mut self, path: &Path, listing: Listing, origin: Origin, wants_answers: bool) {
        let Listing { mut files, errors, .. } = listing;
        assign_roles(&mut files);
        let mut is_answer = pair(&mut files, origin, wants_answers).into_iter();
        let all = files.len();
        files.retain(|_| is_answer.next() == Some(false));
        let others = files.len();
        files.retain(|file| file.role != Role::Ignored);
        self.answer_files += (all - others) as u64;
        self.ignored += (others - files.len()) as u64;
        for file in files.iter_mut().filter(|file| file.role == Role::Other) {
            file.role = if file.answer_files.is_empty() { Role::Other } else { Role::Text };
        }
        if errors.is_empty() && files.iter().all(|file| file.role == Role::Other) {
            let noun = if origin == Origin::Archive { "archive" } else { "folder" };
            let only = format!(", only {}", counted(all, "other file"));
            let only = if all > 0 { &only } else { "" };
            let cause = format!("the {noun} holds no input (*.in or *.txt){only}");
            self.errors.push(Input::at(path.into()).error(cause));
        }
        listing::finish(&mut files);
        self.list.append(&mut files);
        self.errors.extend(errors);
        self.archives.extend((origin == Origin::Archive).then(|| path.into()));
        self.are_several = true;
    }
}

fn assign_roles(files: &mut [Input]) {
    // Few sets have compressed files, so the names are gathered only for those.
    let mut present = None;
    for at in 0..files.len() {
        let name = &*files[at].file_name;
        let plain = names::uncompressed(name);
        let is_copy = plain != name && {
            let present: &HashSet<_> = present
                .get_or_insert_with(|| files.iter().map(|file| file.name_in_set.clone()).collect());
            files[at].name_in_set.rsplit_once('.').is_some_and(|(stem, _)| present.contains(stem))
        };
        files[at].role = match names::extension(plain) {
            _ if is_copy || names::is_ignored(name) => Role::Ignored,
            "in" => Role::Input,
            "txt" => Role::Text,
            "json" | "jsonl" | "ndjson" | "prob" => Role::Json,
            _ if plain.bytes().all(|byte| byte.is_ascii_digit()) => Role::Text,
            _ if Document::of_name(plain).is_some() => Role::Ignored,
            _ => Role::Other,
        };
    }
}
