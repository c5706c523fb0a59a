//! JavaScript, on Node.

use super::build::{Build, BuildError, Executable};
use super::tools::Tool;

pub const FULL_HEAP: &str = "JavaScript heap out of memory";

const NODE: Tool = Tool { variable: None, names: &["node", "nodejs"] };
/// Node ignores the system's limit on the stack. This is the judge's, in bytes.
const STACK: usize = 64 << 20;

pub fn check(build: &mut Build) -> Result<Executable, BuildError> {
    let node = NODE.find(&build.path)?;
    let function = build.leetcode_function.clone().filter(|_| !build.code.reads_input());
    if function.is_some() {
        drop_exports(build);
    }
    // The extension decides between CommonJS and a module, whatever `package.json` lies above.
    let has_import = build.code.text.lines().any(|line| {
        ["import ", "import{", "export "].iter().any(|start| line.trim_start().starts_with(start))
    });
    let file_name = if has_import && function.is_none() { "Main.mjs" } else { "Main.cjs" };
    build.built.renamed[0].0 = file_name.into();
    let source = build.write(file_name, &build.text)?;
    build.compile(&node.clone().args(["--check", file_name]))?;

    let preload = build.write("preload.cjs", include_str!("../support/preload.cjs"))?;
    let stack = format!("--stack-size={}", STACK.min(build.stack / 2) >> 10);
    let node = node.arg(stack).arg("--require").arg(preload);
    Ok(match function {
        Some(function) => {
            let harness = build.write("leetcode.cjs", include_str!("../support/leetcode.cjs"))?;
            node.arg(harness).arg(source).arg(function).into()
        }
        None => {
            build.built.lacks_main = !build.code.reads_input()
                && !build.code.has_name(&["console", "stdout", "writeSync", "writeFileSync"]);
            node.arg(source).into()
        }
    })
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
