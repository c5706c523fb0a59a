use crate::{
    Detail, FailureCode, Generator, Instance, Judge, Limits, Play, PlayStatus, Request, Solver,
    monkey,
};

fn play(judge: &str, text: &str, moves: &str) -> Play {
    let judge: Judge = judge.parse().unwrap();
    judge.play(&judge.read(text.as_bytes()).unwrap(), moves, Limits::default()).unwrap()
}

fn rated(play: &Play) -> Vec<(&str, Option<u32>)> {
    play.choices.iter().map(|choice| (choice.name, choice.steps_left)).collect()
}

/// Every choice must also be rated as the position after it is.
fn play_best(judge: Judge, board: &Instance, rng: &mut fastrand::Rng) {
    let play = |moves: &str| judge.play(board, moves, Limits::default()).unwrap();
    let fewest = Solver::new().solve(judge, board, Detail::Steps, Limits::default()).unwrap().steps;
    let mut now = play("");
    assert_eq!(now.steps_left, fewest, "{board:?}");
    for left in (0..fewest.unwrap_or(0)).rev() {
        assert_eq!(now.status, PlayStatus::Playing);
        let any = rng.choice(&now.choices).unwrap();
        let after = play(&format!("{} {}", now.moves, any.name));
        assert_eq!((after.steps_left, after.illegal_move), (any.steps_left, None), "{board:?}");
        let best: Vec<_> = now.choices.iter().filter(|it| it.steps_left == Some(left)).collect();
        now = play(&format!("{} {}", now.moves, rng.choice(best).unwrap().name));
    }
    assert_eq!(now.status == PlayStatus::Won, fewest.is_some(), "{board:?}");
}

#[test]
fn always_taking_a_best_choice_wins_in_the_fewest_moves() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for judge in Judge::all() {
        for board in Generator::new(judge, Request::new(60, 5)).unwrap() {
            if !matches!(&board, Instance::Monkey(board) if board.width() * board.height() > 900) {
                play_best(judge, &board, rng);
            }
        }
    }
}

#[test]
fn a_tilt_that_drops_blue_is_a_choice_that_loses() {
    let board = "4 5\n#####\n#R..#\n#.BO#\n#####\n";
    assert!(rated(&play("marbles", board, "")).contains(&("R", None)));
    let lost = play("marbles", board, "r");
    assert_eq!((lost.status, lost.steps_left, &*lost.moves), (PlayStatus::Lost, None, "R"));
    assert!(lost.choices.is_empty() && lost.reason.contains("blue"));
    assert_eq!(play("marbles", board, "RL").illegal_move, Some(2));
    assert_eq!(play("marbles", "3 5\n#####\n#BRO#\n#####\n", "R").status, PlayStatus::Lost);
}

#[test]
fn the_cap_counts_the_moves_already_made() {
    let board = "4 5\n#####\n#R..#\n#B#O#\n#####\n";
    let after = |judge, idle: usize, rest| play(judge, board, &("L".repeat(idle) + rest));
    assert_eq!(after("13460", 8, "").steps_left, Some(2));
    assert_eq!(after("13460", 8, "RD").status, PlayStatus::Won);
    assert_eq!(after("13460", 9, "").steps_left, None);
    assert_eq!(after("13460", 9, "RD").status, PlayStatus::Lost);
    assert_eq!(after("15653", 9, "RD").status, PlayStatus::Won);
}

#[test]
fn an_illegal_move_is_numbered_and_leaves_the_position_before_it() {
    let board = "1\n3 2\n0 0 1\n1 0 0\n";
    for (moves, number) in [("R R", 2), ("R hop D", 2), ("RRD L", 2), ("U", 1)] {
        let play = play("monkey", board, moves);
        assert_eq!((play.status, play.illegal_move), (PlayStatus::Illegal, Some(number)));
    }
    assert_eq!(rated(&play("monkey", board, "R R")), [("D", Some(1)), ("L", Some(1))]);
    assert_eq!(play("jelly", "2\n1 0\n1 -1\n", "R").status, PlayStatus::Lost);
}

#[test]
fn a_large_board_stays_within_the_budget() {
    let board = monkey::Board::new(30, 1000, 1000, &vec![0; 1_000_000]).unwrap().into();
    let failure = "monkey".parse::<Judge>().unwrap().play(&board, "", Limits::memory(1 << 20));
    assert_eq!(failure.unwrap_err().code, FailureCode::OutOfMemory);
}
