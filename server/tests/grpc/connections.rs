//! Connections that send nothing, and too many of them.

use crate::support::*;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio_stream::wrappers::ReceiverStream;
use tonic::Code;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

async fn is_closed_by_daemon(socket: &mut TcpStream) -> bool {
    let read = tokio::time::timeout(PATIENCE, socket.read(&mut [0; 64])).await;
    matches!(read, Ok(Ok(0) | Err(_)))
}

#[tokio::test]
#[ignore = "waits 10 s"]
async fn a_silent_connection_is_closed() {
    let daemon = Daemon::start(&[]).await;
    let mut client = daemon.client().await;
    let mut to_service = TcpStream::connect(&daemon.address).await.unwrap();
    let mut to_metrics = TcpStream::connect(daemon.metrics_address()).await.unwrap();
    assert!(
        is_closed_by_daemon(&mut to_service).await && is_closed_by_daemon(&mut to_metrics).await
    );
    until("only the idle client is left", || daemon.metric("open_connections") == 1.0).await;
    assert_eq!(solve(&mut client, track(2)).await.answer, "2");
}

#[tokio::test]
async fn silent_connections_make_way_and_the_warning_is_not_repeated() {
    let daemon = Daemon::start(&["--max-connections", "4"]).await;
    let mut earlier = daemon.client().await;
    assert_eq!(solve(&mut earlier, track(1)).await.answer, "1");
    let mut silent = Vec::new();
    for address in [&daemon.address, daemon.metrics_address()] {
        for _ in 0..40 {
            silent.push(TcpStream::connect(address).await.unwrap());
        }
    }
    assert_eq!(solve(&mut daemon.client().await, track(2)).await.answer, "2");
    assert_eq!(solve(&mut earlier, track(3)).await.answer, "3");
    assert!(daemon.metric("refused_connections_total") > 0.0);
    assert!(is_closed_by_daemon(&mut silent[0]).await);
    until("only the spare ones are left", || daemon.metric("open_connections") <= 20.0).await;
    until("all three calls are logged", || daemon.log().matches("finished").count() == 3).await;
    assert_eq!(daemon.log().matches("limit of 4 connections").count(), 1);
}

#[tokio::test]
async fn at_the_limit_a_probe_gets_through_and_an_idle_connection_makes_way() {
    let daemon = Daemon::start(&["--max-connections", "1"]).await;
    let mut first = daemon.client().await;
    let (open, requests) = tokio::sync::mpsc::channel(1);
    let responses = first.solve_stream(ReceiverStream::new(requests)).await.unwrap();

    let mut second = daemon.client().await;
    let refusal = second.solve(unary(track(2))).await.unwrap_err();
    assert!(refusal.code() == Code::Unavailable && pushback(&refusal) > Some(0), "{refusal}");
    HealthClient::new(daemon.channel().await).check(HealthCheckRequest::default()).await.unwrap();
    assert_eq!(http(&daemon.address, "GET /healthz", &[], b"").status, 200);

    open.send(chunk(vec![track(1)])).await.unwrap();
    drop(open);
    assert_eq!(gather(responses, |response| response.results).await.unwrap()[0].answer, "1");
    until("the first is idle", || daemon.calls("SolveStream", "OK") == 1.0).await;
    assert_eq!(solve(&mut second, track(2)).await.answer, "2");
    until("the first has left", || daemon.metric("open_connections") == 1.0).await;
}
