//! `Play`.

use crate::support::*;
use puzzled_wire::v1::{FailureCode, GenerateRequest, Instance, Options, PlayRequest, PlayStatus};

#[tokio::test]
async fn always_taking_a_best_choice_wins_in_the_fewest_moves() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    for judge in puzzled_puzzles::Judge::all() {
        let request = GenerateRequest::new(judge.name(), 2).with_steps(2..=9);
        let reply = client.generate(request).await.unwrap();
        for board in gather(reply, |response| response.boards).await.unwrap() {
            let mut moves = String::new();
            for left in (0..=board.result.unwrap().steps().unwrap()).rev() {
                let request = PlayRequest::new(board.instance.clone().unwrap()).with_moves(&moves);
                let play = client.play(request).await.unwrap().into_inner();
                let status = if left == 0 { PlayStatus::Won } else { PlayStatus::Playing };
                assert_eq!(
                    (play.status(), play.steps_left),
                    (status, Some(left)),
                    "{judge} {moves}"
                );
                assert!(play.text.starts_with(judge.puzzle()));
                let best =
                    play.choices.iter().find(|it| it.steps_left.map(|it| it + 1) == Some(left));
                moves.extend(best.map(|choice| format!("{} ", choice.r#move)));
            }
        }
    }
}

#[tokio::test]
async fn a_loss_an_illegal_move_and_a_failure_are_told_apart() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let marbles = || PlayRequest::new(Instance::marbles(["#####", "#R..#", "#.BO#", "#####"]));
    let cramped = Options::new().with_search_memory(1 << 20);
    for (request, expected) in [
        (marbles().with_moves("R"), (PlayStatus::Lost, 0, None)),
        (PlayRequest::new(track(2)).with_moves("6 5 2"), (PlayStatus::Illegal, 3, None)),
        (PlayRequest::default(), (PlayStatus::Unspecified, 0, Some(FailureCode::Invalid))),
        (
            PlayRequest::new(winding(601)).with_options(cramped),
            (PlayStatus::Unspecified, 0, Some(FailureCode::OutOfMemory)),
        ),
    ] {
        let play = client.play(request).await.unwrap().into_inner();
        let failure = play.failure.as_ref().map(|failure| failure.code());
        assert_eq!((play.status(), play.illegal_move, failure), expected);
    }
}
