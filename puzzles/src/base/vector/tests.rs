//! Compares every instruction set's kernels with naive code, on random input.

use super::tokens::{BLOCK, LINE_END, MINUS_ONE, ODD, TokenList, UNNUMBERED, WIDE, symbol};
use super::{Kernels, LANES, Stencil, Vector};
use crate::base::rng::Rng;
use crate::testing::all_kernels;

fn bytes<const N: usize>(rng: &mut Rng, common: &[u8]) -> [u8; N] {
    std::array::from_fn(|_| if rng.percent(95) { rng.pick(common) } else { rng.next() as u8 })
}

fn bits(count: usize, is_set: impl Fn(usize) -> bool) -> u128 {
    (0..count).fold(0, |bits, at| bits | u128::from(is_set(at)) << at)
}

fn each_case(check: impl Fn(Kernels, &mut Rng)) {
    all_kernels()
        .into_iter()
        .for_each(|kernels| (0..3000).for_each(|case| check(kernels, &mut Rng::new(1, case))));
}

/// The tokens by the definition, and whether the text is unusual.
fn naive_tokens(text: &[u8]) -> (Vec<u8>, TokenList) {
    let is_in_word = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
    let (mut tokens, mut exceptions) = (Vec::new(), TokenList::default());
    for word in text.chunk_by(|left, right| is_in_word(left) && is_in_word(right)) {
        match (str::from_utf8(word).ok().and_then(|word| word.parse::<i128>().ok()), word) {
            (Some(small @ 0..=127), _) => tokens.push(small as u8),
            (Some(-1), _) => tokens.push(MINUS_ONE),
            (Some(value), _) => {
                let most = i128::from(i64::MAX);
                exceptions.wide.push((tokens.len(), value.clamp(-most, most) as i64));
                tokens.push(WIDE);
            }
            (None, [b' ' | b'\t' | b',' | b';' | b'\r' | UNNUMBERED]) => {}
            (None, b"\n") => tokens.push(LINE_END),
            (None, [printable @ 0x21..=0x7F]) if *printable != b'-' => {
                tokens.push(symbol(*printable))
            }
            (None, _) => tokens.push(ODD),
        }
    }
    exceptions.is_unusual = text.windows(2).any(|pair| {
        !(0x20..=0x7F).contains(&pair[0]) && !b"\t\n".contains(&pair[0]) && pair != b"\r\n"
    });
    (tokens, exceptions)
}

fn check_tokens(kernels: Kernels, text: &[u8]) {
    let mut found = TokenList::default();
    found.store.grow(text.len() + BLOCK).unwrap();
    with_vector!(kernels, vector => vector.tokenise(text, &mut found));
    let (tokens, expected) = naive_tokens(text);
    assert_eq!(
        (&found.store[..found.count], found.wide, found.is_unusual),
        (&tokens[..], expected.wide, expected.is_unusual),
        "{} on \"{}\"",
        kernels.name(),
        text.escape_ascii()
    );
}

#[test]
fn single_digits_are_kept_at_any_indent() {
    for kernels in all_kernels() {
        for indent in 0..4 {
            check_tokens(
                kernels,
                (" ".repeat(indent) + &"3 1 4 1 5 9 2 ".repeat(30) + "\n").as_bytes(),
            );
        }
    }
}

#[test]
fn tokens_match_the_words_of_each_line() {
    let words =
        ["0", "7", "42", "07", "100", "199", "-1", " ", " ", " ", ",", "\t", "\n", "\n", "\r\n"];
    let odd_words = [
        "200", "255", "1000", "-", "-2", "-12", "1-1", "--1", "\r", "x", ".", "!", "\0", "é", ":",
        "/",
    ];
    each_case(|kernels, rng| {
        let mut word = || if rng.percent(97) { rng.pick(&words) } else { rng.pick(&odd_words) };
        let words: String = (0..60).map(|_| word()).collect();
        let text = [&words.as_bytes()[..rng.below(words.len())], b"\n"].concat();
        check_tokens(kernels, &text);
    });
}

