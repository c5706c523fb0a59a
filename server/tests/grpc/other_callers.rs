//! Callers that others wrote: curl, Connect's client, Chromium and Go's stubs. `.ci/callers` installs
//! them.

use crate::support::*;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// What `calls.mjs` reports.
const ANSWERED: &str = "solve 2, play 1, generate 3, refusal invalid_argument";

fn callers() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/callers")
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn has_connect() -> bool {
    let is_there = callers().join("node_modules").exists();
    if !is_there {
        skip("Connect's client (npm ci --prefix server/tests/callers)");
    }
    is_there && has("node", &["--version"])
}

#[tokio::test]
async fn curl_calls_over_both_versions_of_http_with_and_without_tls() {
    if !has("curl", &["--version"]) {
        return;
    }
    let folder = TempDir::new().unwrap();
    let [chain, key] = ["chain", "key"].map(|name| folder.path().join(name).display().to_string());
    let identity = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    std::fs::write(&chain, identity.cert.pem()).unwrap();
    std::fs::write(&key, identity.signing_key.serialize_pem()).unwrap();
    let plain = Daemon::start(&[]).await;
    let secure = Daemon::start(&["--tls-cert", &chain, "--tls-key", &key]).await;
    for (daemon, scheme, flag, version) in [
        (&plain, "http", "--http1.1", "1.1"),
        (&plain, "http", "--http2-prior-knowledge", "2"),
        (&secure, "https", "--http1.1", "1.1"),
        (&secure, "https", "--http2", "2"),
    ] {
        let mut curl = Command::new("curl");
        curl.args(["-sS", "--noproxy", "*", "--cacert", &chain, flag, "-w", "%{http_version}"]);
        curl.args(["-H", "content-type: application/json", "-d", r#"{"instance":{"snakes":{}}}"#]);
        curl.arg(format!("{scheme}://{}/puzzle.v1.SolverService/Solve", daemon.address));
        let expected = r#"{"result":{"answer":"17","solved":{"steps":17}}}"#;
        assert_eq!(output_of(&mut curl), format!("{expected}\n{version}"));
    }
}

#[tokio::test]
async fn connects_own_client_calls_in_every_protocol() {
    if has_connect() {
        let daemon = Daemon::start(&[]).await;
        let schema = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&schema, puzzled_wire::FILE_DESCRIPTOR_SET).unwrap();
        let mut node = Command::new("node");
        node.arg(callers().join("node.mjs")).arg(&daemon.address).arg(schema.path());
        assert_eq!(output_of(&mut node), format!("{ANSWERED}\n").repeat(4));
    }
}

#[tokio::test]
async fn a_page_in_chromium_calls_only_a_daemon_that_allows_its_origin() {
    if !has_connect() || !has("chromium", &["--version"]) {
        return;
    }
    let mut esbuild = Command::new(callers().join("node_modules/.bin/esbuild"));
    let script =
        output_of(esbuild.arg(callers().join("page.mjs")).args(["--bundle", "--format=esm"]));
    let site = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", site.local_addr().unwrap());
    let (report, reports) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut socket in site.incoming().flatten() {
            let lines = BufReader::new(&socket).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            head.iter().filter_map(|line| line.strip_prefix("report: ")).for_each(|text| {
                _ = report.send(text.to_owned());
            });
            let (kind, body) = match head.first().and_then(|line| line.split(' ').nth(1)) {
                Some("/page.js") => ("text/javascript", script.as_bytes()),
                Some("/schema") => ("application/octet-stream", puzzled_wire::FILE_DESCRIPTOR_SET),
                _ => ("text/html", &br#"<script type="module" src="/page.js"></script>"#[..]),
            };
            _ = write!(socket, "HTTP/1.0 200 OK\r\ncontent-type: {kind}\r\n\r\n");
            _ = socket.write_all(body);
        }
    });
    let open = Daemon::start(&["--allow-origin", &origin]).await;
    let closed = Daemon::start(&[]).await;

    let profile = TempDir::new().unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--no-proxy-server"]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    chromium.args(["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]);
    #[cfg(unix)]
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", profile.path().display()));
    chromium
        .arg("--remote-debugging-port=0")
        .arg(format!("{origin}/#{},{}", open.address, closed.address));
    let _browser = Running(chromium.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    assert_eq!(reports.recv_timeout(PATIENCE).unwrap(), ANSWERED);
    assert!(reports.recv_timeout(PATIENCE).unwrap().contains("Failed to fetch"));
    assert_eq!(closed.calls("Solve", "OK"), 0.0);
}

#[tokio::test]
#[ignore = "compiles gRPC for Go"]
async fn stubs_generate_for_java_and_go_and_the_go_ones_work() {
    const DEBIAN_SOURCES: &str = "/usr/share/gocode";
    if !Path::new(DEBIAN_SOURCES).join("src/google.golang.org/grpc").exists() {
        return skip("Debian's gRPC for Go");
    } else if !has("protoc", &["--version"]) || !has("go", &["version"]) {
        return;
    }
    let folder = TempDir::new().unwrap();
    let sources = folder.path().join("src");
    std::fs::create_dir(&sources).unwrap();
    let mut protoc = Command::new("protoc");
    protoc.current_dir(callers().join("../../../proto"));
    protoc
        .args(["go", "go-grpc", "java"].map(|kind| format!("--{kind}_out={}", sources.display())));
    for file in std::fs::read_dir(callers().join("../../../proto/puzzle/v1")).unwrap() {
        protoc.arg(Path::new("puzzle/v1").join(file.unwrap().file_name()));
    }
    output_of(&mut protoc);
    assert!(sources.join("puzzle/v1/PlayRequest.java").exists());

    let daemon = Daemon::start(&[]).await;
    let mut go = Command::new("go");
    go.env("GO111MODULE", "off")
        .env("GOPATH", format!("{}:{DEBIAN_SOURCES}", folder.path().display()));
    assert_eq!(
        output_of(go.arg("run").arg(callers().join("caller.go")).arg(&daemon.address)),
        "17\n"
    );
}
