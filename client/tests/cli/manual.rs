//! The manual's examples do what they show.

use crate::support::*;
use std::fs;

/// Runs each `$ ` line of the page's `console` blocks, and compares the output under it. A line
/// that ends in `...` matches by its start. The examples of `stress` are slow, so they run either
/// alone or not at all.
fn run_examples(page: &str, address: &str, of_stress: bool) {
    if !cfg!(unix) {
        return skip("a Unix shell");
    }
    if !has_shell() {
        return;
    }
    let sandbox = Sandbox::new();
    #[cfg(unix)]
    std::os::unix::fs::symlink(root().join("examples"), sandbox.path("examples")).unwrap();
    let text = fs::read_to_string(root().join(page)).unwrap().replace("127.0.0.1:50051", address);
    let blocks = text.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    let mut examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    examples.retain(|example| example.starts_with("puzzle stress ") == of_stress);
    assert!(!examples.is_empty(), "{page} has no examples");
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        // On a busy machine the default time would cut the shrinking short.
        let command = command
            .replace("cargo run -q --release --bin puzzle --", "puzzle")
            .replace("puzzle stress ", "puzzle stress --shrink-time 600 --diagnose-time 600 ");
        let output = sandbox.shell(&format!("({command}) 2>&1")).out;
        let matches = |(found, shown): (&str, &str)| {
            shown.strip_suffix("...").map_or(found == shown, |start| found.starts_with(start))
        };
        assert!(
            output.lines().count() == shown.lines().count()
                && output.lines().zip(shown.lines()).all(matches),
            "{page}: {command}\n{output}"
        );
    }
}

#[test]
fn the_readme_and_the_command_pages_are_true() {
    let daemon = Daemon::start(&[]);
    run_examples("README.md", &daemon.address, false);
    for page in ["docs/commands.md", "docs/test-sets.md", "docs/generate.md", "docs/puzzles.md"] {
        run_examples(page, &daemon.address, false);
    }
}

#[test]
#[ignore = "slow: shrinks and diagnoses with no time limit"]
fn the_examples_of_stress_are_true() {
    if has("python3", &["--version"]) {
        run_examples("README.md", "", true);
        run_examples("docs/stress.md", "", true);
    }
}

#[test]
fn the_grpcurl_lines_work_as_printed() {
    if has("grpcurl", &["-version"]) {
        run_examples("docs/callers.md", &Daemon::start(&[]).address, false);
    }
}

#[test]
fn the_rust_example_runs() {
    let (example, daemon) = (binaries().join("examples/client"), Daemon::start(&[]));
    if !example.exists() {
        return skip("the built example (a plain `cargo test` builds it)");
    }
    let child =
        Sandbox::new().command(example).current_dir(root()).arg(&daemon.address).spawn().unwrap();
    assert_eq!(Ran::of(child).code(0).out, "0: 1 (RRD)\n1: Hing (no route)\n");
}

#[test]
fn the_readmes_picture_is_what_show_draws() {
    let sandbox = Sandbox::new();
    sandbox
        .run(&format!(
            "show marbles '{}' --svg new.svg",
            root().join("examples/boards/marbles.in").display()
        ))
        .code(0);
    assert!(
        sandbox.read("new.svg") == fs::read_to_string(root().join("docs/marbles.svg")).unwrap()
    );
}

#[test]
fn bash_completes_commands_flags_and_puzzles() {
    if !cfg!(unix) || !has("bash", &["--version"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("completions", sandbox.run("completions bash").code(0).out);
    for (before, typed, completed) in [
        ("puzzle", "stre", "stress"),
        ("check", "--as", "--as-judge"),
        ("solve", "hack", "hackerrank-snakes"),
    ] {
        let line = if before == "puzzle" { typed.into() } else { format!("{before} {typed}") };
        let script = format!(
            "source completions; COMP_WORDS=(puzzle {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _puzzle puzzle {typed} {before}; echo \"${{COMPREPLY[@]}}\""
        );
        let bash = sandbox.command("bash").args(["-c", &script]).spawn().unwrap();
        assert_eq!(Ran::of(bash).code(0).out.trim(), completed);
    }
}

#[test]
fn each_command_has_an_example() {
    let sandbox = Sandbox::new();
    for command in ["solve", "show", "check", "test", "grade", "stress", "generate", "completions"]
    {
        let help = sandbox.run(&format!("{command} --help")).code(0).out;
        assert!(help.contains(&format!("Example:\n  puzzle {command} ")), "{help}");
    }
    assert_eq!(
        sandbox.run("--version").out
            + &Ran::of(sandbox.command("puzzled").arg("--version").spawn().unwrap()).out,
        format!("puzzle {0}\npuzzled {0}\n", env!("CARGO_PKG_VERSION"))
    );
}
