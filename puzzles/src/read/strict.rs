//! Holds text to a judge's limits and exact layout.

use super::item::Item;
use super::splitter::{Splitter, Step};
use crate::base::failure::Failure;
use crate::base::text::error::{ReadError, excerpt};
use crate::base::text::lines::Line;
use crate::registry::judge::Judge;
use crate::spec::generate::check_limits;
use crate::spec::puzzle::Puzzle;

/// Turns a step that the judge would not take into a fault. `used` is the text that it read, of
/// any number of lines, and `splitter` is the state after it.
pub(super) fn review<P: Puzzle>(
    judge: Judge,
    step: Step<P>,
    used: Line,
    splitter: &Splitter,
) -> Step<P> {
    let fault = |line: u64, cause: String| Item::Fault(ReadError::on_line(line, cause));
    match step {
        Step::Board(board, line) => match check_board(judge, &board, line, used, splitter) {
            Ok(()) => Step::Board(board, line),
            Err(error) => Step::Emit(Item::Invalid { index: splitter.instances - 1, line, error }),
        },
        Step::Pass => {
            let Some(count) = splitter.count.filter(|count| count.line >= used.number) else {
                return Step::Pass;
            };
            match judge.most_cases() {
                None => Step::Emit(fault(count.line, format!("judge {judge} takes no case count"))),
                Some(most) if !(1..=most as u64).contains(&count.cases) => {
                    Step::Emit(fault(count.line, format!("judge {judge} takes 1 to {most} cases")))
                }
                Some(_) => compare(used, &format!("{}\n", count.cases))
                    .map_or_else(|error| Step::Emit(Item::Fault(error)), |()| Step::Pass),
            }
        }
        Step::Emit(Item::Notice(mut error)) => {
            error.failure.message = "the judge's layout has no such line".into();
            Step::Emit(Item::Fault(error))
        }
        Step::End(None) if !used.text.is_empty() && splitter.instances > 0 => {
            Step::End(Some(fault(used.number, "the judge's layout has no blank lines".into())))
        }
        other => other,
    }
}

fn check_board<P: Puzzle>(
    judge: Judge,
    board: &P,
    line: u64,
    used: Line,
    splitter: &Splitter,
) -> Result<(), ReadError> {
    let refuse = |cause: String| {
        ReadError::on_line(line, format!("judge {judge} would not pose this board: {cause}"))
    };
    check_limits(judge.variant::<P>(), board).map_err(refuse)?;
    if judge.most_cases().is_some() && splitter.count.is_none() {
        return Err(refuse("its input starts with a case count".into()));
    }
    let layout = judge.layout::<P>();
    let mut exact = String::new();
    board.write(layout, &mut exact).map_err(|failure| refuse(failure.message))?;
    if board.write_otherwise(layout).is_some_and(|other| other.as_bytes() == used.text) {
        return Ok(());
    }
    compare(used, &exact)
}

fn compare(used: Line, exact: &str) -> Result<(), ReadError> {
    let lines = used.text.split_inclusive(|&byte| byte == b'\n').zip(used.number..);
    let Some(((text, number), wanted)) = lines
        .zip(exact.split_inclusive('\n'))
        .find(|((text, _), wanted)| *text != wanted.as_bytes())
    else {
        return Ok(());
    };
    let cause = match text.strip_prefix(wanted.trim_end().as_bytes()) {
        Some([b'\r', ..]) => "the judge's lines end in LF alone, with no CR".into(),
        Some([b' ' | b'\t', ..]) => "the judge's lines have no trailing space".into(),
        _ if text.trim_ascii().is_empty() => "the judge's layout has no blank lines".into(),
        _ => format!("in the judge's layout this line is `{}`", excerpt(wanted.as_bytes())),
    };
    Err(Line { number, ..Line::of(text) }.error(Failure::invalid(cause)))
}
