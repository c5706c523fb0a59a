//! A source's own files. All are read before anything runs, so that no program can change another.

use super::languages::{C, Kind, Language};
use super::scan::{Code, names_in};
use crate::exit::{Fatal, Outcome};
use puzzled_puzzles::internal::decode;
use regex::regex;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A folder with more files that have no `main` is a collection, and not one program.
const MOST_UNNAMED_PARTS: usize = 16;
const DEEPEST_FOLDER: usize = 5;

/// Why a program may need a file. Its folder may hold other programs, and pieces of them, so a
/// compiler gets the files in this order, until it has enough.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Main,
    /// The main file names it, or names a file that does.
    Named,
    Beside,
    Elsewhere,
    /// It is named, but is a program itself, or a second file of that name.
    Doubtful,
}

#[derive(Clone)]
pub struct SourceFile {
    /// Below the folder of the whole source.
    pub path: PathBuf,
    pub text: String,
    pub(super) need: Need,
}

impl SourceFile {
    pub const LARGEST: u64 = 16 << 20;

    pub fn new(path: &Path, bytes: &[u8]) -> Self {
        Self { path: Source::name_of(path).into(), text: decode(bytes).into(), need: Need::Main }
    }

    fn read(folder: &Path, path: &Path) -> Outcome<Self> {
        let (whole, mut bytes) = (folder.join(path), Vec::new());
        let read =
            File::open(&whole).and_then(|it| it.take(Self::LARGEST + 1).read_to_end(&mut bytes));
        let cause = match read {
            Ok(length) if length as u64 <= Self::LARGEST => return Ok(Self::new(path, &bytes)),
            Ok(_) => format!("it is past a source's limit of {} MiB", Self::LARGEST >> 20),
            Err(error) => error.to_string(),
        };
        Err(Fatal::bad(format!("cannot read {}: {cause}", Source::name_of(&whole))))
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().display().to_string()
    }

    /// A header counts as C.
    pub fn language(&self) -> &'static Language {
        Language::of(&self.path).unwrap_or(&C)
    }

    pub fn code(&self) -> Code {
        Code::new(&self.text, self.language().kind)
    }

    /// Whether a program could start in this file.
    pub fn has_entry(&self) -> bool {
        let code = self.code();
        let starts = match self.language().kind {
            Kind::Python => code.reads_input() && !code.only_defines(),
            Kind::JavaScript => {
                let is_library = code.has_name("export exports");
                code.reads_input() && (!is_library || code.text.contains("require.main"))
            }
            _ => regex!(r"\bmain\s*\(").is_match(&code.text),
        };
        starts || code.leetcode_function().is_some()
    }

    /// The words by which it may refer to other files.
    pub fn references(&self) -> HashSet<String> {
        let is_script = self.language().is_script();
        let may_refer = |line: &&str| !is_script || regex!("import|from|require").is_match(line);
        self.text.lines().filter(may_refer).flat_map(names_in).map(Into::into).collect()
    }

    /// Whether the name of a file, less its extension, is among the words.
    pub fn is_named(path: &Path, words: &HashSet<String>) -> bool {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // Importing from a Python package runs its `__init__.py`.
        stem == "__init__" || names_in(&stem).all(|word| words.contains(word))
    }
}

#[derive(Clone)]
pub struct Source {
    /// The main file as the user knows it.
    pub name: String,
    pub path: PathBuf,
    pub language: &'static Language,
    /// The main one is first.
    pub files: Vec<SourceFile>,
}

impl Source {
    /// A source with those of `others` that it may need.
    pub fn new(path: PathBuf, main: SourceFile, mut others: Vec<SourceFile>) -> Self {
        let language = main.language();
        let is_beside = |file: &SourceFile| file.path.parent() == main.path.parent();
        others.retain(|file| language.may_use(&file.path) && file.path != main.path);
        others.sort_by_key(|file| !is_beside(file));
        let (mut words, mut files) = (main.references(), vec![main.clone()]);
        while let Some(at) = others.iter().position(|it| SourceFile::is_named(&it.path, &words)) {
            let file = others.remove(at);
            let is_doubtful = file.has_entry() || files.iter().any(|it| it.name() == file.name());
            words.extend(file.references());
            let need = if is_doubtful { Need::Doubtful } else { Need::Named };
            files.push(SourceFile { need, ..file });
        }
        others.retain(|file| !language.is_script() && !file.has_entry());
        for file in others.iter().filter(|_| others.len() <= MOST_UNNAMED_PARTS) {
            let need = if is_beside(file) { Need::Beside } else { Need::Elsewhere };
            files.push(SourceFile { need, ..file.clone() });
        }
        Self { name: Self::name_of(&path), path, language, files }
    }

