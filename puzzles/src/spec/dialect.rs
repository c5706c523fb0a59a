//! How the judges of one puzzle differ.

use std::ops::RangeInclusive;

/// One judge's variation of a puzzle.
#[derive(Debug)]
pub(crate) struct Dialect {
    pub(crate) name: &'static str,
    /// What is printed for a solvable and an unsolvable board; `None` for the steps and -1.
    pub(crate) words: Option<[&'static str; 2]>,
    /// A route with more moves than this counts as none.
    pub(crate) cap: Option<u32>,
    pub(crate) prints_route: bool,
    /// The most cases in one input, if the input starts with a case count.
    pub(crate) cases: Option<usize>,
    /// The judge's range for each of the two numbers of a board's size. The generator visits
    /// every pair, so it should hold a few hundred at most.
    pub(crate) sides: RangeInclusive<usize>,
    /// Whether the two numbers of a size are always equal.
    pub(crate) is_square: bool,
    /// The most that a request for boards may ask of either number. Building or searching one such
    /// board must take no more than some milliseconds, since it cannot be stopped.
    pub(crate) largest_requested: usize,
    /// False if the judge promises a route.
    pub(crate) has_unsolvable: bool,
    pub(crate) seconds: Option<u64>,
    pub(crate) mebibytes: Option<usize>,
}

impl Dialect {
    /// A judge that wants the fewest steps of one board, or -1.
    pub(crate) const fn new(name: &'static str, sides: RangeInclusive<usize>) -> Self {
        Self {
            name,
            words: None,
            cap: None,
            prints_route: false,
            cases: None,
            sides,
            is_square: false,
            largest_requested: 400,
            has_unsolvable: true,
            seconds: None,
            mebibytes: None,
        }
    }

    /// The same judge, with its limits of time and memory for one run.
    pub(crate) const fn allowing(self, seconds: u64, mebibytes: usize) -> Self {
        Self { seconds: Some(seconds), mebibytes: Some(mebibytes), ..self }
    }
}

/// One judge, as its puzzle's own code sees it.
#[derive(Clone, Copy)]
pub(crate) struct Variant<Layout> {
    pub(crate) dialect: &'static Dialect,
    pub(crate) layout: Layout,
}

impl<Layout> Variant<Layout> {
    /// The size of the judge's largest board.
    pub(crate) fn largest_size(&self) -> (usize, usize) {
        (*self.dialect.sides.end(), *self.dialect.sides.end())
    }
}
