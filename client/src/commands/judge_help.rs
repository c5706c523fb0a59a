//! What `--help` says of each name that `PUZZLE` may be.

use clap::builder::PossibleValue;
use puzzled_puzzles::Judge;

/// Every name of a puzzle or a judge, with its meaning.
pub fn possible_values() -> impl Iterator<Item = PossibleValue> {
    let puzzles = default_judges()
        .map(|judge| PossibleValue::new(judge.puzzle()).help(format!("the same as {judge}")));
    let judges = Judge::all().map(|judge| PossibleValue::new(judge.name()).help(judge.summary()));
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
