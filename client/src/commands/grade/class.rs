//! A class as a learning platform exports it: who is in it, and what each student handed in.

use crate::exit::{Exit, Fatal, Outcome};
use crate::input::{Input, Listing, names};
use crate::message::Message;
use crate::program::{Language, Source, SourceFile};
use crate::report::{Reporter, save};
use crate::sys::interrupt::ScratchFolder;
use crate::wording::printable;
use itertools::Itertools;
use std::path::{Component, Path, PathBuf};

/// The most that one student may hand in, as sources or as an archive.
const MOST_BYTES: u64 = 64 << 20;

/// A file, by its path in the class.
type File<'a> = (PathBuf, &'a Input);
/// A student's folder, source or archive, and the sources in it.
type Student = (PathBuf, Outcome<Vec<SourceFile>>);

/// Each student's name and program. With no source, the error has the exit code of a verdict.
pub fn read(class: &Path, reporter: &Reporter) -> Outcome<Vec<(String, Outcome<Source>)>> {
    let listing = Listing::of(class);
    listing.errors.iter().for_each(|error| reporter.say(error.clone()));
    // A student's link could lead to a classmate's source, or to the teacher's.
    let is_own = |(path, input): &File| {
        let Some(file) = input.path().filter(|_| class.is_dir()) else { return true };
        let top = file.ancestors().nth(path.iter().count() - 1).unwrap_or(class);
        let top = top.canonicalize();
        file.canonicalize().is_ok_and(|real| top.is_ok_and(|top| real.starts_with(top)))
    };
    let files = visible(&listing, "".as_ref()).filter(is_own).collect_vec();
    let students = divide(&files, &listing.folders, 0);
    if students.is_empty() {
        return Err(Fatal::bad(format!("{} holds no student's folder or source", class.display())));
    }
    let is_stray = |(path, _): &&File| students.iter().all(|(top, _)| !path.starts_with(top));
    for (_, stray) in files.iter().filter(is_stray) {
        let note = Message::note("this is no student's folder or source");
        reporter.say(note.at(stray.label(), None));
    }
    let student = |(top, sources): &Student| {
        let is_file = files.iter().any(|(path, _)| path == top);
        let namesakes = students.iter().filter(|(other, _)| other.file_stem() == top.file_stem());
        let name =
            if is_file && namesakes.count() == 1 { top.file_stem() } else { top.file_name() };
        let name = name.unwrap_or_default().display().to_string();
        (name, sources.clone().and_then(|sources| choose(top, sources, reporter)))
    };
    Ok(students.iter().map(student).collect())
}

fn visible<'a>(listing: &'a Listing, folder: &Path) -> impl Iterator<Item = File<'a>> {
    let files = listing.files.iter().map(|input| {
        // A name in an archive may hold `..`, or start at the root.
        let parts = Path::new(&input.name_in_set).components();
        let parts = parts.filter(|part| matches!(part, Component::Normal(_)));
        (folder.components().chain(parts).collect::<PathBuf>(), input)
    });
    files.filter(|(path, _)| path.file_name().is_some_and(|it| it.as_encoded_bytes()[0] != b'.'))
}

/// The students that are `depth` folders down.
fn divide(files: &[File], folders: &[String], depth: usize) -> Vec<Student> {
    let is_archive = |path: &Path| names::is_archive(&names::of(path));
    let is_handed_in = |path: &&Path| {
        path.iter().count() > depth + 1 || Language::of(path).is_some() || is_archive(path)
    };
    // A student who handed in nothing has only a folder.
    let paths = files.iter().map(|(path, _)| path.as_path()).filter(is_handed_in);
    let paths = paths.chain(folders.iter().map(Path::new)).filter(|it| it.iter().count() > depth);
    let mut tops =
        paths.map(|path| PathBuf::from_iter(path.iter().take(depth + 1))).unique().collect_vec();
    tops.sort_by(|a, b| natord::compare_ignore_case(&a.to_string_lossy(), &b.to_string_lossy()));
    // Archiving the class's folder puts that folder alone at the top.
    let inner = if tops.len() == 1 { divide(files, folders, depth + 1) } else { Vec::new() };
    if inner.iter().flat_map(|(_, sources)| sources).filter(|it| can_start(it)).count() > 1 {
        return inner;
    }
    let student = |top: PathBuf| {
        let own = files.iter().filter(|(path, _)| path.starts_with(&top));
        // The best of the loose files and of each archive.
        let packed = own.clone().filter(|(path, _)| is_archive(path)).map(sources_in_archive);
        let best = [sources_in(own.cloned())].into_iter().chain(packed).min_by_key(|it| match it {
            Ok(sources) => (sources.is_empty(), !can_start(sources), false),
            Err(_) => (false, true, true),
        });
        (top, best.unwrap_or(Ok(Vec::new())))
    };
    tops.into_iter().map(student).collect()
}

