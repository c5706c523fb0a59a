//! Java and Kotlin.

use super::build::{Build, BuildError, Executable};
use super::scan::{Code, Syntax};
use super::tools::{self, Tool};
use crate::exit::{Fatal, Outcome};
use crate::program::launch::Launch;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub const FULL_HEAP: &str = "java.lang.OutOfMemoryError";

const KOTLIN_COMPILER: Tool = Tool { variable: None, names: &["kotlinc"] };

/// What LeetCode imports for a solution.
const LEETCODE_IMPORTS: &str = "import java.io.*; import java.math.*; import java.util.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.function.*; import java.util.stream.*; import javafx.util.*; ";
/// A class loader does not isolate a program that reaches the state of the whole JVM.
const NOT_FOR_CLASS_LOADERS: &[&str] = &[
    "FileDescriptor",
    "ForkJoinPool",
    "ProcessBuilder",
    "addShutdownHook",
    "exec",
    "getProperties",
    "halt",
    "parallel",
    "parallelStream",
    "setDefault",
    "setDefaultUncaughtExceptionHandler",
    "setProperties",
    "setProperty",
];
const SMALLEST_HEAP: usize = 8 << 20;

pub fn java(build: &mut Build) -> Result<Executable, BuildError> {
    rewrite_java(build);
    let package = package_of(&build.code).map_or(String::new(), |(name, _)| name + ".");
    let class_with = |tokens: &[&str]| {
        let scopes = build.code.scopes_of(tokens);
        let usual = scopes.iter().find(|scope| matches!(scope[..], ["Main" | "Solution"]));
        let scope = usual.or(scopes.iter().min_by_key(|scope| scope.len()))?;
        // A method outside any class belongs to one that is named after the file.
        Some(package.clone() + &if scope.is_empty() { "Main".into() } else { scope.join("$") })
    };
    let leetcode = build
        .leetcode_function
        .as_ref()
        .and_then(|function| Some([class_with(&[function, "("])?, function.clone()]));
    let main_class = class_with(&["void", "main", "("]);

    let mut files = vec![build.write("Main.java", &build.text)?];
    let mut entry = Vec::from_iter(main_class);
    if let Some(arguments) = leetcode {
        files.push(build.write("LeetCode.java", include_str!("../support/LeetCode.java"))?);
        files.push(build.write("Pair.java", include_str!("../support/Pair.java"))?);
        entry = ["puzzled.LeetCode".into()].into_iter().chain(arguments).collect();
    }
    build.built.lacks_main = entry.is_empty();
    compile_java(build, files)?;
    if entry.is_empty() {
        return Err(BuildError::Rejected("Main.java: no class has a `main` method".into()));
    }
    let classes = build.file("classes");
    Ok(Executable {
        fresh: java_command(build)?.arg("-cp").arg(&classes).args(&entry),
        warm: warm_launcher(build, &classes)?.map(|launcher| launcher.args(&entry)),
    })
}

pub fn kotlin(build: &mut Build) -> Result<Executable, BuildError> {
    let compiler = KOTLIN_COMPILER.find(&build.path)?;
    let java = java_command(build)?;
    add_kotlin_harness(build);
    build.write("Main.kt", &build.text)?;
    let flags = ["-J-XX:TieredStopAtLevel=1", "-nowarn", "-include-runtime", "-d", "main.jar"];
    build.compile(&compiler.args(flags).arg("Main.kt"))?;
    if build.built.lacks_main {
        return Err(BuildError::Rejected("Main.kt: there is no `main` function".into()));
    }
    let jar = build.file("main.jar");
    // Kotlin needs no `javac`, so without one every run is fresh.
    let warm = match compile_java(build, Vec::new()) {
        Ok(()) => warm_launcher(build, &jar)?,
        Err(_) => None,
    };
    Ok(Executable { fresh: java.arg("-jar").arg(jar), warm })
}

/// Gives a LeetCode solution its imports and a `main`, if it has none.
fn add_kotlin_harness(build: &mut Build) {
    if build.code.has_name(&["main"]) {
        return;
    }
    let Some(function) = &build.leetcode_function else {
        build.built.lacks_main = true;
        return;
    };
    let scopes = build.code.scopes_of(&["fun", function]);
    let owner = scopes.first().and_then(|scope| scope.last());
    let call = owner.map_or(function.clone(), |class| format!("{class}().{function}"));
    let after_package = match build.code.tokens().first() {
        Some((keyword, "package")) => {
            build.text[keyword.end..].find('\n').map_or(0, |length| keyword.end + length + 1)
        }
        _ => 0,
    };
    build.text.insert_str(after_package, "import java.util.*; import kotlin.math.*; ");
    build.text += &include_str!("../support/leetcode.kt").replace("LEETCODE_CALL", &call);
}

