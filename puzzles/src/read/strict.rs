//! Holds text to a judge's limits and exact layout.

use crate::base::failure::Failure;
use crate::base::text::cursor::Cursor;
use crate::base::text::error::{ReadError, excerpt};
use crate::registry::judge::Judge;
use crate::spec::generate::check_limits;
use crate::spec::puzzle::Puzzle;

/// Checks the board that was read from `start` to the line before `end`. `exact` is spare memory.
#[inline(never)]
pub(super) fn check_board<P: Puzzle>(
    judge: Judge,
    board: &P,
    start: Cursor,
    end: u64,
    has_count: bool,
    exact: &mut Vec<u8>,
) -> Result<(), ReadError> {
    let refuse = |cause: String| {
        let cause = format!("judge {judge} would not pose this board: {cause}");
        ReadError::on_line(start.file_line(), cause)
    };
    check_limits(judge.variant::<P>(), board).map_err(refuse)?;
    if judge.most_cases().is_some() && !has_count {
        return Err(refuse("its input starts with a case count".into()));
    }
    let layout = judge.layout::<P>();
    exact.clear();
    board.write(layout, exact).map_err(|failure| refuse(failure.message))?;
    let offset = start.text.offset_of(start.line);
    let written = &start.text.bytes[offset..];
    if written.starts_with(exact) {
        start.text.last_found.set((end, offset + exact.len()));
    } else if board.write_otherwise(layout).is_none_or(|other| !written.starts_with(&other)) {
        return compare(start, exact);
    }
    Ok(())
}

pub(super) fn check_count(judge: Judge, line: Cursor, cases: u64) -> Result<(), ReadError> {
    let cause = match judge.most_cases() {
        None => format!("judge {judge} takes no case count"),
        Some(most) if cases > most as u64 => format!("judge {judge} takes 1 to {most} cases"),
        Some(_) => return compare(line, format!("{cases}\n").as_bytes()),
    };
    Err(ReadError::on_line(line.file_line(), cause))
}

pub(super) fn blank_line(line: u64) -> ReadError {
    ReadError::on_line(line, "the judge's layout has no blank lines".into())
}

/// Blames the first line from `start` on that is not as in `exact`.
fn compare(start: Cursor, exact: &[u8]) -> Result<(), ReadError> {
    for (wanted, line) in
        exact.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()).zip(start.line..)
    {
        let here = Cursor { line, ..start };
        let cause = match here.written().strip_prefix(wanted) {
            Some([]) => continue,
            Some([b'\r', ..]) => "the judge's lines end in LF alone, with no CR".into(),
            Some(rest) if rest.trim_ascii().is_empty() => {
                "the judge's lines have no trailing space".into()
            }
            _ if here.written().trim_ascii().is_empty() => {
                return Err(blank_line(here.file_line()));
            }
            _ => format!("in the judge's layout this line is `{}`", excerpt(wanted)),
        };
        return Err(here.error(Failure::invalid(cause)));
    }
    Ok(())
}
