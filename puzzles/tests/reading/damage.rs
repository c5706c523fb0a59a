//! One damaged board in a file with blank lines between its boards.

use crate::support::{LAYOUTS, seeds};
use puzzled_puzzles::{Instance, Item, Judge, Reader};

/// Each instance in order, and whether there was any error.
fn instances(judge: Judge, text: &str) -> (Vec<Option<Instance>>, bool) {
    let mut found = Vec::new();
    let mut has_error = false;
    for item in Reader::new(judge, text.as_bytes()) {
        has_error |= matches!(item, Item::Invalid { .. } | Item::Fault(_));
        match item {
            Item::Boards(batch) => found.extend(batch.instances().map(Some)),
            Item::Invalid { .. } => found.push(None),
            _ => {}
        }
    }
    (found, has_error)
}

#[test]
fn every_other_board_keeps_its_answer_and_its_place() {
    for name in LAYOUTS {
        let judge: Judge = name.parse().unwrap();
        let mut errors = 0;
        for mut random in seeds(600) {
            let mut boards: Vec<_> = (0..5).map(|_| random.board(name)).collect();
            let count = judge.most_cases().map_or("", |_| "5\n");
            let (clean, _) = instances(judge, &(count.to_owned() + &boards.join("\n")));
            let victim = random.below(boards.len());
            boards[victim] = random.damage(&boards[victim]);
            let text = count.to_owned() + &boards.join("\n");

            let (mut found, has_error) = instances(judge, &text);
            assert_eq!(found.len(), clean.len(), "{name}:\n{text}");
            let damaged = std::mem::replace(&mut found[victim], clean[victim].clone());
            assert!(found == clean, "{name}:\n{text}");
            // Another board may come of it only if the damaged lines are one by themselves.
            let is_valid = || judge.read(boards[victim].as_bytes()).ok() == damaged;
            assert!(has_error || damaged == clean[victim] || is_valid(), "{name}:\n{text}");
            errors += usize::from(has_error);
        }
        assert!(errors > 300, "{name}: only {errors} damaged files were refused");
    }
}
