//! What a line that is no part of a board says: a title, an answer, or a heading above answers.

use crate::registry::judge::Judge;

/// A label is one of these words, perhaps with a qualifier and a number: `Sample Output 2`.
const ANSWER_LABELS: [&str; 12] = [
    "ans", "answer", "정답", "답", "answers", "expected", "output", "out", "result", "출력",
    "결과", "输出",
];
/// So many of those need no colon, as in `ans 4`. The others are too often a title with its number.
const BARE_LABELS: usize = 4;
const INPUT_LABELS: [&str; 4] = ["input", "in", "입력", "输入"];
const QUALIFIERS: [&str; 9] =
    ["sample", "example", "expected", "correct", "예제", "예시", "예상", "올바른", "기대"];
/// The captions of buttons, which come along when a statement is copied from a page.
const BUTTONS: [&str; 2] = ["복사", "copy"];
const ARROWS: [&str; 7] = ["=>", "==>", "->", "-->", "→", "⇒", ">>"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Note<'a> {
    /// `ans: 4` or `=> 4`.
    Answer(&'a str),
    /// `Sample Output`, above its answers.
    Heading,
    /// `ans 4`: an answer, unless it has an answer under it and so is the fourth heading.
    AnswerOrHeading(&'a str),
    /// `HaruHaru` or `4`, with no label.
    Bare(&'a str),
    /// No words: a rule, a fence or the caption of a button.
    Markup,
    Title,
}

impl<'a> Note<'a> {
    pub(super) fn of(line: &'a str) -> Self {
        let text = line
            .trim_start_matches(|mark: char| mark.is_whitespace() || "/#*`\"'),".contains(mark));
        let labelled = |answer: &'a str| match undecorated(answer) {
            "" => Self::Heading,
            answer => Self::Answer(answer),
        };
        if let Some((label, answer)) = text.split_once([':', '=', '：', '→'])
            && is_label(label, &ANSWER_LABELS)
        {
            return labelled(answer.strip_prefix('>').unwrap_or(answer));
        }
        // `>>>` is Python's prompt, and `-->` alone ends a comment.
        if let Some(answer) = ARROWS.iter().find_map(|arrow| text.strip_prefix(arrow))
            && (is_answer(undecorated(answer)) || !text.starts_with(['>', '-']))
        {
            return labelled(answer);
        }
        let text = undecorated(text);
        match text.rsplit_once(' ') {
            Some((label, answer))
                if is_answer(answer)
                    && is_among(
                        label.trim_end_matches([' ', '-']),
                        &ANSWER_LABELS[..BARE_LABELS],
                    ) =>
            {
                Self::AnswerOrHeading(answer)
            }
            _ if is_answer(text) => Self::Bare(text),
            _ if is_label(text, &ANSWER_LABELS) => Self::Heading,
            _ if line.trim_start().starts_with("```")
                || !text.contains(char::is_alphanumeric)
                || is_among(text, &BUTTONS) =>
            {
                Self::Markup
            }
            _ => Self::Title,
        }
    }
}

/// Whether the line starts as `Input:` does.
pub(super) fn has_input_label(line: &str) -> bool {
    line.split_once([':', '：']).is_some_and(|(label, _)| is_label(label, &INPUT_LABELS))
}

/// Whether some judge prints this.
pub(super) fn is_answer(text: &str) -> bool {
    text.parse::<i64>().is_ok()
        || Judge::all().any(|judge| judge.dialect.words.is_some_and(|words| words.contains(&text)))
}

/// The text without emphasis, quotes, a tag or the punctuation of code around it.
fn undecorated(text: &str) -> &str {
    let text = text.trim_end();
    let text = text.strip_suffix("<br>").or(text.strip_suffix("<br/>")).unwrap_or(text);
    text.trim_matches(|mark: char| {
        mark.is_whitespace()
            || matches!(mark, '*' | '`' | '"' | '\'' | '/' | ',' | ';' | ')' | '}' | '\x1E')
    })
}

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn is_label(text: &str, labels: &[&str]) -> bool {
    let letters = |text| str::trim_matches(text, |mark: char| !mark.is_alphabetic());
    let is_listed = |text: &str| {
        let after = |qualifier: &&str| {
            text.split_at_checked(qualifier.len())
                .filter(|(start, _)| start.eq_ignore_ascii_case(qualifier))
        };
        is_among(text, labels)
            || QUALIFIERS.iter().filter_map(after).any(|(_, rest)| {
                is_among(str::trim_start_matches(rest, |mark: char| !mark.is_alphabetic()), labels)
            })
    };
    let text = letters(text);
    is_listed(text)
        || text
            .rsplit_once(' ')
            .is_some_and(|(label, last)| is_among(last, &BUTTONS) && is_listed(letters(label)))
}
