//! One program's runs, and those of a whole class at once.

use crate::exit::{Fatal, Outcome};
use crate::program::{Judged, Program, Runner, Trial, Verdict};
use crate::sys::process::can_confine;
use parking_lot::Mutex;
use puzzled_puzzles::Judge;
use std::sync::mpsc;

/// More of an output than any report shows, in bytes.
const KEPT_OUTPUT: usize = 32 << 10;

#[derive(Clone, Copy)]
pub struct Options {
    pub judge: Judge,
    /// Runs at once.
    pub jobs: usize,
    pub stops_at_failure: bool,
    /// Whether runs may be warm, which gives the same verdicts sooner, but not a judge's times.
    pub may_be_warm: bool,
}

pub struct Session<'a> {
    pub runner: Runner<'a>,
    /// What the user has yet to be told about the program.
    pub notes: Vec<String>,
    pub has_stopped: bool,
    stops_at_failure: bool,
    has_explained: bool,
}

impl<'a> Session<'a> {
    pub fn start(program: &'a Program, options: Options) -> Outcome<Self> {
        let Options { judge, jobs, stops_at_failure, may_be_warm } = options;
        let runner = Runner::start(judge, program, jobs, may_be_warm)?;
        let notes = runner.notes().into();
        Ok(Self { runner, notes, has_stopped: false, stops_at_failure, has_explained: false })
    }

    /// A verdict for each trial, up to the one that stops the session.
    pub fn run(&mut self, trials: &[Trial]) -> Outcome<Vec<Judged>> {
        let layout = self.runner.layout_note();
        let together = |group| self.runner.run_together(group);
        let mut verdicts = trials.chunks(self.runner.jobs).flat_map(together);
        let mut runs = Vec::new();
        while !self.has_stopped
            && let Some(mut judged) = verdicts.next().transpose()?
        {
            let has_ended = matches!(judged.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
            if has_ended && !judged.has_read_input && !self.has_explained {
                self.has_explained = true;
                self.notes.extend(why_input_is_unread(&self.runner, &trials[runs.len()], &judged)?);
            }
            self.has_stopped = self.stops_at_failure && judged.verdict != Verdict::Accepted;
            let end = (0..=KEPT_OUTPUT).rfind(|&at| judged.stdout.is_char_boundary(at));
            judged.stdout = judged.stdout[..end.unwrap_or(0)].into();
            runs.push(judged);
        }
        self.notes.extend(self.runner.layout_note().filter(|_| layout.is_none()).map(Into::into));
        Ok(runs)
    }
}

/// Only for a source: a command would be run again, and its runs may have effects.
fn why_input_is_unread(runner: &Runner, trial: &Trial, judged: &Judged) -> Outcome<Option<String>> {
    if runner.program.source().is_none() || runner.reads_input(trial)? {
        return Ok(None);
    }
    Ok(match runner.named_input_file() {
        _ if runner.lacks_main() => {
            Some("the source only defines functions, and nothing calls them".into())
        }
        Some(file) => Some(format!("the program reads {file}, and not its standard input")),
        None if judged.verdict == Verdict::WrongAnswer => {
            Some("the program never read its standard input".into())
        }
        None => None,
    })
}

/// What one person handed in.
pub struct Submission {
    pub name: String,
    pub program: Outcome<Program>,
}

/// Builds several programs at once, and gives each to `test` on a thread of its own. `report` gets
/// the results in order. One missing compiler or file does not cost the others theirs.
pub fn test_all<T: Send>(
    submissions: &[Submission],
    options: Options,
    test: impl Fn(&mut Session) -> Outcome<T> + Sync,
    mut report: impl FnMut(&Submission, Outcome<T>) -> Outcome,
) -> Outcome {
    let programs = submissions.iter().flat_map(|submission| &submission.program);
    if programs.filter(|program| !program.is_trusted).count() > 1 && !can_confine() {
        return Err(Fatal::bad(
            "this system cannot keep programs from your files, or from each other's; \
             to run several all the same, give --trust",
        ));
    }
    let options_of_one =
        Options { jobs: (options.jobs / submissions.len().max(1)).max(1), ..options };
    let (senders, results): (Vec<_>, Vec<_>) = submissions.iter().map(|_| mpsc::channel()).unzip();
    let waiting = Mutex::new(submissions.iter().zip(senders));
    let next = || waiting.lock().next();
    let work = || {
        while let Some((Submission { program, .. }, sender)) = next() {
            let program = program.as_ref().map_err(Clone::clone);
            let session = program.and_then(|program| Session::start(program, options_of_one));
            _ = sender.send(session.and_then(|mut session| test(&mut session)));
        }
    };
    std::thread::scope(|scope| {
        (0..options.jobs.min(submissions.len())).for_each(|_| _ = scope.spawn(work));
        let outcome = submissions.iter().zip(results).try_for_each(|(submission, result)| {
            report(submission, result.recv().map_err(|_| Fatal::Quiet)?)
        });
        waiting.lock().by_ref().for_each(drop);
        outcome
    })
}
