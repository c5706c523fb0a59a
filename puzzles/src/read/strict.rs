//! Holds text to a judge's limits and exact layout.

use super::Item;
use super::walk::{Step, Walk};
use crate::base::failure::Failure;
use crate::base::text::error::ReadError;
use crate::base::text::lines::Line;
use crate::registry::judge::Judge;
use crate::spec::generate::check_limits;
use crate::spec::puzzle::Puzzle;

/// Turns a step that the judge would not take into a fault. `used` is the text that it read, of
/// any number of lines, and `walk` is the state after it.
pub(super) fn review<P: Puzzle>(judge: Judge, step: Step<P>, used: Line, walk: &Walk) -> Step<P> {
    let fault = |line: u64, cause: String| Item::Fault(ReadError::on_line(line, cause));
    match step {
        Step::Board(board, line) => match check_board(judge, &board, line, used, walk) {
            Ok(()) => Step::Board(board, line),
            Err(error) => Step::Tell(Item::Invalid { index: walk.instances - 1, line, error }),
        },
        Step::Pass => {
            let Some(count) = walk.count.filter(|count| count.line >= used.number) else {
                return Step::Pass;
            };
            match judge.most_cases() {
                None => Step::Tell(fault(count.line, format!("judge {judge} takes no case count"))),
                Some(most) if !(1..=most as u64).contains(&count.cases) => {
                    Step::Tell(fault(count.line, format!("judge {judge} takes 1 to {most} cases")))
                }
                Some(_) => compare(used, &format!("{}\n", count.cases))
                    .map_or_else(|error| Step::Tell(Item::Fault(error)), |()| Step::Pass),
            }
        }
        Step::Tell(Item::Notice(mut error)) => {
            error.failure.message = "the judge's layout has no such line".into();
            Step::Tell(Item::Fault(error))
        }
        Step::End(None) if !used.text.is_empty() && walk.instances > 0 => {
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
    walk: &Walk,
) -> Result<(), ReadError> {
    let refuse = |cause: String| {
        ReadError::on_line(line, format!("judge {judge} would not pose this board: {cause}"))
    };
    check_limits(judge.variant::<P>(), board).map_err(refuse)?;
    if judge.most_cases().is_some() && walk.count.is_none() {
        return Err(refuse("its input starts with a case count".into()));
    }
    let (layout, mut exact) = (judge.layout::<P>(), String::new());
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
        _ => format!(
            "in the judge's layout this line is `{}`",
            crate::base::text::error::excerpt(wanted.as_bytes())
        ),
    };
    Err(Line { text, number }.error(Failure::invalid(cause)))
}
