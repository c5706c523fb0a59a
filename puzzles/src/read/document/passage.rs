//! One comment, string or stretch of prose, and which of its lines are kept.

use super::arrays;
use crate::read::notes::{Note, is_answer};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Text that is there to be read, so that any line of numbers in it is data.
    Prose,
    /// A comment or a table's cell. Stray numbers are common there, so a board has several lines.
    Remark,
    /// The same, but without a board it holds no answer either: programs print such words.
    Literal,
    /// Nothing but a matrix is a board here.
    Code,
}

pub(super) struct Passage {
    pub(super) kind: Kind,
    /// Each with the number of the document's line that it is on.
    pub(super) lines: Vec<(usize, String)>,
}

impl Passage {
    pub(super) fn new(kind: Kind, text: &str, first_line: usize) -> Self {
        Self { kind, lines: (first_line..).zip(text.split('\n').map(String::from)).collect() }
    }

    /// Writes each matrix in JSON's way, and removes other nested lists. Returns the line of the first
    /// of those.
    pub(super) fn spell_matrices(&mut self) -> Option<usize> {
        if self.kind != Kind::Code {
            self.strip_marks();
        }
        let text = self.lines.iter().map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n");
        let (mut rewritten, mut copied, mut index) = (String::new(), 0, 0);
        let (mut matrices, mut first_array) = (Vec::new(), None);
        for list in arrays::nested_lists(&text) {
            let before = &text[copied..list.span.start];
            index += before.matches('\n').count();
            let number = self.lines[index].0;
            let breaks = "\n".repeat(text[list.span.clone()].matches('\n').count());
            let matrix = list.as_matrix(self.kind != Kind::Code);
            rewritten.extend([before, matrix.as_deref().unwrap_or("()"), &breaks]);
            (copied, index) = (list.span.end, index + breaks.len());
            match matrix {
                Some(matrix) => matrices.extend([
                    (number, matrix),
                    (self.lines[index].0, answer_after(&text[copied..])),
                ]),
                None => first_array = first_array.or(Some(number)),
            }
        }
        if self.kind == Kind::Code {
            self.lines = matrices;
        } else if copied > 0 {
            rewritten += &text[copied..];
            self.lines
                .iter_mut()
                .zip(rewritten.split('\n'))
                .for_each(|((_, old), new)| *old = new.into());
        }
        first_array
    }

    /// Removes the marks of comments and quotations. `#` and `>>` also start rows and answers, so they
    /// go only if they stand before a header and the line under it alike.
    fn strip_marks(&mut self) {
        let mut prefix = String::new();
        for index in 0..self.lines.len() {
            let line = self.lines[index].1.trim_start();
            let mut rest = line;
            while let Some(after) = ["#", ">", "--", "%", "/", "*", "!", "|", " ", "\t"]
                .iter()
                .find_map(|mark| rest.strip_prefix(mark))
            {
                rest = after;
            }
            let marks = line[..line.len() - rest.len()].trim_end();
            let is_shared = self
                .lines
                .get(index + 1)
                .is_some_and(|(_, next)| next.trim_start().starts_with(marks));
            if rest.starts_with('[')
                || is_shared
                    && !rest.ends_with('#')
                    && rest.contains(|digit: char| digit.is_ascii_digit())
            {
                prefix = marks.into();
            } else if !line.starts_with(&prefix) {
                prefix.clear();
            }
            let line = line[prefix.len()..].trim_start_matches(['/', '*', ' ', '\t']);
            let line = line
                .strip_prefix("-- ")
                .or(line.strip_prefix('>').filter(|rest| !rest.starts_with('>')))
                .unwrap_or(line);
            self.lines[index].1 = line.trim_start_matches(['/', ' ']).trim().into();
        }
    }

