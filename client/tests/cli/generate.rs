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
    ("16174", "9ddb7e4a47f60598"),
    ("16173", "8c2049711502fb01"),
    ("jumpgame", "16ad25a688574c7c"),
    ("1600", "f388fb2fdb4c69d1"),
    ("16928", "33903651388d13b3"),
    ("hackerrank-snakes", "d43a658078efb5ba"),
    ("leetcode-909", "94e3fd710478d61a"),
    ("13460", "35a73001f8f359c6"),
    ("13459", "fea5cd1ae94ef74c"),
    ("15644", "20205ace6c4cbc84"),
    ("15653", "68a3b9fb47cb9f83"),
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
