//! The answer in an output that has more than the answer.

use crate::exit::Outcome;
use crate::program::{Judged, Trial, Verdict};
use puzzled_puzzles::Judge;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    First,
    Last,
}

impl Place {
    /// The words of one board's answer, if it is in this place, and the other words.
    pub fn split(self, judge: Judge, output: &str) -> (Vec<&str>, Vec<&str>) {
        // A prompt or a label may touch the answer, as in `moves=4`.
        let is_separator = |symbol: char| symbol.is_whitespace() || ":=>".contains(symbol);
        let mut words: Vec<_> =
            output.split(is_separator).filter(|word| !word.is_empty()).collect();
        let outermost = if self == Self::First { words.first() } else { words.last() };
        let has_route =
            judge.prints_route() && outermost.is_some_and(|word| *word != judge.answer(None));
        let length = words.len().min(1 + usize::from(has_route));
        let start = if self == Self::First { 0 } else { words.len() - length };
        (words.drain(start..start + length).collect(), words)
    }

    /// Judges a wrong output for one board again, by its answer alone.
    pub fn judge_answer(self, judge: Judge, trial: &Trial, judged: &mut Judged) -> Outcome {
        if trial.boards.len() == 1 && judged.verdict == Verdict::WrongAnswer {
            judged.stdout = self.split(judge, &judged.stdout).0.join("\n");
            trial.judge_output(judge, judged)?;
            judged.reason += ", if its other text is ignored";
        }
        Ok(())
    }
}
