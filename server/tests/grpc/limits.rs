//! The limits on sizes, time and memory.

use crate::raw::{self, Connection};
use crate::support::*;
use puzzled_wire::v1::{self, FailureCode, Instance};
use tokio_stream::wrappers::ReceiverStream;
use tokio_stream::{StreamExt, iter};
use tonic::Code;
use tonic_types::StatusExt;

#[tokio::test]
async fn bombs_are_refused_in_little_memory() {
    let daemon = Daemon::start(&["--max-message", "32"]).await;
    let mut connection = Connection::open(&daemon, 1 << 16).await;
    let empty_instances = raw::framed(false, &b"\x0A\x00".repeat(15 << 20));
    let gibibyte = zstd::encode_all(&vec![0; 1 << 20][..], 1).unwrap().repeat(1 << 10);
    let send_bombs = async {
        for (encoding, request, cause) in [
            ("identity", empty_instances, "65536 instances"),
            ("zstd", raw::framed(true, &gibibyte), "too large"),
        ] {
            let response =
                connection.call("SolveBatch", &[("grpc-encoding", encoding)], request).await;
            let refusal = raw::read::<()>(response.await.unwrap()).await.unwrap_err();
            assert!(
                refusal.code() == Code::ResourceExhausted && refusal.message().contains(cause),
                "{refusal}"
            );
        }
        for huge in [
            Instance::monkey(0, u32::MAX, u32::MAX, []),
            Instance::from_text("jelly", "2000000000\n"),
        ] {
            let result = solve(&mut daemon.client().await, huge).await;
            assert_eq!(failure_code(&result), Some(FailureCode::TooLarge));
        }
    };
    let peak = daemon.peak_memory_during(send_bombs).await;
    assert!(peak < 200, "{peak} MiB");
}

#[tokio::test]
async fn each_size_limit_has_its_status_and_advice() {
    let flags = "--max-message 2 --max-queued 1 --max-instances 2 --max-id-bytes 3 --max-streams 1";
    let daemon = Daemon::start(&flags.split(' ').collect::<Vec<_>>()).await;
    let mut client = daemon.client().await;
    let is_final = |refusal: tonic::Status, cause: &str| {
        assert_eq!((refusal.code(), pushback(&refusal)), (Code::ResourceExhausted, Some(-1)));
        assert!(
            refusal.message().contains(cause) && refusal.get_details_retry_info().is_none(),
            "{refusal}"
        );
    };
    for (size, cause) in [(3 << 20, "too large"), (3 << 19, "queued")] {
        let large = Instance::from_text("jelly", " ".repeat(size));
        is_final(client.solve(unary(large.clone())).await.unwrap_err(), cause);
        is_final(solve_stream(&mut client, iter([chunk(vec![large])])).await.unwrap_err(), cause);
    }
    is_final(solve_batch(&mut client, batch(vec![track(1); 3])).await.unwrap_err(), "2 instances");
    let long_id = solve(&mut client, track(1).with_id("long")).await;
    assert_eq!(failure_code(&long_id), Some(FailureCode::TooLarge));

    let (open, requests) = tokio::sync::mpsc::channel(1);
    let _responses = client.verify_stream(ReceiverStream::new(requests)).await.unwrap();
    for refusal in [
        solve_batch(&mut client, batch(vec![])).await.unwrap_err(),
        client.generate(v1::GenerateRequest::new("jelly", 1)).await.unwrap_err(),
    ] {
        assert!(refusal.message().contains("open streams"), "{refusal}");
        let advised = refusal.get_details_retry_info().unwrap().retry_delay.unwrap();
        assert!(
            pushback(&refusal) > Some(0) && pushback(&refusal) == Some(advised.as_millis() as i64)
        );
    }
    assert_eq!(solve(&mut client, track(2)).await.answer, "2");
    drop(open);
    daemon.wait_until_nothing_is_held().await;
}

#[tokio::test]
async fn time_and_memory_limits_fail_one_instance() {
    let board = stepping_stones();
    for (flag, value, code) in [
        ("--instance-time", "0.001", FailureCode::OutOfTime),
        ("--search-memory", "2", FailureCode::OutOfMemory),
        ("--total-search-memory", "2", FailureCode::OutOfMemory),
    ] {
        let daemon = Daemon::start(&[flag, value]).await;
        let request =
            batch(vec![board.clone(), track(1)]).with_options(v1::Options::new().in_order());
        let results = solve_batch(&mut daemon.client().await, request).await.unwrap();
        assert_eq!(
            results.iter().map(failure_code).collect::<Vec<_>>(),
            [Some(code), None],
            "{flag}"
        );
    }
}

