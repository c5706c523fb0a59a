//! What happens between SIGTERM and the exit.

use crate::raw::{self, Connection};
use crate::support::*;
use puzzled_wire::v1;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio_stream::wrappers::ReceiverStream;
use tokio_stream::{StreamExt, iter};
use tonic::Code;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

/// Longer than any test waits, so that an exit shows that the drain finished.
const LONG_DRAIN: [&str; 2] = ["--drain-time", "1000"];

async fn drain(daemon: &Daemon) {
    daemon.process.terminate();
    daemon.wait_for_log("draining").await;
}

#[tokio::test]
async fn a_drain_sends_goaway_stops_accepting_and_finishes_open_calls() {
    let mut daemon = Daemon::start(&LONG_DRAIN).await;
    let mut health = HealthClient::new(daemon.channel().await);
    let mut watch = health.watch(HealthCheckRequest::default()).await.unwrap().into_inner();
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::Serving);
    let mut connection = Connection::open(&daemon, 1 << 16).await;
    let (response, mut request) = connection.start("SolveStream", &[]).await;
    let message = raw::encoded(&chunk(vec![track(7); 500]));
    request.send_data(message.slice(..100), false).unwrap();
    let response = response.await.unwrap();
    let (idle, _silent) = connection.start("SolveStream", &[]).await;
    let idle = idle.await.unwrap();
    until("the message has begun", || daemon.metric("queued_bytes") > 0.0).await;

    drain(&daemon).await;
    assert_eq!(watch.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
    assert!(TcpStream::connect(&daemon.address).await.is_err());
    let context = &mut std::task::Context::from_waker(std::task::Waker::noop());
    until("GOAWAY arrives", || {
        matches!(connection.0.poll_ready(context), std::task::Poll::Ready(Err(error)) if error.is_go_away())
    })
    .await;

    // A stream that is in the middle of a message outlasts one that is idle.
    assert_eq!(raw::read::<()>(idle).await.unwrap_err().code(), Code::Unavailable);
    tokio::time::sleep(Duration::from_millis(100)).await;
    request.send_data(message.slice(100..), true).unwrap();
    let responses = raw::read::<v1::SolveStreamResponse>(response).await.unwrap();
    assert_eq!(responses.iter().map(|response| response.results.len()).sum::<usize>(), 500);
    drop((request, _silent));
    assert_eq!(daemon.process.exit_code().await, Some(0));
}

#[tokio::test]
async fn a_slow_reader_gets_its_whole_response() {
    // With a small window the response waits in the daemon, and with a large one in the sockets.
    for window in [1 << 10, 1 << 24] {
        let mut daemon = Daemon::start(&LONG_DRAIN).await;
        let mut connection = Connection::open(&daemon, window).await;
        let request = raw::encoded(&unary(track(100_000)).with_options(moves()));
        let response = connection.call("Solve", &[], request).await;
        let response = if window == 1 << 10 {
            let response = response.await.unwrap();
            drain(&daemon).await;
            tokio::time::sleep(Duration::from_millis(2500)).await;
            assert!(!daemon.log().contains("finished"));
            response
        } else {
            until("the call has started", || daemon.metric("solve_seconds_count") > 0.0).await;
            daemon.process.terminate();
            // This blocks the client's only thread, so that it reads nothing at all.
            std::thread::sleep(Duration::from_millis(2500));
            response.await.unwrap()
        };
        let responses = raw::read::<v1::SolveResponse>(response).await.unwrap();
        assert_eq!(responses[0].result.as_ref().unwrap().steps(), Some(100_000));
        assert_eq!(daemon.process.exit_code().await, Some(0));
        assert!(daemon.log().contains("code=Ok"), "{}", daemon.log());
    }
}

#[tokio::test]
async fn a_response_that_is_cut_off_is_not_logged_as_ok() {
    let mut daemon = Daemon::start(&["--drain-time", "0.1"]).await;
    let mut connection = Connection::open(&daemon, 1 << 10).await;
    let request = raw::encoded(&unary(track(2000)).with_options(moves()));
    let _unread = connection.call("Solve", &[], request).await.await.unwrap();
    daemon.process.terminate();
    assert_eq!(daemon.process.exit_code().await, Some(0));
    assert!(daemon.log().contains("code=Unavailable"), "{}", daemon.log());
}

#[tokio::test]
async fn a_stream_that_outlasts_the_drain_time_is_told_to_try_again() {
    let mut daemon = Daemon::start(&["--drain-time", "0.2"]).await;
    let request = batch(vec![track(160_000); 60_000]);
    let mut responses = daemon.client().await.solve_batch(request).await.unwrap().into_inner();
    daemon.process.terminate();
    let refusal = (&mut responses).filter_map(Result::err).next().await.unwrap();
    assert_eq!((refusal.code(), pushback(&refusal)), (Code::Unavailable, Some(0)));
    assert_eq!(daemon.process.exit_code().await, Some(0));
}

#[tokio::test]
async fn idle_streams_and_connections_do_not_delay_the_exit() {
    let mut daemon = Daemon::start(&LONG_DRAIN).await;
    let _silent = TcpStream::connect(&daemon.address).await.unwrap();
    let mut ignores_goaway = std::net::TcpStream::connect(&daemon.address).unwrap();
    std::io::Write::write_all(&mut ignores_goaway, b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").unwrap();
    let (_requests, queue) = tokio::sync::mpsc::channel(1);
    let requests = iter([chunk(vec![track(1)])]).chain(ReceiverStream::new(queue));
    let mut responses = daemon.client().await.solve_stream(requests).await.unwrap().into_inner();
    responses.message().await.unwrap();
    daemon.process.terminate();
    assert_eq!(responses.message().await.unwrap_err().code(), Code::Unavailable);
    assert_eq!(daemon.process.exit_code().await, Some(0));
}
