//! Tells which puzzle a text is of, by reading it in each layout.

use super::item::Item;
use super::scanner::Scanner;
use super::window::Window;
use crate::base::text::cursor::Cursor;
use crate::base::text::tokenised::{End, Text};
use crate::base::vector::Kernels;
use crate::registry::judge::Judge;
use crate::spec::parse::Parse;
use std::sync::LazyLock;

/// The lengths of text that are tried. Most texts are settled by the first.
const SAMPLES: [usize; 2] = [2 << 10, 64 << 10];

/// The first judge of each layout.
static LAYOUTS: LazyLock<Vec<Judge>> = LazyLock::new(|| {
    let is_first =
        |&judge: &Judge| Judge::all().find(|other| other.reads_like(judge)) == Some(judge);
    Judge::all().filter(is_first).collect()
});

/// How well a text reads as one judge's input, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It has errors, but also valid boards on this many lines.
    Damaged(u64),
    /// It has no error, but differs from the judge's own in its case count or its goals.
    Valid,
    Typical,
}

impl Judge {
    /// The puzzles that a text reads as: usually one, none if it holds no board, and several if
    /// it is ambiguous. Each is given as the first of its judges that the text fits best.
    ///
    /// `head` is the text or its start, and `is_whole` tells which. Only 64 KiB are looked at.
    ///
    /// ```
    /// use puzzled_puzzles::Judge;
    ///
    /// assert_eq!(Judge::detect(b"3 5\n#####\n#ROB#\n#####\n", true), ["marbles".parse()?]);
    /// assert_eq!(Judge::detect(b"2\n2 1\n0 0\n", true), ["jelly".parse()?, "monkey".parse()?]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn detect(head: &[u8], is_whole: bool) -> Vec<Self> {
        best_fits(head, is_whole).into_iter().map(|(judge, _)| judge).collect()
    }
}

/// The judge that a text is for, if it has failed as an input of `named`.
pub fn other_judge(named: Judge, head: &[u8], is_whole: bool) -> Option<Judge> {
    let fits = best_fits(head, is_whole);
    let &(other, fit) = fits.first()?;
    // A few numbers of any file may read as a small board, but only beside many errors.
    (fit >= Fit::Valid && !fits.iter().any(|&(judge, _)| has_same_outline(judge, named)))
        .then_some(other)
}

/// Asks whether `other` was meant, by the name that a user would type.
pub fn suggestion(other: Judge) -> String {
    let name = if other.is_default() { other.puzzle() } else { other.name() };
    format!("the input reads as `{name}`: is that the puzzle you meant?")
}

fn has_same_outline(first: Judge, second: Judge) -> bool {
    first.outline().description == second.outline().description
}

fn best_fits(head: &[u8], is_whole: bool) -> Vec<(Judge, Fit)> {
    let mut fits = Vec::new();
    for length in SAMPLES {
        let sample = &head[..length.min(head.len())];
        let is_all = sample.len() == head.len();
        let mut window = Window::new(sample);
        window.fill(Kernels::default(), sample.len() + usize::from(is_all && is_whole));
        if window.end == End::Open {
            window.end = End::Paused;
        }
        let text = window.text();
        let fits_of = |is_tried: &dyn Fn(Judge) -> bool| -> Vec<_> {
            let tried = LAYOUTS.iter().copied().filter(|&judge| is_tried(judge));
            tried.filter_map(|judge| Some((judge, fit(judge, &text)?))).collect()
        };
        // Reading a text in a wrong layout is slow, and a clean one needs no such attempt.
        fits = fits_of(&|judge| starts_regularly(judge, &text));
        if fits.iter().all(|&(_, fit)| fit != Fit::Typical) {
            fits = fits_of(&|_| true);
        }
        let is_settled = fits.iter().filter(|(_, fit)| *fit == Fit::Typical).count() == 1
            && fits.iter().all(|(judge, _)| judge.kind == fits[0].0.kind);
        if is_all || is_settled {
            break;
        }
    }
    // Of the judges that fit best, the first of each puzzle stands for it.
    let best = fits.iter().map(|&(_, fit)| fit).max();
    fits.retain(|&(_, fit)| Some(fit) == best);
    fits.dedup_by_key(|(judge, _)| judge.kind);
    fits
}

/// Whether the text starts with a regular board, under a case count if the judge has one.
fn starts_regularly(judge: Judge, text: &Text) -> bool {
    let mut cursor = Cursor::new(text);
    (judge.most_cases().is_none() || cursor.take_sizes::<1>().is_some()) && judge.is_regular(cursor)
}

fn fit(judge: Judge, text: &Text) -> Option<Fit> {
    let mut scanner = Scanner::new(judge);
    let (pending, _) = scanner.scan(text, usize::MAX, None);
    let (mut has_errors, mut valid_lines, mut boards_from) = (false, 0, None);
    while let Some(item) = scanner.output.pop() {
        match &item {
            Item::Boards(batch) => boards_from = boards_from.or(batch.line(0)),
            Item::Invalid { line, .. } => {
                valid_lines += boards_from.take().map_or(0, |from| line.saturating_sub(from))
            }
            Item::Fault(_) | Item::Notice(_) => {}
        }
        has_errors |= matches!(item, Item::Invalid { .. } | Item::Fault(_));
    }
    valid_lines += boards_from.map_or(0, |from| pending.file_line().saturating_sub(from));
    if has_errors {
        // Stray numbers read as a tiny board here and there, which shows nothing.
        return (valid_lines > pending.line / 8).then_some(Fit::Damaged(valid_lines));
    }
    let has_boards = scanner.instances() > 0 || boards_from.is_some();
    // What is left over may be the start of a large board in which nothing is wrong so far.
    if !has_boards && !pending.peek().is_some_and(|line| judge.is_header(line)) {
        return None;
    }
    let has_own_count = scanner.count.is_some() == judge.most_cases().is_some();
    let is_typical = if has_boards {
        with_puzzle!(judge.kind, P => P::is_typical(judge.layout::<P>(), text.tokens))
    } else {
        judge.is_default() || !has_same_outline(judge, Judge::at(judge.kind, 0))
    };
    Some(if has_own_count && is_typical { Fit::Typical } else { Fit::Valid })
}
