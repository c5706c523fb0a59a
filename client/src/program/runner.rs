//! Runs one program on trials, and gives each run its verdict.

use super::capture::{self, Keep};
use super::hackerrank::{self, Layout, OutputFile};
use super::launch::Launch;
use super::process::{self, Ending, InputFile, Run};
use super::source::Built;
use super::start;
use super::submission::{Origin, Program};
use super::trial::Trial;
use super::verdict::{Judged, Verdict};
use super::warm::WarmPool;
use super::watch::{Exceeded, RunLimits};
use crate::exit::{Fatal, Outcome};
use crate::sys::interrupt;
use crate::sys::process::set_inherited_limits;
use puzzled_puzzles::Judge;
use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::process::Stdio;
use std::sync::OnceLock;
use std::time::Duration;

/// Endless recursion should crash before it counts as too much memory, as it does on a judge.
const LARGEST_STACK: usize = 512 << 20;
/// Any pipe takes this much without a reader.
const PIPE_BYTES: usize = 4096;

pub struct Runner<'a> {
    pub judge: Judge,
    pub program: &'a Program,
    pub jobs: usize,
    /// How a fresh process starts, or the verdict on a source that does not compile.
    launch: Result<Launch, Judged>,
    /// Before `source`, so that the servers have ended when their files are removed.
    warm: Option<WarmPool>,
    source: Option<Built>,
    /// Once it has been tested: the one HackerRank layout that the program reads.
    only_layout: OnceLock<Option<Layout>>,
}

impl<'a> Runner<'a> {
    /// Builds the program, if it is a source.
    pub fn new(judge: Judge, program: &'a Program, jobs: Option<usize>) -> Outcome<Self> {
        interrupt::include_termination()?;
        interrupt::include_suspension()?;
        let stack = program.memory.min(LARGEST_STACK);
        set_inherited_limits(stack);
        let (launch, warm, source) = match &program.origin {
            Origin::Command(words) => (Ok(Launch::new(&words[0]).args(&words[1..])), None, None),
            Origin::Source(path, language) => {
                let (built, executable) = language.build(path, judge, program.memory, stack)?;
                match executable {
                    Ok(executable) => (Ok(executable.fresh), executable.warm, Some(built)),
                    Err(verdict) => (Err(*verdict), None, Some(built)),
                }
            }
        };
        Ok(Self {
            judge,
            program,
            jobs: jobs.unwrap_or(1),
            launch,
            warm: warm.map(|launch| WarmPool::new(launch, hackerrank::is_its_judge(judge))),
            source,
            only_layout: OnceLock::new(),
        })
    }

    /// Starts a fresh process for every run.
    pub fn always_fresh(self) -> Self {
        Self { warm: None, ..self }
    }

    /// The verdict on a source that does not compile. Every run of it gets that one.
    pub fn compile_error(&self) -> Option<&Judged> {
        self.launch.as_ref().err()
    }

    /// What the user should know about how the source was built.
    pub fn notes(&self) -> &[String] {
        self.source.as_ref().map_or(&[], |source| &source.notes)
    }

    /// Whether the source only defines functions, and nothing calls them.
    pub fn lacks_main(&self) -> bool {
        self.source.as_ref().is_some_and(|source| source.lacks_main)
    }

    /// A file such as `input.txt` that the source names.
    pub fn named_input_file(&self) -> Option<&str> {
        self.source.as_ref()?.named_input_file.as_deref()
    }

    /// Runs the trial in a fresh process.
    pub fn run(&self, trial: &Trial, time_limit: Duration) -> Outcome<Judged> {
        self.run_on(&self.input_for(trial), trial, time_limit)
    }

    /// Runs the trial in a warm interpreter if there is one. A failure there is not confirmed.
    pub fn run_warm(&self, trial: &Trial, time_limit: Duration) -> Outcome<Judged> {
        interrupt::check()?;
        let limits = self.limits(time_limit);
        match self.warm.as_ref().and_then(|pool| pool.run(&self.input_for(trial), limits)) {
            Some(run) => Ok(Judged { is_warm: true, ..self.judged(run, trial, time_limit)? }),
            None => self.run(trial, time_limit),
        }
    }

