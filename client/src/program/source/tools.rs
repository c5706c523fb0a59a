//! Finds compilers and interpreters.

use crate::exit::{Fatal, Outcome};
use crate::program::launch::Launch;
use crate::sys::toolchain::{TOOL_SUFFIXES, is_executable};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub struct Tool {
    /// The variable that chooses another.
    pub variable: Option<&'static str>,
    /// Its names, the usual one first.
    pub names: &'static [&'static str],
}

pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// The full path of a tool that is named by a path, or is on `PATH`.
pub fn locate(tool: impl AsRef<OsStr>) -> Option<PathBuf> {
    let tool = Path::new(&tool);
    let places = if tool.components().count() > 1 {
        vec![tool.into()]
    } else {
        env::split_paths(&variable("PATH")?).map(|folder| folder.join(tool)).collect()
    };
    let mut files = places.iter().flat_map(|place: &PathBuf| {
        TOOL_SUFFIXES.iter().map(|suffix| [place.as_os_str(), suffix.as_ref()].join(OsStr::new("")))
    });
    std::path::absolute(files.find(|file| is_executable(file.as_ref()))?).ok()
}

impl Tool {
    /// The tool that the variable names or, with none, each of its names that is installed.
    pub fn candidates(&self, source: &Path) -> Outcome<Vec<Launch>> {
        let missing = |cause| Fatal::bad(format!("cannot build {}: {cause}", source.display()));
        if let Some((name, value)) = self.variable.and_then(|name| Some((name, variable(name)?))) {
            let text = value.to_string_lossy();
            // As for `make`, the value may hold flags too.
            let with_flags = || {
                let mut words = text.split_whitespace();
                Some(Launch::new(locate(words.next()?)?).args(words))
            };
            let chosen = locate(&value).map(Launch::new).or_else(with_flags);
            return chosen
                .map(|tool| vec![tool])
                .ok_or_else(|| missing(format!("{name} names {text}, which was not found")));
        }
        let found: Vec<_> = self.names.iter().filter_map(locate).map(Launch::new).collect();
        if found.is_empty() {
            let advice = self.variable.map_or(String::new(), |name| format!(", or set {name}"));
            return Err(missing(format!("{} was not found; install it{advice}", self.names[0])));
        }
        Ok(found)
    }

    pub fn find(&self, source: &Path) -> Outcome<Launch> {
        Ok(self.candidates(source)?.swap_remove(0))
    }
}