/// Makes any Java source compile as `Main.java`, in any locale, with its line numbers unchanged.
fn rewrite_java(build: &mut Build) {
    // Only a public class must be in a file of its own name.
    let mut depth = 0;
    for (place, token) in build.code.tokens() {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            "public" if depth == 0 => build.text.replace_range(place, "      "),
            _ => {}
        }
    }
    // Classes and packages become file names, which Java can write only in the locale's encoding.
    let escape = |symbol: char| format!("_u{:04X}_", u32::from(symbol));
    let mut escaped = BTreeSet::new();
    let mut text = String::new();
    for (at, symbol) in build.text.char_indices() {
        if !build.code.text.as_bytes()[at].is_ascii() && symbol.is_alphanumeric() {
            text += &escape(symbol);
            escaped.insert(symbol);
        } else {
            text.push(symbol);
        }
    }
    build.built.renamed.extend(escaped.into_iter().map(|symbol| (escape(symbol), symbol.into())));

    if let Some(function) = &build.leetcode_function {
        let code = Code::new(&text, Syntax::C);
        let imports_at = package_of(&code).map_or(0, |(_, end)| end);
        if code.scopes_of(&[function, "("]).iter().any(Vec::is_empty) {
            let last_import = code.tokens().into_iter().rfind(|(_, token)| *token == "import");
            let end = last_import.and_then(|(place, _)| statement_end(&code, place.end));
            text.insert_str(end.unwrap_or(imports_at), "class Solution { ");
            text += "\n}";
        }
        text.insert_str(imports_at, LEETCODE_IMPORTS);
    }
    build.code = Code::new(&text, Syntax::C);
    build.text = text;
}

fn statement_end(code: &Code, start: usize) -> Option<usize> {
    code.text[start..].find(';').map(|length| start + length + 1)
}

/// The package's name, and the end of its statement.
fn package_of(code: &Code) -> Option<(String, usize)> {
    let (keyword, _) = code.tokens().into_iter().next().filter(|(_, first)| *first == "package")?;
    let end = statement_end(code, keyword.end)?;
    Some((code.text[keyword.end..end - 1].split_whitespace().collect(), end))
}

fn jdk_tool(build: &Build, names: &'static [&'static str; 1]) -> Outcome<Launch> {
    let Some(home) = tools::variable("JAVA_HOME") else {
        return Tool { variable: None, names }.find(&build.path);
    };
    let path = Path::new(&home).join("bin").join(names[0]);
    tools::locate(&path).map(Launch::new).ok_or_else(|| {
        let (source, path) = (build.path.display(), path.display());
        Fatal::bad(format!("cannot build {source}: {path} was not found; check JAVA_HOME"))
    })
}

/// Compiles `files` and the warm launcher into `classes`.
fn compile_java(build: &Build, mut files: Vec<PathBuf>) -> Result<(), BuildError> {
    files.push(build.write("Launcher.java", include_str!("../support/Launcher.java"))?);
    // Old compilers do not create the folder.
    build.write("classes/.keep", "")?;
    let compiler = jdk_tool(build, &["javac"])?
        .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData"])
        .args(["-J-Dfile.encoding=UTF-8", "-J-Dstderr.encoding=UTF-8", "-encoding", "UTF-8"])
        // The usual way to join strings generates classes at run time, for every run anew.
        .arg("-XDstringConcat=inline")
        .args(["-nowarn", "-proc:none", "-cp", "classes", "-d", "classes"]);
    build.compile(&compiler.args(files.iter().filter_map(|file| file.file_name()))).map(drop)
}

fn java_command(build: &Build) -> Outcome<Launch> {
    // Without a limit on the heap, garbage would count as the program's memory.
    let heap = format!("-Xmx{}m", build.memory.max(SMALLEST_HEAP) >> 20);
    let stack = format!("-Xss{}m", build.stack >> 20);
    Ok(jdk_tool(build, &["java"])?.args([heap, stack]).args([
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-Dfile.encoding=UTF-8",
        "-DONLINE_JUDGE=1",
        "-DBOJ=1",
    ]))
}

fn warm_launcher(build: &Build, program: &Path) -> Outcome<Option<Launch>> {
    let opens_a_device = build.code.strings.iter().any(|text| text.starts_with("/dev/"));
    if opens_a_device || build.code.has_name(NOT_FOR_CLASS_LOADERS) {
        return Ok(None);
    }
    let launcher = java_command(build)?.arg("-cp").arg(build.file("classes"));
    Ok(Some(launcher.arg("puzzled.Launcher").arg(program)))
}
