//! What `--help` says of each name that `PUZZLE` may be.

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command};
use puzzled_puzzles::Judge;
use std::ffi::OsStr;

/// A parser that lists values for the help and for completion, but is not limited to them.
#[derive(Clone)]
pub struct Listed<P>(pub P, pub fn() -> Vec<PossibleValue>);

impl<P: TypedValueParser> TypedValueParser for Listed<P> {
    type Value = P::Value;

    fn parse_ref(
        &self,
        of: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> clap::error::Result<P::Value> {
        self.0.parse_ref(of, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.1().into_iter()))
    }
}

/// Every name of a puzzle or a judge, with its meaning.
pub fn possible_values() -> Vec<PossibleValue> {
    let puzzles = default_judges()
        .map(|judge| PossibleValue::new(judge.puzzle()).help(format!("the same as {judge}")));
    let judges = Judge::all().map(|judge| PossibleValue::new(judge.name()).help(judge.summary()));
    puzzles.chain(judges).collect()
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
    Judge::all().filter(|&judge| judge.is_default())
}
