//! One comment, string or stretch of prose, and which of its lines are kept.

use super::arrays;
use crate::base::vector::tokens::UNNUMBERED;
use crate::read::notes::{Note, has_input_label, is_answer};
use compact_str::CompactString;
use regex::{Captures, regex};

/// Ends a line of a passage but none of its document, as `<br>` does, or `\n` in a string.
pub(super) const SOFT_BREAK: char = UNNUMBERED as char;
/// What ends a line of a passage.
pub(super) const BREAKS: [char; 2] = ['\n', SOFT_BREAK];
/// Ends a line of a document but none of the passage, as within a tag.
pub(super) const HIDDEN_BREAK: char = '\x1D';

/// Each with the number of the document's line that it is on, counted from 0.
pub(super) type Lines = Vec<(usize, CompactString)>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Text that is there to be read, so that any line of numbers in it is data.
    Prose,
    /// A comment or a table's cell. Stray numbers are common there.
    Remark,
    /// The same, but without a board it holds no answer either: programs print such words.
    Literal,
}

pub(super) struct Passage {
    pub(super) kind: Kind,
    /// That of the document's line on which it starts.
    pub(super) number: usize,
    pub(super) text: String,
}

/// What stands in a passage for `skipped` text, so that later lines keep their numbers.
pub(super) fn hidden_breaks(skipped: &str) -> String {
    skipped.matches('\n').map(|_| HIDDEN_BREAK).collect()
}

/// How many of the document's lines end in this text of a passage.
fn count_breaks(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n' || byte == HIDDEN_BREAK as u8).count()
}

impl Passage {
    pub(super) fn last_number(&self) -> usize {
        self.number + count_breaks(&self.text)
    }

    /// The document's line on which each of the passage's starts, given its `text`.
    fn line_numbers(&self, text: &str) -> impl Iterator<Item = usize> {
        text.split_inclusive(BREAKS).scan(self.number, |number, line| {
            let indent = line.chars().take_while(|&it| it == ' ' || it == HIDDEN_BREAK);
            let own = *number + indent.filter(|&it| it == HIDDEN_BREAK).count();
            *number += count_breaks(line);
            Some(own)
        })
    }

    /// The lines that belong to boards or hold answers, with a blank one on either side.
    pub(super) fn kept_lines(&self) -> Lines {
        let whole = with_strings_opened(&self.text);
        let text = without_marks(&whole.replace(HIDDEN_BREAK, "").replace(SOFT_BREAK, "\n"));
        let text = arrays::spell_matrices(&text);
        let lines: Vec<_> = text.split('\n').collect();
        let is_data = self.data_lines(&lines);
        let may_hold_answers = self.kind != Kind::Literal || is_data.contains(&true);
        let (mut kept, mut is_under_heading, mut is_under_kept) = (Lines::new(), false, false);
        for (index, (number, &line)) in self.line_numbers(&whole).zip(&lines).enumerate() {
            // What touches a row may be a mistyped one, or a title that ends in the header.
            let is_near_data =
                is_data[index.saturating_sub(1)..is_data.len().min(index + 2)].contains(&true);
            let is_row = is_data[index] && !is_under_heading;
            let note = if is_row { Note::Title } else { Note::of(line) };
            let is_answer = match note {
                // `ans = 0` is a line of a program.
                Note::Answer(answer) => is_answer(answer) && !line.replace("=>", "").contains('='),
                Note::Bare(answer) => is_under_heading || answer.parse::<i64>().is_err(),
                Note::Heading => self.kind == Kind::Prose || index + 1 < is_data.len(),
                Note::AnswerOrHeading(_) => true,
                Note::Markup | Note::Title => false,
            };
            let is_move = |letter| matches!(letter, b'L' | b'R' | b'U' | b'D');
            let is_route = is_under_kept && !line.is_empty() && line.bytes().all(is_move);
            is_under_heading = matches!(note, Note::Heading | Note::AnswerOrHeading(_))
                || is_under_heading && note != Note::Title;
            is_under_kept = is_near_data || is_route || is_answer && may_hold_answers;
            kept.extend(is_under_kept.then(|| (number, line.into())));
        }
        if let (Some(&(first, _)), Some(&(last, _))) = (kept.first(), kept.last()) {
            kept.insert(0, (first, "".into()));
            kept.push((last, "".into()));
        }
        kept
    }

