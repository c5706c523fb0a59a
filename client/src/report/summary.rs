//! `--summary`: the results of a run, counted for each judge, and its files.

use crate::pipeline::{Cases, Ledger};
use crate::wording::counted;
use puzzled_puzzles::{Answers, Judge};
use std::time::Duration;

/// How many cases are solved, unsolvable, invalid and stopped. A record may have no judge.
pub(super) type Row = (Option<Judge>, [usize; 4]);

pub(super) fn row_of(cases: &Cases) -> Row {
    let Answers { steps, failures, .. } = &cases.results;
    let unsolvable = steps.iter().filter(|&&steps| steps == Answers::UNSOLVABLE).count();
    let invalid = failures.iter().filter(|failure| failure.code.is_bad_input()).count();
    let solved = steps.len() - unsolvable - failures.len();
    (cases.judge, [solved, unsolvable, invalid, failures.len() - invalid])
}

#[derive(Default)]
pub(super) struct Summary {
    rows: Vec<Row>,
    pub(super) instances: usize,
}

impl Summary {
    pub(super) fn add(&mut self, (judge, counts): Row) {
        self.instances += counts.iter().sum::<usize>();
        match self.rows.iter_mut().find(|(own, _)| *own == judge) {
            Some((_, totals)) => *totals = std::array::from_fn(|at| totals[at] + counts[at]),
            None => self.rows.push((judge, counts)),
        }
    }

    pub(super) fn text(&self, files: &Ledger, time: Duration) -> String {
        let mut text = String::new();
        let row_for = |judge| self.rows.iter().find(|(own, _)| *own == judge);
        for (judge, counts) in Judge::all().map(Some).chain([None]).filter_map(row_for) {
            let [solved, unsolvable, invalid, stopped] = counts;
            text += &judge.map_or("no judge".into(), |it| format!("{} ({it})", it.puzzle()));
            text += &format!(
                ": {solved} solved, {unsolvable} unsolvable, {invalid} invalid, {stopped} stopped\n"
            );
        }
        text.extend(files.line());
        let seconds = time.as_secs_f64();
        let rate = self.instances as f64 / seconds.max(1e-6);
        text += &format!("{} skipped; ", counted(files.skipped, "file"));
        let instances = counted(self.instances, "instance");
        text + &format!("{instances} in {seconds:.3} s, {rate:.0} a second\n")
    }
}
