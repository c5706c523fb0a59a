//! Runs one program on trials, and gives each run its verdict.

use super::capture;
use super::hackerrank::{self, Layout};
use super::launch::Launch;
use super::process::{self, Ending, Execution, Feed};
use super::source::{self, Built, STACK, Settings, Variant};
use super::start;
use super::submission::{Origin, Program};
use super::symptoms::{self, Exhausted, Finding};
use super::trial::Trial;
use super::verdict::{Judged, Verdict};
use super::warm::{SWITCH, WarmPool};
use super::watch::{Exceeded, RunLimits};
use crate::exit::{Fatal, Outcome};
use crate::sys::interrupt;
use crate::sys::process::set_inherited_limits;
use puzzled_puzzles::Judge;
use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Any pipe takes this much without a reader.
const PIPE_BYTES: usize = 4096;

pub struct Runner<'a> {
    pub judge: Judge,
    pub program: &'a Program,
    pub jobs: usize,
    settings: Settings,
    /// How a fresh process starts, or the verdict on a source that does not compile.
    launch: Result<Launch, Judged>,
    /// Before `built`, so that the servers have ended when their files are removed.
    warm: Option<WarmPool>,
    built: Option<Built>,
    /// Once it has been tested: the one HackerRank layout that the program reads.
    only_layout: OnceLock<Option<Layout>>,
    /// Whether a fresh run has been accepted.
    has_passed: AtomicBool,
}

impl<'a> Runner<'a> {
    /// Builds the program, if it is a source. Only if no run is warm are the time and the memory
    /// those that a judge would see.
    pub fn start(judge: Judge, program: &'a Program, jobs: usize, is_warm: bool) -> Outcome<Self> {
        interrupt::include_termination()?;
        interrupt::include_suspension()?;
        set_inherited_limits(STACK);
        let Program { memory, is_trusted, .. } = *program;
        let settings = Settings { judge, memory, is_trusted, is_warm, recipe: None };
        Self::build(program, jobs, settings, Variant::default())
    }

    /// Builds a changed copy of the source, in the way that worked for the source itself.
    pub fn variant(&self, variant: Variant) -> Outcome<Self> {
        let recipe = self.built.as_ref().and_then(|built| built.recipe);
        let memory = self.program.memory.saturating_mul(if variant.has_sanitizers { 4 } else { 1 });
        let settings = Settings { recipe, memory, ..self.settings };
        let runner = Self::build(self.program, self.jobs, settings, variant)?;
        runner.only_layout.get_or_init(|| self.only_layout.get().copied().flatten());
        Ok(runner)
    }

    /// The build with sanitizers, if the language has them, they are installed, and this one has none.
    pub fn sanitized(&self) -> Outcome<Option<Self>> {
        let is_plain = self.built.as_ref().is_some_and(|built| !built.has_sanitizers);
        let source = self.program.source().filter(|_| is_plain);
        if !source.is_some_and(|source| source::has_sanitizers(source.language, self.settings)) {
            return Ok(None);
        }
        // The library checks an index against a vector's size, and a sanitizer only its capacity.
        let flags = &["-D_GLIBCXX_ASSERTIONS"];
        let runner = self.variant(Variant { text: None, flags, has_sanitizers: true })?;
        Ok(runner.launch.is_ok().then_some(runner))
    }

    fn build(
        program: &'a Program,
        jobs: usize,
        settings: Settings,
        variant: Variant,
    ) -> Outcome<Self> {
        let (built, launch, warm) = match &program.origin {
            Origin::Command(words) => (None, Ok(Launch::new(&words[0]).args(&words[1..])), None),
            Origin::Source(source) => match source::build(source, settings, variant)? {
                (built, Ok(executable)) => (Some(built), Ok(executable.fresh), executable.warm),
                (built, Err(verdict)) => (Some(built), Err(verdict), None),
            },
        };
        let judge = settings.judge;
        let for_judge =
            |launch| Launch { has_output_file: hackerrank::is_its_judge(judge), ..launch };
        let (launch, warm) = (launch.map(for_judge), warm.map(for_judge).map(WarmPool::new));
        let (only_layout, has_passed) = Default::default();
        Ok(Self { judge, program, jobs, settings, launch, warm, built, only_layout, has_passed })
    }

    /// The verdict on a source that does not compile. Every run of it gets that one.
    pub fn compile_error(&self) -> Option<&Judged> {
        self.launch.as_ref().err()
    }

    /// What the user should know about how the source was built.
    pub fn notes(&self) -> &[String] {
        self.built.as_ref().map_or(&[], |built| &built.notes)
    }

    pub fn warnings(&self) -> &[Finding] {
        self.built.as_ref().map_or(&[], |built| &built.warnings)
    }

