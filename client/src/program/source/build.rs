//! What every language's build shares: the source's files, a folder, and running a compiler.

use super::files::{Need, Source, SourceFile};
use super::languages::Language;
use super::tools::{self, Installed, Tool};
use crate::exit::{Exit, Fatal, Outcome};
use crate::program::launch::Launch;
use crate::program::process::{self, Feed};
use crate::program::symptoms::Suspect;
use crate::program::verdict::{Judged, Verdict};
use crate::sys::Access;
use crate::sys::interrupt::ScratchFolder;
use itertools::Itertools;
use puzzled_puzzles::Judge;
use regex::regex;
use std::fs;
use std::path::{Path, PathBuf};

/// The bytes of stack that a program may use, if its memory allows.
pub const STACK: usize = 512 << 20;

#[derive(Clone, Copy)]
pub struct Settings {
    pub judge: Judge,
    /// The limit of a run, in bytes.
    pub memory: usize,
    pub is_trusted: bool,
    /// Whether to build a server for warm runs too.
    pub is_warm: bool,
    pub has_sanitizers: bool,
    /// For the compiler, after the usual ones.
    pub flags: &'static str,
    /// The only one to try.
    pub recipe: Option<Recipe>,
}

/// A version of the language, and the least likely of the files to compile.
type Recipe = (&'static str, Need);

/// A program that is ready to run, and what was learnt about its source.
#[derive(Default)]
pub struct Built {
    pub fresh: Launch,
    /// A server as `warm.rs` describes it.
    pub warm: Option<Launch>,
    /// The verdict on a source that does not compile. Every run of it gets that one.
    pub error: Option<Judged>,
    /// What the user should know about how it was built.
    pub notes: Vec<String>,
    pub warnings: Vec<Suspect>,
    /// Whether the source only defines functions, and nothing calls them.
    pub lacks_main: bool,
    pub has_sanitizers: bool,
    pub recipe: Option<Recipe>,
    /// The user's names for the source's files.
    pub files: Vec<String>,
    /// Each name that the build made up, and the user's own.
    pub(super) renamed: Vec<(String, String)>,
    _folder: Option<ScratchFolder>,
}

impl Built {
    pub fn of_command(fresh: Launch) -> Self {
        Self { fresh, ..Self::default() }
    }

    /// A compiler's or a program's message, in terms of the user's own files.
    pub fn restore_names(&self, message: &str) -> String {
        let restore = |text: String, (ours, theirs): &(String, String)| text.replace(ours, theirs);
        self.renamed.iter().fold(message.into(), restore)
    }
}

/// A source's rejection is an error with the exit code of a verdict, and the compiler's message.
pub struct Build<'a> {
    pub source: &'a Source,
    pub settings: Settings,
    pub root: PathBuf,
    /// The copies, with full paths. The main one is first, under a plain name.
    pub files: Vec<SourceFile>,
    /// The function that LeetCode would call, if the judge is LeetCode and the source has one.
    pub leetcode_function: Option<String>,
    /// What the tools need. Only a compiler may write.
    pub access: Access,
    pub built: Built,
}

impl<'a> Build<'a> {
    pub fn new(source: &'a Source, settings: Settings) -> Outcome<Self> {
        let folder = ScratchFolder::new()
            .map_err(|error| Fatal::bad(format!("cannot make a folder to build in: {error}")))?;
        let (root, mut files) = (folder.path().to_owned(), source.files.clone());
        files[0].path.set_file_name(format!("Main.{}", source.language.extensions[0]));
        files.iter_mut().for_each(|file| file.path = root.join(&file.path));
        let function = files[0].code().leetcode_function().map(Into::into);
        let leetcode_function = function.filter(|_| is_leetcode(settings.judge));
        let access = Access { readable: vec![root.clone()], ..Access::default() };
        let mut built = Built { _folder: Some(folder), ..Built::default() };
        built.files = files.iter().map(SourceFile::name).collect();
        built.files[0] = source.name.clone();
        Ok(Self { source, settings, root, files, leetcode_function, access, built })
    }