    /// The lines that belong to boards or hold answers, with a blank one on either side.
    pub(super) fn into_kept_lines(self) -> Vec<(usize, String)> {
        let Self { kind, lines } = self;
        let cells: Vec<_> = lines.iter().map(|(_, line)| cells(line)).collect();
        let mut is_data = vec![kind == Kind::Code; lines.len()];
        let mut start = 0;
        while start < lines.len() {
            let is_in_run =
                |&index: &usize| cells[index] > 0 || index > start && lines[index].1.is_empty();
            let end = (start..lines.len())
                .take_while(is_in_run)
                .last()
                .map_or(start + 1, |last| last + 1);
            let rows: Vec<_> = (start..end).filter(|&index| cells[index] > 0).collect();
            let above = start.checked_sub(1).map_or("", |above| &lines[above].1);
            let has_header_above = above.ends_with(|last: char| last.is_ascii_digit());
            let is_board = match rows[..] {
                _ if rows.iter().any(|&row| lines[row].1.contains(['[', '{'])) => true,
                _ if above.ends_with(['[', '{', '('])
                    && !rows.iter().any(|&row| is_bare_row(&lines[row].1)) =>
                {
                    false
                }
                _ if kind == Kind::Prose => true,
                [only] => {
                    has_header_above && cells[only] > 1 && above.contains([':', ')'])
                        || lines[only].1.contains('#')
                            && lines[only].1.starts_with(|first: char| first.is_ascii_digit())
                }
                [side, goal] if lines[side].1 == "1" && lines[goal].1 == "-1" => true,
                _ => rows
                    .iter()
                    .any(|&row| cells[row] > 1 && lines[row].1.contains(|cell| cell != '#')),
            };
            rows.into_iter().for_each(|row| is_data[row] |= is_board);
            start = end;
        }

        let may_hold_answers = kind != Kind::Literal || is_data.contains(&true);
        let mut is_under_heading = false;
        let mut kept = Vec::new();
        for (index, (number, line)) in lines.iter().enumerate() {
            let touches_data = [index.wrapping_sub(1), index + 1]
                .iter()
                .any(|&other| is_data.get(other) == Some(&true));
            let note = Note::of(line);
            let is_answer = match note {
                // `ans = 0` is a line of a program.
                Note::Answer(answer) => {
                    is_answer(answer) && (touches_data || !line.replace("=>", "").contains('='))
                }
                Note::Bare(answer) => is_under_heading || answer.parse::<i64>().is_err(),
                Note::Heading => kind == Kind::Prose || index + 1 < lines.len(),
                Note::AnswerOrHeading(_) => true,
                Note::Markup | Note::Title => false,
            };
            let is_route = kept.last().is_some_and(|&(last, _)| last + 1 == *number)
                && !line.is_empty()
                && line.chars().all(|letter| "LRUD".contains(letter));
            is_under_heading = matches!(note, Note::Heading | Note::AnswerOrHeading(_))
                || is_under_heading && note != Note::Title;
            // What touches a row may be a mistyped one, or a title that ends in the header.
            if is_data[index]
                || touches_data && cells[index] == 0
                || is_route
                || is_answer && may_hold_answers
            {
                kept.push((*number, line.clone()));
            }
        }
        if let (Some(&(first, _)), Some(&(last, _))) = (kept.first(), kept.last()) {
            kept.insert(0, (first, String::new()));
            kept.push((last, String::new()));
        }
        kept
    }
}

/// The answer that follows a matrix in code, as in `, expected=1)`, as a note.
fn answer_after(code: &str) -> String {
    let rest: String = code.chars().take(40).take_while(|&character| character != '\n').collect();
    match Note::of(
        rest.trim_start_matches(|mark: char| !mark.is_alphabetic())
            .split([',', ')', '}'])
            .next()
            .unwrap_or(""),
    ) {
        Note::Answer(answer) if is_answer(answer) => format!("ans: {answer}"),
        _ => String::new(),
    }
}

/// About how many cells the line holds if it looks like a row, a header or a matrix, and otherwise 0.
pub(super) fn cells(line: &str) -> usize {
    let numbers = line
        .split(|character: char| !character.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .count();
    let strays = |known: &str| {
        line.chars()
            .filter(|&other| {
                !(other.is_ascii_digit() || other.is_whitespace() || known.contains(other))
            })
            .count()
    };
    let symbols = line.chars().filter(|&cell| "#.ORBorb".contains(cell)).count();
    match numbers {
        _ if symbols > 2
            && line.contains('#')
            && line.ends_with('#')
            && strays("#.ORBorb,") <= 1 =>
        {
            symbols
        }
        1.. if line.contains("[[") || line.contains("-1") && line.contains("],") => numbers.max(2),
        1 if strays("-\u{2212},;") == 0 => 1,
        2.. if strays("-\u{2212},;[]{}") <= 1 => numbers,
        _ => 0,
    }
}

/// Whether a line is numbers with only spaces between them, which no program's code is.
pub(super) fn is_bare_row(line: &str) -> bool {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    line.split_whitespace().all(is_number) && line.split_whitespace().count() > 1
}

/// Whether a line can only be a program's.
pub(super) fn is_statement(line: &str) -> bool {
    line.contains('(') || line.trim_end().ends_with([';', '{']) || line.contains(" = ")
}
