//! Latency beside other callers, and how soon unwanted work stops.

use crate::report::print;
use crate::support::*;
use puzzled_wire::v1::Instance;
use std::time::{Duration, Instant};
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_stream::iter;
use tonic::{Code, Request};

pub async fn measure(is_quick: bool) {
    let calls = if is_quick { 100 } else { 10_000 };
    beside_long_searches(calls / 50).await;
    under_a_flood(calls / 10).await;
    stopping(if is_quick { 1 } else { 10 }).await;
    many_streams(if is_quick { 10 } else { 200 }).await;
}

pub fn small_board() -> Instance {
    Instance::monkey(1, 4, 4, [0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0])
}

pub async fn timed<T>(work: impl Future<Output = T>) -> Duration {
    let start = Instant::now();
    work.await;
    start.elapsed()
}

/// In milliseconds.
pub fn percentile(times: &mut [Duration], percent: usize) -> f64 {
    times.sort();
    1e3 * times[(times.len() - 1) * percent / 100].as_secs_f64()
}

async fn beside_long_searches(calls: usize) {
    let daemon = Daemon::start(&["-j", "2"]).await;
    let mut long_callers = JoinSet::new();
    let request = pack(&stepping_stones());
    for _ in 0..4 {
        let mut client = daemon.client().await;
        let request = request.clone();
        long_callers
            .spawn(async move { while solve_pack(&mut client, request.clone()).await.is_ok() {} });
    }
    until("all four have started", || {
        daemon.metric("busy_workers") + daemon.metric("waiting_jobs") >= 4.0
    })
    .await;
    let mut client = daemon.client().await;
    let board = winding(199);
    let mut times = Vec::new();
    for _ in 0..calls {
        times.push(timed(async { solve(&mut client, board.clone()).await.steps().unwrap() }).await);
        sleep(Duration::from_millis(15)).await;
    }
    assert!(long_callers.try_join_next().is_none(), "a long caller failed");
    let name = "A judge-size board beside four long callers";
    print(&format!("{name}, median"), percentile(&mut times, 50), "ms");
    print(&format!("{name}, slowest"), percentile(&mut times, 100), "ms");
}

async fn under_a_flood(calls: usize) {
    let daemon = Daemon::start(&[]).await;
    let flooder = daemon.client().await;
    let mut floods = JoinSet::new();
    for _ in 0..8 {
        let mut flooder = flooder.clone();
        let requests = iter(std::iter::repeat(chunk(vec![winding(199); 10])));
        floods.spawn(async move { solve_stream(&mut flooder, requests).await });
    }
    until("the flood arrives", || daemon.metric("busy_workers") > 0.0).await;
    let mut client = daemon.client().await;
    let mut times = Vec::new();
    for _ in 0..calls {
        times.push(timed(solve(&mut client, small_board())).await);
        sleep(Duration::from_millis(1)).await;
    }
    assert!(floods.try_join_next().is_none(), "the flood ended early");
    print("Solve under a flood, 99th percentile", percentile(&mut times, 99), "ms");
}

async fn stopping(rounds: usize) {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let board = stepping_stones();
    let is_busy = || daemon.metric("busy_workers") > 0.0;
    let mut after_cancel = Vec::new();
    let mut after_deadline = Vec::new();
    for _ in 0..rounds {
        let call = client.solve_batch(batch(vec![board.clone(); 2])).await.unwrap();
        sleep(Duration::from_millis(100)).await;
        assert!(is_busy());
        drop(call);
        after_cancel.push(timed(until("the workers are idle", || !is_busy())).await);

        let mut request = Request::new(iter(std::iter::repeat(chunk(vec![board.clone()]))));
        request.set_timeout(Duration::from_millis(200));
        assert_eq!(
            solve_stream(&mut client, request).await.unwrap_err().code(),
            Code::DeadlineExceeded
        );
        after_deadline.push(timed(until("the workers are idle", || !is_busy())).await);
    }
    print("Workers idle after a cancel, slowest", percentile(&mut after_cancel, 100), "ms");
    print("Workers idle after a deadline, slowest", percentile(&mut after_deadline, 100), "ms");
}

async fn many_streams(count: u32) {
    let daemon = Daemon::start(&[]).await;
    let start = Instant::now();
    let mut streams = JoinSet::new();
    for rolls in 1..=count {
        let mut client = daemon.client().await;
        streams.spawn(async move {
            let requests = iter(vec![chunk(vec![track(rolls); 500]); 10]);
            let results = solve_stream(&mut client, requests).await.unwrap();
            assert_eq!(results.iter().filter(|result| result.steps() == Some(rolls)).count(), 5000);
        });
    }
    streams.join_all().await;
    let name = format!("{count} streams of 5,000 boards each, at once");
    print(&name, start.elapsed().as_secs_f64(), "s");
}
