//! Sharing the workers and the search memory.

use crate::raw;
use crate::support::*;
use puzzled_wire::v1::{self, Instance};
use std::time::Duration;
use tokio::task::JoinSet;
use tokio_stream::{StreamExt, iter};
use tonic::{Code, Request};

#[tokio::test]
async fn short_work_overtakes_long_searches_even_on_their_connection() {
    let daemon = Daemon::start(&["-j", "2", "--total-search-memory", "4096"]).await;
    let board = stepping_stones();
    let mut clients = [daemon.client().await, daemon.client().await];
    let mut long_calls = JoinSet::new();
    for call in 0..5 {
        let mut client = clients[call % 2].clone();
        let request = pack(&board);
        long_calls.spawn(async move { solve_pack(&mut client, request).await });
    }
    until("all five have started", || {
        daemon.metric("search_memory_bytes") > 0.0
            && daemon.metric("busy_workers") + daemon.metric("waiting_jobs") == 5.0
    })
    .await;
    for client in &mut clients {
        assert_eq!(solve_pack(client, pack(&track(2))).await.unwrap(), [2]);
        assert!(solve(client, winding(199)).await.steps().is_some());
    }
    assert!(long_calls.try_join_next().is_none(), "a long search came first");
    // Paused searches are cancelled as promptly as running ones.
    drop(long_calls);
    daemon.wait_until_nothing_is_held().await;
    assert_eq!(daemon.metric(r#"instances_total{puzzle="monkey",outcome="solved"}"#), 2.0);
}

#[tokio::test]
async fn a_bad_instance_fails_alone_and_results_leave_as_they_finish() {
    let daemon = Daemon::start(&["-j", "2"]).await;
    let instances = vec![
        stepping_stones(),
        Instance::default(),
        Instance::from_text("", "1"),
        track(3).with_id("mine"),
        track(4).with_judge("jelly"),
        Instance::from_text("jelly", "2\n1 1\n1 x\n"),
    ];
    let mut responses =
        daemon.client().await.solve_batch(batch(instances)).await.unwrap().into_inner();
    let mut results = Vec::new();
    while results.len() < 5 {
        results.extend(responses.message().await.unwrap().unwrap().results);
    }
    results.sort_by_key(|result| result.index);
    let invalid = Some(v1::FailureCode::Invalid);
    let outcomes: Vec<_> =
        results.iter().map(|result| (result.index, failure_code(result))).collect();
    assert_eq!(outcomes, [(1, invalid), (2, invalid), (3, None), (4, invalid), (5, invalid)]);
    assert_eq!((&*results[2].id, &*results[2].answer), ("mine", "3"));
    assert_eq!(results[4].failure().unwrap().line, 3);
}

#[tokio::test]
async fn searches_that_together_pass_the_total_memory_take_turns() {
    let request = pack(&winding(901));
    let with_memory = |mebibytes: u64| {
        let mut request = request.clone();
        request.options = Some(moves().with_search_memory(mebibytes << 20));
        request
    };
    // Finds a total that fits one search, and not two.
    let mut total = 8;
    let ample = Daemon::start(&[]).await;
    let mut client = ample.client().await;
    let steps = loop {
        match solve_pack(&mut client, with_memory(total)).await.unwrap()[..] {
            [steps] if steps >= 0 => break steps,
            _ => total *= 2,
        }
    };
    assert!(total > 8, "the board is too small to count");

    let daemon = Daemon::start(&["-j", "6", "--total-search-memory", &total.to_string()]).await;
    let client = daemon.client().await;
    let mut calls = JoinSet::new();
    for _ in 0..6 {
        let mut client = client.clone();
        let request = with_memory(0);
        calls.spawn(async move { solve_pack(&mut client, request).await.unwrap() });
    }
    assert_eq!(calls.join_all().await, [[steps]; 6]);
    daemon.wait_until_nothing_is_held().await;
}

#[tokio::test]
async fn a_deadline_and_a_cancel_both_stop_endless_work() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let claims = vec![v1::VerifyRequest::new(track(160_000)).with_answer("1"); 60_000];
    // The header alone, so that it is the daemon that ends the call and not this client.
    let mut connection = raw::Connection::open(&daemon, 1 << 24).await;
    let mut endless_set = v1::GenerateRequest::new("monkey", 60_000).with_steps(300..=400);
    endless_set.largest_size = true;
    let longest_track = Instance::snakes(1_000_000, []);
    for (method, timeout, request) in [
        ("SolveStream", "200m", raw::encoded(&chunk(vec![track(160_000); 60_000]))),
        ("VerifyStream", "200m", raw::encoded(&v1::VerifyStreamRequest::new(claims))),
        ("Generate", "200m", raw::encoded(&endless_set)),
        ("Play", "200m", raw::encoded(&v1::PlayRequest::new(stepping_stones()))),
        ("Draw", "5m", raw::encoded(&v1::DrawRequest::new(longest_track))),
    ] {
        let (response, mut requests) = connection.start(method, &[("grpc-timeout", timeout)]).await;
        requests.send_data(request, true).unwrap();
        let status = raw::read::<()>(response.await.unwrap()).await.unwrap_err();
        assert_eq!(status.code(), Code::DeadlineExceeded, "{method}");
        let at_deadline = daemon.cpu_time();
        daemon.wait_until_nothing_is_held().await;
        // By CPU time, which a busy machine does not stretch.
        let more = daemon.cpu_time() - at_deadline;
        assert!(more < Duration::from_millis(700), "{method} went on for {more:?}");
    }

    // This client cancels by dropping the responses only once it has sent all its requests.
    let mut hours_of_work = Request::new(iter([chunk(vec![track(160_000); 60_000])]));
    hours_of_work.set_timeout(Duration::from_secs(3600));
    let mut responses = client.solve_stream(hours_of_work).await.unwrap().into_inner();
    responses.next().await.unwrap().unwrap();
    drop(responses);
    daemon.wait_until_nothing_is_held().await;
    assert!(daemon.metric(r#"instances_total{puzzle="snakes",outcome="solved"}"#) < 60_000.0);
}

#[tokio::test]
async fn a_search_and_a_small_set_overtake_many_sets_that_cannot_be_made() {
    let daemon = Daemon::start(&["-j", "1"]).await;
    let mut hopeless = Vec::new();
    for seed in 0..50 {
        let request = v1::GenerateRequest::new("15653", 1).with_steps(150..=160).with_seed(seed);
        hopeless.push(daemon.client().await.generate(request).await.unwrap());
    }
    let mut client = daemon.client().await;
    // This search is too large to stay short, so it needs a thread of its own.
    assert!(solve(&mut client, winding(1501)).await.steps().is_some());
    let small = client.generate(v1::GenerateRequest::new("jelly", 1)).await.unwrap();
    assert_eq!(gather(small, |response| response.boards).await.unwrap().len(), 1);
    assert!(daemon.metric("open_streams") >= 50.0, "a hopeless set ended first");
    drop(hopeless);
    daemon.wait_until_nothing_is_held().await;
}
