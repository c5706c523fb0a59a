//! Runs one program on trials, and gives each run its verdict.

use super::capture::{KEPT_END, LIMIT};
use super::launch::Launch;
use super::process::{self, Feed};
use super::source::{self, Built, STACK, Settings, Source};
use super::submission::{Origin, Program};
use super::symptoms::{self, Suspect};
use super::trial::Trial;
use super::verdict::{Judged, Verdict};
use super::warm::{SWITCH, WarmPool};
use super::watch::RunLimits;
use super::{hackerrank, start};
use crate::exit::{Fatal, Outcome};
use crate::sys::interrupt;
use crate::sys::process::{can_confine, set_inherited_limits};
use puzzled_puzzles::Judge;
use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::sync::OnceLock;
use std::time::Duration;

/// Any pipe takes this much without a reader.
const PIPE_BYTES: usize = 4096;

pub struct Runner<'a> {
    pub judge: Judge,
    pub program: &'a Program,
    settings: Settings,
    /// Before `built`, so that the servers have ended when their files are removed.
    warm: WarmPool,
    pub built: Built,
    /// Once it has been tested: if it reads only one of HackerRank's layouts, whether the older.
    only_layout: OnceLock<Option<bool>>,
    /// Set once a fresh run has been accepted.
    has_passed: OnceLock<()>,
}

impl<'a> Runner<'a> {
    /// Builds the program, if it is a source. Only if no run is warm are the time and the memory
    /// those that a judge would see.
    pub fn start(judge: Judge, program: &'a Program, is_warm: bool) -> Outcome<Self> {
        interrupt::include_termination()?;
        set_inherited_limits(STACK);
        let Program { memory, is_trusted, .. } = *program;
        let (has_sanitizers, flags, recipe) = Default::default();
        let settings =
            Settings { judge, memory, is_trusted, is_warm, has_sanitizers, flags, recipe };
        let built = match &program.origin {
            Origin::Command(words) => Built::of_command(Launch::new(&words[0]).args(&words[1..])),
            Origin::Source(source) => source::build(source, settings)?,
        };
        Ok(Self::new(program, settings, built))
    }

    fn new(program: &'a Program, settings: Settings, mut built: Built) -> Self {
        let judge = settings.judge;
        let (warm, only_layout, has_passed) = Default::default();
        for launch in built.warm.iter_mut().chain([&mut built.fresh]) {
            launch.has_output_file = hackerrank::is_its_judge(judge);
        }
        Self { judge, program, settings, warm, built, only_layout, has_passed }
    }

    /// Builds a changed copy of the source, with more flags for its compiler.
    pub fn edited(&self, copy: &Source, flags: &'static str) -> Outcome<Self> {
        self.rebuilt(copy, Settings { flags, ..self.settings })
    }

    /// The build with sanitizers, if the language has them, they are installed, and this one has
    /// none.
    pub fn sanitized(&self) -> Outcome<Option<Self>> {
        let can_have_them = |source: &&Source| source::has_sanitizers(source, self.settings);
        let source = self.program.source().filter(|_| !self.built.has_sanitizers);
        let Some(source) = source.filter(can_have_them) else { return Ok(None) };
        // The library checks an index against a vector's size, and a sanitizer only its capacity.
        let (flags, memory) = ("-D_GLIBCXX_ASSERTIONS", self.program.memory.saturating_mul(4));
        let settings = Settings { has_sanitizers: true, flags, memory, ..self.settings };
        self.rebuilt(source, settings).map(Some)
    }

    /// Builds in the way that worked for the program itself.
    fn rebuilt(&self, source: &Source, settings: Settings) -> Outcome<Self> {
        let built = source::build(source, Settings { recipe: self.built.recipe, ..settings })?;
        let only_layout = self.layout().into();
        Ok(Self { only_layout, ..Self::new(self.program, settings, built) })
    }

    fn layout(&self) -> Option<bool> {
        *self.only_layout.get()?
    }

    /// Set once the program has turned out to read only HackerRank's other layout.
    pub fn layout_note(&self) -> Option<String> {
        let layout = if self.layout()? { "older" } else { "current" };
        Some(format!("the program reads only HackerRank's {layout} layout, so it gets that"))
    }

