//! What a stress test found, or how much it tried.

use super::session::{Explanation, Failing, Options, Session};
use super::shrink::{Shrunk, Status};
use super::tally::{Tally, describe_size};
use crate::exit::Outcome;
use crate::message::Message;
use crate::program::{Judged, Trial};
use crate::report::run::{RunRecord, WIDEST_BOARD, indented};
use crate::report::{
    Record, Reporter, board_id, create_folder, paint_verdict, print, print_json, save_case,
};
use crate::sys::shell::command_line;
use crate::wording::{counted, printable};
use serde::Serialize;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The most lines of a board that are shown.
const TALLEST_BOARD: usize = 34;
/// The width to which a diagnosis is wrapped.
const TEXT_WIDTH: usize = 96;

#[derive(Serialize)]
struct Passed<'a> {
    puzzle: &'static str,
    judge: &'static str,
    verdict: &'static str,
    seed: u64,
    boards: usize,
    solved: usize,
    unsolvable: usize,
    seconds: f64,
    judge_seconds: Option<u64>,
    program: String,
    diagnosis: Option<&'a Explanation>,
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
    program: String,
    diagnosis: Option<&'a Explanation>,
}

#[derive(Serialize)]
struct NotCompiled<'a> {
    puzzle: &'static str,
    judge: &'static str,
    #[serde(flatten)]
    run: RunRecord<'a>,
    seed: u64,
    boards: usize,
    program: String,
    diagnosis: Option<&'a Explanation>,
}

pub struct Report<'a> {
    options: &'a Options,
    reporter: &'a Reporter,
    tally: &'a Tally,
}

impl<'a> Report<'a> {
    pub fn of(session: &'a Session) -> Self {
        Self { options: session.options, reporter: session.reporter, tally: &session.tally }
    }

