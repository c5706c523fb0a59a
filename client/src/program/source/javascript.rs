//! JavaScript, on Node.

use super::build::{Build, BuildError, Executable};
use super::scan::names_in;

/// Node ignores the system's limit on the stack. This is the judge's, in KiB.
const STACK: usize = 64 << 10;
/// A context does not isolate a program that starts processes or threads, or loads modules late.
const NOT_FOR_CONTEXTS: &[&str] = &["child_process", "worker_threads", "cluster", "import"];

pub fn check(build: &mut Build) -> Result<Executable, BuildError> {
    let function = build.leetcode_function.clone().filter(|_| !build.code.reads_input());
    if function.is_some() {
        drop_exports(build);
    }
    // The extension decides between CommonJS and a module, whatever `package.json` lies above.
    let has_import = build.code.text.lines().any(|line| {
        ["import ", "import{", "export "].iter().any(|start| line.trim_start().starts_with(start))
    });
    let is_marked = build.path.extension().is_some_and(|own| own.eq_ignore_ascii_case("mjs"));
    let is_module = (has_import || is_marked) && function.is_none();
    build.file_name = if is_module { "Main.mjs" } else { "Main.cjs" }.into();
    build.built.renamed.insert(0, (build.file_name.clone(), "Main.js".into()));
    let kind = if is_module { "module" } else { "commonjs" };
    build.write("package.json", &format!(r#"{{"type": "{kind}"}}"#))?;
    let source = build.write_sources(str::to_owned)?;
    // Node gives up if it may not read OpenSSL's settings, but not if there are none.
    let node = build.compiler()?.env("OPENSSL_CONF", build.file("none"));
    build.compile(node.clone().arg("--check").arg(&source))?;

    let preload = build.write("preload.cjs", include_str!("../support/preload.cjs"))?;
    let heap = format!("--max-old-space-size={}", build.settings.memory >> 20);
    let node = node.args([heap, format!("--stack-size={STACK}")]).arg("--require").arg(preload);
    let mut script = vec![source];
    if let Some(function) = function {
        script.insert(0, build.write("leetcode.cjs", include_str!("../support/leetcode.cjs"))?);
        script.push(function.into());
    } else {
        build.built.lacks_main = !build.code.reads_input()
            && !build.code.has_name(&["console", "stdout", "writeSync", "writeFileSync"]);
    }
    let server =
        build.write("context_server.cjs", include_str!("../support/context_server.cjs"))?;
    let is_isolated = !is_module
        && build.parts.is_empty()
        && !names_in(&build.text).any(|name| NOT_FOR_CONTEXTS.contains(&name));
    let warm = is_isolated.then(|| node.clone().arg(server).args(&script));
    Ok(build.executable(node.args(script), warm))
}

/// The harness runs a solution as a script, where `export` is an error.
fn drop_exports(build: &mut Build) {
    let mut previous = "";
    for (place, token) in build.code.tokens() {
        if token == "export" || (previous, token) == ("export", "default") {
            build.text.replace_range(place, &" ".repeat(token.len()));
        }
        previous = token;
    }
}
