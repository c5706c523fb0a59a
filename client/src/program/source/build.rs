//! What every language's build shares: the source's files, a folder, and running a compiler.

use super::files::{Part, Source};
use super::languages::{Kind, Language};
use super::scan::{self, Code};
use super::tools::{self, Installed, Tool};
use crate::exit::{Fatal, Outcome};
use crate::program::capture;
use crate::program::launch::Launch;
use crate::program::process::{self, Ending, Feed};
use crate::program::symptoms::Finding;
use crate::sys::Access;
use crate::sys::interrupt::ScratchFolder;
use puzzled_puzzles::Judge;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// The bytes of stack that a program may use, if its memory allows.
pub const STACK: usize = 512 << 20;
/// How compilers and linkers say that something is defined in no file that they were given.
const SIGNS_OF_A_MISSING_FILE: [&str; 4] =
    ["undefined", "unresolved", "cannot find symbol", "does not exist"];

/// The folder may hold other programs, and pieces of them, so the likeliest files come first.
const CHOICES_OF_PARTS: [fn(&Part) -> bool; 5] = [
    |_| false,
    |part| part.is_named && !part.has_entry,
    |part| !part.has_entry,
    |part| part.is_named,
    |part| part.is_beside && !part.has_entry,
];

#[derive(Clone, Copy)]
pub struct Settings {
    pub judge: Judge,
    /// The limit of a run, in bytes.
    pub memory: usize,
    pub is_trusted: bool,
    /// Whether to build a server for warm runs too.
    pub is_warm: bool,
    /// The only one to try.
    pub recipe: Option<Recipe>,
}

/// How a private copy of a source differs from it.
#[derive(Clone, Copy, Default)]
pub struct Variant<'a> {
    /// The text of its main file.
    pub text: Option<&'a str>,
    /// Flags for the compiler, after the usual ones.
    pub flags: &'a [&'a str],
    pub has_sanitizers: bool,
}

/// A version of the language, and which files to compile besides the main one.
pub type Recipe = (&'static str, fn(&Part) -> bool);

pub enum BuildError {
    /// The compiler's message.
    Rejected(String),
    Fatal(Fatal),
}

impl From<Fatal> for BuildError {
    fn from(fatal: Fatal) -> Self {
        Self::Fatal(fatal)
    }
}

pub struct Executable {
    pub fresh: Launch,
    /// A server as `warm.rs` describes it.
    pub warm: Option<Launch>,
}

/// The folder of a build, and what was learnt about its source.
pub struct Built {
    folder: ScratchFolder,
    pub notes: Vec<String>,
    pub warnings: Vec<Finding>,
    pub lacks_main: bool,
    pub has_sanitizers: bool,
    pub named_input_file: Option<String>,
    pub recipe: Option<Recipe>,
    /// The user's names for the source's files.
    pub files: Vec<String>,
    /// Each name that the build made up, and the user's own.
    pub(super) renamed: Vec<(String, String)>,
}

impl Built {
    /// A compiler's or a program's message, in terms of the user's own files.
    pub fn restore_names(&self, message: &str) -> String {
        let restore = |text: String, (ours, theirs): &(String, String)| text.replace(ours, theirs);
        self.renamed.iter().fold(message.into(), restore)
    }
}

pub struct Build<'a> {
    pub language: &'static Language,
    pub settings: Settings,
    flags: &'a [&'a str],
    /// The user's main file.
    pub path: &'a Path,
    /// The folder of the main file's copy, and its name, which is plain whatever the user's is.
    home: PathBuf,
    pub file_name: String,
    pub text: String,
    pub code: Code,
    /// The other files, with the full paths of their copies.
    pub parts: Vec<Part>,
    /// The function that LeetCode would call, if the judge is LeetCode and the source has one.
    pub leetcode_function: Option<String>,
    /// What the tools need. Only a compiler may write.
    pub access: Access,
    pub built: Built,
}

impl<'a> Build<'a> {
    pub fn new(source: &'a Source, settings: Settings, variant: Variant<'a>) -> Outcome<Self> {
        let (language, text) = (source.language, variant.text.unwrap_or(source.text()));
        let code = Code::new(text, language.syntax);
        let folder = ScratchFolder::new()
            .map_err(|error| Fatal::bad(format!("cannot make a folder to build in: {error}")))?;
        let root = folder.path().to_owned();
        // The JVM cannot open a path that its locale cannot write.
        let is_flat = matches!(language.kind, Kind::Java | Kind::Kotlin | Kind::Go);
        let own_folder =
            source.main.path.parent().filter(|folder| !is_flat && folder.iter().count() > 0);
        let home = own_folder.map_or(root.clone(), |folder| root.join(folder));
        let file_name = format!("Main.{}", language.extensions[0]);
        let prefix =
            |folder: &Path| (format!("{}{MAIN_SEPARATOR}", folder.display()), String::new());
        let mut renamed =
            vec![prefix(&home), prefix(&root), (file_name.clone(), source.name.clone())];
        let mut files = vec![source.name.clone()];
        let mut parts = source.parts.clone();
        for (number, Part { file, .. }) in parts.iter_mut().enumerate() {
            files.push(file.path.display().to_string());
            if is_flat {
                let plain = format!("Part{number}.{}", language.extensions[0]);
                renamed.push((plain.clone(), file.path.display().to_string()));
                file.path = plain.into();
            }
            file.path = root.join(&file.path);
        }
        let leetcode_function =
            scan::leetcode_function(&code).filter(|_| is_leetcode(settings.judge)).map(Into::into);
        let has_harness = leetcode_function.is_some()
            && matches!(language.kind, Kind::Cpp | Kind::Java | Kind::Kotlin);
        let built = Built {
            folder,
            notes: Vec::new(),
            warnings: Vec::new(),
            lacks_main: !language.is_script() && !code.has_name(&["main"]) && !has_harness,
            has_sanitizers: variant.has_sanitizers,
            named_input_file: scan::named_input_file(&code).map(Into::into),
            recipe: None,
            files,
            renamed,
        };
        Ok(Self {
            language,
            settings,
            flags: variant.flags,
            path: &source.path,
            home,
            file_name,
            text: text.into(),
            code,
            parts,
            leetcode_function,
            access: Access { readable: vec![root], ..Access::default() },
            built,
        })
    }

