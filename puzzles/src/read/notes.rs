//! Answers that people write beside their boards: `ans: 4`, or lines under `Sample Output`.

use super::boundary::parses;
use crate::base::text::encoding::decode;
use crate::base::text::fields::number;
use crate::base::text::lines::{Line, Lines, NeedMore};
use crate::registry::judge::Judge;
use crate::spec::parse::{Class, Confidence};
use crate::spec::puzzle::Puzzle;

/// A label is one of these words, perhaps with qualifiers and a number: `Sample Output 2`.
const LABELS: [&str; 11] = [
    "answer", "answers", "ans", "expected", "output", "out", "result", "정답", "답", "출력", "결과",
];
/// These need no colon, as in `ans 4`. The others are too often a title with its number.
const BARE_LABELS: [&str; 4] = ["answer", "ans", "정답", "답"];
const QUALIFIERS: [&str; 9] =
    ["sample", "example", "expected", "correct", "예제", "예시", "예상", "올바른", "기대"];
/// The captions of buttons, which come along when a statement is copied from a page.
const BUTTONS: [&str; 2] = ["복사", "copy"];
const ARROWS: [&str; 6] = ["=>", "==>", "->", "-->", "→", "⇒"];
/// Only this much of a line is looked at.
const LONGEST_NOTE: usize = 200;
/// The most fences and the like between a heading and its answer.
const MOST_MARKUP_LINES: usize = 8;

/// What a line that is no part of a board says.
pub(super) enum Note {
    /// `ans: 4` or `=> 4`. An assignment, `ans = 4`, may also be a line of a program.
    Labelled {
        answer: String,
        is_assignment: bool,
    },
    /// `Sample Output`, above its answers.
    AnswerHeading,
    /// `ans 4`: an answer, unless it is the fourth heading and has an answer under it.
    HeadingOrAnswer(String),
    /// `HaruHaru`, which can only be an answer.
    AnswerWord(String),
    /// No words: a rule, a fence or the end of a comment.
    Markup,
    Other,
}

impl Note {
    pub(super) fn of(judge: Judge, line: Line) -> Self {
        let text = plain_text(line);
        let labelled = |answer: &str, is_assignment| match answer.trim() {
            "" => Self::AnswerHeading,
            answer => Self::Labelled { answer: answer.to_owned(), is_assignment },
        };
        if text == "-->" {
            return Self::Markup;
        }
        if let Some(answer) = ARROWS.iter().find_map(|arrow| text.strip_prefix(arrow)) {
            return labelled(answer, false);
        }
        // `>>>` is also Python's prompt, so here the rest must look like an answer.
        let unquoted = text.trim_start_matches('>').trim_start();
        if text.starts_with(">>") && (unquoted.is_empty() || is_answer(judge, unquoted)) {
            return labelled(unquoted, false);
        }
        if let Some((label, answer)) = text.rsplit_once(' ')
            && is_among(label.trim_end_matches([' ', '-']), &BARE_LABELS)
            && is_answer(judge, answer)
        {
            return Self::HeadingOrAnswer(answer.to_owned());
        }
        let (label, rest) = text.split_at(text.find([':', '=', '：', '→']).unwrap_or(text.len()));
        if is_label(label) {
            let answer = rest.strip_prefix("=>").or(rest.strip_prefix([':', '：', '→']));
            return match answer {
                Some(answer) => labelled(answer, false),
                None => labelled(rest.strip_prefix('=').unwrap_or(rest), true),
            };
        }
        if is_answer(judge, &text) && number(text.as_bytes()).is_none() {
            Self::AnswerWord(text)
        } else if text.chars().any(char::is_alphanumeric) && !is_among(&text, &BUTTONS) {
            Self::Other
        } else {
            Self::Markup
        }
    }
}

