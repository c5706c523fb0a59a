use crate::support::*;
use puzzled_wire::v1::{self, FailureCode, Instance};
use std::time::Duration;
use tokio_stream::wrappers::ReceiverStream;
use tokio_stream::{StreamExt, iter};
use tonic::codec::CompressionEncoding;
use tonic::{Code, Request};

/// A `SolveBatchRequest` whose empty instances take no memory on our side.
#[derive(prost::Message)]
struct EmptyInstances {
    #[prost(message, repeated, tag = "1")]
    instances: Vec<()>,
}

#[tokio::test]
async fn bombs_are_refused_in_little_memory() {
    let daemon = Daemon::start(&[]).await;
    let mut raw = tonic::client::Grpc::new(daemon.channel().await);
    raw.ready().await.unwrap();
    let request = Request::new(EmptyInstances { instances: vec![(); 32 << 20] });
    let path = "/puzzle.v1.SolverService/SolveBatch".parse().unwrap();
    let refusal =
        raw.unary::<_, (), _>(request, path, tonic_prost::ProstCodec::default()).await.unwrap_err();
    assert_eq!(
        (refusal.code(), refusal.message().contains("65536 instances")),
        (Code::ResourceExhausted, true),
        "{refusal}"
    );

    let bomb = unary(Instance::from_text("jelly", "0".repeat(300 << 20)));
    assert_eq!(
        daemon
            .client()
            .await
            .send_compressed(CompressionEncoding::Zstd)
            .solve(bomb)
            .await
            .unwrap_err()
            .code(),
        Code::ResourceExhausted
    );

    let huge = with(|board: &mut v1::Monkey| (board.width, board.height) = (u32::MAX, u32::MAX));
    let typed =
        with(|instance: &mut Instance| instance.puzzle = Some(v1::instance::Puzzle::Monkey(huge)));
    for instance in [typed, Instance::from_text("jelly", "2000000000\n")] {
        assert_eq!(
            failure_code(&solve(&mut daemon.client().await, instance).await),
            Some(FailureCode::TooLarge)
        );
    }
    assert!(daemon.peak_memory() < 256, "{} MiB", daemon.peak_memory());
}

#[tokio::test]
async fn each_size_limit_has_its_status() {
    let daemon = Daemon::start(&[
        "--max-message",
        "2",
        "--max-queued",
        "1",
        "--max-instances",
        "2",
        "--max-id-bytes",
        "3",
        "--max-streams",
        "1",
    ])
    .await;
    let mut client = daemon.client().await;
    for (size, cause) in [(3 << 20, "too large"), (3 << 19, "queued")] {
        let large = Instance::from_text("jelly", " ".repeat(size));
        let refusal = client.solve(unary(large.clone())).await.unwrap_err();
        assert!(
            refusal.code() == Code::ResourceExhausted && refusal.message().contains(cause),
            "{refusal}"
        );
        assert_eq!(
            solve_stream(&mut client, iter([chunk(vec![large])])).await.unwrap_err().code(),
            Code::ResourceExhausted
        );
        until("the stream is closed", || daemon.metric("open_streams") == 0.0).await;
    }
    assert!(
        solve_batch(&mut client, batch(vec![track(1); 3]))
            .await
            .unwrap_err()
            .message()
            .contains("2 instances")
    );
    let mut named = track(1);
    named.id = "long".into();
    assert_eq!(failure_code(&solve(&mut client, named).await), Some(FailureCode::TooLarge));

    until("the stream is closed", || daemon.metric("open_streams") == 0.0).await;
    let (open, requests) = tokio::sync::mpsc::channel(1);
    let _responses = client.solve_stream(ReceiverStream::new(requests)).await.unwrap();
    assert!(
        solve_batch(&mut client, batch(vec![]))
            .await
            .unwrap_err()
            .message()
            .contains("open streams")
    );
    assert_eq!(solve(&mut client, track(2)).await.answer, "2");
    drop(open);
    until("nothing is held", || {
        daemon.metric("open_streams") + daemon.metric("queued_bytes") == 0.0
    })
    .await;
}

#[tokio::test]
async fn time_and_memory_limits_fail_one_instance() {
    let limits = [
        ("--instance-time", "0.001", FailureCode::OutOfTime),
        ("--search-memory", "2", FailureCode::OutOfMemory),
        ("--total-search-memory", "2", FailureCode::OutOfMemory),
    ];
    for (flag, value, code) in limits {
        let daemon = Daemon::start(&[flag, value]).await;
        let mut results =
            solve_batch(&mut daemon.client().await, batch(vec![winding(1001), track(1)]))
                .await
                .unwrap();
        results.sort_by_key(|result| result.index);
        assert_eq!(
            results.iter().map(failure_code).collect::<Vec<_>>(),
            [Some(code), None],
            "{flag}"
        );
    }
}

