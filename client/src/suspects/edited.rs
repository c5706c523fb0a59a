//! Builds a private copy of a source with some edits in it, and runs it with one of them on.

use super::edits::Edit;
use super::outline::Outline;
use super::switch::{Language, switched};
use crate::exit::Outcome;
use crate::program::{Judged, Runner, Trial, Variant};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// A source, ready for editing.
pub struct Original<'a> {
    pub runner: &'a Runner<'a>,
    pub text: &'a str,
    pub name: &'a str,
    pub language: Language,
    pub outline: &'a Outline<'a>,
}

pub struct Edited<'a> {
    runner: Runner<'a>,
    /// In the order of the source.
    pub edits: Vec<Edit>,
    /// Otherwise its only edit is always on.
    pub has_switch: bool,
}

impl<'a> Original<'a> {
    /// Leaves out the edits that do not compile. If that is not enough, it gives them all back.
    pub fn build(
        &self,
        mut edits: Vec<Edit>,
        is_hasty: bool,
        deadline: Instant,
    ) -> Outcome<Result<Edited<'a>, Vec<Edit>>> {
        let flags: &[&str] = match self.language {
            Language::C if is_hasty => {
                &["-O0", "-w", "-fno-sanitize=all", "-fno-diagnostics-show-caret"]
            }
            _ => &[],
        };
        edits.sort_by_key(|edit| edit.token);
        while !edits.is_empty() && Instant::now() < deadline {
            let has_switch = edits.len() > 1 || self.language == Language::Python;
            let (text, edits_by_line) = match has_switch {
                true => switched(self.text, self.outline, self.language, &edits),
                false => (edits[0].applied_to(self.text, 0..self.text.len()), Default::default()),
            };
            let runner =
                self.runner.variant(Variant { text: Some(&text), flags, ..Variant::default() })?;
            let Some(error) = runner.compile_error() else {
                return Ok(Ok(Edited { runner, edits, has_switch }));
            };
            let is_error =
                |line: &&str| line.contains("error: ") || line.contains("required from here");
            let lines =
                error.stderr.lines().filter(is_error).filter_map(|line| {
                    line.strip_prefix(self.name)?.split(':').nth(1)?.parse().ok()
                });
            let rejected = lines.filter_map(|line| edits_by_line.get(&line)).cloned().flatten();
            let (rejected, mut places): (HashSet<_>, _) = (rejected.collect(), 0..);
            if rejected.is_empty() {
                break;
            }
            edits.retain(|_| places.next().is_some_and(|at| !rejected.contains(&at)));
        }
        edits.sort_by_key(|edit| edit.rank);
        Ok(Err(edits))
    }
}

impl Edited<'_> {
    /// Runs it with the edit at this place in `edits`, or with none.
    pub fn run(&self, edit: Option<usize>, trial: &Trial, limit: Duration) -> Outcome<Judged> {
        let milliseconds = limit.as_millis().clamp(1, 0xFFFF) as u32;
        let switch = milliseconds << 16 | edit.map_or(0, |at| at as u32 + 1);
        // A copy with a switch ends itself, sooner and more exactly than it could be stopped.
        self.runner.run_switched(trial, limit + Duration::from_millis(500), switch)
    }
}