/// Reads lines that are just an answer, until `answers` holds `most`, and moves `lines` past them.
pub(super) fn read_answers<P: Puzzle>(
    judge: Judge,
    lines: &mut Lines,
    most: u64,
    answers: &mut Vec<String>,
) -> Result<(), NeedMore> {
    let mut ahead = *lines;
    let mut markup_lines = 0;
    while (answers.len() as u64) < most
        && let Some(line) = ahead.look()?
    {
        let mut text = plain_text(line);
        if !is_answer(judge, &text) {
            markup_lines += 1;
            let is_markup = P::classify(judge.layout::<P>(), line) == Class::Note
                && matches!(Note::of(judge, line), Note::Markup);
            if is_markup && answers.is_empty() && markup_lines <= MOST_MARKUP_LINES {
                continue;
            }
            break;
        }
        // `Output 2` may be the title of a board that starts with a number.
        if ahead.unless_stalled(starts_input::<P>(judge, line, ahead), false)? {
            break;
        }
        let mut after_route = ahead.until_blank();
        if judge.prints_route()
            && let Some(route) = ahead.unless_stalled(after_route.look(), None)?.map(plain_text)
            && !route.is_empty()
            && route.chars().all(|symbol| P::MOVES.iter().any(|(_, name)| name.contains(symbol)))
        {
            text = format!("{text}\n{route}");
            ahead.look()?;
        }
        answers.push(text);
        *lines = ahead;
    }
    Ok(())
}

/// Whether an instance or a case count starts on the very next line.
pub(super) fn touches_board<P: Puzzle>(judge: Judge, mut lines: Lines) -> Result<bool, NeedMore> {
    let layout = judge.layout::<P>();
    match lines.look()? {
        Some(next) if !next.follows_blank => Ok(P::header(layout, next, lines)?.is_some()),
        _ => Ok(false),
    }
}

/// Whether a number is the first line of a board, or the case count that touches one.
fn starts_input<P: Puzzle>(judge: Judge, line: Line, mut rest: Lines) -> Result<bool, NeedMore> {
    let layout = judge.layout::<P>();
    if line.numbers::<1>().is_none() || !P::starts_with_single_number(layout) {
        return Ok(false);
    }
    let promise = P::header(layout, line, rest)?;
    if promise.is_some_and(|promise| promise.confidence >= Confidence::Usual) {
        return Ok(true);
    }
    match rest.look()? {
        Some(next) if judge.most_cases().is_some() && !next.follows_blank => {
            parses::<P>(layout, next, rest)
        }
        _ => Ok(false),
    }
}

fn is_answer(judge: Judge, text: &str) -> bool {
    number(text.as_bytes()).is_some()
        || judge.dialect.words.is_some_and(|words| words.contains(&text))
}

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn is_label(text: &str) -> bool {
    let letters: String = text.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
    let letters = BUTTONS.iter().find_map(|word| letters.strip_suffix(word)).unwrap_or(&letters);
    let unqualified = QUALIFIERS.iter().filter_map(|word| letters.strip_prefix(word));
    // `ans[i] = 0` and `out(x)` are code.
    let is_code = text.trim_matches(['[', ']', '(', ')', ' ']).contains(['[', '(', '+', '.']);
    !is_code && unqualified.chain([letters]).any(|label| LABELS.contains(&label))
}

/// The start of a line without its comment marks, Markdown emphasis, fence and HTML tags.
fn plain_text(line: Line) -> String {
    let text = decode(line.text.get(..LONGEST_NOTE).unwrap_or(line.text));
    if text.trim_start().starts_with("```") {
        return String::new();
    }
    let is_tag = |inner: &str| {
        inner.trim_start_matches('/').starts_with(|first: char| first.is_ascii_lowercase())
    };
    let mut plain = String::new();
    let mut rest = &text[..];
    while let Some((before, after)) = rest.split_once('<')
        && let Some((inner, after_tag)) = after.split_once('>')
    {
        plain += before;
        // `<Output>` and `<출력>` are headings in brackets, but `<output>` is one too.
        if !is_tag(inner) || is_label(inner) {
            plain += inner;
        }
        rest = after_tag;
    }
    plain += rest;
    plain.retain(|symbol| !matches!(symbol, '*' | '`' | '"'));
    let is_mark = |symbol: char| symbol.is_whitespace() || matches!(symbol, '/' | '#' | '\'');
    plain.trim_matches(is_mark).to_owned()
}
