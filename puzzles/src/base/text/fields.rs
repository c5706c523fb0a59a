//! The words of a line, however people separate and spell them.

use super::error::excerpt;

/// The length of the separator at the start of `text`, or 0.
#[inline]
fn separator(text: &[u8]) -> usize {
    match text {
        // Ctrl-Z ends old DOS files; a lone A0 is the Western no-break space.
        [b' ' | b'\t' | b',' | b';' | 0x0B | 0x0C | 0x1A | 0xA0, ..] => 1,
        // The no-break space in UTF-8, and the wide space in CP949.
        [0xC2, 0xA0, ..] | [0xA1, 0xA1, ..] => 2,
        // Typographic and wide spaces, and the byte-order marks that joining files leaves.
        [0xE2, 0x80, 0x80..=0x8B | 0xAF, ..] | [0xE3, 0x80, 0x80, ..] | [0xEF, 0xBB, 0xBF, ..] => 3,
        _ => 0,
    }
}

#[inline]
pub(crate) fn skip_separators(mut text: &[u8]) -> &[u8] {
    while let length @ 1.. = separator(text) {
        text = &text[length..];
    }
    text
}

/// The words of a line.
#[derive(Clone)]
pub(crate) struct Fields<'a>(pub(crate) &'a [u8]);

impl<'a> Iterator for Fields<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = skip_separators(self.0);
        let is_end = |at: usize| match text[at] {
            b'-'..=b':' => false,
            // Here A0 is more likely the tail of another character.
            0xA0 if at > 0 && text[at - 1] >= 0x80 => false,
            _ => separator(&text[at..]) > 0,
        };
        let field;
        (field, self.0) =
            text.split_at((0..text.len()).find(|&at| is_end(at)).unwrap_or(text.len()));
        (!field.is_empty()).then_some(field)
    }
}

/// The value of a whole number. One too long for `i64` saturates, so that range checks refuse it.
#[inline]
pub(crate) fn number(field: &[u8]) -> Option<i64> {
    let (sign, digits) = match field {
        // Hyphens and dashes, the minus sign, and the wide minus in UTF-8 and CP949.
        [b'-', digits @ ..]
        | [0xE2, 0x80, 0x90..=0x94, digits @ ..]
        | [0xE2, 0x88, 0x92, digits @ ..]
        | [0xEF, 0xBC, 0x8D, digits @ ..]
        | [0xA3, 0xAD, digits @ ..]
        | [0x96, digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let add_digit = |value: i64, digit: &u8| {
        digit
            .is_ascii_digit()
            .then(|| value.saturating_mul(10).saturating_add((digit - b'0').into()))
    };
    digits.iter().try_fold(0, add_digit).filter(|_| !digits.is_empty()).map(|value| sign * value)
}

/// The value of a whole number, or why the field is none.
#[inline]
pub(crate) fn expect_number(field: &[u8]) -> Result<i64, String> {
    match number(field) {
        Some(value) if value.abs() < i64::MAX => Ok(value),
        Some(_) => Err("the number has too many digits".into()),
        None => Err(format!("`{}` is not a whole number", excerpt(field))),
    }
}
