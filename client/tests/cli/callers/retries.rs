//! Which replies `puzzle` tries again after, and when.

use super::mock::{Mock, Reply};
use crate::support::*;
use puzzled_wire::v1::SolvePackResponse;
use std::time::Duration;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

fn solve(mock: &Mock) -> Ran {
    Sandbox::new().pipe(&format!("solve snakes --server {} --retry-time 60", mock.address), SNAKES)
}

fn four_steps() -> Reply {
    let mut response = SolvePackResponse::default();
    response.steps = vec![4];
    Reply::ok(response)
}

fn pushback(millis: &'static str) -> Status {
    let mut status = Status::resource_exhausted("busy");
    status.metadata_mut().insert("grpc-retry-pushback-ms", millis.parse().unwrap());
    status
}

#[test]
fn a_proxys_refusal_is_final() {
    for (status, words) in [
        (
            401,
            "rejected the token: its proxy says 401 Unauthorized (see --token-file and PUZZLE_TOKEN)",
        ),
        (
            403,
            "rejected the token: its proxy says 403 Forbidden (see --token-file and PUZZLE_TOKEN)",
        ),
        (404, "refused the request: its proxy says 404 Not Found"),
        (200, "refused the request: its reply is 200 OK, but not gRPC"),
    ] {
        let at_once = Mock::start(move |_| Reply::Page(status));
        solve(&at_once).code(2).says(words);
        assert_eq!(at_once.calls("GetInfo").len(), 1);

        let later = Mock::daemon(move |_| Reply::Page(status));
        solve(&later).code(2).says(words);
        assert_eq!(later.calls("SolvePack").len(), 1);
    }
}

#[test]
fn a_proxy_with_no_daemon_to_hand_is_tried_again() {
    let pages = [429, 502, 503, 504];
    let mock = Mock::daemon(move |call| {
        pages.get(call.attempt).map_or_else(four_steps, |&status| Reply::Page(status))
    });
    assert_eq!(solve(&mock).code(0).out, "4\n");
}

#[test]
fn the_daemons_advice_sets_the_least_wait() {
    let wait = Duration::from_millis(400);
    let details = ErrorDetails::with_retry_info(Some(wait));
    let retry_info = Status::with_error_details(Code::ResourceExhausted, "busy", details);
    for status in [retry_info, pushback("400")] {
        let mock = Mock::daemon(move |call| match call.attempt {
            0 => Reply::error(status.clone()),
            _ => four_steps(),
        });
        assert_eq!(solve(&mock).code(0).out, "4\n");
        let calls = mock.calls("SolvePack");
        assert!(calls[1].arrived - calls[0].arrived >= wait);
    }
}

#[test]
fn advice_not_to_retry_or_to_wait_too_long_ends_the_run() {
    for (millis, code, words) in
        [("-1", 2, "refused the request: busy"), ("3600000", 4, "asks to wait 3600 s")]
    {
        let mock = Mock::daemon(move |_| Reply::error(pushback(millis)));
        solve(&mock).code(code).says(words);
        assert_eq!(mock.calls("SolvePack").len(), 1);
    }
}

#[test]
fn a_connection_whose_daemon_drains_is_left_for_a_new_one() {
    let mock = Mock::daemon(|call| match call.connection {
        0 => Reply::error(Status::unavailable("shutting down")),
        _ => four_steps(),
    });
    assert_eq!(solve(&mock).code(0).out, "4\n");
    assert_eq!(mock.calls("SolvePack").len(), 2);
}
