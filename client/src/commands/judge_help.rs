//! What `--help` says of each name that `PUZZLE` may be.

use clap::builder::PossibleValue;
use puzzled_puzzles::Judge;

/// What sets a judge apart from the others of its puzzle.
const TRAITS: [(&str, &str); 11] = [
    ("16173", "sides up to 3"),
    ("16174", "sides up to 64"),
    ("jumpgame", "Algospot's: many cases, YES or NO"),
    ("1600", "steps, and at most K knight's jumps"),
    ("16928", "one list of ladders and snakes"),
    ("hackerrank-snakes", "HackerRank's: many cases"),
    ("leetcode-909", "LeetCode's: a matrix"),
    ("13459", "1 if 10 tilts are enough, else 0"),
    ("13460", "the fewest tilts, up to 10"),
    ("15644", "the fewest tilts, up to 10, and the route"),
    ("15653", "the fewest tilts, with no cap"),
];

/// Every name of a puzzle or a judge, with its meaning.
pub fn possible_values() -> impl Iterator<Item = PossibleValue> {
    let puzzles = default_judges()
        .map(|judge| PossibleValue::new(judge.puzzle()).help(format!("the same as {judge}")));
    let judges = Judge::all().map(|judge| {
        let help = match TRAITS.iter().find(|(name, _)| *name == judge.name()) {
            Some((_, traits)) => format!("{}, {traits}", judge.puzzle()),
            None => judge.puzzle().into(),
        };
        PossibleValue::new(judge.name()).help(help)
    });
    puzzles.chain(judges)
}

/// A line for each puzzle, with its judges.
pub fn table() -> String {
    let mut table = String::from("Puzzles, and their judges (the first is the default):\n");
    for default in default_judges() {
        let own = Judge::all().filter(|judge| judge.puzzle() == default.puzzle());
        let names: Vec<_> = own.map(Judge::name).collect();
        table += &format!("  {:9}{}\n", default.puzzle(), names.join(", "));
    }
    table
}

fn default_judges() -> impl Iterator<Item = Judge> {
    Judge::all().filter(|&judge| judge.puzzle().parse() == Ok(judge))
}