/// The tokeniser adds up only as many digits as recent words have needed.
#[test]
fn longer_words_after_a_run_of_short_ones_are_tokenised_rightly() {
    let lengths: [&[&str]; 4] = [
        &["0", "7", "#", "-"],
        &["42", "-1", "07", "-2"],
        &["100", "128", "-12"],
        &["1000", "1-1-1"],
    ];
    for kernels in all_kernels() {
        for mut rng in crate::testing::cases(2, 100) {
            let mut text = String::new();
            for _ in 0..8 {
                let (longest, words) = (rng.within(1..=4), rng.pick(&[1, 3, 40, 2500]));
                for _ in 0..words {
                    let choices = rng.pick(&lengths[..longest]);
                    // The later choices need a closer look, which would cut a run short.
                    let choices =
                        if words > 40 { &choices[..choices.len().min(3) - 1] } else { choices };
                    text.extend([
                        rng.pick(choices),
                        rng.pick(&[" ", " ", " ", "\n", "\t", "\r\n"]),
                    ]);
                }
            }
            check_tokens(kernels, (text + "\n").as_bytes());
        }
    }
}

/// A token depends on its last byte, the three before it and the one after it.
#[test]
fn every_short_word_and_every_byte_is_tokenised_rightly() {
    const BYTES: &[u8] = b"01259-./:, \t\r\n\x80";
    for kernels in all_kernels() {
        for mut number in 0..BYTES.len().pow(4) {
            // The indent moves the word across the ends of vectors and blocks.
            let mut text = vec![b' '; number % 67];
            for _ in 0..4 {
                text.push(BYTES[number % BYTES.len()]);
                number /= BYTES.len();
            }
            text.push(b'\n');
            check_tokens(kernels, &text);
        }
        for byte in 0..=u8::MAX {
            for text in
                [[b' ', byte, b' '], [b'1', byte, b'1'], [byte, b'5', b'4'], [b'5', b'4', byte]]
            {
                check_tokens(kernels, &[&text[..], b"\n"].concat());
            }
        }
    }
}

#[test]
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
fn arm_is_tested_with_neon() {
    assert_eq!(Kernels::available().map(Kernels::name).collect::<Vec<_>>(), ["portable", "neon"]);
}

#[test]
fn comparisons_match_byte_by_byte() {
    each_case(|kernels, rng| {
        let symbols = bytes::<64>(rng, b"#.");
        let walls = with_vector!(kernels, vector => vector.equal(&symbols, b'#'));
        assert_eq!(u128::from(walls), bits(64, |at| symbols[at] == b'#'));
    });
}

#[test]
fn gathered_bits_match_one_lookup_each() {
    each_case(|kernels, rng| {
        let (set, table) = (
            u128::from(rng.next()) << 64 | u128::from(rng.next()),
            std::array::from_fn(|_| rng.below(128) as u8),
        );
        assert_eq!(
            with_vector!(kernels, vector => vector.gather_bits(set, &table)),
            bits(128, |at| set >> table[at] & 1 == 1)
        );
    });
}

#[test]
fn advancing_matches_cell_by_cell() {
    each_case(|kernels, rng| {
        let (before, open) = (
            bytes::<{ 8 * LANES }>(rng, &[0, 0, 0, 0, 1, 2]),
            [rng.next() as u32, rng.next() as u32],
        );
        let at = 6 * LANES - rng.below(LANES);
        let (free, costly) = (
            std::array::from_fn(|_| rng.within(2 * LANES..=at)),
            std::array::from_fn(|_| rng.within(2 * LANES..=at)),
        );
        let (mut found, mut expected) = (before, before);
        let changed = with_vector!(kernels, vector => vector.advance(&mut found, at, &open, &Stencil::new(free, costly)));
        for lane in 0..2 * LANES {
            let offers = free
                .map(|back| before[at + lane - back])
                .into_iter()
                .chain(costly.map(|back| before[at + lane - back].saturating_sub(1)));
            expected[at + lane] =
                offers.max().filter(|_| open[lane / LANES] >> (lane % LANES) & 1 == 1).unwrap_or(0);
        }
        assert_eq!(found, expected);
        assert_eq!(
            changed as usize,
            (at..at + 2 * LANES).filter(|&at| expected[at] != before[at - free[0]]).count()
        );
    });
}

#[test]
fn advancing_counts_more_cells_than_a_lane_can() {
    const BLOCKS: usize = 40_000;
    let (open, level) = (vec![!1; BLOCKS], BLOCKS * LANES);
    let stencil = Stencil::new([level; 5], [level; 8]);
    for kernels in all_kernels() {
        let mut cells = vec![1; 2 * level];
        let changed =
            with_vector!(kernels, vector => vector.advance(&mut cells, level, &open, &stencil));
        assert_eq!(changed as usize, BLOCKS);
    }
}
