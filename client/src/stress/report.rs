//! What a stress test found, or how much it tried.

use super::Failing;
use super::Options;
use super::shrink::{Shrunk, Status};
use crate::exit::Outcome;
use crate::message::Message;
use crate::program::Trial;
use crate::report::run::{RunRecord, WIDEST_BOARD, indented};
use crate::report::{
    Record, Reporter, board_id, create_folder, paint_verdict, print, print_json, save_case,
};
use crate::sys::shell::command_line;
use crate::wording::{counted, printable};
use puzzled_puzzles::Judge;
use serde::Serialize;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

/// The boards that the program got right.
#[derive(Default)]
pub struct Tally {
    pub boards: usize,
    pub slowest: Duration,
    slowest_size: String,
    /// By fewest steps, with `None` for unsolvable.
    by_steps: BTreeMap<Option<u32>, usize>,
}

impl Tally {
    pub fn add(&mut self, judge: Judge, trial: &Trial, time: Duration) {
        self.boards += trial.boards.len();
        trial.boards.iter().for_each(|solved| *self.by_steps.entry(solved.steps).or_default() += 1);
        self.add_time(judge, trial, time);
    }

    pub fn add_time(&mut self, judge: Judge, trial: &Trial, time: Duration) {
        if time > self.slowest {
            (self.slowest, self.slowest_size) = (time, size(judge, trial));
        }
    }
}

fn size(judge: Judge, trial: &Trial) -> String {
    let sizes = trial.boards.iter().map(|solved| judge.size_of(&solved.board));
    let (rows, columns) = sizes.max_by_key(|(rows, columns)| rows * columns).unwrap_or_default();
    match trial.boards.len() {
        1 => format!("size {rows}x{columns}"),
        cases => format!("{cases} cases of size up to {rows}x{columns}"),
    }
}

#[derive(Serialize)]
struct Passed {
    puzzle: &'static str,
    judge: &'static str,
    verdict: &'static str,
    seed: u64,
    boards: usize,
    solved: usize,
    unsolvable: usize,
    seconds: f64,
    judge_seconds: Option<u64>,
}

#[derive(Serialize)]
struct Failed<'a> {
    #[serde(flatten)]
    record: Record<'a>,
    #[serde(flatten)]
    run: RunRecord<'a>,
    id: &'a str,
    input: &'a str,
    seed: u64,
    boards: usize,
    confirmed: bool,
    command: &'a str,
}

pub struct Report<'a> {
    pub args: &'a Options,
    pub reporter: &'a Reporter,
    pub seed: u64,
    pub is_json: bool,
    pub tally: Tally,
}

impl Report<'_> {
    pub fn pass(&self) -> Outcome {
        let Tally { boards, slowest, ref slowest_size, ref by_steps } = self.tally;
        let (judge, seed) = (self.args.judge, self.seed);
        let unsolvable = by_steps.get(&None).copied().unwrap_or(0);
        let (solved, seconds, judge_seconds) = (
            boards - unsolvable,
            slowest.as_secs_f64(),
            judge.time_limit().map(|limit| limit.as_secs()),
        );
        if self.is_json {
            print_json(&Passed {
                puzzle: judge.puzzle(),
                judge: judge.name(),
                verdict: "AC",
                seed,
                boards,
                solved,
                unsolvable,
                seconds,
                judge_seconds,
            })?;
        } else {
            let steps = || by_steps.keys().flatten();
            let range = match steps().min().zip(steps().max()) {
                Some((least, most)) if least < most => format!(" in {least} to {most} moves"),
                Some((&only, _)) => format!(" in {}", counted(only, "move")),
                None => String::new(),
            };
            let allowed = judge_seconds.map_or("the judge's time is not known".into(), |limit| {
                format!("the judge allows {limit} s")
            });
            print(format!(
                "{} on {} with seed {seed}\n  answers: {solved} solvable{range}, {unsolvable} unsolvable\n  slowest run: {seconds:.3} s ({slowest_size}); {allowed}\n",
                paint_verdict("AC", true),
                counted(boards, "board"),
            ))?;
        }
        if judge.time_limit().is_some_and(|limit| slowest > limit) {
            self.reporter.say(Message::warning("the slowest run is past the judge's time"));
        }
        Ok(())
    }

    /// Saves the input and shows it. It is shown even if it cannot be saved.
    pub fn failure(&self, original: &Failing, shrunk: &Shrunk) -> Outcome {
        let (judge, Failing { trial, judged }) = (self.args.judge, &shrunk.failing);
        let id = board_id(judge, &trial.input);
        let saved = create_folder(&self.args.dir).and_then(|()| {
            save_case(
                &self.args.dir,
                &format!("{judge}-{id}"),
                &trial.input,
                &trial.expected(judge),
            )
        });
        let path = saved.as_ref().map_or("-".into(), |path| path.to_string_lossy());
        let (seed, count) = (self.seed.to_string(), self.args.count.to_string());
        let folder = [OsStr::new("--dir="), self.args.dir.as_os_str()].join(OsStr::new(""));
        let repeat = self.command(
            "stress",
            &["--seed".as_ref(), seed.as_ref(), "-n".as_ref(), count.as_ref(), &folder],
        );
        // A path that starts with a dash would be read as a flag.
        let as_argument = saved.as_ref().ok().map(|path| Path::new(".").join(path));
        let rerun = as_argument
            .as_ref()
            .map_or(repeat.clone(), |path| self.command("test", &[path.as_os_str()]));
        if self.is_json {
            let case = &trial.boards[judged.case];
            let record = Record::new(judge, &path, 1, judged.case as u64)
                .answered(case.steps, case.route.as_deref());
            let confirmed = shrunk.status == Status::Confirmed;
            print_json(&Failed {
                record,
                run: judged.record(),
                id: &id,
                input: &trial.input,
                seed: self.seed,
                boards: self.tally.boards,
                confirmed,
                command: &rerun,
            })?;
        } else {
            let (before, after) = (size(judge, &original.trial), size(judge, trial));
            let shrunk_from =
                if before == after { String::new() } else { format!(", shrunk from {before}") };
            let status = match shrunk.status {
                Status::Confirmed => "confirmed by a second run",
                Status::Flaky => {
                    "a second run gave another verdict, so the program is not deterministic"
                }
                Status::LargeTimeout => "a timeout on a large board is not shrunk",
                Status::Unfinished => "the smallest found before the shrinking was interrupted",
            };
            let about_file = as_argument.map_or("  saved as: (not saved)\n".into(), |argument| {
                let draw =
                    command_line([own_name(), "show".into(), judge.name().into(), argument.into()]);
                format!(
                    "  saved as: {}\nDraw it:\n  {draw}\nRun this board again:\n  {rerun}\n",
                    printable(&path)
                )
            });
            print(format!(
                "{}\n  found with seed {seed}, after {} passed\n  {after}{shrunk_from}; {status}\n{}{}{about_file}Repeat the search:\n  {repeat}\n",
                judged.headline(),
                counted(self.tally.boards, "board"),
                indented("board", trial.input.lines(), (34, WIDEST_BOARD)),
                judged.comparison(judge, trial),
            ))?;
        }
        saved.map(drop)
    }

    /// A command line that runs the same program under the same limits.
    fn command(&self, name: &str, arguments: &[&OsStr]) -> String {
        let start = [own_name(), name.into(), self.args.judge.name().into()];
        let arguments = arguments.iter().map(Into::into);
        command_line(start.into_iter().chain(arguments).chain(self.args.program.arguments()))
    }
}

fn own_name() -> OsString {
    std::env::args_os().next().unwrap_or("puzzle".into())
}
