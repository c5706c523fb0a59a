//! Java and Kotlin.

use super::build::{Build, BuildError, Executable, STACK};
use super::scan::{Code, Syntax, names_in};
use super::tools;
use crate::exit::Outcome;
use crate::program::launch::Launch;
use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// A compiler runs too briefly to gain from an optimising JIT. The usual way to join strings
/// generates classes at run time, for every run anew.
const JAVAC_FLAGS: &str = "-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData \
    -J-Dfile.encoding=UTF-8 -J-Dstderr.encoding=UTF-8 -encoding UTF-8 -XDstringConcat=inline \
    -Xlint:none,divzero,empty,fallthrough,overrides -Xmaxerrs 9999 -proc:none -cp classes -d classes";
const JAVA_FLAGS: &str =
    "-XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8 -DONLINE_JUDGE=1 -DBOJ=1";
/// Each run's classes are new, so optimising them would cost more than it saves. The last flag lets
/// the launcher reset `java.lang.IO`; Java 8 has neither.
const LAUNCHER_FLAGS: &str = "-XX:TieredStopAtLevel=1 -XX:+IgnoreUnrecognizedVMOptions \
    --add-opens=java.base/java.lang=ALL-UNNAMED";

/// What LeetCode imports for a solution.
const LEETCODE_IMPORTS: &str = "import java.io.*; import java.math.*; import java.util.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.function.*; import java.util.stream.*; import javafx.util.*; ";
/// A class loader does not isolate a program that reaches the state of the whole JVM.
const NOT_FOR_CLASS_LOADERS: &str = "FileDescriptor ForkJoinPool ProcessBuilder addShutdownHook \
    exec getProperties halt parallel parallelStream setDefault setDefaultUncaughtExceptionHandler \
    setProperties setProperty";

pub fn java(build: &mut Build) -> Result<Executable, BuildError> {
    add_leetcode_context(build);
    hide_public_classes(build);
    // Another package may use the class of any other file, so that stays public and keeps its name.
    for (part, own) in build.parts.iter_mut().zip(&build.built.files[1..]) {
        let name = Path::new(own).file_name().unwrap_or_default().to_string_lossy();
        part.file.path = part.file.path.with_extension("").join(with_ascii_names(&name));
        let folder = part.file.path.iter().nth_back(1).unwrap_or_default().display();
        build.built.renamed.push((format!("{folder}{MAIN_SEPARATOR}"), String::new()));
    }
    let source = build.write_sources(with_ascii_names)?;
    let texts = build.parts.iter().map(|part| &part.file.text).chain([&build.text]);
    let letters: BTreeSet<_> = texts.flat_map(|text| text.chars()).filter(needs_escape).collect();
    build.built.renamed.extend(letters.into_iter().map(|letter| (escape(letter), letter.into())));
    build.code = Code::new(&with_ascii_names(&build.text), Syntax::C);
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

    let mut files = vec![source];
    let mut entry = Vec::from_iter(main_class);
    if let Some(arguments) = leetcode {
        files.push(build.write("LeetCode.java", include_str!("../support/LeetCode.java"))?);
        files.push(build.write("Pair.java", include_str!("../support/Pair.java"))?);
        entry = ["puzzled.LeetCode".into()].into_iter().chain(arguments).collect();
    }
    build.built.lacks_main = entry.is_empty();
    let javac = javac(build, files)?;
    build.compile_first(&[""], |flags, parts| javac.clone().args(flags).args(parts))?;
    if entry.is_empty() {
        let message = build.built.restore_names("Main.java: no class has a `main` method");
        return Err(BuildError::Rejected(message));
    }
    let (java, classes) = (java_command(build)?, build.file("classes"));
    let warm = warm_launcher(build, &java, &classes).map(|launcher| launcher.args(&entry));
    Ok(build.executable(java.arg("-cp").arg(classes).args(entry), warm))
}

pub fn kotlin(build: &mut Build) -> Result<Executable, BuildError> {
    let java = java_command(build)?;
    let home = Path::new(&java.program).ancestors().nth(2).unwrap_or(Path::new(""));
    let compiler = build.compiler()?.env("JAVA_HOME", home);
    add_kotlin_harness(build);
    build.write_sources(str::to_owned)?;
    build.compile_first(&[""], |flags, parts| {
        compiler.clone().args(flags).arg("Main.kt").args(parts)
    })?;
    if build.built.lacks_main {
        let message = build.built.restore_names("Main.kt: there is no `main` function");
        return Err(BuildError::Rejected(message));
    }
    let jar = build.file("main.jar");
    // Kotlin needs no `javac`, so without one every run is fresh.
    let has_launcher = build.settings.is_warm
        && javac(build, Vec::new()).is_ok_and(|javac| build.compile(javac).is_ok());
    let warm = warm_launcher(build, &java, &jar).filter(|_| has_launcher);
    Ok(build.executable(java.arg("-jar").arg(jar), warm))
}

