//! Rolling restarts of two daemons under a steady load from grpcio, directly and through nginx.

use crate::support::*;
use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

fn has_grpcio() -> bool {
    has("python3", &["-c", "import grpc"])
}

/// As many as `steady_load.py` has threads.
const OPEN_CALLS: usize = 4;

/// A daemon that logs why a connection fails.
async fn start(flags: &[&str]) -> Daemon {
    Daemon::spawn(daemon_command(flags).env("RUST_LOG", "info,puzzled::net=debug")).await
}

async fn two_daemons() -> [Daemon; 2] {
    [start(&[]).await, start(&[]).await]
}

/// Restarts each daemon twice while `steady_load.py` calls `target`, and expects no failed call.
/// Only the open calls of a connection that h2 ends (see `until_closed`) may be UNAVAILABLE.
async fn restart_under_load(mut daemons: [Daemon; 2], target: &str, policy: &str) {
    let mut python = Command::new("python3");
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/steady_load.py")).args([target, policy]);
    let mut load = Running(python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let served = |daemon: &Daemon| daemon.calls("Solve", "OK") >= 30.0;
    let mut cut_off = 0;
    for _ in 0..4 {
        // `pick_first` keeps to one daemon. The others must have found their way back to both.
        let needed = if policy == "pick_first" && target.starts_with("ipv4:") { 1 } else { 2 };
        until("the load arrives", || {
            daemons.iter().filter(|daemon| served(daemon)).count() >= needed
        })
        .await;
        if !served(&daemons[0]) {
            daemons.swap(0, 1);
        }
        let [old, other] = &mut daemons;
        let before = other.calls("Solve", "OK");
        old.process.terminate();
        assert_eq!(old.process.exit_code().await, Some(0));
        until("the other takes over", || other.calls("Solve", "OK") >= before + 30.0).await;
        cut_off += OPEN_CALLS * old.log().matches("PROTOCOL_ERROR").count();
        *old = start(&["--listen", &old.address]).await;
        daemons.swap(0, 1);
    }
    drop(load.0.stdin.take());
    assert_eq!(load.exit_code().await, Some(0));
    let mut failures = String::new();
    load.0.stdout.take().unwrap().read_to_string(&mut failures).unwrap();
    assert!(failures.lines().all(|line| line.starts_with("UNAVAILABLE")), "{failures}");
    assert!(failures.lines().count() <= cut_off, "{failures}");
}

async fn restart_behind_grpcio(policy: &str) {
    if has_grpcio() {
        let daemons = two_daemons().await;
        let target = format!("ipv4:{},{}", daemons[0].address, daemons[1].address);
        restart_under_load(daemons, &target, policy).await;
    }
}

#[tokio::test]
async fn grpcio_with_pick_first_loses_no_call() {
    restart_behind_grpcio("pick_first").await;
}

#[tokio::test]
async fn grpcio_with_round_robin_loses_no_call() {
    restart_behind_grpcio("round_robin").await;
}

#[tokio::test]
async fn the_shipped_nginx_configuration_loses_no_call() {
    if !has_grpcio() || !has("nginx", &["-v"]) {
        return;
    }
    let daemons = two_daemons().await;
    let front = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let configuration = include_str!("../../../deploy/nginx.conf")
        .replace("127.0.0.1:50051", &front)
        .replace("127.0.0.1:50061", &daemons[0].address)
        .replace("127.0.0.1:50062", &daemons[1].address);
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("nginx.conf"), configuration).unwrap();
    let mut nginx = Command::new("nginx");
    nginx.args(["-e", "stderr", "-c", "nginx.conf", "-g", "daemon off; master_process off;", "-p"]);
    let _nginx = Running(nginx.arg(folder.path()).stderr(Stdio::null()).spawn().unwrap());
    until("nginx listens", || TcpStream::connect(&front).is_ok()).await;
    restart_under_load(daemons, &front, "pick_first").await;
}
