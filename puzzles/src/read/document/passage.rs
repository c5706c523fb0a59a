//! One comment, string or stretch of prose, and which of its lines are kept.

use super::arrays;
use crate::read::notes::{Note, is_answer};
use regex::regex;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    /// Text that is there to be read, so that any line of numbers in it is data.
    #[default]
    Prose,
    /// A comment or a table's cell. Stray numbers are common there, so a board has several lines.
    Remark,
    /// The same, but without a board it holds no answer either: programs print such words.
    Literal,
    /// Nothing but a matrix is a board here.
    Code,
}

#[derive(Default)]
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
            let before = &text[copied..list.start()];
            index += before.matches('\n').count();
            let number = self.lines[index].0;
            let breaks = "\n".repeat(list.as_str().matches('\n').count());
            let matrix = arrays::as_matrix(list.as_str(), self.kind != Kind::Code);
            rewritten.extend([before, matrix.as_deref().unwrap_or("()"), &breaks]);
            (copied, index) = (list.end(), index + breaks.len());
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
            for ((_, old), new) in self.lines.iter_mut().zip(rewritten.split('\n')) {
                *old = new.into();
            }
        }
        first_array
    }

    /// Removes the marks of comments and quotations. `#` and `>>` also start rows and answers, so they
    /// go only if they stand before a header and the line under it alike.
    fn strip_marks(&mut self) {
        let mut prefix = String::new();
        for index in 0..self.lines.len() {
            let line = self.lines[index].1.trim_start();
            let marks = regex!(r"^(?:[#>%/*!| \t]|--)*").find(line).map_or("", |it| it.as_str());
            let (rest, marks) = (&line[marks.len()..], marks.trim_end());
            let next = self.lines.get(index + 1).map(|(_, next)| next.trim_start());
            let is_header = !rest.ends_with('#') && rest.bytes().any(|it| it.is_ascii_digit());
            // A matrix, or a size with marble rows beside it, needs no line under it.
            let is_board = regex!(r"^\[|^[0-9]+[ ,\t]+[0-9].*#$").is_match(rest);
            if is_board || is_header && next.is_some_and(|it| it.starts_with(marks)) {
                prefix = marks.into();
            } else if regex!(r"^# #{3,}$").is_match(line.trim_end()) {
                prefix = "#".into();
            } else if !line.starts_with(&prefix) {
                prefix.clear();
            }
            let other_marks = regex!(r"^[/* \t]*(?:-- |(>>)|>)?[/ ]*");
            self.lines[index].1 = other_marks.replace(&line[prefix.len()..], "$1").trim().into();
        }
    }

    /// Which lines are those of boards.
    fn data_lines(&self) -> Vec<bool> {
        let mut is_data = vec![self.kind == Kind::Code; self.lines.len()];
        let lines = self.lines.iter().map(|(_, line)| (line, cells(line))).enumerate();
        let lines: Vec<_> = lines.filter(|(_, (line, _))| !line.is_empty()).collect();
        for run in lines.chunk_by(|(_, (_, above)), (_, (_, own))| *above > 0 && *own > 0) {
            let (indexes, rows): (Vec<_>, Vec<_>) = run.iter().copied().unzip();
            let above = indexes[0].checked_sub(1).map_or("", |above| &self.lines[above].1);
            let is_in_list =
                above.ends_with(['[', '{', '(']) && !rows.iter().any(|(row, _)| is_bare_row(row));
            let is_board = match rows[..] {
                [(_, 0)] => false,
                _ if rows.iter().any(|(row, _)| row.contains(['[', '{'])) => true,
                _ if is_in_list => false,
                _ if self.kind == Kind::Prose => true,
                // The header may end a title, or stand before marble rows on their line.
                [(only, cells)] => {
                    cells > 1 && regex!("[:)].*[0-9]$").is_match(above)
                        || regex!("^[0-9].*#").is_match(only)
                }
                [(side, _), (goal, _)] if side == "1" && goal == "-1" => true,
                _ => rows.iter().any(|&(row, cells)| cells > 1 && row.contains(|it| it != '#')),
            };
            indexes.into_iter().for_each(|index| is_data[index] |= is_board);
        }
        is_data
    }

    /// The lines that belong to boards or hold answers, with a blank one on either side.
    pub(super) fn into_kept_lines(self) -> Vec<(usize, String)> {
        let is_data = self.data_lines();
        let may_hold_answers = self.kind != Kind::Literal || is_data.contains(&true);
        let (mut kept, mut is_under_heading) = (Vec::new(), false);
        for (index, (number, line)) in self.lines.into_iter().enumerate() {
            let is_near_data =
                is_data[index.saturating_sub(1)..is_data.len().min(index + 2)].contains(&true);
            let note = Note::of(&line);
            let is_answer = match note {
                // `ans = 0` is a line of a program.
                Note::Answer(answer) => is_answer(answer) && !line.replace("=>", "").contains('='),
                Note::Bare(answer) => is_under_heading || answer.parse::<i64>().is_err(),
                Note::Heading => self.kind == Kind::Prose || index + 1 < is_data.len(),
                Note::AnswerOrHeading(_) => true,
                Note::Markup | Note::Title => false,
            };
            let is_route = kept.last().is_some_and(|&(last, _)| last + 1 == number)
                && regex!("^[LRUD]+$").is_match(&line);
            is_under_heading = matches!(note, Note::Heading | Note::AnswerOrHeading(_))
                || is_under_heading && note != Note::Title;
            // What touches a row may be a mistyped one, or a title that ends in the header.
            if is_near_data || is_route || is_answer && may_hold_answers {
                kept.push((number, line));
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
    let field = regex!(r"^[ ,)]*([^\n,)}]{1,40})").captures(code);
    match field.as_ref().map(|field| Note::of(&field[1])) {
        Some(Note::Answer(answer)) if is_answer(answer) => format!("ans: {answer}"),
        _ => String::new(),
    }
}

/// About how many cells the line holds if it looks like a row, a header or a matrix, and otherwise 0.
pub(super) fn cells(line: &str) -> usize {
    let numbers = line.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).count();
    let others = || line.chars().filter(|it| !it.is_ascii_digit() && !it.is_whitespace());
    let strays = |known: &str| others().filter(|&other| !known.contains(other)).count();
    let symbols = line.chars().filter(|&cell| "#.ORBorb".contains(cell)).count();
    match numbers {
        _ if symbols > 2 && line.ends_with('#') && strays("#.ORBorb,") <= 1 => symbols,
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
