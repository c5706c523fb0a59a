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

/// A change here needs a new `Generator::VERSION`.
#[test]
fn the_bytes_for_a_seed_are_pinned() {
    let sandbox = Sandbox::new();
    for prefix in ["puzzle -j 1", "PUZZLE_KERNELS=portable puzzle -j 3"] {
        let set = |judge: Judge| {
            sandbox
                .shell(&format!("{prefix} generate {judge} -n 30 --seed 2024 --json"))
                .code(0)
                .out
        };
        assert_eq!(
            format!("{:x}", Sha256::digest(Judge::all().map(set).collect::<String>())),
            "28b127ef26f7af355d5429208e7ce83f7e7a5fe8fbf1a66dc1151c6592cc8d56"
        );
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
