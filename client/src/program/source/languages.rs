//! The table of languages.

use super::tools::{self, Tool};
use std::path::Path;
use std::time::Duration;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    C,
    Cpp,
    Rust,
    Go,
    Java,
    Kotlin,
    Python,
    JavaScript,
}

pub struct Language {
    pub kind: Kind,
    /// The first is the one that the compiler sees.
    pub(super) extensions: &'static [&'static str],
    /// The extensions of files that are only ever part of another.
    pub(super) headers: &'static [&'static str],
    pub(super) compiler: &'static Tool,
    pub(super) flags: &'static str,
    /// Flags that go after the files.
    pub(super) libraries: &'static str,
    /// Further flags, to try in turn. The first are the judges'.
    pub(super) versions: &'static [&'static str],
    /// A compiler that cannot build this is broken.
    pub(super) empty_program: &'static str,
    /// Names and literals by which a program reaches what a warm run would share with the next.
    pub(super) not_warm: &'static str,
    /// The judge's limit is multiplied by the first number, and then gains the second.
    seconds: (u32, u64),
    mebibytes: (usize, usize),
}

pub(super) const C: Language = Language {
    kind: Kind::C,
    extensions: &["c"],
    headers: &["h"],
    compiler: &tools::C,
    // The judge's GCC only warned of what GCC 14 and Clang 16 refuse.
    flags: "-fcommon -fpermissive -Wno-error=implicit-function-declaration -Wno-error=implicit-int \
        -Wno-error=int-conversion -Wno-error=incompatible-pointer-types -Wno-error=return-type",
    versions: &["-std=gnu11", "-std=gnu2x", "-std=gnu89"],
    empty_program: "int main() { return 0; }",
    libraries: "-lm",
    not_warm: "",
    seconds: (1, 0),
    mebibytes: (1, 0),
};
const PLAIN: Language = Language { headers: &[], flags: "", libraries: "", versions: &[""], ..C };
const JVM: Language = Language {
    not_warm: "FileDescriptor ForkJoinPool ProcessBuilder addShutdownHook exec getProperties halt \
        parallel parallelStream setDefault setDefaultUncaughtExceptionHandler setProperties \
        setProperty /dev/stdin /dev/stdout",
    seconds: (2, 1),
    mebibytes: (2, 16),
    ..PLAIN
};
const SCRIPT: Language =
    Language { empty_program: "", seconds: (3, 2), mebibytes: (2, 32), ..PLAIN };

static LANGUAGES: [Language; 8] = [
    C,
    Language {
        kind: Kind::Cpp,
        extensions: &["cpp", "cc", "cxx"],
        headers: &["h", "hpp", "hh"],
        compiler: &tools::CPP,
        flags: "",
        // C++17 made `size` and `visit` ambiguous as global names, and C++14 removed `gets`. Each
        // release of a standard library includes fewer of its own headers.
        versions: &[
            "-std=gnu++17",
            "-std=gnu++14",
            "-std=gnu++17 -include usual_headers.h",
            "-std=gnu++14 -include usual_headers.h",
            "-std=gnu++2b -include usual_headers.h",
            "-std=gnu++2a -include usual_headers.h",
            "-std=gnu++11",
        ],
        ..C
    },
    Language {
        kind: Kind::Rust,
        extensions: &["rs"],
        compiler: &tools::RUST,
        flags: "-O -Awarnings",
        versions: &["--edition=2021", "--edition=2024", "--edition=2015"],
        empty_program: "fn main() {}",
        ..PLAIN
    },
    Language {
        kind: Kind::Go,
        extensions: &["go"],
        compiler: &tools::GO,
        flags: "build",
        empty_program: "package main\nfunc main() {}",
        seconds: (1, 2),
        ..PLAIN
    },
    Language {
        kind: Kind::Java,
        extensions: &["java"],
        compiler: &tools::JAVAC,
        empty_program: "class Main { public static void main(String[] arguments) {} }",
        ..JVM
    },
    Language {
        kind: Kind::Kotlin,
        extensions: &["kt"],
        compiler: &tools::KOTLIN,
        flags: "-J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -nowarn -include-runtime -d main.jar",
        empty_program: "fun main() {}",
        ..JVM
    },
    Language {
        kind: Kind::Python,
        extensions: &["py"],
        compiler: &tools::PYTHON_3,
        not_warm: "subprocess multiprocessing fork system popen",
        ..SCRIPT
    },
    Language {
        kind: Kind::JavaScript,
        extensions: &["js", "cjs", "mjs"],
        compiler: &tools::NODE,
        not_warm: "child_process worker_threads cluster import",
        ..SCRIPT
    },
];

impl Language {
    /// The language that a file's extension names.
    pub fn of(path: &Path) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| has_extension(path, language.extensions))
    }

    /// Whether a source in this language could use the file.
    pub fn may_use(&self, path: &Path) -> bool {
        has_extension(path, self.extensions) || has_extension(path, self.headers)
    }

    pub fn any_may_use(path: &Path) -> bool {
        LANGUAGES.iter().any(|language| language.may_use(path))
    }

    pub fn allowed_time(&self, judge_time: Duration) -> Duration {
        judge_time * self.seconds.0 + Duration::from_secs(self.seconds.1)
    }

    pub fn allowed_memory(&self, judge_memory: usize) -> usize {
        judge_memory * self.mebibytes.0 + (self.mebibytes.1 << 20)
    }

    /// Whether a program starts at the top of its file, and itself names the files that it uses.
    pub fn is_script(&self) -> bool {
        matches!(self.kind, Kind::Python | Kind::JavaScript)
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|one| own.eq_ignore_ascii_case(one)))
}