#[tokio::test]
async fn a_default_daemon_takes_the_largest_board() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let mut request = pack(&Instance::jelly(1, [-1]));
    let header = [0x00, 0x10, 4];
    request.boards = [&header[..], &4095_u32.to_le_bytes().repeat(4096 * 4096)].concat().into();
    assert_eq!(solve_pack(&mut client, request).await.unwrap(), [2]);
    let limits = client.get_info(v1::GetInfoRequest::default()).await.unwrap().into_inner().limits;
    let longest_text = 4096 * 4096 * "4294967295 ".len() + 4096 * "\r".len() + 1000;
    assert!(limits.unwrap().max_message_bytes > longest_text as u64);
}

#[tokio::test]
async fn unread_results_count_and_memory_stays_bounded_over_many_connections() {
    let daemon = Daemon::start(&["-j", "2", "--max-queued", "16", "--max-id-bytes", "65536"]).await;
    // The ids come back, so each call has 420 KB of results, and all calls together 240 MiB.
    let request = raw::encoded(&batch(vec![track(1).with_id("x".repeat(60_000)); 7]));
    let mut unread = Vec::new();
    let never_read = async {
        for _ in 0..60 {
            let mut connection = Connection::open(&daemon, 1 << 10).await;
            for _ in 0..10 {
                let response = connection.call("SolveBatch", &[], request.clone()).await;
                unread.push(response.await.unwrap());
            }
        }
        let jobs = || daemon.metric("busy_workers") + daemon.metric("waiting_jobs");
        until("the work stops", || jobs() == 0.0).await;
    };
    let peak = daemon.peak_memory_during(never_read).await;
    let queued = daemon.metric("queued_bytes") / f64::from(1 << 20);
    assert!((8.0..=17.0).contains(&queued), "{queued} MiB");
    // The manual's term for the queue, and its term for the program.
    assert!(peak < 2 * 16 + 128, "{peak} MiB");
    assert!(daemon.calls("SolveBatch", "RESOURCE_EXHAUSTED") > 0.0);
    let others = solve_batch(&mut daemon.client().await, batch(vec![track(9000); 10])).await;
    assert_eq!(others.unwrap().len(), 10);
    drop(unread);
    daemon.wait_until_nothing_is_held().await;
}

#[tokio::test]
async fn a_large_result_of_a_small_request_is_refused_when_the_queue_is_full() {
    let daemon = Daemon::start(&["--max-queued", "1"]).await;
    let mut connection = Connection::open(&daemon, 1 << 10).await;
    // A request of a few bytes, with a result of 300 KB.
    let request = raw::encoded(&unary(track(150_000)).with_options(moves()));
    let mut responses = Vec::new();
    for _ in 0..5 {
        responses.push(connection.call("Solve", &[], request.clone()).await.await.unwrap());
    }
    let refusal = raw::read::<()>(responses.pop().unwrap()).await.unwrap_err();
    assert!(refusal.code() == Code::ResourceExhausted && pushback(&refusal) > Some(0), "{refusal}");
    assert!(raw::read::<()>(responses.swap_remove(0)).await.is_ok());
}

