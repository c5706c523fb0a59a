//! Lists of lists in code, in any language's spelling.

use std::ops::Range;

pub(super) struct NestedList<'a> {
    pub(super) span: Range<usize>,
    rows: Vec<Vec<&'a str>>,
}

impl NestedList<'_> {
    /// The list in JSON, if it is a matrix of snakes or almost one. Outside code, it needs no -1.
    pub(super) fn as_matrix(&self, is_quoted: bool) -> Option<String> {
        let side = self.rows.len();
        let cells = || self.rows.iter().flatten().map(|cell| cell.parse::<i64>());
        let is_square = self.rows.iter().all(|row| row.len() == side);
        let is_almost_square =
            self.rows.iter().any(|row| row.len() > 1 && row.len().abs_diff(side) <= 1);
        let (words, has_plain_square) =
            (cells().filter(Result::is_err).count(), cells().any(|cell| cell == Ok(-1)));
        // A table of directions is not square, and holds zeros.
        let has_only_squares = cells().flatten().all(|cell| cell == -1 || cell > 0);
        let is_matrix = match side {
            _ if is_quoted && is_square && words == 0 && has_only_squares => true,
            2.. => {
                has_plain_square
                    && (is_square && words == 0
                        || is_almost_square && words <= 1 && has_only_squares)
            }
            _ => false,
        };
        let rows = || self.rows.iter().map(|row| row.join(",")).collect::<Vec<_>>();
        is_matrix.then(|| format!("[[{}]]", rows().join("],[")))
    }
}

/// What stands between a bracket and its partner so far.
#[derive(Default)]
struct Bracket<'a> {
    start: usize,
    words: Vec<&'a str>,
    rows: Vec<Vec<&'a str>>,
    /// Whether it is a call, a block or anything else but a list.
    is_code: bool,
}

/// Each list that holds only flat lists, in order.
pub(super) fn nested_lists(code: &str) -> Vec<NestedList<'_>> {
    let (mut open, mut found) = (Vec::<Bracket>::new(), Vec::new());
    let is_in_word = |character: char| character.is_alphanumeric() || "_+-\"".contains(character);
    let (mut at, mut last_word) = (0, 0..0);
    while let Some(first) = code[at..].chars().next() {
        let start = at;
        at += first.len_utf8();
        match (first, open.last_mut()) {
            (_, inner) if is_in_word(first) => {
                at = code[start..]
                    .find(|other| !is_in_word(other))
                    .map_or(code.len(), |end| start + end);
                last_word = start..at;
                inner.into_iter().for_each(|inner| inner.words.push(&code[start..at]));
            }
            ('[' | '{', _) => open.push(Bracket { start, ..Bracket::default() }),
            // Parentheses are a list only after a name such as `arrayOf` or `Arrays.asList`.
            ('(', _) => {
                let name = if last_word.end == start {
                    code[last_word.clone()].to_lowercase()
                } else {
                    String::new()
                };
                let is_list =
                    name.ends_with("of") || name.ends_with("list") || name.ends_with("array");
                open.push(Bracket {
                    start: start - if is_list { last_word.len() } else { 0 },
                    is_code: !is_list,
                    ..Bracket::default()
                });
            }
            (']' | '}' | ')', Some(_)) => {
                let Bracket { start, words, rows, is_code } = open.pop().unwrap_or_default();
                let is_row = !is_code && rows.is_empty();
                match open.last_mut() {
                    // Empty brackets are part of a type, as in `new int[] {1, 2}`.
                    Some(outer) if is_row && !words.is_empty() => outer.rows.push(words),
                    Some(outer) => outer.is_code |= !is_row,
                    None => {}
                }
                if !is_code && !rows.is_empty() {
                    found.push(NestedList { span: start..at, rows });
                }
            }
            (':', _) if code[at..].starts_with(':') => at += 1,
            (_, Some(inner)) => {
                inner.is_code |= !first.is_whitespace() && !",.!&<>".contains(first)
            }
            (_, None) => {}
        }
    }
    found
}
