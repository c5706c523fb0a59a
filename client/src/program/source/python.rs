//! Python 3, and Python 2 where the source needs it.

use super::build::Build;
use super::files::Need;
use super::scan::Code;
use super::tools::{Installed, PYTHON_2, PYTHON_3, Tool, tools_under};
use crate::exit::{Exit, Fatal, Outcome};
use crate::program::launch::Launch;
use itertools::Itertools;
use regex::regex;

/// What LeetCode imports for a solution. A later module's names hide an earlier one's.
const LEETCODE_MODULES: &str = "string re datetime collections heapq bisect copy math random \
    statistics itertools functools operator io sys json builtins typing";
/// Other standard modules that are safe to import before a fork.
const OTHER_MODULES: &str = "array dataclasses decimal enum fractions pprint queue threading time";

pub fn check(build: &mut Build) -> Outcome<Launch> {
    let code = build.files[0].code();
    let standard = LEETCODE_MODULES.split(' ').chain(OTHER_MODULES.split(' '));
    // Another program that is named `queue.py` must not hide the standard module, but a module may.
    build.files.retain(|file| {
        let is_standard =
            standard.clone().any(|module| file.path.file_stem() == Some(module.as_ref()));
        file.need == Need::Main || !is_standard || file.code().only_defines()
    });
    // The copy is UTF-8, whatever it declares. The mark says so to Python 2 as well.
    for file in &mut build.files {
        let declaration = regex!(r"(?m)^[ \t]*#.*coding[:=].*");
        file.text = format!("\u{FEFF}{}", declaration.replacen(&file.text, 2, "#"));
    }
    // A traceback would quote the mark as part of the first line.
    build.built.renamed.push(("\u{FEFF}".into(), String::new()));
    let mut script = vec![build.write_sources()?];
    let Installed { launch, answer, .. } = choose_interpreter(build, &code)?;
    let mut python = launch.clone().env("PYTHONDONTWRITEBYTECODE", "1");
    // Python finds what `pip install --user` put there by the home folder, which a run lacks.
    if let Some(packages) = answer.get(3).filter(|_| !build.settings.is_trusted) {
        build.access.readable.push(packages.into());
        python = python.env("PYTHONPATH", packages);
    }
    let is_whole_program = code.reads_input() && !code.has_name("__name__");
    let mut modules = standard.filter(|module| code.has_name(module)).join(" ");
    if let Some(function) = build.leetcode_function.as_ref().filter(|_| !is_whole_program) {
        script.insert(0, build.write("leetcode.py", include_str!("../support/leetcode.py"))?);
        script.extend([function.into(), LEETCODE_MODULES.into()]);
        modules += &format!(" {LEETCODE_MODULES}");
    } else {
        build.built.lacks_main = code.only_defines();
    }
    if cfg!(unix) && answer.get(1).is_some_and(|version| version == "3") {
        let server = build.write("fork_server.py", include_str!("../support/fork_server.py"))?;
        build.built.warm = Some(python.clone().arg(server).arg(modules).args(&script));
    }
    Ok(python.args(script))
}

fn choose_interpreter(build: &mut Build, code: &Code) -> Outcome<&'static Installed> {
    let usual = check_syntax(build, &PYTHON_3);
    let message = if let Err(Fatal::Error(Exit::Verdict, message)) = &usual { message } else { "" };
    // It uses a name that Python 3 lacks, and does not define that itself.
    let uses_old_name = regex!(r"\b(raw_input|xrange|maxint|import +Queue)\b").is_match(&code.text)
        && !regex!(
            r"\b(raw_input|xrange|maxint) *=|def (raw_input|xrange)|(queue|multiprocessing) import"
        )
        .is_match(&code.text);
    let looks_old = uses_old_name || message.contains("in call to 'print'");
    if PYTHON_3.choice().is_some() || message.is_empty() && !looks_old {
        return usual;
    }
    let old = check_syntax(build, &PYTHON_2);
    if old.is_ok() {
        build.built.notes.push("run as Python 2, since it is not Python 3".into());
    } else if looks_old && PYTHON_2.find().is_err() {
        let note = "this looks like Python 2, which was not found; PUZZLE_PYTHON can name it";
        build.built.notes.push(note.into());
    }
    old.or(usual)
}

fn check_syntax(build: &mut Build, tool: &'static Tool) -> Outcome<&'static Installed> {
    let python = build.tool(tool)?;
    // A virtual environment has the standard library of the Python that made it.
    let base = python.answer.get(2).map(|prefix| tools_under(prefix.as_ref()));
    build.access.readable.extend(base.unwrap_or_default());
    let checker = build.write("check_syntax.py", include_str!("../support/check_syntax.py"))?;
    build.compile(python.launch.clone().arg(checker).arg(build.files[0].name()))?;
    Ok(python)
}
