//! What every language's build shares: the source's text, a folder, and running a compiler.

use super::scan::{self, Code, Syntax};
use crate::exit::{Fatal, Outcome};
use crate::program::capture::{Keep, decode};
use crate::program::launch::Launch;
use crate::program::process::{self, Ending};
use crate::program::watch::RunLimits;
use crate::sys::interrupt::ScratchFolder;
use puzzled_puzzles::Judge;
use std::fs::{self, File};
use std::io::Read;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

const LARGEST_SOURCE: usize = 16 << 20;
const COMPILER_LIMITS: RunLimits = RunLimits { time: Duration::from_secs(300), memory: usize::MAX };

pub enum BuildError {
    /// The source is at fault, and this is the compiler's message.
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

impl From<Launch> for Executable {
    fn from(fresh: Launch) -> Self {
        Self { fresh, warm: None }
    }
}

/// The folder of a build, and what was learnt about its source.
pub struct Built {
    folder: ScratchFolder,
    pub notes: Vec<String>,
    pub lacks_main: bool,
    pub named_input_file: Option<String>,
    /// Each name that the build made up, and the user's own.
    pub(super) renamed: Vec<(String, String)>,
}

impl Built {
    /// A compiler's or a program's message, in terms of the user's own file.
    pub fn restore_names(&self, message: &str) -> String {
        let mut message =
            message.replace(&format!("{}{MAIN_SEPARATOR}", self.folder.path().display()), "");
        for (ours, theirs) in &self.renamed {
            message = message.replace(ours, theirs);
        }
        message
    }
}

pub struct Build {
    /// The user's file.
    pub path: PathBuf,
    /// The name of its copy, which is plain whatever the user's is.
    pub file_name: String,
    pub text: String,
    pub code: Code,
    /// The function that LeetCode would call, if the judge is LeetCode and the source has one.
    pub leetcode_function: Option<String>,
    pub memory: usize,
    pub stack: usize,
    pub built: Built,
}

impl Build {
    pub fn new(
        path: &Path,
        extension: &str,
        syntax: Syntax,
        judge: Judge,
        memory: usize,
        stack: usize,
    ) -> Outcome<Self> {
        let shown = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(LARGEST_SOURCE as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Fatal::bad(format!("cannot read {shown}: {error}")))?;
        if bytes.len() > LARGEST_SOURCE {
            let limit = LARGEST_SOURCE >> 20;
            return Err(Fatal::bad(format!("{shown} is past a source's limit of {limit} MiB")));
        }
        let text = decode(&bytes);
        let code = Code::new(&text, syntax);
        let file_name = format!("Main.{extension}");
        let folder = ScratchFolder::new()
            .map_err(|error| Fatal::bad(format!("cannot make a folder to build in: {error}")))?;
        let built = Built {
            folder,
            notes: Vec::new(),
            lacks_main: false,
            named_input_file: scan::named_input_file(&code).map(Into::into),
            renamed: vec![(file_name.clone(), shown)],
        };
        let leetcode_function = scan::leetcode_function(&code)
            .filter(|_| judge.name().starts_with("leetcode"))
            .map(Into::into);
        Ok(Self {
            path: path.into(),
            file_name,
            text,
            code,
            leetcode_function,
            memory,
            stack,
            built,
        })
    }

    /// The full path of a file in the build's folder.
    pub fn file(&self, name: &str) -> PathBuf {
        self.built.folder.path().join(name)
    }

    /// The folder of the user's file.
    pub fn source_folder(&self) -> PathBuf {
        let path = std::path::absolute(&self.path).unwrap_or_default();
        path.parent().map_or_else(PathBuf::new, Into::into)
    }

    pub fn write(&self, name: &str, contents: &str) -> Outcome<PathBuf> {
        let path = self.file(name);
        path.parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, contents))
            .map_err(|error| Fatal::bad(format!("cannot write {}: {error}", path.display())))?;
        Ok(path)
    }

    /// Runs a compiler in the build's folder, and returns what it printed to standard output.
    pub fn compile(&self, compiler: &Launch) -> Result<String, BuildError> {
        let folder = self.built.folder.path();
        let mut command = compiler.command();
        // A compiler that is killed leaves its temporary files behind.
        command.current_dir(folder).env("TMPDIR", folder);
        self.run_tool(command)
    }

    /// Like [`Self::compile`], in whatever folder `command` has.
    pub fn run_tool(&self, mut command: Command) -> Result<String, BuildError> {
        command.stdin(Stdio::null());
        let name = command.get_program().to_string_lossy().into_owned();
        let run = process::run(command, COMPILER_LIMITS, Keep::Start, None)?;
        let message = run.stderr.text() + &run.stdout.text();
        match run.ending {
            Ending::Success => Ok(run.stdout.text()),
            Ending::Exceeded(_) => Err(BuildError::Rejected(format!(
                "the compiler ran for more than {} s, or wrote without end\n{message}",
                COMPILER_LIMITS.time.as_secs()
            ))),
            Ending::Failure { .. } if blames_the_source(&message) => {
                Err(BuildError::Rejected(message))
            }
            Ending::Failure { description, .. } => {
                let cause = message.lines().find(|line| !line.trim().is_empty());
                Err(Fatal::bad(format!("{name} does not work: {}", cause.unwrap_or(&description)))
                    .into())
            }
        }
    }

    /// Compiles under each version of the language until one works.
    /// If none does, the message is that of the version with the fewest errors.
    pub fn compile_first(
        &mut self,
        versions: &[&str],
        compiler: impl Fn(&str) -> Launch,
    ) -> Result<(), BuildError> {
        let mut messages = Vec::new();
        for (place, version) in versions.iter().enumerate() {
            match self.compile(&compiler(version)) {
                Ok(_) => {
                    if place > 0 {
                        let usual = versions[0];
                        self.built.notes.push(format!("built with {version}, since {usual} fails"));
                    }
                    return Ok(());
                }
                Err(BuildError::Rejected(message)) => messages.push(message),
                // An old compiler may not know a version.
                Err(BuildError::Fatal(Fatal::Error(..))) if place > 0 => {}
                Err(error) => return Err(error),
            }
            if self.built.lacks_main {
                break;
            }
        }
        let fewest = messages.into_iter().min_by_key(|message| message.matches("error").count());
        Err(BuildError::Rejected(fewest.unwrap_or_default()))
    }
}

/// A message about the source names its file or a symbol. A broken tool's, such as a version
/// manager's that has no version chosen, does not.
fn blames_the_source(message: &str) -> bool {
    let message = message.to_ascii_lowercase();
    ["main", "undefined", ": error", "error["].iter().any(|sign| message.contains(sign))
        && !message.contains("unrecognized command")
}
