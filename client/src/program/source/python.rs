//! Python 3, and Python 2 where the source needs it.

use super::build::{Build, BuildError, Executable};
use super::files::Part;
use super::scan::{Code, Syntax, only_defines};
use super::tools::{Installed, PYTHON_2, PYTHON_3, Tool, tools_under};
use crate::exit::Fatal;
use crate::sys::toolchain::HAS_FORK;
use std::ffi::OsStr;

/// What LeetCode imports for a solution. A later module's names hide an earlier one's.
const LEETCODE_MODULES: &str = "string re datetime collections heapq bisect copy math random \
    statistics itertools functools operator io sys json builtins typing";
/// Other standard modules that are safe to import before a fork.
const OTHER_MODULES: &str = "array dataclasses decimal enum fractions pprint queue threading time";
/// A fork does not isolate a program that starts processes of its own.
const NOT_FOR_FORKS: &[&str] = &["subprocess", "multiprocessing", "fork", "system", "popen"];

pub fn check(build: &mut Build) -> Result<Executable, BuildError> {
    // Another program that is named `queue.py` must not hide the standard module, but a module may.
    let is_standard = |stem: &OsStr| standard_modules().any(|module| stem == module);
    build.parts.retain(|Part { file, .. }| {
        !file.path.file_stem().is_some_and(is_standard)
            || only_defines(&Code::new(&file.text, Syntax::Python))
    });
    let source = build.write_sources(as_utf8)?;
    // A traceback would quote the copy's byte-order mark as part of the first line.
    build.built.renamed.push(("\u{FEFF}".into(), String::new()));
    let Installed { launch, answer, .. } = choose_interpreter(build)?;
    let is_python_3 = answer.get(1).is_some_and(|version| version == "3");
    let mut python = launch.clone().env("PYTHONDONTWRITEBYTECODE", "1");
    // Python finds what `pip install --user` put there by the home folder, which a run lacks.
    if let Some(packages) = answer.get(3).filter(|_| !build.settings.is_trusted) {
        build.access.readable.push(packages.into());
        python = python.env("PYTHONPATH", packages);
    }
    let is_whole_program = build.code.reads_input() && !build.code.has_name(&["__name__"]);
    let function = build.leetcode_function.as_deref().filter(|_| !is_whole_program);
    let script = match function {
        Some(function) => {
            let harness = build.write("leetcode.py", include_str!("../support/leetcode.py"))?;
            vec![harness, source, function.into(), LEETCODE_MODULES.into()]
        }
        None => vec![source],
    };
    let mut warm = None;
    if HAS_FORK && is_python_3 && !build.code.has_name(NOT_FOR_FORKS) {
        let is_needed = |module: &&str| {
            build.code.has_name(&[module])
                || function.is_some() && LEETCODE_MODULES.split(' ').any(|known| known == *module)
        };
        let modules = standard_modules().filter(is_needed).collect::<Vec<_>>().join(" ");
        let server = build.write("fork_server.py", include_str!("../support/fork_server.py"))?;
        warm = Some(python.clone().arg(server).arg(modules).args(&script));
    }
    build.built.lacks_main = function.is_none() && only_defines(&build.code);
    Ok(build.executable(python.args(script), warm))
}

fn standard_modules() -> impl Iterator<Item = &'static str> {
    LEETCODE_MODULES.split(' ').chain(OTHER_MODULES.split(' '))
}

/// The copy is UTF-8, whatever its first lines declare. The mark says so to Python 2 as well.
fn as_utf8(text: &str) -> String {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    for line in lines.iter_mut().take(2) {
        if line.trim_start().starts_with('#') && line.contains("coding") {
            *line = "#\n";
        }
    }
    format!("\u{FEFF}{}", lines.concat())
}

fn choose_interpreter(build: &mut Build) -> Result<&'static Installed, BuildError> {
    let usual = check_syntax(build, &PYTHON_3);
    let message = if let Err(BuildError::Rejected(message)) = &usual { message } else { "" };
    let looks_old = message.contains("in call to 'print'") || uses_python_2_names(build);
    if PYTHON_3.choice().is_some() || message.is_empty() && !looks_old {
        return usual;
    }
    match check_syntax(build, &PYTHON_2) {
        Ok(interpreter) => {
            build.built.notes.push("run as Python 2, since it is not Python 3".into());
            return Ok(interpreter);
        }
        Err(BuildError::Fatal(Fatal::Error(..))) if looks_old => {
            let note = "this looks like Python 2, which was not found; PUZZLE_PYTHON can name it";
            build.built.notes.push(note.into());
        }
        Err(_) => {}
    }
    usual
}

fn check_syntax(build: &mut Build, tool: &'static Tool) -> Result<&'static Installed, BuildError> {
    let python = build.tool(tool)?;
    // A virtual environment has the standard library of the Python that made it.
    let base = python.answer.get(2).map(|prefix| tools_under(prefix.as_ref()));
    build.access.readable.extend(base.unwrap_or_default());
    let checker = build.write("check_syntax.py", include_str!("../support/check_syntax.py"))?;
    build.compile(python.launch.clone().arg(checker).arg(&build.file_name))?;
    Ok(python)
}

/// Whether it calls a function that Python 3 lacks, and does not define that itself.
fn uses_python_2_names(build: &Build) -> bool {
    let tokens: Vec<_> = build.code.tokens().into_iter().map(|(_, token)| token).collect();
    let has = |row: [&str; 2]| tokens.windows(2).any(|pair| pair == row);
    has(["import", "Queue"]) && !has(["queue", "import"]) && !has(["multiprocessing", "import"])
        || ["raw_input", "xrange", "maxint"]
            .into_iter()
            .any(|name| tokens.contains(&name) && !has([name, "="]) && !has(["def", name]))
}
