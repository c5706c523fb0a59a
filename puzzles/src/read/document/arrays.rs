//! Lists of lists in code, in any language's spelling.

use crate::read::notes::{Note, is_answer};
use compact_str::CompactString;
use regex::{Captures, Regex, regex};
use std::borrow::Cow;
use std::sync::LazyLock;

/// A list that holds only flat lists.
static NESTED_LIST: LazyLock<Regex> = LazyLock::new(|| {
    // Parentheses are a list only after a name such as `arrayOf` or `Arrays.asList`.
    let (open, close) = (r"(?:[\[{]|[[:word:]]*(?i-u:of|list|array)\()", r"[\]})]");
    // Cells, or what stands between rows, such as `, vec!` and `, new int[] `.
    let filling = r#"(?:[\w\s"+\-,.!&<>]|::|\[\])*"#;
    let row = format!(r#"{open}[\s,]*[\w"+\-]{filling}{close}"#);
    Regex::new(&format!("{open}(?:{filling}{row})+{filling}{close}")).expect("it is valid")
});

/// Writes each matrix in JSON's way, and empties other nested lists. The count of lines stays.
pub(super) fn spell_matrices(text: &str) -> Cow<'_, str> {
    if memchr::memchr3(b'[', b'{', b'(', text.as_bytes()).is_none() {
        return text.into();
    }
    NESTED_LIST.replace_all(text, |list: &Captures| {
        let breaks = "\n".repeat(list[0].matches('\n').count());
        as_matrix(&list[0], true).unwrap_or("()".into()) + &breaks
    })
}

/// Each matrix and the answer after it, with the numbers of their lines. The first has `number`.
pub(super) fn matrices_in_code(code: &str, mut number: usize) -> Vec<(usize, CompactString)> {
    let (mut lines, mut counted) = (Vec::new(), 0);
    for list in NESTED_LIST.find_iter(code) {
        let Some(matrix) = as_matrix(list.as_str(), false) else { continue };
        let first = number + code[counted..list.start()].matches('\n').count();
        (number, counted) = (first + list.as_str().matches('\n').count(), list.end());
        let answer = answer_after(&code[counted..]);
        lines.extend([(first, "".into()), (first, matrix.into()), (number, answer.into())]);
    }
    lines
}

/// The answer that follows a matrix, as in `, expected=1)`, as a note.
fn answer_after(code: &str) -> String {
    let field = regex!(r"^[ ,)]*([^\n,)}]{1,40})").captures(code);
    match field.as_ref().map(|field| Note::of(&field[1])) {
        Some(Note::Answer(answer)) if is_answer(answer) => format!("ans: {answer}"),
        _ => String::new(),
    }
}

/// A nested list in JSON, if it is a matrix of snakes or almost one. Outside code, it needs no -1.
fn as_matrix(list: &str, is_quoted: bool) -> Option<String> {
    let list = list.replace("[]", "");
    let rows: Vec<Vec<&str>> = regex!(r"[\[{(][^\[{(]*?[\]})]")
        .find_iter(&list)
        .map(|row| regex!(r#"[\w"+\-]+"#).find_iter(row.as_str()).map(|it| it.as_str()).collect())
        .collect();
    let cells = || rows.iter().flatten().map(|cell| cell.parse::<i64>());
    let (side, words) = (rows.len(), cells().filter(Result::is_err).count());
    let is_square = rows.iter().all(|row| row.len() == side) && words == 0;
    let is_near = rows.iter().any(|row| row.len() > 1 && row.len().abs_diff(side) <= 1);
    // A table of directions is not square, and holds zeros.
    let has_only_squares = cells().flatten().all(|cell| cell == -1 || cell > 0);
    let is_matrix = match side > 1 && cells().any(|cell| cell == Ok(-1)) {
        true => is_square || is_near && words <= 1 && has_only_squares,
        false => is_quoted && is_square && has_only_squares,
    };
    let rows: Vec<_> = rows.iter().map(|row| row.join(",")).collect();
    is_matrix.then(|| format!("[[{}]]", rows.join("],[")))
}
