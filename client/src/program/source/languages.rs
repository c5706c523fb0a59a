//! The table of languages.

use super::build::{Build, BuildError, Built, Executable};
use super::scan::Syntax;
use super::{javascript, jvm, native, python};
use crate::exit::Outcome;
use crate::program::verdict::Judged;
use puzzled_puzzles::Judge;
use std::path::Path;
use std::time::Duration;

pub struct Language {
    /// The first is the one that the compiler sees.
    extensions: &'static [&'static str],
    syntax: Syntax,
    /// The judge's time is multiplied by the first number, and then gains the second in seconds.
    allowance: (u32, u64),
    /// What the runtime says when its heap is full.
    full_heap: Option<&'static str>,
    compile: fn(&mut Build) -> Result<Executable, BuildError>,
}

const fn compiled(
    extensions: &'static [&'static str],
    compile: fn(&mut Build) -> Result<Executable, BuildError>,
) -> Language {
    Language { extensions, syntax: Syntax::C, allowance: (1, 0), full_heap: None, compile }
}

static LANGUAGES: [Language; 8] = [
    compiled(&["c"], native::c),
    compiled(&["cpp", "cc", "cxx"], native::cpp),
    compiled(&["rs"], native::rust),
    compiled(&["go"], native::go),
    Language {
        allowance: (2, 1),
        full_heap: Some(jvm::FULL_HEAP),
        ..compiled(&["java"], jvm::java)
    },
    Language {
        allowance: (2, 1),
        full_heap: Some(jvm::FULL_HEAP),
        ..compiled(&["kt"], jvm::kotlin)
    },
    Language { allowance: (3, 2), syntax: Syntax::Python, ..compiled(&["py"], python::check) },
    Language {
        allowance: (3, 2),
        full_heap: Some(javascript::FULL_HEAP),
        ..compiled(&["js"], javascript::check)
    },
];

impl Language {
    /// The language that a file's extension names.
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?;
        LANGUAGES.iter().find(|language| {
            language.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
        })
    }

    /// Every extension, as a list for a message.
    pub fn extensions() -> String {
        let all = LANGUAGES.iter().flat_map(|language| language.extensions);
        all.map(|extension| format!(".{extension}")).collect::<Vec<_>>().join(" ")
    }

    pub fn allowed_time(&self, judge_time: Duration) -> Duration {
        judge_time * self.allowance.0 + Duration::from_secs(self.allowance.1)
    }

    pub fn ran_out_of_heap(&self, stderr: &str) -> bool {
        self.full_heap.is_some_and(|sign| stderr.contains(sign))
    }

    /// Builds a source for runs with this much memory and stack. One that does not compile gives
    /// its verdict in place of an executable.
    pub(in crate::program) fn build(
        &self,
        path: &Path,
        judge: Judge,
        memory: usize,
        stack: usize,
    ) -> Outcome<(Built, Result<Executable, Box<Judged>>)> {
        let mut build = Build::new(path, self.extensions[0], self.syntax, judge, memory, stack)?;
        let executable = (self.compile)(&mut build);
        let built = build.built;
        let executable = match executable {
            Ok(executable) => Ok(executable),
            Err(BuildError::Fatal(fatal)) => return Err(fatal),
            Err(BuildError::Rejected(message)) => {
                let reason =
                    if built.lacks_main { "it has no `main`" } else { "it does not compile" };
                Err(Box::new(Judged::compile_error(reason, built.restore_names(&message))))
            }
        };
        Ok((built, executable))
    }
}