#[tokio::test]
async fn a_stream_that_is_not_read_is_held_back_and_not_refused() {
    let daemon = Daemon::start(&[]).await;
    let mut connection = Connection::open(&daemon, 1 << 16).await;
    let request = raw::encoded(&batch(vec![track(3000); 1000]).with_options(moves()));
    let response = connection.call("SolveBatch", &[], request).await.await.unwrap();
    let solved = || daemon.metric(r#"instances_total{puzzle="snakes",outcome="solved"}"#);
    until("the work stops", || solved() > 0.0 && daemon.metric("busy_workers") == 0.0).await;
    assert!(solved() < 1000.0);
    let responses = raw::read::<v1::SolveBatchResponse>(response).await.unwrap();
    assert_eq!(responses.iter().map(|response| response.results.len()).sum::<usize>(), 1000);
}

#[tokio::test]
async fn a_stalled_call_gives_its_share_of_the_queue_back() {
    let daemon = Daemon::start(&["--stall-time", "0.2"]).await;
    let many = raw::encoded(&batch(vec![track(3000); 5000]).with_options(moves()));
    let single = raw::encoded(&unary(track(100_000)).with_options(moves()));
    // With no window at all, hyper holds a chunk and never asks the body again.
    for (window, method, request, code) in [
        (1 << 10, "SolveBatch", &many, Code::ResourceExhausted),
        (1 << 10, "Solve", &single, Code::ResourceExhausted),
        (0, "Solve", &single, Code::Cancelled),
    ] {
        let mut connection = Connection::open(&daemon, window).await;
        let before = daemon.calls(method, "RESOURCE_EXHAUSTED");
        let response = connection.call(method, &[], request.clone()).await.await.unwrap();
        until("the call is ended", || daemon.calls(method, "RESOURCE_EXHAUSTED") > before).await;
        daemon.wait_until_nothing_is_held().await;
        assert_eq!(raw::read::<()>(response).await.unwrap_err().code(), code, "{method}");
    }

    let mut connection = Connection::open(&daemon, 1 << 16).await;
    for never_ended in [many.slice(..100), many] {
        let (response, mut request) = connection.start("SolveBatch", &[]).await;
        request.send_data(never_ended, false).unwrap();
        let refusal = raw::read::<()>(response.await.unwrap()).await.unwrap_err();
        assert!(refusal.message().contains("did not come in time"), "{refusal}");
    }
    daemon.wait_until_nothing_is_held().await;
}

#[tokio::test]
async fn an_idle_stream_holds_nothing_of_its_requests() {
    let daemon = Daemon::start(&[]).await;
    let large = chunk(vec![Instance::from_text("jelly", " ".repeat(600 << 10))]);
    let requests = iter([large]).chain(tokio_stream::pending());
    let mut responses = daemon.client().await.solve_stream(requests).await.unwrap().into_inner();
    responses.message().await.unwrap().unwrap();
    until("the queue is empty", || daemon.metric("queued_bytes") == 0.0).await;
    assert_eq!(daemon.metric("open_streams"), 1.0);
}

#[tokio::test]
async fn large_boards_take_turns_for_the_memory_to_decode_them() {
    let daemon = Daemon::start(&["-j", "3", "--total-search-memory", "16"]).await;
    // Each is granted eight times its size, which leaves no room for a second.
    let board = Instance::monkey(0, 4096, 400, vec![0; 4096 * 400]);
    let results = solve_batch(&mut daemon.client().await, batch(vec![board; 3])).await.unwrap();
    assert_eq!(results.iter().map(|result| result.steps()).collect::<Vec<_>>(), [Some(4494); 3]);
    daemon.wait_until_nothing_is_held().await;
}

#[tokio::test]
async fn a_picture_or_a_claim_that_would_be_huge_is_refused_before_the_work() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let circle = Instance::snakes(100_000, [(7, 1)]);
    let refuse_all = async {
        for rolls in [65_000, 1_000_000] {
            let request = v1::DrawRequest::new(circle.clone()).with_moves("6 ".repeat(rolls));
            let response = client.draw(request).await.unwrap().into_inner();
            assert_eq!(response.failure.unwrap().code(), FailureCode::TooLarge, "{rolls}");
        }
        let request = v1::DrawRequest::new(track(160_000)).with_shortest_route();
        let response = client.draw(request).await.unwrap().into_inner();
        assert_eq!(response.failure.unwrap().code(), FailureCode::TooLarge);
        let claim = v1::VerifyRequest::new(circle.clone()).with_moves("6 ".repeat(1 << 20));
        let result = client.verify(claim).await.unwrap().into_inner().result.unwrap();
        assert_eq!(failure_code(&result), Some(FailureCode::TooLarge));
    };
    let peak = daemon.peak_memory_during(refuse_all).await;
    assert!(peak < 150, "{peak} MiB");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_default_limits_fit_the_memory_that_the_process_may_use() {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -v 2097152; exec "$0" --help"#, env!("CARGO_BIN_EXE_puzzled")]);
    let help = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    let help = help.split_whitespace().collect::<Vec<_>>().join(" ");
    for limit in ["TOTAL_SEARCH_MEMORY=] [default: 768]", "MAX_QUEUED=] [default: 128]"] {
        assert!(help.contains(limit), "{help}");
    }
}

#[tokio::test]
async fn the_reading_of_a_long_text_can_be_stopped() {
    let daemon = Daemon::start(&["--instance-time", "0"]).await;
    let text =
        Instance::from_text("jelly", format!("600\n{}", ("0 ".repeat(600) + "\n").repeat(600)));
    let mut client = daemon.client().await;
    let solved = solve(&mut client, text.clone()).await.failure().cloned();
    let drawn = client.draw(v1::DrawRequest::new(text)).await.unwrap().into_inner().failure;
    for failure in [solved, drawn].map(Option::unwrap) {
        assert!(failure.code() == FailureCode::OutOfTime && failure.message.contains("reading"));
    }
}
