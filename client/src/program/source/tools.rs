//! Finds compilers and interpreters, and the folders that they are installed in.

use crate::exit::{Fatal, Outcome};
use crate::program::launch::Launch;
use crate::program::process::{self, Feed};
use crate::program::verdict::Judged;
use crate::program::watch::RunLimits;
use itertools::Itertools;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;
use which::which;

pub const LIMITS: RunLimits =
    RunLimits { time: Duration::from_secs(120), memory: u32::MAX as usize, files: 1 << 30 };

const ASK_PYTHON: &[&str] = &[
    "-c",
    // The current folder may hold anyone's `site.py`.
    "import sys; del sys.path[:sys.path[:1] == ['']]; import site; print('\\n'.join([sys.executable, \
     str(sys.version_info[0]), getattr(sys, 'base_prefix', sys.prefix), site.USER_SITE or '']))",
];

pub static C: Tool = Tool::new("CC", &["gcc", "cc", "clang"], &[]);
pub static CPP: Tool = Tool::new("CXX", &["g++", "c++", "clang++"], &[]);
pub static RUST: Tool = Tool::new("", &["rustc"], &["--print", "sysroot"]);
pub static GO: Tool = Tool::new("", &["go"], &["env", "GOROOT", "GOCACHE"]);
pub static JAVA: Tool = Tool::new("JAVA_HOME", &["java"], &["-XshowSettings", "-version"]);
pub static JAVAC: Tool = Tool::new("JAVA_HOME", &["javac"], &["-J-XshowSettings", "-J-version"]);
pub static KOTLIN: Tool = Tool::new("", &["kotlinc"], &[]);
pub static PYTHON_3: Tool = Tool::new("PUZZLE_PYTHON", &["python3", "python", "py"], ASK_PYTHON);
pub static PYTHON_2: Tool = Tool::new("", &["python2", "python2.7", "pypy"], ASK_PYTHON);
pub static NODE: Tool = Tool::new("", &["node", "nodejs"], &["-p", "process.execPath"]);

type Words = &'static [&'static str];

pub struct Tool {
    /// The variable that chooses another, if there is one.
    variable: &'static str,
    /// Its names, the usual one first.
    names: Words,
    /// The arguments that make it say where it really is. A name on `PATH` may be only a version
    /// manager's script, which chooses by the user's folder and variables, and so cannot be
    /// confined.
    question: Words,
    found: OnceLock<Outcome<Installed>>,
}

pub struct Installed {
    pub launch: Launch,
    /// What it must be able to read.
    pub folders: Vec<PathBuf>,
    /// The lines of its answer to the question.
    pub answer: Vec<String>,
}

impl Tool {
    const fn new(variable: &'static str, names: Words, question: Words) -> Self {
        Self { variable, names, question, found: OnceLock::new() }
    }

    /// The value of its variable.
    pub fn choice(&self) -> Option<OsString> {
        env::var_os(self.variable).filter(|value| !value.is_empty())
    }

    pub fn find(&self) -> Outcome<&Installed> {
        self.found.get_or_init(|| self.search()).as_ref().map_err(Clone::clone)
    }

    fn search(&self) -> Outcome<Installed> {
        let (variable, name) = (self.variable, self.names[0]);
        let Some(value) = self.choice() else {
            let advice = if variable.is_empty() { "" } else { ", or set " };
            let missing = Fatal::bad(format!("{name} was not found; install it{advice}{variable}"));
            let installed = self.names.iter().filter_map(|name| which(name).ok());
            let mut answers = installed.map(|path| self.ask(path, &[]));
            let first = answers.next().unwrap_or(Err(missing));
            return first.or_else(|error| answers.find_map(Result::ok).ok_or(error));
        };
        if let Ok(path) = which(Path::new(&value).join("bin").join(name)).or(which(&value)) {
            return self.ask(path, &[]);
        }
        // As for `make`, the value may hold flags too.
        let text = value.to_string_lossy();
        let words: Vec<_> = text.split_whitespace().collect();
        match words.first().map(which) {
            Some(Ok(path)) => self.ask(path, &words[1..]),
            _ => Err(Fatal::bad(format!("{variable} names {text}, where no {name} was found"))),
        }
    }

    fn ask(&self, path: PathBuf, flags: &[&str]) -> Outcome<Installed> {
        let mut path = std::path::absolute(&path).unwrap_or(path);
        let (mut answer, mut folders) = (Vec::new(), Vec::new());
        if !self.question.is_empty() {
            let question = Launch::new(&path).args(flags).args(self.question);
            let run = process::run(&question, Feed::Text(""), LIMITS)?;
            check(&question, &run)?;
            answer.extend(run.stdout.lines().map(String::from));
            let java_home =
                run.stderr.lines().find_map(|it| it.trim().strip_prefix("java.home = "));
            let place = Path::new(java_home.or(run.stdout.lines().next()).unwrap_or_default());
            if let Ok(real) = which(place.join("bin").join(self.names[0])).or(which(place)) {
                folders = installation_of(&real);
                // The flags may be for a wrapper, which must then stay.
                path = if flags.is_empty() { real } else { path };
            }
        }
        folders.extend(installation_of(&path));
        Ok(Installed { launch: Launch::new(path).args(flags), folders, answer })
    }
}

/// Fails if a run that tries the tool did.
pub fn check(tool: &Launch, run: &Judged) -> Outcome {
    let cause = run.stderr.trim().lines().next().unwrap_or(&run.reason);
    let message = format!("{} does not work: {cause}", tool.program.display());
    if run.is_accepted() { Ok(()) } else { Err(Fatal::bad(message)) }
}

/// An executable, and the folders that were installed with it.
fn installation_of(executable: &Path) -> Vec<PathBuf> {
    let real = executable.canonicalize().unwrap_or_default();
    let mut folders = vec![executable.into()];
    for folder in executable.ancestors().chain(real.ancestors()) {
        if folder.ends_with("bin") || folder.ends_with("shims") {
            folders.extend(folder.parent().map(tools_under).unwrap_or_default());
        } else if folder.join("conda-meta").is_dir() || folder.join("Cellar").is_dir() {
            folders.extend(tools_under(folder));
        }
    }
    folders.into_iter().unique().collect()
}

/// An installation's whole folder or, if the user's own files may be there too, only its tools.
pub fn tools_under(prefix: &Path) -> Vec<PathBuf> {
    let own = [env::current_dir().ok(), env::home_dir().map(|home| home.join(".local"))];
    let mut shared = own.into_iter().flatten().chain([env::temp_dir(), "/usr".into()]);
    if shared.any(|folder| folder.starts_with(prefix)) {
        let tools = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];
        return tools.map(|name| prefix.join(name)).into();
    }
    vec![prefix.into()]
}