    /// A path as text. Names from Korean Windows are in CP949, and may lie in a folder that is not.
    fn name_of(path: &Path) -> String {
        let bytes = path.as_os_str().as_encoded_bytes();
        bytes.split_inclusive(|&byte| byte == b'/').map(decode).collect()
    }

    /// The file at `path`, and what it needs from its folder.
    pub fn read(path: &Path) -> Outcome<Self> {
        Self::read_alone(path).map(Self::with_neighbours)
    }

    /// The programs that these files make up, each with the name of its main file. Where a folder
    /// holds several, none of them gets any other file from it.
    pub fn read_all(paths: &[PathBuf]) -> Vec<(String, Outcome<Self>)> {
        let sources: Vec<_> = paths.iter().map(|path| Self::read_alone(path)).collect();
        let folder = |path: &Path| Path::new(".").join(path).parent()?.canonicalize().ok();
        let folders: Vec<_> = paths.iter().map(|path| folder(path)).collect();
        let mut programs = Vec::new();
        for (at, source) in sources.iter().enumerate() {
            let beside = sources.iter().zip(&folders).filter(|(_, other)| **other == folders[at]);
            let beside: Vec<_> = beside.filter_map(|(other, _)| other.as_ref().ok()).collect();
            let owns_all = |main: &&&Self| beside.iter().all(|other| main.is_or_owns(other));
            let program = match (source, beside.iter().find(owns_all)) {
                (Ok(source), Some(main)) if main.path != source.path => continue,
                (Ok(source), Some(_)) => Ok(source.clone().with_neighbours()),
                _ => source.clone(),
            };
            programs.push((Self::name_of(&paths[at]), program));
        }
        programs
    }

    fn is_or_owns(&self, other: &Self) -> bool {
        let is_part = || match self.language.is_script() {
            true => SourceFile::is_named(&other.path, &self.files[0].references()),
            false => self.files[0].has_entry(),
        };
        self.path == other.path
            || self.language.kind == other.language.kind && !other.files[0].has_entry() && is_part()
    }

    fn read_alone(path: &Path) -> Outcome<Self> {
        if Language::of(path).is_some() {
            let name = Path::new(path.file_name().unwrap_or_default());
            let main = SourceFile::read(&path.with_file_name(""), name)?;
            return Ok(Self::new(path.into(), main, Vec::new()));
        }
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let advice = match regex!("^(md|markdown|html?|txt|ipynb)$").is_match(&extension) {
            true => "copy the code out into a source file",
            false => "build it yourself and give the command after --",
        };
        let (name, kind) = (Self::name_of(path), if extension.is_empty() { "it" } else { "." });
        Err(Fatal::bad(format!("{name}: cannot build {kind}{extension}; {advice}")))
    }

    fn with_neighbours(mut self) -> Self {
        let folder = Path::new(".").join(&self.path).with_file_name("");
        let main = self.files.remove(0);
        let words = main.references();
        // A link could lead to anyone's file, and so is neither a file nor a folder here.
        let is_wanted = |entry: &walkdir::DirEntry| match entry.file_type().is_dir() {
            true => entry.depth() > 1 || SourceFile::is_named(entry.path(), &words),
            false => entry.file_type().is_file() && self.language.may_use(entry.path()),
        };
        let walk = WalkDir::new(&folder).min_depth(1).max_depth(DEEPEST_FOLDER).sort_by_file_name();
        let others = walk.into_iter().filter_entry(is_wanted).flatten().filter_map(|entry| {
            SourceFile::read(&folder, entry.path().strip_prefix(&folder).ok()?).ok()
        });
        Self::new(self.path.clone(), main, others.collect())
    }
}
