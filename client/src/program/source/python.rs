//! Python 3, and Python 2 where the source needs it.

use super::build::{Build, BuildError, Executable};
use super::tools::{self, Tool};
use crate::exit::Fatal;
use crate::program::launch::Launch;
use crate::sys::toolchain::HAS_FORK;

const VARIABLE: &str = "PUZZLE_PYTHON";
const PYTHON_3: Tool = Tool { variable: Some(VARIABLE), names: &["python3", "python", "py"] };
const PYTHON_2: Tool = Tool { variable: None, names: &["python2", "python2.7", "pypy"] };

/// What LeetCode imports for a solution. A later module's names hide an earlier one's.
const LEETCODE_MODULES: &str = "string re datetime collections heapq bisect copy math random \
    statistics itertools functools operator io sys json builtins typing";
/// Other standard modules that are safe to import before a fork.
const OTHER_MODULES: &str = "array dataclasses decimal enum fractions pprint queue threading time";
/// A fork does not isolate a program that starts processes of its own.
const NOT_FOR_FORKS: &[&str] = &["subprocess", "multiprocessing", "fork", "system", "popen"];

struct Interpreter {
    launch: Launch,
    is_python_3: bool,
}

pub fn check(build: &mut Build) -> Result<Executable, BuildError> {
    let source = build.write(&build.file_name, &as_utf8(&build.text))?;
    // A traceback would quote the copy's byte-order mark as part of the first line.
    build.built.renamed.push(("\u{FEFF}".into(), String::new()));
    let Interpreter { launch, is_python_3 } = choose_interpreter(build)?;
    let mut python = launch.env("PYTHONDONTWRITEBYTECODE", "1");
    if imports_a_neighbour(build) {
        let others = tools::variable("PYTHONPATH").unwrap_or_default();
        let folders = [build.source_folder()].into_iter().chain(std::env::split_paths(&others));
        let folders = folders.filter(|folder| !folder.as_os_str().is_empty());
        python = python.env("PYTHONPATH", std::env::join_paths(folders).unwrap_or_default());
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
    build.built.lacks_main = function.is_none() && only_defines(&build.code.text);
    Ok(Executable { fresh: python.args(script), warm })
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

fn choose_interpreter(build: &mut Build) -> Result<Interpreter, BuildError> {
    let usual = first_that_works(build, &PYTHON_3);
    let is_python_2 = match &usual {
        Ok(interpreter) => interpreter.is_python_3 && uses_python_2_names(build),
        Err(BuildError::Rejected(_)) => true,
        Err(BuildError::Fatal(_)) => false,
    };
    if !is_python_2 || tools::variable(VARIABLE).is_some() {
        return usual;
    }
    match first_that_works(build, &PYTHON_2) {
        Ok(interpreter) => {
            build.built.notes.push("run as Python 2, since it is not Python 3".into());
            return Ok(interpreter);
        }
        Err(BuildError::Fatal(Fatal::Quiet)) => return Err(Fatal::Quiet.into()),
        Err(BuildError::Fatal(_)) => {
            let has_print_statement = matches!(&usual, Err(BuildError::Rejected(message))
                if message.contains("Missing parentheses in call to 'print'"));
            if has_print_statement || uses_python_2_names(build) {
                build.built.notes.push(format!(
                    "this looks like Python 2, which was not found; {VARIABLE} can name it"
                ));
            }
        }
        Err(BuildError::Rejected(_)) => {}
    }
    usual
}

/// Checks the source's syntax. A name on `PATH` may be only a stub or a version manager's script, so
/// each is tried, and says where the interpreter really is.
fn first_that_works(build: &Build, tool: &Tool) -> Result<Interpreter, BuildError> {
    let checker = build.write("check_syntax.py", include_str!("../support/check_syntax.py"))?;
    let mut first_error = None;
    for candidate in tool.candidates(&build.path)? {
        // A version manager chooses by the folder, so the check runs in the user's.
        let check = candidate.clone().arg(&checker).arg(build.file(&build.file_name));
        match build.run_tool(check.command()) {
            Ok(output) => {
                let (version, path) = output.trim_end().split_once(' ').unwrap_or_default();
                let is_chosen = tool.variable.and_then(tools::variable).is_some();
                let real = tools::locate(path).filter(|_| !is_chosen).map(Launch::new);
                let launch = real.unwrap_or(candidate);
                return Ok(Interpreter { launch, is_python_3: version == "3" });
            }
            Err(BuildError::Fatal(error @ Fatal::Error(..))) => {
                _ = first_error.get_or_insert(error)
            }
            Err(error) => return Err(error),
        }
    }
    Err(first_error.unwrap_or(Fatal::Quiet).into())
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

/// Whether it imports a module from its own folder. Otherwise that folder is kept off the path, where
/// someone's `queue.py` would hide the standard one.
fn imports_a_neighbour(build: &Build) -> bool {
    let folder = build.source_folder();
    let names: Vec<_> = build.code.names().collect();
    let mut imported =
        names.windows(2).filter(|pair| matches!(pair[0], "import" | "from")).map(|pair| pair[1]);
    imported.any(|name| {
        !standard_modules().any(|standard| standard == name)
            && (folder.join(format!("{name}.py")).is_file() || folder.join(name).is_dir())
    })
}

/// Whether it defines functions or classes, and nothing outside them prints or uses them.
fn only_defines(code: &str) -> bool {
    let mut defined = Vec::new();
    let mut used = Vec::new();
    let mut is_in_definition = false;
    for line in code.lines() {
        let mut names = line.split(|symbol: char| !symbol.is_alphanumeric() && symbol != '_');
        if line.starts_with("def ") || line.starts_with("class ") {
            is_in_definition = true;
            defined.extend(names.by_ref().filter(|name| !name.is_empty()).nth(1));
        } else if line.starts_with(char::is_alphabetic) {
            is_in_definition = false;
        }
        if !is_in_definition {
            used.extend(names);
        }
    }
    !defined.is_empty()
        && !used.iter().any(|name| defined.contains(name) || matches!(*name, "print" | "write"))
}