fn can_start(sources: &[SourceFile]) -> bool {
    sources.iter().any(SourceFile::has_entry)
}

fn sources_in<'a>(files: impl Iterator<Item = File<'a>>) -> Outcome<Vec<SourceFile>> {
    let mut left = MOST_BYTES;
    let read = |(path, input): File| {
        let bytes = input.read_bytes(left.min(SourceFile::LARGEST)).map_err(unreadable)?;
        left -= bytes.len() as u64;
        Ok(SourceFile::new(&path, &bytes))
    };
    files.filter(|(path, _)| Language::any_may_use(path)).map(read).collect()
}

fn sources_in_archive((path, archive): &File) -> Outcome<Vec<SourceFile>> {
    let scratch = ScratchFolder::new().map_err(|error| Fatal::bad(error.to_string()))?;
    let copy = scratch.path().join("copy").with_extension(path.extension().unwrap_or_default());
    save(&copy, &archive.read_bytes(MOST_BYTES).map_err(unreadable)?[..])?;
    let listing = Listing::of(&copy);
    listing.errors.first().map_or(Ok(()), |error| Err(unreadable(archive.error(&error.text))))?;
    sources_in(visible(&listing, path))
}

fn unreadable(error: Message) -> Fatal {
    Fatal::bad(format!("{}: {}", error.place, error.text))
}

/// The program among a student's sources.
fn choose(top: &Path, mut sources: Vec<SourceFile>, reporter: &Reporter) -> Outcome<Source> {
    // The student's name need not be fit for a folder of the build.
    let folder = top.parent().filter(|_| Language::of(top).is_some()).unwrap_or(top);
    for file in &mut sources {
        file.path = file.path.strip_prefix(folder).unwrap_or(&file.path).into();
    }
    let scripts = sources.iter().filter(|file| file.language().is_script());
    let imported = scripts.flat_map(SourceFile::references).collect();
    // Students leave in the `main` that an editor starts a project with, or one that tries their
    // LeetCode solution on a sample.
    let is_idle = |file: &SourceFile| {
        let (code, words) = (file.code(), file.references());
        let is_used = |path: &Path| path != file.path && SourceFile::is_named(path, &words);
        let uses_another = sources.iter().any(|other| is_used(&other.path));
        let is_driver = uses_another && code.text.contains(".snakesAndLadders(");
        !code.reads_input() && (is_driver || !uses_another && code.leetcode_function().is_none())
    };
    let rank = |file: &&SourceFile| {
        let stem = file.path.file_stem().unwrap_or_default().to_ascii_lowercase();
        let is_usual = stem == "main" || stem == "solution";
        let may_start = file.has_entry() || is_usual && file.language().is_script();
        let is_imported = SourceFile::is_named(&file.path, &imported);
        (!may_start, may_start && is_idle(file), file.path.iter().count(), !is_usual, is_imported)
    };
    let candidates = sources.iter().filter(|file| Language::of(&file.path).is_some());
    let mut ranked = candidates.sorted_by_cached_key(rank);
    let main =
        ranked.next().ok_or(Fatal::Error(Exit::Verdict, "no source was handed in".into()))?;
    let path = folder.join(&main.path);
    if let Some(other) = ranked.next().filter(|rival| !rank(rival).0) {
        let note = Message::note(format!("this is graded, and not {}", other.path.display()));
        reporter.say(note.at(printable(&path.to_string_lossy()), None));
    }
    Ok(Source::new(path, main.clone(), sources.clone()))
}
