//! Tells a mistyped header or row from a note. Both are lines that are not all numbers.

use crate::base::text::fields::number;
use crate::base::text::lines::Line;

/// Whether a line is more likely data with a typo, such as `5 x` or `10x10`, than a title such as
/// `1.` or `1번 예제`.
pub(super) fn is_likely_typo(line: Line) -> bool {
    let is_title = |field: &[u8]| matches!(field, [.., b'.' | b')' | b':']);
    let starts_with_digit =
        line.fields().next().is_some_and(|first| first[0].is_ascii_digit() && !is_title(first));
    starts_with_two_numbers(line) || (starts_with_digit && line.fields().all(<[u8]>::is_ascii))
}

/// The surest sign of a row with a typo or a remark in it, in whatever script.
pub(super) fn starts_with_two_numbers(line: Line) -> bool {
    line.leading_numbers::<1>().is_some_and(|(_, mut rest)| {
        matches!(rest.next(), Some([b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]))
    })
}

/// A title has at most one number at its end.
pub(super) fn ends_with_two_numbers(line: Line) -> bool {
    line.fields().fold(0, |run, field| if number(field).is_some() { run + 1 } else { 0 }) >= 2
}

/// The end of a line from its last two runs of digits on, if only spaces stand between them.
pub(super) fn last_two_numbers(line: Line<'_>) -> Line<'_> {
    let mut before = line.text;
    for _ in 0..2 {
        before = before.trim_ascii_end();
        let digits = before.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        before = &before[..before.len() - digits];
    }
    Line { text: &line.text[before.len()..], ..line }
}
