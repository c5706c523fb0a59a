use crate::support::*;
use puzzled_puzzles::{Detail, Generator, Judge, Limits, Request, Solver};
use puzzled_wire::v1::{self, FailureCode, Instance, Verdict, solve_result::Outcome};
use tokio_stream::iter;
use tonic::codec::CompressionEncoding;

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
async fn a_bad_instance_fails_alone_and_results_leave_as_they_finish() {
    let daemon = Daemon::start(&["-j", "2"]).await;
    let mut instances =
        vec![winding(1501), Instance::default(), Instance::from_text("", "1"), track(3), track(4)];
    (instances[3].id, instances[4].judge) = ("mine".into(), "jelly".into());
    let mut results = solve_batch(&mut daemon.client().await, batch(instances)).await.unwrap();
    assert_eq!(results.pop().map(|result| (result.index, failure_code(&result))), Some((0, None)));
    results.sort_by_key(|result| result.index);
    let invalid = Some(FailureCode::Invalid);
    assert_eq!(
        results.iter().map(failure_code).collect::<Vec<_>>(),
        [invalid, invalid, None, invalid]
    );
    assert_eq!((&*results[2].id, &*results[2].answer), ("mine", "3"));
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
async fn gzip_and_zstd_work_both_ways() {
    let daemon = Daemon::start(&[]).await;
    for (encoding, name) in
        [(CompressionEncoding::Gzip, "gzip"), (CompressionEncoding::Zstd, "zstd")]
    {
        let response = daemon
            .client()
            .await
            .send_compressed(encoding)
            .accept_compressed(encoding)
            .solve(unary(track(5)))
            .await
            .unwrap();
        assert_eq!(response.metadata().get("grpc-encoding").unwrap(), name);
        assert_eq!(response.into_inner().result.unwrap().answer, "5");
    }
}
