//! Nested arrays that name a constructor for each row, as Rust, Kotlin, Java and C# write them.

/// What may stand in front of an array's opening bracket.
const CONSTRUCTORS: [&str; 8] = [
    "vec!",
    "new int[][]",
    "new int[]",
    "new[]",
    "intArrayOf",
    "arrayOf",
    "mutableListOf",
    "listOf",
];

/// Rewrites `vec![vec![-1, 3], vec![-1, -1]]` as `{{-1, 3}, {-1, -1}}`, which `arrays` reads. Line
/// ends stay where they are.
pub(super) fn to_braces(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    let mut copied = 0;
    for bracket in memchr::memchr3_iter(b'[', b'{', b'(', text) {
        // Without a name, the bracket could be that of a call with two flat arrays.
        if let Some(before) = text.get(copied..bracket).map(<[u8]>::trim_ascii_end)
            && let Some(before_name) =
                CONSTRUCTORS.iter().find_map(|name| before.strip_suffix(name.as_bytes()))
            && let Some((rows, length)) = rewrite_rows(&text[bracket + 1..])
        {
            let space = &text[copied + before.len()..bracket];
            out.extend([before_name, space, b"{", &rows, b"}"].concat());
            copied = bracket + 1 + length;
        }
    }
    out.extend(&text[copied..]);
    out
}

/// The rows at the start of `text`, each in braces, and their length with the bracket that closes
/// their array. It is `None` unless each has a constructor and several numbers.
fn rewrite_rows(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let mut rows = Vec::new();
    let mut rest = text;
    loop {
        let (gap, next) = split_while(rest, |byte| byte == b',' || byte.is_ascii_whitespace());
        let is_first = rest.len() == text.len();
        rows.extend(gap);
        match next {
            [b']' | b'}' | b')', after @ ..] if !is_first => {
                return Some((rows, text.len() - after.len()));
            }
            [b'/', b'/', ..] => rest = split_while(next, |byte| !b"\r\n".contains(&byte)).1,
            _ => {
                let numbers;
                (numbers, rest) = split_row(next)?;
                rows.extend([b"{", numbers, b"}"].concat());
            }
        }
    }
}

/// The numbers of the row at the start of `text`, and what follows the row.
fn split_row(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let after_name = CONSTRUCTORS.iter().find_map(|name| text.strip_prefix(name.as_bytes()))?;
    let [b'[' | b'{' | b'(', row @ ..] = split_while(after_name, |byte| byte == b' ').1 else {
        return None;
    };
    let (numbers, after_numbers) = split_while(row, |byte| {
        matches!(byte, b'0'..=b'9' | b'-' | b',') || byte.is_ascii_whitespace()
    });
    let [b']' | b'}' | b')', rest @ ..] = after_numbers else { return None };
    numbers.contains(&b',').then_some((numbers, rest))
}

fn split_while(text: &[u8], is_taken: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|&&byte| is_taken(byte)).count())
}
