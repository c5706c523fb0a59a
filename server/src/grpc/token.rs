//! The bearer token.

use hyper::HeaderMap;
use hyper::header::AUTHORIZATION;
use std::path::Path;
use std::{fmt, io};
use subtle::ConstantTimeEq;

/// The secret that callers must send as `authorization: Bearer TOKEN`. It is never printed.
pub struct Token(String);

impl Token {
    /// The token in `text`, without the white space around it. `None` unless that is one line of
    /// printable ASCII.
    pub fn new(text: &str) -> Option<Self> {
        let token = text.trim_start_matches('\u{FEFF}').trim();
        let is_usable = !token.is_empty() && token.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        is_usable.then(|| Self(token.into()))
    }

    /// The token in a file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or [`Token::new`] refuses its text.
    pub fn read(path: &Path) -> io::Result<Self> {
        let name = path.display();
        let text = std::fs::read_to_string(path).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot read the token in {name}: {error}"))
        })?;
        Self::new(&text).ok_or_else(|| {
            io::Error::other(format!("{name} must hold the token, as one line of printable ASCII"))
        })
    }

    pub(super) fn is_in(&self, headers: &HeaderMap) -> bool {
        let given =
            headers.get(AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked(7));
        given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case(b"bearer ") && given.ct_eq(self.0.as_bytes()).into()
        })
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