    /// Which lines are those of boards.
    fn data_lines(&self, lines: &[&str]) -> Vec<bool> {
        // Columns of digits are also what a program prints, or a list of its characters.
        let is_typed_by_line = self.kind != Kind::Literal || self.text.contains('\n');
        let mut counts: Vec<_> = lines.iter().map(|line| cells(line)).collect();
        for index in 2..lines.len() {
            // A mistyped line between two numbers does not part them.
            if counts[index - 2..=index] == [1, 0, 1] && lines[index - 1].len() < 8 {
                counts[index - 1] = usize::from(lines[index - 1].contains(char::is_numeric));
            }
        }
        let mut is_data = vec![false; lines.len()];
        let filled: Vec<_> = (0..lines.len()).filter(|&at| !lines[at].is_empty()).collect();
        for run in filled.chunk_by(|&above, &own| counts[above] > 0 && counts[own] > 0) {
            let rows: Vec<_> = run.iter().map(|&at| lines[at]).collect();
            let above = lines[..run[0]].last().unwrap_or(&"");
            let is_wide = |&at: &usize| {
                counts[at] > 1 && lines[at].contains(|it| it != '#') && !is_one_value(lines[at])
            };
            let is_board = match rows[..] {
                _ if counts[run[0]] == 0 || rows.iter().all(|row| is_one_value(row)) => false,
                _ if is_part_of_matrix(&rows.concat()) => true,
                _ if rows.iter().all(|row| row.contains(['[', '{'])) => {
                    self.kind == Kind::Prose && rows.len() > 1
                }
                _ if above.ends_with(['[', '{', '(']) && !rows.iter().any(|it| is_bare_row(it)) => {
                    false
                }
                _ if self.kind == Kind::Prose => true,
                // The header may end a title.
                [only] => {
                    is_whole_board(without_title(only))
                        || counts[run[0]] > 1 && regex!("[:)].*[0-9]$").is_match(above)
                }
                ["1", "-1"] => true,
                [.., "0" | "1"] if is_typed_by_line => true,
                _ => run.iter().any(is_wide),
            };
            run.iter().for_each(|&at| is_data[at] = is_board);
        }
        is_data
    }
}