    /// Whether the source only defines functions, and nothing calls them.
    pub fn lacks_main(&self) -> bool {
        self.built.as_ref().is_some_and(|built| built.lacks_main)
    }

    /// A file such as `input.txt` that the source names.
    pub fn named_input_file(&self) -> Option<&str> {
        self.built.as_ref()?.named_input_file.as_deref()
    }

    /// Set once the program has turned out to read only HackerRank's other layout.
    pub fn layout_note(&self) -> Option<&'static str> {
        self.only_layout.get()?.map(Layout::note)
    }

    /// The text that the program gets for this trial.
    pub fn input_for<'t>(&self, trial: &'t Trial) -> Cow<'t, str> {
        let layout = self.only_layout.get().copied().flatten();
        let rewritten = layout.and_then(|layout| layout.write(self.judge, trial));
        rewritten.map_or(Cow::Borrowed(&trial.input), Cow::Owned)
    }

    /// Runs the trial in a fresh process.
    pub fn run(&self, trial: &Trial, time_limit: Duration) -> Outcome<Judged> {
        self.run_fresh(&self.input_for(trial), trial, time_limit, 0)
    }

    /// Runs the trial in a warm interpreter if there is one. A failure there is not confirmed.
    pub fn run_warm(&self, trial: &Trial, time_limit: Duration) -> Outcome<Judged> {
        self.run_switched(trial, time_limit, 0)
    }

    /// Like [`Self::run_warm`], with a number for a variant to read from `PUZZLE_SWITCH`.
    pub fn run_switched(&self, trial: &Trial, limit: Duration, switch: u32) -> Outcome<Judged> {
        let fresh = || self.run_fresh(&self.input_for(trial), trial, limit, switch);
        self.try_warm(trial, limit, switch)?.map_or_else(fresh, Ok)
    }

    fn try_warm(&self, trial: &Trial, limit: Duration, switch: u32) -> Outcome<Option<Judged>> {
        interrupt::check()?;
        let run = |pool: &WarmPool| pool.run(&self.input_for(trial), self.limits(limit), switch);
        let judged = self.warm.as_ref().and_then(run).map(|run| self.judged(run, trial, limit));
        Ok(judged.transpose()?.map(|judged| Judged { is_warm: true, ..judged }))
    }

    /// Runs the trials side by side, and gives each the verdict of a fresh process.
    pub fn run_together(&self, trials: &[Trial]) -> impl Iterator<Item = Outcome<Judged>> {
        let limit = self.program.time;
        let layout = self.layout_note();
        let runs: Vec<_> = match trials {
            [only] => vec![self.run_confirmed(only)],
            _ => std::thread::scope(|scope| {
                let start = |trial| scope.spawn(move || self.run_confirmed(trial));
                let threads: Vec<_> = trials.iter().map(start).collect();
                let results = threads.into_iter().map(|thread| thread.join());
                results
                    .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect()
            }),
        };
        runs.into_iter().zip(trials).map(move |(first, trial)| {
            let first = first?;
            if first.verdict == Verdict::Accepted || !hackerrank::is_its_judge(self.judge) {
                return Ok(first);
            }
            if self.only_layout.get().is_none() {
                let run = |input: &str, probe: &Trial| self.run_fresh(input, probe, limit, 0);
                _ = self.only_layout.set(Layout::better_than_that_of(self.judge, trial, run)?);
            }
            // The whole group ran in the layout that the program cannot read.
            if self.layout_note() == layout { Ok(first) } else { self.run(trial, limit) }
        })
    }

    /// A warm run stands only if it passes within half of each limit, and the program has shown
    /// that it can start in a fresh process.
    fn run_confirmed(&self, trial: &Trial) -> Outcome<Judged> {
        let has_passed = self.has_passed.load(Ordering::Relaxed);
        let warm = if has_passed { self.try_warm(trial, self.program.time / 2, 0)? } else { None };
        let was_accepted = warm.as_ref().map(|warm| warm.verdict == Verdict::Accepted);
        if let Some(warm) = warm.filter(|warm| warm.memory <= self.settings.memory / 2)
            && warm.verdict == Verdict::Accepted
        {
            return Ok(warm);
        }
        let fresh = self.run(trial, self.program.time)?;
        let is_accepted = fresh.verdict == Verdict::Accepted;
        self.has_passed.fetch_or(is_accepted, Ordering::Relaxed);
        // Warm runs are of no use if they disagree, or only make a slow program run twice.
        if let (Some(pool), Some(was_accepted)) = (&self.warm, was_accepted)
            && (was_accepted != is_accepted || fresh.verdict == Verdict::TimeLimit)
        {
            pool.count_fault();
        }
        Ok(fresh)
    }

    /// Whether the program takes anything from its standard input, for when a run left no sign of
    /// it. This runs it again on a pipe, which shows every read, as a file may not.
    pub fn reads_input(&self, trial: &Trial) -> Outcome<bool> {
        let start = &trial.input.as_bytes()[..trial.input.len().min(PIPE_BYTES)];
        let filled_pipe = || -> io::Result<_> {
            let (reader, mut writer) = io::pipe()?;
            writer.write_all(start)?;
            Ok((reader.try_clone()?, reader))
        };
        let cannot_pipe = |error| Fatal::bad(format!("cannot use a pipe: {error}"));
        let (stdin, mut reader) = filled_pipe().map_err(cannot_pipe)?;
        if let Ok(launch) = &self.launch {
            process::run(launch, Feed::Pipe(stdin), self.limits(self.program.time))?;
        }
        Ok(reader.read_to_end(&mut Vec::new()).map_err(cannot_pipe)? < start.len())
    }

    fn limits(&self, time: Duration) -> RunLimits {
        RunLimits { time, memory: self.settings.memory, files: capture::LIMIT }
    }

    fn run_fresh(
        &self,
        input: &str,
        trial: &Trial,
        limit: Duration,
        switch: u32,
    ) -> Outcome<Judged> {
        let launch = match &self.launch {
            Ok(launch) if self.built.is_some() => &launch.clone().env(SWITCH, switch.to_string()),
            Ok(launch) => launch,
            Err(verdict) => return Ok(verdict.clone()),
        };
        self.judged(process::run(launch, Feed::Text(input), self.limits(limit))?, trial, limit)
    }

    fn judged(&self, run: Execution, trial: &Trial, time_limit: Duration) -> Outcome<Judged> {
        let Execution { time, cpu_time, memory, has_read_input, .. } = run;
        let (stdout, stderr) = (run.stdout.start(), run.stderr.end());
        let mut judged =
            Judged { time, cpu_time, memory, has_read_input, stdout, stderr, ..Judged::default() };
        if let Some(built) = &self.built {
            judged.stderr = built.restore_names(&judged.stderr);
            if built.has_sanitizers && matches!(run.ending, Ending::Failure { .. }) {
                let stderr = built.restore_names(&run.stderr.start());
                judged.sanitizer = Finding::sanitizer_report(&stderr, &built.files);
            }
        }
        let report = judged.sanitizer.as_ref();
        let report = report.map(|it| format!("{}:{}: {}", it.file, it.line, it.message));
        let seconds = time_limit.as_secs_f64();
        let out_of_memory = || {
            (
                Verdict::MemoryLimit,
                format!("more than {} MiB of memory", self.settings.memory >> 20),
            )
        };
        (judged.verdict, judged.reason) = match run.ending {
            Ending::Exceeded(Exceeded::Time) => {
                (Verdict::TimeLimit, format!("still running after {seconds} s"))
            }
            Ending::Exceeded(Exceeded::Idle) => {
                (Verdict::TimeLimit, format!("waiting, and using no CPU, for {seconds} s"))
            }
            Ending::Exceeded(Exceeded::Memory) => out_of_memory(),
            Ending::Exceeded(Exceeded::Output) => {
                (Verdict::OutputLimit, format!("more than {} MiB of output", capture::LIMIT >> 20))
            }
            Ending::Failure { code, description } => match &self.program.origin {
                Origin::Command(words) => {
                    start::check_it_started(&words[1..], code, &judged.stderr)?;
                    (Verdict::RuntimeError, description)
                }
                _ if judged.exhausted() == Some(Exhausted::Heap) => out_of_memory(),
                _ => (Verdict::RuntimeError, report.unwrap_or(description)),
            },
            Ending::Success => {
                judged.faults = trial.faults_in(self.judge, &judged.stdout)?;
                judged.case = judged.faults.iter().position(Option::is_some).unwrap_or(0);
                match judged.faults.get(judged.case) {
                    Some(Some(fault)) if judged.faults.len() > 1 => {
                        (Verdict::WrongAnswer, format!("{fault} for case {}", judged.case + 1))
                    }
                    Some(Some(fault)) => (Verdict::WrongAnswer, fault.clone()),
                    _ => (Verdict::Accepted, String::new()),
                }
            }
        };
        if judged.verdict != Verdict::Accepted
            && self.launch.as_ref().is_ok_and(Launch::is_confined)
            && let Some(refusal) = symptoms::refusal(&judged.stderr)
        {
            judged.reason += &format!("; {refusal}");
        }
        Ok(judged)
    }
}
