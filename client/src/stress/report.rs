//! What a stress test found, or how much it tried.

use super::findings::Findings;
use super::session::{Attempt, Effort, Explanation, Session};
use super::shrink::{Shrunk, Status};
use crate::exit::Outcome;
use crate::message::Message;
use crate::program::{Judged, Program, Trial};
use crate::report::run::{RunRecord, WIDEST_BOARD, indented};
use crate::report::{Record, Reporter, create_folder, paint_verdict, print, print_json, save_case};
use crate::suspects::Suspect;
use crate::sys::shell::command_line;
use crate::wording::{counted, printable};
use puzzled_puzzles::Judge;
use puzzled_puzzles::internal::{board_id, size_in_words};
use serde::Serialize;
use serde_json::{Value, json};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// The most lines of a board that are shown.
const TALLEST_BOARD: usize = 34;
/// The width to which a diagnosis is wrapped.
const TEXT_WIDTH: usize = 96;

pub struct Options {
    pub judge: Judge,
    pub count: usize,
    pub dir: PathBuf,
    pub effort: Effort,
    pub program: Program,
    pub jobs: Option<usize>,
    pub is_json: bool,
}

/// The fields of the JSON object that depend on the result.
#[derive(Default, Serialize)]
struct Details<'a> {
    #[serde(flatten)]
    record: Option<Record<'a>>,
    #[serde(flatten)]
    run: Option<RunRecord<'a>>,
    #[serde(flatten)]
    others: Value,
    diagnosis: Option<&'a Explanation>,
}

pub struct Report<'a> {
    options: &'a Options,
    reporter: &'a Reporter,
    /// Those that passed.
    pub boards: usize,
    saved: Option<PathBuf>,
}

impl<'a> Report<'a> {
    pub fn new(options: &'a Options, reporter: &'a Reporter) -> Self {
        Self { options, reporter, boards: 0, saved: None }
    }

    fn print(&self, text: String, mut details: Details) -> Outcome {
        let Options { judge, effort, ref program, is_json, .. } = *self.options;
        if !is_json {
            return print(text);
        }
        let fields = &mut details.others;
        if details.record.is_none() {
            (fields["puzzle"], fields["judge"]) = (judge.puzzle().into(), judge.name().into());
        }
        (fields["seed"], fields["boards"]) = (effort.seed.into(), self.boards.into());
        fields["program"] = program.name().into();
        print_json(&details)
    }

    pub fn pass(
        &self,
        session: &Session,
        diagnosis: Option<&Explanation>,
        suspect: Option<Suspect>,
    ) -> Outcome {
        let Options { judge, effort: Effort { seed, .. }, ref program, .. } = *self.options;
        let steps: Vec<u32> = session.boards().filter_map(|solved| solved.steps).collect();
        let (solved, unsolvable) = (steps.len(), self.boards - steps.len());
        let range = match steps.iter().min().zip(steps.iter().max()) {
            Some((least, most)) if least < most => format!(" in {least} to {most} moves"),
            Some((&only, _)) => format!(" in {}", counted(only, "move")),
            None => String::new(),
        };
        let seconds = session.slowest_time().as_secs_f64();
        let size = session.slowest.as_ref().map(|pass| describe_size(judge, &pass.trial));
        let judge_seconds = program.judge_time(judge).map(|limit| limit.as_secs());
        let allowed = judge_seconds.map_or("the judge's time is not known".into(), |limit| {
            format!("the judge allows {limit} s")
        });
        let text = format!(
            "{} on {} with seed {seed}\n  answers: {solved} solvable{range}, {unsolvable} unsolvable\n  slowest run: {seconds:.3} s ({}); {allowed}\n",
            paint_verdict("AC", true),
            counted(self.boards, "board"),
            size.unwrap_or_default(),
        );
        let others = json!({
            "verdict": "AC", "solved": solved, "unsolvable": unsolvable,
            "seconds": seconds, "judge_seconds": judge_seconds, "suspects": suspect.as_slice(),
        });
        self.print(text, Details { others, diagnosis, ..Details::default() })?;
        if let Some(suspect) = suspect {
            self.reporter.say(Message::warning(format!(
                "the answers are right, but may be so by luck: {suspect}"
            )));
        }
        if judge_seconds.is_some_and(|limit| seconds > limit as f64) {
            self.reporter.say(Message::warning("the slowest run is past the judge's time"));
        }
        Ok(())
    }

    pub fn compile_error(&self, judged: &Judged, diagnosis: Option<&Explanation>) -> Outcome {
        let explained = diagnosis.map(describe_diagnosis).unwrap_or_default();
        let text = format!("{}\n{}{explained}", judged.headline(), judged.compiler_message());
        self.print(text, Details { run: Some(judged.record()), diagnosis, ..Details::default() })
    }

