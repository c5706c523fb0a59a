//! Answers that people write as a note after a board.

use crate::base::text::error::decode;
use crate::base::text::lines::Line;

const LABELS: [&str; 12] = [
    "answer",
    "ans",
    "expected output",
    "expected answer",
    "expected",
    "output",
    "out",
    "result",
    "정답",
    "답",
    "출력",
    "결과",
];
const ARROWS: [&str; 4] = ["=>", "->", "→", "⇒"];

/// The answer in a note such as `ans: 4` or `=> 4`.
pub(super) fn answer_in(line: Line) -> Option<String> {
    let text = decode(line.text.get(..200).unwrap_or(line.text));
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '/');
    let after = |prefix: &str| {
        text.split_at_checked(prefix.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
            .map(|(_, rest)| rest)
    };
    let labelled = LABELS.into_iter().filter_map(after).find_map(|rest| {
        // With no colon, `Output 2` is more likely a title.
        let rest = rest.trim_start();
        rest.strip_prefix("=>").or_else(|| rest.strip_prefix([':', '=', '：']))
    });
    let answer = labelled.or_else(|| ARROWS.into_iter().find_map(after))?.trim();
    (!answer.is_empty()).then(|| answer.to_owned())
}
