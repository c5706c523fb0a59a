//! `--summary`: the results of a run, counted for each judge.

use crate::pipeline::Content;
use crate::wording::counted;
use puzzled_puzzles::{Answers, Judge};
use std::time::Duration;

#[derive(Clone, Copy, Default)]
struct Row {
    solved: u64,
    unsolvable: u64,
    invalid: u64,
    stopped: u64,
}

#[derive(Default)]
pub(super) struct Counts {
    /// `None` is for JSON records whose judge is unknown.
    rows: Vec<(Option<Judge>, Row)>,
    skipped: u64,
    of_other_puzzles: u64,
}

impl Counts {
    fn row(&mut self, judge: Option<Judge>) -> &mut Row {
        let position = self.rows.iter().position(|(own, _)| *own == judge).unwrap_or_else(|| {
            self.rows.push((judge, Row::default()));
            self.rows.len() - 1
        });
        &mut self.rows[position].1
    }

    pub(super) fn count(&mut self, content: &Content) {
        match content {
            Content::Boards(boards) => {
                let Answers { steps, failures, .. } = &boards.results;
                let unsolvable =
                    steps.iter().filter(|&&steps| steps == Answers::UNSOLVABLE).count();
                let invalid = failures.iter().filter(|failure| failure.code.is_bad_input()).count();
                let row = self.row(Some(boards.judge()));
                row.solved += (steps.len() - unsolvable - failures.len()) as u64;
                row.unsolvable += unsolvable as u64;
                row.invalid += invalid as u64;
                row.stopped += (failures.len() - invalid) as u64;
            }
            Content::Invalid(invalid) => self.row(invalid.judge).invalid += 1,
            Content::Skipped => self.skipped += 1,
            Content::OtherPuzzle(_) => self.of_other_puzzles += 1,
            Content::Message(_) | Content::BadAnswerFile(_) | Content::End => {}
        }
    }
}

pub struct Summary(Counts);

impl Summary {
    /// `skipped` counts the files that were passed over by their names.
    pub fn new(skipped: u64) -> Self {
        Self(Counts { skipped, ..Counts::default() })
    }

    pub(super) fn add(&mut self, counts: &Counts) {
        for (judge, more) in &counts.rows {
            let row = self.0.row(*judge);
            row.solved += more.solved;
            row.unsolvable += more.unsolvable;
            row.invalid += more.invalid;
            row.stopped += more.stopped;
        }
        self.0.skipped += counts.skipped;
        self.0.of_other_puzzles += counts.of_other_puzzles;
    }

    pub(super) fn text(&self, time: Duration) -> String {
        let mut text = String::new();
        let mut instances = 0;
        for judge in Judge::all().map(Some).chain([None]) {
            let Some((_, row)) = self.0.rows.iter().find(|(own, _)| *own == judge) else {
                continue;
            };
            let Row { solved, unsolvable, invalid, stopped } = row;
            let name =
                judge.map_or("no judge".into(), |judge| format!("{} ({judge})", judge.puzzle()));
            text += &format!(
                "{name}: {solved} solved, {unsolvable} unsolvable, {invalid} invalid, {stopped} stopped\n"
            );
            instances += solved + unsolvable + invalid + stopped;
        }
        text += &format!("{} skipped", counted(self.0.skipped, "file"));
        if self.0.of_other_puzzles > 0 {
            text += &format!(", and {} of another puzzle", self.0.of_other_puzzles);
        }
        let seconds = time.as_secs_f64();
        let rate = instances as f64 / seconds.max(1e-6);
        text + &format!(
            "; {} in {seconds:.3} s, {rate:.0} a second\n",
            counted(instances, "instance")
        )
    }
}