    /// Runs the trials side by side. One that failed in a warm interpreter, or ran out of time among
    /// others, is run again alone in a fresh process when the iterator gets to it.
    pub fn run_together(&self, trials: &[Trial]) -> impl Iterator<Item = Outcome<Judged>> {
        let limit = self.program.time;
        let runs: Vec<_> = match trials {
            [only] => vec![self.run_warm(only, limit)],
            _ => std::thread::scope(|scope| {
                let threads: Vec<_> = trials
                    .iter()
                    .map(|trial| scope.spawn(move || self.run_warm(trial, limit)))
                    .collect();
                let results = threads.into_iter().map(|thread| thread.join());
                results
                    .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                    .collect()
            }),
        };
        runs.into_iter().zip(trials).map(move |(first, trial)| {
            let first = first?;
            let is_doubtful = match first.verdict {
                Verdict::Accepted => false,
                Verdict::TimeLimit => first.is_warm || trials.len() > 1,
                _ => first.is_warm,
            };
            if !is_doubtful {
                return Ok(first);
            }
            let second = self.run(trial, limit)?;
            if let Some(pool) = self.warm.as_ref().filter(|_| second.verdict != first.verdict) {
                pool.count_fault();
            }
            Ok(second)
        })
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
            self.run_fresh(launch, stdin.into(), self.program.time)?;
        }
        Ok(reader.read_to_end(&mut Vec::new()).map_err(cannot_pipe)? < start.len())
    }

    /// To be called when `failed` fails before any trial has passed. If the program reads only the
    /// HackerRank layout that `failed` is not in, every later run gets that layout, and this returns
    /// a note that says so.
    pub fn switch_layout(&self, failed: &Trial) -> Outcome<Option<&'static str>> {
        if !hackerrank::is_its_judge(self.judge) || self.only_layout.get().is_some() {
            return Ok(None);
        }
        let probe = hackerrank::layout_probe(self.judge)?;
        let reads = |layout: Layout| -> Outcome<bool> {
            let input = layout.write(self.judge, &probe).unwrap_or_default();
            Ok(self.run_on(&input, &probe, self.program.time)?.verdict == Verdict::Accepted)
        };
        let is_older = Layout::Older.write(self.judge, failed).as_ref() == Some(&failed.input);
        let (given, other) = if is_older {
            (Layout::Older, Layout::Current)
        } else {
            (Layout::Current, Layout::Older)
        };
        let only = if !reads(given)? && reads(other)? { Some(other) } else { None };
        Ok(self.only_layout.get_or_init(|| only).map(Layout::note))
    }

    fn input_for<'t>(&self, trial: &'t Trial) -> Cow<'t, str> {
        let layout = self.only_layout.get().copied().flatten();
        let rewritten = layout.and_then(|layout| layout.write(self.judge, trial));
        rewritten.map_or(Cow::Borrowed(&trial.input), Cow::Owned)
    }

    fn limits(&self, time: Duration) -> RunLimits {
        RunLimits { time, memory: self.program.memory }
    }

    fn run_on(&self, input: &str, trial: &Trial, time_limit: Duration) -> Outcome<Judged> {
        let launch = match &self.launch {
            Ok(launch) => launch,
            Err(verdict) => return Ok(verdict.clone()),
        };
        let (mut file, stdin) = InputFile::new(input)?;
        let run = self.run_fresh(launch, stdin.into(), time_limit)?;
        Ok(Judged { has_read_input: file.shows_reading(), ..self.judged(run, trial, time_limit)? })
    }

    fn run_fresh(&self, launch: &Launch, stdin: Stdio, time_limit: Duration) -> Outcome<Run> {
        let mut command = launch.command();
        command.stdin(stdin);
        let output_file = hackerrank::is_its_judge(self.judge)
            .then(|| OutputFile::offer(&mut command))
            .transpose()
            .map_err(|error| Fatal::bad(format!("cannot make a temporary folder: {error}")))?;
        let output_file = output_file.as_ref();
        let mut run = process::run(command, self.limits(time_limit), Keep::End, output_file)?;
        if let Some(output) = output_file.and_then(OutputFile::take) {
            run.stdout = output;
        }
        Ok(run)
    }

    fn judged(&self, run: Run, trial: &Trial, time_limit: Duration) -> Outcome<Judged> {
        let stdout = run.stdout.text();
        let mut stderr = run.stderr.text();
        if let Some(source) = &self.source {
            stderr = source.restore_names(&stderr);
        }
        let out_of_memory = || {
            (Verdict::MemoryLimit, format!("more than {} MiB of memory", self.program.memory >> 20))
        };
        let mut case = 0;
        let mut faults = Vec::new();
        let (verdict, reason) = match run.ending {
            Ending::Exceeded(Exceeded::Time) => {
                (Verdict::TimeLimit, format!("still running after {} s", time_limit.as_secs_f64()))
            }
            Ending::Exceeded(Exceeded::Memory) => out_of_memory(),
            Ending::Exceeded(Exceeded::Output) => {
                (Verdict::OutputLimit, format!("more than {} MiB of output", capture::LIMIT >> 20))
            }
            Ending::Failure { code, description } => match &self.program.origin {
                Origin::Source(_, language) if language.ran_out_of_heap(&stderr) => out_of_memory(),
                Origin::Source(..) => (Verdict::RuntimeError, description),
                Origin::Command(words) => {
                    start::check_it_started(&words[1..], code, &stderr)?;
                    (Verdict::RuntimeError, description)
                }
            },
            Ending::Success => {
                faults = trial.faults_in(self.judge, &stdout)?;
                match faults.iter().enumerate().find_map(|(at, fault)| Some((at, fault.as_ref()?)))
                {
                    None => (Verdict::Accepted, String::new()),
                    Some((_, fault)) if faults.len() == 1 => (Verdict::WrongAnswer, fault.clone()),
                    Some((wrong, fault)) => {
                        case = wrong;
                        (Verdict::WrongAnswer, format!("{fault} for case {}", wrong + 1))
                    }
                }
            }
        };
        Ok(Judged {
            verdict,
            reason,
            case,
            faults,
            time: run.time,
            cpu_time: run.cpu_time,
            memory: run.memory,
            is_warm: false,
            has_read_input: true,
            stdout,
            stderr,
        })
    }
}
