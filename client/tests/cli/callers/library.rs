//! `puzzled_wire::client::Client`, as a service author calls it.

use super::mock::{Mock, Reply};
use crate::support::*;
use prost::Message;
use puzzled_puzzles::Failure;
use puzzled_wire::client::{Client, ErrorKind};
use puzzled_wire::v1::{
    DrawRequest, FailureCode, GenerateRequest, Instance, Options, SolveBatchRequest,
    SolveBatchResponse, SolveRequest, SolveResult, Verdict, VerifyRequest,
};
use std::time::Duration;
use tonic::{Code, Status};

/// A board that takes just `rolls` rolls.
fn track(rolls: u32) -> Instance {
    Instance::snakes(6 * rolls + 1, []).with_id(rolls.to_string())
}

#[tokio::test]
async fn one_board_is_solved_and_graded() {
    let daemon = Daemon::start(&[]);
    let client = Client::connect(&daemon.address).await.unwrap();
    let request = SolveRequest::new(track(2)).with_options(Options::new().with_moves());
    let result = client.solve(request).await.unwrap();
    assert_eq!((&*result.id, result.steps(), result.moves()), ("2", Some(2), Some("6 6")));
    assert!(client.solve(Instance::jelly(2, [0, 1, 1, -1])).await.unwrap().is_unsolvable());

    let grade = client.verify(VerifyRequest::new(track(2)).with_moves("6 5 1")).await.unwrap();
    assert_eq!(grade.verdict(), Verdict::Longer);
}

#[tokio::test]
async fn a_large_set_is_split_to_fit_the_daemon_and_a_bad_board_fails_alone() {
    let daemon = Daemon::start(&["--max-instances", "100", "--max-message", "1"]);
    let client = Client::connect(&daemon.address).await.unwrap();
    let rolls = |index: usize| index as u32 % 20 + 1;
    let mut boards: Vec<_> = (0..2500).map(|index| track(rolls(index))).collect();
    boards[7] = Instance::from_text("jelly", "no board");
    boards[1234] = Instance::monkey(0, 2000, 1000, vec![0; 2_000_000]).with_id("large");
    let results = client.solve_all(boards, Options::new()).await.unwrap();
    assert_eq!(results.len(), 2500);
    for (index, result) in results.iter().enumerate() {
        assert_eq!(result.index, index as u64);
        let failure = result.failure().map(|failure| failure.code());
        match index {
            7 => assert_eq!(failure, Some(FailureCode::Invalid)),
            1234 => assert_eq!((failure, &*result.id), (Some(FailureCode::TooLarge), "large")),
            _ => assert_eq!(result.steps(), Some(rolls(index))),
        }
    }
    assert_eq!(client.solve_all([], Options::new()).await.unwrap(), []);
}

#[tokio::test]
async fn many_claims_are_graded_in_order() {
    let daemon = Daemon::start(&["--max-instances", "100"]);
    let client = Client::connect(&daemon.address).await.unwrap();
    let claim = |rolls: u32| VerifyRequest::new(track(rolls)).with_answer("7");
    let grades = client.verify_all((1..=250).map(claim), Options::new()).await.unwrap();
    assert_eq!(grades.len(), 250);
    for (rolls, grade) in (1..).zip(grades) {
        assert_eq!(grade.verdict(), if rolls == 7 { Verdict::Optimal } else { Verdict::Wrong });
        assert_eq!(grade.result.unwrap().steps(), Some(rolls));
    }
}

#[tokio::test]
async fn boards_and_pictures_are_those_of_the_command() {
    let sandbox = Sandbox::new();
    let daemon = Daemon::start(&[]);
    let client = Client::connect(&daemon.address).await.unwrap();
    let request = GenerateRequest::new("marbles", 4).with_seed(7).with_steps(2..=5);
    let boards = client.generate(request.with_size(6, 7).with_unsolvable(0.5)).await.unwrap();
    let printed =
        sandbox.run("generate marbles -n 4 --seed 7 --steps 2..5 --size 6x7 --unsolvable 0.5");
    assert_eq!(boards.iter().map(|board| &*board.text).collect::<String>(), printed.code(0).out);

    for board in boards {
        let request = DrawRequest::new(board.instance.unwrap()).with_shortest_route();
        let picture = client.draw(request).await.unwrap();
        assert_eq!(picture.text, sandbox.pipe("show marbles", &board.text).code(0).out);
        assert_eq!(picture.svg, sandbox.pipe("show marbles --svg -", &board.text).code(0).out);
    }
    let error = client.generate(GenerateRequest::new("chess", 1)).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Refused);
}

#[tokio::test]
async fn after_a_broken_call_only_the_unanswered_boards_are_sent_again() {
    // Each call answers its last board, and breaks.
    let mock = Mock::daemon(|call| {
        let boards = call.message::<SolveBatchRequest>().instances;
        let mut result = SolveResult::from(Failure::invalid("scripted"));
        result.index = boards.len() as u64 - 1;
        result.id = boards[boards.len() - 1].id.clone();
        let mut response = SolveBatchResponse::default();
        response.results = vec![result];
        Reply::Grpc(Some(response.encode_to_vec()), Status::unavailable("restarting"))
    });
    let client = Client::connect(&mock.address).await.unwrap();
    let results = client.solve_all((1..=3).map(track), Options::new()).await.unwrap();
    let found: Vec<_> = results.iter().map(|result| (result.index, &*result.id)).collect();
    assert_eq!(found, [(0, "1"), (1, "2"), (2, "3")]);
    let calls = mock.calls("SolveBatch");
    let sizes = calls.iter().map(|call| call.message::<SolveBatchRequest>().instances.len());
    assert_eq!(sizes.collect::<Vec<_>>(), [3, 2, 1]);
}

#[tokio::test]
async fn a_result_for_no_board_is_never_returned() {
    let mock = Mock::daemon(|_| {
        let mut result = SolveResult::from(Failure::invalid("scripted"));
        result.index = 1;
        let mut response = SolveBatchResponse::default();
        response.results = vec![result];
        Reply::ok(response)
    });
    let client = Client::builder(&mock.address).retry_time(Duration::ZERO).connect().await.unwrap();
    let error = client.solve_all([track(1)], Options::new()).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unavailable);
    assert_eq!(error.status().map(Status::code), Some(Code::DataLoss));
}

#[tokio::test]
async fn the_token_is_sent_but_never_printed() {
    let sandbox = Sandbox::new();
    sandbox.write("token", "s3cret\n");
    let daemon = Daemon::start(&["--token-file", sandbox.path("token").to_str().unwrap()]);
    let error = Client::connect(&daemon.address).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TokenRejected);

    let builder = Client::builder(&daemon.address).token("s3cret\n");
    let client = builder.clone().connect().await.unwrap();
    assert!(!format!("{builder:?} {client:?}").contains("s3cret"));
}
