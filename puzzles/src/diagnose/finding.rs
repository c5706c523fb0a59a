//! What goes into a diagnosis, and what comes out.

/// What a program did on one board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Behaviour {
    /// Its output was accepted.
    Right,
    /// Its output was not accepted. This is the answer in it, without any route.
    Printed(String),
    /// It ended with an error.
    Crashed,
    /// It ran out of time or memory.
    Exhausted,
}

/// Why a program fails.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// How much is known.
    pub kind: DiagnosisKind,
    /// The stable name of a known mistake.
    pub name: Option<&'static str>,
    /// A few sentences for the program's author. They may quote what the program printed.
    pub message: String,
}

/// How much a [`Diagnosis`] knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum DiagnosisKind {
    /// A solver with one known mistake did just what the program did, on every board tried.
    Rule,
    /// The program runs out of time or memory.
    Cost,
    /// No known mistake fits, and the message says what the failures share.
    Pattern,
}

impl DiagnosisKind {
    /// `rule`, `cost` or `pattern`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
