//! `Generate` and `Draw`.

use crate::support::*;
use puzzled_puzzles::{Generator, Judge, Picture, Request};
use puzzled_wire::v1::{self, DrawRequest, FailureCode, GenerateRequest, GeneratedBoard, Instance};
use tonic::{Code, Status};

async fn generate(
    client: &mut Client,
    request: GenerateRequest,
) -> Result<Vec<GeneratedBoard>, Status> {
    gather(client.generate(request).await?, |response| response.boards).await
}

#[tokio::test]
async fn generate_gives_the_generators_boards_with_their_results() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let mut filtered = Request::new(12, 7);
    filtered.size = Some((6, 7));
    filtered.steps = Some(2..=5);
    filtered.unsolvable = Some(0.25);
    filtered.even = true;
    let mut with_filters =
        GenerateRequest::new("marbles", 12).with_size(6, 7).with_steps(2..=5).with_unsolvable(0.25);
    with_filters.even = true;
    let mut suite = Request::new(Request::SUITE_COUNT, 7);
    suite.suite = true;
    let plain =
        Judge::all().map(|judge| (GenerateRequest::new(judge.name(), 8), Request::new(8, 7)));
    for (message, request) in
        plain.chain([(with_filters, filtered), (GenerateRequest::suite("16173"), suite)])
    {
        let judge: Judge = message.judge.parse().unwrap();
        let found =
            generate(&mut client, message.with_seed(7).with_options(moves())).await.unwrap();
        assert_eq!(found.len() as u64, request.count.unwrap());
        let mut generator = Generator::new(judge, request).unwrap();
        for (index, found) in (0..).zip(found) {
            let generated = generator.next_while(&mut || true).unwrap().unwrap();
            let solution = generated.describe(&mut || true).unwrap().solution;
            let board = generated.board;
            assert_eq!(found.text, judge.input(std::slice::from_ref(&board)).unwrap());
            let mut result = v1::SolveResult::from((judge, &solution));
            result.index = index;
            result.id.clone_from(&found.id);
            assert_eq!(found.result, Some(result));
            assert_eq!(
                found.instance,
                Some(Instance::from(&board).with_id(found.id).with_judge(judge.name()))
            );
        }
    }
    daemon.wait_until_nothing_is_held().await;
}

#[tokio::test]
async fn generate_refuses_what_it_cannot_make() {
    let daemon = Daemon::start(&["--max-instances", "100"]).await;
    let mut client = daemon.client().await;
    let jelly = || GenerateRequest::new("jelly", 1);
    for (request, code) in [
        (GenerateRequest::new("chess", 1), Code::InvalidArgument),
        (jelly().with_size(2, 3), Code::InvalidArgument),
        (jelly().with_unsolvable(f64::NAN), Code::InvalidArgument),
        (GenerateRequest::suite("jelly").with_steps(1..=2), Code::InvalidArgument),
        (GenerateRequest::new("jelly", 101), Code::ResourceExhausted),
        // There are only 31 such boards, one for each number of jumps.
        (GenerateRequest::new("monkey", 100).with_size(1, 1), Code::FailedPrecondition),
    ] {
        let status = generate(&mut client, request).await.unwrap_err();
        assert_eq!(
            (status.code(), pushback(&status)),
            (code, (code == Code::ResourceExhausted).then_some(-1)),
            "{status}"
        );
    }
}

#[tokio::test]
async fn draw_poses_a_board_or_shows_a_route() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let instance = Instance::marbles(["#####", "#R..#", "#B#O#", "#####"]);
    let (judge, board) = instance.validate().unwrap();
    let request = || DrawRequest::new(instance.clone());
    for (request, expected) in [
        (request(), judge.draw_board(&board, "")),
        (request().with_moves("R"), judge.draw_board(&board, "R")),
        (
            request().with_shortest_route(),
            judge.draw_solution(&board, Some("RD"), Default::default()),
        ),
    ] {
        let response = client.draw(request).await.unwrap().into_inner();
        let expected = expected.unwrap();
        assert_eq!(
            (response.text, response.svg),
            (expected.to_string(), Picture::svg(&[expected]))
        );
    }
    for (request, code) in [
        (request().with_moves("RDR"), FailureCode::Invalid),
        (DrawRequest::default(), FailureCode::Invalid),
        (DrawRequest::new(winding(1100)), FailureCode::TooLarge),
    ] {
        let response = client.draw(request).await.unwrap().into_inner();
        assert_eq!((response.failure.unwrap().code(), &*response.svg), (code, ""));
    }
    let both = request().with_moves("R").with_shortest_route();
    assert_eq!(client.draw(both).await.unwrap_err().code(), Code::InvalidArgument);
}

#[tokio::test]
async fn generate_takes_a_split_a_larger_size_and_k() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let mut request = Request::new(3, 0);
    (request.size, request.jumps) = (Some((210, 3)), Some(40..=40));
    request.split = Some(puzzled_puzzles::Split::Test);
    let expected = Generator::new("monkey".parse().unwrap(), request).unwrap();
    let mut message = GenerateRequest::new("monkey", 3).with_size(210, 3);
    message.jumps.get_or_insert_default().min = 40;
    message.set_split(v1::Split::Test);
    let boards = generate(&mut client, message).await.unwrap();
    assert!(boards.iter().all(|board| board.text.starts_with("40\n3 210\n")));
    assert!(boards.into_iter().map(|it| it.instance.unwrap().validate().unwrap().1).eq(expected));
    let suite = generate(&mut client, GenerateRequest::suite("16173")).await.unwrap();
    assert!(suite.iter().all(|board| !board.group.is_empty()));
}

#[tokio::test]
async fn generate_says_which_lengths_an_even_spread_leaves_out() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    for (steps, has_note) in [(4..=8, true), (4..=4, false)] {
        let mut request = GenerateRequest::new("monkey", 12).with_size(3, 3).with_steps(steps);
        request.even = true;
        let reply = client.generate(request.with_seed(1)).await.unwrap();
        let notes = gather(reply, |response| vec![response.note]).await.unwrap();
        assert_eq!(notes.last().unwrap().ends_with('8'), has_note, "{notes:?}");
    }
}
