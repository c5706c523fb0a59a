//! `puzzle check`.

use crate::backend::{Backend, Lane};
use crate::cli::{Check, Common};
use crate::exit::{Exit, Outcome};
use crate::input::cases::{Case, Reading, Refused};
use crate::input::json_lines::{Reply, is_json_lines, replies};
use crate::input::{Input, Opened, find};
use crate::output::{Message, Record, paint_verdict, print, print_json, printable};
use puzzled_puzzles::{Batch, Detail, Failure, Grade, Item, Verdict};
use serde::Serialize;
use std::collections::BTreeMap;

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

struct Checker {
    reading: Reading,
    is_json: bool,
    tally: BTreeMap<&'static str, u64>,
}

pub fn run(args: &Check, common: &Common) -> Outcome {
    let backend = Backend::new(common)?;
    let reading = Reading {
        judge: args.puzzle.judge,
        detail: Detail::Steps,
        is_strict: args.strict,
        wants_stored: true,
    };
    let (mut checker, mut lane) =
        (Checker { reading, is_json: common.json, tally: BTreeMap::new() }, backend.lane());
    for input in find(&args.paths).0 {
        let Ok(mut source) = input.open().map_err(Message::print) else { continue };
        if is_json_lines(&input, &mut source) {
            checker.check_replies(&input, source, &mut lane)?;
        } else {
            reading.each_case(&input, source, &mut lane, |case| {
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
        let errors = if Exit::Bad.is_reached() { "; see the errors above" } else { "" };
        Message::note(counts.join(", ") + errors).print();
    }
    Ok(())
}

impl Checker {
    fn check_replies(&mut self, input: &Input, source: Opened, lane: &mut Lane) -> Outcome {
        let mut is_empty = true;
        for (index, (line, reply)) in (0..).zip(replies(source)) {
            is_empty = false;
            let batch =
                reply.as_ref().map_err(Failure::invalid).and_then(|reply| self.board_of(reply));
            let solved = match batch {
                Ok(batch) => self.reading.solve(&batch, lane)?.swap_remove(0).solved,
                Err(failure) => Err(Box::new(Refused { failure, line: None, excerpt: None })),
            };
            let mut claim = Claim { is_due: true, ..Claim::default() };
            if let Ok(reply) = &reply {
                (claim.id, claim.answer, claim.moves) =
                    (reply.id.as_deref(), reply.answer.as_deref(), reply.moves.as_deref());
                claim.is_due = !self.reading.is_strict;
            }
            self.check(input, &Case { index, line, solved, stored: None }, &claim)?;
        }
        if is_empty {
            Message::error(Exit::Bad, "the input holds no instance").at(input, None).print();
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
        let solved = case.solved_or_report(input);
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
                Message::error(Exit::Bad, cause).at(input, Some(case.line)).print();
                ("error", false)
            }
            (None, None) => ("error", false),
        };
        if !is_good {
            Exit::Verdict.raise();
        }
        *self.tally.entry(if name == "error" { "ungraded" } else { name }).or_default() += 1;
        let reason = grade.as_ref().map(|grade| &*grade.reason).filter(|reason| !reason.is_empty());
        if self.is_json {
            let (verdict, illegal_move) =
                (grade.as_ref().map(|_| name), grade.as_ref().and_then(|grade| grade.illegal_move));
            return print_json(&Graded {
                record: case.record(judge, &input.name()),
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
