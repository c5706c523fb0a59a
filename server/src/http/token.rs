//! The bearer tokens.

use hyper::HeaderMap;
use hyper::header::AUTHORIZATION;
use parking_lot::RwLock;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};
use subtle::ConstantTimeEq;

/// The secrets, one of which a caller must send as `authorization: Bearer TOKEN`. They are never
/// printed.
#[derive(Clone)]
pub struct Token(Arc<RwLock<Vec<String>>>);

impl Token {
    /// The tokens in `text`, one a line, without the white space around them. `None` unless there is
    /// one, and all are printable ASCII.
    pub fn new(text: &str) -> Option<Self> {
        let lines = text.trim_start_matches('\u{FEFF}').lines().map(str::trim);
        let tokens: Vec<String> = lines.filter(|line| !line.is_empty()).map(Into::into).collect();
        let is_printable = tokens.concat().bytes().all(|byte| matches!(byte, b' '..=b'~'));
        (is_printable && !tokens.is_empty()).then(|| Self(Arc::new(tokens.into())))
    }

    /// Takes other tokens in place of these, wherever a clone of this is in use.
    pub fn replace(&self, new: &Self) {
        let tokens = new.0.read().clone();
        *self.0.write() = tokens;
    }

    /// The tokens in a file.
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
            io::Error::other(format!("{name} must hold a token on each line, in printable ASCII"))
        })
    }

    pub(super) fn is_in(&self, headers: &HeaderMap) -> bool {
        let given =
            headers.get(AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked(7));
        given.is_some_and(|(scheme, given)| {
            let is_given = |token: &String| given.ct_eq(token.as_bytes()).into();
            scheme.eq_ignore_ascii_case(b"bearer ") && self.0.read().iter().any(is_given)
        })
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