    /// Saves the input and shows it. It is shown even if it cannot be saved.
    pub fn board(&mut self, shrunk: &Shrunk) -> Outcome {
        let Options { judge, effort: Effort { seed, .. }, ref dir, is_json, .. } = *self.options;
        let Attempt { trial, judged } = &shrunk.failing;
        if shrunk.is_out_of_time {
            let note = "shrinking ran out of time; more --shrink-time may give a smaller board";
            self.reporter.say(Message::note(note));
        }
        let status = match &shrunk.status {
            Status::BoardIsNoCause => None,
            Status::Confirmed => Some("confirmed by a second run"),
            Status::Flaky => {
                Some("a second run gave another verdict, so the program is not deterministic")
            }
            Status::LargeTimeout => Some("a timeout on a large board is not shrunk"),
            Status::Unfinished(fatal) => {
                self.reporter.fail(fatal.clone());
                Some("the smallest found before the shrinking was interrupted")
            }
        };
        let mut text = judged.headline() + "\n";
        if let Some(status) = status {
            let [before, after] =
                [&shrunk.original.trial, trial].map(|trial| describe_size(judge, trial));
            let sizes =
                if before == after { after } else { format!("{after}, shrunk from {before}") };
            let passed = counted(self.boards, "board");
            text +=
                &format!("  found with seed {seed}, after {passed} passed\n  {sizes}; {status}\n");
            text += &indented("board", trial.input.lines(), (TALLEST_BOARD, WIDEST_BOARD));
        }
        text += &judged.comparison(judge, trial);
        // A fault of set-up that shows on the very first board needs no particular one.
        if status.is_some() || self.boards > 0 {
            let name = format!("{judge}-{}", board_id(judge, &trial.input));
            let saved = create_folder(dir)
                .and_then(|()| save_case(dir, &name, &trial.input, &trial.expected(judge)));
            self.saved = saved.map_err(|fatal| self.reporter.fail(fatal)).ok();
            let path = self.saved.as_deref().map_or("(not saved)".into(), Path::to_string_lossy);
            text += &format!("  saved as: {}\n", printable(&path));
        }
        if is_json { Ok(()) } else { print(text) }
    }

    /// What follows the board.
    pub fn findings(&self, findings: &Findings) -> Outcome {
        let Options { judge, effort, count, ref dir, .. } = *self.options;
        let Findings {
            failing: Attempt { trial, judged }, diagnosis, no_diagnosis, suspects, ..
        } = findings;
        let mut text = match diagnosis {
            Some(diagnosis) => describe_diagnosis(diagnosis),
            None => format!("No diagnosis:\n{}", wrapped(no_diagnosis.as_deref().unwrap_or(""))),
        };
        if suspects.is_out_of_time {
            let note = "not every edit was tried; more --diagnose-time may find the faulty line";
            self.reporter.say(Message::note(note));
        }
        if !suspects.lines.is_empty() {
            text += "Suspect lines, best first:\n";
            text.extend(suspects.lines.iter().map(|suspect| format!("  {suspect}\n")));
        }
        let folder = [OsStr::new("--dir="), dir.as_os_str()].join(OsStr::new(""));
        let flags = ["--seed", &effort.seed.to_string(), "-n", &count.to_string()].map(Into::into);
        let repeat = self.command("stress", flags.into_iter().chain([folder]));
        // A path that starts with a dash would be read as a flag.
        let argument = self.saved.as_ref().map(|path| OsString::from(Path::new(".").join(path)));
        let rerun = argument.map(|path| {
            let draw = command_line([own_name(), "show".into(), judge.name().into(), path.clone()]);
            let rerun = self.command("test", [path]);
            text += &format!("Draw it:\n  {draw}\nRun this board again:\n  {rerun}\n");
            rerun
        });
        text += &format!("Repeat the search:\n  {repeat}\n");
        let case = &trial.boards[judged.case];
        let source = self.saved.as_deref().map_or("-".into(), Path::to_string_lossy);
        let record = Record::new(judge, &source, 1, judged.case as u64);
        let record = Some(record.answered(case.steps, case.route.as_deref()));
        let others = json!({
            "id": board_id(judge, &trial.input), "input": trial.input,
            "confirmed": findings.is_confirmed, "command": rerun.unwrap_or(repeat),
            "no_diagnosis": no_diagnosis, "suspects": suspects.lines,
        });
        let (run, diagnosis) = (Some(judged.record()), diagnosis.as_ref());
        self.print(text, Details { record, run, others, diagnosis })
    }

    /// A command line that runs the same program under the same limits.
    fn command(&self, name: &str, arguments: impl IntoIterator<Item = OsString>) -> String {
        let start = [own_name(), name.into(), self.options.judge.name().into()];
        command_line(start.into_iter().chain(arguments).chain(self.options.program.arguments()))
    }
}

fn describe_size(judge: Judge, trial: &Trial) -> String {
    let sizes = trial.boards.iter().map(|solved| judge.size_of(&solved.board));
    let size = size_in_words(
        judge,
        sizes.max_by_key(|(rows, columns)| rows * columns).unwrap_or_default(),
    );
    match trial.boards.len() {
        1 => format!("size {size}"),
        cases => format!("{cases} cases of size up to {size}"),
    }
}

fn describe_diagnosis(Explanation { kind, name, message }: &Explanation) -> String {
    let name = name.map_or(String::new(), |name| format!(" {name}"));
    format!("Diagnosis ({kind}):{name}\n{}", wrapped(message))
}

/// Each sentence on a line or lines of its own.
fn wrapped(message: &str) -> String {
    let layout = textwrap::Options::new(TEXT_WIDTH).initial_indent("  ").subsequent_indent("    ");
    let layout = layout.word_splitter(textwrap::WordSplitter::NoHyphenation);
    printable(message)
        .split_inclusive(". ")
        .map(|text| textwrap::fill(text, &layout) + "\n")
        .collect()
}

fn own_name() -> OsString {
    std::env::args_os().next().unwrap_or("puzzle".into())
}
