//! JavaScript, on Node.

use super::build::Build;
use crate::exit::Outcome;
use crate::program::launch::Launch;
use regex::regex;

/// Node ignores the system's limit on the stack. This is the judge's, in KiB.
const STACK: usize = 64 << 10;

pub fn check(build: &mut Build) -> Outcome<Launch> {
    let (main, code) = (&mut build.files[0], build.source.files[0].code());
    let function = build.leetcode_function.clone().filter(|_| !code.reads_input());
    // The harness runs a solution as a script, where `export` is an error.
    let exports = regex!(r"\bexport\b( +default\b)?").find_iter(&code.text);
    for export in exports.filter(|_| function.is_some()) {
        main.text.replace_range(export.range(), &" ".repeat(export.len()));
    }
    // The extension decides between CommonJS and a module, whatever `package.json` lies above.
    let has_import = regex!(r"(?m)^\s*(import[ {]|export )").is_match(&code.text);
    let is_marked = build.source.name.to_ascii_lowercase().ends_with(".mjs");
    let is_module = (has_import || is_marked) && function.is_none();
    let (extension, kind) = if is_module { ("mjs", "module") } else { ("cjs", "commonjs") };
    main.path.set_extension(extension);
    build.write("package.json", &format!(r#"{{"type": "{kind}"}}"#))?;
    let mut script = vec![build.write_sources()?];
    // Node gives up if it may not read OpenSSL's settings, but not if there are none.
    let node = build.compiler()?.env("OPENSSL_CONF", build.file("none"));
    build.compile(node.clone().arg("--check").args(&script))?;

    let preload = build.write("preload.cjs", include_str!("../support/preload.cjs"))?;
    let sizes =
        format!("--max-old-space-size={} --stack-size={STACK}", build.settings.memory >> 20);
    let node = node.flags(&sizes).arg("--require").arg(preload);
    if let Some(function) = function {
        script.insert(0, build.write("leetcode.cjs", include_str!("../support/leetcode.cjs"))?);
        script.push(function.into());
    } else {
        build.built.lacks_main =
            !code.reads_input() && !code.has_name("console stdout writeSync writeFileSync");
    }
    // A context does not isolate the modules that a program loads.
    if !is_module && build.files.len() == 1 {
        let server = build.write("server.cjs", include_str!("../support/context_server.cjs"))?;
        build.built.warm = Some(node.clone().arg(server).args(&script));
    }
    Ok(node.args(script))
}
