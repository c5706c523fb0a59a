//! Lists of lists in code, in any language's spelling.

use regex::{Matches, Regex, regex};
use std::sync::LazyLock;

/// Each list that holds only flat lists, in order.
pub(super) fn nested_lists(code: &str) -> Matches<'static, '_> {
    static NESTED_LIST: LazyLock<Regex> = LazyLock::new(|| {
        // Parentheses are a list only after a name such as `arrayOf` or `Arrays.asList`.
        let (open, close) = (r"(?:[\[{]|[[:word:]]*(?i-u:of|list|array)\()", r"[\]})]");
        // Cells, or what stands between rows, such as `, vec!` and `, new int[] `.
        let filling = r#"(?:[\w\s"+\-,.!&<>]|::|\[\])*"#;
        let row = format!(r#"{open}[\s,]*[\w"+\-]{filling}{close}"#);
        Regex::new(&format!("{open}(?:{filling}{row})+{filling}{close}")).expect("it is valid")
    });
    NESTED_LIST.find_iter(code)
}

/// A nested list in JSON, if it is a matrix of snakes or almost one. Outside code, it needs no -1.
pub(super) fn as_matrix(list: &str, is_quoted: bool) -> Option<String> {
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