    /// The full path of a file beside the main one's copy.
    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.files[0].path.with_file_name("").join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: &str) -> Outcome<PathBuf> {
        let path = self.file(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, contents))
            .map_err(|error| Fatal::bad(format!("cannot write {}: {error}", path.display())))?;
        Ok(path)
    }

    /// Writes the copy of each file, and returns the path of the main one.
    pub fn write_sources(&mut self) -> Outcome<PathBuf> {
        // The main file comes last, in case another has its plain name.
        for file in self.files.iter().rev() {
            self.write(&file.path, &file.text)?;
        }
        // A folder goes before the one that holds it.
        for folder in self.files.iter().map(|file| file.path.with_file_name("")).sorted().rev() {
            self.built.renamed.push((folder.display().to_string(), String::new()));
        }
        self.built.renamed.push((self.files[0].name(), self.source.name.clone()));
        Ok(self.files[0].path.clone())
    }

    /// Finds a tool, and lets the build and its program read what was installed with it.
    pub fn tool(&mut self, tool: &'static Tool) -> Outcome<&'static Installed> {
        let installed = tool.find()?;
        self.access.readable.extend_from_slice(&installed.folders);
        Ok(installed)
    }

    /// The language's compiler, with the flags of its row.
    pub fn compiler(&mut self) -> Outcome<Launch> {
        let Language { compiler, flags, .. } = self.source.language;
        Ok(self.tool(compiler)?.launch.clone().flags(flags))
    }

    /// Runs a compiler beside the main file's copy, and keeps its warnings.
    pub fn compile(&mut self, mut compiler: Launch) -> Outcome {
        let mut access =
            Access { file_bytes: tools::LIMITS.files, is_compiler: true, ..self.access.clone() };
        access.writable.push(self.root.clone());
        compiler.access = (!self.settings.is_trusted).then_some(access);
        compiler.folder = Some(self.file(""));
        let run = process::run(&compiler, Feed::Text(""), tools::LIMITS)?;
        let message = self.built.restore_names(&(run.stderr + &run.stdout));
        self.built.warnings = Suspect::warnings(&message, &self.built.files);
        match run.verdict {
            Verdict::Accepted => Ok(()),
            Verdict::RuntimeError => Err(rejected(message)),
            _ => Err(rejected(format!("error: it was stopped: {}\n{message}", run.reason))),
        }
    }

    /// Compiles the main file under each version of the language until one works, with other files
    /// once it turns out to need them. If none works, the message is the one with the fewest
    /// errors.
    pub fn compile_first(&mut self, compiler: &Launch, versions: &[&'static str]) -> Outcome {
        let lacks_a_file = regex!("[Uu]ndefined|[Uu]nresolved|cannot find symbol|does not exist");
        let mut files = self.files.clone();
        files.retain(|file| Language::of(&file.path).is_some());
        let needs = files.iter().map(|file| file.need).sorted().dedup();
        let all = versions.iter().copied().cartesian_product(needs).collect();
        let mut messages = Vec::<String>::new();
        for (version, need) in self.settings.recipe.map_or(all, |only| vec![only]) {
            let may_help = messages.is_empty() || lacks_a_file.is_match(&messages.concat());
            if need > Need::Main && !may_help {
                continue;
            }
            let paths = files.iter().filter(|file| file.need <= need).map(|file| &file.path);
            let command = compiler.clone().flags(version).flags(self.settings.flags).args(paths);
            match self.compile(command.flags(self.source.language.libraries)) {
                Ok(()) => {
                    let note = format!("built with {version}, since {} fails", versions[0]);
                    self.built.notes.extend((version != versions[0]).then_some(note));
                    self.built.recipe = Some((version, need));
                    return Ok(());
                }
                Err(Fatal::Error(Exit::Verdict, message)) => messages.push(message),
                Err(fatal) => return Err(fatal),
            }
        }
        // An old compiler may not know a version, and then says nothing of the source.
        let rank = |message: &String| {
            let is_about_source = self.built.files.iter().any(|file| message.contains(file));
            (!is_about_source, message.matches("error").count())
        };
        Err(rejected(messages.into_iter().min_by_key(rank).unwrap_or_default()))
    }

    /// The rejection of a source in which no program starts.
    pub fn lack_of_main(&mut self) -> Fatal {
        self.built.lacks_main = true;
        rejected(format!("{}: error: there is no `main`", self.source.name))
    }
}

fn rejected(message: String) -> Fatal {
    Fatal::Error(Exit::Verdict, message)
}

pub fn is_leetcode(judge: Judge) -> bool {
    judge.name().starts_with("leetcode")
}
