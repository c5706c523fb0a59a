//! Nested arrays that name a constructor for each row, as Rust, Kotlin, Java and C# write them.

/// What may stand in front of a row's opening bracket.
const CONSTRUCTORS: [&str; 8] =
    ["vec!", "new int[]", "new[]", "intArrayOf", "arrayOf", "mutableListOf", "listOf", "Array"];

/// Rewrites `vec![vec![-1, 3], vec![-1, -1]]` as `vec!{{-1, 3}, {-1, -1}}`.
pub(super) fn remove(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    let mut copied = 0;
    for bracket in memchr::memchr3_iter(b'[', b'{', b'(', text) {
        if bracket >= copied
            && let Some((array, length)) = rewrite(&text[bracket..])
        {
            out.extend(&text[copied..bracket]);
            out.extend(array);
            copied = bracket + length;
        }
    }
    out.extend(&text[copied..]);
    out
}

/// The array that opens at the start of `text`, in braces, and its length in `text`. It is `None`
/// unless the array holds only rows of numbers, each with a constructor.
fn rewrite(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let mut array = Vec::new();
    let mut rest = &text[1..];
    loop {
        let (gap, next) = split_while(rest, |byte| byte == b',' || byte.is_ascii_whitespace());
        if !array.is_empty()
            && let [b']' | b'}' | b')', after @ ..] = next
        {
            return Some(([b"{", &array[..], gap, b"}"].concat(), text.len() - after.len()));
        }
        let after_name = CONSTRUCTORS.iter().find_map(|name| next.strip_prefix(name.as_bytes()))?;
        let [b'[' | b'{' | b'(', row @ ..] = split_while(after_name, |byte| byte == b' ').1 else {
            return None;
        };
        let (numbers, after_numbers) = split_while(row, |byte| {
            matches!(byte, b'0'..=b'9' | b'-' | b',') || byte.is_ascii_whitespace()
        });
        let [b']' | b'}' | b')', after_row @ ..] = after_numbers else { return None };
        array.extend([gap, b"{", numbers, b"}"].concat());
        rest = after_row;
    }
}

fn split_while(text: &[u8], is_taken: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|&&byte| is_taken(byte)).count())
}
