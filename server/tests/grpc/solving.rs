use crate::support::*;
use puzzled_puzzles::{Detail, Generator, Judge, Limits, Request, Solver};
use puzzled_wire::v1::{self, Instance, Verdict, solve_result::Outcome};
use tokio_stream::iter;

#[tokio::test]
async fn typed_and_text_boards_match_the_solver_and_their_typed_routes_verify() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    for judge in Judge::all() {
        for board in Generator::new(judge, Request::new(25, 1)).unwrap() {
            let solution =
                Solver::new().solve(judge, &board, Detail::Route, Limits::default()).unwrap();
            let mut typed = Instance::from(&board);
            typed.judge = judge.name().into();
            for instance in [
                typed,
                Instance::from_text(
                    judge.name(),
                    judge.input(std::slice::from_ref(&board)).unwrap(),
                ),
            ] {
                let mut request = unary(instance.clone());
                request.options.get_or_insert_default().moves = true;
                let result = client.solve(request).await.unwrap().into_inner().result.unwrap();
                assert_eq!(result, (judge, &solution).into());
                let Some(Outcome::Solved(mut solved)) = result.outcome else { continue };
                solved.moves.as_mut().unwrap().text = "ignored".into();
                let claim = with(|claim: &mut v1::VerifyRequest| {
                    (claim.instance, claim.moves) = (Some(instance), solved.moves)
                });
                assert_eq!(
                    client.verify(claim).await.unwrap().into_inner().verdict(),
                    Verdict::Optimal
                );
            }
        }
    }
    assert!(
        daemon.metric(r#"instances_total{puzzle="jelly",outcome="solved"}"#) > 0.0
            && daemon.metric("solve_seconds_count") > 0.0
    );
}

#[tokio::test]
async fn verify_names_the_illegal_move() {
    let claim = with(|claim: &mut v1::VerifyRequest| {
        claim.instance = Some(track(2));
        claim.moves.get_or_insert_default().text = "6 5 2".into();
    });
    let daemon = Daemon::start(&[]).await;
    let response = daemon.client().await.verify(claim).await.unwrap().into_inner();
    assert_eq!(
        (response.verdict(), response.illegal_move, &*response.result.unwrap().answer),
        (Verdict::Illegal, 3, "2")
    );
}

#[tokio::test]
async fn verify_stream_grades_each_claim_as_verify_does() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let marbles = Instance::marbles(["#####", "#R..#", "#B#O#", "#####"]).with_judge("15644");
    let about = |board: &Instance| v1::VerifyRequest::new(board.clone());
    let cases = [
        (about(&track(2)).with_answer("2"), Verdict::Optimal),
        (about(&track(2).with_id("a")).with_answer("3"), Verdict::Wrong),
        (about(&track(2)).with_moves("6 3 3").with_options(moves()), Verdict::Longer),
        (about(&track(2)).with_moves("6 5 2"), Verdict::Illegal),
        (about(&track(2)), Verdict::Unreadable),
        (about(&Instance::default()).with_answer("2"), Verdict::Unspecified),
        (about(&marbles).with_answer("2"), Verdict::Optimal),
        (about(&marbles).with_program_output("2\n"), Verdict::Unreadable),
        (about(&marbles).with_program_output("2\nRD\n"), Verdict::Optimal),
    ];
    let claims = cases.iter().map(|(claim, _)| claim.clone());
    let request = v1::VerifyStreamRequest::new(claims).with_options(v1::Options::new().in_order());
    let reply = client.verify_stream(iter(vec![request; 200])).await.unwrap();
    let streamed = gather(reply, |response| response.results).await.unwrap();
    assert_eq!(streamed.len(), 200 * cases.len());
    for (first, (claim, verdict)) in cases.iter().enumerate() {
        let mut expected = client.verify(claim.clone()).await.unwrap().into_inner();
        assert_eq!(expected.verdict(), *verdict, "{claim:?}");
        for index in (first..streamed.len()).step_by(cases.len()) {
            expected.result.as_mut().unwrap().index = index as u64;
            assert_eq!(streamed[index], expected);
        }
    }
}

#[tokio::test]
async fn messages_of_one_board_each_get_every_result_once() {
    let daemon = Daemon::start(&[]).await;
    let board = |index: u32| match index % 100 {
        0 => track(50_000 + index),
        1 => Instance::default(),
        _ => track(index),
    };
    let requests = (0..3000).map(move |index| chunk(vec![board(index).with_id(index.to_string())]));
    let mut results = solve_stream(&mut daemon.client().await, iter(requests)).await.unwrap();
    results.sort_by_key(|result| result.index);
    assert_eq!(results.len(), 3000);
    for (index, result) in (0..).zip(results) {
        let steps =
            [Some(50_000 + index), None].get(index as usize % 100).copied().unwrap_or(Some(index));
        assert_eq!(
            (result.index, result.steps(), result.id),
            (index.into(), steps, index.to_string())
        );
    }
}

#[tokio::test]
async fn an_ordered_stream_counts_across_messages_and_keeps_responses_small() {
    let daemon = Daemon::start(&[]).await;
    // The routes come to 20 MB, and this client refuses a response above 4 MiB.
    let rolls = |index: u32| if index.is_multiple_of(50) { 100_000 } else { index % 7 + 1 };
    let mut requests: Vec<_> = (0..5)
        .map(|message| chunk((700 * message..700 * (message + 1)).map(rolls).map(track).collect()))
        .collect();
    requests[0].options =
        Some(with(|options: &mut v1::Options| (options.ordered, options.moves) = (true, true)));
    let results = solve_stream(&mut daemon.client().await, iter(requests)).await.unwrap();
    assert!(
        results
            .iter()
            .map(|result| (result.index, result.answer.clone()))
            .eq((0..3500).map(|index| (u64::from(index), rolls(index).to_string())))
    );
}

#[tokio::test]
async fn two_hundred_streams_at_once_all_get_right_answers() {
    let daemon = Daemon::start(&[]).await;
    let (client, mut streams) = (daemon.client().await, tokio::task::JoinSet::new());
    for rolls in 1..=200 {
        let mut client = client.clone();
        streams.spawn(async move {
            (
                rolls,
                solve_stream(&mut client, iter(vec![chunk(vec![track(rolls); 20]); 5]))
                    .await
                    .unwrap(),
            )
        });
    }
    for (rolls, results) in streams.join_all().await {
        assert_eq!(results.iter().filter(|result| result.answer == rolls.to_string()).count(), 100);
    }
}

#[tokio::test]
async fn every_judge_accepts_the_daemons_own_answer_with_its_typed_route() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    for judge in Judge::all() {
        let request = v1::GenerateRequest::new(judge.name(), 2).with_steps(2..=9);
        let reply = client.generate(request.with_options(moves())).await.unwrap();
        let boards = gather(reply, |response| response.boards).await.unwrap();
        assert_eq!(boards.len(), 2);
        for board in boards {
            let result = board.result.unwrap();
            let Some(Outcome::Solved(solved)) = result.outcome else { panic!("{result:?}") };
            let mut claim =
                v1::VerifyRequest::new(board.instance.unwrap()).with_program_output(result.answer);
            claim.moves = solved.moves;
            assert!(claim.moves.as_ref().unwrap().puzzle.is_some());
            let grade = client.verify(claim).await.unwrap().into_inner();
            assert_eq!(grade.verdict(), Verdict::Optimal, "{judge}: {}", grade.reason);
        }
    }
}
