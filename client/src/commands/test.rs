//! `puzzle test`.

use super::args::{Common, Puzzle};
use super::program::ProgramArgs;
use crate::exit::{Exit, Outcome};
use crate::input::text::significant_lines;
use crate::input::{Input, Inputs};
use crate::message::Message;
use crate::pipeline::{Case, Event, Pipeline};
use crate::program::{Judged, Runner, Trial, Verdict};
use crate::report::run::RunRecord;
use crate::report::{Record, Reporter, print, print_json};
use clap::Args;
use puzzled_puzzles::{Detail, Item, Judge, Reader};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Serialize)]
struct Tested<'a> {
    #[serde(flatten)]
    record: Record<'a>,
    #[serde(flatten)]
    run: RunRecord<'a>,
}

struct Tester<'a> {
    runner: Runner<'a>,
    reporter: &'a Reporter,
    is_json: bool,
    /// The runs that wait for others to start with, and where each is from.
    trials: Vec<Trial>,
    origins: Vec<(Input, Vec<Case>)>,
    tally: BTreeMap<Verdict, u64>,
}

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// Files and folders of inputs; - is standard input
    #[arg(value_name = "PATH", default_value = "test")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub program: ProgramArgs,
}

pub fn run(args: &Test, common: &Common, reporter: &Reporter) -> Outcome {
    let (judge, backend) = (args.puzzle.judge, common.backend()?);
    let pipeline = Pipeline::new(backend, judge, Detail::Route).with_stored_answers();
    let program = args.program.program();
    let runner = Runner::new(judge, &program, common.jobs)?;
    let mut tester = Tester {
        runner,
        reporter,
        is_json: common.json,
        trials: Vec::new(),
        origins: Vec::new(),
        tally: BTreeMap::new(),
    };
    // The cases for the next run, and their input.
    let mut group = Vec::new();
    let mut current = None;
    pipeline.each_case(Inputs::find(&args.paths), |event| match event {
        Event::Message(message) => {
            reporter.say(message);
            Ok(())
        }
        Event::End => {
            current.take().map_or(Ok(()), |input| tester.add(&input, std::mem::take(&mut group)))
        }
        Event::Case(input, case) => {
            current.get_or_insert_with(|| input.clone());
            if case.solved.is_err() {
                tester.add(input, std::mem::take(&mut group))?;
                return tester.refuse(input, &case);
            }
            check_stored_answer(judge, input, &case, reporter)?;
            group.push(case);
            if group.len() < judge.most_cases().unwrap_or(1) {
                Ok(())
            } else {
                tester.add(input, std::mem::take(&mut group))
            }
        }
    })?;
    tester.run_waiting()?;
    if !tester.tally.is_empty() && !common.json {
        let counts: Vec<_> = tester
            .tally
            .iter()
            .map(|(verdict, count)| format!("{count} {}", verdict.name()))
            .collect();
        reporter.say(Message::note(counts.join(", ")));
    }
    Ok(())
}

/// The program is judged against the solver, so a wrong stored answer is only ever bad data.
fn check_stored_answer(judge: Judge, input: &Input, case: &Case, reporter: &Reporter) -> Outcome {
    if let (Ok(solved), Some(stored)) = (&case.solved, &case.stored) {
        let grade = judge.grade(&solved.board, solved.steps, Some(stored), None)?;
        if grade.verdict != puzzled_puzzles::Verdict::Optimal {
            let cause =
                format!("bad data: the stored answer disagrees with the solver ({})", grade.reason);
            reporter.say(Message::error(Exit::Bad, cause).at(input.label(), Some(case.line)));
        }
    }
    Ok(())
}

/// The file's own text, if it is these boards in one of the judge's layouts. A program that was
/// written for an older layout then gets that one.
fn own_layout(judge: Judge, input: &Input, boards: usize) -> Option<String> {
    let text: String =
        significant_lines(&input.small_text()?).flat_map(|line| [line, "\n"]).collect();
    let count = |item| if let Item::Boards(batch) = item { Some(batch.len()) } else { None };
    let found: Option<usize> = Reader::new(judge, text.as_bytes()).strict().map(count).sum();
    (found == Some(boards)).then_some(text)
}

impl Tester<'_> {
    fn add(&mut self, input: &Input, cases: Vec<Case>) -> Outcome {
        let (judge, Some(first)) = (self.runner.judge, cases.first()) else { return Ok(()) };
        let mut trial =
            Trial::new(judge, cases.iter().flat_map(|case| &case.solved).cloned().collect())?;
        if first.index == 0
            && let Some(text) = own_layout(judge, input, cases.len())
        {
            trial.input = text;
        }
        self.trials.push(trial);
        self.origins.push((input.clone(), cases));
        if self.trials.len() < self.runner.jobs { Ok(()) } else { self.run_waiting() }
    }

    fn refuse(&mut self, input: &Input, case: &Case) -> Outcome {
        self.run_waiting()?;
        if let Err(error) = case.result(input) {
            self.reporter.say(error);
        }
        if self.is_json {
            print_json(&Tested {
                record: Record::of(case, &input.name()),
                run: RunRecord::default(),
            })
        } else {
            print(format!("{}:{}: error\n", input.label(), case.line))
        }
    }

    fn run_waiting(&mut self) -> Outcome {
        let (trials, origins) =
            (std::mem::take(&mut self.trials), std::mem::take(&mut self.origins));
        for ((judged, trial), (input, cases)) in
            self.runner.run_together(&trials).zip(&trials).zip(origins)
        {
            let judged = judged?;
            *self.tally.entry(judged.verdict).or_default() += 1;
            self.report(&judged, trial, &input, &cases)?;
        }
        Ok(())
    }

    fn report(&self, judged: &Judged, trial: &Trial, input: &Input, cases: &[Case]) -> Outcome {
        let (judge, line, is_accepted) =
            (self.runner.judge, cases[0].line, judged.verdict == Verdict::Accepted);
        if !is_accepted {
            self.reporter.raise(Exit::Verdict);
        }
        if self.is_json {
            cases.iter().try_for_each(|case| {
                print_json(&Tested {
                    record: Record::of(case, &input.name()),
                    run: judged.record(),
                })
            })?;
        } else {
            let comparison =
                if is_accepted { String::new() } else { judged.comparison(judge, trial) };
            print(format!("{}:{line}: {}\n{comparison}", input.label(), judged.headline()))?;
        }
        if let Some(limit) = judge
            .time_limit()
            .filter(|&limit| judged.time > limit && judged.verdict != Verdict::TimeLimit)
        {
            let warning = format!(
                "the run took {:.2} s, past the judge's time of {} s",
                judged.time.as_secs_f64(),
                limit.as_secs()
            );
            self.reporter.say(Message::warning(warning).at(input.label(), Some(line)));
        }
        Ok(())
    }
}
