//! A table with a row for each program, for `test` and `grade`.

use super::print;
use crate::exit::Outcome;
use crate::wording::printable;
use unicode_width::UnicodeWidthStr;

/// The width of its column of names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Table(usize);

impl Table {
    pub fn new(heading: &str, names: &[&str]) -> Self {
        Self(names.iter().map(|name| printable(name).width()).fold(heading.len(), usize::max))
    }

    pub fn row(self, name: &str, cells: &str) -> Outcome {
        let name = printable(name);
        print(format!("{name}{}{}\n", " ".repeat(self.0 - name.width()), cells.trim_end()))
    }
}