/// Gives a LeetCode solution its imports and a `main`, if it has none.
fn add_kotlin_harness(build: &mut Build) {
    let function = build.leetcode_function.as_ref();
    let Some(function) = function.filter(|_| !build.code.has_name(&["main"])) else { return };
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

/// Classes and packages become file names, which Java can write only in the locale's encoding.
fn needs_escape(symbol: &char) -> bool {
    !symbol.is_ascii() && symbol.is_alphanumeric()
}

fn escape(letter: char) -> String {
    format!("_u{:04X}_", u32::from(letter))
}

/// Only a public class must be in a file of its own name.
fn hide_public_classes(build: &mut Build) {
    let mut depth = 0;
    for (place, token) in Code::new(&build.text, Syntax::C).tokens() {
        match token {
            "{" => depth += 1,
            "}" => depth -= 1,
            "public" if depth == 0 => build.text.replace_range(place, "      "),
            _ => {}
        }
    }
}

fn with_ascii_names(text: &str) -> String {
    let code = Code::new(text, Syntax::C);
    let is_code = |at: usize| !code.text.as_bytes()[at].is_ascii();
    let rewrite = |(at, symbol)| match needs_escape(&symbol) && is_code(at) {
        true => escape(symbol),
        false => symbol.into(),
    };
    text.char_indices().map(rewrite).collect()
}

/// Gives a LeetCode solution its imports, and a class if it is a bare method.
fn add_leetcode_context(build: &mut Build) {
    let Some(function) = &build.leetcode_function else { return };
    let code = &build.code;
    let imports_at = package_of(code).map_or(0, |(_, end)| end);
    if code.scopes_of(&[function, "("]).iter().any(Vec::is_empty) {
        let last_import = code.tokens().into_iter().rfind(|(_, token)| *token == "import");
        let end = last_import.and_then(|(place, _)| statement_end(code, place.end));
        build.text.insert_str(end.unwrap_or(imports_at), "class Solution { ");
        build.text += "\n}";
    }
    build.text.insert_str(imports_at, LEETCODE_IMPORTS);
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

/// The command that compiles `files`, and the launcher if it is wanted, into `classes`.
fn javac(build: &mut Build, mut files: Vec<PathBuf>) -> Outcome<Launch> {
    if build.settings.is_warm {
        files.push(build.write("puzzled/Launcher.java", include_str!("../support/Launcher.java"))?);
    }
    // Old compilers do not create the folder.
    build.write("classes/.keep", "")?;
    Ok(build.tool(&tools::JAVAC)?.launch.clone().args(JAVAC_FLAGS.split(' ')).args(files))
}

fn java_command(build: &mut Build) -> Outcome<Launch> {
    // Left to itself the JVM sizes its heap by the machine, and garbage would count as the
    // program's memory. A small start makes it collect before it grows.
    let heap = (build.settings.memory >> 20).max(32);
    let sizes =
        [("mx", heap), ("ms", heap.min(1024) / 4), ("mn", heap.min(1024) / 8), ("ss", STACK >> 20)];
    let sizes = sizes.map(|(flag, mebibytes)| format!("-X{flag}{mebibytes}m"));
    Ok(build.tool(&tools::JAVA)?.launch.clone().args(sizes).args(JAVA_FLAGS.split(' ')))
}

fn warm_launcher(build: &Build, java: &Launch, program: &Path) -> Option<Launch> {
    let texts = build.parts.iter().map(|part| &part.file.text).chain([&build.code.text]);
    let is_shared = |name: &str| NOT_FOR_CLASS_LOADERS.split(' ').any(|shared| shared == name);
    let opens_a_device = build.code.strings.iter().any(|text| text.starts_with("/dev/"));
    let is_isolated = !opens_a_device && !texts.flat_map(|text| names_in(text)).any(is_shared);
    let launcher =
        java.clone().args(LAUNCHER_FLAGS.split(' ')).arg("-cp").arg(build.file("classes"));
    is_isolated.then(|| launcher.arg("puzzled.Launcher").arg(program))
}
