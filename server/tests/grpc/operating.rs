//! The token, TLS files, the log and the metrics.

use crate::support::*;
use puzzled_wire::v1::{self, solver_service_client::SolverServiceClient};
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use tokio_stream::iter;
use tonic::{Code, Request};
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

#[tokio::test]
async fn every_solver_rpc_needs_the_token_and_health_does_not() {
    let token = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&token, "s3cret\n").unwrap();
    let path = token.path().to_str().unwrap();
    let daemon = Daemon::start(&["--token-file", path, "--log-format", "json"]).await;
    for header in
        [None, Some("Bearer s3cre"), Some("Bearer s3cret!"), Some("s3cret"), Some("Bearer s3cret")]
    {
        let authorize = |mut request: Request<()>| {
            if let Some(header) = header {
                request.metadata_mut().insert("authorization", header.parse().unwrap());
            }
            Ok(request)
        };
        let mut client = SolverServiceClient::with_interceptor(daemon.channel().await, authorize);
        let errors = [
            client.solve(unary(track(1))).await.err(),
            client.solve_batch(batch(vec![])).await.err(),
            client.solve_stream(iter([])).await.err(),
            client.solve_pack(pack(&track(1))).await.err(),
            client.verify(v1::VerifyRequest::default()).await.err(),
            client.verify_stream(iter([])).await.err(),
            client.generate(v1::GenerateRequest::new("jelly", 1)).await.err(),
            client.draw(v1::DrawRequest::new(track(1))).await.err(),
            client.play(v1::PlayRequest::new(track(1))).await.err(),
            client.get_info(v1::GetInfoRequest::default()).await.err(),
        ];
        let refusals = errors.map(|error| error.map(|status| (status.code(), pushback(&status))));
        let expected = (header != Some("Bearer s3cret")).then_some((Code::Unauthenticated, None));
        assert_eq!(refusals, [expected; 10], "{header:?}");
    }
    HealthClient::new(daemon.channel().await).check(HealthCheckRequest::default()).await.unwrap();
    until("every call is logged", || daemon.log().matches("finished").count() == 50).await;
    let log = daemon.log();
    assert!(!log.contains("s3cre") && log.lines().all(|line| line.starts_with('{')), "{log}");
    assert!(log.contains(r#""method":"/puzzle.v1.SolverService/Verify""#), "{log}");
}

#[tokio::test]
async fn listening_beyond_loopback_needs_a_token_or_consent() {
    let said = complaint(&["--listen", "0.0.0.0:0"]);
    assert!(said.contains("--allow-anonymous") && !said.contains("listening on"), "{said}");
    let token = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&token, "s3cret").unwrap();
    for flags in [&["--allow-anonymous"][..], &["--token-file", token.path().to_str().unwrap()]] {
        let daemon = Daemon::start(&[&["--listen", "0.0.0.0:0"], flags].concat()).await;
        let address = daemon.address.replace("0.0.0.0", "127.0.0.1");
        assert_eq!(http(&address, "GET /healthz", &[], b"").status, 200);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn sighup_reads_the_tokens_again_and_a_bad_file_keeps_the_old_ones() {
    let tokens = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&tokens, "old\r\n\r\nkept\r\n").unwrap();
    let daemon = Daemon::start(&["--token-file", tokens.path().to_str().unwrap()]).await;
    let accepted = || {
        ["old", "kept", "new", ""].map(|token| {
            let header = format!("authorization: Bearer {token}");
            post_json(&daemon.address, "GetInfo", &[&header], "{}").status == 200
        })
    };
    assert_eq!(accepted(), [true, true, false, false]);
    for (text, words) in [("kept\nnew", "reloaded the tokens"), ("\n", "keeping the old tokens")] {
        std::fs::write(&tokens, text).unwrap();
        daemon.process.signal(rustix::process::Signal::HUP);
        daemon.wait_for_log(words).await;
        assert_eq!(accepted(), [false, true, true, false]);
    }
}

#[cfg(unix)]
#[tokio::test]
async fn sighup_reads_the_certificate_again() {
    use tonic::transport::{Certificate, ClientTlsConfig, Endpoint};
    let folder = tempfile::tempdir().unwrap();
    let paths = ["chain.pem", "key.pem"].map(|name| folder.path().join(name).display().to_string());
    let issue = || {
        let identity = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        std::fs::write(&paths[0], identity.cert.pem()).unwrap();
        std::fs::write(&paths[1], identity.signing_key.serialize_pem()).unwrap();
        identity.cert.pem()
    };
    let old = issue();
    let daemon = Daemon::start(&["--tls-cert", &paths[0], "--tls-key", &paths[1]]).await;
    let is_served = async |pem: &str| {
        let tls = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem));
        let endpoint = Endpoint::from_shared(format!("https://{}", daemon.address)).unwrap();
        endpoint.tls_config(tls.domain_name("localhost")).unwrap().connect().await.is_ok()
    };
    let new = issue();
    assert!(is_served(&old).await && !is_served(&new).await);
    for words in ["reloaded the certificate", "keeping the old certificate"] {
        daemon.process.signal(rustix::process::Signal::HUP);
        daemon.wait_for_log(words).await;
        assert!(is_served(&new).await && !is_served(&old).await);
        std::fs::write(&paths[1], "half written").unwrap();
    }
}

