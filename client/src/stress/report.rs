//! What a stress test found, or how much it tried.

use super::findings::Findings;
use super::session::{Attempt, Explanation, Session};
use super::setup;
use super::shrink::{Shrunk, Status};
use crate::exit::Outcome;
use crate::message::Message;
use crate::program::{Judged, Runner, Suspect, Trial};
use crate::report::run::{WIDEST_BOARD, indented};
use crate::report::{Record, Reporter, create_folder, paint_verdict, print, print_json, save_case};
use crate::sys::shell::{argument, command_line};
use crate::wording::{counted, printable};
use puzzled_puzzles::Judge;
use puzzled_puzzles::internal::{board_id, size_in_words};
use serde_json::{Map, Value, json};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The most lines of a board that are shown.
const TALLEST_BOARD: usize = 34;
/// The width to which a diagnosis is wrapped.
const TEXT_WIDTH: usize = 96;

pub struct Report<'a> {
    pub runner: &'a Runner<'a>,
    pub reporter: &'a Reporter,
    pub seed: u64,
    pub count: usize,
    pub dir: &'a Path,
    pub is_json: bool,
    /// Those that passed.
    pub boards: usize,
    pub saved: Option<PathBuf>,
}

impl Report<'_> {
    /// Prints the text, or one object with the fields of these.
    fn print(&self, text: String, objects: &[Value]) -> Outcome {
        let Runner { judge, program, .. } = self.runner;
        let common = json!({
            "puzzle": judge.puzzle(), "judge": judge.name(), "program": program.name(),
            "seed": self.seed, "boards": self.boards,
        });
        let fields =
            objects.iter().chain([&common]).filter_map(Value::as_object).flat_map(Map::clone);
        if self.is_json { print_json(&Map::from_iter(fields)) } else { print(text) }
    }

    pub fn pass(&self, session: &Session, suspect: Option<Suspect>) -> Outcome {
        let (&Runner { judge, program, .. }, seed) = (self.runner, self.seed);
        let steps: Vec<u32> = session.boards().filter_map(|solved| solved.steps).collect();
        let (solved, unsolvable) = (steps.len(), self.boards - steps.len());
        let range = match steps.iter().min().zip(steps.iter().max()) {
            Some((least, most)) if least < most => format!(" in {least} to {most} moves"),
            Some((&only, _)) => format!(" in {}", counted(only, "move")),
            None => String::new(),
        };
        let seconds = session.slowest_time().as_secs_f64();
        let size: String =
            session.slowest.iter().map(|it| describe_size(judge, &it.trial)).collect();
        let judge_seconds = program.judge_time(judge).map(|limit| limit.as_secs());
        let allowed = judge_seconds.map_or("the judge's time is not known".into(), |limit| {
            format!("the judge allows {limit} s")
        });
        let (verdict, boards) = (paint_verdict("AC", true), counted(self.boards, "board"));
        let text = format!(
            "{verdict} on {boards} with seed {seed}\n  \
             answers: {solved} solvable{range}, {unsolvable} unsolvable\n  \
             slowest run: {seconds:.3} s ({size}); {allowed}\n"
        );
        let fields = json!({
            "verdict": "AC", "solved": solved, "unsolvable": unsolvable,
            "seconds": seconds, "judge_seconds": judge_seconds,
            "suspects": suspect.as_slice(), "diagnosis": setup::other_layout(self.runner),
        });
        self.print(text, &[fields])?;
        if let Some(suspect) = suspect.as_ref().map(Suspect::describe) {
            let warning = format!("the answers are right, but may be so by luck: {suspect}");
            self.reporter.say(Message::warning(warning));
        }
        if judge_seconds.is_some_and(|limit| seconds > limit as f64) {
            self.reporter.say(Message::warning("the slowest run is past the judge's time"));
        }
        Ok(())
    }

    pub fn compile_error(&self, judged: &Judged) -> Outcome {
        let diagnosis = setup::missing_main(self.runner);
        let explained = diagnosis.as_ref().map(describe_diagnosis).unwrap_or_default();
        let text = format!("{}\n{}{explained}", judged.headline(), judged.compiler_message());
        self.print(text, &[json!(judged.record()), json!({ "diagnosis": diagnosis })])
    }

    /// Saves the input and shows it. It is shown even if it cannot be saved.
    pub fn board(&mut self, shrunk: &Shrunk) -> Outcome {
        let (judge, seed, dir) = (self.runner.judge, self.seed, self.dir);
        let Attempt { trial, judged } = &shrunk.failing;
        if shrunk.is_out_of_time {
            let note = "shrinking ran out of time; more --shrink-time may give a smaller board";
            self.reporter.say(Message::note(note));
        }
        let status = match &shrunk.status {
            Status::BoardIsNoCause => None,
            Status::Confirmed => Some("confirmed by a second run"),
            Status::Flaky => Some("a second run gave another verdict"),
            Status::LargeTimeout => Some("a timeout on a large board is not shrunk"),
            Status::Unfinished(fatal) => {
                self.reporter.fail(fatal.clone());
                Some("the smallest found before the shrinking was interrupted")
            }
        };
        let mut text = judged.headline() + "\n";
        if let Some(status) = status {
            let after = describe_size(judge, trial);
            let before =
                Some(describe_size(judge, &shrunk.original.trial)).filter(|it| *it != after);
            let before = before.map_or(String::new(), |size| format!(", shrunk from {size}"));
            let passed = counted(self.boards, "board");
            text += &format!("  found with seed {seed}, after {passed} passed\n");
            text += &format!("  {after}{before}; {status}\n");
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
        if self.is_json { Ok(()) } else { print(text) }
    }

    /// What follows the board.
    pub fn findings(&self, findings: &Findings) -> Outcome {
        let Findings { shrunk, diagnosis, suspects, has_untried_edits } = findings;
        let (judge, Attempt { trial, judged }) = (self.runner.judge, &shrunk.failing);
        let mut text = match diagnosis {
            Ok(diagnosis) => describe_diagnosis(diagnosis),
            Err(reason) => format!("No diagnosis:\n{}", wrapped(reason)),
        };
        if *has_untried_edits {
            let note = "not every edit was tried; more --diagnose-time may find the faulty line";
            self.reporter.say(Message::note(note));
        }
        if !suspects.is_empty() {
            text += "Suspect lines, best first:\n";
            text.extend(suspects.iter().map(|suspect| format!("  {}\n", suspect.describe())));
        }
        let program = self.runner.program.arguments();
        let line = |command: &str, flags: &str, path: &Path, program: &[OsString]| {
            let words = [command, judge.name()].into_iter().chain(flags.split_whitespace());
            let words = std::env::args_os().take(1).chain(words.map(Into::into));
            command_line(words.chain([argument(path)]).chain(program.to_vec()))
        };
        let flags = format!("--seed {} -n {} --dir", self.seed, self.count);
        let repeat = line("stress", &flags, self.dir, &program);
        let rerun = self.saved.as_ref().map(|path| {
            let (draw, rerun) = (line("show", "", path, &[]), line("test", "", path, &program));
            text += &format!("Draw it:\n  {draw}\nRun this board again:\n  {rerun}\n");
            rerun
        });
        text += &format!("Repeat the search:\n  {repeat}\n");
        let case = &trial.boards[judged.case];
        let source = self.saved.as_deref().map_or("-".into(), Path::to_string_lossy);
        let record = Record::new(judge, &source, 1, judged.case as u64);
        let record = json!(record.answered(case.steps, case.route.as_deref()));
        let fields = json!({
            "id": board_id(judge, &trial.input), "input": trial.input,
            "confirmed": matches!(shrunk.status, Status::Confirmed | Status::BoardIsNoCause),
            "command": rerun.unwrap_or(repeat), "suspects": suspects,
            "diagnosis": diagnosis.as_ref().ok(), "no_diagnosis": diagnosis.as_ref().err(),
        });
        self.print(text, &[record, json!(judged.record()), fields])
    }
}

fn describe_size(judge: Judge, trial: &Trial) -> String {
    let sizes = trial.boards.iter().map(|solved| judge.size_of(&solved.board));
    let largest = sizes.max_by_key(|(rows, columns)| rows * columns);
    let size = size_in_words(judge, largest.unwrap_or_default());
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
    let message = printable(message);
    message.split_inclusive(". ").map(|text| textwrap::fill(text, &layout) + "\n").collect()
}
