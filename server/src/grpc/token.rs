//! The bearer token. It has no `Debug` or `Display`, so it cannot end up in a log.

use anyhow::{Context, ensure};
use hyper::HeaderMap;
use hyper::header::AUTHORIZATION;
use std::path::Path;
use subtle::ConstantTimeEq;

pub struct Token(String);

impl Token {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let text = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read the token in {}", path.display()))?;
        let token = text.trim_start_matches('\u{FEFF}').trim();
        let is_usable = !token.is_empty() && token.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        ensure!(
            is_usable,
            "{} must hold the token, as one line of printable ASCII",
            path.display()
        );
        Ok(Self(token.into()))
    }

    pub fn is_in(&self, headers: &HeaderMap) -> bool {
        let given =
            headers.get(AUTHORIZATION).and_then(|value| value.as_bytes().split_at_checked(7));
        given.is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case(b"bearer ") && given.ct_eq(self.0.as_bytes()).into()
        })
    }
}
