//! A rule may look ahead of a line or back from it, past the text that has come or is still at hand.

use crate::support::{LAYOUTS, Random, read_with, seeds};

const WORDS: &str = "0 0 0 1 1 1 2 2 2 3 -1 5 140 x ### ##### #ROB# ans: ans Output Input: => Hing \
                     [[-1,-1], [-1,3]] [ ] /* */ \r \x1E \u{A0} \u{2212}1 LR ``` # 00";

/// Boards, damaged boards and short lines of any words.
fn jumble(random: &mut Random, judge: &str) -> String {
    let words: Vec<_> = WORDS.split(' ').collect();
    let words = &words[..random.between(4, words.len())];
    let mut text = String::new();
    for _ in 0..random.between(1, 12) {
        let board = random.board(judge);
        let line: Vec<_> = (0..random.below(4)).map(|_| words[random.below(words.len())]).collect();
        text += &match random.below(10) {
            0 => board,
            1 => random.damage(&board),
            _ => line.join(" ") + "\n",
        };
    }
    text + ["", "0", "0\0"][random.below(3)]
}

#[test]
fn a_jumble_reads_the_same_however_it_is_cut() {
    for judge in LAYOUTS {
        for mut random in seeds(300) {
            let text = jumble(&mut random, judge);
            read_with(judge, &text, |reader| reader);
            read_with(judge, &text, |reader| reader.with_answer_notes());
            read_with(judge, &text, |reader| reader.strict());
        }
    }
}

#[test]
fn the_lines_around_a_cut_still_count() {
    for (judge, text) in [
        ("marbles", "[ /*\n###\n3 5\n#####\n#ROB#\n#####\n"),
        ("jumpgame", "5 1\n3 1 1 2 1\n1 1 3 2 2\n2 3 1 2 0\n0 0\n3\n1 2 3\n2 2 3\n2 3 0\n"),
        ("snakes", "0 1\n1 1\n\n0\n\n0 0\n"),
        ("jelly", "5 6\n140\n0\n\n0\0"),
    ] {
        let found = read_with(judge, text, |reader| reader.with_answer_notes());
        assert!(found.iter().any(|entry| entry.starts_with("error")), "{found:?}");
    }
}
