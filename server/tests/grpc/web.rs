//! The Connect protocol and gRPC-Web, and which pages may use them.

use crate::raw::{self, Connection};
use crate::support::*;
use prost::Message;
use puzzled_wire::v1;
use serde_json::json;

const SNAKES: &str = r#"{"instance":{"judge":"snakes","text":"1 0\n2 99\n"}}"#;

#[tokio::test]
async fn a_unary_call_takes_json_or_protobuf_over_either_version_of_http() {
    let daemon = Daemon::start(&[]).await;
    let reply = post_json(&daemon.address, "Solve", &[], SNAKES);
    assert_eq!((reply.status, reply.header("content-type")), (200, Some("application/json")));
    assert_eq!(reply.json(), json!({"result": {"answer": "2", "solved": {"steps": 2}}}));

    let play = r#"{"instance":{"snakes":{"squares":3}},"moves":{"snakes":{"rolls":[1]}}}"#;
    let headers = ["content-type: Application/JSON; charset=utf-8", "content-encoding: zstd"];
    let packed = zstd::encode_all(play.as_bytes(), 1).unwrap();
    let play = post(&daemon.address, "Play", &headers, &packed).json();
    assert_eq!(play["choices"], json!([{"move": "1", "stepsLeft": 0}]));

    let mut connection = Connection::open(&daemon, 1 << 16).await;
    let request = unary(track(3)).encode_to_vec().into();
    let response =
        connection.call("Solve", &[("content-type", "application/proto")], request).await;
    let body = response.await.unwrap().into_body().data().await.unwrap().unwrap();
    assert_eq!(v1::SolveResponse::decode(body).unwrap().result.unwrap().answer, "3");

    let check = "POST /grpc.health.v1.Health/Check";
    let health = http(&daemon.address, check, &["content-type: application/json"], b"{}");
    assert_eq!(health.json(), json!({"status": "SERVING"}));
    until("the calls are counted", || daemon.calls("Solve", "OK") == 2.0).await;
    daemon.wait_for_log("SolverService/Play").await;
    daemon.wait_until_nothing_is_held().await;
}

#[tokio::test]
async fn the_token_the_limits_and_the_deadline_hold_for_json() {
    let token = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&token, "s3cret").unwrap();
    let flags = ["--token-file", token.path().to_str().unwrap(), "--max-message", "1"];
    let daemon = Daemon::start(&flags).await;
    assert_eq!(http(&daemon.address, "GET /healthz", &[], b"").text(), "SERVING\n");
    let key = "authorization: Bearer s3cret";
    let large = " ".repeat(1 << 20) + SNAKES;
    let slow = r#"{"instance":{"snakes":{"squares":1000000}}}"#;
    for (method, headers, body, status, code) in [
        ("Solve", &[][..], SNAKES, 401, "unauthenticated"),
        ("Solve", &[key], "{", 400, "invalid_argument"),
        ("Solve", &[key], "{} {}", 400, "invalid_argument"),
        ("Solve", &[key], r#"{"instanse":{}}"#, 400, "invalid_argument"),
        ("Solve", &[key, "content-encoding: br"], SNAKES, 501, "unimplemented"),
        ("Solve", &[key], &large, 429, "resource_exhausted"),
        ("Play", &[key, "connect-timeout-ms: 5"], slow, 504, "deadline_exceeded"),
        ("Solved", &[key], SNAKES, 404, "unimplemented"),
        ("Generate", &[key], "{}", 415, "unimplemented"),
    ] {
        let reply = post_json(&daemon.address, method, headers, body);
        assert_eq!(
            (reply.status, &reply.json()["code"]),
            (status, &json!(code)),
            "{}",
            reply.text()
        );
    }
    until("the refusal is counted", || daemon.calls("Solve", "UNAUTHENTICATED") == 1.0).await;
    daemon.wait_until_nothing_is_held().await;
}

#[tokio::test]
async fn grpc_web_streams_and_ends_with_its_status() {
    let daemon = Daemon::start(&[]).await;
    let call = |request: v1::GenerateRequest| {
        let headers = ["content-type: application/grpc-web+proto"];
        post(&daemon.address, "Generate", &headers, &raw::encoded(&request))
    };
    let body = call(v1::GenerateRequest::new("snakes", 1)).body;
    let end = 5 + u32::from_be_bytes(body[1..5].try_into().unwrap()) as usize;
    assert_eq!(v1::GenerateResponse::decode(&body[5..end]).unwrap().boards.len(), 1);
    assert_eq!((body[end], &body[end + 5..]), (0x80, &b"grpc-status:0\r\n"[..]));
    assert!(call(v1::GenerateRequest::new("chess", 1)).text().contains("grpc-status:3\r\n"));
    until("both are counted", || {
        (daemon.calls("Generate", "OK"), daemon.calls("Generate", "INVALID_ARGUMENT")) == (1.0, 1.0)
    })
    .await;
}

#[tokio::test]
async fn only_pages_from_the_allowed_origins_may_call() {
    let closed = Daemon::start(&[]).await;
    let open = Daemon::start(&["--allow-origin", "https://a.test,HTTPS://B.test/"]).await;
    let rebound = format!("http://{}", open.address);
    for (daemon, origin, is_allowed) in [
        (&closed, "https://b.test", false),
        (&open, "https://b.test", true),
        (&open, "https://b.test.evil.test", false),
        (&open, "null", false),
        (&open, &rebound, false),
    ] {
        let header = format!("origin: {origin}");
        let asking = [&*header, "access-control-request-headers: content-type"];
        let preflight =
            http(&daemon.address, "OPTIONS /puzzle.v1.SolverService/Solve", &asking, b"");
        assert_eq!(preflight.header("access-control-allow-headers").is_some(), is_allowed);
        for reply in [preflight, post_json(&daemon.address, "Solve", &[&header], SNAKES)] {
            let expected = if is_allowed { (200, Some(origin)) } else { (403, None) };
            assert_eq!((reply.status, reply.header("access-control-allow-origin")), expected);
        }
    }
    // A form needs no preflight, and an old browser sends it with no origin.
    for kind in ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data"] {
        let header = format!("content-type: {kind}");
        assert_eq!(post(&open.address, "Solve", &[&header], SNAKES.as_bytes()).status, 415);
    }
    assert_eq!(http(&open.address, "GET /puzzle.v1.SolverService/GetInfo", &[], b"").status, 405);
    assert_eq!(open.metric(r#"instances_total{puzzle="snakes",outcome="solved"}"#), 1.0);
    until("the one call is counted, and no preflight", || open.calls("Solve", "OK") == 1.0).await;
}
