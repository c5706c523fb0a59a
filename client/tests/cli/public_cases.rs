//! Other people's test files, which live beside the repository in `../shared/cases`.

use crate::support::*;
use std::fs;
use std::path::PathBuf;

fn cases() -> Option<PathBuf> {
    let folder = root().join("../shared/cases");
    folder.is_dir().then_some(folder).or_else(|| {
        skip("../shared/cases");
        None
    })
}

#[test]
fn every_case_gets_its_published_answer_embedded_and_remote() {
    let Some(cases) = cases() else { return };
    let (sandbox, daemon) = (Sandbox::new(), Daemon::start(&[]));
    let (mut judges, mut compared) = (0, 0);
    for judge in puzzled_puzzles::Judge::all() {
        let Ok(files) = fs::read_dir(cases.join(judge.name())) else { continue };
        judges += 1;
        let files = files.map(|file| file.unwrap().path());
        for input in
            files.filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        {
            let command = format!("solve {judge} '{}'", input.display());
            let embedded = sandbox.run(&command).code(0);
            assert_eq!(sandbox.run(&format!("{command} --server {}", daemon.address)), embedded);
            let Ok(published) = fs::read_to_string(input.with_extension("out")) else { continue };
            let answers = |text: &str| {
                text.split_whitespace()
                    .take(if judge.prints_route() { 1 } else { usize::MAX })
                    .map(String::from)
                    .collect::<Vec<_>>()
            };
            assert_eq!(answers(&embedded.out), answers(&published), "{}", input.display());
            // These replay the published route, and ours.
            sandbox.run(&format!("check {judge} '{}'", input.display())).code(0);
            sandbox
                .run(&format!("test {judge} '{}' -- puzzle solve {judge}", input.display()))
                .code(0);
            compared += 1;
        }
    }
    assert!(judges >= 11 && compared >= 50, "only {compared} answers of {judges} judges");
}

#[test]
fn the_messy_file_is_answered_and_the_faulty_ones_are_refused() {
    let Some(cases) = cases() else { return };
    let solve = |puzzle: &str, file: &str| {
        Sandbox::new().run(&format!("solve {puzzle} '{}'", cases.join(file).display()))
    };
    let messy = solve("marbles", "messy/marbles-notes-cp949.txt").code(0).says("반례");
    assert_eq!(
        (&*messy.out, messy.err.matches("note:").count()),
        ("4\n-1\n5\n1\n7\n-1\n1\n5\n", 1)
    );
    assert_eq!(
        solve("jelly", "faulty/jelly-goal-in-wrong-corner.txt")
            .code(2)
            .says(":2: error")
            .says("bottom-right")
            .out,
        "error\n"
    );
    assert_eq!(
        solve("marbles", "faulty/marbles-rows-missing.txt").code(2).says("rows are missing").out,
        "error\n"
    );
}