#[tokio::test]
async fn a_caller_that_never_reads_is_held_back_and_others_are_served() {
    let daemon = Daemon::start(&[]).await;
    let mut request = chunk(vec![track(300); 1000]);
    request.options.get_or_insert_default().moves = true;
    let _never_read =
        daemon.client().await.solve_stream(iter(std::iter::repeat(request))).await.unwrap();
    let solved = || daemon.metric(r#"instances_total{puzzle="snakes",outcome="solved"}"#);
    let mut history = vec![0.0];
    while history.len() < 5 || history[history.len() - 5] != history[history.len() - 1] {
        assert!(history.len() < 200, "the work never levels off");
        tokio::time::sleep(Duration::from_millis(150)).await;
        history.push(solved());
    }
    assert!(solved() > 0.0 && daemon.peak_memory() < 100, "{} MiB", daemon.peak_memory());
    assert_eq!(
        solve_batch(&mut daemon.client().await, batch(vec![track(9000); 10])).await.unwrap().len(),
        10
    );
}

#[tokio::test]
async fn a_stalled_stream_gives_its_share_of_the_queue_back() {
    let daemon = Daemon::start(&["--stall-time", "0.2"]).await;
    let mut request = chunk(vec![track(300); 60_000]);
    request.options.get_or_insert_default().moves = true;
    let mut responses =
        daemon.client().await.solve_stream(iter([request])).await.unwrap().into_inner();
    until("the request is queued", || daemon.metric("queued_bytes") > 1e6).await;
    until("nothing is held", || {
        daemon.metric("queued_bytes") + daemon.metric("open_streams") == 0.0
    })
    .await;
    assert_eq!(
        (&mut responses).filter_map(Result::err).next().await.unwrap().code(),
        Code::ResourceExhausted
    );
}

#[tokio::test]
async fn an_idle_stream_gives_up_a_large_buffer_when_the_queue_is_short() {
    let daemon = Daemon::start(&["--stall-time", "0.2", "--max-queued", "4"]).await;
    let large = chunk(vec![Instance::from_text("jelly", " ".repeat(2 << 20))]);
    let requests = iter([large]).chain(tokio_stream::pending());
    let refusal = solve_stream(&mut daemon.client().await, requests).await.unwrap_err();
    assert!(refusal.message().contains("idle"), "{refusal}");
    until("the cause is logged", || daemon.log().contains("idle stream")).await;
}

#[tokio::test]
async fn large_typed_boards_are_decoded_one_at_a_time() {
    let daemon = Daemon::start(&["-j", "3"]).await;
    let board = with(|board: &mut v1::Jelly| (board.side, board.cells) = (2, vec![0; 4 << 20]));
    let instance =
        with(|instance: &mut Instance| instance.puzzle = Some(v1::instance::Puzzle::Jelly(board)));
    let results = solve_batch(&mut daemon.client().await, batch(vec![instance; 3])).await.unwrap();
    assert_eq!(
        results.iter().map(failure_code).collect::<Vec<_>>(),
        [Some(FailureCode::Invalid); 3]
    );
    // Each takes 32 MiB when decoded.
    assert!(daemon.peak_memory() < 96, "{} MiB", daemon.peak_memory());
}

#[tokio::test]
async fn a_deadline_and_a_cancel_both_stop_endless_work() {
    let daemon = Daemon::start(&[]).await;
    let endless = || iter(std::iter::repeat(chunk(vec![track(160_000); 100])));
    let mut request = Request::new(endless());
    request.set_timeout(Duration::from_millis(500));
    assert_eq!(
        solve_stream(&mut daemon.client().await, request).await.unwrap_err().code(),
        Code::DeadlineExceeded
    );
    until("the workers are idle", || {
        daemon.metric("busy_workers") + daemon.metric("queued_bytes") == 0.0
    })
    .await;

    // This client cancels by dropping the responses only once it has sent all its requests.
    let minutes_of_work = iter([chunk(vec![track(160_000); 20_000])]);
    let mut responses =
        daemon.client().await.solve_stream(minutes_of_work).await.unwrap().into_inner();
    responses.next().await.unwrap().unwrap();
    drop(responses);
    until("the workers are idle", || {
        daemon.metric("busy_workers") + daemon.metric("queued_bytes") == 0.0
    })
    .await;
}
