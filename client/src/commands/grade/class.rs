//! A class as a learning platform exports it: who is in it, and what each student handed in.

use crate::exit::{Exit, Fatal, Outcome};
use crate::input::{Input, Listing};
use crate::message::Message;
use crate::program::{Language, Source, SourceFile};
use crate::report::{Reporter, save};
use crate::sys::interrupt::ScratchFolder;
use puzzled_puzzles::internal::decode;
use std::cmp::min_by_key;
use std::path::{Component, Path, PathBuf};

/// The most that one student may hand in, as sources or as an archive.
const MOST_BYTES: u64 = 64 << 20;

/// A file, by its path below some folder of the class.
type File<'a> = (PathBuf, &'a Input);

/// A source, and what the teacher should know about how it was chosen.
type Choice = (Source, Option<String>);

pub struct Student {
    pub name: String,
    /// With no source, the error has the exit code of a verdict.
    pub choice: Outcome<Choice>,
}

pub fn read(class: &Path, reporter: &Reporter) -> Outcome<Vec<Student>> {
    let listing = Listing::of(class);
    listing.errors.iter().for_each(|error| reporter.say(error.clone()));
    // A student's link could lead to a classmate's source, or to the teacher's.
    let is_own = |(path, input): &File| {
        let Some(file) = input.path().filter(|_| class.is_dir()) else { return true };
        let top = file.ancestors().nth(path.iter().count() - 1).unwrap_or(class);
        file.canonicalize()
            .is_ok_and(|real| top.canonicalize().is_ok_and(|top| real.starts_with(top)))
    };
    let files: Vec<_> = visible(&listing).filter(is_own).collect();
    let folders: Vec<_> = listing.folders.iter().map(Path::new).collect();
    let (students, strays) = divide(&files, &folders);
    for stray in strays {
        reporter
            .say(Message::note("this is no student's folder or source").at(stray.label(), None));
    }
    if students.is_empty() {
        return Err(Fatal::bad(format!("{} holds no student's folder or source", class.display())));
    }
    Ok(students)
}

fn visible(listing: &Listing) -> impl Iterator<Item = File<'_>> {
    let files = listing.files.iter().map(|input| {
        // A name in an archive may hold `..`, or start at the root.
        let parts = Path::new(&input.name_in_set).components();
        (parts.filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>(), input)
    });
    files.filter(|(path, _)| {
        path.file_name().is_some_and(|name| !name.to_string_lossy().starts_with('.'))
    })
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// A student for each folder, source or zip at the top, and the other files there.
fn divide<'a>(files: &[File<'a>], folders: &[&Path]) -> (Vec<Student>, Vec<&'a Input>) {
    let (mut tops, mut strays) = (Vec::<(&Path, Vec<File>)>::new(), Vec::new());
    for (path, input) in files {
        let top = Path::new(path.iter().next().unwrap_or_default());
        let below = path.strip_prefix(top).ok().filter(|_| top != path).unwrap_or(path);
        match tops.iter_mut().find(|(known, _)| *known == top) {
            Some((_, own)) => own.push((below.into(), input)),
            None if top == path && Language::of(path).is_none() && !is_zip(path) => {
                strays.push(*input)
            }
            None => tops.push((top, vec![(below.into(), input)])),
        }
    }
    // A student who handed in nothing has only a folder.
    for top in folders.iter().filter_map(|folder| folder.iter().next()).map(Path::new) {
        if tops.iter().all(|(known, _)| *known != top) {
            tops.push((top, Vec::new()));
        }
    }
    tops.sort_by(|(a, _), (b, _)| {
        natord::compare_ignore_case(&a.to_string_lossy(), &b.to_string_lossy())
    });
    // Archiving the class's folder puts that folder alone at the top.
    if let [(top, own)] = &tops[..]
        && !files.iter().any(|(path, _)| path == top)
    {
        let inner: Vec<_> =
            folders.iter().filter_map(|folder| folder.strip_prefix(top).ok()).collect();
        let (students, others) = divide(own, &inner);
        let sources = students.iter().flat_map(|student| &student.choice);
        if sources.filter(|(source, _)| source.has_entry()).count() > 1 {
            return (students, [strays, others].concat());
        }
    }
    let student = |(top, own): &(&Path, Vec<File>)| {
        let is_file = files.iter().any(|(path, _)| path == top);
        let shares_stem =
            tops.iter().any(|(other, _)| other != top && other.file_stem() == top.file_stem());
        let name = top.file_stem().filter(|_| is_file && !shares_stem).unwrap_or(top.as_os_str());
        let choice = source_of(if is_file { Path::new("") } else { top }, own);
        Student { name: name.to_string_lossy().into(), choice }
    };
    (tops.iter().map(student).collect(), strays)
}

