//! Counts and passes lines, of bytes or of tokens. `line_end` is what ends one.
//!
//! A search for each short line would cost too much, so lines are counted in ever shorter stretches.

pub(super) fn count(line_end: u8, bytes: &[u8]) -> u64 {
    memchr::memchr_iter(line_end, bytes).count() as u64
}

/// Where the first `lines` lines end, or the length if there are fewer.
pub(super) fn end_of_first_lines(line_end: u8, bytes: &[u8], lines: u64) -> usize {
    let Some(left) = &mut lines.checked_sub(1) else { return 0 };
    let mut end = pass::<64>(line_end, bytes.as_chunks().0.iter(), left);
    end += pass::<8>(line_end, bytes[end..].as_chunks().0.iter(), left);
    end += pass::<1>(line_end, bytes[end..].as_chunks().0.iter(), left);
    bytes.len().min(end + 1)
}

/// Where the last `lines` whole lines start.
pub(super) fn start_of_last_lines(line_end: u8, bytes: &[u8], mut lines: u64) -> usize {
    let (mut start, left) = (bytes.len(), &mut lines);
    start -= pass::<64>(line_end, bytes.as_rchunks().1.iter().rev(), left);
    start -= pass::<8>(line_end, bytes[..start].as_rchunks().1.iter().rev(), left);
    start - pass::<1>(line_end, bytes[..start].as_rchunks().1.iter().rev(), left)
}

/// Passes stretches for as long as they hold no more line ends than are `left`, and counts those down.
/// Returns the bytes passed.
fn pass<'a, const N: usize>(
    line_end: u8,
    stretches: impl Iterator<Item = &'a [u8; N]>,
    left: &mut u64,
) -> usize {
    let take = |stretch: &[u8; N]| {
        let ends: u8 = stretch.iter().map(|&byte| u8::from(byte == line_end)).sum();
        left.checked_sub(ends.into()).map(|fewer| *left = fewer)
    };
    N * stretches.map_while(take).count()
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
