//! Which puzzle a text is of.

use crate::support::{LAYOUTS, MONKEY, SNAKES, seeds};
use puzzled_puzzles::Judge;

fn detect(text: &str, is_whole: bool) -> Vec<&'static str> {
    Judge::detect(text.as_bytes(), is_whole).into_iter().map(Judge::name).collect()
}

#[test]
fn every_layout_is_found_however_it_is_saved() {
    for name in LAYOUTS {
        let judge: Judge = name.parse().unwrap();
        for mut random in seeds(40) {
            let count = random.between(1, 40);
            let boards: String = (0..count).map(|_| random.board(name)).collect();
            let text = judge.most_cases().map_or(boards.clone(), |_| format!("{count}\n{boards}"));
            for text in
                [text.replace(' ', "\t"), text.trim_end().into(), format!("Test 1\n{text}"), text]
            {
                let found = Judge::detect(text.as_bytes(), true);
                let is_ambiguous = count == 1 && found.len() > 1;
                assert!(
                    found == [judge] || (is_ambiguous && found.contains(&judge)),
                    "{found:?}\n{text}"
                );
            }
        }
    }
}

#[test]
fn a_board_larger_than_the_head_is_found() {
    let row = "0 ".repeat(999) + "0\n";
    assert_eq!(detect(&format!("3\n1000 1000\n{}", row.repeat(40)), false), ["1600"]);
    assert_eq!(detect(&format!("1000\n{}", row.repeat(40)), false), ["16174"]);
}

#[test]
fn a_broken_board_does_not_hide_the_puzzle_of_the_others() {
    assert_eq!(detect(&format!("1\n4 3\n0 0\n\n{MONKEY}\n{MONKEY}"), true), ["1600"]);
    assert_eq!(detect(&format!("{SNAKES}\n1 1\n5 x\n9 3\n"), true), ["16928"]);
}

#[test]
fn a_text_with_no_board_is_of_no_puzzle() {
    for text in ["", "\n", "HaruHaru\n", "17\n", "# Notes\n\nNothing here.\n", "\0\0\0\0"] {
        assert_eq!(detect(text, true), [""; 0], "{text:?}");
    }
}

#[test]
fn a_count_and_goals_of_zero_mean_jumpgame() {
    assert_eq!(detect("2\n2\n1 1\n1 0\n2\n2 2\n2 0\n", true), ["jumpgame"]);
    assert_eq!(detect("2\n2\n1 1\n1 -1\n2\n2 2\n2 -1\n", true), ["16174"]);
    assert_eq!(detect("3\n1 1 2\n1 1 2\n1 1 0\n", true), ["16174"]);
}