/// The program among a student's files or, if none can start there, in one of the student's zips.
fn source_of(folder: &Path, files: &[File]) -> Outcome<Choice> {
    let rank = |choice: &Outcome<Choice>| match choice {
        Ok((source, _)) if source.has_entry() => 0,
        Ok(_) => 1,
        Err(Fatal::Error(Exit::Verdict, _)) => 3,
        Err(_) => 2,
    };
    let mut best = choose(folder, files);
    for (path, archive) in files.iter().filter(|(path, _)| is_zip(path)) {
        if rank(&best) > 0 {
            best = min_by_key(best, choose_in_zip(&folder.join(path), archive), rank);
        }
    }
    best
}

fn choose_in_zip(path: &Path, archive: &Input) -> Outcome<Choice> {
    let scratch = ScratchFolder::new().map_err(|error| Fatal::bad(error.to_string()))?;
    let copy = scratch.path().join("submission.zip");
    save(&copy, &archive.read_bytes(MOST_BYTES).map_err(unreadable)?[..])?;
    let listing = Listing::of(&copy);
    match listing.errors.first() {
        Some(error) => Err(unreadable(archive.error(&error.text))),
        None => choose(path, &visible(&listing).collect::<Vec<_>>()),
    }
}

fn unreadable(error: Message) -> Fatal {
    Fatal::bad(format!("{}: {}", error.place, error.text))
}

fn choose(folder: &Path, files: &[File]) -> Outcome<Choice> {
    let mut left = MOST_BYTES;
    let mut sources = Vec::new();
    for (path, input) in files.iter().filter(|(path, _)| Language::any_may_use(path)) {
        let bytes = input.read_bytes(left.min(SourceFile::LARGEST)).map_err(unreadable)?;
        left -= bytes.len() as u64;
        sources.push(SourceFile { path: path.clone(), text: decode(&bytes).into() });
    }
    let candidates = sources.iter().filter_map(|file| Some((file, Language::of(&file.path)?)));
    let scripts = candidates.clone().filter(|(_, language)| language.is_script());
    let imported = scripts.flat_map(|(file, language)| file.references(language)).collect();
    let rank = |file: &SourceFile, language: &Language| {
        let stem = file.path.file_stem().unwrap_or_default().to_ascii_lowercase();
        let is_usual = stem == "main" || stem == "solution";
        let may_start = file.has_entry(language) || is_usual && language.is_script();
        (!may_start, file.path.iter().count(), !is_usual, file.is_among(&imported))
    };
    let mut ranked: Vec<_> =
        candidates.map(|(file, language)| (rank(file, language), file, language)).collect();
    ranked.sort_by_key(|(rank, ..)| *rank);
    let Some(&(_, main, language)) = ranked.first() else {
        return Err(Fatal::Error(Exit::Verdict, "no source was handed in".into()));
    };
    let rival = ranked.get(1).filter(|((cannot_start, ..), ..)| !cannot_start);
    let note = rival.map(|(_, other, _)| {
        format!("{} is graded, and not {}", main.path.display(), other.path.display())
    });
    Ok((Source::new(folder.join(&main.path), language, main.clone(), sources.clone()), note))
}
