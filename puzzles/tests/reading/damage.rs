//! One damaged board among others.

use crate::support::seeds;
use puzzled_puzzles::{Instance, Item, Judge, Reader};

/// Each instance in order, and the messages of the errors.
fn instances(judge: Judge, text: &str) -> (Vec<Option<Instance>>, String) {
    let (mut found, mut errors) = (Vec::new(), String::new());
    for item in Reader::new(judge, text.as_bytes()) {
        match item {
            Item::Boards(batch) => found.extend(batch.instances().map(Some)),
            Item::Invalid { error, .. } => {
                found.push(None);
                errors += &error.to_string();
            }
            Item::Fault(error) => errors += &error.to_string(),
            _ => {}
        }
    }
    (found, errors)
}

struct Trial {
    victim: usize,
    clean: Vec<Option<Instance>>,
    found: Vec<Option<Instance>>,
    errors: String,
}

/// Expects `holds` of files of five boards with `gap` between them, of which one is no longer valid.
fn expect_of_damaged_files(gap: &str, holds: impl Fn(Trial) -> bool) {
    for judge in Judge::all() {
        let (mut failures, mut trials) = (Vec::new(), 0);
        for mut random in seeds(400) {
            let mut boards: Vec<_> = (0..5).map(|_| random.board(judge.name())).collect();
            let count = judge.most_cases().map_or("", |_| "5\n");
            let (clean, _) = instances(judge, &(count.to_owned() + &boards.join(gap)));
            let victim = random.below(boards.len());
            let lines = boards[victim].lines().count();
            boards[victim] = random.damage(&boards[victim]);
            // A slip can leave other valid boards, or nothing at all.
            // With no blank line, a list of jumps that is cut short takes the next board for its own.
            let is_cut = gap.is_empty() && boards[victim].lines().count() + 1 < lines;
            if is_cut || boards[victim].is_empty() || instances(judge, &boards[victim]).1.is_empty()
            {
                continue;
            }
            let (found, errors) = instances(judge, &(count.to_owned() + &boards.join(gap)));
            // Now and then the whole file is another valid one, with its count as a header.
            if errors.is_empty()
                && victim == 0
                && judge.most_cases().is_some()
                && boards[0].starts_with("4 ")
            {
                continue;
            }
            let pattern: String =
                found.iter().map(|board| if board.is_some() { 'v' } else { 'E' }).collect();
            let report =
                format!("{judge}, board {victim}: {:?} gives {pattern}: {errors}", boards[victim]);
            if !holds(Trial { victim, clean, found, errors }) {
                failures.push(report);
            }
            trials += 1;
        }
        assert!(trials > 150, "{judge}: only {trials} files were damaged");
        // A jump looks like a header, so a slip can by chance leave a list that divides in another
        // valid way. That shows only in long runs.
        let by_chance = if judge.name() == "16928" { trials / 2000 } else { 0 };
        assert!(failures.len() <= by_chance, "{}", failures.join("\n"));
    }
}

#[test]
fn with_blank_lines_it_gives_one_error_in_its_place() {
    expect_of_damaged_files("\n", |Trial { victim, mut clean, found, errors }| {
        // A first line that stands twice reads as a case count, right or wrong.
        if victim > 0 || !(errors.is_empty() || errors.starts_with("the case count")) {
            clean[victim] = None;
        }
        found == clean
    });
}

#[test]
fn without_blank_lines_no_board_is_invented_or_lost_in_silence() {
    expect_of_damaged_files("", |Trial { victim, clean, found, errors }| {
        found.iter().zip(&clean).all(|(found, clean)| found.is_none() || found == clean)
            && (found.len() == clean.len() || errors.contains("went unread"))
            && found.starts_with(&clean[..victim.saturating_sub(1)])
    });
}
