use crate::support::*;
use puzzled_puzzles::Judge;
use sha2::{Digest, Sha256};

#[test]
fn generated_sets_pass_check_in_every_form() {
    for judge in Judge::all() {
        let (sandbox, generate) =
            (Sandbox::new(), format!("puzzle generate {judge} -n 12 --seed 5"));
        let ran = sandbox
            .shell(&format!("{generate} --json | puzzle check {judge} --strict --json"))
            .code(0);
        assert_eq!(ran.verdicts(), ["optimal"; 12]);
        sandbox
            .shell(&format!("{generate} | puzzle check {judge} --strict"))
            .code(0)
            .says("12 valid");
        sandbox
            .shell(&format!("{generate} -d set && puzzle check {judge} set --strict"))
            .code(0)
            .says("12 optimal");
        sandbox.shell(&format!("puzzle show {judge} set --svg all.svg")).code(0);
    }
}

/// The start of the SHA-256 of each judge's set. A change to one needs a new `Generator::VERSION`.
const PINNED: [(&str, &str); 11] = [
    ("16174", "ef490978279f1cd0"),
    ("16173", "cdba9fdeb9a2ce92"),
    ("jumpgame", "04a86da1d3d02ebe"),
    ("1600", "117bdd1812a6b2c9"),
    ("16928", "570d19800f25fb9a"),
    ("hackerrank-snakes", "27a3adc65c9bdb38"),
    ("leetcode-909", "d011e363942f8400"),
    ("13460", "d351b9ab653b4d0b"),
    ("13459", "bd88530d0aa12ee7"),
    ("15644", "d1cfcf0bea5235fc"),
    ("15653", "c78ea656a563eecf"),
];

#[test]
fn the_bytes_for_a_seed_are_pinned() {
    let sandbox = Sandbox::new();
    for prefix in ["puzzle -j 1", "PUZZLE_KERNELS=portable puzzle -j 3"] {
        for (judge, pinned) in PINNED {
            let command = format!("{prefix} generate {judge} -n 30 --seed 2024 --json");
            let digest = format!("{:x}", Sha256::digest(sandbox.shell(&command).code(0).out));
            assert_eq!(&digest[..16], pinned, "{command}");
        }
    }
}

#[test]
fn equal_boards_share_an_id_and_running_out_is_said() {
    let ids = |seed: u32| {
        let ran = Sandbox::new()
            .run(&format!("generate marbles --size 3x5 -n 7 --json --seed {seed}"))
            .code(2)
            .says("only 6 of the 7");
        ran.json()
            .iter()
            .map(|board| (board["input"].to_string(), board["id"].to_string()))
            .collect::<std::collections::BTreeMap<_, _>>()
    };
    assert_eq!(ids(1), ids(2));
}

#[test]
fn saved_files_name_their_judge_and_a_suite_can_go_in_folders() {
    let sandbox = Sandbox::new();
    let command = "generate hackerrank-snakes --suite --seed 1 -d set --by-group --json";
    let mut most_cases = 0;
    for row in sandbox.run(command).code(0).json() {
        let start = format!("hackerrank-snakes-{:04}-", row["index"].as_u64().unwrap());
        let files = std::fs::read_dir(sandbox.path("set").join(row["group"].as_str().unwrap()));
        let mut paths = files.unwrap().map(|file| file.unwrap().path());
        let path =
            paths.find(|path| path.file_name().unwrap().to_str().unwrap().starts_with(&start));
        let answers = std::fs::read_to_string(path.unwrap().with_extension("out")).unwrap();
        assert_eq!(answers.lines().last(), row["answer"].as_str());
        most_cases = most_cases.max(answers.lines().count());
    }
    assert_eq!(most_cases, 10);
    sandbox.run("check hackerrank-snakes set --strict").code(0).says("39 optimal");
}

#[test]
fn a_drawn_seed_is_shown_and_gives_the_same_set_again() {
    let first = Sandbox::new().run("generate snakes -n 3").code(0);
    let seed = first.err.split_whitespace().last().unwrap();
    assert_eq!(Sandbox::new().run(&format!("generate snakes -n 3 --seed {seed}")).out, first.out);
}

#[cfg(unix)]
#[test]
fn sigterm_leaves_only_whole_pairs() {
    let sandbox = Sandbox::new();
    let mut running = Running(sandbox.start("generate jelly -n 100000000 --seed 1 -j 1 -d set"));
    let names = || -> Vec<String> {
        let files = std::fs::read_dir(sandbox.path("set")).into_iter().flatten();
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
    };
    wait_until("some pairs are saved", || names().len() >= 20);
    signal(&running.0, rustix::process::Signal::TERM);
    assert!(!running.0.wait().unwrap().success());
    let names = names();
    let count = |ending: &str| names.iter().filter(|name| name.ends_with(ending)).count();
    assert_eq!([2 * count(".in"), 2 * count(".out")], [names.len(); 2], "{names:?}");
}
