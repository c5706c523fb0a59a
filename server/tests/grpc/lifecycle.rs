use crate::support::*;
use puzzled_wire::v1;
use rustix::process::{Pid, Signal, kill_process};
use tokio_stream::wrappers::ReceiverStream;
use tokio_stream::{StreamExt, iter};
use tonic::{Code, Request};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

async fn health(daemon: &Daemon) -> ServingStatus {
    HealthClient::new(daemon.channel().await)
        .check(HealthCheckRequest::default())
        .await
        .unwrap()
        .into_inner()
        .status()
}

async fn terminate(daemon: &Daemon) {
    kill_process(Pid::from_child(&daemon.child), Signal::TERM).unwrap();
    until("the daemon drains", || daemon.log().contains("draining")).await;
}

async fn expect_clean_exit(mut daemon: Daemon) {
    until("the daemon exits", || daemon.child.try_wait().unwrap().is_some()).await;
    assert_eq!(daemon.child.wait().unwrap().code(), Some(0));
}

#[tokio::test]
async fn every_solver_rpc_needs_the_token_and_health_does_not() {
    let token = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&token, "s3cret\n").unwrap();
    let daemon =
        Daemon::start(&["--token-file", token.path().to_str().unwrap(), "--log-format", "json"])
            .await;
    for header in
        [None, Some("Bearer s3cre"), Some("Bearer s3cret!"), Some("s3cret"), Some("Bearer s3cret")]
    {
        let mut client = v1::solver_service_client::SolverServiceClient::with_interceptor(
            daemon.channel().await,
            |mut request: Request<()>| {
                header.map(|header| {
                    request.metadata_mut().insert("authorization", header.parse().unwrap())
                });
                Ok(request)
            },
        );
        let errors = [
            client.solve(unary(track(1))).await.err(),
            client.solve_batch(batch(vec![])).await.err(),
            client.solve_stream(iter([])).await.err(),
            client.solve_pack(v1::SolvePackRequest::default()).await.err(),
            client.verify(v1::VerifyRequest::default()).await.err(),
            client.get_info(v1::GetInfoRequest::default()).await.err(),
        ];
        let expected = (header != Some("Bearer s3cret")).then_some(Code::Unauthenticated);
        assert_eq!(
            errors.map(|error| error.map(|status| status.code())),
            [expected; 6],
            "{header:?}"
        );
    }
    assert_eq!(health(&daemon).await, ServingStatus::Serving);
    let log = daemon.log();
    assert!(
        !log.contains("s3cre")
            && log.lines().all(|line| line.starts_with('{'))
            && log.contains(r#""method":"/puzzle.v1.SolverService/Verify""#),
        "{log}"
    );
}

#[tokio::test]
async fn sigterm_finishes_accepted_work_and_refuses_new_calls() {
    let daemon = Daemon::start(&["--drain-time", "60"]).await;
    let (requests, queue) = tokio::sync::mpsc::channel(1);
    let _watch = HealthClient::new(daemon.channel().await)
        .watch(HealthCheckRequest::default())
        .await
        .unwrap();
    let mut responses =
        daemon.client().await.solve_stream(ReceiverStream::new(queue)).await.unwrap().into_inner();
    requests.send(chunk(vec![track(160_000); 500])).await.unwrap();
    let mut answered = responses.next().await.unwrap().unwrap().results.len();
    terminate(&daemon).await;
    assert_eq!(health(&daemon).await, ServingStatus::NotServing);
    assert_eq!(
        daemon.client().await.solve(unary(track(1))).await.unwrap_err().code(),
        Code::Unavailable
    );
    drop(requests);
    while let Some(response) = responses.message().await.unwrap() {
        answered += response.results.iter().filter(|result| result.answer == "160000").count();
    }
    assert_eq!(answered, 500);
    expect_clean_exit(daemon).await;
}

#[tokio::test]
async fn a_stream_that_outlasts_the_drain_time_is_told_to_try_again() {
    let daemon = Daemon::start(&["--drain-time", "0.2"]).await;
    let endless = iter(std::iter::repeat(chunk(vec![track(160_000); 100])));
    let mut responses = daemon.client().await.solve_stream(endless).await.unwrap().into_inner();
    terminate(&daemon).await;
    let refusal = (&mut responses).filter_map(Result::err).next().await;
    assert_eq!(refusal.map(|status| status.code()), Some(Code::Unavailable));
    expect_clean_exit(daemon).await;
}

#[tokio::test]
async fn listening_beyond_loopback_with_no_token_warns() {
    let daemon = Daemon::start(&["--listen", "0.0.0.0:0"]).await;
    until("the warning is logged", || daemon.log().contains("beyond loopback with no token")).await;
    assert!(!Daemon::start(&[]).await.log().contains("WARN"));
}