#[tokio::test]
async fn a_watch_of_an_unknown_service_says_so_and_stays_open() {
    let daemon = Daemon::start(&[]).await;
    let mut health = HealthClient::new(daemon.channel().await);
    let other = || HealthCheckRequest { service: "other".into() };
    assert_eq!(health.check(other()).await.unwrap_err().code(), Code::NotFound);
    let mut request = Request::new(other());
    request.set_timeout(std::time::Duration::from_secs(1));
    let mut watch = health.watch(request).await.unwrap().into_inner();
    assert_eq!(watch.message().await.unwrap().unwrap().status().as_str_name(), "SERVICE_UNKNOWN");
    assert_eq!(watch.message().await.unwrap_err().code(), Code::DeadlineExceeded);
}

#[tokio::test]
async fn the_metrics_come_in_the_format_that_is_accepted() {
    let daemon = Daemon::start(&[]).await;
    let claim = v1::VerifyRequest::new(track(2)).with_answer("3");
    daemon.client().await.verify(claim).await.unwrap();
    let verdicts =
        |name| daemon.metric(&format!(r#"verdicts_total{{puzzle="snakes",verdict="{name}"}}"#));
    assert_eq!((verdicts("wrong"), verdicts("optimal")), (1.0, 0.0));
    assert_eq!(
        daemon.metric(&format!(r#"build_info{{version="{}"}}"#, env!("CARGO_PKG_VERSION"))),
        1.0
    );
    for (accept, kind, counter) in [
        ("accept: */*", "text/plain; version=0.0.4", "# TYPE process_cpu_seconds_total counter"),
        (
            "accept: application/openmetrics-text",
            "application/openmetrics",
            "# TYPE process_cpu_seconds counter",
        ),
    ] {
        let reply = http(daemon.metrics_address(), "GET /metrics", &[accept], b"");
        let page = reply.text();
        assert!(reply.header("content-type").unwrap().starts_with(kind));
        assert!(
            page.contains(counter) && page.contains("\nprocess_resident_memory_bytes "),
            "{page}"
        );
    }
}

#[tokio::test]
async fn the_callers_trace_ids_are_logged() {
    let daemon = Daemon::start(&["--log-format", "json"]).await;
    let trace = "00-0123456789abcdef0123456789abcdef-0123456789abcdef-01";
    let mut request = Request::new(unary(track(1)));
    request.metadata_mut().insert("traceparent", trace.parse().unwrap());
    let id = format!("a \"quoted\" id{}", "x".repeat(5000));
    request.metadata_mut().insert("x-request-id", id.parse().unwrap());
    daemon.client().await.solve(request).await.unwrap();
    daemon.wait_for_log(&format!(r#""traceparent":"{trace}""#)).await;
    let log = daemon.log();
    assert!(log.contains(r#""request_id":"a \"quoted\" idxxx"#) && log.len() < 1000, "{log}");

    let zeros = trace.replace("0123456789abcdef", "0000000000000000");
    for invalid in [
        "junk",
        &zeros,
        &trace.to_uppercase(),
        &format!("{trace}-more"),
        &format!("ff{}", &trace[2..]),
    ] {
        post_json(&daemon.address, "GetInfo", &[&format!("traceparent: {invalid}")], "{}");
    }
    until("all are logged", || daemon.log().matches("finished").count() == 6).await;
    assert_eq!(daemon.log().matches("traceparent").count(), 1);
}

#[tokio::test]
async fn calls_are_counted_by_method_and_status_from_the_start() {
    let daemon = Daemon::start(&[]).await;
    let schema = include_str!("../../../proto/puzzle/v1/solver.proto");
    let methods: Vec<_> =
        schema.split("  rpc ").skip(1).filter_map(|rest| rest.split('(').next()).collect();
    assert!(methods.contains(&"Draw"));
    for method in methods {
        assert_eq!(daemon.calls(method, "OK") + daemon.calls(method, "UNAVAILABLE"), 0.0);
    }
    assert_eq!(daemon.metric(r#"instances_total{puzzle="marbles",outcome="out_of_time"}"#), 0.0);

    let mut client = daemon.client().await;
    solve_batch(&mut client, batch(vec![track(1), track(2), v1::Instance::default()]))
        .await
        .unwrap();
    solve_pack(&mut client, v1::SolvePackRequest::default()).await.unwrap_err();
    until("both calls are counted", || {
        daemon.calls("SolveBatch", "OK") == 1.0
            && daemon.calls("SolvePack", "INVALID_ARGUMENT") == 1.0
    })
    .await;
    assert_eq!(daemon.metric(r#"instances_total{puzzle="snakes",outcome="solved"}"#), 2.0);
    assert_eq!(daemon.metric(r#"instances_total{puzzle="unknown",outcome="invalid"}"#), 1.0);
    assert_eq!(
        daemon.metric(r#"solve_seconds_bucket{le="+Inf"}"#),
        daemon.metric("solve_seconds_count")
    );
}

#[tokio::test]
async fn a_log_that_nobody_reads_stops_neither_calls_nor_the_exit() {
    let (reader, writer) = std::io::pipe().unwrap();
    // Standard output goes to the same pipe, as after `2>&1`.
    let mut command = daemon_command(&[]);
    command.env("RUST_LOG", "info,h2=trace");
    let process =
        Running(command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap());
    let mut reader = BufReader::new(reader);
    let mut first_lines = String::new();
    (0..2).for_each(|_| _ = reader.read_line(&mut first_lines).unwrap());
    let daemon = Daemon::of(process, &first_lines);

    let mut client = daemon.client().await;
    let flood = async {
        while daemon.metric("dropped_log_lines_total") == 0.0 {
            for _ in 0..20 {
                client.get_info(v1::GetInfoRequest::default()).await.unwrap();
            }
        }
    };
    tokio::time::timeout(PATIENCE, flood).await.unwrap();
    assert_eq!(solve(&mut client, track(2)).await.answer, "2");
    #[cfg(unix)]
    {
        let mut process = daemon.process;
        process.terminate();
        assert_eq!(process.exit_code().await, Some(0));
    }
}

/// What the daemon says when it refuses to start.
fn complaint(flags: &[&str]) -> String {
    let output = daemon_command(flags).stdin(Stdio::null()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    String::from_utf8(output.stderr).unwrap()
}

/// The certificate as version 1, which has no version field. Its signature is not checked.
fn as_version_1(certificate: &[u8]) -> String {
    const VERSION_3: [u8; 5] = [0xA0, 3, 2, 1, 2];
    let mut der = certificate.to_vec();
    assert_eq!((der[1], der[5], &der[8..13]), (0x82, 0x82, &VERSION_3[..]));
    der.drain(8..13);
    for at in [2, 6] {
        let length = u16::from_be_bytes([der[at], der[at + 1]]) - VERSION_3.len() as u16;
        der[at..at + 2].copy_from_slice(&length.to_be_bytes());
    }
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let base64 = der.chunks(3).flat_map(|bytes| {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | usize::from(*bytes.get(at).unwrap_or(&0)));
        (0..4).map(
            move |at| {
                if at > bytes.len() { '=' } else { DIGITS[bits >> (18 - 6 * at) & 63].into() }
            },
        )
    });
    format!(
        "-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n",
        String::from_iter(base64)
    )
}

#[test]
fn unusable_tls_files_are_explained() {
    let identity =
        || rcgen::generate_simple_self_signed([format!("{}.test", "a".repeat(60))]).unwrap();
    let own = identity();
    let chain = own.cert.pem();
    let key = own.signing_key.serialize_pem();
    let old_encryption = key.replacen("-----\n", "-----\nProc-Type: 4,ENCRYPTED\n", 1);
    let folder = tempfile::tempdir().unwrap();
    let paths = ["chain.pem", "key.pem"].map(|name| folder.path().join(name).display().to_string());
    for (chain, key, expected) in [
        (&chain, &key.replace("PRIVATE KEY", "ENCRYPTED PRIVATE KEY"), "it is encrypted"),
        (&chain, &old_encryption, "it is encrypted"),
        (&as_version_1(own.cert.der()), &key, "X.509 version 1"),
        (&chain, &identity().signing_key.serialize_pem(), "belongs to another certificate"),
        (&key, &key, "no BEGIN CERTIFICATE"),
        (&chain, &chain, "no BEGIN PRIVATE KEY"),
    ] {
        std::fs::write(&paths[0], chain).unwrap();
        std::fs::write(&paths[1], key).unwrap();
        let said = complaint(&["--tls-cert", &paths[0], "--tls-key", &paths[1]]);
        assert!(said.contains(expected), "{said}");
    }
}

#[cfg(windows)]
#[test]
fn a_unix_address_is_refused_on_windows() {
    assert!(complaint(&["--listen", "unix:socket"]).contains("Windows"));
}
