//! One program's runs, and those of a whole class at once.

use crate::exit::{Fatal, Outcome};
use crate::program::{Judged, Program, Runner, in_parallel};
use crate::report::test::Test;
use crate::stress::setup::unread_input;
use crate::sys::process::can_confine;
use puzzled_puzzles::Judge;

/// More of an output than any report shows, in characters.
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
    pub has_stopped: bool,
    options: Options,
    /// Once that has been looked into: why the program does not read its input, if it does not.
    unread: Option<Option<String>>,
}

impl<'a> Session<'a> {
    pub fn start(program: &'a Outcome<Program>, options: Options) -> Outcome<Self> {
        let program = program.as_ref().map_err(Clone::clone)?;
        let runner = Runner::start(options.judge, program, options.may_be_warm)?;
        Ok(Self { runner, has_stopped: false, options, unread: None })
    }

    /// A verdict for each test, up to the one that stops the session.
    pub fn run(&mut self, tests: &[Test]) -> Outcome<Vec<Judged>> {
        let (runner, mut runs) = (&self.runner, Vec::new());
        let take = |test: &Test, run: Outcome<Judged>| {
            let run = run?;
            // To find out, the program is run again, and the runs of a command may have effects.
            let may_ask = self.unread.is_none() && runner.program.source().is_some();
            if may_ask && run.has_ended_wrongly() && !run.has_read_input {
                self.unread = Some(unread_input(runner, &test.trial, &run)?.map(|it| it.message));
            }
            self.has_stopped = self.options.stops_at_failure && !run.is_accepted();
            runs.push(Judged { stdout: run.stdout.chars().take(KEPT_OUTPUT).collect(), ..run });
            if self.has_stopped { Err(Fatal::Quiet) } else { Ok(()) }
        };
        let outcome = in_parallel(tests, self.options.jobs, |test| runner.run(&test.trial), take);
        if self.has_stopped { Ok(runs) } else { outcome.map(|()| runs) }
    }

    /// What the user should know about the program.
    pub fn notes(&self) -> Vec<String> {
        let later = self.runner.layout_note().into_iter().chain(self.unread.clone().flatten());
        self.runner.built.notes.iter().cloned().chain(later).collect()
    }
}

/// Whose program it is, and the program.
pub type Submission = (String, Outcome<Program>);

/// Builds several programs at once, and gives each to `test` on a thread of its own. `report` gets
/// the results in order. One missing compiler or file does not cost the others theirs.
pub fn test_all<T: Send>(
    submissions: &[Submission],
    options: Options,
    test: impl Fn(&mut Session) -> Outcome<T> + Sync,
    report: impl FnMut(&Submission, Outcome<T>) -> Outcome,
) -> Outcome {
    let programs = submissions.iter().flat_map(|(_, program)| program);
    if programs.filter(|program| !program.is_trusted).count() > 1 && !can_confine() {
        let cause = "this system cannot keep programs from your files, or from each other's";
        return Err(Fatal::bad(format!("{cause}; to run several all the same, give --trust")));
    }
    let of_one = Options { jobs: options.jobs / submissions.len().max(1), ..options };
    let work = |(_, program): &Submission| test(&mut Session::start(program, of_one)?);
    in_parallel(submissions, options.jobs, work, report)
}
