//! Judges: who poses a puzzle, within which limits, and how the answer is worded.

use super::instance::{Instance, Kind, Listed};
use crate::base::failure::Failure;
use crate::spec::dialect::{Dialect, Variant};
use crate::spec::parse::Parse;
use crate::spec::puzzle::Puzzle;
use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

/// A puzzle as one judge poses it. Parse one from a `PUZZLE` argument, such as `monkey` or `13460`.
///
/// ```
/// use puzzled_puzzles::Judge;
///
/// let judge: Judge = "16173".parse()?;
/// assert_eq!(judge.puzzle(), "jelly");
/// assert_eq!(judge.answer(Some(2)), "HaruHaru");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Judge {
    pub(crate) kind: Kind,
    row: usize,
    pub(crate) dialect: &'static Dialect,
}

impl Judge {
    pub(crate) fn at(kind: Kind, row: usize) -> Self {
        Self { kind, row, dialect: with_puzzle!(kind, P => &P::JUDGES[row].0) }
    }

    /// Every judge, each puzzle's default first.
    pub fn all() -> impl Iterator<Item = Self> {
        Kind::ALL.iter().flat_map(|&kind| {
            (0..with_puzzle!(kind, P => P::JUDGES.len())).map(move |row| Self::at(kind, row))
        })
    }

    /// The judge that each puzzle's bare name means.
    pub(crate) fn defaults() -> impl Iterator<Item = Self> {
        Kind::ALL.iter().map(|&kind| Self::at(kind, 0))
    }

    /// Every name that parses as a judge: the bare ones, and then the judges' own.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::defaults().map(Self::puzzle).chain(Self::all().map(Self::name))
    }

    /// The judge's own name or number, such as `1600`.
    pub fn name(self) -> &'static str {
        self.dialect.name
    }

    /// The puzzle's bare name, such as `monkey`.
    pub fn puzzle(self) -> &'static str {
        with_puzzle!(self.kind, P => P::NAME)
    }

    /// What sets the judge apart, in a few words: its puzzle, its limits and what it prints.
    pub fn summary(self) -> String {
        let Dialect { words, cap, prints_route, cases, sides, .. } = self.dialect;
        let cases = if cases.is_some() { "many cases, " } else { "" };
        let answer = words.map_or("the fewest moves".into(), |[yes, no]| format!("{yes} or {no}"));
        let route = if *prints_route { " and a route" } else { "" };
        let cap = cap.map_or(String::new(), |cap| format!(", within {cap} moves"));
        format!("{}, {cases}sizes up to {}: {answer}{route}{cap}", self.puzzle(), sides.end())
    }

    /// The first line that the judge expects for a board with these fewest steps.
    #[inline]
    pub fn answer(self, steps: Option<u32>) -> Cow<'static, str> {
        match (self.dialect.words, steps) {
            (Some([yes, _]), Some(_)) => yes.into(),
            (Some([_, no]), None) => no.into(),
            (None, Some(steps)) => steps.to_string().into(),
            (None, None) => "-1".into(),
        }
    }

    /// Whether the judge expects a route on the line after a solved board's answer.
    pub fn prints_route(self) -> bool {
        self.dialect.prints_route
    }

    /// The most cases in one input, if the judge's input starts with a case count.
    pub fn most_cases(self) -> Option<usize> {
        self.dialect.cases
    }

    /// The judge's time limit, where it is known.
    pub fn time_limit(self) -> Option<Duration> {
        self.dialect.seconds.map(Duration::from_secs)
    }

    /// The judge's memory limit in bytes, where it is known.
    pub fn memory_limit(self) -> Option<usize> {
        self.dialect.mebibytes.map(|mebibytes| mebibytes << 20)
    }

    /// These boards as the judge would feed them to a program, under a case count if it has one.
    ///
    /// # Errors
    ///
    /// If a board is of another puzzle, or has a size that the judge's layout cannot express.
    pub fn input(self, instances: &[Instance]) -> Result<String, Failure> {
        let mut text = self.count_line(instances);
        for instance in instances {
            with_puzzle!(self.kind, P => {
                self.board::<P>(instance)?.write(self.layout::<P>(), &mut text)?;
            });
        }
        Ok(String::from_utf8(text).expect("boards are written in ASCII"))
    }

    /// Like [`Judge::input`], in the layout that the judge used to have, if it had another.
    pub fn older_input(self, instances: &[Instance]) -> Option<String> {
        let mut text = self.count_line(instances);
        for instance in instances {
            with_puzzle!(self.kind, P => {
                text.extend(self.board::<P>(instance).ok()?.write_otherwise(self.layout::<P>())?);
            });
        }
        String::from_utf8(text).ok()
    }

    fn count_line(self, instances: &[Instance]) -> Vec<u8> {
        self.dialect.cases.map_or(Vec::new(), |_| format!("{}\n", instances.len()).into())
    }

    /// Whether this is the judge that its puzzle's bare name means.
    pub fn is_default(self) -> bool {
        self.row == 0
    }

    /// Whether the two judges write their input in the same way.
    pub fn reads_like(self, other: Self) -> bool {
        fn has_same_layout<P: Puzzle>(first: Judge, second: Judge) -> bool {
            first.layout::<P>() == second.layout::<P>()
        }
        self.kind == other.kind && with_puzzle!(self.kind, P => has_same_layout::<P>(self, other))
    }

    pub(crate) fn cap(self) -> u32 {
        self.dialect.cap.unwrap_or(u32::MAX)
    }

    pub(crate) fn layout<P: Puzzle>(self) -> P::Layout {
        P::JUDGES[self.row].1
    }

    pub(crate) fn variant<P: Puzzle>(self) -> Variant<P::Layout> {
        Variant { dialect: self.dialect, layout: self.layout::<P>() }
    }

    /// The board in `instance`, provided that it is of this judge's puzzle.
    pub(crate) fn board<P: Listed>(self, instance: &Instance) -> Result<&P, Failure> {
        P::of(instance).ok_or_else(|| self.other_puzzle(instance.kind()))
    }

    /// The failure for a board of the puzzle `kind`, which is not this judge's.
    pub(crate) fn other_puzzle(self, kind: Kind) -> Failure {
        let own = self.puzzle();
        let other = Self::at(kind, 0).puzzle();
        Failure::invalid(format!("judge {self} poses {own}, but the board is of {other}"))
    }
}

impl PartialEq for Judge {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, self.row) == (other.kind, other.row)
    }
}

impl Eq for Judge {}

impl fmt::Display for Judge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Judge {
    type Err = Failure;

    fn from_str(name: &str) -> Result<Self, Failure> {
        let is_named = |judge: &Self| {
            name.eq_ignore_ascii_case(judge.name()) || name.eq_ignore_ascii_case(judge.puzzle())
        };
        Self::all().find(is_named).ok_or_else(|| {
            let known: Vec<_> = Self::names().collect();
            let shown = crate::base::text::error::excerpt(name.as_bytes());
            Failure::invalid(format!("unknown puzzle `{shown}`; use one of {}", known.join(", ")))
        })
    }
}
