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
/// What opens and closes a comment or a string of several lines.
const COMMENTS: [(&str, &str); 4] =
    [("/*", "*/"), ("<!--", "-->"), ("\"\"\"", "\"\"\""), ("'''", "'''")];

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
                || !text.chars().rev().any(char::is_alphanumeric)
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

/// The mark that will close the comment or string which the line leaves open.
pub(super) fn opened_comment(line: &str) -> Option<&'static str> {
    let is_open = |&(opening, closing): &_| match line.trim_start().strip_prefix(opening) {
        _ if opening == closing => line.matches(opening).count() % 2 == 1,
        inside => inside.is_some_and(|inside| !inside.contains(closing)),
    };
    let has_marks = line.contains(['*', '<', '"', '\'']);
    COMMENTS.into_iter().filter(|_| has_marks).find(is_open).map(|(_, closing)| closing)
}

/// Whether some judge prints this.
pub(super) fn is_answer(text: &str) -> bool {
    text.parse::<i64>().is_ok()
        || Judge::all().any(|judge| judge.dialect.words.is_some_and(|words| words.contains(&text)))
}

/// The text without emphasis, quotes, a tag or the punctuation of code around it.
fn undecorated(text: &str) -> &str {
    let text = text.trim_end();
    let text = match text.ends_with('>') {
        true => text.trim_end_matches("<br>").trim_end_matches("<br/>"),
        false => text,
    };
    text.trim_matches(|mark: char| {
        mark.is_whitespace()
            || matches!(mark, '*' | '`' | '"' | '\'' | '/' | ',' | ';' | ')' | '}' | '\x1E')
    })
}

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn is_label(text: &str, labels: &[&str]) -> bool {
    // Unicode's tables are slow to search, and most titles that are not ASCII are Korean.
    let is_letter = |character: char| matches!(character, '가'..='힣') || character.is_alphabetic();
    let mut words = text
        .split(|mark: char| !is_letter(mark))
        .filter(|word| !word.is_empty() && !is_among(word, &BUTTONS));
    let is_qualified = |(first, last)| is_among(first, &QUALIFIERS) && is_among(last, labels);
    match (words.next(), words.next(), words.next()) {
        (Some(word), None, _) => {
            let split = |qualifier: &&str| word.split_at_checked(qualifier.len());
            is_among(word, labels) || QUALIFIERS.iter().filter_map(split).any(is_qualified)
        }
        (Some(first), Some(last), None) => is_qualified((first, last)),
        _ => false,
    }
}