/// The text with the rows of each quoted board, such as `"1 0\n2 99"`, on lines of their own, as in
/// a command or in code that is commented out. Triple quotes go, since in data they hide a board.
fn with_strings_opened(text: &str) -> String {
    let as_lines = |string: &Captures| match string.get(1) {
        Some(rows) if rows.as_str().contains(' ') => {
            format!("\\n\\n{}\\n\\n", rows.as_str()).replace("\\n", &SOFT_BREAK.to_string())
        }
        Some(_) => string[0].into(),
        None => " ".into(),
    };
    regex!(r#""{3}|'{3}|["']([0-9][0-9 ]*(?:\\n[-0-9 ,#.ORB]+)+)(?:\\n)?["']"#)
        .replace_all(text, as_lines)
        .into()
}

/// Removes the marks of comments and quotations. `#` and `>>` also start rows and answers, so they
/// go only from where a board starts: at a header or a top wall whose marks the next line repeats, or
/// at a line that is a whole board.
fn without_marks(text: &str) -> String {
    let mut lines = text.split('\n').map(str::trim).peekable();
    let (mut bare, mut prefix) = (String::with_capacity(text.len() + 1), None);
    while let Some(line) = lines.next() {
        let length = length_of_marks(line.trim_end_matches('#'));
        let (marks, rest) = (line[..length].trim_end(), &line[length..]);
        let is_top = || match rest.ends_with('#') {
            true => rest.starts_with("###") && marks.len() < length,
            false => rest.contains(|it: char| it.is_ascii_digit()),
        };
        let own = Some(marks).filter(|marks| !marks.is_empty());
        let mut is_repeated = || lines.peek().is_some_and(|next| next.starts_with(marks));
        prefix = match own != prefix && (is_top() && is_repeated() || is_whole_board(rest)) {
            true => own,
            false => prefix.filter(|prefix| line.starts_with(prefix)),
        };
        let line = &line[prefix.map_or(0, str::len)..];
        let line = line.trim_start_matches(['/', '*', '%', '!', '|', ' ', '\t']);
        let mark = [">>", ">", "-- ", "- ", "... "].into_iter().find(|mark| line.starts_with(mark));
        let rest = line[mark.map_or(0, str::len)..].trim_start_matches(['/', ' ']);
        match mark {
            Some(">>") => bare.extend([">>", rest.trim_end(), "\n"]),
            _ => bare.extend([rest.trim(), "\n"]),
        }
    }
    bare.pop();
    bare
}

/// The length of the comment marks and spaces at the start of a line.
fn length_of_marks(line: &str) -> usize {
    let mut rest = line.as_bytes();
    while let [b'#' | b'>' | b'%' | b'/' | b'*' | b'!' | b'|' | b' ' | b'\t', later @ ..]
    | [b'-', b'-', later @ ..] = rest
    {
        rest = later;
    }
    line.len() - rest.len()
}

/// Whether a line is a board by itself: a matrix, a size and marble rows, or four or more numbers
/// that are no list, no table of directions and no rising series, and start as a board would.
fn is_whole_board(line: &str) -> bool {
    if !regex!(r"^[0-9]+(?:(?:,|[ \t]+)[0-9]+){3,}(?:[ \t]+-1)?$").is_match(line) {
        return regex!(r"^\[|^[0-9].*[ \t]#.*#$").is_match(line);
    }
    let numbers: Vec<_> = line.split([' ', '\t', ',']).flat_map(str::parse::<u32>).collect();
    let [first, second, third, fourth, ..] = numbers[..] else { return false };
    let is_about = |count: u64| count.abs_diff(numbers.len() as u64) <= 2;
    let is_square = is_about(1 + u64::from(first).pow(2)) && first > 1;
    let is_pairs = is_about(2 + 2 * (u64::from(first) + u64::from(second))) && third > 0;
    let is_maze = second > 0 && third > 0 && fourth == 0;
    line.contains([' ', '\t'])
        && (line.ends_with("-1") || !numbers.is_sorted() && (is_square || is_pairs || is_maze))
}

/// The board in a line such as `Input: 2 1 1 1 -1` or `Test 2: 1 0 2 99`, or else the whole line.
fn without_title(line: &str) -> &str {
    let Some((title, rest)) = line.split_once(':') else { return line };
    let is_title = title.ends_with(char::is_numeric) || has_input_label(line);
    let rest = rest.trim_start_matches([' ', '\t', '*', '`']);
    if is_title && rest.starts_with(char::is_numeric) && is_whole_board(rest) { rest } else { line }
}

/// Whether the line is one value such as a date, a time or a fraction, or bytes such as `00 00 00 60`.
fn is_one_value(line: &str) -> bool {
    regex!(r"^-?[0-9]+(?:[-+./:eE]+[0-9]+)+$|^(?:[0-9]{2} +)*0[0-9](?: +[0-9]{2})*$").is_match(line)
        && line.len() > 2
}

/// Whether the text has two rows of a matrix or one of its ends, unlike `[1, 2]` or `{0} {1}`.
fn is_part_of_matrix(text: &str) -> bool {
    text.contains("[[") || text.contains("-1") && regex!(r"[\]}],? *[\[\]{}]|\{\{").is_match(text)
}

/// About how many cells the line holds if it looks like a row, a header or a matrix, and otherwise 0.
pub(super) fn cells(line: &str) -> usize {
    let line = without_title(line);
    let (mut numbers, mut symbols, mut signs, mut brackets, mut others) = (0, 0, 0, 0, 0);
    let mut is_in_number = false;
    for character in line.chars() {
        numbers += usize::from(character.is_ascii_digit() && !is_in_number);
        is_in_number = character.is_ascii_digit();
        match character {
            _ if is_in_number || character.is_whitespace() => {}
            '#' | '.' | 'O' | 'R' | 'B' | 'o' | 'r' | 'b' => symbols += 1,
            ',' => {}
            '-' | '\u{2212}' | ';' => signs += 1,
            '[' | ']' | '{' | '}' => brackets += 1,
            _ => others += 1,
        }
    }
    let is_matrix = || line.contains("[[") || line.contains("-1") && line.contains("],");
    match numbers {
        _ if symbols > 2 && line.ends_with('#') && signs + brackets + others <= 1 => symbols,
        1.. if brackets > 0 && is_matrix() => numbers.max(2),
        1 if symbols + brackets + others == 0 => 1,
        2.. if symbols + others <= 1 => numbers,
        _ => 0,
    }
}

/// Whether a line is numbers with only spaces between them, which no program's code is.
pub(super) fn is_bare_row(line: &str) -> bool {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    line.split_whitespace().all(is_number) && line.split_whitespace().count() > 1
}
