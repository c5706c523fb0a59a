//! `puzzle check`.

use super::args::{Common, Puzzle};
use crate::exit::{Exit, Outcome};
use crate::input::json_lines::{Reply, is_json_lines, replies};
use crate::input::{Input, Inputs, Opened};
use crate::message::Message;
use crate::pipeline::SolverHandle;
use crate::pipeline::{Case, Event, Pipeline, Refused};
use crate::report::Reporter;
use crate::report::{Record, paint_verdict, print, print_json};
use crate::wording::printable;
use clap::Args;
use puzzled_puzzles::{Batch, Detail, Failure, Grade, Item, Verdict};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Serialize)]
struct Graded<'a> {
    #[serde(flatten)]
    record: Record<'a>,
    id: Option<&'a str>,
    verdict: Option<&'static str>,
    reason: Option<&'a str>,
    illegal_move: Option<usize>,
}

/// What is said to be a board's solution.
#[derive(Default)]
struct Claim<'a> {
    id: Option<&'a str>,
    answer: Option<&'a str>,
    moves: Option<&'a str>,
    /// Whether a reply was due, so that silence is itself a reply.
    is_due: bool,
}

struct Checker<'a> {
    reading: &'a Pipeline,
    reporter: &'a Reporter,
    is_json: bool,
    tally: BTreeMap<&'static str, u64>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// Inputs with their answers, or JSON lines; none, or -, is standard input
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Also hold inputs to the judge's limits and exact layout; answers become optional
    #[arg(long)]
    pub strict: bool,
}

pub fn run(args: &Check, common: &Common, reporter: &Reporter) -> Outcome {
    let backend = common.backend()?;
    let reading = &Pipeline {
        backend,
        judge: args.puzzle.judge,
        detail: Detail::Steps,
        is_strict: args.strict,
        wants_stored: true,
    };
    let (mut checker, mut solver) = (
        Checker { reading, reporter, is_json: common.json, tally: BTreeMap::new() },
        reading.backend.handle(),
    );
    let inputs = Inputs::find(&args.paths);
    inputs.errors.into_iter().for_each(|error| reporter.say(error));
    for input in inputs.list {
        let Ok(mut source) = input.open().map_err(|error| reporter.say(error)) else { continue };
        if is_json_lines(&input, &mut source) {
            checker.check_replies(&input, source, &mut solver)?;
        } else {
            reading.each_case_of(&input, source, &mut solver, |event| {
                let case = match event {
                    Event::Case(_, case) => case,
                    Event::Message(message) => {
                        reporter.say(message);
                        return Ok(());
                    }
                    Event::End => return Ok(()),
                };
                checker.check(
                    &input,
                    &case,
                    &Claim { answer: case.stored.as_deref(), ..Claim::default() },
                )
            })?;
        }
    }
    if !checker.tally.is_empty() && !common.json {
        let counts: Vec<_> =
            checker.tally.iter().map(|(name, count)| format!("{count} {name}")).collect();
        let errors = if reporter.has_reached(Exit::Bad) { "; see the errors above" } else { "" };
        reporter.say(Message::note(counts.join(", ") + errors));
    }
    Ok(())
}

impl Checker<'_> {
    fn check_replies(
        &mut self,
        input: &Input,
        source: Opened,
        solver: &mut SolverHandle,
    ) -> Outcome {
        let mut is_empty = true;
        for (index, (line, reply)) in (0..).zip(replies(source)) {
            is_empty = false;
            let batch =
                reply.as_ref().map_err(Failure::invalid).and_then(|reply| self.board_of(reply));
            let solved = match batch {
                Ok(batch) => self.reading.solve(&batch, solver)?.swap_remove(0).solved,
                Err(failure) => Err(Box::new(Refused { failure, line: None, excerpt: None })),
            };
            let mut claim = Claim { is_due: true, ..Claim::default() };
            if let Ok(reply) = &reply {
                (claim.id, claim.answer, claim.moves) =
                    (reply.id.as_deref(), reply.answer.as_deref(), reply.moves.as_deref());
                claim.is_due = !self.reading.is_strict;
            }
            self.check(
                input,
                &Case { judge: self.reading.judge, index, line, solved, stored: None },
                &claim,
            )?;
        }
        if is_empty {
            self.reporter.say(
                Message::error(Exit::Bad, "the input holds no instance").at(input.label(), None),
            );
        }
        Ok(())
    }

    fn board_of(&self, reply: &Reply) -> Result<Batch, Failure> {
        let (judge, text) = (self.reading.judge, reply.input.as_bytes());
        let breach = self
            .reading
            .is_strict
            .then(|| self.reading.reader(text))
            .into_iter()
            .flatten()
            .find_map(|item| match item {
                Item::Invalid { error, .. } | Item::Fault(error) => Some(error),
                _ => None,
            });
        let board = breach.map_or_else(|| judge.read(text), Err).map_err(Failure::from);
        Batch::new(
            judge,
            &[board
                .map_err(|failure| Failure::new(failure.code, format!("in `input`: {failure}")))?],
        )
    }

    fn check(&mut self, input: &Input, case: &Case, claim: &Claim) -> Outcome {
        let judge = self.reading.judge;
        let has_claim = claim.is_due || claim.answer.or(claim.moves).is_some();
        let solved = case.result(input).map_err(|error| self.reporter.say(error)).ok();
        let grade = match solved {
            Some(solved) if has_claim => {
                Some(judge.grade(&solved.board, solved.steps, claim.answer, claim.moves)?)
            }
            None if claim.is_due
                && case
                    .solved
                    .as_ref()
                    .is_err_and(|refused| refused.failure.code.is_bad_input()) =>
            {
                Some(Grade::new(Verdict::Unreadable, "the line holds no board to grade against"))
            }
            _ => None,
        };
        let (name, is_good) = match (&grade, solved) {
            (Some(grade), _) => (grade.verdict.name(), grade.verdict == Verdict::Optimal),
            (None, Some(_)) if self.reading.is_strict => ("valid", true),
            (None, Some(_)) => {
                let cause = "no stored answer: expected NAME.out, NAME.ans, or a note such as `ans: 4` after the board";
                self.reporter
                    .say(Message::error(Exit::Bad, cause).at(input.label(), Some(case.line)));
                ("error", false)
            }
            (None, None) => ("error", false),
        };
        if !is_good {
            self.reporter.raise(Exit::Verdict);
        }
        *self.tally.entry(if name == "error" { "ungraded" } else { name }).or_default() += 1;
        let reason = grade.as_ref().map(|grade| &*grade.reason).filter(|reason| !reason.is_empty());
        if self.is_json {
            let (verdict, illegal_move) =
                (grade.as_ref().map(|_| name), grade.as_ref().and_then(|grade| grade.illegal_move));
            return print_json(&Graded {
                record: Record::of(case, &input.name()),
                id: claim.id,
                verdict,
                reason,
                illegal_move,
            });
        }
        let reason = reason.map_or(String::new(), |reason| format!(": {}", printable(reason)));
        print(format!(
            "{}:{}: {}{reason}\n",
            input.label(),
            case.line,
            paint_verdict(name, is_good)
        ))
    }
}