    /// The text that the program gets for this trial.
    pub fn input_for<'t>(&self, trial: &'t Trial) -> Cow<'t, str> {
        let rewritten = self.layout().and_then(|older| hackerrank::write(self.judge, trial, older));
        rewritten.map_or(Cow::Borrowed(&trial.input), Cow::Owned)
    }

    /// Runs the trial in a fresh process, under the program's own limit.
    pub fn run_fresh(&self, trial: &Trial) -> Outcome<Judged> {
        self.run_on(&self.input_for(trial), trial, self.program.time, 0)
    }

    /// Runs the trial in a warm interpreter if there is one. A failure there is not confirmed. An
    /// edited copy reads `switch` from `PUZZLE_SWITCH`.
    pub fn run_warm(&self, trial: &Trial, limit: Duration, switch: u32) -> Outcome<Judged> {
        let fresh = || self.run_on(&self.input_for(trial), trial, limit, switch);
        self.try_warm(trial, limit, switch)?.map_or_else(fresh, Ok)
    }

    fn try_warm(&self, trial: &Trial, limit: Duration, switch: u32) -> Outcome<Option<Judged>> {
        interrupt::check()?;
        let run =
            |server| self.warm.run(server, &self.input_for(trial), self.limits(limit), switch);
        let Some(run) = self.built.warm.as_ref().and_then(run) else { return Ok(None) };
        self.judged(Judged { is_warm: true, has_read_input: true, ..run }, trial).map(Some)
    }

    /// Gives the trial the verdict of a fresh process. A warm run stands for one if it passes
    /// within half of each limit, and the program has shown that it can start in a fresh process.
    pub fn run(&self, trial: &Trial) -> Outcome<Judged> {
        let (time, input) = (self.program.time, self.input_for(trial));
        let has_passed = self.has_passed.get().is_some();
        let warm = if has_passed { self.try_warm(trial, time / 2, 0)? } else { None };
        let was_accepted = warm.as_ref().map(Judged::is_accepted);
        let stands = |run: &Judged| run.is_accepted() && run.memory <= self.program.memory / 2;
        if let Some(run) = warm.filter(stands) {
            return Ok(run);
        }
        let fresh = self.run_on(&input, trial, time, 0)?;
        // Warm runs are of no use if they disagree, or only make a slow program run twice.
        let is_slow = fresh.verdict == Verdict::TimeLimit;
        if was_accepted.is_some_and(|was_accepted| was_accepted != fresh.is_accepted() || is_slow) {
            self.warm.count_fault();
        }
        if fresh.is_accepted() {
            _ = self.has_passed.set(());
        } else if hackerrank::is_its_judge(self.judge) {
            let run = |input: &str, probe: &Trial| self.run_on(input, probe, time, 0);
            self.only_layout
                .get_or_init(|| hackerrank::better_layout(self.judge, trial, run).ok()?);
            if self.input_for(trial) != input {
                return self.run_fresh(trial);
            }
        }
        Ok(fresh)
    }

    /// Whether the program takes anything from its standard input, for when a run left no sign of
    /// it. This runs it again on a pipe, which shows every read, as a file may not.
    pub fn reads_input(&self, trial: &Trial) -> Outcome<bool> {
        let start = &trial.input.as_bytes()[..trial.input.len().min(PIPE_BYTES)];
        let failed = |error| Fatal::bad(format!("cannot use a pipe: {error}"));
        let (mut reader, mut writer) = io::pipe().map_err(failed)?;
        let stdin = writer.write_all(start).and_then(|()| reader.try_clone()).map_err(failed)?;
        drop(writer);
        process::run(&self.built.fresh, Feed::Pipe(stdin), self.limits(self.program.time))?;
        Ok(reader.read_to_end(&mut Vec::new()).map_err(failed)? < start.len())
    }

    fn limits(&self, time: Duration) -> RunLimits {
        RunLimits { time, memory: self.settings.memory, files: LIMIT }
    }

    fn run_on(&self, input: &str, trial: &Trial, limit: Duration, switch: u32) -> Outcome<Judged> {
        let launch = match &self.built.error {
            Some(verdict) => return Ok(verdict.clone()),
            None if switch > 0 => &self.built.fresh.clone().env(SWITCH, switch.to_string()),
            None => &self.built.fresh,
        };
        self.judged(process::run(launch, Feed::Text(input), self.limits(limit))?, trial)
    }

    /// Adds what a run's outputs tell to what its process did.
    fn judged(&self, mut run: Judged, trial: &Trial) -> Outcome<Judged> {
        let stderr = self.built.restore_names(&run.stderr);
        let end = (stderr.len().saturating_sub(KEPT_END)..).find(|&at| stderr.is_char_boundary(at));
        run.stderr = stderr[end.unwrap_or(0)..].into();
        match (run.verdict, &self.program.origin) {
            (Verdict::Accepted, _) => trial.judge_output(self.judge, &mut run)?,
            (Verdict::RuntimeError, Origin::Command(words)) => {
                start::check_it_started(&words[1..], run.exit_code, &run.stderr)?
            }
            (Verdict::RuntimeError, _) if run.has_filled_heap() => {
                (run.verdict, run.reason) = self.limits(run.time).out_of_memory()
            }
            (Verdict::RuntimeError, _) if self.built.has_sanitizers => {
                run.sanitizer = Suspect::sanitizer_report(&stderr, &self.built.files);
                if let Some(Suspect { file, line, message, .. }) = &run.sanitizer {
                    run.reason = format!("{file}:{line}: {message}");
                }
            }
            _ => {}
        }
        if !run.is_accepted() && self.built.fresh.access.is_some() && can_confine() {
            run.reason.extend(symptoms::refusal(&run.stderr));
        }
        Ok(run)
    }
}