    pub fn pass(&self, diagnosis: Option<&Explanation>) -> Outcome {
        let Tally { boards, slowest, ref slowest_size, ref by_steps, .. } = *self.tally;
        let Options { judge, seed, ref program, .. } = *self.options;
        let unsolvable = by_steps.get(&None).copied().unwrap_or(0);
        let solved = boards - unsolvable;
        let seconds = slowest.as_secs_f64();
        let judge_time = program.judge_time(judge);
        let judge_seconds = judge_time.map(|limit| limit.as_secs());
        if self.options.is_json {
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
                program: program.name(),
                diagnosis,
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
        if judge_time.is_some_and(|limit| slowest > limit) {
            self.reporter.say(Message::warning("the slowest run is past the judge's time"));
        }
        Ok(())
    }

    pub fn compile_error(&self, judged: &Judged, diagnosis: Option<&Explanation>) -> Outcome {
        let Options { judge, seed, ref program, is_json, .. } = *self.options;
        if !is_json {
            return print(format!(
                "{}\n{}{}",
                judged.headline(),
                judged.compiler_message(),
                describe_diagnosis(diagnosis)
            ));
        }
        print_json(&NotCompiled {
            puzzle: judge.puzzle(),
            judge: judge.name(),
            run: judged.record(),
            seed,
            boards: 0,
            program: program.name(),
            diagnosis,
        })
    }

    /// The board is not the cause, so it is not shown. It is saved if other boards have passed, and
    /// for a command, whose failure has always left a file that scripts go on to use.
    pub fn setup_fault(&self, failing: &Failing, fault: &Explanation) -> Outcome {
        let Failing { trial, judged } = failing;
        let is_wanted = self.tally.boards > 0 || !self.options.program.is_source();
        let saved = is_wanted.then(|| self.save(trial)).transpose();
        let path = saved.as_ref().ok().and_then(Option::as_deref);
        if self.options.is_json {
            self.failure_as_json(failing, path, true, Some(fault))?;
        } else {
            let comparison = judged.comparison(self.options.judge, trial);
            let saved_as = path.map_or(String::new(), |path| {
                format!("  saved as: {}\n", printable(&path.to_string_lossy()))
            });
            let commands = path.map_or(String::new(), |path| self.commands(Some(path)));
            let (headline, diagnosis) = (judged.headline(), describe_diagnosis(Some(fault)));
            print(format!("{headline}\n{comparison}{saved_as}{diagnosis}{commands}"))?;
        }
        saved.map(drop)
    }

    /// Saves the input and shows it. It is shown even if it cannot be saved.
    pub fn failure(
        &self,
        original: &Failing,
        shrunk: &Shrunk,
        diagnosis: Option<&Explanation>,
    ) -> Outcome {
        let Options { judge, seed, .. } = *self.options;
        let Failing { trial, judged } = &shrunk.failing;
        let saved = self.save(trial);
        let path = saved.as_deref().ok();
        if self.options.is_json {
            let is_confirmed = shrunk.status == Status::Confirmed;
            self.failure_as_json(&shrunk.failing, path, is_confirmed, diagnosis)?;
            return saved.map(drop);
        }
        let before = describe_size(judge, &original.trial);
        let after = describe_size(judge, trial);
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
        let saved_as = path
            .map_or("(not saved)".into(), |path| printable(&path.to_string_lossy()).to_string());
        let commands = self.commands(path);
        print(format!(
            "{}\n  found with seed {seed}, after {} passed\n  {after}{shrunk_from}; {status}\n{}{}  saved as: {saved_as}\n{}{commands}",
            judged.headline(),
            counted(self.tally.boards, "board"),
            indented("board", trial.input.lines(), (TALLEST_BOARD, WIDEST_BOARD)),
            judged.comparison(judge, trial),
            describe_diagnosis(diagnosis),
        ))?;
        saved.map(drop)
    }

    fn save(&self, trial: &Trial) -> Outcome<PathBuf> {
        let Options { judge, ref dir, .. } = *self.options;
        let name = format!("{judge}-{}", board_id(judge, &trial.input));
        create_folder(dir)?;
        save_case(dir, &name, &trial.input, &trial.expected(judge))
    }

    /// The commands that end a report. Only a saved board can be drawn and run again.
    fn commands(&self, saved: Option<&Path>) -> String {
        let for_board = saved.map_or(String::new(), |path| {
            let judge = self.options.judge.name();
            let draw = command_line([own_name(), "show".into(), judge.into(), as_argument(path)]);
            format!("Draw it:\n  {draw}\nRun this board again:\n  {}\n", self.rerun_command(path))
        });
        format!("{for_board}Repeat the search:\n  {}\n", self.repeat_command())
    }

    fn failure_as_json(
        &self,
        Failing { trial, judged }: &Failing,
        saved: Option<&Path>,
        confirmed: bool,
        diagnosis: Option<&Explanation>,
    ) -> Outcome {
        let Options { judge, seed, ref program, .. } = *self.options;
        let case = &trial.boards[judged.case];
        let source = &saved.map_or("-".into(), Path::to_string_lossy);
        let command = &saved.map_or_else(|| self.repeat_command(), |path| self.rerun_command(path));
        print_json(&Failed {
            record: Record::new(judge, source, 1, judged.case as u64)
                .answered(case.steps, case.route.as_deref()),
            run: judged.record(),
            id: &board_id(judge, &trial.input),
            input: &trial.input,
            seed,
            boards: self.tally.boards,
            confirmed,
            command,
            program: program.name(),
            diagnosis,
        })
    }

    fn rerun_command(&self, saved: &Path) -> String {
        self.command("test", &[&as_argument(saved)])
    }

    fn repeat_command(&self) -> String {
        let Options { seed, count, ref dir, .. } = *self.options;
        let folder = [OsStr::new("--dir="), dir.as_os_str()].join(OsStr::new(""));
        let (seed, count) = (seed.to_string(), count.to_string());
        self.command(
            "stress",
            &["--seed".as_ref(), seed.as_ref(), "-n".as_ref(), count.as_ref(), &folder],
        )
    }

    /// A command line that runs the same program under the same limits.
    fn command(&self, name: &str, arguments: &[&OsStr]) -> String {
        let start = [own_name(), name.into(), self.options.judge.name().into()];
        let arguments = arguments.iter().map(Into::into);
        command_line(start.into_iter().chain(arguments).chain(self.options.program.arguments()))
    }
}

/// The diagnosis under a heading, with each sentence on a line or lines of its own.
fn describe_diagnosis(diagnosis: Option<&Explanation>) -> String {
    let Some(Explanation { kind, name, message }) = diagnosis else { return String::new() };
    let mut text =
        format!("Diagnosis ({kind}):{}\n", name.map_or(String::new(), |name| format!(" {name}")));
    for sentence in printable(message).split_inclusive(". ") {
        let mut line = String::from(" ");
        for word in sentence.split_whitespace() {
            if line.len() + word.len() >= TEXT_WIDTH {
                text += &format!("{line}\n");
                line = "   ".into();
            }
            line += &format!(" {word}");
        }
        text += &format!("{line}\n");
    }
    text
}

/// A path that starts with a dash would be read as a flag.
fn as_argument(path: &Path) -> OsString {
    Path::new(".").join(path).into()
}

fn own_name() -> OsString {
    std::env::args_os().next().unwrap_or("puzzle".into())
}