    /// The full path of a file beside the main one's copy.
    pub fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.home.join(name)
    }

    /// The folder of the user's file, which only a trusted source can read.
    pub fn source_folder(&self) -> PathBuf {
        std::path::absolute(self.path).unwrap_or_default().with_file_name("")
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: &str) -> Outcome<PathBuf> {
        let path = self.file(name);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, contents))
            .map_err(|error| Fatal::bad(format!("cannot write {}: {error}", path.display())))?;
        Ok(path)
    }

    /// Writes the copy of each file as `rewrite` gives it, and returns the path of the main one.
    pub fn write_sources(&self, rewrite: impl Fn(&str) -> String) -> Outcome<PathBuf> {
        for Part { file, .. } in &self.parts {
            self.write(&file.path, &rewrite(&file.text))?;
        }
        self.write(&self.file_name, &rewrite(&self.text))
    }

    /// Finds a tool, and lets the build and its program read what was installed with it.
    pub fn tool(&mut self, tool: &'static Tool) -> Outcome<&'static Installed> {
        let installed = tool.find()?;
        self.access.readable.extend_from_slice(&installed.folders);
        Ok(installed)
    }

    /// The language's compiler, with the flags of its row.
    pub fn compiler(&mut self) -> Outcome<Launch> {
        let installed = self.tool(self.language.compiler)?;
        Ok(installed.launch.clone().args(self.language.flags.split_whitespace()))
    }

    /// The program that was built, confined unless it is trusted.
    pub fn executable(&self, fresh: Launch, warm: Option<Launch>) -> Executable {
        let access =
            Access { writable: Vec::new(), file_bytes: capture::LIMIT, ..self.access.clone() };
        let access = (!self.settings.is_trusted).then_some(access);
        let confine = |launch| Launch { access: access.clone(), ..launch };
        let warm = warm.filter(|_| self.settings.is_warm).map(confine);
        Executable { fresh: confine(fresh), warm }
    }

    /// Runs a compiler beside the main file's copy, and keeps its warnings.
    pub fn compile(&mut self, mut compiler: Launch) -> Result<(), BuildError> {
        let mut access =
            Access { file_bytes: tools::LIMITS.files, is_compiler: true, ..self.access.clone() };
        access.writable.push(self.built.folder.path().into());
        compiler.access = (!self.settings.is_trusted).then_some(access);
        compiler.folder = Some(self.home.clone());
        let run = process::run(&compiler, Feed::Text(""), tools::LIMITS)?;
        let message = self.built.restore_names(&(run.stderr.start() + &run.stdout.start()));
        match run.ending {
            Ending::Success => {
                self.built.warnings = Finding::warnings(&message, &self.built.files);
                Ok(())
            }
            Ending::Failure { .. } => Err(BuildError::Rejected(message)),
            Ending::Exceeded(_) => Err(BuildError::Rejected(format!(
                "error: the compiler took too much time or memory, or wrote without end\n{message}"
            ))),
        }
    }

    /// Compiles the main file under each version of the language until one works, with other files
    /// once it turns out to need them. If none works, the message is the one with the fewest errors.
    pub fn compile_first(
        &mut self,
        versions: &[&'static str],
        compiler: impl Fn(&[&str], &[PathBuf]) -> Launch,
    ) -> Result<(), BuildError> {
        let of_version = |&version| CHOICES_OF_PARTS.map(|choice| (version, choice));
        let all = versions.iter().flat_map(of_version).collect();
        let (mut tried, mut messages) = (Vec::new(), Vec::<String>::new());
        for (version, is_chosen) in self.settings.recipe.map_or(all, |only| vec![only]) {
            let chosen = self.parts.iter().filter(|part| is_chosen(part));
            let paths = chosen.map(|part| part.file.path.clone());
            let attempt =
                (version, paths.filter(|path| Language::of(path).is_some()).collect::<Vec<_>>());
            let said = messages.concat().to_ascii_lowercase();
            let may_need_parts =
                said.is_empty() || SIGNS_OF_A_MISSING_FILE.iter().any(|sign| said.contains(sign));
            if tried.contains(&attempt) || !attempt.1.is_empty() && !may_need_parts {
                continue;
            }
            let flags: Vec<_> =
                version.split_whitespace().chain(self.flags.iter().copied()).collect();
            match self.compile(compiler(&flags, &attempt.1)) {
                Ok(()) => {
                    let note = format!("built with {version}, since {} fails", versions[0]);
                    self.built.notes.extend((version != versions[0]).then_some(note));
                    self.built.recipe = Some((version, is_chosen));
                    return Ok(());
                }
                Err(BuildError::Rejected(message)) if !self.built.lacks_main => {
                    messages.push(message)
                }
                Err(error) => return Err(error),
            }
            tried.push(attempt);
        }
        // An old compiler may not know a version, and then says nothing of the source.
        let rank = |message: &String| {
            let is_about_source = self.built.files.iter().any(|file| message.contains(file));
            (!is_about_source, message.matches("error").count())
        };
        Err(BuildError::Rejected(messages.into_iter().min_by_key(rank).unwrap_or_default()))
    }
}

pub fn is_leetcode(judge: Judge) -> bool {
    judge.name().starts_with("leetcode")
}
