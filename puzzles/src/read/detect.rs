//! Tells which puzzle a text is of, by reading it as each.

use super::item::Item;
use super::scanner::Scanner;
use super::window::HEAD;
use crate::base::vector::Kernels;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::parse::{Parsed, read_fast};

/// This much cleanly typed text settles the question.
const CLEAN_SAMPLE: usize = 1 << 10;

/// How well a text reads as one judge's input, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It has errors, but also this many bytes of valid boards.
    Damaged(u64),
    /// It has a case count that the judge would not write, or lacks one that the judge would.
    OtherCount,
    Exact,
}

/// Whether a layout is given up at its first error, which is quicker.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Errors {
    Stop,
    Pass,
}

impl Judge {
    /// The puzzles that a text reads as: usually one, none if it holds no board, and several if
    /// it is ambiguous. Each is given as the first of its judges that can read the text.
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
        let is_whole = is_whole && head.len() <= HEAD;
        let head = &head[..head.len().min(HEAD)];
        let clean = clean_puzzles(head, is_whole);
        if !clean.is_empty() {
            return clean;
        }
        let mut fits = fits(head, is_whole, Errors::Stop);
        if fits.is_empty() {
            fits = self::fits(head, is_whole, Errors::Pass);
        }
        let best = fits.iter().map(|&(_, fit)| fit).max();
        // Among a puzzle's judges the first will do, unless it finds more errors than another.
        let good_enough = best.min(Some(Fit::OtherCount));
        let judge_of = |default: Self| {
            let own = || fits.iter().filter(move |(judge, _)| judge.kind == default.kind);
            own().find(|(_, fit)| Some(*fit) == best)?;
            own().find(|(_, fit)| Some(*fit) >= good_enough).map(|&(judge, _)| judge)
        };
        Self::defaults().filter_map(judge_of).collect()
    }
}

/// A judge that reads without error a text which `failed` cannot read.
pub(super) fn other_judge(failed: Judge, head: &[u8], is_whole: bool) -> Option<Judge> {
    let others = fits(head, is_whole, Errors::Stop)
        .into_iter()
        .filter(|(judge, _)| !judge.reads_like(failed));
    others.min_by_key(|&(_, fit)| std::cmp::Reverse(fit)).map(|(judge, _)| judge)
}

/// The puzzles whose fast parser finds boards at the start of the text, and nothing else.
fn clean_puzzles(head: &[u8], is_whole: bool) -> Vec<Judge> {
    let completed;
    let text = if is_whole && !head.ends_with(b"\n") {
        completed = [head, b"\n"].concat();
        &completed
    } else {
        head
    };
    let mut tokens = Vec::new();
    let is_clean = |&judge: &Judge| with_puzzle!(judge.kind, P => is_clean::<P>(judge, text, is_whole, &mut tokens));
    Judge::defaults().filter(is_clean).collect()
}

fn is_clean<P: Listed>(judge: Judge, text: &[u8], is_whole: bool, tokens: &mut Vec<u8>) -> bool {
    let mut length = CLEAN_SAMPLE;
    loop {
        let sample = &text[..length.min(text.len())];
        let mut found = Parsed::<P>::with_capacity(0, 1);
        let run = read_fast(Kernels::default(), judge.layout::<P>(), sample, tokens, &mut found);
        let is_all = sample.len() == text.len();
        match run.wanted {
            _ if is_all && is_whole => {
                return run.used > 0 && text[run.used..].trim_ascii().is_empty();
            }
            None => return false,
            Some(_) if run.used > CLEAN_SAMPLE / 2 => return true,
            Some(wanted) if !is_all => length = run.used + wanted,
            // The first board is larger than the text, so only its header has been seen.
            Some(_) => {
                let start = &text[..text.len().min(2 * CLEAN_SAMPLE)];
                return fit(judge, start, false, Errors::Stop) == Some(Fit::Exact);
            }
        }
    }
}

/// How the text fits each layout that reads any of it.
fn fits(head: &[u8], is_whole: bool, errors: Errors) -> Vec<(Judge, Fit)> {
    let is_first_of_layout = |judge: &Judge| {
        Judge::all().find(|other| other.reads_like(*judge)).is_some_and(|first| first == *judge)
    };
    let layouts = Judge::all().filter(is_first_of_layout);
    layouts.filter_map(|judge| Some((judge, fit(judge, head, is_whole, errors)?))).collect()
}

fn fit(judge: Judge, head: &[u8], is_whole: bool, errors: Errors) -> Option<Fit> {
    let mut scanner = Scanner::new(judge, Box::new(head));
    scanner.window.is_cut_short = !is_whole;
    let mut has_errors = false;
    while let Some(item) = scanner.next_before(u64::MAX) {
        has_errors |= matches!(item, Item::Invalid { .. } | Item::Fault(_));
        if has_errors && errors == Errors::Stop {
            return None;
        }
    }
    // What is left over is the start of a large board in which nothing is wrong so far.
    let unfinished = scanner.window.text().len();
    let has_count = scanner.splitter.count.is_some();
    if has_errors {
        // Stray numbers read as a tiny board here and there, which shows nothing.
        let has_boards = scanner.board_bytes > head.len() as u64 / 8;
        has_boards.then_some(Fit::Damaged(scanner.board_bytes))
    } else if scanner.board_bytes == 0 && unfinished <= head.len() / 2 {
        None
    } else if has_count == judge.most_cases().is_some() {
        Some(Fit::Exact)
    } else {
        Some(Fit::OtherCount)
    }
}
