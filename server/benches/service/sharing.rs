//! Costly calls beside others, how soon they stop, and one job over two daemons.

use crate::latency::{percentile, timed};
use crate::report::print;
use crate::streams::Settings;
use crate::support::*;
use puzzled_wire::v1::{DrawRequest, GenerateRequest, Instance, PlayRequest};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

pub async fn measure(settings: &Settings<'_>) {
    let calls = if settings.is_quick { 2 } else { 50 };
    beside_hopeless_sets(calls).await;
    costliest_play(calls).await;
    stopping(calls / 10 + 1).await;
    two_daemons(settings).await;
}

fn hopeless_set() -> GenerateRequest {
    GenerateRequest::new("15653", 1).with_steps(150..=160)
}

async fn beside_hopeless_sets(calls: usize) {
    let daemon = Daemon::start(&["-j", "2"]).await;
    let mut hopeless = JoinSet::new();
    for _ in 0..50 {
        let mut client = daemon.client().await;
        hopeless.spawn(async move {
            loop {
                let reply = client.generate(hopeless_set()).await.unwrap();
                gather(reply, |response| response.boards).await.unwrap_err();
            }
        });
    }
    let mut client = daemon.client().await;
    let board = winding(199);
    let mut times = Vec::new();
    for _ in 0..calls {
        times.push(timed(async { solve(&mut client, board.clone()).await.steps().unwrap() }).await);
        sleep(Duration::from_millis(40)).await;
    }
    assert!(hopeless.try_join_next().is_none(), "a hopeless set was made");
    let name = "A judge-size board beside 50 `Generate` calls that cannot be met, slowest";
    print(name, percentile(&mut times, 100), "ms");
}

/// With no walls and the most jumps, the search visits the most states.
async fn costliest_play(calls: usize) {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let request = PlayRequest::new(Instance::monkey(30, 200, 200, vec![0; 200 * 200]));
    let mut times = Vec::new();
    for _ in 0..calls {
        let play = async { client.play(request.clone()).await.unwrap().into_inner().steps_left };
        times.push(timed(async { assert_eq!(play.await, Some(338)) }).await);
    }
    print(
        "`Play` on an open 200x200 monkey board with K = 30, median",
        percentile(&mut times, 50),
        "ms",
    );
}

async fn stopping(rounds: usize) {
    let daemon = Daemon::start(&[]).await;
    let client = daemon.client().await;
    let row = "4294967295 ".repeat(3000) + "\n";
    let text = Instance::from_text("jelly", format!("3000\n{}", row.repeat(3000)));
    for work in ["reading", "drawing", "generating"] {
        let mut times = Vec::new();
        for _ in 0..rounds {
            let (mut client, text) = (client.clone(), text.clone());
            let mut call = tokio::spawn(async move {
                match work {
                    "reading" => _ = client.solve(unary(text)).await,
                    "drawing" => {
                        _ = client.draw(DrawRequest::new(Instance::snakes(1_000_000, []))).await
                    }
                    _ => {
                        _ = client
                            .generate(hopeless_set())
                            .await
                            .unwrap()
                            .into_inner()
                            .message()
                            .await
                    }
                }
            });
            let is_busy = || daemon.metric("busy_workers") > 0.0;
            until("the work starts", || is_busy() || call.is_finished()).await;
            _ = timeout(Duration::from_millis(5), &mut call).await;
            call.abort();
            times.push(timed(until("the workers are idle", || !is_busy())).await);
        }
        print(
            &format!("Workers idle after a cancel of {work}, slowest"),
            percentile(&mut times, 100),
            "ms",
        );
    }
}

async fn two_daemons(settings: &Settings<'_>) {
    let daemons = [Daemon::start(&["-j", "1"]).await, Daemon::start(&["-j", "1"]).await];
    let solve_on = |server: &str| {
        let mut command = Command::new(settings.puzzle());
        command.args(["solve", "monkey", "--server", server]).stdout(Stdio::null());
        let start = Instant::now();
        assert!(command.arg(settings.folder.join("monkey-maze.txt")).status().unwrap().success());
        start.elapsed()
    };
    let both = format!("{},{}", daemons[0].address, daemons[1].address);
    let [one, two] = [&daemons[0].address, &both]
        .map(|server| (0..settings.rounds).map(|_| solve_on(server)).min().unwrap_or_default());
    print("monkey-maze on two daemons of one worker, against one", one.div_duration_f64(two), "x");
}
