//! Java and Kotlin.

use super::build::{Build, STACK};
use super::files::SourceFile;
use super::languages::Kind;
use super::scan::Code;
use super::tools;
use crate::exit::Outcome;
use crate::program::launch::Launch;
use itertools::Itertools;
use regex::regex;
use std::path::Path;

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
/// What LeetCode imports for a solution in Java.
const LEETCODE_PACKAGES: &str = "java.io java.math java.util java.util.concurrent \
    java.util.concurrent.atomic java.util.function java.util.stream javafx.util";

pub fn java(build: &mut Build) -> Outcome<Launch> {
    let main = &mut build.files[0];
    if let Some(function) = &build.leetcode_function {
        add_imports(main, LEETCODE_PACKAGES);
        // A bare method needs a class, after the imports.
        let code = main.code();
        if code.scopes_of(&[function, "("]).iter().any(Vec::is_empty) {
            let last_import = regex!(r"\bimport\b[^;]*;").find_iter(&code.text).last();
            main.text.insert_str(last_import.map_or(0, |import| import.end()), "class Solution { ");
            main.text += "\n}";
        }
    }
    // An outermost class that is public must be in a file of its own name, and the copy is `Main`.
    let public_class = regex!(r"\bpublic\b[^;{(=]*\b(?:class|interface|enum|record)\s+([\w$]+)");
    let text = main.code().text;
    for class in public_class.captures_iter(&text).filter(|class| &class[1] != "Main") {
        let at = class.get_match().start();
        if text[..at].matches('{').count() == text[..at].matches('}').count() {
            main.text.replace_range(at..at + "public".len(), "      ");
        }
    }
    for file in &mut build.files {
        file.text = with_ascii_names(&file.text, &mut build.built.renamed);
    }
    write_sources(build)?;
    let code = build.files[0].code();
    let package = code.package().map_or(String::new(), |name| format!("{}.", &code.text[name]));
    let class_with = |tokens: &[&str]| {
        let is_usual = |scope: &[&str]| matches!(scope, ["Main" | "Solution"]);
        let scope =
            code.scopes_of(tokens).into_iter().min_by_key(|it| (!is_usual(it), it.len()))?;
        // A method outside any class belongs to one that is named after the file.
        Some(package.clone() + &if scope.is_empty() { "Main".into() } else { scope.join("$") })
    };
    let mut javac = javac(build)?;
    let entry = if let Some(function) = &build.leetcode_function
        && let Some(class) = class_with(&[function, "("])
    {
        javac = javac.arg(build.write("LeetCode.java", include_str!("../support/LeetCode.java"))?);
        javac = javac.arg(build.write("Pair.java", include_str!("../support/Pair.java"))?);
        Some(format!("puzzled.LeetCode {class} {function}"))
    } else {
        class_with(&["void", "main", "("])
    };
    build.compile_first(&javac, &[""])?;
    let entry = entry.ok_or_else(|| build.lack_of_main())?;
    let (java, classes) = (java_command(build)?, build.file("classes"));
    build.built.warm = Some(launcher(build, &java).arg(&classes).flags(&entry));
    Ok(java.arg("-cp").arg(classes).flags(&entry))
}

pub fn kotlin(build: &mut Build) -> Outcome<Launch> {
    let (main, code) = (&mut build.files[0], build.source.files[0].code());
    if let Some(function) = build.leetcode_function.as_ref().filter(|_| !code.has_name("main")) {
        let scopes = code.scopes_of(&["fun", function]);
        let owner = scopes.first().and_then(|scope| scope.last());
        let call = owner.map_or(function.clone(), |class| format!("{class}().{function}"));
        add_imports(main, "java.util kotlin.math");
        main.text += &include_str!("../support/leetcode.kt").replace("LEETCODE_CALL", &call);
    }
    write_sources(build)?;
    let (java, jar) = (java_command(build)?, build.file("main.jar"));
    let home = Path::new(&java.program).ancestors().nth(2).unwrap_or(Path::new(""));
    let compiler = build.compiler()?.env("JAVA_HOME", home);
    build.compile_first(&compiler, &[""])?;
    // Kotlin needs no `javac`, so without one every run is fresh.
    if build.settings.is_warm && javac(build).and_then(|javac| build.compile(javac)).is_ok() {
        build.built.warm = Some(launcher(build, &java).arg(&jar));
    }
    Ok(java.arg("-jar").arg(jar))
}

/// They go on a line that is there already, so that no line changes its number.
fn add_imports(file: &mut SourceFile, packages: &str) {
    let imports = packages.split(' ').map(|package| format!("import {package}.*")).join("; ");
    match file.code().package() {
        Some(name) => file.text.insert_str(name.end, &format!("; {imports}")),
        None => file.text.insert_str(0, &format!("{imports}; ")),
    }
}

/// Each file gets a plain folder of its own, since a public class needs its file's name.
fn write_sources(build: &mut Build) -> Outcome {
    for (number, file) in build.files.iter_mut().enumerate() {
        let name = with_ascii_names(&file.name(), &mut build.built.renamed);
        file.path = build.root.join(number.to_string()).join(name);
    }
    build.write_sources().map(drop)
}

/// The JVM cannot open a path that its locale cannot write, and classes and packages become paths.
fn with_ascii_names(text: &str, renamed: &mut Vec<(String, String)>) -> String {
    let code = Code::new(text, Kind::Java);
    let rewrite = |(at, symbol): (usize, char)| {
        if code.text.as_bytes()[at].is_ascii() || !symbol.is_alphanumeric() {
            return symbol.into();
        }
        let pair = (format!("_u{:04X}_", u32::from(symbol)), symbol.into());
        renamed.extend((!renamed.contains(&pair)).then(|| pair.clone()));
        pair.0
    };
    text.char_indices().map(rewrite).collect()
}

/// The command that compiles into `classes`, starting with the launcher if that is wanted.
fn javac(build: &mut Build) -> Outcome<Launch> {
    let launcher =
        build.write("puzzled/Launcher.java", include_str!("../support/Launcher.java"))?;
    // Old compilers do not create the folder.
    build.write("classes/.keep", "")?;
    let javac = build.tool(&tools::JAVAC)?.launch.clone().flags(JAVAC_FLAGS);
    Ok(javac.args(build.settings.is_warm.then_some(launcher)))
}

fn java_command(build: &mut Build) -> Outcome<Launch> {
    // Left to itself the JVM sizes its heap by the machine, and garbage would count as the
    // program's memory. A small start makes it collect before it grows.
    let heap = (build.settings.memory >> 20).max(32);
    let (start, stack) = (heap.min(1024) / 4, STACK >> 20);
    let sizes = format!("-Xmx{heap}m -Xms{start}m -Xmn{}m -Xss{stack}m", start / 2);
    Ok(build.tool(&tools::JAVA)?.launch.clone().flags(&sizes).flags(JAVA_FLAGS))
}

fn launcher(build: &Build, java: &Launch) -> Launch {
    java.clone().flags(LAUNCHER_FLAGS).arg("-cp").arg(build.file("classes")).arg("puzzled.Launcher")
}
