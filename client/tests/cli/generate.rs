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
    ("16174", "81b17f85fb6d71e3"),
    ("16173", "9d5c775ba686b3b9"),
    ("jumpgame", "1ec64532438ab2c7"),
    ("1600", "ec78a140db424cc8"),
    ("16928", "7003fe6de7375aba"),
    ("hackerrank-snakes", "2b55dc093db986fb"),
    ("leetcode-909", "e556e7b5a1483b53"),
    ("13460", "3071df209ec85b58"),
    ("13459", "95b822dd6041340a"),
    ("15644", "439aeff4ac5893de"),
    ("15653", "bd45893fd7ef3c02"),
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
