//! A source's own files. All are read before anything runs, so that no program can change another.

use super::languages::{Kind, Language};
use super::scan::{self, Code};
use crate::exit::{Fatal, Outcome};
use puzzled_puzzles::internal::decode;
use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A folder with more files that have no `main` is a collection, and not one program.
const MOST_UNNAMED_PARTS: usize = 16;
const DEEPEST_FOLDER: usize = 5;

#[derive(Clone)]
pub struct SourceFile {
    /// Below the folder of the whole source.
    pub path: PathBuf,
    pub text: String,
}

impl SourceFile {
    pub const LARGEST: u64 = 16 << 20;

    fn read(folder: &Path, path: &Path) -> Outcome<Self> {
        let (whole, mut bytes) = (folder.join(path), Vec::new());
        let shown = Source::name_of(&whole);
        File::open(whole)
            .and_then(|file| file.take(Self::LARGEST + 1).read_to_end(&mut bytes))
            .map_err(|error| Fatal::bad(format!("cannot read {shown}: {error}")))?;
        if bytes.len() as u64 > Self::LARGEST {
            let limit = Self::LARGEST >> 20;
            return Err(Fatal::bad(format!("{shown} is past a source's limit of {limit} MiB")));
        }
        Ok(Self { path: Source::name_of(path).into(), text: decode(&bytes).into() })
    }

    /// Whether a program could start in this file.
    pub fn has_entry(&self, language: &Language) -> bool {
        let code = Code::new(&self.text, language.syntax);
        let starts = match language.kind {
            Kind::Python => code.reads_input() && !scan::only_defines(&code),
            Kind::JavaScript => {
                let is_library = code.has_name(&["export", "exports"]);
                code.reads_input() && (!is_library || code.text.contains("require.main"))
            }
            _ => code.has_main(),
        };
        starts || scan::leetcode_function(&code).is_some()
    }

    /// The words by which it may refer to other files.
    pub fn references(&self, language: &Language) -> HashSet<String> {
        let imports = |line: &str| ["import", "from", "require"].iter().any(|by| line.contains(by));
        let lines = self.text.lines().filter(|line| !language.is_script() || imports(line));
        lines.flat_map(scan::names_in).map(Into::into).collect()
    }

    pub fn is_among(&self, references: &HashSet<String>) -> bool {
        is_named(&self.path, references)
    }
}

/// Whether the name of a file, less its extension, is among the words.
fn is_named(path: &Path, words: &HashSet<String>) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    scan::names_in(&stem).all(|word| words.contains(word))
}

/// A file besides the main one.
#[derive(Clone)]
pub struct Part {
    pub file: SourceFile,
    /// Whether the main file names it, or names a file that does.
    pub is_named: bool,
    pub has_entry: bool,
    /// Whether it is in the main file's own folder.
    pub is_beside: bool,
}

#[derive(Clone)]
pub struct Source {
    /// The main file as the user knows it.
    pub name: String,
    pub path: PathBuf,
    pub language: &'static Language,
    pub(super) main: SourceFile,
    pub(super) parts: Vec<Part>,
}

impl Source {
    /// A source with those of `others` that it may need.
    pub fn new(
        path: PathBuf,
        language: &'static Language,
        main: SourceFile,
        mut others: Vec<SourceFile>,
    ) -> Self {
        let part = |file: SourceFile, is_named| Part {
            has_entry: file.has_entry(language),
            is_beside: file.path.parent() == main.path.parent(),
            file,
            is_named,
        };
        others.retain(|file| language.may_use(&file.path) && file.path != main.path);
        let mut words = main.references(language);
        let mut parts = Vec::new();
        // Importing from a Python package runs its `__init__.py`.
        words.insert("__init__".into());
        while let Some(at) = others.iter().position(|file| is_named(&file.path, &words)) {
            words.extend(others[at].references(language));
            parts.push(part(others.remove(at), true));
        }
        if !language.is_script() {
            let rest = others.into_iter().map(|file| part(file, false));
            let rest: Vec<_> = rest.filter(|part| !part.has_entry).collect();
            parts.extend(if rest.len() <= MOST_UNNAMED_PARTS { rest } else { Vec::new() });
        }
        Self { name: Self::name_of(&path), path, language, main, parts }
    }

    /// A path as text. Names from Korean Windows are in CP949, and may lie in a folder that is not.
    pub fn name_of(path: &Path) -> String {
        let bytes = path.as_os_str().as_encoded_bytes();
        bytes.split_inclusive(|&byte| byte == b'/').map(decode).collect()
    }

    /// The file at `path`, and what it needs from its folder.
    pub fn read(path: &Path) -> Outcome<Self> {
        Ok(Self::read_alone(path)?.with_neighbours())
    }

    /// The programs that these files make up, each with the path of its main file. Where a folder
    /// holds several, none of them gets any other file from it.
    pub fn read_all(paths: &[PathBuf]) -> Vec<(&Path, Outcome<Self>)> {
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
            programs.push((paths[at].as_path(), program));
        }
        programs
    }

    fn is_or_owns(&self, other: &Self) -> bool {
        let language = self.language;
        self.path == other.path
            || language.kind == other.language.kind
                && !other.has_entry()
                && match language.is_script() {
                    true => is_named(&other.path, &self.main.references(language)),
                    false => self.has_entry(),
                }
    }

    fn read_alone(path: &Path) -> Outcome<Self> {
        let (Some(language), Some(folder), Some(name)) =
            (Language::of(path), path.parent(), path.file_name())
        else {
            return Err(Self::not_a_source(path));
        };
        Ok(Self::new(path.into(), language, SourceFile::read(folder, name.as_ref())?, Vec::new()))
    }

    /// The error for a file that is in none of our languages.
    pub fn not_a_source(path: &Path) -> Fatal {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let advice = match &*extension {
            "md" | "markdown" | "html" | "htm" | "txt" | "ipynb" => {
                format!("copy the code out into a source file ({})", Language::extensions())
            }
            _ => "build it yourself and give the command after --".into(),
        };
        let kind = if extension.is_empty() { "it".into() } else { format!(".{extension}") };
        Fatal::bad(format!("{}: cannot build {kind}; {advice}", Self::name_of(path)))
    }

    fn with_neighbours(self) -> Self {
        let folder = Path::new(".").join(&self.path).with_file_name("");
        let words = self.main.references(self.language);
        let may_hold_parts = |entry: &walkdir::DirEntry| {
            entry.depth() > 1 || !entry.file_type().is_dir() || is_named(entry.path(), &words)
        };
        let walk = WalkDir::new(&folder).min_depth(1).max_depth(DEEPEST_FOLDER).sort_by_file_name();
        // A link could lead to anyone's file.
        let files = walk.into_iter().filter_entry(may_hold_parts).flatten();
        let files = files.filter(|entry| entry.file_type().is_file());
        let files = files.filter(|entry| self.language.may_use(entry.path()));
        let read = |entry: walkdir::DirEntry| {
            SourceFile::read(&folder, entry.path().strip_prefix(&folder).ok()?).ok()
        };
        let others = files.filter_map(read).collect();
        Self::new(self.path, self.language, self.main, others)
    }

    /// The main file, as it was handed in.
    pub fn text(&self) -> &str {
        &self.main.text
    }

    pub fn has_entry(&self) -> bool {
        self.main.has_entry(self.language)
    }

    pub fn code(&self) -> Code {
        Code::new(&self.main.text, self.language.syntax)
    }
}
