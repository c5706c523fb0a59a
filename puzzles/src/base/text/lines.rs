//! Counts and passes lines, of bytes or of tokens. `line_end` is what ends one.

use memchr::{memchr_iter, memrchr_iter};

/// Lines are counted in stretches of this many bytes, since a search for each short one costs more.
const STRETCH: usize = 128;

pub(super) fn count(line_end: u8, bytes: &[u8]) -> u64 {
    memchr_iter(line_end, bytes).count() as u64
}

/// Where the first `lines` lines end, or the length if there are fewer.
pub(super) fn end_of_first_lines(line_end: u8, bytes: &[u8], lines: u64) -> usize {
    let Some(earlier) = lines.checked_sub(1) else { return 0 };
    let (passed, left) = pass_at_most(line_end, bytes.as_chunks().0.iter(), earlier);
    memchr_iter(line_end, &bytes[passed..]).nth(left).map_or(bytes.len(), |end| passed + end + 1)
}

/// Where the last `lines` whole lines start.
pub(super) fn start_of_last_lines(line_end: u8, bytes: &[u8], lines: u64) -> usize {
    let (passed, left) = pass_at_most(line_end, bytes.as_rchunks().1.iter().rev(), lines);
    memrchr_iter(line_end, &bytes[..bytes.len() - passed]).nth(left).map_or(0, |end| end + 1)
}

/// Passes stretches for as long as they hold no more than `lines` ends in all. Returns their bytes, and
/// the lines that are left.
fn pass_at_most<'a>(
    line_end: u8,
    stretches: impl Iterator<Item = &'a [u8; STRETCH]>,
    mut lines: u64,
) -> (usize, usize) {
    let pass = |stretch: &[u8; STRETCH]| {
        let ends: u8 = stretch.iter().map(|&byte| u8::from(byte == line_end)).sum();
        lines.checked_sub(ends.into()).map(|left| lines = left)
    };
    (STRETCH * stretches.map_while(pass).count(), lines as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_passed_as_if_one_by_one() {
        for mut rng in crate::testing::cases(1, 300) {
            let percent = rng.pick(&[1, 20, 100]);
            let bytes: Vec<u8> = (0..rng.below(700)).map(|_| rng.percent(percent).into()).collect();
            let ends = (1..=bytes.len()).filter(|&end| bytes[end - 1] == 1);
            let starts: Vec<_> = [0].into_iter().chain(ends).collect();
            for lines in 0..starts.len() + 2 {
                let end = starts.get(lines).copied().unwrap_or(bytes.len());
                assert_eq!(end_of_first_lines(1, &bytes, lines as u64), end);
                let start = starts.iter().rev().nth(lines).copied().unwrap_or(0);
                assert_eq!(start_of_last_lines(1, &bytes, lines as u64), start);
            }
        }
    }
}
