//! Builds a private copy of a source with some edits in it, and runs it with one of them on.

use super::edits::Edit;
use super::outline::Outline;
use super::switch::switched;
use crate::exit::Outcome;
use crate::program::{Judged, Kind, Runner, Trial};
use regex::regex;
use std::collections::HashSet;
use std::time::{Duration, Instant};

pub struct Edited<'a> {
    runner: Runner<'a>,
    /// In the order of the source.
    pub edits: Vec<Edit>,
    /// Otherwise its only edit is always on.
    pub has_switch: bool,
}

impl<'a> Edited<'a> {
    /// Leaves out the edits that do not compile. If that is not enough, it gives the rest back.
    pub fn build(
        runner: &Runner<'a>,
        outline: &Outline,
        mut edits: Vec<Edit>,
        flags: &'static str,
        deadline: Instant,
    ) -> Outcome<Result<Self, Vec<Edit>>> {
        let Some(mut copy) = runner.program.source().cloned() else { return Ok(Err(edits)) };
        let text = outline.source;
        edits.sort_by_key(|edit| edit.token);
        while !edits.is_empty() && Instant::now() < deadline {
            let has_switch = edits.len() > 1 || outline.kind == Kind::Python;
            let edits_by_line;
            (copy.files[0].text, edits_by_line) = match has_switch {
                true => switched(outline, &edits),
                false => (edits[0].applied_to(text, 0..text.len()), Vec::new()),
            };
            let runner = runner.edited(&copy, flags)?;
            let Some(error) = &runner.built.error else {
                return Ok(Ok(Self { runner, edits, has_switch }));
            };
            let about = |line: &str| {
                let number: usize =
                    line.strip_prefix(&copy.name)?.split(':').nth(1)?.parse().ok()?;
                // An error in a template or a macro is about the line that uses it.
                let is_error =
                    regex!("error: |required from here|expansion of macro").is_match(line);
                edits_by_line.get(number.checked_sub(1)?).filter(|_| is_error).cloned()
            };
            let rejected: HashSet<_> = error.stderr.lines().filter_map(about).flatten().collect();
            if rejected.is_empty() {
                break;
            }
            let mut places = 0..;
            edits.retain(|_| places.next().is_some_and(|at| !rejected.contains(&at)));
        }
        edits.sort_by_key(|edit| edit.rank);
        Ok(Err(edits))
    }

    /// Runs it with the edit at this place in `edits`, or with none.
    pub fn run(&self, edit: Option<usize>, trial: &Trial, limit: Duration) -> Outcome<Judged> {
        let milliseconds = limit.as_millis().clamp(1, 0xFFFF) as u32;
        let switch = milliseconds << 16 | edit.map_or(0, |at| at as u32 + 1);
        // A copy with a switch ends itself, sooner and more exactly than it could be stopped.
        self.runner.run_warm(trial, limit + Duration::from_millis(500), switch)
    }
}
