//! Measures the daemon's latency, fairness and cancellation: `cargo bench --bench service`.
//! `PUZZLE_FLOOD` may name a file of monkey boards to flood it with.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/grpc/support.rs"]
mod support;

use puzzled_puzzles::{Item, Reader};
use puzzled_wire::v1::Instance;
use std::time::{Duration, Instant};
use support::*;
use tokio_stream::iter;
use tonic::{Code, Request};
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let daemon = Daemon::start(&[]).await;
    latency(&daemon).await;
    stopping(&daemon).await;
    fairness(&daemon).await;
    many_streams(&daemon).await;
}

fn small_board() -> Instance {
    (&"monkey"
        .parse::<puzzled_puzzles::Judge>()
        .unwrap()
        .read(b"1\n4 4\n0 0 0 0\n0 1 1 0\n0 1 0 0\n0 0 1 0\n")
        .unwrap())
        .into()
}

fn flood_boards() -> Vec<Instance> {
    let Some(path) = std::env::var_os("PUZZLE_FLOOD") else { return vec![winding(199); 200] };
    let text = std::fs::read(path).unwrap();
    let boards = |item| {
        if let Item::Boards(batch) = item {
            batch.instances().map(|board| Instance::from(&board)).collect()
        } else {
            Vec::new()
        }
    };
    Reader::new("monkey".parse().unwrap(), &text[..]).flat_map(boards).collect()
}

async fn timed<T>(work: impl Future<Output = T>) -> Duration {
    let start = Instant::now();
    work.await;
    start.elapsed()
}

fn percentile(mut times: Vec<Duration>, percent: usize) -> Duration {
    times.sort();
    times[(times.len() - 1) * percent / 100]
}

async fn latency(daemon: &Daemon) {
    let channel = daemon.channel().await;
    let (mut client, mut health, board) =
        (Client::new(channel.clone()), HealthClient::new(channel), small_board());
    let (mut solves, mut checks) = (Vec::new(), Vec::new());
    for _ in 0..10_000 {
        solves.push(
            timed(async { assert_eq!(solve(&mut client, board.clone()).await.answer, "4") }).await,
        );
        checks.push(
            timed(async { health.check(HealthCheckRequest::default()).await.unwrap() }).await,
        );
    }
    let (solve, check) = (percentile(solves, 50), percentile(checks, 50));
    println!(
        "median Solve {solve:.0?}, health check {check:.0?}: {:.2}x",
        solve.div_duration_f64(check)
    );
}

async fn stopping(daemon: &Daemon) {
    let (mut client, slow) = (daemon.client().await, vec![winding(2001); 6]);
    let is_busy = || daemon.metric("busy_workers") > 0.0;
    let (mut after_cancel, mut after_deadline) = (Vec::new(), Vec::new());
    for _ in 0..10 {
        let call = client.solve_batch(batch(slow.clone())).await.unwrap();
        tokio::time::sleep(Duration::from_millis(100)).await;
        assert!(is_busy());
        drop(call);
        after_cancel.push(timed(until("the workers are idle", || !is_busy())).await);

        let mut request = Request::new(iter(std::iter::repeat(chunk(slow[..1].to_vec()))));
        request.set_timeout(Duration::from_millis(200));
        assert_eq!(
            solve_stream(&mut client, request).await.unwrap_err().code(),
            Code::DeadlineExceeded
        );
        after_deadline.push(timed(until("the workers are idle", || !is_busy())).await);
    }
    println!(
        "workers idle, worst of 10: {:.0?} after a cancel, {:.0?} after a deadline",
        percentile(after_cancel, 100),
        percentile(after_deadline, 100)
    );
}

async fn fairness(daemon: &Daemon) {
    let (flooder, mut floods) = (daemon.client().await, tokio::task::JoinSet::new());
    let chunks: Vec<_> = flood_boards().chunks(10).map(|boards| chunk(boards.to_vec())).collect();
    for _ in 0..8 {
        let (mut flooder, requests) = (flooder.clone(), iter(chunks.clone().into_iter().cycle()));
        floods.spawn(async move { solve_stream(&mut flooder, requests).await });
    }
    until("the flood arrives", || daemon.metric("busy_workers") > 0.0).await;
    let (mut client, mut times) = (daemon.client().await, Vec::new());
    for _ in 0..1000 {
        times.push(timed(solve(&mut client, small_board())).await);
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    assert!(floods.try_join_next().is_none(), "the flood ended early");
    println!("small Solve under a flood: 99th percentile {:.1?}", percentile(times, 99));
}

async fn many_streams(daemon: &Daemon) {
    let (start, mut streams) = (Instant::now(), tokio::task::JoinSet::new());
    for rolls in 1..=200 {
        let mut client = daemon.client().await;
        streams.spawn(async move {
            let results = solve_stream(&mut client, iter(vec![chunk(vec![track(rolls); 500]); 10]))
                .await
                .unwrap();
            assert_eq!(
                results.iter().filter(|result| result.answer == rolls.to_string()).count(),
                5000
            );
        });
    }
    streams.join_all().await;
    println!("200 streams of 5,000 boards each: all right, in {:.1?}", start.elapsed());
}
